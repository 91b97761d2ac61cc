//! After any run of edits, claims, deaths and decisions, the store agrees with a plain model.

mod blocks;
mod crew;
mod plan;
mod reversal;
mod steps;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::Index;
use workflow_core::context::TaskView;
use workflow_core::model::{NoteKind, TaskId};
use workflow_core::ops::Claimed;
use workflow_core::views::Offer;

use crate::history::assert_history_tells_all;
use crate::round_trip::assert_survives_export;
use crate::support::*;
use crew::Crew;
use plan::Plan;
use reversal::Moment;
use steps::Step;

struct Run {
    fixture: Fixture,
    crew: Crew,
    /// As it should be: statuses are predicted, and only the person's edits are read back.
    plan: Plan,
    step: usize,
    seen: Vec<&'static str>,
}

impl Run {
    fn perform(&mut self, step: &Step) {
        let person = &Caller::person(None);
        match step {
            Step::Add(tasks) => self.edit(|store| {
                ops::add_tasks(store, person, PLAN, &from(json!({ "tasks": tasks })))
            }),
            Step::Edit(task, fields, clear) => {
                let edit = from(json!({ "task": fields, "clear": clear }));
                self.edit(|store| ops::edit_task(store, person, PLAN, task, &edit))
            }
            Step::Delete(task) => self.edit(|store| ops::delete_task(store, person, PLAN, task)),
            Step::Claim(member) => self.claim(*member),
            Step::ClaimNamed { member, task, takeover } => {
                self.claim_named(*member, task, *takeover)
            }
            Step::Complete { member, task, claim_next } => {
                self.complete(*member, task, *claim_next)
            }
            Step::Update { member, task, status } => {
                let is_withdrawal = *status == Some(Status::InProgress);
                let suits = if is_withdrawal { |it| it == Status::Blocked } else { |_| true };
                self.update(*member, self.pick(task, suits), *status)
            }
            Step::Ask(member) => {
                self.update(*member, self.own(*member, Status::InProgress), Some(Status::Blocked))
            }
            Step::Withdraw(member) => {
                self.update(*member, self.own(*member, Status::Blocked), Some(Status::InProgress))
            }
            Step::SetAside { member, task, status } => {
                let is_parent = |it: &&TaskView| self.plan.family(it.id).len() > 1;
                let parents: Vec<_> = self.plan.0.values().filter(is_parent).cloned().collect();
                let parent = (!parents.is_empty()).then(|| task.get(&parents).clone());
                self.update(*member, parent, Some(*status))
            }
            Step::Decide { task, approves } => self.decide(task, *approves),
            Step::Relay { member, task } => self.relay(*member, task),
            Step::Hold(task) => self.hold(task),
            Step::Move { member, task } => self.move_away(*member, task),
            Step::Kill(member) => {
                let member = &mut self.crew.members[*member];
                (member.sidecar, member.is_alive) = (None, false);
            }
            Step::Wait(minutes) => {
                self.fixture.wait(minutes * MINUTE);
                self.crew.members.iter_mut().for_each(|member| member.silent_minutes += minutes);
            }
        }
    }

    fn edit<T>(&mut self, edit: impl FnOnce(&mut Store) -> Result<T>) {
        if let Err(error) = edit(&mut self.fixture) {
            assert!(
                matches!(error.code(), Code::Cycle | Code::NotFound | Code::Conflict),
                "{error}"
            );
            self.seen.extend((error.code() == Code::Cycle).then_some("cycle"));
            return;
        }
        let before = std::mem::replace(&mut self.plan, Plan::read(&self.fixture));
        for task in before.0.values() {
            let now = self.plan.0.get(&task.id).map(|now| now.status);
            if now.is_none_or(|now| matches!(now, Status::Pending | Status::Deferred)) {
                self.crew.hand_over(task, None, self.step);
            }
        }
        for task in self.plan.0.values() {
            if before.0.get(&task.id).is_none_or(|then| then.status != task.status) {
                self.crew.askers.remove(&task.id);
                self.crew.since.insert(task.id, self.step);
            }
        }
    }

    /// Tasks that someone has held are the likelier pick.
    fn pick(&self, index: &Index, suits: fn(Status) -> bool) -> Option<TaskView> {
        let weight = |task: &TaskView| if self.crew.holder(task.id).is_some() { 4 } else { 1 };
        let suited = self.plan.0.values().filter(|task| suits(task.status));
        let tasks: Vec<_> =
            suited.flat_map(|task| std::iter::repeat_n(task, weight(task))).collect();
        (!tasks.is_empty()).then(|| (*index.get(&tasks)).clone())
    }

    fn own(&self, member: usize, status: Status) -> Option<TaskView> {
        let is_own =
            |it: &&TaskView| it.status == status && self.crew.holder(it.id) == Some(member);
        self.plan.0.values().find(is_own).cloned()
    }

