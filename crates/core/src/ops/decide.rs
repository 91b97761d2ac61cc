//! What only the person does: answer a question, approve a task, or send it back.

use crate::caller::Caller;
use crate::db::{Outcome, Store, Writer};
use crate::model::{
    Action, Actor, At, Cause, Code, Error, NoteKind, Progress, Result, Status, Task, TaskId, limits,
};
use crate::rules::{
    add_note, approve, find_task, open_workflow, release, resume, warn_if_out_of_order, write_in,
};

#[derive(Debug, Clone)]
pub struct Decided {
    pub task_id: TaskId,
    pub status: Status,
    pub progress: Progress,
    pub unblocked: Vec<TaskId>,
}

/// The task goes back to its agent, or to whichever claims it if that one has gone.
pub fn answer_question(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    answer: &str,
) -> Result<Outcome<Decided>> {
    check_words(answer, "Write your answer.").at("answer")?;
    decide(store, caller, workflow, task, Action::Answer, |writer, task| {
        expect(task, Status::Blocked, "waits for no answer")?;
        add_note(writer, caller, task.uuid, NoteKind::Answer, answer)?;
        resume(writer, task)
    })
}

/// Like an answer, for a task that was blocked with no question.
pub fn lift_hold(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
) -> Result<Outcome<Decided>> {
    decide(store, caller, workflow, task, Action::EditTask, |writer, task| {
        expect(task, Status::Blocked, "is not on hold")?;
        release(writer, task)
    })
}

/// A `comment` that is not blank goes to the task's agent, and to the tasks that wait for it.
pub fn approve_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    comment: &str,
) -> Result<Outcome<Decided>> {
    limits::check_text_size(comment.len()).at("comment")?;
    decide(store, caller, workflow, task, Action::Approve, |writer, task| {
        expect(task, Status::Review, "cannot be approved")?;
        warn_if_out_of_order(writer, task)?;
        add_note(writer, caller, task.uuid, NoteKind::Approved, comment)?;
        approve(writer, task)
    })
}

/// Like an answer. The task returns to review when it is completed again.
pub fn send_back(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    comment: &str,
) -> Result<Outcome<Decided>> {
    check_words(comment, "Say what has to change.").at("comment")?;
    decide(store, caller, workflow, task, Action::SendBack, |writer, task| {
        expect(task, Status::Review, "cannot be sent back")?;
        add_note(writer, caller, task.uuid, NoteKind::SentBack, comment)?;
        let reviewed = Task { needs_review: true, ..task.clone() };
        writer.update(task, &reviewed)?;
        resume(writer, &reviewed)
    })
}

/// A checkpoint, which goes to the task's agent and into its next briefing.
pub fn leave_note(
    store: &mut Store,
    workflow: &str,
    task: TaskId,
    text: &str,
) -> Result<Outcome<()>> {
    check_words(text, "Write your note.").at("note")?;
    write_in(store, workflow, Action::UpdateProgress, |writer, workflow| {
        let task = find_task(writer.rows(), workflow, &task.to_string())?;
        add_note(writer, &Caller::person(None), task.uuid, NoteKind::Checkpoint, text)
    })
}

fn decide(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    action: Action,
    change: impl FnOnce(&mut Writer, &Task) -> Result<Status>,
) -> Result<Outcome<Decided>> {
    if caller.actor != Actor::Person {
        return Err(Error::new(Code::Conflict, "Only the user can decide this. Ask them to."));
    }
    store.write(caller, action, |writer| {
        let workflow = open_workflow(writer, caller, workflow)?;
        let task = find_task(writer.rows(), &workflow, task)?;
        Ok(Decided {
            task_id: task.id,
            status: change(writer, &task)?,
            unblocked: writer.settle()?,
            progress: writer.counts(workflow.uuid)?.progress(),
        })
    })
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
