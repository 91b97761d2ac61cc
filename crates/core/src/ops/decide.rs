//! What only the person does: answer a question, approve a task, or send it back.

use crate::caller::Caller;
use crate::db::{Outcome, Store, Writer};
use crate::model::{
    Action, Actor, At, Counted, NoteKind, Progress, Refusal, Result, Status, Task, TaskId, Wanted,
    limits,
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
    check_words(answer, Wanted::Answer).at("answer")?;
    decide(store, caller, workflow, task, Action::Answer, |writer, task| {
        expect(task, Status::Blocked)?;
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
        expect(task, Status::Blocked)?;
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
    limits::check(Counted::TextBytes, comment.len()).at("comment")?;
    decide(store, caller, workflow, task, Action::Approve, |writer, task| {
        expect(task, Status::Review)?;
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
    check_words(comment, Wanted::Comment).at("comment")?;
    decide(store, caller, workflow, task, Action::SendBack, |writer, task| {
        expect(task, Status::Review)?;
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
    check_words(text, Wanted::Note).at("note")?;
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
    change: impl FnOnce(&mut Writer, &Task) -> Result<Status> + Send,
) -> Result<Outcome<Decided>> {
    if caller.actor != Actor::Person {
        return Err(Refusal::NotThePerson.into());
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

fn check_words(text: &str, wanted: Wanted) -> Result<()> {
    limits::check(Counted::TextBytes, text.len())?;
    match text.trim() {
        "" => Err(limits::empty(wanted)),
        _ => Ok(()),
    }
}

fn expect(task: &Task, expected: Status) -> Result<()> {
    if task.status == expected {
        return Ok(());
    }
    Err(Refusal::MovedOn { task: task.id, status: task.status, expected }).at("task_id")
}
