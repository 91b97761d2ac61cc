//! What the model says of progress updates, questions, holds, reviews, deferral and moves.

use std::collections::BTreeSet;

use proptest::sample::Index;
use workflow_core::context::TaskView;
use workflow_core::model::{NoteKind, TaskId};
use workflow_core::ops::Updated;
use workflow_core::transfer;

use super::Run;
use crate::support::*;

impl Run {
    fn send(&mut self, member: usize, task: TaskId, mut update: Value) -> Result<Updated> {
        update["agent"] = json!(self.crew.members[member].handle);
        let (caller, task) = (self.crew.caller(member), task.to_string());
        Ok(ops::update_progress(&mut self.fixture, &caller, PLAN, &task, &from(update))?.value)
    }

    /// The tasks with work that the person has yet to approve.
    pub(super) fn reviews(&self) -> BTreeSet<TaskId> {
        let is_begun = |task: &TaskView| {
            let panel = views::task_panel(&self.fixture, "Plan", &task.id.to_string()).unwrap();
            let is_idle = |it| matches!(it, Status::Pending | Status::Deferred | Status::Cancelled);
            panel.started_at.is_some()
                || panel.claim.is_some()
                || panel.output.is_some()
                || panel
                    .notes
                    .iter()
                    .any(|it| [NoteKind::Left, NoteKind::SentBack].contains(&it.kind))
                || !panel.subtasks.iter().all(|part| is_idle(part.status))
        };
        let open = self.plan.0.values().filter(|task| !task.status.is_finished());
        let due = open.filter(|it| it.status == Status::Review || it.needs_review && is_begun(it));
        due.map(|task| task.id).collect()
    }

    /// Whether cancelling or moving these would get round a review.
    fn gets_round_review(&self, gone: &BTreeSet<TaskId>) -> bool {
        let (reviews, is_awaited) = (self.reviews(), !self.plan.waiting_for(gone).is_empty());
        let is_due = |task: &TaskView| task.needs_review && !task.status.is_finished();
        !reviews.is_disjoint(gone)
            || (is_awaited && gone.iter().any(|id| is_due(&self.plan.0[id])))
            || self.plan.would_free(gone, &reviews)
    }

    /// The task, and the subtasks that go along.
    fn affected(&self, task: &TaskView, to: Status) -> BTreeSet<TaskId> {
        let is_aside = |status| matches!(status, Status::Cancelled | Status::Deferred);
        let goes_along = |part: &&TaskView| match to {
            Status::Pending => {
                is_aside(task.status)
                    && part.status == task.status
                    && self.crew.since.get(&part.id) == self.crew.since.get(&task.id)
            }
            _ => is_aside(to) && !part.status.is_finished() && part.status != to,
        };
        let parts = self.plan.family(task.id).into_iter().filter(goes_along);
        parts.map(|part| part.id).chain([task.id]).collect()
    }

