//! The figures as JSON, in minutes. What is unknown or empty is left out.

use serde_json::{Map, Value, json};
use workflow_core::report::{Bottleneck, Report, Shortlist, Stall, Time};

use super::{Room, is_guess, only_repeats_totals, served_in_all};

/// The costliest few say where the tokens went.
const LISTED_TOOLS: usize = 5;

pub(super) fn write(report: &Report, room: Room) -> Value {
    let counts = report.counts.iter().map(|of| (of.status.to_string(), of.count.into()));
    let throughput = &report.throughput;
    let mut stats = json!({
        "workflow_id": report.workflow_id,
        "feature_name": room.text(&report.feature_name),
        "status": report.status,
        "progress": report.progress.to_string(),
        "counts": counts.collect::<Map<_, _>>(),
        "throughput": {
            "last_day": throughput.last_day,
            "last_week": throughput.last_week,
            "per_hour": throughput.per_hour.map(tenths),
            "active_minutes": (report.time.measured > 0).then(|| minutes(throughput.active_seconds)),
        },
        "time": (report.time.completed > 0).then(|| with_time(json!({}), &report.time)),
    });
    if !only_repeats_totals(&report.by_type, |row| row.kind.is_none()) {
        add_list(&mut stats, "by_type", &report.by_type, room, |row| {
            with_time(json!({ "type": row.kind.as_deref().map(|kind| room.name(kind)) }), &row.time)
        });
    }
    if !only_repeats_totals(&report.by_agent, |row| room.worker(&row.worker).is_none()) {
        add_list(&mut stats, "by_agent", &report.by_agent, room, |row| {
            with_time(json!({ "agent": room.worker(&row.worker) }), &row.time)
        });
    }
    add_list(&mut stats, "holdups", &report.stalls, room, |it| stall(it, room));
    stats["bottlenecks"] = report.bottlenecks.iter().map(|task| bottleneck(task, room)).collect();
    if let Some(forecast) = &report.forecast {
        stats["forecast"] = json!({
            "agents": forecast.agents,
            "minutes": forecast.minutes,
            "work_minutes": forecast.work_minutes,
            "useful_agents": forecast.useful_agents,
            "measured_tasks": Some(forecast.measured_tasks).filter(|count| *count > 0),
            "given_estimate_percent": Some(forecast.given_estimate_percent).filter(|p| *p != 100),
            "guess": is_guess(report, forecast).then_some(true),
        });
    }
    let (calls, tokens) = served_in_all(report);
    let costliest = report.served.iter().take(LISTED_TOOLS);
    let costliest: Map<_, _> = costliest.map(|of| (of.tool.clone(), of.tokens.into())).collect();
    stats["served"] = json!({ "calls": calls, "tokens": tokens, "costliest": costliest });
    prune(&mut stats);
    stats
}

fn add_list<T>(
    stats: &mut Value,
    name: &str,
    list: &Shortlist<T>,
    room: Room,
    row: impl Fn(&T) -> Value,
) {
    stats[name] = list.items.iter().take(room.rows).map(row).collect();
    if list.count as usize > list.items.len().min(room.rows) {
        stats[format!("{name}_count")] = list.count.into();
    }
}

fn with_time(mut row: Value, time: &Time) -> Value {
    row["completed"] = time.completed.into();
    if time.measured < time.completed {
        row["unmeasured"] = (time.completed - time.measured).into();
    }
    if let Some(median) = time.median_seconds {
        (row["minutes"], row["median"]) = (minutes(time.seconds), minutes(median));
    }
    if let Some(comparison) = &time.against_estimate {
        row["estimates"] = json!({
            "tasks": comparison.tasks,
            "estimated": minutes(comparison.estimated_seconds),
            "actual": minutes(comparison.actual_seconds),
        });
    }
    row
}

fn stall(stall: &Stall, room: Room) -> Value {
    json!({
        "id": stall.id,
        "name": room.name(&stall.name),
        "why": stall.kind,
        "minutes": minutes(stall.seconds),
        "expected": stall.expected_seconds.map(minutes),
        "agent": room.worker(&stall.worker),
        "question": stall.question.as_deref().map(|question| room.text(question)),
    })
}

fn bottleneck(task: &Bottleneck, room: Room) -> Value {
    let Bottleneck { id, name, status, waiting, .. } = task;
    json!({ "id": id, "name": room.name(name), "status": status, "waiting": waiting })
}

fn minutes(seconds: u64) -> Value {
    tenths(seconds as f64 / 60.0)
}

/// A whole number has no `.0`, which would cost two tokens.
fn tenths(number: f64) -> Value {
    let rounded = (number * 10.0).round() / 10.0;
    if rounded.fract() == 0.0 { (rounded as u64).into() } else { rounded.into() }
}

fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(fields) => fields.retain(|_, field| {
            prune(field);
            !(field.is_null() || *field == json!([]) || *field == json!({}))
        }),
        _ => {}
    }
}
