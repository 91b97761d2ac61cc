//! What only the person does: answer a question, approve a task, or send it back.

use super::by_hand::refuse_if_asking;
use super::{Agent, Block, NoteKind, Watch, add_note, save_task};
use crate::context::{Output, key_decisions};
use crate::error::At;
use crate::history::Action;
use crate::plan::{Progress, Status, Task, TaskId, find_task, warn_if_out_of_order};
use crate::store::Writer;
use crate::{Actor, Caller, Cause, Code, Error, Outcome, Result, Store, limits};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Decided {
    pub task_id: TaskId,
    pub status: Status,
    pub progress: Progress,
    pub unblocked: Vec<TaskId>,
}

impl Store {
    /// The task goes back to its agent, or to whichever claims it if that one has gone.
    pub fn answer(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
        answer: &str,
    ) -> Result<Outcome<Decided>> {
        check_words(answer, "Write your answer.").at("answer")?;
        self.decide(caller, workflow, task, Action::Answer, |writer, task| {
            expect(task, Status::Blocked, "waits for no answer")?;
            add_note(writer, caller, task.uuid, NoteKind::Answer, answer)?;
            resume(writer, task)
        })
    }

    /// Like an answer, for a task that was blocked with no question.
    pub fn release(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
    ) -> Result<Outcome<Decided>> {
        self.decide(caller, workflow, task, Action::EditTask, |writer, task| {
            expect(task, Status::Blocked, "is not on hold")?;
            release(writer, task)
        })
    }

    /// A `comment` that is not blank goes to the task's agent, and to the tasks that wait for it.
    pub fn approve(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
        comment: &str,
    ) -> Result<Outcome<Decided>> {
        limits::check_text_size(comment.len()).at("comment")?;
        self.decide(caller, workflow, task, Action::Approve, |writer, task| {
            expect(task, Status::Review, "cannot be approved")?;
            warn_if_out_of_order(writer, task)?;
            add_note(writer, caller, task.uuid, NoteKind::Approved, comment)?;
            approve(writer, task)
        })
    }

    /// Like an answer. The task returns to review when it is completed again.
    pub fn send_back(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
        comment: &str,
    ) -> Result<Outcome<Decided>> {
        check_words(comment, "Say what has to change.").at("comment")?;
        self.decide(caller, workflow, task, Action::SendBack, |writer, task| {
            expect(task, Status::Review, "cannot be sent back")?;
            add_note(writer, caller, task.uuid, NoteKind::SentBack, comment)?;
            let reviewed = Task { needs_review: true, ..task.clone() };
            writer.update(task, &reviewed)?;
            resume(writer, &reviewed)
        })
    }

    /// A checkpoint, which goes to the task's agent and into its next briefing.
    pub fn leave_note(&mut self, workflow: &str, task: TaskId, text: &str) -> Result<Outcome<()>> {
        check_words(text, "Write your note.").at("note")?;
        self.write_in(workflow, Action::UpdateProgress, |writer, workflow| {
            let task = find_task(writer.rows(), workflow, &task.to_string())?;
            add_note(writer, &Caller::person(None), task.uuid, NoteKind::Checkpoint, text)
        })
    }

    fn decide(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
        action: Action,
        change: impl FnOnce(&mut Writer, &Task) -> Result<Status>,
    ) -> Result<Outcome<Decided>> {
        if caller.actor != Actor::Person {
            return Err(Error::new(Code::Conflict, "Only the user can decide this. Ask them to."));
        }
        self.write(caller, action, |writer| {
            let workflow = writer.open_target(caller, workflow)?;
            let task = find_task(writer.rows(), &workflow, task)?;
            Ok(Decided {
                task_id: task.id,
                status: change(writer, &task)?,
                unblocked: writer.settle()?,
                progress: writer.counts(workflow.uuid)?.progress(),
            })
        })
    }
}

/// Returns the new status.
pub(super) fn approve(writer: &mut Writer, task: &Task) -> Result<Status> {
    let mut approved = task.clone();
    approved.move_to(Status::Completed, writer.now);
    writer.update(task, &approved)?;
    // A task put up for review without a completion has said its piece in a note.
    if writer.output(task.uuid)?.is_none()
        && let Some(last) = writer.notes_of_kind(task.uuid, NoteKind::Checkpoint)?.pop()
    {
        let decisions = key_decisions(&last.text);
        writer.insert(&Output { notes: last.text, decisions, ..Output::empty(task.uuid) })?;
    }
    Ok(approved.status)
}

/// Lifts a hold. Returns the new status.
pub(super) fn release(writer: &mut Writer, task: &Task) -> Result<Status> {
    refuse_if_asking(writer.rows(), task)?;
    if let Some(block) = Block::of(writer.rows(), task)? {
        block.close(writer, &Caller::person(None), task)?;
    }
    resume(writer, task)
}

fn check_words(text: &str, fix: &str) -> Result<()> {
    limits::check_text_size(text.len())?;
    match text.trim() {
        "" => Err(limits::empty(fix)),
        _ => Ok(()),
    }
}

fn expect(task: &Task, status: Status, otherwise: &str) -> Result<()> {
    if task.status == status {
        return Ok(());
    }
    let reason = format!(
        "{} is {}, so it {otherwise}. Name a task whose status is {status}.",
        task.id, task.status
    );
    Err(Error::new(Code::Conflict, reason).because(Cause::MovedOn { task: task.id }).at("task_id"))
}

/// Moves on a task that waited for the person. Returns its new status.
pub(super) fn resume(writer: &mut Writer, task: &Task) -> Result<Status> {
    let mut watch = Watch::new(writer.rows());
    let mut resumed = task.clone();
    // An agent that has gone on to another workflow would never hear of it.
    let is_shared = writer.is_shared(task.workflow)?;
    let is_there = |holder: &Agent| match holder.person {
        Some(_) => is_shared,
        None => holder.workflow == task.workflow && watch.is_alive(holder.pulse),
    };
    match writer.holder_of(task)?.filter(is_there) {
        Some(mut holder) => {
            // The time spent waiting for the person does not count against the lease.
            holder.pulse.seen = writer.awake;
            writer.save_agent(&holder)?;
            resumed.move_to(Status::InProgress, writer.now);
        }
        None => resumed.move_to(Status::Pending, writer.now),
    }
    save_task(writer, task, &resumed)?;
    Ok(resumed.status)
}
