//! How a caller stands to a task's claim, and how a task changes hands.

use super::notes::append;
use super::{Agent, Identity, NoteKind, Watch};
use crate::plan::{Status, Task};
use crate::store::{Rows, Writer};
use crate::{Actor, Caller, Code, Error, Result};

pub(crate) enum Standing {
    /// The caller is the agent that holds the task, or that finished it.
    Holder(Agent),
    /// Nobody else is at work on the task.
    Free(Identity),
    /// The caller gave no handle, and cannot be the agent that is at work on the task.
    Bystander { holder: Agent },
    /// The caller is known not to hold the task, and `holder` does or has finished it.
    Displaced { caller: Agent, holder: Agent },
}

impl Standing {
    /// A call with no handle is judged by its sidecar: it may be any agent that called
    /// through the same one, or one whose own sidecar has since been restarted.
    pub(crate) fn of(rows: Rows, caller: &Caller, identity: Identity, task: &Task) -> Result<Self> {
        let Some(holder) = rows.holder_of(task)? else { return Ok(Self::Free(identity)) };
        let has_handle = identity.agent().is_some();
        let is_person = caller.actor == Actor::Person;
        if identity.agent().map_or_else(
            || if is_person { holder.client.is_none() } else { holder.calls_through(caller) },
            |agent| agent.handle == holder.handle,
        ) {
            return Ok(Self::Holder(holder));
        }

        let could_be = |former: &Agent| match identity.agent() {
            Some(agent) => agent.handle == former.handle,
            None => !is_person && former.calls_through(caller),
        };
        for left in rows.notes_of_kind(task.uuid, NoteKind::Left)? {
            let former = rows.agent(left.agent.as_deref().unwrap_or_default())?;
            if let Some(former) = former.filter(could_be) {
                return Ok(Self::Displaced { caller: former, holder });
            }
        }

        let mut watch = Watch::new(rows);
        let is_alive = watch.is_alive(holder.pulse);
        let is_at_work =
            is_alive && !task.status.is_finished() && !watch.has_left(&holder, task)?;
        Ok(match identity {
            Identity::Handle(caller) if is_at_work => Self::Displaced { caller, holder },
            _ if is_at_work => Self::Bystander { holder },
            _ if !is_alive && !has_handle && !is_person && task.status != Status::Blocked => {
                Self::Holder(holder)
            }
            _ => Self::Free(identity),
        })
    }
}

impl Rows<'_> {
    pub(crate) fn holder_of(self, task: &Task) -> Result<Option<Agent>> {
        task.holder.as_deref().map_or(Ok(None), |handle| self.agent(handle))
    }
}

/// Updates a task, and remembers an agent that stops holding it, which must not go on
/// to complete it over the head of the next.
pub(crate) fn save_task(writer: &mut Writer, before: &Task, after: &Task) -> Result<()> {
    writer.update(before, after)?;
    if before.holder.is_some() && before.holder != after.holder && !before.status.is_finished() {
        append(writer, after.uuid, NoteKind::Left, before.holder.clone(), "")?;
    }
    Ok(())
}

/// Only the person takes a task out of review.
pub(crate) fn refuse_in_review(caller: &Caller, task: &Task) -> Result<()> {
    if task.status != Status::Review || caller.actor == Actor::Person {
        return Ok(());
    }
    let reason = format!(
        "{} is in review, and only the user can approve it or send it back. Ask them to, and go \
         on with another task.",
        task.id
    );
    Err(Error::new(Code::Conflict, reason))
}
