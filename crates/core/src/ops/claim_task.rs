//! Starts a task for an agent, so that no other agent gets it.

use uuid::Uuid;

use super::brief_claim::{ToBrief, brief_claim};
use super::claim_site::{find_site, lacking_code};
use crate::caller::Caller;
use crate::context::{Briefing, DEFAULT_BRIEFING_TOKENS};
use crate::db::{Outcome, Rows, Store, Writer};
use crate::evidence::Seen;
use crate::model::{
    Action, Agent, Notice, Progress, Refusal, Result, Status, Task, TaskId, TaskLink, Warning,
    Workflow,
};
use crate::project::Disk;
use crate::rules::{
    Availability, ClaimRequest, Footprints, Identity, Purpose, Target, blockers_of, find_target,
    offer, open_target, refuse_archived, save_task,
};

/// Clients give up on a call after a minute.
pub const LONGEST_WAIT_SECONDS: u64 = 50;

#[derive(Debug, Clone, Default)]
pub struct Claimed {
    pub workflow: Uuid,
    /// The handle by which to continue as this agent.
    pub agent: String,
    pub progress: Progress,
    /// `None` when there was nothing to claim.
    pub briefing: Option<Briefing>,
    /// Why there is no task, or whose work this one continues.
    pub notices: Vec<Notice>,
    /// There is no task now, but other agents or the person may free one.
    pub is_worth_waiting: bool,
    /// The workflow is shared, so the claim holds only once the remote has it.
    pub is_provisional: bool,
    /// The task before and after. `None` too for one that the agent held already.
    pub(super) granted: Option<Box<(Task, Task)>>,
    /// The agent's tasks that wait for a person. One that a sync finds answered comes first.
    pub(super) awaited: Vec<Uuid>,
    pub(super) to_brief: Option<Box<ToBrief>>,
}

pub fn claim_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    request: &ClaimRequest,
) -> Result<Outcome<Claimed>> {
    let disk = Disk::beside(store);
    let site = find_site(store, &disk, caller, workflow, request)?;
    let lacking =
        store.read(|rows| lacking_code(rows, site.as_ref(), caller, workflow, request, None));
    let request = &ClaimRequest { lacking: lacking.unwrap_or_default(), ..request.clone() };
    let mut outcome = Footprints::supply(store, &disk, |store, footprints| {
        store.write(caller, Action::ClaimTask, |writer| {
            if request.cancellation.is_requested() {
                return Err(Refusal::Cancelled.into());
            }
            let Target { workflow, identity } =
                open_target(writer, caller, workflow, request.agent.as_deref(), Purpose::Claim)?;
            let agent = identity.into_agent(writer, caller)?;
            claim(writer, caller, &workflow, agent, request, footprints)
        })
    })?;
    let claimed = &mut outcome.value;
    if let (Some(site), Some(session), Some(_)) = (&site, caller.session(), &request.worktree) {
        session.note_worktree(&claimed.agent, site.folder.root().to_owned());
    }
    // A task that the agent held already stays where it is, unless the call says otherwise.
    let held = claimed
        .to_brief
        .as_ref()
        .filter(|_| request.worktree.is_none() && claimed.granted.is_none());
    let seen = held.and_then(|it| site.as_ref()?.of_last_claim(it.task.uuid)).or(site);
    let seen = seen.map(|site| Seen { site, files: None });
    let ClaimRequest { goes_on, cancellation, .. } = request;
    let warnings = brief_claim(store, &disk, caller, claimed, seen, *goes_on, cancellation)?;
    outcome.warnings.splice(..0, warnings);
    Ok(outcome)
}

/// Whether to go on waiting: `claim_task` would still find nothing, though that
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
        let offered = offer(rows, &workflow, identity.agent(), request, &mut Footprints::default());
        Ok(matches!(offered?, Availability::Later(_)))
    })
}

