//! What a claim can have now, or else why not. It only reads.

use std::collections::HashSet;

use serde::Deserialize;
use uuid::Uuid;

use super::block::Block;
use super::choice::{choose, first_lapsed};
use super::collisions::Footprints;
use super::lease::{Leases, lease_milliseconds};

use crate::caller::Cancellation;
use crate::db::Rows;
use crate::model::{
    Agent, At, Counts, Error, Group, Invalid, Notice, Refusal, Result, Scheduled, Status, Task,
    TaskId, TaskLink, Workflow,
};
use crate::rules::blockers_of;
use crate::rules::lookup::{find_group, find_task};

pub(crate) enum Availability {
    Task(Box<Task>),
    Later(Vec<Notice>),
    Never(Vec<Notice>),
}

pub(crate) fn offer(
    rows: Rows,
    workflow: &Workflow,
    agent: Option<&Agent>,
    request: &ClaimRequest,
    footprints: &mut Footprints,
) -> Result<Availability> {
    let group = request.group_id.as_deref().map(|group| find_group(rows, workflow, group));
    let group = group.transpose().at("group_id")?;
    if let Some(reference) = &request.task_id {
        let task = find_task(rows, workflow, reference)?;
        return offer_named(rows, task, agent, request).at("task_id");
    }
    if request.takeover {
        return Err(Invalid::TakeoverWithoutTask).at("takeover");
    }
    let only = group.as_ref().map(|group| group.uuid);
    match choose(rows, workflow.uuid, agent, only, &request.lacking, footprints)? {
        Some(task) => Ok(Availability::Task(task.into())),
        None => offer_nothing(rows, workflow, group),
    }
}

fn offer_nothing(rows: Rows, workflow: &Workflow, group: Option<Group>) -> Result<Availability> {
    let owner: Uuid = group.as_ref().map_or(workflow.uuid, |group| group.uuid);
    let counts = rows.counts(owner)?;
    let mut why = match (&group, counts.is_complete()) {
        (None, _) => why_nothing(rows, workflow, &counts)?,
        (Some(group), true) => vec![Notice::GroupFinished(group.id)],
        (Some(group), false) => vec![Notice::GroupNotReady(group.id)],
    };
    let all = rows.counts(workflow.uuid)?;
    let is_parked = all.of(Status::Deferred) > 0
        && !all.has_work_in_flight()
        && !rows.has_ready_task(workflow.uuid)?;
    if counts.is_complete() || is_parked {
        return Ok(Availability::Never(why));
    }
    let held = old_claims_of_teammates(rows, workflow.uuid)?;
    why.extend((!held.is_empty()).then_some(Notice::ClaimedByTeammates(held)));
    // With no claim to lapse, such a task could keep agents waiting for ever.
    let unclaimed = TaskLink::ids(&rows.unclaimed_in_progress(workflow.uuid)?);
    why.extend((!unclaimed.is_empty()).then_some(Notice::Unclaimed(unclaimed)));
    Ok(Availability::Later(why))
}

/// For longer than a lease.
fn old_claims_of_teammates(rows: Rows, workflow: Uuid) -> Result<Vec<TaskId>> {
    let mut held = Vec::new();
    if !rows.is_shared(workflow)? {
        return Ok(held);
    }
    let lease = lease_milliseconds(rows)?;
    for link in rows.tasks_in_flight(workflow)?.iter().filter(|t| t.status == Status::InProgress) {
        let task = rows.task(link.uuid)?;
        if task.claimed_at.is_some_and(|since| rows.now.0 - since.0 > lease)
            && rows.holder_of(&task)?.is_some_and(|holder| holder.person.is_some())
        {
            held.push(task.id);
        }
    }
    Ok(held)
}

