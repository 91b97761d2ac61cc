//! Sets a task's status by choice, as opposed to by a claim, a completion or an answer. Progress
//! updates, edits and the board all come here.

use std::collections::HashSet;

use uuid::Uuid;

use super::agent::Identity;
use super::block::{Block, refuse_anothers_block};
use super::notes::{append, signer};
use super::ownership::{save_task, warn_if_claimed_elsewhere};
use super::review_gate::{
    refuse_before_review, refuse_in_review, refuse_to_drop, refuse_to_free_others,
};
use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{Actor, Entity, NoteKind, Refusal, Result, Status, Task, TaskLink, Warning};
use crate::rules::awaited_by;

pub(crate) fn set_status(
    writer: &mut Writer,
    caller: &Caller,
    identity: &Identity,
    task: &Task,
    to: Status,
) -> Result<()> {
    move_with_subtasks(writer, caller, identity, task, to)?;
    warn_of_move(writer, task, to)
}

pub(super) fn move_with_subtasks(
    writer: &mut Writer,
    caller: &Caller,
    identity: &Identity,
    task: &Task,
    to: Status,
) -> Result<()> {
    if task.status == to {
        return Ok(());
    }
    let rows = writer.rows();
    let tasks = [vec![task.clone()], going_along(rows, task, to)?].concat();
    if caller.actor != Actor::Person {
        authorise(rows, caller, identity, &tasks, to)?;
    }
    for before in &tasks {
        if before.uuid != task.uuid && before.status == Status::InProgress {
            warn_if_claimed_elsewhere(writer, caller, before)?;
        }
        if let Some(block) = Block::of(rows, before)? {
            block.close(writer, caller, before)?;
        } else if to == Status::Blocked {
            record_hold(writer, caller, before.uuid)?;
        }
        let mut moved = before.clone();
        moved.move_to(to, writer.now);
        save_task(writer, before, &moved)?;
    }
    if tasks.len() > 1 {
        let subtasks = tasks[1..].iter().map(|subtask| subtask.id).collect();
        writer.warn(Warning::SubtasksWentAlong { status: to, subtasks });
    }
    Ok(())
}

/// For a task that is blocked with no question.
pub(crate) fn record_hold(writer: &mut Writer, caller: &Caller, task: Uuid) -> Result<()> {
    append(writer, task, NoteKind::Hold, signer(writer, caller), "")
}

/// What an agent may not do to a task and the subtasks that go along with it.
fn authorise(
    rows: Rows,
    caller: &Caller,
    identity: &Identity,
    tasks: &[Task],
    to: Status,
) -> Result<()> {
    for task in tasks {
        refuse_in_review(caller, task)?;
        refuse_anothers_block(rows, caller, identity, task)?;
    }
    match to {
        Status::Pending | Status::Deferred => Ok(()),
        Status::Cancelled => refuse_to_drop(rows, caller, tasks)
            .and_then(|()| refuse_to_free_others(rows, caller, tasks)),
        Status::Blocked => refuse_if_deferred(&tasks[0]),
        Status::InProgress => refuse_if_deferred(&tasks[0])
            .and_then(|()| refuse_before_review(rows, caller, &tasks[0])),
        Status::Review | Status::Completed => refuse_to_hand_in(rows, caller, &tasks[0], to),
    }
}

/// Why an agent cannot take this task to review or to completed, in whichever way.
pub(crate) fn refuse_to_hand_in(
    rows: Rows,
    caller: &Caller,
    task: &Task,
    to: Status,
) -> Result<()> {
    refuse_if_deferred(task)?;
    match Block::of(rows, task)? {
        Some(block) => Err(block.refusal(task).into()),
        None if to.is_finished() => refuse_to_free_others(rows, caller, std::slice::from_ref(task)),
        None => Ok(()),
    }
}

pub(crate) fn refuse_if_deferred(task: &Task) -> Result<()> {
    match task.status {
        Status::Deferred => Err(Refusal::Deferred { task: task.id }.into()),
        _ => Ok(()),
    }
}