    fn set_status(&mut self, task: TaskId, status: Status) {
        if matches!(status, Status::Pending | Status::Deferred) {
            self.crew.hand_over(&self.plan.0[&task], None, self.step);
        }
        if status != self.plan.0[&task].status {
            self.crew.askers.remove(&task);
            self.crew.since.insert(task, self.step);
        }
        self.plan.0.get_mut(&task).unwrap().status = status;
    }

    fn expect_claim(&mut self, member: usize, claimed: Claimed, expected: Option<TaskId>) {
        assert_eq!(claimed.briefing.as_ref().map(|briefing| briefing.task.id), expected);
        assert_eq!(
            *self.crew.members[member].handle.get_or_insert(claimed.agent.clone()),
            claimed.agent
        );
        self.crew.heard_from(member);
        self.expect_words(member, json!(claimed.briefing).to_string());
        let Some(task) = expected else { return };
        assert_eq!(
            claimed.briefing.unwrap().thread.checkpoints,
            *self.crew.checkpoints.entry(task).or_default()
        );
        self.crew.hand_over(&self.plan.0[&task], Some(member), self.step);
        self.crew.members[member].group = self.plan.0[&task].group;
        self.set_status(task, Status::InProgress);
    }

    fn expect_next(&mut self, member: usize, claimed: Claimed) {
        let choice = self.crew.choice(&self.plan, member);
        self.seen.push(choice.map_or("nothing", |(_, rule)| rule));
        self.expect_claim(member, claimed, choice.map(|(task, _)| task));
    }

    fn expect_conflict<T: std::fmt::Debug>(&mut self, result: Result<T>, kind: &'static str) {
        assert_eq!(result.unwrap_err().code(), Code::Conflict);
        self.seen.push(kind);
    }

    fn claim(&mut self, member: usize) {
        let request = from(json!({ "agent": self.crew.members[member].handle }));
        let claimed = ops::claim_task(&mut self.fixture, &self.crew.caller(member), PLAN, &request);
        self.expect_next(member, claimed.unwrap().value);
    }

    fn claim_named(&mut self, member: usize, task: &Index, takeover: bool) {
        let Some(task) = self.pick(task, |status| !status.is_finished()) else { return };
        let request = json!({ "agent": self.crew.members[member].handle, "task_id": task.id, "takeover": takeover });
        let caller = self.crew.caller(member);
        let result = ops::claim_task(&mut self.fixture, &caller, PLAN, &from(request));
        let may_take =
            takeover || self.crew.holder(task.id) == Some(member) || self.crew.has_lapsed(&task);
        if self.plan.ready().contains(&task.id) || (task.status == Status::InProgress && may_take) {
            self.expect_claim(member, result.unwrap().value, Some(task.id));
        } else {
            self.expect_conflict(result, "claim refused");
        }
    }

    fn complete(&mut self, member: usize, task: &Index, claim_next: bool) {
        let Some(task) = self.pick(task, |_| true) else { return };
        let is_barred = match task.status {
            Status::Cancelled | Status::Blocked | Status::Deferred => true,
            Status::Completed | Status::Review => false,
            _ => !task.needs_review && self.plan.would_free(&[task.id].into(), &self.reviews()),
        };
        let (agent, notes) =
            (self.crew.members[member].handle.clone(), format!("Step {}", self.step));
        let completion = from(json!({ "agent": agent, "notes": notes, "claim_next": claim_next }));
        let (caller, id) = (self.crew.caller(member), task.id.to_string());
        let result = ops::complete_task(&mut self.fixture, &caller, PLAN, &id, &completion);
        if is_barred || self.crew.is_displaced(member, &task) {
            self.crew.checkpoints.entry(task.id).or_default().push(notes);
            return self.expect_conflict(result, "completion refused");
        }

        let (completed, was_ready) = (result.unwrap().value, self.plan.ready());
        if !task.status.is_finished() || self.crew.holder(task.id).is_none() {
            self.crew.hand_over(&task, Some(member), self.step);
        }
        if !task.status.is_finished() {
            let needs_review = task.needs_review || task.status == Status::Review;
            self.set_status(task.id, if needs_review { Status::Review } else { Status::Completed });
            self.crew.members[member].group = task.group;
        }
        assert!(self.plan.ready().difference(&was_ready).eq(&completed.unblocked));
        assert_eq!(completed.next.is_some(), claim_next);
        match completed.next {
            Some(next) => self.expect_next(member, next),
            None => self.crew.heard_from(member),
        }
    }

