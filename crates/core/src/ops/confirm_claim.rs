//! A claim in a shared workflow, which holds only once the remote has it.

use uuid::Uuid;

use super::claim_task::Granted;
use crate::caller::{Caller, Cancellation};
use crate::db::Store;
use crate::model::{Agent, Knowledge, Result, Status, Task, TaskId};
use crate::ops::withdraw_if_cancelled;
use crate::sharing::merging;

#[derive(Debug, Clone)]
pub struct Provisional {
    pub workflow: Uuid,
    pub agent: String,
    /// `None` where there was nothing to claim, which the remote may know better.
    pub task: Option<TaskId>,
    /// `None` too for a task that the agent held already.
    pub(super) granted: Option<Granted>,
    /// The agent's tasks that wait for a person. One that turns out to be answered comes first.
    pub(super) awaited: Vec<Uuid>,
}

/// Whether the claim has come through a sync. If not, its briefing counts as unsent.
pub fn claim_stands(store: &mut Store, caller: &Caller, claim: &Provisional) -> Result<bool> {
    let Some(id) = claim.task else { return Ok(true) };
    let is_at_work = |task: Option<Task>| {
        task.is_some_and(|task| task.is_held_by(&claim.agent) && task.status == Status::InProgress)
    };
    let (is_held, is_answered) = store.read(|rows| {
        let awaited = claim.awaited.iter().map(|task| rows.task_if_present(*task));
        let is_answered = awaited.collect::<Result<Vec<_>>>()?.into_iter().any(is_at_work);
        Ok((is_at_work(rows.whole_task_with_id(claim.workflow, id)?), is_answered))
    })?;
    if is_held && !is_answered {
        return Ok(true);
    }
    withdraw_claim(store, caller, claim)?;
    merging(store, claim.workflow, |writer, _| match writer.agent(&claim.agent)? {
        Some(agent) => writer.save_agent(&Agent { knows: Knowledge::default(), ..agent }),
        None => Ok(()),
    })?;
    Ok(false)
}

/// Takes back a claim of which the agent is never told.
pub fn withdraw_claim(store: &mut Store, caller: &Caller, claim: &Provisional) -> Result<()> {
    let always = Cancellation::when(|| true);
    withdraw_if_cancelled(store, caller, claim.granted.clone(), &always).map(drop)
}
