//! Says what stands in the way of an undo or a redo, and whether the person can clear it.

use uuid::Uuid;

use super::names::Names;
use super::{Change, Entity, Entry};
use crate::store::Writer;
use crate::{Cause, Code, Error, Result};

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

/// Fails, naming the record. `fields` are those that differ, or none if it is in the way as a whole.
pub(super) fn refuse<T>(writer: &Writer, entity: Entity, uuid: Uuid, fields: &[&str]) -> Result<T> {
    let subject = Names::new(writer.rows(), writer.workflow).of(entity, uuid)?.to_string();
    let is_in_the_way = |change: &Change| {
        let is_removal = change.after.is_none();
        fields.is_empty()
            || (change.entity, change.uuid) == (entity, uuid)
                && (is_removal || fields.iter().any(|field| change.touches(field)))
    };
    // The team's context reaches a project through a merge's own entry.
    let is_theirs = |entry: &&Entry| entry.person.is_some() || entity == Entity::ContextItem;
    let later = writer.synced_entries_naming(uuid, writer.reverts.unwrap_or_default())?;
    match later.iter().filter(is_theirs).flat_map(|entry| &entry.changes).any(is_in_the_way) {
        true => Err(overtaken_by_teammate(subject)),
        false => Err(overtaken(subject)),
    }
}
