//! Keeps those inferred dependencies that are new, allowed, and free of cycles all together.

use std::collections::BTreeMap;

use super::profile::{Profile, Profiles};
use super::reachability::Reachability;
use super::results::{Reason, SuggestedDependency};
use super::{Dismissed, MOST_RESULTS, RuleOutput, deferred, layers, mentions, set_up};
use crate::model::limits::DEPENDENCIES_PER_TASK;
use crate::model::{Event, Status};
use crate::rules::Snapshot;

/// More open tasks than this, side by side, are a backlog, in which names meet by chance.
const LARGEST_PLAN: usize = 50;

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

    fn is_implied(&self, reach: &mut Reachability) -> Option<bool> {
        reach.waits(Event::Start(self.task), Event::Finish(self.depends_on), |_| true)
    }

    /// A link between a task and one above or beneath it is a cycle too.
    fn can_be_added(&self, reach: &mut Reachability) -> Option<bool> {
        Some(
            reach.dependency_count(self.task) < DEPENDENCIES_PER_TASK
                && !self.is_implied(reach)?
                && !reach
                    .waits(Event::Finish(self.depends_on), Event::Start(self.task), |_| true)?,
        )
    }
}

pub(super) fn find(profiles: &Profiles, dismissed: &Dismissed) -> RuleOutput<SuggestedDependency> {
    let plan = profiles.plan;
    let (has_begun, is_waiting) = (begun_tasks(plan), deferred::delayed(plan));
    let is_allowed = |&Candidate { task, depends_on, .. }: &Candidate| {
        !has_begun[task]
            && plan.is_unfinished(depends_on)
            && !is_waiting[depends_on]
            && !dismissed.contains(&(plan.nodes[task].task.uuid, plan.nodes[depends_on].task.uuid))
    };
    // Where two would make a cycle, the rule that comes first wins.
    let stated = mentions::by_statement(profiles);
    let guessed = plans(profiles)
        .flat_map(|tasks| [layers::by_layer(&tasks), set_up::by_set_up(&tasks)])
        .flatten()
        .filter(is_left_open(plan));

    let (mut reach, mut kept, mut is_capped) = (Reachability::of(plan), Vec::new(), false);
    for candidate in stated.into_iter().chain(guessed).filter(is_allowed) {
        match candidate.can_be_added(&mut reach) {
            Some(false) => {}
            Some(true) if kept.len() < MOST_RESULTS => {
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

    kept.sort_by_key(|kept| (kept.task, kept.depends_on));
    let suggestion = |Candidate { task, depends_on, reason }| SuggestedDependency {
        task: plan.nodes[task].task.id,
        depends_on: plan.nodes[depends_on].task.id,
        reason,
    };
    RuleOutput { items: kept.into_iter().map(suggestion).collect(), is_capped }
}

/// The unfinished tasks under each parent, and those with none, unless they are a backlog.
fn plans<'a>(profiles: &'a Profiles) -> impl Iterator<Item = Vec<&'a Profile<'a>>> {
    let mut families: BTreeMap<Option<usize>, Vec<&Profile>> = BTreeMap::new();
    for task in profiles.unfinished() {
        families.entry(task.node.parent).or_default().push(task);
    }
    families.into_values().filter(|tasks| tasks.len() <= LARGEST_PLAN)
}

fn drop_those_implied_by_others(plan: &Snapshot, kept: &mut Vec<Candidate>) {
    let mut reach = Reachability::of(plan);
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

/// An author who gave links to both tasks, and none between them, meant them to run at once.
fn is_left_open(plan: &Snapshot) -> impl Fn(&Candidate) -> bool {
    let mut is_linked: Vec<_> = plan.nodes.iter().map(|n| !n.dependencies.is_empty()).collect();
    plan.nodes.iter().flat_map(|node| &node.dependencies).for_each(|&at| is_linked[at] = true);
    move |candidate| !is_linked[candidate.task] || !is_linked[candidate.depends_on]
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
        crate::ops::create_workflow(&mut store, &Caller::person(None), &new.unwrap()).unwrap();
        let plan =
            crate::rules::read_in(&store, "Plan", |rows, workflow| Snapshot::load(rows, &workflow))
                .unwrap();
        let links = |dismissed: Dismissed| -> Vec<(u32, u32)> {
            let found = find(&Profiles::of(&plan), &dismissed).items;
            found.iter().map(|link| (link.task.number(), link.depends_on.number())).collect()
        };

        assert_eq!(links(Dismissed::new()), [(2, 1), (3, 2)]);
        let page_on_api = (plan.nodes[2].task.uuid, plan.nodes[1].task.uuid);
        assert_eq!(links([page_on_api].into()), [(2, 1), (3, 1)]);
    }
}
