//! Chooses the next task, and says why.

use super::{Scheduled, TaskLink};
use crate::context::{Briefing, DEFAULT_BRIEFING_TOKENS, brief};
use crate::plan::{Counts, Progress, Status, TaskView, Workflow, workflow_to_read};
use crate::store::Rows;
use crate::{Caller, Result, Store};

/// Where a workflow stands. `T` is how much is told of the next task.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Current<T> {
    pub workflow_id: String,
    pub feature_name: String,
    pub progress: Progress,
    /// Started and not finished. These are never offered as next.
    pub in_flight: Vec<TaskLink>,
    pub offer: Offer<T>,
}

#[derive(Debug, Clone)]
pub enum Offer<T> {
    Next { task: T, reason: String },
    Nothing { why: String },
}

impl Store {
    /// The next task with its briefing. It only reads.
    pub fn current_task(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
    ) -> Result<Current<Briefing>> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            current(rows, &workflow, |next| {
                brief(rows, caller, &workflow, &next.task, DEFAULT_BRIEFING_TOKENS)
            })
        })
    }

    /// The same choice as [`Store::current_task`], without gathering any context.
    pub fn current_task_alone(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
    ) -> Result<Current<TaskView>> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            current(rows, &workflow, |next| TaskView::of(rows, &next.task))
        })
    }
}

fn current<T>(
    rows: Rows,
    workflow: &Workflow,
    tell: impl Fn(&Scheduled) -> Result<T>,
) -> Result<Current<T>> {
    let counts = rows.counts(workflow.uuid)?;
    let ready = rows.ready_tasks(workflow.uuid, 2)?;
    let offer = match ready.first().filter(|_| !workflow.archived) {
        Some(next) => Offer::Next { task: tell(next)?, reason: reason(next, ready.get(1)) },
        None => Offer::Nothing { why: why_nothing(workflow, &counts).to_owned() },
    };
    Ok(Current {
        workflow_id: workflow.id(),
        feature_name: workflow.name.clone(),
        progress: counts.progress(),
        in_flight: rows.tasks_in_flight(workflow.uuid)?,
        offer,
    })
}

fn reason(next: &Scheduled, runner_up: Option<&Scheduled>) -> String {
    let Some(runner_up) = runner_up else { return "The only ready task.".to_owned() };
    let urgency = next.urgency.unwrap_or_default();
    if next.urgency > runner_up.urgency {
        let is_inherited = urgency > next.task.priority.unwrap_or_default();
        let source = if is_inherited { ", inherited from a task that waits for it" } else { "" };
        format!("Highest priority among the ready tasks: {urgency}{source}.")
    } else if next.task.order != runner_up.task.order {
        format!("Lowest order among the ready tasks of {urgency} priority.")
    } else {
        format!("Oldest of the ready tasks of {urgency} priority.")
    }
}

fn why_nothing(workflow: &Workflow, counts: &Counts) -> &'static str {
    if workflow.archived {
        "This workflow is archived."
    } else if counts.total() == 0 {
        "This workflow has no tasks yet. Add some."
    } else if counts.is_complete() {
        "All tasks are finished."
    } else if counts.of(Status::Pending) == 0 {
        "No task is ready: all that is left is in flight."
    } else {
        "No task is ready: the pending tasks wait for those in flight."
    }
}
