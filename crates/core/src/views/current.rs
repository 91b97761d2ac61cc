//! Where a workflow stands: what is in flight, what comes next, and why.

use super::in_flight::{InFlight, describe_in_flight};
use crate::caller::Caller;
use crate::context::{Briefing, DEFAULT_BRIEFING_TOKENS, TaskView, brief};
use crate::db::{Rows, Store};
use crate::model::{Progress, Result, Scheduled, Status, TaskLink, Workflow};
use crate::rules::{first_two, why_nothing, workflow_to_read};

/// Where a workflow stands. `T` is how much is told of the next task.
#[derive(Debug, Clone)]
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

/// The next task with its briefing. It only reads.
pub fn current_task(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
) -> Result<Current<Briefing>> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let current = current(rows, &workflow, |next| {
            brief(rows, caller, &workflow, &next.task, DEFAULT_BRIEFING_TOKENS)
        })?;
        Ok(Current { claims: describe_in_flight(rows, &current.in_flight)?, ..current })
    })
}

/// The same choice as [`Store::current_task`], without gathering any context.
pub fn current_task_alone(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
) -> Result<Current<TaskView>> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        current(rows, &workflow, |next| TaskView::of(rows, &next.task))
    })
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
