//! The plan as it would be with every suggestion added.

use super::Review;
use crate::model::{Event, TaskId};
use crate::rules::Snapshot;

/// Changes all that a simulation reads: links, groups, and the urgency that links pass on.
pub(super) fn suppose_applied(plan: &mut Snapshot, review: &Review) {
    let place = |plan: &Snapshot, id: TaskId| plan.nodes.partition_point(|node| node.task.id < id);
    for link in &review.suggested_dependencies {
        let (task, awaited) = (place(plan, link.task), place(plan, link.depends_on));
        plan.nodes[task].dependencies.push(awaited);
    }
    for (group, suggested) in (plan.groups.len()..).zip(&review.suggested_groups) {
        for &id in &suggested.tasks {
            let mut moving = vec![place(plan, id)];
            while let Some(task) = moving.pop() {
                plan.nodes[task].group = Some(group);
                let subtasks = plan.nodes[task].subtasks.iter();
                moving.extend(subtasks.filter(|&&at| plan.nodes[at].group.is_none()));
            }
        }
    }
    let mut urgencies: Vec<_> = plan.nodes.iter().flat_map(|node| [node.urgency; 2]).collect();
    for event in plan.events_in_order().into_iter().rev() {
        for before in plan.unmet_before(event) {
            urgencies[before.slot()] = urgencies[before.slot()].max(urgencies[event.slot()]);
        }
    }
    for (at, node) in plan.nodes.iter_mut().enumerate() {
        node.urgency = urgencies[Event::Finish(at).slot()];
    }
}
