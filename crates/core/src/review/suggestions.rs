//! Keeps those inferred dependencies that are new, allowed, and free of cycles all together.

use std::collections::HashMap;

use super::profile::{Profile, Profiles};
use super::reach::Reach;
use super::{Dismissed, Found, MOST_FINDINGS, Reason, SuggestedDependency, layers, mentions};
use crate::limits::DEPENDENCIES_PER_TASK;
use crate::plan::Status;
use crate::schedule::{Event, Snapshot};

/// A closing task with more loose ends than a medium plan has tasks is unlikely to mean them all.
const MOST_LOOSE_ENDS: usize = 15;

/// What one rule infers, between two of the plan's nodes.
pub(super) struct Candidate {
    pub task: usize,
    pub depends_on: usize,
    pub reason: Reason,
}

impl Candidate {
    pub(super) fn new(task: &Profile, depends_on: &Profile, reason: Reason) -> Self {
        Self { task: task.at, depends_on: depends_on.at, reason }
    }

    fn is_implied(&self, reach: &mut Reach) -> Option<bool> {
        reach.waits(Event::Start(self.task), Event::Finish(self.depends_on), |_| true)
    }

    /// A link between a task and one above or beneath it is a cycle too.
    fn can_be_added(&self, reach: &mut Reach) -> Option<bool> {
        Some(
            reach.dependency_count(self.task) < DEPENDENCIES_PER_TASK
                && !self.is_implied(reach)?
                && !reach
                    .waits(Event::Finish(self.depends_on), Event::Start(self.task), |_| true)?,
        )
    }
}

pub(super) fn find(profiles: &Profiles, dismissed: &Dismissed) -> Found<SuggestedDependency> {
    let plan = profiles.plan;
    let has_begun = begun_tasks(plan);
    let is_allowed = |&Candidate { task, depends_on, .. }: &Candidate| {
        !has_begun[task]
            && plan.is_unfinished(depends_on)
            && !dismissed.contains(&(plan.nodes[task].task.uuid, plan.nodes[depends_on].task.uuid))
    };
    // Where two would make a cycle, the rule that comes first wins.
    let by_rule = [
        mentions::by_name(profiles),
        mentions::by_file(profiles),
        layers::by_subject(profiles),
        layers::by_whole_plan(profiles),
    ];

    let (mut reach, mut kept, mut is_capped) = (Reach::of(plan), Vec::new(), false);
    for candidate in by_rule.into_iter().flatten().filter(is_allowed) {
        match candidate.can_be_added(&mut reach) {
            Some(false) => {}
            Some(true) if kept.len() < MOST_FINDINGS => {
                reach.link(candidate.task, candidate.depends_on);
                kept.push(candidate);
            }
            _ => {
                is_capped = true;
                break;
            }
        }
    }
    drop_those_implied_by_others(plan, &mut kept);
    drop_sweeping_closings(&mut kept);

    kept.sort_by_key(|kept| (kept.task, kept.depends_on));
    let suggestion = |Candidate { task, depends_on, reason }| SuggestedDependency {
        task: plan.nodes[task].task.id,
        depends_on: plan.nodes[depends_on].task.id,
        reason,
    };
    Found { items: kept.into_iter().map(suggestion).collect(), is_capped }
}

fn drop_those_implied_by_others(plan: &Snapshot, kept: &mut Vec<Candidate>) {
    let mut reach = Reach::of(plan);
    kept.iter().for_each(|candidate| reach.link(candidate.task, candidate.depends_on));
    kept.retain(|candidate| {
        reach.unlink(candidate.task, candidate.depends_on);
        let is_needed = candidate.is_implied(&mut reach) != Some(true);
        if is_needed {
            reach.link(candidate.task, candidate.depends_on);
        }
        is_needed
    });
}

fn drop_sweeping_closings(kept: &mut Vec<Candidate>) {
    let is_closing = |candidate: &Candidate| matches!(candidate.reason, Reason::Closing { .. });
    let mut loose_ends: HashMap<usize, usize> = HashMap::new();
    for closing in kept.iter().filter(|candidate| is_closing(candidate)) {
        *loose_ends.entry(closing.task).or_default() += 1;
    }
    kept.retain(|kept| !is_closing(kept) || loose_ends[&kept.task] <= MOST_LOOSE_ENDS);
}

/// Tasks that are no longer pending, and those above them, whose dependencies they inherit.
fn begun_tasks(plan: &Snapshot) -> Vec<bool> {
    let mut has_begun = vec![false; plan.nodes.len()];
    for at in (0..plan.nodes.len()).filter(|&at| plan.nodes[at].task.status != Status::Pending) {
        for holder in plan.lineage(at) {
            if std::mem::replace(&mut has_begun[holder], true) {
                break;
            }
        }
    }
    has_begun
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Caller, Store};

    #[test]
    fn a_dismissed_link_is_not_suggested_and_implies_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        let tasks = ["Order table", "Order API", "Order page"].map(|name| json!({ "name": name }));
        let new = serde_json::from_value(json!({ "feature_name": "Plan", "tasks": tasks }));
        store.create_workflow(&Caller::person(None), &new.unwrap()).unwrap();
        let plan = store.read_in("Plan", |rows, workflow| Snapshot::load(rows, &workflow)).unwrap();
        let links = |dismissed: Dismissed| -> Vec<(u32, u32)> {
            let found = find(&Profiles::of(&plan), &dismissed).items;
            found.iter().map(|link| (link.task.number(), link.depends_on.number())).collect()
        };

        assert_eq!(links(Dismissed::new()), [(2, 1), (3, 2)]);
        let page_on_api = (plan.nodes[2].task.uuid, plan.nodes[1].task.uuid);
        assert_eq!(links([page_on_api].into()), [(2, 1), (3, 1)]);
    }
}
