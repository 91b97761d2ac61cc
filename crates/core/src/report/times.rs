//! The time that completed tasks took. One with no measured time is counted, and never as zero.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use workflow_base::Timestamp;

use super::work::{Period, WorkLog, Worker};

const DAY_MILLISECONDS: i64 = 24 * 60 * 60_000;

/// Less work than this says nothing of an hour.
const LEAST_MILLISECONDS_FOR_RATE: u64 = 5 * 60_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Time {
    pub completed: u32,
    /// Those of the completed tasks that have a measured time.
    pub measured: u32,
    pub seconds: u64,
    pub median_seconds: Option<u64>,
    /// `None` if no measured task has an estimate.
    pub against_estimate: Option<Comparison>,
}

/// Only tasks that have both an estimate and a measured time.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Comparison {
    pub tasks: u32,
    pub estimated_seconds: u64,
    pub actual_seconds: u64,
}

impl Comparison {
    /// The actual time as a share of the estimate.
    pub fn percent(&self) -> u64 {
        (100 * self.actual_seconds + self.estimated_seconds / 2) / self.estimated_seconds.max(1)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TypeTime {
    /// As its first task writes it; case does not tell types apart.
    pub kind: Option<String>,
    pub time: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct AgentTime {
    pub worker: Worker,
    pub time: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Throughput {
    /// Tasks completed in the last 24 hours, without those that were added as already done.
    pub last_day: u32,
    pub last_week: u32,
    /// The time in which at least one measured task was being worked on.
    pub active_seconds: u64,
    /// Measured tasks for each hour of that time, so that nights and breaks do not count.
    pub per_hour: Option<f64>,
}

impl Time {
    pub(super) fn of(work: &WorkLog, tasks: impl IntoIterator<Item = usize>) -> Self {
        let (mut time, mut measured) = (Self::default(), Vec::new());
        for at in tasks {
            time.completed += 1;
            let Some(seconds) = work.seconds(at) else { continue };
            measured.push(seconds);
            if let Some(minutes @ 1..) = work.task(at).estimated_minutes {
                let comparison = time.against_estimate.get_or_insert_default();
                comparison.tasks += 1;
                comparison.estimated_seconds += 60 * u64::from(minutes);
                comparison.actual_seconds += seconds;
            }
        }
        measured.sort_unstable();
        let count = measured.len();
        let median = || measured[(count - 1) / 2].midpoint(measured[count / 2]);
        Self {
            measured: count as u32,
            seconds: measured.iter().sum(),
            median_seconds: (count > 0).then(median),
            ..time
        }
    }
}

/// For each key, its first task and its time. The most time comes first.
fn grouped<K: Ord>(work: &WorkLog, key_of: impl Fn(usize) -> K) -> Vec<(usize, Time)> {
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    for at in work.completed() {
        groups.entry(key_of(at)).or_default().push(at);
    }
    let mut times: Vec<_> = groups.into_values().map(|all| (all[0], Time::of(work, all))).collect();
    times.sort_by_key(|(first, time)| (Reverse((time.seconds, time.completed)), *first));
    times
}

pub(super) fn by_type(work: &WorkLog) -> Vec<TypeTime> {
    let times = grouped(work, |at| work.task(at).kind.as_deref().map(str::to_lowercase));
    times
        .into_iter()
        .map(|(at, time)| TypeTime { kind: work.task(at).kind.clone(), time })
        .collect()
}

pub(super) fn by_agent(work: &WorkLog) -> Vec<AgentTime> {
    let times = grouped(work, |at| work.worker(at));
    times
        .into_iter()
        .map(|(at, time)| AgentTime { worker: work.worker(at).clone(), time })
        .collect()
}

impl Throughput {
    pub(super) fn of(work: &WorkLog, now: Timestamp) -> Self {
        let tasks = work.completed().map(|at| work.task(at));
        let ends = tasks.filter_map(|task| task.finished_at.filter(|end| *end != task.created_at));
        let within = |days: i64| {
            ends.clone().filter(|end| now.0 - end.0 <= days * DAY_MILLISECONDS).count() as u32
        };
        let measured = work.completed().filter(|&at| work.seconds(at).is_some());
        let active = covered(measured.clone().flat_map(|at| work.periods[at].clone()).collect());
        let per_hour = || measured.count() as f64 * 3_600_000.0 / active as f64;
        Self {
            last_day: within(1),
            last_week: within(7),
            active_seconds: (active + 500) / 1000,
            per_hour: (active >= LEAST_MILLISECONDS_FOR_RATE).then(per_hour),
        }
    }
}

/// Milliseconds, counting once what several periods share.
fn covered(mut periods: Vec<Period>) -> u64 {
    periods.sort_unstable();
    let (mut total, mut reached) = (0, Timestamp(i64::MIN));
    for Period { start, end } in periods {
        total += Period { start: start.max(reached), end }.milliseconds();
        reached = reached.max(end);
    }
    total
}
