//! Starts a task for an agent, so that no other agent gets it.

use workflow_base::wording::list;

use super::confirm_claim::Provisional;
use crate::caller::{Caller, Cancellation};
use crate::context::{Briefing, DEFAULT_BRIEFING_TOKENS, Known, brief_agent};
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{
    Action, Agent, Code, Error, Knowledge, NoteKind, Progress, Result, Status, Task, TaskLink,
    Workflow,
};
use crate::rules::{
    Choice, ClaimRequest, Identity, Offer, Purpose, Target, blockers_of, find_target, offer,
    open_target, refuse_archived, save_task,
};

/// Clients give up on a call after a minute.
pub const LONGEST_WAIT_SECONDS: u64 = 50;

const SENT_BACK: &str = "The user sent this back: see answers. When you complete it again, give a \
                         summary and decisions for the whole task: they replace the earlier ones.";

#[derive(Debug, Clone)]
pub struct Claimed {
    pub workflow_id: String,
    /// The handle by which to continue as this agent.
    pub agent: String,
    pub progress: Progress,
    /// `None` when there was nothing to claim.
    pub briefing: Option<Briefing>,
    /// Why there is no task, or whose work this one continues.
    pub message: Option<String>,
    /// There is no task now, but other agents or the person may free one.
    pub is_worth_waiting: bool,
    /// Set in a shared workflow.
    pub provisional: Option<Provisional>,
}

/// A task before and after a claim changed it.
#[derive(Debug, Clone)]
pub(crate) struct Granted(Task, Task);

pub fn claim_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    request: &ClaimRequest,
) -> Result<Outcome<Claimed>> {
    let mut granted = None;
    let outcome = store.write(caller, Action::ClaimTask, |writer| {
        if request.cancellation.is_requested() {
            return Err(cancelled());
        }
        let Target { workflow, identity } =
            open_target(writer, caller, workflow, request.agent.as_deref(), Purpose::Claim)?;
        let agent = identity.into_agent(writer, caller)?;
        let claimed;
        (claimed, granted) = claim(writer, caller, &workflow, agent, request, Known::Resent)?;
        Ok(claimed)
    })?;
    match withdraw_if_cancelled(store, caller, granted, &request.cancellation)? {
        true => Err(cancelled()),
        false => Ok(outcome),
    }
}

/// Whether to go on waiting: [`Store::claim_task`] would still find nothing, though that
/// may change. It only reads, and is cheap enough to poll.
pub fn must_wait(
    store: &Store,
    caller: &Caller,
    workflow: &str,
    request: &ClaimRequest,
) -> Result<bool> {
    store.read(|rows| {
        let Target { workflow, identity } =
            find_target(rows, caller, Some(workflow), request.agent.as_deref(), Purpose::Claim)?;
        refuse_archived(&workflow)?;
        Ok(matches!(offer(rows, &workflow, identity.agent(), request)?, Offer::Later(_)))
    })
}

/// Undoes a claim whose request was cancelled while it was being committed.
pub(crate) fn withdraw_if_cancelled(
    store: &mut Store,
    caller: &Caller,
    granted: Option<Granted>,
    cancellation: &Cancellation,
) -> Result<bool> {
    let Some(Granted(before, after)) = granted.filter(|_| cancellation.is_requested()) else {
        return Ok(false);
    };
    store.write(caller, Action::WithdrawClaim, |writer| {
        writer.workflow = after.workflow;
        if writer.task_if_present(after.uuid)?.as_ref() == Some(&after) {
            writer.update(&after, &before)?;
            if let Some(agent) = writer.holder_of(&after)? {
                // Its briefing was never sent.
                writer.save_agent(&Agent { knows: Knowledge::default(), ..agent })?;
            }
            let left = writer.last_note(after.uuid)?.filter(|note| note.kind == NoteKind::Left);
            if let Some(left) = left.filter(|note| note.agent == before.holder) {
                writer.delete(&left)?;
            }
        }
        Ok(())
    })?;
    Ok(true)
}

fn cancelled() -> Error {
    Error::new(Code::Conflict, "The request was cancelled, so nothing was claimed.")
}

/// The claim that follows a completion, in its transaction.
pub(crate) fn claim_next(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    agent: Agent,
    max_tokens: Option<usize>,
) -> Result<(Claimed, Option<Granted>)> {
    let request = ClaimRequest { max_tokens, ..ClaimRequest::default() };
    claim(writer, caller, workflow, agent, &request, Known::OnlyNamed)
}

