//! The log of every change: who, when, and enough to replay and to reverse it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;
use workflow_base::Timestamp;

use super::{Actor, Result, short_id};

/// One committed write.
#[derive(Debug, Clone)]
pub struct Entry {
    /// Orders the entries of one store.
    pub position: i64,
    pub uuid: Uuid,
    pub at: Timestamp,
    pub actor: Actor,
    /// The agent's handle, where the call showed which agent it came from.
    pub handle: Option<String>,
    pub workflow: Uuid,
    pub action: Action,
    /// The position of the entry that an undo or a redo is about.
    pub reverts: Option<i64>,
    /// Apply in order to replay; swap `before` and `after` and go backwards to reverse.
    pub changes: Vec<Change>,
    /// The git name of whoever made it, if a sync brought it.
    pub person: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    CreateWorkflow,
    OpenSample,
    EditWorkflow,
    ArchiveWorkflow,
    AddTasks,
    EditTask,
    DeleteTask,
    CompleteTask,
    GroupTasks,
    SaveContext,
    ClaimTask,
    /// Reverses a claim whose request was cancelled.
    WithdrawClaim,
    UpdateProgress,
    Answer,
    Approve,
    SendBack,
    /// Belongs to no workflow: its entry's is the nil UUID.
    ChangeSetting,
    EditGroup,
    DuplicateWorkflow,
    /// Adds dependencies and groups that a review suggested.
    ApplyReview,
    /// It has an entry for each workflow that it changed. They are undone together.
    Import,
    /// A teammate's copy of this entry holds the workflow as it was when it was shared. The
    /// sharer's own has no changes.
    Share,
    /// What a sync did to this store's own changes, to put them after the team's. Only the conflicts
    /// that it raises are told.
    Merge,
    SettleConflict,
    Undo,
    Redo,
    /// All that is left of an erased workflow. It has no changes.
    PurgeWorkflow,
    /// The entries before it are the backup's. It has no changes, and belongs to no workflow.
    RestoreBackup,
    /// It has no changes, and is not published.
    StopSharing,
    /// Mended a remote's log. It has no changes, and is not published.
    RepairLog,
    /// An agent goes on without the answer that it asked for.
    WithdrawQuestion,
    /// It has an entry in each of the two workflows. They are undone together.
    MoveTask,
    /// Written by a newer release.
    #[serde(other)]
    Unknown,
}

impl Action {
    /// Whether it shows that its workflow is the one being worked on.
    pub(crate) fn is_work(self) -> bool {
        matches!(
            self,
            Self::ClaimTask | Self::UpdateProgress | Self::WithdrawQuestion | Self::CompleteTask
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entity {
    Project,
    Workflow,
    Group,
    Task,
    /// Its UUID is that of the task that waits.
    Dependency,
    /// Its UUID is that of its task.
    Output,
    ContextItem,
    /// A checkpoint, a question, an answer, a hold or a comment.
    Note,
    Setting,
    /// A context item as a shared workflow has it.
    SharedItem,
    Conflict,
    /// Written by a newer release.
    #[serde(other)]
    Unknown,
}

pub type Fields = Map<String, Value>;

/// A record that was made (no `before`), removed (no `after`) or edited. An edit holds only
/// the fields that differ. An empty field is null in an edit and left out elsewhere.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub entity: Entity,
    pub uuid: Uuid,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Fields>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Fields>,
}

impl Change {
    pub(crate) fn between<R: Serialize>(
        entity: Entity,
        uuid: Uuid,
        before: Option<&R>,
        after: Option<&R>,
    ) -> Result<Self> {
        let mut before = before.map(fields_of).transpose()?;
        let mut after = after.map(fields_of).transpose()?;
        match (&mut before, &mut after) {
            (Some(before), Some(after)) => {
                // One type's fields come in one order, so none has to be looked up.
                let pairs = std::mem::take(before).into_iter().zip(std::mem::take(after));
                (*before, *after) = pairs.filter(|(old, new)| old != new).unzip();
            }
            (whole, None) | (None, whole) => {
                *whole = whole.take().map(|fields| {
                    let kept = fields.into_iter().filter(|(k, v)| k != "uuid" && !v.is_null());
                    // By way of a list, the map has no spare room. An import holds one a record.
                    Vec::from_iter(kept).into_iter().collect()
                });
            }
        }
        Ok(Self { entity, uuid, before, after })
    }

    /// The UUID in one of its record's fields.
    pub(crate) fn refers_to(&self, field: &str) -> Option<Uuid> {
        self.after.as_ref().or(self.before.as_ref())?.get(field)?.as_str()?.parse().ok()
    }

    pub(crate) fn touches(&self, field: &str) -> bool {
        [&self.before, &self.after].into_iter().flatten().any(|fields| fields.contains_key(field))
    }
}

/// Every field of a record, with empty ones as null.
pub(crate) fn fields_of(record: &impl Serialize) -> Result<Fields> {
    let Value::Object(mut fields) = serde_json::to_value(record)? else {
        unreachable!("records are structs");
    };

    for value in fields.values_mut() {
        if value.as_str() == Some("") || value.as_array().is_some_and(Vec::is_empty) {
            *value = Value::Null;
        }
    }
    Ok(fields)
}

pub(crate) fn record_from<R: DeserializeOwned>(uuid: Uuid, mut fields: Fields) -> Result<R> {
    fields.retain(|_, value| !value.is_null());
    fields.insert("uuid".into(), uuid.to_string().into());
    Ok(serde_json::from_value(fields.into())?)
}

/// The record that a change made or removed.
pub(crate) fn record_in<R: DeserializeOwned>(change: &Change) -> Result<R> {
    let fields: Option<&Fields> = change.before.as_ref().or(change.after.as_ref());
    record_from(change.uuid, fields.cloned().unwrap_or_default())
}

/// An entry without its changes, which can be large.
#[derive(Debug, Clone)]
pub struct Mark {
    pub position: i64,
    pub at: Timestamp,
    pub is_by_person: bool,
    /// `None` for a change to the whole store.
    pub workflow_id: Option<String>,
    pub action: Action,
}

impl Entry {
    /// The records of one kind that this entry made, as they were then.
    pub(crate) fn made<R: DeserializeOwned>(&self, entity: Entity) -> Result<Vec<R>> {
        let made = self.changes.iter().filter(|c| c.entity == entity && c.before.is_none());
        made.map(record_in).collect()
    }

    /// Those that it removed.
    pub(crate) fn removed<R: DeserializeOwned>(&self, entity: Entity) -> Result<Vec<R>> {
        let removed = self.changes.iter().filter(|c| c.entity == entity && c.after.is_none());
        removed.map(record_in).collect()
    }

    /// The id by which callers know this entry's workflow.
    pub fn workflow_id(&self) -> String {
        short_id(self.workflow)
    }

    /// `Undo` or `Redo`, given the latest of them. `None` for what cannot be reversed.
    pub(crate) fn next_reversal(&self, latest: Option<Action>) -> Option<Action> {
        let is_known = self.changes.iter().all(|change| change.entity != Entity::Unknown);
        let is_own = self.person.is_none() && self.action != Action::Merge;
        let can_be_reversed =
            is_known && is_own && self.reverts.is_none() && !self.changes.is_empty();
        can_be_reversed.then_some(match latest {
            Some(Action::Undo) => Action::Redo,
            _ => Action::Undo,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub(crate) fn of(action: Action) -> Option<Self> {
        match action {
            Action::Undo => Some(Self::Undo),
            Action::Redo => Some(Self::Redo),
            _ => None,
        }
    }
}

pub(crate) type RequestDigest = [u8; 16];
