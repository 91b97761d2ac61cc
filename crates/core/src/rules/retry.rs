//! Recognises a request that an agent sends again because its client gave up waiting.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use sha2::{Digest, Sha256};
use uuid::Uuid;
use workflow_base::Timestamp;

use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{
    Action, Actor, Dependency, Entity, Entry, RequestDigest, Result, Task, Workflow,
};

const WINDOW_MILLISECONDS: i64 = 5 * 60 * 1000;

/// The entry of the same request within the last five minutes, if there is one. The write in
/// progress is marked so that it can be recognised in turn. A person's requests are all meant.
pub(crate) fn earlier_attempt(
    writer: &mut Writer,
    caller: &Caller,
    action: Action,
    request: &impl Serialize,
) -> Result<Option<Entry>> {
    if caller.actor == Actor::Person {
        return Ok(None);
    }
    let project = caller.project.as_ref().map(|folder| folder.identity());
    let digest = digest_of(&(action, project, request))?;
    writer.request = Some(digest);

    let Some(entry) = writer.last_entry_for(digest)? else { return Ok(None) };

    let is_open = writer.workflow(entry.workflow)?.is_some_and(|workflow| !workflow.archived);
    Ok((is_recent(entry.at, writer.now) && is_open).then_some(entry))
}

/// It can stand for a request that is too long to be hashed under the lock.
pub(crate) fn digest_of(request: &impl Serialize) -> Result<RequestDigest> {
    let hash = Sha256::digest(serde_json::to_vec(request)?);
    Ok(std::array::from_fn(|at| hash[at]))
}

/// Whether a request made `then` could still be being retried.
pub(crate) fn is_recent(then: Timestamp, now: Timestamp) -> bool {
    (now.0 - then.0).abs() <= WINDOW_MILLISECONDS
}

/// Whether the workflow and tasks that `entry` made are still as it made them.
pub(crate) fn is_untouched(rows: Rows, entry: &Entry) -> Result<bool> {
    for workflow in entry.made::<Workflow>(Entity::Workflow)? {
        if rows.workflow(workflow.uuid)? != Some(workflow) {
            return Ok(false);
        }
    }
    let mut dependencies: HashMap<Uuid, HashSet<Uuid>> = HashMap::new();
    for edge in entry.made::<Dependency>(Entity::Dependency)? {
        dependencies.entry(edge.task).or_default().insert(edge.depends_on);
    }
    for task in entry.made::<Task>(Entity::Task)? {
        let then = dependencies.remove(&task.uuid).unwrap_or_default();
        let now: HashSet<Uuid> = rows.dependencies_of(task.uuid)?.iter().map(|t| t.uuid).collect();
        if now != then || rows.task_if_present(task.uuid)? != Some(task) {
            return Ok(false);
        }
    }
    Ok(true)
}
