//! Says what stands in the way of an undo or a redo, and whether the person can clear it.

use uuid::Uuid;

use crate::db::Writer;
use crate::model::{Cause, Change, Code, Entity, Entry, Error, Result};
use crate::views::Names;

pub(super) fn overtaken(subject: String) -> Error {
    let reason = format!("{subject} has changed since. Undo the later change first.");
    Error::new(Code::Conflict, reason).because(Cause::Overtaken { subject })
}

fn overtaken_by_teammate(subject: String) -> Error {
    let reason = format!(
        "A teammate has changed {subject} since, and only they can undo that. Edit the plan instead."
    );
    Error::new(Code::Conflict, reason).because(Cause::OvertakenByTeammate { subject })
}

/// What has happened to a record that an undo needs as it was.
pub(super) enum Obstacle<'a> {
    /// These fields differ, or it is gone.
    Fields(&'a [&'a str]),
    /// It was made or removed, or something now hangs on it.
    Whole,
    /// It hangs on this task, which is to go.
    HangsOn(Uuid),
}

/// Fails, naming the record.
pub(super) fn refuse<T>(writer: &Writer, entity: Entity, uuid: Uuid, why: Obstacle) -> Result<T> {
    let subject = Names::new(writer.rows(), writer.workflow).of(entity, uuid)?.to_string();
    let uuid = if let Obstacle::HangsOn(task) = why { task } else { uuid };
    let is_in_the_way = |change: &Change| {
        let is_whole = change.before.is_none() || change.after.is_none();
        let mut fields = change.after.iter().flat_map(|after| after.keys());
        match why {
            Obstacle::Fields(names) => {
                (change.entity, change.uuid) == (entity, uuid)
                    && (is_whole || names.iter().any(|name| change.touches(name)))
            }
            _ => {
                change.uuid == uuid && is_whole
                    || fields.any(|it| change.refers_to(it) == Some(uuid))
            }
        }
    };
    // The team's context reaches a project through a merge's own entry.
    let is_theirs = |entry: &&Entry| entry.person.is_some() || entity == Entity::ContextItem;
    let later = writer.synced_entries_naming(uuid, writer.reverts.unwrap_or_default())?;
    match later.iter().filter(is_theirs).flat_map(|entry| &entry.changes).any(is_in_the_way) {
        true => Err(overtaken_by_teammate(subject)),
        false => Err(overtaken(subject)),
    }
}