fn offer_named(
    rows: Rows,
    task: Task,
    agent: Option<&Agent>,
    request: &ClaimRequest,
) -> Result<Availability> {
    let (id, status) = (task.id, task.status);
    // To a caller that waits, it is an answer and no failure.
    let refuse = |offer: fn(Vec<Notice>) -> Availability, refusal: Refusal| match request.will_wait
    {
        true => Ok(offer(vec![Notice::Refused(refusal.into())])),
        false => Err(refusal.into()),
    };
    let is_own = agent.is_some_and(|agent| task.is_claimed_by(&agent.handle));
    if let Some(assignee) = rows.other_assignee(&task)?
        && !(request.takeover || is_own || status.is_finished())
    {
        return Err(Refusal::Assigned { task: id, assignee: assignee.to_owned() }.into());
    }
    if let Some(block) = Block::of(rows, &task)? {
        return refuse(Availability::Later, block.refusal(&task));
    }
    match status {
        Status::Completed | Status::Cancelled => {
            refuse(Availability::Never, Refusal::ClaimOfFinished { task: id, status })
        }
        Status::Review => refuse(Availability::Later, Refusal::AwaitsReview { task: id }),
        Status::Deferred => refuse(Availability::Never, Refusal::Deferred { task: id }),
        Status::Pending if !rows.is_free(task.uuid)? => {
            let blockers =
                blockers_of(rows, task.uuid)?.iter().map(|it| (it.id, it.status)).collect();
            refuse(Availability::Later, Refusal::NotReady { task: id, blockers })
        }
        Status::InProgress if !is_own && !request.takeover => match rows.holder_of(&task)? {
            Some(holder) if Leases::new(rows).has_left(&holder, &task)? => {
                Ok(Availability::Task(task.into()))
            }
            holder => Err(Error::from(Refusal::InProgress {
                task: id,
                holder: holder.map(|holder| holder.name()),
                since: task.claimed_at.or(task.started_at).unwrap_or(rows.now),
                now: rows.now,
            })),
        },
        _ => Ok(Availability::Task(task.into())),
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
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
    /// Where the agent works, if not where its server does.
    pub worktree: Option<String>,
    /// Finished tasks whose code is not there. A task that waits for none of them comes first.
    #[serde(skip)]
    pub lacking: HashSet<Uuid>,
    /// The agent remembers its last task, so what it knows is only named.
    #[serde(skip)]
    pub goes_on: bool,
    /// The caller will try again, so a named task that cannot start yet is no failure.
    #[serde(skip)]
    pub will_wait: bool,
    #[serde(skip)]
    pub cancellation: Cancellation,
}

/// A lapsed task alone, or else the first ready task and its runner-up.
pub(crate) fn first_two(rows: Rows, workflow: &Workflow) -> Result<Vec<Scheduled>> {
    if workflow.archived {
        return Ok(Vec::new());
    }
    match first_lapsed(rows, workflow.uuid, None)? {
        Some(lapsed) => Ok(vec![lapsed]),
        None => rows.ready_tasks(workflow.uuid, 2),
    }
}

pub(crate) fn first_offered(rows: Rows, workflow: &Workflow) -> Result<Option<Scheduled>> {
    Ok(first_two(rows, workflow)?.into_iter().next())
}

pub(crate) fn why_nothing(rows: Rows, workflow: &Workflow, counts: &Counts) -> Result<Vec<Notice>> {
    let mut why = vec![match counts {
        _ if workflow.archived => Notice::Archived,
        _ if counts.total() == 0 => Notice::NoTasks,
        _ if counts.is_complete() => Notice::AllFinished,
        _ if rows.has_ready_task(workflow.uuid)? => Notice::AllAssigned,
        _ if counts.of(Status::Deferred) > 0 => {
            Notice::RestDeferred { is_any_in_flight: counts.has_work_in_flight() }
        }
        _ if counts.of(Status::Pending) == 0 => Notice::RestInFlight,
        _ => Notice::RestWaiting,
    }];
    let (questions, reviews) = (counts.of(Status::Blocked), counts.of(Status::Review));
    why.extend((questions + reviews > 0).then_some(Notice::NeedsUser { questions, reviews }));
    Ok(why)
}
