//! Suggested dependencies that the person has turned down. No review, an agent's included, offers
//! or applies them again.

use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Result, TaskId, Workflow};
use crate::rules::{find_task, refuse_archived, workflow_to_read};

/// Turns down the suggestion that `task` wait for `depends_on`, or takes that back.
pub fn set_dismissed(
    store: &mut Store,
    workflow: &str,
    task: TaskId,
    depends_on: TaskId,
    is_dismissed: bool,
) -> Result<()> {
    store.write_without_history(|rows| {
        let workflow = unarchived(rows, workflow)?;
        let uuid = |id: TaskId| find_task(rows, &workflow, &id.to_string()).map(|task| task.uuid);
        rows.set_dismissed(workflow.uuid, (uuid(task)?, uuid(depends_on)?), is_dismissed)
    })
}

/// Lets every dismissed suggestion of a workflow be made again.
pub fn forget_dismissals(store: &mut Store, workflow: &str) -> Result<()> {
    store.write_without_history(|rows| {
        let workflow = unarchived(rows, workflow)?;
        rows.forget_dismissals(workflow.uuid)
    })
}

fn unarchived(rows: Rows, workflow: &str) -> Result<Workflow> {
    let workflow = workflow_to_read(rows, &Caller::person(None), Some(workflow))?;
    refuse_archived(&workflow)?;
    Ok(workflow)
}
