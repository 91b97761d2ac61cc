//! What the Markdown and the HTML report both say, as plain text that each then escapes.

use workflow_core::model::Trust;
use workflow_core::report::{Report, Shortlist, Stall, StallKind, TaskLine, Time, Worker};
use workflow_core::rules::Forecast;

use super::words::Words;
use super::{Caps, only_repeats_totals};

pub(crate) const NOTHING: &str = "–";

pub(crate) fn basis(forecast: &Forecast, words: Words) -> String {
    let measured = words.measured_count(forecast.measured_tasks);
    match (forecast.measured_tasks, forecast.given_estimate_percent) {
        _ if forecast.is_guess => words.guess(),
        (0, _) => words.uncorrected(),
        (_, 100) => words.rescaled(measured),
        (_, percent) => words.rescaled_to(measured, percent),
    }
}

/// What a completed task's "done" rests on.
pub(crate) fn trust(task: &TaskLine, words: Words) -> Option<String> {
    let trust = match task.trust? {
        Trust::Reported => words.reported(),
        Trust::Checked => words.checked(),
        Trust::Approved => words.approved(),
    };
    Some(if task.changed_tests_or_build { words.changed_tests(trust) } else { trust })
}

pub(crate) fn trust_counts(report: &Report, words: Words) -> String {
    words.trust_counts(report.trust.approved, report.trust.checked, report.trust.reported)
}

/// The ids of the first few.
pub(crate) fn unmerged(report: &Report, words: Words) -> Option<String> {
    let ids = Vec::from_iter(report.unmerged.iter().map(|it| it.task_id.to_string()))
        .join(&words.comma());
    let ids = match report.unmerged_count as usize - report.unmerged.len() {
        0 => ids,
        more => words.and_more(ids, more),
    };
    (report.unmerged_count > 0).then(|| words.with_note(ids, words.not_in_main()))
}

pub(crate) fn stalled(stall: &Stall, words: Words) -> String {
    let time = words.duration(stall.seconds);
    match (stall.kind, stall.expected_seconds) {
        (StallKind::Blocked, _) => words.blocked_for(time),
        (StallKind::Review, _) => words.in_review_for(time),
        (_, Some(expected)) => words.overrunning(time, words.duration(expected)),
        _ => words.lapsed(time),
    }
}

pub(crate) struct TimeTable {
    pub title: String,
    pub header: [String; 6],
    /// Only the first cell of each holds users' text.
    pub rows: Vec<Vec<String>>,
    pub count: u32,
}

/// By type and by agent, without one that has nothing to say.
pub(crate) fn time_tables(report: &Report, caps: Caps, words: Words) -> Vec<TimeTable> {
    let titles = (words.time_by_type(), words.kind());
    let by_type = time_table(titles, &report.by_type, caps, words, |row| {
        (row.kind.as_deref().map(|kind| caps.name(kind)), &row.time)
    });
    let titles = (words.time_by_agent(), words.agent());
    let by_agent = time_table(titles, &report.by_agent, caps, words, |row| match &row.worker {
        Worker::Person => (Some(words.person()), &row.time),
        worker => (caps.worker(worker), &row.time),
    });
    by_type.into_iter().chain(by_agent).collect()
}

fn time_table<T>(
    (title, subject): (String, String),
    list: &Shortlist<T>,
    caps: Caps,
    words: Words,
    parts: impl Fn(&T) -> (Option<String>, &Time),
) -> Option<TimeTable> {
    if list.items.iter().all(|item| parts(item).1.measured == 0)
        || only_repeats_totals(list, |item| parts(item).0.is_none())
    {
        return None;
    }
    let row = |item: &T| {
        let (name, time) = parts(item);
        let against = time.against_estimate.as_ref().map(|both| {
            let [actual, estimated] =
                [both.actual_seconds, both.estimated_seconds].map(|s| words.duration(s));
            words.with_note(words.actual_of(actual, estimated), format!("{}%", both.percent()))
        });
        let cells = [
            name,
            Some(time.completed.to_string()),
            Some(time.measured.to_string()),
            time.median_seconds.map(|_| words.duration(time.seconds)),
            time.median_seconds.map(|median| words.duration(median)),
            against,
        ];
        cells.map(|cell| cell.unwrap_or_else(|| NOTHING.to_owned())).into()
    };
    let header = [
        subject,
        words.completed_count(),
        words.measured(),
        words.time(),
        words.median(),
        words.against_estimate(),
    ];
    let rows = list.items.iter().take(caps.rows).map(row).collect();
    Some(TimeTable { title, header, rows, count: list.count })
}
