//! What travels: a commit is a header and its entries, each a line of JSON. Teammates run different
//! releases, so any change to what these say needs a new [`FORMAT`].

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::Timestamp;

use super::record::{Key, uuid_in};
use crate::model::{Action, Change, Entity, Fields, Invalid, Letter, Result};

pub(super) const FORMAT: u64 = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LogHeader {
    pub format: u64,
    pub workflow: Uuid,
    /// Its place in the log, from 1. An ordinary commit on a log's branch repeats the one before.
    pub number: u64,
    /// The git name of whoever made the entries.
    pub person: String,
    /// The last that was given to a copy.
    pub letters: Letter,
    /// Set where this commit reserves that letter: a token that only the asking copy knows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reserved_by: Option<Uuid>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LogEntry {
    pub id: Uuid,
    /// For display only.
    pub at: Timestamp,
    pub action: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<LogActor>,
    pub changes: Vec<Operation>,
}

/// An agent or a person. It also stands for a task's `holder` and a note's `agent`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LogActor {
    pub person: String,
    /// A handle, `@` and a tag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// `None` for a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum OperationKind {
    Make,
    Edit,
    Remove,
}

/// It is made for the state that the log has just before it, and so needs no former values.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Operation {
    #[serde(rename = "do")]
    pub verb: OperationKind,
    pub entity: Entity,
    pub uuid: Uuid,
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    pub fields: Fields,
}

impl From<Change> for Operation {
    fn from(Change { entity, uuid, before, after }: Change) -> Self {
        let (verb, fields) = match (before, after) {
            (None, after) => (OperationKind::Make, after.unwrap_or_default()),
            (Some(_), Some(after)) => (OperationKind::Edit, after),
            (Some(mut before), None) => {
                before.retain(|name, _| Some(name.as_str()) == Key::other_field(entity));
                (OperationKind::Remove, before)
            }
        };
        Self { verb, entity, uuid, fields }
    }
}

impl Operation {
    pub(super) fn key(&self) -> Key {
        let other = Key::other_field(self.entity).and_then(|field| uuid_in(&self.fields, field));
        Key { entity: self.entity, uuid: self.uuid, other: other.unwrap_or_default() }
    }
}

/// What a teammate is told was done. An undo is just an edit there, where its original may never
/// have been seen.
pub(super) fn told_action(action: Action) -> Action {
    match action {
        Action::Undo
        | Action::Redo
        | Action::PurgeWorkflow
        | Action::RestoreBackup
        | Action::StopSharing
        | Action::RepairLog
        | Action::Unknown => Action::EditTask,
        action => action,
    }
}

pub(super) fn write_line(content: &mut Vec<u8>, line: &impl Serialize) -> Result<()> {
    serde_json::to_writer(&mut *content, line)?;
    content.push(b'\n');
    Ok(())
}

pub(super) fn read(content: &[u8]) -> Result<(LogHeader, Vec<LogEntry>), Invalid> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    // The message of a parser would quote the untrusted text.
    let unreadable = |line| move |_| Invalid::UnreadableCommit { line };
    let mut lines = content.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let Version { format } = serde_json::from_slice(first).map_err(unreadable(1))?;
    if format > FORMAT {
        return Err(Invalid::CommitTooNew { format, known: FORMAT });
    }
    let header = serde_json::from_slice(first).map_err(unreadable(1))?;
    let entries =
        lines.zip(2..).map(|(line, at)| serde_json::from_slice(line).map_err(unreadable(at)));
    Ok((header, entries.collect::<Result<_, _>>()?))
}
