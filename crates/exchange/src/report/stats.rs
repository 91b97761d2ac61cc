//! The figures as JSON, in minutes. What is unknown or empty is left out.

use serde::Serialize;
use serde_json::{Map, Value};
use workflow_base::object;
use workflow_core::report::{Report, Shortlist, Stall, Time};

use super::{Caps, only_repeats_totals, served_in_all};

/// The costliest few say where the tokens went.
const LISTED_TOOLS: usize = 5;

pub(super) fn write(report: &Report, caps: Caps) -> impl Serialize {
    let Report { throughput, time, by_type, by_agent, stalls, .. } = report;
    let counts = report.counts.iter().map(|of| (of.status.to_string(), of.count.into()));
    let throughput = object! {
        last_day: throughput.last_day,
        last_week: throughput.last_week,
        per_hour?: throughput.per_hour.map(tenths),
        active_minutes?: (time.measured > 0).then(|| minutes(throughput.active_seconds)),
    };
    let types = by_type.items.iter().take(caps.rows).map(|row| {
        let kind = row.kind.as_deref().map(|kind| caps.name(kind));
        object! { r#type?: kind, ..time: times(&row.time) }
    });
    let agents = by_agent.items.iter().take(caps.rows);
    let agents =
        agents.map(|row| object! { agent?: caps.worker(&row.worker), ..time: times(&row.time) });
    let has_types = !only_repeats_totals(by_type, |row| row.kind.is_none());
    let has_agents = !only_repeats_totals(by_agent, |row| caps.worker(&row.worker).is_none());
    let bottlenecks = report.bottlenecks.iter().map(|it| {
        object! { id: it.id, name: caps.name(&it.name), status: it.status, waiting: it.waiting }
    });
    let forecast = report.forecast.as_ref().map(|forecast| {
        object! {
            agents: forecast.agents,
            minutes: forecast.minutes,
            work_minutes: forecast.work_minutes,
            useful_agents: forecast.useful_agents,
            measured_tasks?: Some(forecast.measured_tasks).filter(|count| *count > 0),
            given_estimate_percent?: Some(forecast.given_estimate_percent).filter(|p| *p != 100),
            guess?: forecast.is_guess,
        }
    });
    let (calls, tokens) = served_in_all(report);
    let costliest = report.served.iter().take(LISTED_TOOLS);
    let costliest: Map<_, _> = costliest.map(|of| (of.tool.clone(), of.tokens.into())).collect();
    object! {
        workflow_id: &report.workflow_id,
        feature_name: caps.text(&report.feature_name),
        status: report.status,
        progress: report.progress.to_string(),
        counts?: Map::from_iter(counts),
        trust?: (report.progress.done > 0).then_some(report.trust),
        unmerged?: Vec::from_iter(report.unmerged.iter().map(|it| it.task_id)),
        unmerged_count?: Some(report.unmerged_count).filter(|count| *count as usize > report.unmerged.len()),
        throughput,
        time?: (time.completed > 0).then(|| times(time)),
        by_type?: Vec::from_iter(types.filter(|_| has_types)),
        by_type_count?: count_if_cut(by_type, caps),
        by_agent?: Vec::from_iter(agents.filter(|_| has_agents)),
        by_agent_count?: count_if_cut(by_agent, caps),
        holdups?: Vec::from_iter(stalls.items.iter().take(caps.rows).map(|it| stall(it, caps))),
        holdups_count?: count_if_cut(stalls, caps),
        bottlenecks?: Vec::from_iter(bottlenecks),
        forecast?,
        served: object! { calls, tokens, costliest? },
    }
}

fn count_if_cut<T>(list: &Shortlist<T>, caps: Caps) -> Option<u32> {
    (list.count as usize > list.items.len().min(caps.rows)).then_some(list.count)
}

fn times(time: &Time) -> impl Serialize {
    let estimates = time.against_estimate.as_ref().map(|it| {
        let (estimated, actual) = (minutes(it.estimated_seconds), minutes(it.actual_seconds));
        object! { tasks: it.tasks, estimated, actual }
    });
    object! {
        completed: time.completed,
        unmeasured?: (time.measured < time.completed).then(|| time.completed - time.measured),
        minutes?: time.median_seconds.map(|_| minutes(time.seconds)),
        median?: time.median_seconds.map(minutes),
        estimates?,
    }
}

fn stall(stall: &Stall, caps: Caps) -> impl Serialize {
    object! {
        id: stall.id,
        name: caps.name(&stall.name),
        why: stall.kind,
        minutes: minutes(stall.seconds),
        expected?: stall.expected_seconds.map(minutes),
        agent?: caps.worker(&stall.worker),
        question?: stall.question.as_deref().map(|question| caps.text(question)),
    }
}

fn minutes(seconds: u64) -> Value {
    tenths(seconds as f64 / 60.0)
}

/// A whole number has no `.0`, which would cost two tokens.
fn tenths(number: f64) -> Value {
    let rounded = (number * 10.0).round() / 10.0;
    if rounded.fract() == 0.0 { (rounded as u64).into() } else { rounded.into() }
}
