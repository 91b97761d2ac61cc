//! The report as Markdown. Users' text is escaped, kept to one line, and never starts one.

use workflow_core::plan::Status;
use workflow_core::report::{Holdup, HoldupKind, Report, Shortlist, TaskLine, Time};
use workflow_core::schedule::Forecast;

use super::{Room, is_guess, only_repeats_totals, served_in_all};

const NOTHING: &str = "–";

pub(super) fn write(report: &Report, room: Room) -> String {
    let mut blocks = vec![format!("# {}", escape(&room.name(&report.feature_name)))];
    if !report.description.trim().is_empty() {
        blocks.push(format!("**Goal:** {}", escape(&room.text(&report.description))));
    }
    blocks.push(overview(report).join("\n"));
    let by_type = time_table("Type", &report.by_type, room, |row| {
        (row.kind.as_deref().map(|kind| room.name(kind)), &row.time)
    });
    let by_agent =
        time_table("Agent", &report.by_agent, room, |row| (room.worker(&row.worker), &row.time));
    for (title, lines) in [
        ("Holding work up", holdups(report, room)),
        ("Most waited for", bottlenecks(report, room)),
        ("Tasks", tasks(&report.tasks, room)),
        ("Decisions", decisions(&report.tasks, room)),
        ("Time by type", by_type),
        ("Time by agent", by_agent),
    ] {
        if !lines.is_empty() {
            blocks.push(format!("## {title}\n\n{}", lines.join("\n")));
        }
    }
    blocks.join("\n\n") + "\n"
}

fn overview(report: &Report) -> Vec<String> {
    let (progress, time) = (report.progress, &report.time);
    let others = report.counts.iter().filter(|of| of.status != Status::Completed);
    let others: String = others.map(|of| format!(", {} {}", of.count, words(of.status))).collect();
    let total = counted(progress.total.into(), "task");
    let mut lines = vec![format!("- **Progress:** {} of {total} completed{others}", progress.done)];
    if time.measured > 0 {
        let (worked, measured) = (duration(time.seconds), counted(time.measured.into(), "task"));
        let unmeasured = match time.completed - time.measured {
            0 => String::new(),
            count => format!(", and {count} completed with no measured time"),
        };
        lines.push(format!("- **Time:** {worked} for {measured}{unmeasured}"));
    }
    if let Some(per_hour) = report.throughput.per_hour {
        let recent = report.throughput.last_day;
        lines.push(format!(
            "- **Throughput:** {per_hour:.1} tasks an hour while work was going on, {recent} in \
             the last 24 hours"
        ));
    }
    if let Some(comparison) = &time.against_estimate {
        lines.push(format!(
            "- **Estimates:** {} took {} against {} estimated ({}%)",
            counted(comparison.tasks.into(), "task"),
            duration(comparison.actual_seconds),
            duration(comparison.estimated_seconds),
            comparison.percent()
        ));
    }
    if let Some(forecast) = &report.forecast {
        let left = duration(60 * u64::from(forecast.minutes));
        let agents = counted(forecast.agents.into(), "agent");
        let basis = basis(report, forecast);
        lines.push(format!("- **Forecast:** about {left} more for {agents}, {basis}"));
    }
    if let (calls @ 1.., tokens) = served_in_all(report) {
        lines.push(format!("- **Tokens served:** about {tokens} in {}", counted(calls, "call")));
    }
    lines
}

fn basis(report: &Report, forecast: &Forecast) -> String {
    let measured = counted(forecast.measured_tasks.into(), "measured task");
    match (forecast.measured_tasks, forecast.given_estimate_percent) {
        _ if is_guess(report, forecast) => "a guess: no estimates and no measured times".to_owned(),
        (0, _) => "not yet corrected by measured times".to_owned(),
        (_, 100) => format!("rescaled by {measured}"),
        (_, percent) => format!("rescaled by {measured}: given estimates count for {percent}%"),
    }
}

fn holdups(report: &Report, room: Room) -> Vec<String> {
    let line = |holdup: &Holdup| {
        let time = duration(holdup.seconds);
        let state = match (holdup.kind, holdup.expected_seconds) {
            (HoldupKind::Blocked, _) => format!("blocked for {time}"),
            (HoldupKind::Review, _) => format!("in review for {time}"),
            (_, Some(expected)) => {
                format!("in progress for {time}, expected {}", duration(expected))
            }
            _ => format!("in progress for {time}, and its agent has stopped"),
        };
        let asks = holdup.question.as_deref().map(|q| format!(". Asks: {}", escape(&room.text(q))));
        let name = escape(&room.name(&holdup.name));
        format!("- {} {name}: {state}{}", holdup.id, asks.unwrap_or_default())
    };
    let lines = report.holdups.items.iter().take(room.rows).map(line).collect();
    with_rest(lines, report.holdups.count)
}