/// Open subtasks are cancelled or deferred with their parent, and those that were come back with it.
fn going_along(rows: Rows, task: &Task, to: Status) -> Result<Vec<Task>> {
    let comes_back = task.status.is_set_aside() && to == Status::Pending;
    if !(to.is_set_aside() || comes_back) {
        return Ok(Vec::new());
    }
    let mut along = descendants(rows, task.uuid)?;
    if !comes_back {
        along.retain(|subtask| !subtask.status.is_finished() && subtask.status != to);
    } else if along.iter().any(|subtask| subtask.status == task.status) {
        let entry = rows.last_entry_setting_status(task)?;
        let changes = entry.iter().flat_map(|entry| &entry.changes);
        let set_aside = changes.filter(|it| it.entity == Entity::Task && it.touches("status"));
        let went: HashSet<Uuid> = set_aside.map(|change| change.uuid).collect();
        along.retain(|subtask| subtask.status == task.status && went.contains(&subtask.uuid));
    } else {
        along.clear();
    }
    along.iter().map(|subtask| rows.task(subtask.uuid)).collect()
}

/// All the tasks beneath one, in id order.
pub(crate) fn descendants(rows: Rows, task: Uuid) -> Result<Vec<TaskLink>> {
    let (mut all, mut next) = (rows.subtasks(task)?, 0);
    while let Some(subtask) = all.get(next) {
        all.extend(rows.subtasks(subtask.uuid)?);
        next += 1;
    }
    all.sort_by_key(|subtask| subtask.id);
    Ok(all)
}

/// `task` is as it was before.
pub(super) fn warn_of_move(writer: &mut Writer, task: &Task, to: Status) -> Result<()> {
    match to {
        _ if task.status == to => Ok(()),
        Status::Completed => {
            warn_if_not_landed(writer, task).and_then(|()| warn_if_out_of_order(writer, task))
        }
        _ if task.status.is_finished() && !to.is_finished() => {
            warn_of_started_dependents(writer, task)
        }
        _ => Ok(()),
    }
}

pub(crate) fn warn_of_started_dependents(writer: &mut Writer, reopened: &Task) -> Result<()> {
    let mut started = writer.dependents_of(reopened.uuid)?;
    // The subtasks of a dependent wait for it too, and so does its parent.
    let (mut next, mut seen) = (0, HashSet::new());
    while let Some(dependent) = started.get(next) {
        if seen.insert(dependent.uuid) {
            started.extend(writer.subtasks(dependent.uuid)?);
        }
        next += 1;
    }
    started.extend(reopened.parent.map(|parent| writer.task_link(parent)).transpose()?);
    started.retain(|task| task.status.is_in_flight() || task.status == Status::Completed);
    started.sort_by_key(|task| task.id);
    started.dedup();
    if !started.is_empty() {
        writer.warn(Warning::StartedDependents {
            task: reopened.id,
            started: TaskLink::ids(&started),
        });
    }
    Ok(())
}

/// For a task that anyone but its run has just completed. `task` is as it was before.
pub(crate) fn warn_if_not_landed(writer: &mut Writer, task: &Task) -> Result<()> {
    if writer.holder_of(task)?.is_some_and(|holder| holder.is_of_run())
        && writer.task_link(task.uuid)?.status == Status::Completed
    {
        writer.warn(Warning::NotLanded { task: task.id });
    }
    Ok(())
}

pub(crate) fn warn_if_out_of_order(writer: &mut Writer, task: &Task) -> Result<()> {
    if writer.is_free(task.uuid)? {
        return Ok(());
    }
    let awaited = awaited_by(writer.rows(), task.uuid)?;
    let unfinished: Vec<_> =
        awaited.iter().filter(|t| !t.status.is_finished()).map(|t| t.id).collect();
    if !unfinished.is_empty() {
        writer.warn(Warning::OutOfOrder { task: task.id, unfinished });
    }
    Ok(())
}
