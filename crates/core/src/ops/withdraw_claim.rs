//! Takes back a claim of which its agent is never told.

use super::Claimed;
use crate::caller::Caller;
use crate::db::{Store, Writer};
use crate::model::{Action, Agent, Knowledge, NoteKind, Result, Status, Task};

/// Whether a provisional claim has come through a sync. If not, it is withdrawn.
pub fn claim_stands(store: &mut Store, caller: &Caller, claim: &Claimed) -> Result<bool> {
    let Some(briefing) = &claim.briefing else { return Ok(true) };
    let is_at_work = |task: Option<Task>| {
        task.is_some_and(|task| {
            task.is_claimed_by(&claim.agent) && task.status == Status::InProgress
        })
    };
    let stands = store.read(|rows| {
        let awaited = claim.awaited.iter().map(|task| rows.task_if_present(*task));
        let is_answered = awaited.collect::<Result<Vec<_>>>()?.into_iter().any(is_at_work);
        Ok(is_at_work(rows.whole_task_with_id(claim.workflow, briefing.task.id)?) && !is_answered)
    })?;
    if !stands {
        withdraw_claim(store, caller, claim)?;
    }
    Ok(stands)
}

/// Its briefing was never sent, so the agent knows nothing from it.
pub fn withdraw_claim(store: &mut Store, caller: &Caller, claim: &Claimed) -> Result<()> {
    if claim.briefing.is_none() && claim.granted.is_none() {
        return Ok(());
    }
    let withdraw = |writer: &mut Writer| {
        writer.workflow = claim.workflow;
        if let Some((before, after)) = claim.granted.as_deref()
            && writer.task_if_present(after.uuid)?.as_ref() == Some(after)
        {
            writer.update(after, before)?;
            let left = writer.last_note(after.uuid)?.filter(|note| note.kind == NoteKind::Left);
            if let Some(left) = left.filter(|note| note.agent == before.holder) {
                writer.delete(&left)?;
            }
        }
        match writer.agent(&claim.agent)? {
            Some(agent) => writer.save_agent(&Agent { knows: Knowledge::default(), ..agent }),
            None => Ok(()),
        }
    };
    store.write(caller, Action::WithdrawClaim, withdraw).map(drop)
}
