//! Briefs a claim and notes the files that it starts from, once it is committed, so that no other agent waits while files are read.

use super::claim_task::Claimed;
use super::withdraw_claim::withdraw_claim;
use crate::caller::{Caller, Cancellation};
use crate::context::{Briefing, brief_agent};
use crate::db::{Rows, Store};
use crate::evidence::{Seen, note_claim, notice_of_unmerged};
use crate::model::{Knowledge, NotFound, Notice, Refusal, Result, Status, Task, Warning, Workflow};
use crate::project::Disk;
use crate::rules::warnings_of_shared_files;

#[derive(Debug, Clone)]
pub(super) struct ToBrief {
    pub workflow: Workflow,
    pub task: Task,
    pub knows: Knowledge,
    pub max_tokens: usize,
}

/// An agent that `goes_on` from its last task is only told the names of what it knows. A claim that
/// cannot be briefed, or was cancelled meanwhile, is withdrawn.
pub(super) fn brief_claim(
    store: &mut Store,
    disk: &Disk,
    caller: &Caller,
    claimed: &mut Claimed,
    seen: Option<Seen>,
    goes_on: bool,
    cancellation: &Cancellation,
) -> Result<Vec<Warning>> {
    let Some(to_brief) = claimed.to_brief.take() else {
        if claimed.notices.contains(&Notice::AllFinished) {
            let unmerged = store.read(|rows| match rows.workflow(claimed.workflow)? {
                Some(workflow) => notice_of_unmerged(rows, disk, &workflow),
                None => Ok(None),
            });
            claimed.notices.extend(unmerged?);
        }
        return Ok(Vec::new());
    };
    let ToBrief { workflow, task, knows, max_tokens } = &*to_brief;
    let is_new = claimed.granted.is_some();
    let there = seen.as_ref().map_or(caller.clone(), |seen| seen.site.caller(caller));
    let read = store.read(|rows| {
        if !rows.is_task_of(workflow.uuid, task.uuid)? {
            return Err(NotFound::DeletedTask { task: task.id }.into());
        }
        // The reply that first gave it a task may have been lost, so all is sent again.
        let named = if goes_on && is_new { knows } else { &Knowledge::default() };
        let briefing = brief_agent(rows, disk, &there, workflow, task, *max_tokens, named)?;
        let warnings = is_new.then(|| warnings_of_shared_files(rows, disk, workflow, task));
        let is_whole = !briefing.left_out.task_outputs.contains(&task.id.to_string());
        let last_note =
            (is_whole && !briefing.thread.is_empty()).then(|| rows.last_note(task.uuid));
        let last_note = last_note.transpose()?.flatten().map(|note| note.number);
        match is_new && cancellation.is_requested() {
            true => Err(Refusal::Cancelled.into()),
            false => Ok((briefing, warnings.transpose()?.unwrap_or_default(), last_note)),
        }
    });
    let (briefing, warnings, last_note) = match read {
        Ok(read) => read,
        Err(error) => return withdraw_claim(store, caller, claimed).and(Err(error)),
    };
    if let Some(Seen { site, files }) = seen {
        let is_new = claimed.granted.as_ref().is_some_and(|it| it.0.status != Status::InProgress);
        note_claim(
            store,
            &site,
            task,
            is_new,
            files,
            briefing.missing_code.iter().map(|it| it.evidence),
        );
    }
    if let Err(error) = remember(store, &claimed.agent, &to_brief, &briefing, last_note) {
        tracing::debug!("A briefing may be sent again. {error}");
    }
    let was_sent_back = briefing.thread.answers.last().is_some_and(|answer| answer.sent_back);
    if was_sent_back && claimed.notices.is_empty() {
        claimed.notices.push(Notice::SentBack);
    }
    claimed.briefing = Some(briefing);
    Ok(warnings)
}

/// Notes what the agent has now been sent. Only the person's words are worth waiting for the lock.
fn remember(
    store: &mut Store,
    handle: &str,
    ToBrief { workflow, task, knows, .. }: &ToBrief,
    briefing: &Briefing,
    last_note: Option<u32>,
) -> Result<()> {
    let mut taught = knows.clone();
    briefing.teach(&mut taught);
    let save = |rows: Rows| {
        let Some(mut agent) = rows.agent(handle)? else { return Ok(()) };
        briefing.teach(&mut agent.knows);
        rows.save_agent(&agent)?;
        last_note.map_or(Ok(()), |last| rows.mark_briefed(handle, workflow.uuid, task.uuid, last))
    };
    match last_note {
        Some(_) => store.write_without_history(save),
        None if taught.0 == knows.0 => Ok(()),
        None => store.if_unlocked(|store| store.write_without_history(save)).unwrap_or(Ok(())),
    }
}
