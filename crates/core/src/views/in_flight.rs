//! Work in flight, as a new conversation and the board are told of it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;
use workflow_base::Timestamp;
use workflow_base::wording::{age, excerpt, list};

use crate::caller::Caller;
use crate::context::Thread;
use crate::db::{Rows, Store};
use crate::evidence::{Unmerged, unmerged_in};
use crate::model::{Progress, Result, Status, Task, TaskId, TaskLink, short_id};
use crate::project::Disk;
use crate::rules::{Block, Blockers, Leases, first_offered, own_workflows};

/// A completed workflow is looked through for unmerged work for a month.
const RECENT_MILLISECONDS: i64 = 30 * 24 * 60 * 60 * 1000;

/// Who has a task, and since when.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ClaimView {
    pub handle: String,
    pub label: Option<String>,
    /// `None` for the person.
    pub client: Option<String>,
    pub since: Timestamp,
    /// Its agent has gone or fallen silent, so the next claim takes it up.
    pub lapsed: bool,
    /// The teammate who has it, or whose agent does. `label` then names both.
    pub person: Option<String>,
}

impl ClaimView {
    pub(crate) fn of(rows: Rows, leases: &mut Leases, task: &Task) -> Result<Option<Self>> {
        let Some(holder) = rows.holder_of(task)? else { return Ok(None) };
        Ok(Some(Self {
            lapsed: leases.has_left(&holder, task)?,
            label: holder.full_label(),
            handle: holder.handle,
            client: holder.client,
            person: holder.person,
            since: task.claimed_at.unwrap_or(task.created_at),
        }))
    }
}

/// A task that was started and is not finished. Long texts end with their full length.
#[derive(Debug, Clone, Serialize)]
pub struct InFlight {
    pub id: TaskId,
    pub name: String,
    pub status: Status,
    /// The handle of the agent that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Since it was claimed, such as `12 min`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub age: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lapsed: bool,
    /// What has come to hold up a task in progress, such as the subtasks that it was split into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits_for: Option<String>,
    /// The last one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<String>,
    /// What a blocked task asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The person's last answer, or comment on sending it back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// The agent that passed that answer on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relayed_by: Option<String>,
    /// A person has blocked it, and only a person can let it go on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub on_hold: bool,
}

pub(crate) fn describe_in_flight(rows: Rows, tasks: &[TaskLink]) -> Result<Vec<InFlight>> {
    let (mut leases, mut blockers) = (Leases::new(rows), Blockers::default());
    let describe = |link: &TaskLink| {
        let scheduled = rows.scheduled(link.uuid)?;
        let is_waiting = link.status == Status::InProgress && !scheduled.is_free();
        let blockers = is_waiting.then(|| blockers.of(rows, link.uuid)).transpose()?;
        let task = scheduled.task;
        let claim = ClaimView::of(rows, &mut leases, &task)?;
        let (thread, block) = (Thread::of(rows, task.uuid)?, Block::of(rows, &task)?);
        let answer = thread.answers.last().filter(|_| task.status == Status::InProgress);
        Ok(InFlight {
            id: task.id,
            status: task.status,
            age: task.claimed_at.or(task.started_at).map(|since| age(since, rows.now)),
            lapsed: claim.as_ref().is_some_and(|claim| claim.lapsed),
            label: claim.as_ref().and_then(|claim| {
                match claim.client.is_some() || claim.person.is_some() {
                    true => claim.label.clone(),
                    false => Some("the user".to_owned()),
                }
            }),
            agent: claim
                .filter(|claim| claim.client.is_some() && claim.person.is_none())
                .map(|claim| claim.handle),
            waits_for: blockers.as_deref().map(|tasks| list(TaskLink::ids(tasks))),
            answer: answer.map(|last| excerpt(&last.answer)).map(
                |said| match &thread.comments[..] {
                    [first, ..] if said.is_empty() => excerpt(&first.to_string()),
                    _ => said,
                },
            ),
            relayed_by: answer.and_then(|last| last.relayed_by.clone()),
            on_hold: block.as_ref().is_some_and(|block| block.is_hold),
            checkpoint: thread.checkpoints.last().map(|text| excerpt(text)),
            question: block.and_then(|block| block.question()).map(|asked| excerpt(&asked)),
            name: task.name,
        })
    };
    tasks.iter().map(describe).collect()
}

/// An unfinished workflow, in brief.
#[derive(Debug, Clone)]
pub struct UnfinishedWorkflow {
    pub workflow_id: String,
    pub feature_name: String,
    pub progress: Progress,
    pub in_flight: Vec<InFlight>,
    /// What a claim would get.
    pub next: Option<TaskLink>,
    pub unmerged: Vec<Unmerged>,
}

/// The project's own workflows that have work left, or to merge: those with tasks in flight first, and
/// then the one touched last. With no project, the workflows that have none.
pub fn unfinished_workflows(store: &Store, caller: &Caller) -> Result<Vec<UnfinishedWorkflow>> {
    store.read(|rows| {
        let mut all = Vec::new();
        let (active, completed) = own_workflows(rows, caller)?;
        let mut recent = Vec::new();
        for workflow in completed {
            recent.extend(
                (rows.now.0 - rows.updated_at(workflow.uuid)?.0 < RECENT_MILLISECONDS)
                    .then_some(workflow),
            );
        }
        for (at, workflow) in active.iter().cloned().chain(recent).enumerate() {
            let unmerged = unmerged_in(rows, &Disk::beside(store), &workflow)?;
            if at >= active.len() && unmerged.is_empty() {
                continue;
            }
            let next = first_offered(rows, &workflow)?;
            let summary = UnfinishedWorkflow {
                workflow_id: workflow.id(),
                progress: rows.counts(workflow.uuid)?.progress(),
                in_flight: describe_in_flight(rows, &rows.tasks_in_flight(workflow.uuid)?)?,
                next: next.map(|next| rows.task_link(next.task.uuid)).transpose()?,
                feature_name: workflow.name,
                unmerged,
            };
            all.push((rows.updated_at(workflow.uuid)?, summary));
        }
        all.retain(|(_, summary)| summary.progress.total > 0);
        all.sort_by_key(|(touched, summary)| (summary.in_flight.is_empty(), Reverse(*touched)));
        Ok(all.into_iter().map(|(_, summary)| summary).collect())
    })
}

/// The workflow and task of every lapsed claim. A lapse writes nothing, so a view that
/// follows the history must also watch this.
pub fn lapsed_claims(store: &Store) -> Result<BTreeSet<(String, TaskId)>> {
    store.read(|rows| {
        let (mut leases, mut lapsed) = (Leases::new(rows), BTreeSet::new());
        for workflow in rows.workflows_in_progress()? {
            for task in leases.lapsed_tasks(workflow)? {
                lapsed.insert((short_id(workflow), rows.task_link(task)?.id));
            }
        }
        Ok(lapsed)
    })
}
