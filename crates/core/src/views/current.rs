//! Where a workflow stands: what is in flight, what comes next, and why.

use super::in_flight::{InFlight, describe_in_flight};
use crate::caller::Caller;
use crate::context::{Briefing, DEFAULT_BRIEFING_TOKENS, TaskView, brief};
use crate::db::{Rows, Store};
use crate::evidence::notice_of_unmerged;
use crate::model::{Notice, Progress, Result, Scheduled, Status, TaskId, TaskLink, Workflow};
use crate::project::Disk;
use crate::rules::{first_two, why_nothing, workflow_to_read};

/// Where a workflow stands. `T` is how much is told of the next task, and `F` of those in flight.
#[derive(Debug, Clone)]
pub struct Current<T, F> {
    pub workflow_id: String,
    pub feature_name: String,
    pub progress: Progress,
    /// Started and not finished, other than a lapsed task that is offered as next.
    pub in_flight: Vec<F>,
    pub offer: Offer<T>,
}

#[derive(Debug, Clone)]
pub enum Offer<T> {
    Next { task: T, reason: Notice },
    Nothing { why: Vec<Notice> },
}

/// The next task with its briefing. It only reads.
pub fn current_task(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
) -> Result<Current<Briefing, InFlight>> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let brief = |next: &Scheduled| {
            brief(
                rows,
                &Disk::beside(store),
                caller,
                &workflow,
                &next.task,
                DEFAULT_BRIEFING_TOKENS,
            )
        };
        current(rows, &Disk::beside(store), &workflow, brief, |tasks| {
            describe_in_flight(rows, tasks)
        })
    })
}

/// The same choice as [`current_task`], without gathering any context.
pub fn current_task_alone(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
) -> Result<Current<TaskView, TaskId>> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let view = |next: &Scheduled| TaskView::of(rows, &next.task);
        current(rows, &Disk::beside(store), &workflow, view, |tasks| Ok(TaskLink::ids(tasks)))
    })
}

fn current<T, F>(
    rows: Rows,
    disk: &Disk,
    workflow: &Workflow,
    tell: impl Fn(&Scheduled) -> Result<T>,
    describe: impl Fn(&[TaskLink]) -> Result<Vec<F>>,
) -> Result<Current<T, F>> {
    let counts = rows.counts(workflow.uuid)?;
    let mut in_flight = rows.tasks_in_flight(workflow.uuid)?;
    let offered = first_two(rows, workflow)?;
    let offer = match offered.first() {
        Some(next) => {
            in_flight.retain(|task| task.id != next.task.id);
            Offer::Next { task: tell(next)?, reason: reason(next, offered.get(1)) }
        }
        None => {
            let unmerged = counts.is_complete().then(|| notice_of_unmerged(rows, disk, workflow));
            let why = why_nothing(rows, workflow, &counts)?.into_iter();
            Offer::Nothing { why: why.chain(unmerged.transpose()?.flatten()).collect() }
        }
    };
    Ok(Current {
        workflow_id: workflow.id(),
        feature_name: workflow.name.clone(),
        progress: counts.progress(),
        in_flight: describe(&in_flight)?,
        offer,
    })
}

fn reason(next: &Scheduled, runner_up: Option<&Scheduled>) -> Notice {
    let priority = next.urgency.unwrap_or_default();
    match runner_up {
        _ if next.task.status == Status::InProgress => Notice::Lapsed,
        None => Notice::OnlyReady,
        Some(other) if next.urgency > other.urgency => {
            let is_inherited = priority > next.task.priority.unwrap_or_default();
            Notice::HighestPriority { priority, is_inherited }
        }
        Some(other) if next.task.order != other.task.order => Notice::LowestOrder(priority),
        Some(_) => Notice::Oldest(priority),
    }
}