fn bottlenecks(report: &Report, room: Room) -> Vec<String> {
    let lines = report.bottlenecks.iter().map(|task| {
        let state = words(task.status);
        let (name, waiting) =
            (escape(&room.name(&task.name)), counted(task.waiting.into(), "task"));
        format!("- {} {name} ({state}): {waiting} waiting", task.id)
    });
    lines.collect()
}

fn tasks(tasks: &Shortlist<TaskLine>, room: Room) -> Vec<String> {
    let row = |task: &TaskLine| {
        vec![
            format!("{} {}", task.id, escape(&room.name(&task.name))),
            words(task.status).to_owned(),
            or_nothing(task.estimated_minutes.map(|minutes| duration(60 * u64::from(minutes)))),
            or_nothing(task.seconds.map(duration)),
            escape(&room.text(&task.summary)),
        ]
    };
    let rows = tasks.items.iter().take(room.tasks).map(row).collect();
    table(&["Task", "Status", "Estimate", "Time", "Result"], rows, tasks.count)
}

/// Those of the tasks that are shown.
fn decisions(tasks: &Shortlist<TaskLine>, room: Room) -> Vec<String> {
    let shown = tasks.items.iter().take(room.tasks);
    let lines = shown.clone().flat_map(|task| {
        let line = move |text: &String| format!("- {}: {}", task.id, escape(&room.text(text)));
        task.decisions.items.iter().map(line)
    });
    with_rest(lines.take(room.tasks).collect(), shown.map(|task| task.decisions.count).sum())
}

fn time_table<T>(
    subject: &str,
    list: &Shortlist<T>,
    room: Room,
    parts: impl Fn(&T) -> (Option<String>, &Time),
) -> Vec<String> {
    if list.items.iter().all(|item| parts(item).1.measured == 0)
        || only_repeats_totals(list, |item| parts(item).0.is_none())
    {
        return Vec::new();
    }
    let row = |item: &T| {
        let (name, time) = parts(item);
        let against = time.against_estimate.as_ref().map(|both| {
            let (actual, estimated) = (both.actual_seconds, both.estimated_seconds);
            format!("{} of {} ({}%)", duration(actual), duration(estimated), both.percent())
        });
        vec![
            or_nothing(name.as_deref().map(escape)),
            time.completed.to_string(),
            time.measured.to_string(),
            or_nothing(time.median_seconds.map(|_| duration(time.seconds))),
            or_nothing(time.median_seconds.map(duration)),
            or_nothing(against),
        ]
    };
    let rows = list.items.iter().take(room.rows).map(row).collect();
    let header = [subject, "Completed", "Measured", "Time", "Median", "Against estimate"];
    table(&header, rows, list.count)
}

fn table(header: &[&str], rows: Vec<Vec<String>>, count: u32) -> Vec<String> {
    if rows.is_empty() {
        return Vec::new();
    }
    let head = [format!("| {} |", header.join(" | ")), "|---".repeat(header.len()) + "|"];
    let rows = rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect();
    head.into_iter().chain(with_rest(rows, count)).collect()
}

fn with_rest(mut lines: Vec<String>, count: u32) -> Vec<String> {
    if lines.len() < count as usize {
        lines.push(format!("\nThe first {} of {count}.", lines.len()));
    }
    lines
}

fn or_nothing(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| NOTHING.to_owned())
}

fn words(status: Status) -> &'static str {
    match status {
        Status::InProgress => "in progress",
        Status::Review => "in review",
        other => other.as_str(),
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn duration(seconds: u64) -> String {
    let minutes = (seconds + 30) / 60;
    match (minutes / 60, minutes % 60) {
        _ if seconds < 60 => format!("{seconds} s"),
        (0, minutes) => format!("{minutes} min"),
        (hours, 0) | (hours @ 48.., _) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '$' => {
                escaped.extend(['\\', c]);
            }
            // No escape keeps `@Override` in a pull request from notifying a user of that name.
            '@' => escaped.push_str("@&#8203;"),
            _ => escaped.push(c),
        }
    }
    escaped
}
