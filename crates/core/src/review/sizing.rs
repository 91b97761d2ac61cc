//! The size of a plan's tasks: the granularity that fits, and estimates for those with none.

use super::results::TaskEstimate;
use crate::model::{Granularity, Status};
use crate::rules::{Estimates, Node, Snapshot, in_minutes};

/// By the median estimate if most tasks have one, and else by their number. The workflow's own
/// stays where it fits, and where nothing does.
pub(super) fn fitting_granularity(plan: &Snapshot, own: Option<Granularity>) -> Granularity {
    let is_work = |node: &&Node| node.subtasks.is_empty() && node.task.status != Status::Cancelled;
    let tasks = plan.nodes.iter().filter(is_work);
    let count = tasks.clone().count();
    let mut given: Vec<u32> = tasks.filter_map(|node| node.task.estimated_minutes).collect();
    given.sort_unstable();
    let own = own.unwrap_or_default();
    let choices = [own, Granularity::Medium, Granularity::Coarse, Granularity::Fine].into_iter();
    let fitting = match given.get(given.len() / 2).filter(|_| 2 * given.len() > count) {
        Some(&median) => choices.min_by_key(|choice| {
            let (shortest, longest) = choice.minutes();
            median.abs_diff(median.clamp(shortest, longest))
        }),
        None => choices.into_iter().find(|choice| choice.task_count().contains(&count)),
    };
    fitting.unwrap_or(own)
}

pub(super) fn computed_estimates(plan: &Snapshot, estimates: &Estimates) -> Vec<TaskEstimate> {
    let tasks = plan.nodes.iter().map(|node| &node.task).zip(&estimates.whole);
    tasks
        .filter(|(task, _)| task.estimated_minutes.is_none() && !task.status.is_finished())
        .map(|(task, &seconds)| TaskEstimate { task: task.id, minutes: in_minutes(seconds) })
        .collect()
}
