//! The times in which tasks waited for the person.

use std::collections::HashMap;

use uuid::Uuid;
use workflow_base::Timestamp;

use crate::db::{Rows, StatusField};
use crate::model::{Entity, Result, Status, Workflow};
use crate::rules::Snapshot;

/// A time in which a task was blocked or in review.
pub(crate) struct Wait {
    pub start: Timestamp,
    pub end: Option<Timestamp>,
}

pub(crate) fn pauses_in(
    rows: Rows,
    workflow: &Workflow,
    plan: &Snapshot,
) -> Result<HashMap<Uuid, Vec<Wait>>> {
    let status_in = |fields: &Option<StatusField>| -> Option<Status> {
        fields.as_ref()?.status.as_ref()?.parse().ok()
    };
    let mut all: HashMap<Uuid, Vec<Wait>> = HashMap::new();
    for task in plan.nodes.iter().map(|node| &node.task) {
        let imported = task.origin.iter().flat_map(|origin| &origin.pauses);
        for pause in imported.filter_map(|pause| Some(Wait { start: pause.start?, end: pause.end }))
        {
            all.entry(task.uuid).or_default().push(pause);
        }
    }
    for (at, changes) in rows.changes_around_pauses(workflow.uuid)? {
        for change in changes.iter().filter(|change| change.entity == Entity::Task) {
            let Some(status) = status_in(&change.after) else { continue };
            let pauses = all.entry(change.uuid).or_default();
            let is_paused = matches!(status, Status::Blocked | Status::Review);
            let was_finished = status_in(&change.before).is_some_and(Status::is_finished);
            match pauses.last_mut() {
                // It was imported, or brought back, in the middle of a pause.
                Some(Wait { end: None, .. }) if is_paused && change.before.is_none() => {}
                // An approval was undone, and nobody worked in between.
                Some(last) if is_paused && was_finished => last.end = None,
                last => {
                    if let Some(last) = last {
                        last.end.get_or_insert(at);
                    }
                    pauses.extend(is_paused.then_some(Wait { start: at, end: None }));
                }
            }
        }
    }
    Ok(all)
}