    /// Why an agent may not take a task to this status, if it may not.
    fn objection(&self, member: usize, task: &TaskView, to: Status) -> Option<&'static str> {
        let all = self.affected(task, to);
        let any = |is: &dyn Fn(&TaskView) -> bool| all.iter().any(|id| is(&self.plan.0[id]));
        match (task.status, to) {
            _ if self.crew.is_on_hold(task) => Some("hold kept"),
            (from, to) if from == to => None,
            (from, to) if from.is_finished() && to != Status::Pending => Some("update refused"),
            (Status::Pending, Status::InProgress)
            | (Status::Deferred, Status::InProgress | Status::Blocked | Status::Review)
            | (Status::Blocked, Status::Review) => Some("update refused"),
            _ if any(&|it| it.status == Status::Review) => Some("update refused"),
            _ if any(&|it| !self.crew.may_unblock(member, it)) => Some("question kept"),
            (_, Status::Cancelled) if self.gets_round_review(&all) => Some("review kept"),
            _ => None,
        }
    }

    pub(super) fn update(&mut self, member: usize, task: Option<TaskView>, status: Option<Status>) {
        let Some(task) = task else { return };
        let (note, is_blocked) = (format!("Step {}", self.step), task.status == Status::Blocked);
        let is_displaced = self.crew.is_displaced(member, &task);
        let objection = match status {
            _ if is_displaced && !is_blocked => Some("update refused"),
            None => task.status.is_finished().then_some("update refused"),
            Some(to) => self.objection(member, &task, to),
        };
        let is_note_kept = status.is_some_and(|to| {
            self.crew.is_on_hold(&task)
                || (to != Status::Blocked && !self.crew.may_unblock(member, &task))
        });
        let result = self.send(member, task.id, json!({ "note": note, "status": status }));
        if is_note_kept || (objection.is_none() && status != Some(Status::Blocked)) {
            self.crew.checkpoints.entry(task.id).or_default().push(note);
        }
        if let Some(objection) = objection {
            return self.expect_conflict(result, objection);
        }
        assert!(!result.unwrap().was_answered);
        if !is_displaced {
            self.crew.heard_from(member);
        }
        self.seen.extend(task.status.is_finished().then_some("reopened"));
        match status {
            Some(Status::Blocked) => {
                self.set_status(task.id, Status::Blocked);
                self.crew.askers.entry(task.id).or_default().insert(member);
            }
            Some(Status::InProgress) => {
                self.seen.push("withdrawn");
                self.resume(&task);
            }
            Some(to) if to != task.status => {
                let all = self.affected(&task, to);
                self.seen.extend((all.len() > 1).then_some("cascade"));
                self.seen.extend((to == Status::Deferred).then_some("deferred"));
                all.into_iter().for_each(|task| self.set_status(task, to));
            }
            _ => {}
        }
        self.expect_words(member, String::new());
    }

    pub(super) fn relay(&mut self, member: usize, task: &Index) {
        let Some(task) = self.pick(task, |status| status == Status::Blocked) else { return };
        let words = format!("«{}»", self.step);
        let result = self.send(member, task.id, json!({ "answer": words }));
        if self.crew.is_on_hold(&task) {
            return self.expect_conflict(result, "hold kept");
        }
        assert!(result.unwrap().was_answered);
        let record = self.fixture.record(task.id);
        assert_eq!(
            record.thread.answers.last().unwrap().relayed_by,
            self.crew.members[member].handle
        );
        if !self.crew.is_displaced(member, &task) {
            self.crew.heard_from(member);
        }
        if self.crew.holder(task.id) != Some(member) {
            self.crew.write_to_holder(task.id, &words);
        }
        self.seen.push("relayed");
        self.resume(&task);
    }

    pub(super) fn hold(&mut self, task: &Index) {
        let suits = |status| matches!(status, Status::Pending | Status::InProgress);
        let Some(task) = self.pick(task, suits) else { return };
        let change = from(json!({ "status": "blocked" }));
        ops::change_tasks(&mut self.fixture, "Plan", &[task.id], &change, None).unwrap();
        self.set_status(task.id, Status::Blocked);
    }

    pub(super) fn move_away(&mut self, member: usize, task: &Index) {
        let Some(task) = self.pick(task, |status| !status.is_finished()) else { return };
        let gone: BTreeSet<_> = self.plan.family(task.id).iter().map(|task| task.id).collect();
        let is_refused = self.gets_round_review(&gone)
            || self.plan.awaits_any(&task, &self.reviews())
            || gone.iter().any(|id| self.crew.is_on_hold(&self.plan.0[id]));
        let (caller, edit) = (self.crew.caller(member), from(json!({ "move_to": "Backlog" })));
        let result = ops::edit_task(&mut self.fixture, &caller, PLAN, &task.id.to_string(), &edit);
        if is_refused {
            return self.expect_conflict(result, "review kept");
        }
        let ids = result.unwrap().value.moved.unwrap().task_ids;
        assert!(ids.keys().eq(&gone));
        for (then, now) in ids {
            let briefing = views::task_briefing(
                &self.fixture,
                &agent(),
                Some("Backlog"),
                &now.to_string(),
                100_000,
            );
            let saved = self.crew.checkpoints.remove(&then).unwrap_or_default();
            assert_eq!(briefing.unwrap().thread.checkpoints, saved);
            self.plan.0.remove(&then);
        }
        self.plan.0.values_mut().for_each(|task| task.dependencies.retain(|id| !gone.contains(id)));
        self.seen.push("moved");
    }

    /// All that was written to a member is in its next reply, in the briefing or beside it, and no
    /// text is told a second time.
    pub(super) fn expect_words(&mut self, member: usize, briefing: String) {
        let handle = self.crew.members[member].handle.clone();
        let caller = self.crew.caller(member).with_handle(handle.as_deref());
        let told = ops::deliver_messages(&mut self.fixture, &caller, 100_000).unwrap();
        let told: String = told.into_iter().map(|delivery| delivery.message.text).collect();
        let mut due = std::mem::take(&mut self.crew.members[member].due);
        due.retain(|words| !briefing.contains(words) || told.contains(words));
        let is_deleted = |words: &String| !told.contains(words) && !self.is_stored(words);
        due.retain(|words| !is_deleted(words));
        assert_eq!(told.matches('«').count(), due.len(), "{told}");
        assert!(due.iter().all(|words| told.contains(words)), "{due:?} in {told}");
        self.seen.extend(due.iter().map(|_| "told"));
    }

    fn is_stored(&self, words: &str) -> bool {
        let export =
            |workflow| json!(transfer::export(&self.fixture, &agent(), Some(workflow)).unwrap());
        ["Plan", "Backlog"].into_iter().any(|workflow| export(workflow).to_string().contains(words))
    }
}
