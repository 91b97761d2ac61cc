//! Series for the window's charts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use workflow_base::Timestamp;

use super::Shortlist;
use super::work::{Period, WorkLog, Worker};
use crate::model::{Status, TaskId};
use crate::rules::Snapshot;

const MOST_POINTS: usize = 200;

const MOST_AGENTS: usize = 20;

const MOST_SPANS_EACH: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct BurnUpPoint {
    pub at: Timestamp,
    /// The tasks added by then and not yet cancelled. Deleted ones never count.
    pub scope: u32,
    pub completed: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct AgentTimeline {
    pub worker: Worker,
    /// Its latest, oldest first. They overlap where it held several tasks.
    pub spans: Shortlist<WorkSpan>,
}

/// A task has several where it waited for the person in between.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct WorkSpan {
    pub id: TaskId,
    pub name: String,
    /// The task's, now.
    pub status: Status,
    pub start: Timestamp,
    /// The report's time, for work that goes on.
    pub end: Timestamp,
}

/// It runs until now while work is left.
pub(super) fn burn_up(plan: &Snapshot, now: Timestamp) -> Vec<BurnUpPoint> {
    let mut steps: BTreeMap<Timestamp, (i32, u32)> = BTreeMap::new();
    for task in plan.nodes.iter().map(|node| &node.task) {
        steps.entry(task.created_at).or_default().0 += 1;
        // The clock may have been put back.
        let end = steps.entry(task.finished_at.unwrap_or(now).max(task.created_at)).or_default();
        match task.status {
            Status::Completed => end.1 += 1,
            Status::Cancelled => end.0 -= 1,
            _ => {}
        }
    }
    let (mut scope, mut completed) = (0_u32, 0);
    let point = |(at, (added, done)): (Timestamp, (i32, u32))| {
        (scope, completed) = (scope.saturating_add_signed(added), completed + done);
        BurnUpPoint { at, scope, completed }
    };
    let points: Vec<_> = steps.into_iter().map(point).collect();
    // Evenly by count, so that a busy hour keeps its shape beside an idle week.
    let kept = points.len().min(MOST_POINTS);
    (0..kept).map(|index| points[index * (points.len() - 1) / (kept - 1).max(1)]).collect()
}

pub(super) fn timeline(work: &WorkLog) -> Shortlist<AgentTimeline> {
    let mut by_worker: BTreeMap<&Worker, Vec<(Period, usize)>> = BTreeMap::new();
    for (at, periods) in work.periods.iter().enumerate() {
        for &period in periods {
            by_worker.entry(work.worker(at)).or_default().push((period, at));
        }
    }
    let mut lanes: Vec<_> = by_worker.into_iter().collect();
    lanes.sort_by_cached_key(|(_, spans)| Reverse(spans.iter().map(|(p, _)| p.end).max()));
    let Shortlist { items: mut lanes, count } = Shortlist::of(lanes, MOST_AGENTS);
    lanes.sort_by_cached_key(|(_, spans)| spans.iter().min().copied());

    let span = |&(Period { start, end }, at): &(Period, usize)| {
        let task = work.task(at);
        WorkSpan { id: task.id, name: task.name.clone(), status: task.status, start, end }
    };
    let lane = |(worker, mut spans): (&Worker, Vec<(Period, usize)>)| {
        spans.sort_unstable();
        let items = spans[spans.len().saturating_sub(MOST_SPANS_EACH)..].iter().map(span).collect();
        let spans = Shortlist { items, count: spans.len() as u32 };
        AgentTimeline { worker: worker.clone(), spans }
    };
    Shortlist { items: lanes.into_iter().map(lane).collect(), count }
}
