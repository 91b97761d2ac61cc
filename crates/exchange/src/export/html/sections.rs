//! The lists around the graph and the tasks. One with nothing to say is left out.

use workflow_core::report::{FullReport, Report};

use super::tasks::Listed;
use super::{MOST_ROWS, escape, list_section, note, row, table};
use crate::export::files::touched;
use crate::report::words::Words;
use crate::report::{Caps, prose};

pub(super) fn stalls(report: &Report, listed: &Listed, words: Words) -> String {
    let stalls = &report.stalls;
    let rows = stalls.items.iter().map(|stall| {
        let question = stall.question.as_deref().map(escape);
        let question = question.map(|text| format!("<p class=\"summary\">{text}</p>"));
        let name = escape(&stall.name);
        let task = format!("<span class=\"name\">{name}</span>{}", question.unwrap_or_default());
        row(&[listed.link(stall.id), task, prose::stalled(stall, words)])
    });
    let rows = format!("<table class=\"holdups\">\n{}</table>\n", rows.collect::<String>());
    list_section(&words.stalls(), &rows, stalls.items.len(), stalls.count as usize, words)
}

pub(super) fn decisions(report: &Report, listed: &Listed, words: Words) -> String {
    let (mut rows, mut shown, mut count) = (String::new(), 0, 0);
    for task in &report.tasks.items {
        let all = &task.decisions.items;
        let kept = &all[..all.len().min(MOST_ROWS - shown)];
        (shown, count) = (shown + kept.len(), count + all.len());
        if !kept.is_empty() {
            let items: String =
                kept.iter().map(|text| format!("<li>{}</li>", escape(text))).collect();
            let made =
                format!("<span class=\"name\">{}</span><ul>{items}</ul>", escape(&task.name));
            rows += &row(&[listed.link(task.id), made]);
        }
    }
    let rows = format!("<table class=\"decisions\">\n{rows}</table>\n");
    list_section(&words.decisions(), &rows, shown, count, words)
}

pub(super) fn files(full: &FullReport, listed: &Listed, words: Words) -> String {
    let files = touched(full);
    let rows = files.iter().take(MOST_ROWS).map(|(path, file)| {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let class = if file.is_created { "created" } else { "modified" };
        row(&[
            format!("<code><span>{}</span><wbr>{}</code>", escape(folder), escape(name)),
            format!("<span class=\"change {class}\">{}</span>", file.change(words)),
            file.tasks(words, |id| listed.link(*id)),
        ])
    });
    let table =
        table("files", &[words.file(), words.change(), words.tasks()], &rows.collect::<String>());
    list_section(&words.files(), &table, files.len().min(MOST_ROWS), files.len(), words)
}

pub(super) fn times(report: &Report, words: Words) -> String {
    let caps = Caps { tasks: MOST_ROWS, rows: MOST_ROWS, characters: usize::MAX };
    let section = |mut times: prose::TimeTable| {
        times.rows.iter_mut().for_each(|cells| cells[0] = escape(&cells[0]));
        let rows: String = times.rows.iter().map(|cells| row(cells)).collect();
        let (shown, count) = (times.rows.len(), times.count);
        let rest = (shown < count as usize).then(|| note(&words.first_of(shown, count)));
        format!(
            "<section class=\"whole\">\n<h2>{}</h2>\n{}<div class=\"scrolls\">{}</div></section>\n",
            times.title,
            rest.unwrap_or_default(),
            table("times", &times.header, &rows)
        )
    };
    prose::time_tables(report, caps, words).into_iter().map(section).collect()
}
