//! Applies changes backwards, and refuses where the plan has since moved on.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::Value;
use uuid::Uuid;

use super::obstacle::{Obstacle, refuse};
use crate::caller::Caller;
use crate::db::{Record, Writer};
use crate::model::{
    Change, Dependency, Entity, Fields, Group, Item, Note, NoteKind, Result, Setting, Status, Task,
    fields_of, record_from, record_in,
};
use crate::project::Project;
use crate::rules::{
    refuse_cycle, remember_who_left, warn_if_claimed_elsewhere, warn_of_started_dependents,
};

/// Fails, naming the record, unless `holds`.
fn require(writer: &Writer, holds: bool, entity: Entity, uuid: Uuid) -> Result<()> {
    if holds { Ok(()) } else { refuse(writer, entity, uuid, Obstacle::Whole) }
}

fn require_task(writer: &Writer, task: Uuid) -> Result<()> {
    require(writer, writer.has_task(task)?, Entity::Task, task)
}

/// The record as it was before `change`, provided that `now` is what the change left.
fn as_before<R: Record + DeserializeOwned>(
    writer: &Writer,
    change: &Change,
    now: Option<&R>,
) -> Result<Option<R>> {
    let mut fields = now.map(fields_of).transpose()?.unwrap_or_default();
    let is_as_left = match (&change.before, &change.after) {
        (_, None) => now.is_none(),
        (None, after) => Change::between(change.entity, change.uuid, None, now)?.after == *after,
        (_, Some(after)) => after.iter().all(|(name, value)| fields.get(name) == Some(value)),
    };
    if !is_as_left {
        return refuse(
            writer,
            change.entity,
            change.uuid,
            Obstacle::Fields(&differing(change, &fields)),
        );
    }
    let Some(before) = &change.before else { return Ok(None) };
    fields.extend(before.clone());
    record_from(change.uuid, fields).map(Some)
}

/// The fields that are no longer as `change` left them.
fn differing<'a>(change: &Change, now: &'a Fields) -> Vec<&'a str> {
    let differs = |(name, value): &(&String, &Value)| {
        let left = change.after.as_ref().and_then(|after| after.get(*name));
        left.map_or(change.before.is_none() && !value.is_null(), |left| left != *value)
    };
    now.iter().filter(differs).map(|(name, _)| name.as_str()).collect()
}

/// For a record that has to fit in with no other.
fn revert<R: Record + DeserializeOwned>(
    writer: &mut Writer,
    change: &Change,
    now: Option<R>,
) -> Result<()> {
    let then = as_before(writer, change, now.as_ref())?;
    writer.replace(now.as_ref(), then.as_ref())
}

/// What can be checked only once every change of an entry is reversed.
#[derive(Default)]
pub(super) struct Reversal {
    /// Each task as it was just before the reversal touched it.
    edited: Vec<Task>,
    relinked: Vec<Uuid>,
    removed: Vec<Uuid>,
    /// An item went back to the workflow itself, as opposed to a project.
    restores_own_context: bool,
    /// Those that the entry itself changes, which are no obstacle to one another.
    notes: HashSet<Uuid>,
}

impl Reversal {
    pub(super) fn run(writer: &mut Writer, changes: &[Change]) -> Result<()> {
        let notes = changes.iter().filter(|change| change.entity == Entity::Note);
        let mut reversal = Self { notes: notes.map(|note| note.uuid).collect(), ..Self::default() };
        changes.iter().rev().try_for_each(|change| reversal.reverse(writer, change))?;
        reversal.finish(writer)
    }