    fn decide(&mut self, task: &Index, approves: bool) {
        let Some(task) = self.pick(task, |s| matches!(s, Status::Blocked | Status::Review)) else {
            return;
        };
        let words = format!("«{}»", self.step);
        self.crew.write_to_holder(task.id, &words);
        let (store, person, id) = (&mut self.fixture, &Caller::person(None), &task.id.to_string());
        if task.status == Status::Blocked {
            ops::answer_question(store, person, PLAN, id, &words).unwrap();
        } else if approves {
            ops::approve_task(store, person, PLAN, id, &words).unwrap();
            self.crew.checkpoints.entry(task.id).or_default().push(words);
            return self.set_status(task.id, Status::Completed);
        } else {
            crate::support::send_back(store, person, PLAN, id, &words).unwrap();
            self.plan.0.get_mut(&task.id).unwrap().needs_review = true;
        }
        self.resume(&task);
    }

    fn resume(&mut self, task: &TaskView) {
        let holder = self.crew.holder(task.id).filter(|member| self.crew.members[*member].is_alive);
        holder.into_iter().for_each(|member| self.crew.heard_from(member));
        self.seen.push(if holder.is_some() { "back to its agent" } else { "back to anyone" });
        self.set_status(task.id, holder.map_or(Status::Pending, |_| Status::InProgress));
    }

    fn check(&self, columns: &rusqlite::Connection) {
        let store = &self.fixture.store;
        assert_eq!(json!(Plan::read(store).0), json!(self.plan.0));
        self.plan.check(&self.fixture, columns);

        let board = views::board(store, "Plan").unwrap();
        for card in board.cards.iter().filter(|card| !card.status.is_finished()) {
            let expected = self.crew.holder(card.id).map(|member| {
                (
                    self.crew.members[member].handle.clone().unwrap(),
                    self.crew.has_lapsed(&self.plan.0[&card.id]),
                )
            });
            assert_eq!(
                card.claim.clone().map(|claim| (claim.handle, claim.lapsed)),
                expected,
                "{}",
                card.id
            );
        }
        for need in views::needs(store).unwrap().iter().filter(|need| need.workflow_name == "Plan")
        {
            let is_question = need.status == Status::Blocked && need.text.is_some();
            assert_eq!(is_question, self.crew.askers.contains_key(&need.task_id));
        }
        let offered =
            match views::current_task_alone(store, &Caller::person(None), PLAN).unwrap().offer {
                Offer::Next { task, .. } => Some(task.id),
                Offer::Nothing { .. } => None,
            };
        assert_eq!([offered, board.next], [self.crew.next(&self.plan); 2]);
    }

    fn check_nothing_was_lost(&self) {
        for task in self.plan.0.keys() {
            let notes = views::task_panel(&self.fixture, "Plan", &task.to_string()).unwrap().notes;
            let is_kept = |kind| matches!(kind, NoteKind::Checkpoint | NoteKind::Approved);
            let saved = notes.iter().filter(|note| is_kept(note.kind)).map(|n| &n.text);
            assert!(saved.eq(self.crew.checkpoints.get(task).into_iter().flatten()));
        }
        assert_history_tells_all(&self.fixture, "Plan");
    }
}

#[test]
fn scheduling_derived_values_and_the_history_follow_the_model() {
    const CASES: u32 = 60;
    let mut runner = seeded_runner(CASES);
    let seen = RefCell::new(BTreeMap::<&str, usize>::new());
    let runs = (
        prop::collection::vec(steps::loose_fields(), 3..13),
        prop::collection::vec(steps::step(), 20..80),
        prop::collection::vec(any::<Index>(), 20),
    );
    let result = runner.run(&runs, |(mut tasks, steps, reversals)| {
        tasks[2]["parent"] = json!("1");
        let mut fixture = Fixture::with_plan(json!(tasks));
        fixture.create("Backlog", json!([]));
        let columns =
            rusqlite::Connection::open(fixture.folder.path().join(Store::FILE_NAME)).unwrap();
        let mut run = Run {
            plan: Plan::read(&fixture),
            fixture,
            crew: Crew::default(),
            step: 0,
            seen: Vec::new(),
        };
        let mut moments = vec![Moment::of(&run.fixture)];
        for step in (0..3).map(Step::Claim).chain(steps) {
            run.step += 1;
            run.fixture.sleep(1);
            run.perform(&step);
            run.check(&columns);
            moments.push(Moment::of(&run.fixture));
        }
        run.check_nothing_was_lost();
        assert_survives_export(&run.fixture);
        reversal::check_in_turn(&mut run.fixture, &columns, &moments);
        run.seen.extend(reversal::check_out_of_turn(
            &mut run.fixture,
            &columns,
            &moments,
            &reversals,
        ));
        run.seen.iter().for_each(|kind| *seen.borrow_mut().entry(kind).or_default() += 1);
        Ok(())
    });
    result.unwrap();

    let seen = seen.into_inner();
    let common: BTreeSet<_> = seen.iter().filter(|(_, count)| **count >= 10).collect();
    if runner.config().cases >= CASES {
        assert_eq!(common.len(), 24, "every rule must come up often: {seen:?}");
    }
}
