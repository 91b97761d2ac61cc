//! Keeps what was deleted from returning, when a repair has only the rows to go by and not the
//! commits that deleted it. The store's history still knows.

use std::collections::HashSet;

use uuid::Uuid;

use super::incoming::Incoming;
use super::record::{Key, get, shared_part};
use super::replay::RecordEdit;
use crate::db::{Rows, Writer};
use crate::model::{Change, Entity, Result, Task, record_from};

/// With the UUID of its entry.
type Removal = (Uuid, Change);

/// Oldest first, the last removal of each shared record.
fn removals(rows: Rows, workflow: Uuid) -> Result<Vec<Removal>> {
    let (mut last, mut seen) = (Vec::new(), HashSet::new());
    for (entry, change) in rows.removals(workflow)?.into_iter().rev() {
        if seen.insert(Key::of(&change)) {
            last.extend(shared_part(change).map(|change| (entry, change)));
        }
    }
    last.reverse();
    Ok(last)
}

/// What this copy has deleted, or has seen deleted.
pub(super) fn known(writer: &Writer) -> Result<Vec<Removal>> {
    let mut removals = removals(writer.rows(), writer.workflow)?;
    // The rest were brought back, here or in another workflow.
    removals.retain(|(_, change)| matches!(get(writer, Key::of(change)), Ok(None)));
    Ok(removals)
}

/// The steps that delete again what `news`, a whole log, still has for want of their entries.
pub(super) fn redo(
    writer: &Writer,
    known: Vec<Removal>,
    news: &Incoming,
) -> Result<Vec<RecordEdit>> {
    let mut steps = Vec::new();
    for (entry, change) in known {
        let key = Key::of(&change);
        if !news.ids.contains(&entry) && get(writer, key)?.is_some() {
            steps.push(RecordEdit { key, before: change.before, after: None });
        }
    }
    Ok(steps)
}

/// For a log that starts anew with `snapshot`: each deleted task is made, with nothing but its id,
/// and removed. A teammate who still has it then gets a conflict in place of bringing it back.
pub(super) fn tombstones(rows: Rows, workflow: Uuid, snapshot: &[Change]) -> Result<Vec<Change>> {
    let present: HashSet<Key> = snapshot.iter().map(Key::of).collect();
    let mut changes = Vec::new();
    for (_, removal) in removals(rows, workflow)? {
        if removal.entity != Entity::Task || present.contains(&Key::of(&removal)) {
            continue;
        }
        let mut fields = removal.before.unwrap_or_default();
        fields.insert("workflow".into(), workflow.to_string().into());
        let Task { uuid, id, created_at, .. } = record_from(removal.uuid, fields)?;
        let blank = Task { uuid, name: id.to_string(), ..Task::blank(workflow, id, created_at) };
        for (before, after) in [(None, Some(&blank)), (Some(&blank), None)] {
            changes.extend(shared_part(Change::between(Entity::Task, uuid, before, after)?));
        }
    }
    Ok(changes)
}
