//! How a caller stands to a task's claim, and how a task changes hands.

use super::agent::Identity;
use super::lease::Leases;
use super::notes::append;

use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{Agent, Error, NoteKind, Output, Refusal, Result, Task};

pub(crate) enum Ownership {
    /// The caller is the agent that holds the task, or that finished it.
    Holder(Agent),
    /// Nobody else is at work on the task.
    Free,
    /// The caller is not the agent that is at work on the task, yet is not kept off it.
    Bystander { holder: Agent },
    /// The caller gave no handle, and may be the holder or an agent that lost the task to it.
    Uncertain { holder: Agent },
    /// The caller is known not to hold the task, and `holder` does or has finished it.
    Displaced { caller: Agent, holder: Agent },
}

impl Ownership {
    /// A call with no handle is judged by its sidecar and its label. It is taken for the holder
    /// only if no agent that has lost the task could have sent it.
    pub(crate) fn of(
        rows: Rows,
        caller: &Caller,
        identity: &Identity,
        task: &Task,
    ) -> Result<Self> {
        if let Some(agent) = identity.agent().filter(|agent| task.is_claimed_by(&agent.handle)) {
            return Ok(Self::Holder(agent.clone()));
        }
        let Some(holder) = rows.holder_of(task)? else { return Ok(Self::Free) };
        let mut former = None;
        for left in rows.notes_of_kind(task.uuid, NoteKind::Left)? {
            let agent = rows.agent(left.agent.as_deref().unwrap_or_default())?;
            let agent = agent.filter(|agent| agent.handle != holder.handle);
            former = former.or(agent.filter(|agent| identity.may_be(caller, agent)));
        }

        let mut leases = Leases::new(rows);
        Ok(match (former, identity.may_be(caller, &holder)) {
            (None, true) => Self::Holder(holder),
            (Some(_), true) => Self::Uncertain { holder },
            (Some(former), false) => Self::Displaced { caller: former, holder },
            _ if !leases.is_alive(holder.heartbeat) => Self::Free,
            _ if task.status.is_finished() || leases.has_left(&holder, task)? => Self::Free,
            _ => match identity {
                Identity::Handle(agent) => Self::Displaced { caller: agent.clone(), holder },
                Identity::Label(_) => Self::Bystander { holder },
            },
        })
    }
}

/// Updates a task, and remembers an agent that stops holding it, which must not go on
/// to complete it over the head of the next.
pub(crate) fn save_task(writer: &mut Writer, before: &Task, after: &Task) -> Result<()> {
    writer.update(before, after)?;
    // Its files may change again, so what it was trusted for no longer holds.
    if before.is_done()
        && !after.is_done()
        && let Some(output) = writer.output(after.uuid)?
    {
        writer.update(&output, &Output { trust: None, ..output.clone() })?;
    }
    if before.holder.is_some() && before.holder != after.holder && !before.status.is_finished() {
        append(writer, after.uuid, NoteKind::Left, before.holder.clone(), "")?;
    }
    Ok(())
}

/// The same for a task that was saved some other way, unless its holder is remembered already.
pub(crate) fn remember_who_left(writer: &mut Writer, before: &Task) -> Result<()> {
    let left = writer.notes_of_kind(before.uuid, NoteKind::Left)?;
    if before.holder.is_none() || left.iter().any(|note| note.agent == before.holder) {
        return Ok(());
    }
    append(writer, before.uuid, NoteKind::Left, before.holder.clone(), "")
}

/// The refusal of an agent that no longer holds a task.
pub(crate) fn lost_to(holder: &Agent, task: &Task) -> Error {
    let is_finished = task.status.is_finished();
    Error::from(Refusal::LostTo { task: task.id, holder: holder.name(), is_finished }).at("task_id")
}

pub(crate) fn already_finished(task: &Task) -> Error {
    Error::from(Refusal::Finished { task: task.id, status: task.status }).at("task_id")
}

pub(crate) fn warn_if_claimed_elsewhere(
    writer: &mut Writer,
    caller: &Caller,
    task: &Task,
) -> Result<()> {
    let identity = Identity::of(writer.rows(), caller.handle.as_deref())?;
    let ownership = Ownership::of(writer.rows(), caller, &identity, task)?;
    if let Ownership::Bystander { holder } | Ownership::Displaced { holder, .. } = ownership {
        writer.warn(holder.claim_warning(task));
    }
    Ok(())
}
