//! The time that each unfinished task is expected to take. It is computed, and never stored.

use std::cmp::Reverse;

use workflow_base::Timestamp;

use super::pace::Pace;
use crate::db::Rows;
use crate::model::{Granularity, Result, Status, Timing, WorkKind, Workflow};
use crate::rules::{Node, Snapshot};

/// Only the latest count, since agents and their tools change.
const MOST_TIMINGS: usize = 300;

/// A parent's own work is to check the whole.
const SHARE_OF_PARENT: f64 = 0.25;

/// A task that has overrun is still not done.
const LEAST_SHARE_LEFT: f64 = 0.1;

/// Seconds, by the index of a [`Snapshot`]'s node; 0 for a finished task.
pub(crate) struct Estimates {
    pub whole: Vec<u64>,
    /// Without the time already spent, and never 0 for an unfinished task.
    pub left: Vec<u64>,
    pub measured_tasks: usize,
    pub factor_for_given: f64,
}

/// Rounded, but any work is at least a minute.
pub(crate) fn in_minutes(seconds: u64) -> u32 {
    u32::try_from(((seconds + 30) / 60).max(seconds.min(1))).unwrap_or(u32::MAX)
}

impl Estimates {
    pub(crate) fn of(rows: Rows, workflow: &Workflow, plan: &Snapshot) -> Result<Self> {
        let timings = latest_timings(rows, workflow, plan)?;
        let pace = Pace::of(&timings);
        let granularity = workflow.granularity.unwrap_or_default();
        let seconds = |node: &Node| {
            if node.task.status.is_finished() {
                return (0, 0);
            }
            let whole = 60.0 * whole_minutes(node, &pace, granularity);
            let left = seconds_left(plan, node, whole, rows.now);
            (whole.round() as u64, (left.round() as u64).max(1))
        };
        let (whole, left) = plan.nodes.iter().map(seconds).unzip();
        let factor_for_given = pace.factor_for_given_estimates();
        Ok(Self { whole, left, measured_tasks: timings.len(), factor_for_given })
    }

    pub(crate) fn minutes_left(&self) -> u32 {
        in_minutes(self.left.iter().sum())
    }
}

/// Given estimates are corrected too. Otherwise, where agents are ten times faster than planned,
/// the tasks that have one would dwarf those that have none.
fn whole_minutes(node: &Node, pace: &Pace, granularity: Granularity) -> f64 {
    if let Some(given) = node.task.estimated_minutes {
        return f64::from(given) * pace.factor_for_given_estimates();
    }
    let share = if node.subtasks.is_empty() { 1.0 } else { SHARE_OF_PARENT };
    share * pace.minutes_for(node.kind(), granularity)
}

fn seconds_left(plan: &Snapshot, node: &Node, whole: f64, now: Timestamp) -> f64 {
    match (node.task.status, node.task.started_at) {
        (Status::Review | Status::Deferred, _) => 0.0,
        (Status::InProgress, Some(started_at)) => {
            // Until a parent's last subtask is finished, the time is theirs.
            let ends = node.subtasks.iter().map(|&at| plan.nodes[at].task.finished_at);
            let since = ends.map(|end| end.unwrap_or(now)).fold(started_at, Timestamp::max);
            let spent = (now.0 - since.0).max(0) as f64 / 1000.0;
            (whole - spent).max(whole * LEAST_SHARE_LEFT)
        }
        _ => whole,
    }
}

/// A workflow with no project has only its own. The sample's are made up, and count for no other.
fn latest_timings(rows: Rows, workflow: &Workflow, plan: &Snapshot) -> Result<Vec<Timing>> {
    let mut own: Vec<_> = plan.nodes.iter().filter_map(|n| Some((n.time_worked()?, n))).collect();
    own.sort_unstable_by_key(|((_, finished_at), node)| Reverse((*finished_at, node.task.id)));
    let timing = |((started_at, finished_at), node): (_, &Node)| Timing {
        kind: node.kind(),
        granularity: workflow.granularity.unwrap_or_default(),
        estimated_minutes: node.task.estimated_minutes,
        started_at,
        finished_at,
    };
    let mut timings: Vec<Timing> = own.into_iter().take(MOST_TIMINGS).map(timing).collect();
    if let Some(project) = workflow.project {
        timings.extend(rows.timings_beside(workflow.uuid, project, MOST_TIMINGS)?);
    }
    timings.sort_by_key(|timing| Reverse(timing.finished_at));
    timings.truncate(MOST_TIMINGS);
    Ok(timings)
}

impl Node {
    pub(crate) fn kind(&self) -> WorkKind {
        WorkKind::of(self.task.kind.as_deref(), &self.task.name)
    }

    /// A parent's time holds its subtasks', and a reviewed task's the wait for the person.
    /// `Rows::timings_beside` chooses alike.
    fn time_worked(&self) -> Option<(Timestamp, Timestamp)> {
        let (start, end) = (self.task.started_at?, self.task.finished_at?);
        let is_all_work = self.task.status == Status::Completed
            && self.subtasks.is_empty()
            && !self.task.needs_review;
        (is_all_work && end.0 - start.0 >= Timing::SHORTEST_MILLISECONDS).then_some((start, end))
    }
}
