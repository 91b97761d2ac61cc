//! The report as one HTML file, which runs nothing and fetches nothing.

mod drawing;
mod icons;
mod label;
mod layers;
mod layout;
mod overview;
mod sections;
mod tasks;

use workflow_core::report::FullReport;

use crate::report::words::Words;

const STYLE: &str =
    concat!(include_str!("report.css"), include_str!("tables.css"), include_str!("graph.css"));
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
/// Of any list. Far longer tables take a browser minutes to lay out and to print.
const MOST_ROWS: usize = 2000;

pub(super) fn write(full: &FullReport, words: Words) -> String {
    let report = &full.report;
    let body = if full.graph.tasks.is_empty() {
        format!("<p class=\"empty\">{}</p>\n", words.no_tasks())
    } else {
        let listed = tasks::Listed::of(full);
        [
            overview::write(report, words),
            sections::stalls(report, &listed, words),
            drawing::write(&full.graph, words),
            listed.table(words),
            sections::decisions(report, &listed, words),
            sections::files(full, &listed, words),
            sections::times(report, words),
        ]
        .concat()
    };
    let goal = match report.description.trim() {
        "" => String::new(),
        goal => format!("<p class=\"goal\">{}</p>\n", escape(goal)),
    };
    format!(
        include_str!("page.html"),
        language = words.language_tag(),
        policy = POLICY,
        style = STYLE,
        name = escape(&report.feature_name),
        kind = words.report(),
        id = report.workflow_id,
        date = report.at.format(&words.date_pattern()),
        goal = goal,
        body = body,
        zone = words.times_in_utc(),
    )
}

/// For an element's text or a quoted attribute.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            _ if c.is_control() && !matches!(c, '\n' | '\t') => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Nothing if it has no rows. `rows` are the `shown` first of `count`.
fn list_section(title: &str, rows: &str, shown: usize, count: usize, words: Words) -> String {
    if count == 0 {
        return String::new();
    }
    let rest = if shown < count { note(&words.first_of(shown, count)) } else { String::new() };
    format!("<section>\n<h2>{title} <small>{count}</small></h2>\n{rest}{rows}</section>\n")
}

fn note(text: &str) -> String {
    format!("<p class=\"note\">{text}</p>\n")
}

fn table(class: &str, header: &[String], bodies: &str) -> String {
    let header: String = header.iter().map(|title| format!("<th>{title}</th>")).collect();
    format!("<table class=\"{class}\">\n<thead><tr>{header}</tr></thead>\n{bodies}</table>\n")
}

fn cells(cells: &[String]) -> String {
    cells.iter().map(|cell| format!("<td>{cell}</td>")).collect()
}

fn row(contents: &[String]) -> String {
    format!("<tr>{}</tr>\n", cells(contents))
}
