//! Status changes that only the person makes: on the board, in a task's panel or in a review.

use super::agent::Identity;
use super::block::Block;
use super::lease::Leases;
use super::ownership::{save_task, warn_if_claimed_elsewhere};
use super::status::{move_with_subtasks, warn_of_move};
use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{
    Agent, NoteKind, Output, Refusal, Result, Status, Task, TaskLink, Trust, Warning, key_decisions,
};
use crate::rules::blockers_of;

pub(crate) fn check_move_by_hand(rows: Rows, task: &Task, to: Status) -> Result<()> {
    match (task.status, to) {
        (from, to) if from == to => Ok(()),
        (Status::Review, Status::InProgress) => Err(Refusal::NeedsComment { task: task.id }.into()),
        (_, Status::InProgress) => {
            refuse_if_asking(rows, task).and_then(|()| refuse_if_waiting(rows, task))
        }
        (from, Status::Blocked | Status::Review) if from.is_finished() => {
            Err(Refusal::NeedsReopening { task: task.id }.into())
        }
        _ => Ok(()),
    }
}

fn refuse_if_asking(rows: Rows, task: &Task) -> Result<()> {
    if Block::of(rows, task)?.and_then(|block| block.question()).is_none() {
        return Ok(());
    }
    Err(Refusal::NeedsAnswer { task: task.id }.into())
}

pub(crate) fn refuse_if_waiting(rows: Rows, task: &Task) -> Result<()> {
    if rows.is_free(task.uuid)? {
        return Ok(());
    }
    let blockers = TaskLink::ids(&blockers_of(rows, task.uuid)?);
    Err(Refusal::Waits { task: task.id, blockers }.into())
}

/// Each move is judged by the plan as it stood before any of them.
pub(crate) fn move_by_hand(writer: &mut Writer, tasks: &[Task], to: Status) -> Result<()> {
    tasks.iter().try_for_each(|task| check_move_by_hand(writer.rows(), task, to))?;
    let (caller, mut person) = (&Caller::person(None), None);
    for task in tasks {
        // An earlier move may have taken it along as a subtask.
        let task = &writer.task(task.uuid)?;
        if task.status == Status::InProgress {
            warn_if_claimed_elsewhere(writer, caller, task)?;
        }
        match (task.status, to) {
            (Status::Review, Status::Completed) => drop(approve(writer, task)?),
            (_, Status::InProgress) => start(writer, task, &mut person)?,
            _ => move_with_subtasks(writer, caller, &Identity::Label(None), task, to)?,
        }
    }
    tasks.iter().try_for_each(|task| warn_of_move(writer, task, to))
}

/// A task that the person had put on hold goes back to its agent. Any other becomes theirs.
fn start(writer: &mut Writer, task: &Task, person: &mut Option<Agent>) -> Result<()> {
    let is_theirs = writer.holder_of(task)?.is_some_and(|holder| holder.is_the_user());
    if (task.status == Status::InProgress && is_theirs)
        || (task.status == Status::Blocked && release(writer, task)? == Status::InProgress)
    {
        return Ok(());
    }
    let person = match person {
        Some(person) => person,
        None => {
            let caller = &Caller::person(None);
            let person = person.insert(Identity::Label(None).into_agent(writer, caller)?);
            person.check_in(writer, caller)?;
            person
        }
    };
    let before = writer.task(task.uuid)?;
    let mut taken = before.clone();
    taken.move_to(Status::InProgress, writer.now);
    taken.hand_to(&person.handle, writer.now);
    save_task(writer, &before, &taken)
}

/// Returns the new status. A run's task goes back to the run, which completes it once it has landed.
pub(crate) fn approve(writer: &mut Writer, task: &Task) -> Result<Status> {
    let mut approved = task.clone();
    approved.move_to(Status::Completed, writer.now);
    if writer.holder_of(task)?.is_some_and(|holder| holder.is_of_run()) {
        approved.move_to(Status::InProgress, writer.now);
        writer.warn(Warning::LandsNext { task: task.id });
    }
    writer.update(task, &approved)?;
    let before = writer.output(task.uuid)?;
    let mut output = before.clone().unwrap_or_else(|| Output::empty(task.uuid));
    // A task put up for review without a completion has said its piece in a note.
    if output.notes.is_empty()
        && output.summary.is_none()
        && let Some(last) = writer.notes_of_kind(task.uuid, NoteKind::Checkpoint)?.pop()
    {
        output.decisions.extend(key_decisions(&last.text));
        output.notes = last.text;
    }
    writer.put(before.as_ref(), &Output { trust: Some(Trust::Approved), ..output })?;
    Ok(approved.status)
}

/// Lifts a hold. Returns the new status.
pub(crate) fn release(writer: &mut Writer, task: &Task) -> Result<Status> {
    refuse_if_asking(writer.rows(), task)?;
    if let Some(block) = Block::of(writer.rows(), task)? {
        block.close(writer, &Caller::person(None), task)?;
    }
    resume(writer, task)
}

/// Moves on a task that waited for the person. Returns its new status.
pub(crate) fn resume(writer: &mut Writer, task: &Task) -> Result<Status> {
    let mut leases = Leases::new(writer.rows());
    let mut resumed = task.clone();
    // An agent that has gone on to another workflow would never hear of it.
    let is_shared = writer.is_shared(task.workflow)?;
    let is_there = |holder: &Agent| match holder.person {
        Some(_) => is_shared,
        None => holder.workflow == task.workflow && leases.is_alive(holder.heartbeat),
    };
    match writer.holder_of(task)?.filter(is_there) {
        Some(mut holder) => {
            // The time spent waiting for the person does not count against the lease.
            holder.heartbeat.seen = writer.awake;
            writer.save_agent(&holder)?;
            resumed.move_to(Status::InProgress, writer.now);
        }
        None => resumed.move_to(Status::Pending, writer.now),
    }
    save_task(writer, task, &resumed)?;
    Ok(resumed.status)
}
