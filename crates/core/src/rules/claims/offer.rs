//! What a claim can have now, or else why not. It only reads.

use serde::Deserialize;
use uuid::Uuid;
use workflow_base::wording::{age, list, quote};

use super::block::Block;
use super::choice::{Choice, choose, first_lapsed};
use super::lease::{Leases, lease_milliseconds};
use super::status::deferred;
use crate::caller::Cancellation;
use crate::db::Rows;
use crate::model::{
    Agent, At, Code, Counts, Error, Group, Result, Scheduled, Status, Task, TaskLink, Workflow,
};
use crate::rules::blockers_of;
use crate::rules::lookup::{find_group, find_task};

pub(crate) enum Offer {
    Task(Box<Choice>),
    Later(String),
    Never(String),
}

pub(crate) fn offer(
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
        Some(choice) => Ok(Offer::Task(choice.into())),
        None => offer_nothing(rows, workflow, group),
    }
}

fn offer_nothing(rows: Rows, workflow: &Workflow, group: Option<Group>) -> Result<Offer> {
    let owner: Uuid = group.as_ref().map_or(workflow.uuid, |group| group.uuid);
    let counts = rows.counts(owner)?;
    let why = match (&group, counts.is_complete()) {
        (None, _) => why_nothing(rows, workflow, &counts)?,
        (Some(group), true) => format!("All tasks of {} are finished.", group.id),
        (Some(group), false) => format!("No task of {} is ready.", group.id),
    };
    let all = rows.counts(workflow.uuid)?;
    let is_parked = all.of(Status::Deferred) > 0
        && !all.has_work_in_flight()
        && !rows.has_ready_task(workflow.uuid)?;
    if counts.is_complete() || is_parked {
        return Ok(Offer::Never(why));
    }
    let why = match &held_long_by_teammates(rows, workflow.uuid)?[..] {
        [] => why,
        tasks => format!(
            "{why} Teammates have long held {}, and their claims never lapse here. If the user \
             says that work has stopped, claim it with task_id and takeover: true.",
            list(tasks)
        ),
    };
    // With no claim to lapse, such a task could keep agents waiting for ever.
    Ok(Offer::Later(match &rows.unclaimed_in_progress(workflow.uuid)?[..] {
        [] => why,
        tasks => format!(
            "{why} In progress with no claim: {}. If nobody is at work on one, claim it with \
             task_id and takeover: true.",
            TaskLink::list_ids(tasks)
        ),
    }))
}

/// For longer than a lease.
fn held_long_by_teammates(rows: Rows, workflow: Uuid) -> Result<Vec<String>> {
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
            held.push(task.id.to_string());
        }
    }
    Ok(held)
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
    let is_own = agent.is_some_and(|agent| task.is_held_by(&agent.handle));
    if let Some(assignee) = rows.other_assignee(&task)?
        && !(request.takeover || is_own || task.status.is_finished())
    {
        return conflict(format!(
            "{id} is assigned to the teammate {}. Leave task_id out, or pass takeover: true if \
             the user wants you to do it.",
            quote(assignee)
        ));
    }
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
            not_yet(Block::of(rows, &task)?.map(|block| block.explain(&task)).unwrap_or_default())
        }
        Status::Deferred if request.will_wait => Ok(Offer::Never(deferred(&task))),
        Status::Deferred => conflict(deferred(&task)),
        Status::Pending if !rows.is_free(task.uuid)? => {
            let blockers = blockers_of(rows, task.uuid)?;
            not_yet(format!(
                "{id} is not ready: it waits for {}. Finish that first, or leave task_id out.",
                list(blockers.iter().map(|task| format!("{} ({})", task.id, task.status)))
            ))
        }
        Status::Pending => Ok(Offer::Task(Choice::of(rows, task, agent)?.into())),
        Status::InProgress => {
            let holder = rows.holder_of(&task)?;
            let is_open_to_caller = match &holder {
                Some(holder) if agent.is_some_and(|agent| agent.handle == holder.handle) => true,
                Some(holder) => Leases::new(rows).has_left(holder, &task)?,
                None => false,
            };
            if is_open_to_caller || request.takeover {
                return Ok(Offer::Task(Choice::of(rows, task, agent)?.into()));
            }
            let since = task.claimed_at.or(task.started_at).unwrap_or(rows.now);
            let (who, advice) = match holder {
                Some(holder) if holder.person.is_some() => (format!("with {},", holder.name()), ""),
                Some(holder) => (
                    format!("with {}", holder.name()),
                    " If that is you, pass your handle as agent.",
                ),
                None => ("with no claim".to_owned(), ""),
            };
            conflict(format!(
                "{id} has been in progress {who} for {}.{advice} If that work has stopped, pass \
                 takeover: true. Otherwise leave task_id out.",
                age(since, rows.now)
            ))
        }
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

pub(crate) fn why_nothing(rows: Rows, workflow: &Workflow, counts: &Counts) -> Result<String> {
    let why = if workflow.archived {
        "This workflow is archived."
    } else if counts.total() == 0 {
        "This workflow has no tasks yet. Add some."
    } else if counts.is_complete() {
        "All tasks are finished."
    } else if rows.has_ready_task(workflow.uuid)? {
        "The ready tasks are all assigned to teammates."
    } else if counts.of(Status::Deferred) > 0 {
        match counts.has_work_in_flight() {
            true => "No task is ready: what is left is in flight or deferred, or waits for that.",
            false => "No task is ready: what is left is deferred, or waits for that.",
        }
    } else if counts.of(Status::Pending) == 0 {
        "No task is ready: all that is left is in flight."
    } else {
        "No task is ready: the pending tasks wait for those in flight."
    };
    Ok(match (counts.of(Status::Blocked), counts.of(Status::Review)) {
        (0, 0) => why.to_owned(),
        (blocked, 0) => format!("{why} The user has {blocked} to answer."),
        (0, review) => format!("{why} The user has {review} to review."),
        (blocked, review) => {
            format!("{why} The user has {blocked} to answer and {review} to review.")
        }
    })
}
