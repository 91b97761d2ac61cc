//! A review with what a model needs in order to read its forecast rightly.

use std::cmp::Reverse;

use super::Review;
use super::reach::ranks;
use crate::model::{Event, TaskId};
use crate::rules::{Estimates, Snapshot, minutes_to_finish};

#[derive(Debug, Clone)]
pub struct Appraisal {
    pub review: Review,
    /// The forecast's minutes with every suggestion added. `None` if no dependency is suggested.
    pub minutes_if_applied: Option<u32>,
    /// Work is left, none of it has an estimate, and no time has been measured.
    pub is_guess: bool,
}

impl Appraisal {
    pub(super) fn of(review: Review, mut plan: Snapshot, estimates: &Estimates) -> Self {
        let unfinished = (0..plan.nodes.len()).filter(|&at| plan.is_unfinished(at)).count();
        let is_guess =
            unfinished > 0 && review.estimates.len() == unfinished && estimates.measured_tasks == 0;
        let minutes_if_applied = (!review.suggested_dependencies.is_empty()).then(|| {
            suppose_applied(&mut plan, &review);
            minutes_to_finish(&plan, estimates, review.forecast.agents)
        });
        Self { review, minutes_if_applied, is_guess }
    }
}

/// Changes all that a simulation reads: links, groups, and the urgency that links pass on.
fn suppose_applied(plan: &mut Snapshot, review: &Review) {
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
    let (ranks, mut events) = (ranks(plan), plan.events().collect::<Vec<_>>());
    events.sort_by_key(|event| Reverse(ranks[event.slot()]));
    let mut urgencies: Vec<_> = plan.nodes.iter().flat_map(|node| [node.urgency; 2]).collect();
    for event in events {
        for before in plan.unmet_before(event) {
            urgencies[before.slot()] = urgencies[before.slot()].max(urgencies[event.slot()]);
        }
    }
    for (at, node) in plan.nodes.iter_mut().enumerate() {
        node.urgency = urgencies[Event::Finish(at).slot()];
    }
}