fn claim(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    mut agent: Agent,
    request: &ClaimRequest,
    known: Known,
) -> Result<(Claimed, Option<Granted>)> {
    let rows = writer.rows();
    let mut claimed = Claimed {
        workflow_id: workflow.id(),
        agent: agent.handle.clone(),
        progress: rows.counts(workflow.uuid)?.progress(),
        briefing: None,
        message: None,
        is_worth_waiting: false,
        provisional: None,
    };
    let mut granted = None;
    match offer(rows, workflow, Some(&agent), request)? {
        Offer::Never(why) => claimed.message = Some(why),
        Offer::Later(why) => {
            let hint = answered_nearby(rows, caller, workflow, &agent)?.unwrap_or_default();
            (claimed.message, claimed.is_worth_waiting) = (Some(why + &hint), true);
        }
        Offer::Task(choice) => {
            let Choice { task: before, overlap } = *choice;
            let mut task = before.clone();
            // The reply that first gave it this task may have been lost, so all is sent again.
            let known = if task.is_held_by(&agent.handle) { Known::Resent } else { known };
            if !task.is_held_by(&agent.handle) {
                claimed.message = take(writer, &agent, &mut task)?;
                overlap.into_iter().for_each(|warning| writer.warn(warning));
                granted = Some(Granted(before, task.clone()));
            }
            if granted.as_ref().is_none_or(|Granted(before, _)| before.status != Status::Pending) {
                warn_if_waiting(writer, &task)?;
            }
            if request.task_id.is_some() {
                warn_of_other_claims(writer, &agent, &task)?;
            }
            (agent.workflow, agent.group) = (workflow.uuid, task.group);
            caller.session().inspect(|session| session.note_claim(workflow.uuid, task.id));
            let budget = request.max_tokens.unwrap_or(DEFAULT_BRIEFING_TOKENS);
            let briefing =
                brief_agent(rows, caller, workflow, &task, budget, &mut agent.knows, known)?;
            agent.learn_wording(&task);
            let is_whole = !briefing.left_out.task_outputs.contains(&task.id.to_string());
            if is_whole && !briefing.thread.is_empty() {
                rows.mark_briefed(&agent.handle, workflow.uuid, task.uuid)?;
            }
            if briefing.thread.answers.last().is_some_and(|answer| answer.sent_back) {
                claimed.message.get_or_insert(SENT_BACK.to_owned());
            }
            claimed.briefing = Some(briefing);
        }
    }
    agent.check_in(writer, caller)?;
    if rows.is_shared(workflow.uuid)? {
        let mut awaited = rows.tasks_waiting_for_person(workflow.uuid)?;
        let is_new_choice = granted.is_some() && request.task_id.is_none();
        awaited.retain(|task| is_new_choice && task.is_held_by(&agent.handle));
        claimed.provisional = Some(Provisional {
            workflow: workflow.uuid,
            agent: agent.handle,
            task: claimed.briefing.as_ref().map(|briefing| briefing.task.id),
            granted: granted.clone(),
            awaited: awaited.iter().map(|task| task.uuid).collect(),
        });
    }
    Ok((claimed, granted))
}

/// Returns what the agent should know of the task's past.
fn take(writer: &mut Writer, agent: &Agent, task: &mut Task) -> Result<Option<String>> {
    let before = task.clone();
    task.move_to(Status::InProgress, writer.now);
    task.hand_to(&agent.handle, writer.now);
    save_task(writer, &before, task)?;

    if !writer.some_subtasks(task.uuid)?.is_empty() && writer.is_free(task.uuid)? {
        return Ok(Some(
            "Its subtasks are finished. Check the whole, then complete it.".to_owned(),
        ));
    }
    let former = writer.holder_of(&before)?.map_or("Someone".to_owned(), |former| former.name());
    Ok((before.status == Status::InProgress)
        .then(|| format!("{former} started this task. Look for that work before you redo it.")))
}

/// An agent that left out its handle has become a new one, and would wait for ever for the answer
/// that went to its former self.
fn answered_nearby(
    rows: Rows,
    caller: &Caller,
    workflow: &Workflow,
    agent: &Agent,
) -> Result<Option<String>> {
    for (task, _) in rows.heartbeats(workflow.uuid)? {
        let task = rows.task(task)?;
        if let Some(holder) = rows.holder_of(&task)?
            && Identity::Label(agent.label.clone()).may_be(caller, &holder)
            && rows.messages_for(&holder.handle)?.iter().any(|it| it.task.uuid == task.uuid)
        {
            return Ok(Some(format!(
                " The user has replied on {}, which {1} holds. If that is you, claim again with agent {1}.",
                task.id, holder.handle
            )));
        }
    }
    Ok(None)
}

fn warn_if_waiting(writer: &mut Writer, task: &Task) -> Result<()> {
    if !writer.is_free(task.uuid)? {
        let blockers = TaskLink::list_ids(&blockers_of(writer.rows(), task.uuid)?);
        writer.warn(format!(
            "{} now waits for {blockers}. Claim that by its task_id to do it first.",
            task.id
        ));
    }
    Ok(())
}

pub(super) fn warn_of_other_claims(writer: &mut Writer, agent: &Agent, task: &Task) -> Result<()> {
    if let Some(ids) = other_claims(writer.rows(), agent, task)? {
        writer
            .warn(format!("You also hold {ids}. Finish it, or give it back with status pending."));
    }
    Ok(())
}

/// The ids of what the agent is at work on besides `task`.
pub(super) fn other_claims(rows: Rows, agent: &Agent, task: &Task) -> Result<Option<String>> {
    let mut others = rows.tasks_held_by(task.workflow, &agent.handle)?;
    others.retain(|other| other.task.uuid != task.uuid && !other.has_open_subtasks);
    Ok((!others.is_empty()).then(|| list(others.iter().map(|other| other.task.id.to_string()))))
}
