//! The person sets a status directly, on the board or in a task's panel.

use super::person::{approve, release};
use super::status::{move_with_subtasks, warn_of_move};
use super::{Agent, Block, Identity, save_task};
use crate::plan::{Status, Task, warn_if_claimed_elsewhere};
use crate::schedule::{TaskLink, blockers_of};
use crate::store::{Rows, Writer};
use crate::{Caller, Cause, Code, Error, Result};

pub(crate) fn check_move_by_hand(rows: Rows, task: &Task, to: Status) -> Result<()> {
    let id = task.id;
    let (why, cause) = match (task.status, to) {
        (from, to) if from == to => return Ok(()),
        (Status::Review, Status::InProgress) => {
            ("is in review. Send it back with a comment.", Cause::NeedsComment { task: id })
        }
        (_, Status::InProgress) => {
            return refuse_if_asking(rows, task).and_then(|()| refuse_if_held_up(rows, task));
        }
        (from, Status::Blocked | Status::Review) if from.is_finished() => {
            ("is finished. Reopen it first.", Cause::Finished { task: id })
        }
        _ => return Ok(()),
    };
    Err(Error::new(Code::Conflict, format!("{id} {why}")).because(cause))
}

pub(super) fn refuse_if_asking(rows: Rows, task: &Task) -> Result<()> {
    if Block::of(rows, task)?.and_then(|block| block.question()).is_none() {
        return Ok(());
    }
    let reason = format!("{} waits for your answer. Answer it first.", task.id);
    Err(Error::new(Code::Conflict, reason).because(Cause::NeedsAnswer { task: task.id }))
}

pub(crate) fn refuse_if_held_up(rows: Rows, task: &Task) -> Result<()> {
    if rows.is_free(task.uuid)? {
        return Ok(());
    }
    let blockers = blockers_of(rows, task.uuid)?;
    let reason = format!(
        "{} waits for {}. Finish that first, or remove the dependency.",
        task.id,
        TaskLink::list_ids(&blockers)
    );
    let blockers = blockers.iter().map(|blocker| blocker.id).collect();
    Err(Error::new(Code::Conflict, reason).because(Cause::Waits { task: task.id, blockers }))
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
