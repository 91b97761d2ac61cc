//! Undo and redo. Each is a new entry, which reverses the latest of those about one change.

mod obstacle;
mod reverse;

use workflow_base::wording::quote;

use self::obstacle::{Obstacle, overtaken, refuse};
use self::reverse::Reversal;
use crate::caller::Caller;
use crate::db::{Outcome, Store, Writer};
use crate::model::{Action, Cause, Change, Code, Entity, Entry, Error, Result, Workflow};
use crate::rules::refuse_archived;

/// Takes back the change at `position`, whoever made it. It is refused, with the reason, if a
/// later change builds on it. A workflow's creation is undone by archiving it. An import
/// is taken back from all of its workflows.
pub fn undo(store: &mut Store, position: i64) -> Result<Outcome<()>> {
    reverse_change(store, position, Action::Undo)
}

/// Makes again the change at `position`, which was undone.
pub fn redo(store: &mut Store, position: i64) -> Result<Outcome<()>> {
    reverse_change(store, position, Action::Redo)
}

fn reverse_change(store: &mut Store, position: i64, action: Action) -> Result<Outcome<()>> {
    store.write(&Caller::person(None), action, |writer| {
        let original = writer.entry_at(position)?.ok_or_else(|| {
            let reason = format!("The history has no change {position}. Pick one from it.");
            Error::new(Code::NotFound, reason)
        })?;
        let latest = writer.last_reversal_of(position)?;
        match original.next_reversal(latest.as_ref().map(|entry| entry.action)) {
            Some(next) if next == action => {}
            Some(_) => {
                let reason = "That has been done already.";
                return Err(Error::new(Code::Conflict, reason).because(Cause::AlreadyThatWay));
            }
            None => {
                let reason = "This entry cannot be reversed.";
                return Err(Error::invalid(reason).because(Cause::Irreversible));
            }
        }
        let lead = original.changes.first().map(Change::about);
        let (entity, uuid) = lead.unwrap_or((Entity::Workflow, original.workflow));
        let mut due = vec![(position, latest.unwrap_or(original))];
        for other in writer.entries_beside(position)? {
            let latest = writer.last_reversal_of(other.position)?;
            if other.next_reversal(latest.as_ref().map(|entry| entry.action)) == Some(action) {
                due.push((other.position, latest.unwrap_or(other)));
            }
        }
        for (position, entry) in due {
            if action == Action::Redo && writer.was_imported_anew(position)? {
                let name = writer.workflow(entry.workflow)?.map(|workflow| workflow.name);
                return Err(overtaken(quote(&name.unwrap_or_default())));
            }
            writer.begin_entry_for(entry.workflow);
            writer.reverts = Some(position);
            reverse(writer, entry)?;
        }
        if writer.has_changes() { Ok(()) } else { refuse(writer, entity, uuid, Obstacle::Whole) }
    })
}

fn reverse(writer: &mut Writer, mut entry: Entry) -> Result<()> {
    let is_import = entry.action == Action::Import;
    let mut own_changes = entry.changes.iter().filter(|change| change.entity == Entity::Workflow);
    if let Some(workflow) = &writer.workflow(entry.workflow)? {
        // Erasing it would take its history and its id counters along.
        if own_changes.clone().any(|change| change.before.is_none()) {
            if !is_import {
                refuse_archived(workflow)?;
            }
            writer.update(workflow, &Workflow { archived: true, ..workflow.clone() })?;
            // What it gave its project would outlast the archiving.
            let is_projects = |change: &Change| change.refers_to("owner") != Some(workflow.uuid);
            entry.changes.retain(|c| c.entity == Entity::ContextItem && is_projects(c));
        } else if !own_changes.any(|change| change.touches("archived")) {
            refuse_archived(workflow)?;
        }
    }
    // The outlines that a completion made are of files that stay as they are.
    if entry.action == Action::CompleteTask {
        entry.changes.retain(|change| change.entity != Entity::ContextItem);
    }
    Reversal::run(writer, &entry.changes)
}