    fn reverse(&mut self, writer: &mut Writer, change: &Change) -> Result<()> {
        match change.entity {
            Entity::Task => self.task(writer, change),
            Entity::Dependency => self.dependency(writer, change),
            Entity::Note => note(writer, change, &self.notes),
            Entity::Group => group(writer, change),
            Entity::ContextItem => {
                let item = context_item(writer, change)?;
                self.restores_own_context |= item.is_some_and(|item| item.owner == writer.workflow);
                Ok(())
            }
            Entity::Project => project(writer, change),
            Entity::Workflow => revert(writer, change, writer.workflow(change.uuid)?),
            Entity::Output => {
                require_task(writer, change.uuid)?;
                revert(writer, change, writer.output(change.uuid)?)
            }
            Entity::Setting => {
                let name = Setting::name_in_history(change.uuid);
                revert(writer, change, writer.stored_setting(&name)?)
            }
            Entity::Conflict => revert(writer, change, writer.conflict(change.uuid)?),
            // It follows the project's item by itself.
            Entity::SharedItem | Entity::Unknown => Ok(()),
        }
    }

    fn task(&mut self, writer: &mut Writer, change: &Change) -> Result<()> {
        let now = writer.task_if_present(change.uuid)?;
        let Some(mut then) = as_before(writer, change, now.as_ref())? else {
            return now.map_or(Ok(()), |now| self.remove_task(writer, &now));
        };
        if let Some(group) = then.group {
            require(writer, writer.group(then.group)?.is_some(), Entity::Group, group)?;
        }
        // Undoing a takeover must not credit its work to the agent that it was taken from.
        let changes_finisher = now.as_ref().is_some_and(|now| {
            now.status == then.status
                && now.status.is_finished()
                && now.holder.as_ref().zip(then.holder.as_ref()).is_some_and(|(a, b)| a != b)
        });
        require(writer, !changes_finisher, Entity::Task, then.uuid)?;
        if matches!(then.status, Status::Pending | Status::Deferred) {
            // It may have been claimed since, and have come back to the status that was left.
            then.move_to(then.status, writer.now);
        }
        if then.parent.is_some() && now.as_ref().is_none_or(|now| now.parent != then.parent) {
            self.relinked.push(then.uuid);
        }
        writer.put(now.as_ref(), &then)?;
        self.edited.extend(now);
        Ok(())
    }

    fn remove_task(&mut self, writer: &mut Writer, task: &Task) -> Result<()> {
        if let Some(dependent) = writer.dependents_of(task.uuid)?.first() {
            return refuse(writer, Entity::Task, dependent.uuid, Obstacle::HangsOn(task.uuid));
        }
        let notes = writer.notes(task.uuid)?;
        let is_bare = notes.iter().all(|note| note.kind == NoteKind::Left)
            && writer.output(task.uuid)?.is_none()
            && writer.dependencies_of(task.uuid)?.is_empty();
        require(writer, is_bare, Entity::Task, task.uuid)?;
        notes.iter().try_for_each(|note| writer.delete(note))?;
        self.removed.push(task.uuid);
        writer.delete(task)
    }

    /// One that is already as it was needs nothing.
    fn dependency(&mut self, writer: &mut Writer, change: &Change) -> Result<()> {
        let edge: Dependency = record_in(change)?;
        match (change.before.is_some(), writer.has_dependency(edge)?) {
            (true, false) => {
                require_task(writer, edge.task)?;
                require_task(writer, edge.depends_on)?;
                self.relinked.push(edge.task);
                writer.insert(&edge)
            }
            (false, true) => writer.delete(&edge),
            _ => Ok(()),
        }
    }

