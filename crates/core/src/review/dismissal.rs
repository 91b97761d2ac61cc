//! Suggested dependencies that the person has turned down. No review, an agent's included, offers
//! or applies them again.

use crate::db::Store;
use crate::model::{Result, TaskId};
use crate::rules::{find_task, unarchived_workflow};

/// Turns down the suggestion that `task` wait for `depends_on`, or takes that back.
pub fn set_dismissed(
    store: &mut Store,
    workflow: &str,
    task: TaskId,
    depends_on: TaskId,
    is_dismissed: bool,
) -> Result<()> {
    store.write_without_history(|rows| {
        let workflow = unarchived_workflow(rows, workflow)?;
        let uuid = |id: TaskId| find_task(rows, &workflow, &id.to_string()).map(|task| task.uuid);
        rows.set_dismissed(workflow.uuid, (uuid(task)?, uuid(depends_on)?), is_dismissed)
    })
}

/// Lets every dismissed suggestion of a workflow be made again.
pub fn forget_dismissals(store: &mut Store, workflow: &str) -> Result<()> {
    store.write_without_history(|rows| {
        rows.forget_dismissals(unarchived_workflow(rows, workflow)?.uuid)
    })
}
