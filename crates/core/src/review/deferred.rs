//! Open tasks that wait for deferred ones.

use super::profile::Profiles;
use super::results::PlanProblem;
use crate::model::{Event, Status};
use crate::rules::Snapshot;

/// By node, whether it cannot be finished until a deferred task is brought back.
pub(super) fn delayed(plan: &Snapshot) -> Vec<bool> {
    let events = plan.events_in_order();
    let mut is_held = vec![false; events.len()];
    for event @ (Event::Start(at) | Event::Finish(at)) in events {
        is_held[event.slot()] =
            is_deferred(plan, at) || plan.unmet_before(event).any(|before| is_held[before.slot()]);
    }
    (0..plan.nodes.len()).map(|at| is_held[Event::Finish(at).slot()]).collect()
}

/// Only the open tasks that wait directly, since that is where the plan is to be mended.
pub(super) fn problems(profiles: &Profiles) -> Vec<PlanProblem> {
    let (plan, mut problems) = (profiles.plan, Vec::new());
    for open in profiles.unfinished().filter(|task| !is_deferred(plan, task.at)) {
        let node = open.node;
        let awaited = node.dependencies.iter().chain(&node.parent).chain(&node.subtasks);
        problems.extend(awaited.filter(|&&at| is_deferred(plan, at)).map(|&at| {
            PlanProblem::WaitsForDeferred { task: open.task.id, other: plan.nodes[at].task.id }
        }));
    }
    problems
}

fn is_deferred(plan: &Snapshot, at: usize) -> bool {
    plan.nodes[at].task.status == Status::Deferred
}
