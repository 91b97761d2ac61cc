//! Chooses the next task, and says why.

use super::{Scheduled, TaskLink};
use crate::claims::{InFlight, describe_in_flight, first_lapsed};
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
    /// Started and not finished, other than a lapsed task that is offered as next.
    pub in_flight: Vec<TaskLink>,
    /// The same with their agents and checkpoints. [`Store::current_task_alone`] leaves it empty.
    pub claims: Vec<InFlight>,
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
            let current = current(rows, &workflow, |next| {
                brief(rows, caller, &workflow, &next.task, DEFAULT_BRIEFING_TOKENS)
            })?;
            Ok(Current { claims: describe_in_flight(rows, &current.in_flight)?, ..current })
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
    let mut in_flight = rows.tasks_in_flight(workflow.uuid)?;
    let offered = first_two(rows, workflow)?;
    let offer = match offered.first() {
        Some(next) => {
            in_flight.retain(|task| task.id != next.task.id);
            Offer::Next { task: tell(next)?, reason: reason(next, offered.get(1)) }
        }
        None => Offer::Nothing { why: why_nothing(rows, workflow, &counts)? },
    };
    Ok(Current {
        workflow_id: workflow.id(),
        feature_name: workflow.name.clone(),
        progress: counts.progress(),
        in_flight,
        claims: Vec::new(),
        offer,
    })
}

/// A lapsed task alone, or else the first ready task and its runner-up.
fn first_two(rows: Rows, workflow: &Workflow) -> Result<Vec<Scheduled>> {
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

fn reason(next: &Scheduled, runner_up: Option<&Scheduled>) -> String {
    if next.task.status == Status::InProgress {
        return "It was started, and its agent has stopped. Claim it to carry on.".to_owned();
    }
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
