//! Starts a task for an agent, so that no other agent gets it.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use uuid::Uuid;

use super::choice::{choose, overlap_warning};
use super::{Agent, Identity, NoteKind, Thread, Watch, save_task};
use crate::context::{Briefing, DEFAULT_BRIEFING_TOKENS, Known, brief_agent};
use crate::error::At;
use crate::history::Action;
use crate::plan::{
    Group, Progress, Status, Task, Workflow, find_group, find_task, workflow_to_claim_in,
};
use crate::schedule::{blockers_of, why_nothing};
use crate::store::{Rows, Writer};
use crate::wording::{age, list, quote};
use crate::{Caller, Code, Error, Outcome, Result, Store};

/// Clients give up on a call after a minute.
pub const LONGEST_WAIT_SECONDS: u64 = 50;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ClaimRequest {
    /// Left out, it is the next task.
    pub task_id: Option<String>,
    /// Takes only a task of this group.
    pub group_id: Option<String>,
    /// A handle, or a label for a new agent.
    pub agent: Option<String>,
    /// Takes the named task even though another agent is at work on it.
    pub takeover: bool,
    pub max_tokens: Option<usize>,
    /// The caller will try again, so a named task that cannot start yet is no failure.
    #[serde(skip)]
    pub will_wait: bool,
    #[serde(skip)]
    pub cancellation: Cancellation,
}

/// Says whether the caller has given up on a request, which then claims nothing.
#[derive(Clone, Default)]
pub struct Cancellation(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Cancellation {
    pub fn when(has_given_up: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(has_given_up)))
    }

    pub fn is_requested(&self) -> bool {
        self.0.as_ref().is_some_and(|has_given_up| has_given_up())
    }
}

impl fmt::Debug for Cancellation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cancellation").field(&self.is_requested()).finish()
    }
}

#[derive(Debug, Clone)]
#[non_exhaustive]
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
}

/// A task before and after a claim changed it.
pub(crate) struct Granted(Task, Task);

enum Offer {
    Task(Box<Task>),
    Later(String),
    Never(String),
}

impl Store {
    pub fn claim_task(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        request: &ClaimRequest,
    ) -> Result<Outcome<Claimed>> {
        let mut granted = None;
        let outcome = self.write(caller, Action::ClaimTask, |writer| {
            if request.cancellation.is_requested() {
                return Err(cancelled());
            }
            let identity = Identity::of(writer.rows(), request.agent.as_deref())?;
            let workflow = identity.workflow(workflow);
            let workflow = workflow_to_claim_in(writer.rows(), caller, workflow.as_deref())?;
            writer.workflow = workflow.uuid;
            let agent = identity.into_agent(writer, caller)?;
            let claimed;
            (claimed, granted) = claim(writer, caller, &workflow, agent, request, Known::Resent)?;
            Ok(claimed)
        })?;
        match self.withdraw_if_cancelled(caller, granted, &request.cancellation)? {
            true => Err(cancelled()),
            false => Ok(outcome),
        }
    }

    /// Whether to go on waiting: [`Store::claim_task`] would still find nothing, though that
    /// may change. It only reads, and is cheap enough to poll.
    pub fn must_wait(
        &self,
        caller: &Caller,
        workflow: &str,
        request: &ClaimRequest,
    ) -> Result<bool> {
        self.read(|rows| {
            let workflow = workflow_to_claim_in(rows, caller, Some(workflow))?;
            let identity = Identity::of(rows, request.agent.as_deref())?;
            Ok(matches!(offer(rows, &workflow, identity.agent(), request)?, Offer::Later(_)))
        })
    }

    /// Undoes a claim whose request was cancelled while it was being committed.
    pub(crate) fn withdraw_if_cancelled(
        &mut self,
        caller: &Caller,
        granted: Option<Granted>,
        cancellation: &Cancellation,
    ) -> Result<bool> {
        let Some(Granted(before, after)) = granted.filter(|_| cancellation.is_requested()) else {
            return Ok(false);
        };
        self.write(caller, Action::WithdrawClaim, |writer| {
            writer.workflow = after.workflow;
            if writer.task_if_present(after.uuid)?.as_ref() == Some(&after) {
                writer.update(&after, &before)?;
                let left = writer.last_note(after.uuid)?.filter(|note| note.kind == NoteKind::Left);
                if let Some(left) = left.filter(|note| note.agent == before.holder) {
                    writer.delete(&left)?;
                }
            }
            Ok(())
        })?;
        Ok(true)
    }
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
    };
    let mut granted = None;
    match offer(rows, workflow, Some(&agent), request)? {
        Offer::Never(why) => claimed.message = Some(why),
        Offer::Later(why) => (claimed.message, claimed.is_worth_waiting) = (Some(why), true),
        Offer::Task(before) => {
            let mut task = (*before).clone();
            // The reply that first gave it this task may have been lost, so all is sent again.
            let known = if task.is_held_by(&agent.handle) { Known::Resent } else { known };
            if !task.is_held_by(&agent.handle) {
                claimed.message = take(writer, &agent, &mut task)?;
                granted = Some(Granted(*before, task.clone()));
            }
            if request.task_id.is_some() {
                warn_of_other_claims(writer, &agent, &task)?;
            }
            (agent.workflow, agent.group) = (workflow.uuid, task.group);
            let budget = request.max_tokens.unwrap_or(DEFAULT_BRIEFING_TOKENS);
            claimed.briefing =
                Some(brief_agent(rows, caller, workflow, &task, budget, &mut agent.knows, known)?);
        }
    }
    agent.check_in(writer, caller)?;
    Ok((claimed, granted))
}