    fn finish(mut self, writer: &mut Writer) -> Result<()> {
        if self.restores_own_context {
            // Once a workflow has a project, only the project's context is read.
            let has_project =
                writer.workflow(writer.workflow)?.is_some_and(|w| w.project.is_some());
            require(writer, !has_project, Entity::Workflow, writer.workflow)?;
        }
        for task in self.removed {
            if let Some(orphan) = writer.some_subtasks(task)?.first() {
                return refuse(writer, Entity::Task, orphan.uuid, Obstacle::HangsOn(task));
            }
        }
        let mut present = Vec::new();
        for task in self.relinked {
            let Some(task) = writer.task_if_present(task)? else { continue };
            task.parent.map_or(Ok(()), |parent| require_task(writer, parent))?;
            present.push(task.uuid);
        }
        refuse_cycle(writer.rows(), present)?;

        // The first state of each task is the one that stood before the reversal.
        self.edited.sort_by_key(|task| task.uuid);
        self.edited.dedup_by_key(|task| task.uuid);
        for before in &self.edited {
            let Some(after) = writer.task_if_present(before.uuid)? else { continue };
            if before.status.is_finished() && !after.status.is_finished() {
                warn_of_started_dependents(writer, before)?;
            }
            if before.holder != after.holder && !before.status.is_finished() {
                warn_if_claimed_elsewhere(writer, &Caller::person(None), before)?;
                remember_who_left(writer, before)?;
            }
        }
        Ok(())
    }
}

/// Notes are never edited. One that comes back takes a new number if its own is in use.
fn note(writer: &mut Writer, change: &Change, alongside: &HashSet<Uuid>) -> Result<()> {
    let mut note: Note = record_in(change)?;
    require_task(writer, note.task)?;
    let notes = writer.notes(note.task)?;
    let stored = notes.iter().find(|other| other.uuid == note.uuid);
    // Questions and replies make sense only in their order, so they are reversed from the end.
    let is_exchange = |note: &Note| !matches!(note.kind, NoteKind::Checkpoint | NoteKind::Left);
    let number = stored.unwrap_or(&note).number;
    let mut later =
        notes.iter().filter(|other| !alongside.contains(&other.uuid) && other.number >= number);
    require(writer, !(is_exchange(&note) && later.any(is_exchange)), Entity::Task, note.task)?;
    match (change.before.is_some(), stored) {
        (true, None) => {
            if notes.iter().any(|other| other.number == note.number) {
                note.number = notes.last().map_or(1, |last| last.number + 1);
            }
            writer.insert(&note)
        }
        (false, Some(stored)) => writer.delete(stored),
        _ => Ok(()),
    }
}

fn group(writer: &mut Writer, change: &Change) -> Result<()> {
    let now = writer.group(Some(change.uuid))?;
    let then: Option<Group> = as_before(writer, change, now.as_ref())?;
    let fits = match &then {
        Some(then) => {
            let namesake = writer.group_with_name(then.workflow, &then.name)?;
            namesake.is_none_or(|other| other.uuid == then.uuid)
        }
        None => writer.counts(change.uuid)?.total() == 0,
    };
    require(writer, fits, Entity::Group, change.uuid)?;
    writer.replace(now.as_ref(), then.as_ref())
}

/// Returns the item as it now is.
fn context_item(writer: &mut Writer, change: &Change) -> Result<Option<Item>> {
    let now = writer.context_item_with_uuid(change.uuid)?;
    let then: Option<Item> = as_before(writer, change, now.as_ref())?;
    if let Some(then) = &then
        && let Some(other) = writer.context_item(then.owner, then.body.kind(), &then.name)?
    {
        require(writer, other.uuid == then.uuid, Entity::ContextItem, other.uuid)?;
    }
    writer.replace(now.as_ref(), then.as_ref()).map(|()| then)
}

/// A project that was made stays: other workflows may have joined it, and an empty one shows
/// nowhere.
fn project(writer: &mut Writer, change: &Change) -> Result<()> {
    if change.before.is_none() {
        return Ok(());
    }
    let now = writer.project(Some(change.uuid))?;
    let then: Option<Project> = as_before(writer, change, now.as_ref())?;
    for folder in then.iter().flat_map(|then| &then.folders) {
        let is_free = writer.project_at(folder)?.is_none_or(|other| other == change.uuid);
        require(writer, is_free, Entity::Project, change.uuid)?;
    }
    writer.replace(now.as_ref(), then.as_ref())
}
