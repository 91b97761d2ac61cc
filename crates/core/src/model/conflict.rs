//! What a merge could not keep in the plan. It is shared like any record, so whoever sees it first
//! can settle it for all.

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::Timestamp;

use super::{Entity, Fields, TaskId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum ConflictKind {
    /// Two people set one field, and the one whose change reached the remote first has it.
    Field,
    /// A dependency or a parent that would have closed a cycle.
    Cycle,
    /// An edit of something that another person deleted.
    Deleted,
    FinishedTwice,
    /// A copy of this store's file gave out the same id first.
    Renumbered,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conflict {
    pub uuid: Uuid,
    pub workflow: Uuid,
    pub kind: ConflictKind,
    pub entity: Entity,
    pub record: Uuid,
    /// The task that the record is, or hangs on.
    pub task: Option<Uuid>,
    /// With `name`, it names the subject even when that is gone.
    pub task_id: Option<TaskId>,
    #[serde(default)]
    pub name: String,
    /// The record's fields, as the losing side had them.
    pub lost: Fields,
    /// Whose they were.
    pub person: String,
    pub at: Timestamp,
}