/// The part under the lock. [`brief_claim`] must follow.
pub(super) fn claim(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    mut agent: Agent,
    request: &ClaimRequest,
    footprints: &mut Footprints,
) -> Result<Claimed> {
    let rows = writer.rows();
    let mut claimed = Claimed {
        workflow: workflow.uuid,
        agent: agent.handle.clone(),
        progress: rows.counts(workflow.uuid)?.progress(),
        is_provisional: rows.is_shared(workflow.uuid)?,
        ..Claimed::default()
    };
    match offer(rows, workflow, Some(&agent), request, footprints)? {
        Availability::Never(why) => claimed.notices = why,
        Availability::Later(why) => {
            (claimed.notices, claimed.is_worth_waiting) = (why, true);
            claimed.notices.extend(answered_nearby(rows, caller, workflow, &agent)?);
        }
        Availability::Task(before) => {
            let mut task = (*before).clone();
            if !task.is_claimed_by(&agent.handle) {
                claimed.notices.extend(take(writer, &agent, &mut task)?);
                claimed.granted = Some(Box::new((*before, task.clone())));
            }
            if claimed.granted.as_deref().is_none_or(|(before, _)| before.status != Status::Pending)
            {
                warn_if_waiting(writer, &task)?;
            }
            if request.task_id.is_some() {
                warn_of_other_claims(writer, &agent, &task)?;
            }
            (agent.workflow, agent.group) = (workflow.uuid, task.group);
            caller.session().inspect(|session| session.note_claim(workflow.uuid, task.id));
            agent.learn_wording(&task);
            let max_tokens = request.max_tokens.unwrap_or(DEFAULT_BRIEFING_TOKENS);
            let (workflow, knows) = (workflow.clone(), agent.knows.clone());
            claimed.to_brief = Some(Box::new(ToBrief { workflow, task, knows, max_tokens }));
        }
    }
    agent.check_in(writer, caller)?;
    if claimed.is_provisional && claimed.granted.is_some() && request.task_id.is_none() {
        let awaited = rows.tasks_waiting_for_person(workflow.uuid)?.into_iter();
        claimed.awaited =
            awaited.filter(|it| it.is_claimed_by(&agent.handle)).map(|it| it.uuid).collect();
    }
    Ok(claimed)
}

/// Returns what the agent should know of the task's past.
fn take(writer: &mut Writer, agent: &Agent, task: &mut Task) -> Result<Option<Notice>> {
    let before = task.clone();
    task.move_to(Status::InProgress, writer.now);
    task.hand_to(&agent.handle, writer.now);
    save_task(writer, &before, task)?;

    if !writer.some_subtasks(task.uuid)?.is_empty() && writer.is_free(task.uuid)? {
        return Ok(Some(Notice::SubtasksFinished));
    }
    let former = writer.holder_of(&before)?.map(|former| former.name());
    Ok((before.status == Status::InProgress).then_some(Notice::StartedBy(former)))
}

/// An agent that left out its handle has become a new one, and would wait for ever for the answer
/// that went to its former self.
fn answered_nearby(
    rows: Rows,
    caller: &Caller,
    workflow: &Workflow,
    agent: &Agent,
) -> Result<Option<Notice>> {
    for (task, _) in rows.heartbeats(workflow.uuid)? {
        let task = rows.task(task)?;
        if let Some(holder) = rows.holder_of(&task)?
            && Identity::Label(agent.label.clone()).may_be(caller, &holder)
            && rows.messages_for(&holder.handle)?.iter().any(|it| it.task.uuid == task.uuid)
        {
            return Ok(Some(Notice::RepliedToOther { task: task.id, handle: holder.handle }));
        }
    }
    Ok(None)
}

fn warn_if_waiting(writer: &mut Writer, task: &Task) -> Result<()> {
    if !writer.is_free(task.uuid)? {
        let blockers = TaskLink::ids(&blockers_of(writer.rows(), task.uuid)?);
        writer.warn(Warning::NowWaits { task: task.id, blockers });
    }
    Ok(())
}

pub(super) fn warn_of_other_claims(writer: &mut Writer, agent: &Agent, task: &Task) -> Result<()> {
    if let Some(tasks) = other_claims(writer.rows(), agent, task)? {
        writer.warn(Warning::AlsoClaimed { tasks });
    }
    Ok(())
}

/// The ids of what the agent is at work on besides `task`.
pub(super) fn other_claims(rows: Rows, agent: &Agent, task: &Task) -> Result<Option<Vec<TaskId>>> {
    let mut others = rows.tasks_claimed_by(task.workflow, &agent.handle)?;
    others.retain(|other| other.task.uuid != task.uuid && !other.has_open_subtasks);
    Ok((!others.is_empty()).then(|| others.iter().map(|other| other.task.id).collect()))
}
