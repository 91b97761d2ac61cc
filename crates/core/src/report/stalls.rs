//! Started tasks that are not moving.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;
use workflow_base::wording::excerpt;

use super::work::{Period, WorkLog, Worker};
use super::{LISTED_ROWS, Shortlist};
use crate::db::Rows;
use crate::model::{Result, Status, TaskId, Workflow};
use crate::rules::{Block, Estimates, Leases};

/// Our own estimate is rough, so a task that has only that gets this many times as long.
const ALLOWANCE_WITHOUT_ESTIMATE: u64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum StallKind {
    Blocked,
    Review,
    /// Its agent has gone or fallen silent.
    Lapsed,
    Overrunning,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Stall {
    pub id: TaskId,
    pub name: String,
    pub kind: StallKind,
    /// How long it has waited for the person, or else has been in progress.
    pub seconds: u64,
    /// What an overrunning task should have taken.
    pub expected_seconds: Option<u64>,
    pub worker: Worker,
    /// The start of what a blocked task asks.
    pub question: Option<String>,
}

pub(super) fn find(
    rows: Rows,
    workflow: &Workflow,
    work: &WorkLog,
    estimates: &Estimates,
) -> Result<Shortlist<Stall>> {
    let lapsed: HashSet<_> = Leases::new(rows).lapsed_tasks(workflow.uuid)?.into_iter().collect();
    let stall = |at: usize| {
        let task = work.task(at);
        let waited = || {
            let start = work.paused_since(at).or(task.claimed_at).unwrap_or(task.created_at);
            Period { start, end: rows.now }.milliseconds() / 1000
        };
        let worked = work.seconds(at).unwrap_or_default();
        let (expected, allowance) = match task.estimated_minutes {
            Some(minutes @ 1..) => (60 * u64::from(minutes), 1),
            _ => (estimates.whole[at], ALLOWANCE_WITHOUT_ESTIMATE),
        };
        let (kind, seconds) = match task.status {
            Status::Blocked => (StallKind::Blocked, waited()),
            Status::Review => (StallKind::Review, waited()),
            Status::InProgress if lapsed.contains(&task.uuid) => (StallKind::Lapsed, worked),
            Status::InProgress if worked > allowance * expected => (StallKind::Overrunning, worked),
            _ => return None,
        };
        Some((at, kind, seconds, expected))
    };
    let mut found: Vec<_> = (0..work.plan.nodes.len()).filter_map(stall).collect();
    found.sort_by_key(|&(_, _, seconds, _)| Reverse(seconds));
    Shortlist::of(found, LISTED_ROWS).try_map(|(at, kind, seconds, expected)| {
        let task = work.task(at);
        let question = match kind {
            StallKind::Blocked => Block::of(rows, task)?.and_then(|block| block.question()),
            _ => None,
        };
        Ok(Stall {
            id: task.id,
            name: task.name.clone(),
            kind,
            seconds,
            expected_seconds: (kind == StallKind::Overrunning).then_some(expected),
            worker: work.worker(at).clone(),
            question: question.as_deref().map(excerpt),
        })
    })
}
