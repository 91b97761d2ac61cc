//! The figures and the progress bar at the head of the page.

use workflow_core::model::Status;
use workflow_core::report::Report;

use super::icons::badge;
use super::note;
use crate::report::prose::{self, NOTHING};
use crate::report::words::Words;

/// The furthest along first. Cancelled tasks are no part of the progress.
const BAR: [Status; 6] = [
    Status::Completed,
    Status::Review,
    Status::InProgress,
    Status::Blocked,
    Status::Pending,
    Status::Deferred,
];

pub(super) fn write(report: &Report, words: Words) -> String {
    let count = |status| Some((status, report.counts.iter().find(|of| of.status == status)?.count));
    let part = |(status, count)| format!("<i class=\"{status}\" style=\"flex:{count}\"></i>");
    let entry = |(status, count)| format!("<li>{}<b>{count}</b></li>", badge(status, false, words));
    let bar: String = BAR.into_iter().filter_map(count).map(part).collect();
    let statuses = BAR.into_iter().chain([Status::Cancelled]);
    let legend: String = statuses.filter_map(count).map(entry).collect();
    format!(
        "<section class=\"overview\">\n<dl>\n{}</dl>\n<div class=\"bar\">{bar}</div>\n\
         <ul class=\"legend\">{legend}</ul>\n{}</section>\n",
        figures(report, words),
        trust(report, words)
    )
}

fn trust(report: &Report, words: Words) -> String {
    let counts =
        (report.progress.done > 0).then(|| (words.trust(), prose::trust_counts(report, words)));
    let unmerged = prose::unmerged(report, words).map(|tasks| (words.unmerged(), tasks));
    let line =
        |(label, text): (String, String)| note(&format!("<b>{}</b> {text}", words.label(label)));
    counts.into_iter().chain(unmerged).map(line).collect()
}

fn figures(report: &Report, words: Words) -> String {
    let (progress, time) = (report.progress, &report.time);
    let percent = 100 * u64::from(progress.done) / u64::from(progress.total.max(1));
    let completed = words.completed_of(progress.done, words.task_count(progress.total));
    let mut figures = figure(&words.progress(), &format!("{percent}%"), &completed);
    figures += &match time.median_seconds {
        Some(median) => {
            let detail =
                words.median_of(words.measured_count(time.measured), words.duration(median));
            figure(&words.time(), &words.duration(time.seconds), &detail)
        }
        None => figure(&words.time(), NOTHING, &words.none_measured()),
    };
    if let Some(both) = &time.against_estimate {
        let detail = words
            .estimated_for(words.duration(both.estimated_seconds), words.task_count(both.tasks));
        figures += &figure(&words.against_estimate(), &format!("{}%", both.percent()), &detail);
    }
    if let Some(forecast) = &report.forecast {
        let detail =
            words.left_for(words.agent_count(forecast.agents), prose::basis(forecast, words));
        figures += &figure(&words.remaining(), &words.minutes(forecast.minutes), &detail);
    }
    figures
}

fn figure(title: &str, value: &str, detail: &str) -> String {
    // A Chinese count stays on one line with its number.
    let detail = detail.replace(" 个", "\u{a0}个");
    format!("<div><dt>{title}</dt><dd><b>{value}</b>{detail}</dd></div>\n")
}