/// Returns what the agent should know of the task's past.
fn take(writer: &mut Writer, agent: &Agent, task: &mut Task) -> Result<Option<String>> {
    let before = task.clone();
    task.move_to(Status::InProgress, writer.now);
    task.hand_to(&agent.handle, writer.now);
    save_task(writer, &before, task)?;
    if let Some(warning) = overlap_warning(writer.rows(), task, agent)? {
        writer.warn(warning);
    }
    let former = writer.holder_of(&before)?.map_or("Someone".to_owned(), |former| former.name());
    Ok((before.status == Status::InProgress)
        .then(|| format!("{former} started this task. Look for that work before you redo it.")))
}

fn warn_of_other_claims(writer: &mut Writer, agent: &Agent, task: &Task) -> Result<()> {
    let mut others = writer.tasks_held_by(task.workflow, &agent.handle)?;
    others.retain(|other| other.task.uuid != task.uuid && !other.has_open_subtasks);
    if !others.is_empty() {
        let ids = list(others.iter().map(|other| other.task.id.to_string()));
        writer
            .warn(format!("You also hold {ids}. Finish it, or give it back with status pending."));
    }
    Ok(())
}

fn offer(
    rows: Rows,
    workflow: &Workflow,
    agent: Option<&Agent>,
    request: &ClaimRequest,
) -> Result<Offer> {
    let group = request.group_id.as_deref().map(|group| find_group(rows, workflow, group));
    let group = group.transpose().at("group_id")?;
    if let Some(reference) = &request.task_id {
        let task = find_task(rows, workflow, reference)?;
        return offer_named(rows, task, agent, request).at("task_id");
    }
    if request.takeover {
        let reason = "needs task_id. Name the task to take over, or leave takeover out.";
        return Err(Error::invalid(reason).at("takeover"));
    }
    match choose(rows, workflow.uuid, agent, group.as_ref().map(|group| group.uuid))? {
        Some(task) => Ok(Offer::Task(task.into())),
        None => offer_nothing(rows, workflow, group),
    }
}

fn offer_nothing(rows: Rows, workflow: &Workflow, group: Option<Group>) -> Result<Offer> {
    let owner: Uuid = group.as_ref().map_or(workflow.uuid, |group| group.uuid);
    let counts = rows.counts(owner)?;
    let why = match (&group, counts.is_complete()) {
        (None, _) => why_nothing(workflow, &counts),
        (Some(group), true) => format!("All tasks of {} are finished.", group.id),
        (Some(group), false) => format!("No task of {} is ready.", group.id),
    };
    Ok(if counts.is_complete() { Offer::Never(why) } else { Offer::Later(why) })
}

fn offer_named(
    rows: Rows,
    task: Task,
    agent: Option<&Agent>,
    request: &ClaimRequest,
) -> Result<Offer> {
    let id = task.id;
    let conflict = |reason| Err(Error::new(Code::Conflict, reason));
    let not_yet =
        |reason| if request.will_wait { Ok(Offer::Later(reason)) } else { conflict(reason) };
    match task.status {
        Status::Completed | Status::Cancelled => {
            let reason = format!(
                "{id} is {}. Reopen it with status pending, or claim another.",
                task.status
            );
            if request.will_wait { Ok(Offer::Never(reason)) } else { conflict(reason) }
        }
        Status::Review => not_yet(format!("{id} waits for the user's review. Claim another task.")),
        Status::Blocked => {
            let question = Thread::of(rows, task.uuid)?.question;
            not_yet(format!(
                "{id} waits for the user's answer{}. Pass that on as a progress note, or claim \
                 another task.",
                question.map(|question| format!(" to {}", quote(&question))).unwrap_or_default()
            ))
        }
        Status::Pending if !rows.scheduled(task.uuid)?.ready => {
            let blockers = blockers_of(rows, task.uuid)?;
            not_yet(format!(
                "{id} is not ready: it waits for {}. Finish that first, or leave task_id out.",
                list(blockers.iter().map(|task| format!("{} ({})", task.id, task.status)))
            ))
        }
        Status::Pending => Ok(Offer::Task(task.into())),
        Status::InProgress => {
            let holder = rows.holder_of(&task)?;
            let is_open_to_caller = match &holder {
                Some(holder) if agent.is_some_and(|agent| agent.handle == holder.handle) => true,
                Some(holder) => Watch::new(rows).has_left(holder, &task)?,
                None => false,
            };
            if is_open_to_caller || request.takeover {
                return Ok(Offer::Task(task.into()));
            }
            let since = task.claimed_at.or(task.started_at).unwrap_or(rows.now);
            conflict(format!(
                "{id} has been in progress{} for {}. If that is you, or that work has stopped, \
                 pass takeover: true. Otherwise leave task_id out.",
                holder.map(|holder| format!(" with {}", holder.name())).unwrap_or_default(),
                age(since, rows.now)
            ))
        }
    }
}
