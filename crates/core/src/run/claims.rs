//! A run holds its tasks as any agent does, under a handle for each conversation.

use std::path::Path;
use std::sync::Arc;

use super::plan::RunPlan;
use crate::caller::{Caller, Presence};
use crate::context::Completion;
use crate::db::{Rows, Store};
use crate::model::{Delivery, Landing, RUN_CLIENT, Result, Status, Task, TaskId, Trust};
use crate::ops::{self, Claimed, ProgressUpdate};
use crate::rules::{Block, ClaimRequest, Leases};

/// A prompt has no second page, and is paid for once.
const BRIEFING_TOKENS: usize = 3_000;

/// How a task that the run has begun stands in the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tenure {
    /// The run holds it, and it is in progress.
    Own {
        needs_review: bool,
        is_approved: bool,
    },
    /// The run may claim it again.
    Free,
    /// It is pending, and waits for other tasks.
    Waiting,
    Asking,
    OnHold,
    InReview,
    Completed,
    /// It was cancelled, deferred, deleted or taken over.
    Lost,
}

/// They lapse when it is dropped.
pub struct RunClaims {
    plan: RunPlan,
    pub caller: Caller,
}

/// A workflow has one runner at most, so no other can be at work on such a task.
fn is_runs(rows: Rows, task: &Task) -> Result<bool> {
    Ok(rows.holder_of(task)?.is_some_and(|holder| holder.is_of_run() && holder.person.is_none()))
}

/// In progress, with an agent that has gone or is a run's own, as after an undo of its completion.
pub(super) fn is_left_to_run(rows: Rows, task: &Task) -> Result<bool> {
    let Some(holder) = rows.holder_of(task)?.filter(|_| task.status == Status::InProgress) else {
        return Ok(false);
    };
    Ok(is_runs(rows, task)? || Leases::new(rows).has_left(&holder, task)?)
}

pub(super) fn is_approved(rows: Rows, task: &Task) -> Result<bool> {
    Ok(rows.output(task.uuid)?.and_then(|output| output.trust) == Some(Trust::Approved))
}

impl RunClaims {
    pub fn new(plan: &RunPlan) -> Self {
        let caller = Caller::agent(RUN_CLIENT, plan.folder.clone());
        Self { plan: plan.clone(), caller: caller.through(Arc::new(Presence::default())) }
    }

    fn workflow(&self) -> Option<&str> {
        Some(&self.plan.workflow_id)
    }

    pub fn tenure(&self, store: &Store, task: TaskId, handle: Option<&str>) -> Result<Tenure> {
        self.plan.read(store, |rows, workflow| {
            let Some(task) = rows.whole_task_with_id(workflow.uuid, task)? else {
                return Ok(Tenure::Lost);
            };
            let is_own = handle.is_some_and(|handle| task.is_claimed_by(handle));
            let has_left = task.status == Status::Pending || is_left_to_run(rows, &task)?;
            Ok(match task.status {
                Status::Completed => Tenure::Completed,
                Status::InProgress if is_own => Tenure::Own {
                    needs_review: task.needs_review,
                    is_approved: is_approved(rows, &task)?,
                },
                Status::Review if is_own => Tenure::InReview,
                Status::Blocked if Block::of(rows, &task)?.is_some_and(|it| it.is_hold) => {
                    Tenure::OnHold
                }
                Status::Blocked => Tenure::Asking,
                _ if !has_left || rows.other_assignee(&task)?.is_some() => Tenure::Lost,
                _ if rows.is_free(task.uuid)? => Tenure::Free,
                _ => Tenure::Waiting,
            })
        })
    }

    /// Also for a task that it holds, whose briefing is then sent again. With no `handle` it makes one.
    pub fn claim(
        &self,
        store: &mut Store,
        task: TaskId,
        handle: Option<&str>,
        worktree: &Path,
        goes_on: bool,
    ) -> Result<Claimed> {
        let request = ClaimRequest {
            takeover: self.plan.read_task(store, task, |rows, _, task| is_runs(rows, &task))?,
            task_id: Some(task.to_string()),
            agent: handle.map(str::to_owned),
            worktree: Some(worktree.to_string_lossy().into_owned()),
            max_tokens: Some(BRIEFING_TOKENS),
            goes_on,
            ..ClaimRequest::default()
        };
        Ok(ops::claim_task(store, &self.caller, self.workflow(), &request)?.value)
    }

    /// Starts their leases afresh, and takes them over from an earlier runner.
    pub fn renew(&self, store: &mut Store, handles: &[String]) -> Result<()> {
        store.write_without_history(|rows| {
            for handle in handles {
                if let Some(mut agent) = rows.agent(handle)?.filter(|it| it.is_of_run()) {
                    agent.show_life(rows, &self.caller)?;
                    rows.save_agent(&agent)?;
                }
            }
            Ok(())
        })
    }

    /// What the person has written to an agent, and it has not been told.
    pub fn messages(&self, store: &mut Store, handle: &str) -> Result<Vec<Delivery>> {
        ops::deliver_messages(store, &self.caller.clone().with_handle(Some(handle)), usize::MAX)
    }

    pub fn ask(&self, store: &mut Store, task: TaskId, handle: &str, question: &str) -> Result<()> {
        let update = ProgressUpdate {
            note: question.to_owned(),
            status: Some(Status::Blocked),
            agent: Some(handle.to_owned()),
            ..ProgressUpdate::default()
        };
        ops::update_progress(store, &self.caller, self.workflow(), &task.to_string(), &update)
            .map(drop)
    }

    /// Completes a task, or puts it in review. Its changes are measured in the worktree of its claim.
    pub fn complete(
        &self,
        store: &mut Store,
        task: TaskId,
        handle: &str,
        said: &Completion,
        landing: Landing,
    ) -> Result<Status> {
        let caller = Caller { landing: Some(Arc::new(landing)), ..self.caller.clone() };
        let completion = Completion { agent: Some(handle.to_owned()), ..said.clone() };
        let done =
            ops::complete_task(store, &caller, self.workflow(), &task.to_string(), &completion)?;
        Ok(done.value.status)
    }
}
