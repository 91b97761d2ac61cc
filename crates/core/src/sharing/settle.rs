//! Settles a conflict, by an ordinary change that can be undone.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::check::check;
use super::context::save_in_project;
use super::record::{Key, get, overlaid, put, uuid_in, value_of};
use crate::caller::Caller;
use crate::context::{add_to_output, checked_item};
use crate::db::{Outcome, Store, Writer};
use crate::model::{
    Action, Body, Conflict, ConflictKind, Entity, Error, NotFound, Output, Refusal, Result, Task,
    Workflow, record_from,
};
use crate::ops::insert_dependency;
use crate::project::KeptPaths;
use crate::rules::{TaskFields, move_by_hand, refuse_cycle, write_in};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Settlement {
    /// The plan stays as it is.
    Keep,
    /// The losing value replaces the field, or its link is made. A second output joins the first.
    /// What was written on a deleted task becomes a new task.
    Take,
}

pub fn settle_conflict(
    store: &mut Store,
    workflow: &str,
    conflict: &str,
    settlement: Settlement,
) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::SettleConflict, |writer, workflow| {
        let mut open = writer.conflicts(workflow.uuid)?.into_iter();
        let conflict = open
            .find(|open| open.id() == conflict.trim())
            .ok_or_else(|| NotFound::SettledAlready { id: conflict.to_owned() })?;
        if settlement == Settlement::Take {
            take(writer, workflow, &conflict)?;
        }
        writer.delete(&conflict)
    })
}

fn nothing_to_take() -> Error {
    Refusal::NothingToTake.into()
}

/// A conflict may have come from the remote, so its fields pass the same checks as any that arrive.
fn take(writer: &mut Writer, workflow: &Workflow, conflict: &Conflict) -> Result<()> {
    let (key, lost) = (Key::new(conflict.entity, conflict.record), &conflict.lost);
    match (conflict.kind, conflict.entity) {
        _ if !conflict.view(writer.rows(), workflow)?.can_take => Err(nothing_to_take()),
        (_, Entity::SharedItem) => {
            let body = serde_json::from_value(value_of(lost, "body").clone()).ok();
            let body = body.and_then(|body: Body| body.portable(&conflict.name));
            let (name, body) = checked_item(&conflict.name, &body.ok_or_else(nothing_to_take)?)?;
            save_in_project(writer, workflow, name, body)
        }
        (ConflictKind::Deleted, _) => add_as_task(writer, conflict),
        (ConflictKind::FinishedTwice, _) => {
            let second: Output =
                record_from(key.uuid, lost.clone()).map_err(|_| nothing_to_take())?;
            let task = conflict.task.ok_or_else(nothing_to_take)?;
            add_to_output(writer, task, second)
        }
        (_, Entity::Dependency) => {
            let ends = [Some(key.uuid), uuid_in(lost, "depends_on")].map(|end| {
                let task = end.map(|end| writer.task_if_present(end)).transpose()?.flatten();
                task.filter(|task| task.workflow == workflow.uuid).ok_or_else(nothing_to_take)
            });
            let [task, depends_on] = ends;
            let waiting = insert_dependency(writer, workflow, task?.id, depends_on?.id)?;
            refuse_cycle(writer.rows(), waiting)
        }
        (_, Entity::Task | Entity::Group | Entity::Workflow | Entity::Output) => {
            set_fields(writer, key, conflict)
        }
        _ => Err(nothing_to_take()),
    }
}

fn set_fields(writer: &mut Writer, key: Key, conflict: &Conflict) -> Result<()> {
    let now = get(writer, key)?.ok_or_else(nothing_to_take)?;
    if let (Entity::Task, Value::String(status)) = (key.entity, value_of(&conflict.lost, "status"))
    {
        return move_by_hand(writer, &[writer.task(key.uuid)?], status.parse()?);
    }
    let then = overlaid(now.clone(), &conflict.lost);
    let parent = uuid_in(&conflict.lost, "parent");
    let is_sound = check(writer, key, Some(&now), Some(&then)).is_ok()
        && parent.map_or(Ok(true), |parent| writer.is_task_of(writer.workflow, parent))?;
    if !is_sound {
        return Err(nothing_to_take());
    }
    put(writer, key, Some(then))?;
    refuse_cycle(writer.rows(), parent.and(key.task()))
}

/// What is deleted stays deleted, so this is a new task with a new id.
fn add_as_task(writer: &mut Writer, conflict: &Conflict) -> Result<()> {
    let mut written = conflict.lost.clone();
    let remarks = written.shift_remove("text").unwrap_or_default();
    written.extend([("remarks".to_owned(), remarks)]);
    written.entry("name").or_insert_with(|| conflict.name.clone().into());
    let fields: TaskFields =
        serde_json::from_value(written.into()).map_err(|_| nothing_to_take())?;
    let output: Output =
        record_from(conflict.record, conflict.lost.clone()).map_err(|_| nothing_to_take())?;

    let id = writer.reserve_task_ids(conflict.workflow, 1)?[0];
    let mut task = Task::blank(conflict.workflow, id, writer.now);
    // Two people who take one conflict then make one task.
    if !writer.has_task(conflict.uuid)? {
        task.uuid = conflict.uuid;
    }
    (task.group, task.parent) = former_place(writer, conflict)?;
    fields.apply(&Caller::person(None), &mut task, &KeptPaths::default(), writer.now)?;
    writer.insert(&task)?;
    if output == Output::default() { Ok(()) } else { add_to_output(writer, task.uuid, output) }
}

/// The deleted task's group and parent, as the losing side had them, where they can still take it.
fn former_place(writer: &Writer, conflict: &Conflict) -> Result<(Option<Uuid>, Option<Uuid>)> {
    let (task, workflow) = (conflict.task.unwrap_or(conflict.record), conflict.workflow);
    let last = writer.last_entry_naming(workflow, task)?;
    let removed = last.map(|entry| entry.removed::<Task>(Entity::Task)).transpose()?;
    let deleted = removed.into_iter().flatten().find(|deleted| deleted.uuid == task);
    let (group, parent) = deleted.map_or((None, None), |deleted| (deleted.group, deleted.parent));
    let group = writer.group(uuid_in(&conflict.lost, "group").or(group))?;
    let parent = uuid_in(&conflict.lost, "parent").or(parent);
    let parent = parent.map(|parent| writer.task_if_present(parent)).transpose()?.flatten();
    Ok((
        group.filter(|group| group.workflow == workflow).map(|group| group.uuid),
        parent.filter(|it| it.workflow == workflow && !it.status.is_finished()).map(|it| it.uuid),
    ))
}
