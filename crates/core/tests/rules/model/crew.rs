//! Agents and their claims, kept apart from the store, to say what each call should do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use workflow_core::Caller;
use workflow_core::context::TaskView;
use workflow_core::model::{GroupId, Priority, Status, TaskId};

use super::plan::Plan;

const LEASE_MINUTES: i64 = 60;

#[derive(Default)]
pub struct Member {
    pub handle: Option<String>,
    /// Holds its sidecar's lock. `None` once that has been killed, until its next call.
    pub sidecar: Option<Caller>,
    pub is_alive: bool,
    pub silent_minutes: i64,
    pub group: Option<GroupId>,
    /// What the person has written to it, and it has not been told.
    pub due: Vec<String>,
}

#[derive(Default)]
pub struct Crew {
    pub members: [Member; 3],
    /// For each task: who has it, and the step at which they got it.
    pub holders: BTreeMap<TaskId, (usize, usize)>,
    /// Who stopped holding which task before it was finished.
    pub former: BTreeSet<(TaskId, usize)>,
    pub checkpoints: BTreeMap<TaskId, Vec<String>>,
    /// Who asked each blocked task's questions. One that has none is on hold.
    pub askers: BTreeMap<TaskId, BTreeSet<usize>>,
    /// The step at which each task got its status.
    pub since: BTreeMap<TaskId, usize>,
}

impl Crew {
    pub fn caller(&mut self, member: usize) -> Caller {
        let start = || Caller::agent("tests", None).through(Arc::default());
        self.members[member].sidecar.get_or_insert_with(start).clone()
    }

    pub fn heard_from(&mut self, member: usize) {
        (self.members[member].is_alive, self.members[member].silent_minutes) = (true, 0);
    }

    pub fn holder(&self, task: TaskId) -> Option<usize> {
        self.holders.get(&task).map(|(member, _)| *member)
    }

    pub fn hand_over(&mut self, task: &TaskView, to: Option<usize>, step: usize) {
        if self.holder(task.id) == to {
            return;
        }
        if let Some((former, _)) =
            self.holders.remove(&task.id).filter(|_| !task.status.is_finished())
        {
            self.former.insert((task.id, former));
        }
        self.holders.extend(to.map(|member| (task.id, (member, step))));
    }

    pub fn has_lapsed(&self, task: &TaskView) -> bool {
        let holder = self.holder(task.id).map(|member| &self.members[member]);
        task.status == Status::InProgress
            && holder.is_some_and(|m| !m.is_alive || m.silent_minutes > LEASE_MINUTES)
    }

    /// Whether the task is free of any block but the member's own questions.
    pub fn may_unblock(&self, member: usize, task: &TaskView) -> bool {
        task.status != Status::Blocked || self.askers.get(&task.id) == Some(&[member].into())
    }

    pub fn is_on_hold(&self, task: &TaskView) -> bool {
        task.status == Status::Blocked && !self.askers.contains_key(&task.id)
    }

    pub fn write_to_holder(&mut self, task: TaskId, text: &str) {
        if let Some(holder) = self.holder(task) {
            self.members[holder].due.push(text.to_owned());
        }
    }

    /// Whether a call with this member's handle must keep off the task.
    pub fn is_displaced(&self, member: usize, task: &TaskView) -> bool {
        self.holder(task.id).is_some_and(|holder| {
            let is_at_work = self.members[holder].is_alive
                && !task.status.is_finished()
                && !self.has_lapsed(task);
            holder != member && (is_at_work || self.former.contains(&(task.id, member)))
        })
    }

    fn lapsed<'a>(&self, plan: &'a Plan) -> Vec<&'a TaskView> {
        let lapsed = plan.0.values().filter(|task| self.has_lapsed(task) && plan.is_free(task));
        plan.in_offer_order(lapsed.map(|task| task.id))
    }

    /// What a read offers.
    pub fn next(&self, plan: &Plan) -> Option<TaskId> {
        self.lapsed(plan).into_iter().chain(plan.in_offer_order(plan.ready())).next().map(|t| t.id)
    }

    /// What a claim gets, and by which rule.
    pub fn choice(&self, plan: &Plan, member: usize) -> Option<(TaskId, &'static str)> {
        let in_progress = || plan.0.values().filter(|task| task.status == Status::InProgress);
        let is_own = |task: &&TaskView| self.holder(task.id) == Some(member);
        let own = in_progress().filter(is_own).filter(|task| !plan.has_open_subtasks(task));
        if let Some(own) = own.min_by_key(|task| self.holders[&task.id].1) {
            return Some((own.id, "own task"));
        }
        if let Some(lapsed) = self.lapsed(plan).first() {
            return Some((lapsed.id, "lapsed task"));
        }

        let mut ready = plan.in_offer_order(plan.ready());
        let (plainly_first, group) = (ready.first()?.id, self.members[member].group);
        ready.sort_by_key(|task| {
            (plan.urgency(task) != Some(Priority::Critical), group.is_none() || task.group != group)
        });
        let busy: Vec<_> = in_progress()
            .filter(|t| !is_own(t) && !plan.has_open_subtasks(t))
            .flat_map(|t| &t.files)
            .collect();
        let clear = ready.iter().find(|task| !task.files.iter().any(|file| busy.contains(&file)));
        Some(match clear.unwrap_or(&ready[0]).id {
            id if id != ready[0].id => (id, "free files"),
            id if id != plainly_first => (id, "own group"),
            id => (id, "first ready"),
        })
    }
}
