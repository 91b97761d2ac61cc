//! Moves tasks to another workflow of their project.
//!
//! Each is removed from one history and made anew in the other, in one change, so that neither
//! workflow's log ever names a record of the other.

use std::collections::{BTreeMap, HashMap};

use uuid::Uuid;

use crate::caller::Caller;
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{
    Action, Cause, Caveat, Dependency, Error, Note, Output, Result, Status, Task, TaskId, Workflow,
    limits,
};
use crate::rules::{
    descendants, find_or_create_group, find_tasks, named_workflow, refuse_archived,
    refuse_before_review, refuse_if_on_hold, refuse_to_drop, save_task, warn_if_claimed_elsewhere,
    write_in,
};

#[derive(Debug, Clone)]
pub struct Moved {
    pub workflow_id: String,
    /// Each task's id before and after, subtasks included.
    pub task_ids: BTreeMap<TaskId, TaskId>,
    /// The links to tasks that stayed behind, in words, by the ids before the move.
    pub cut_links: Vec<String>,
    /// Of the tasks that stayed behind.
    pub unblocked: Vec<TaskId>,
}

/// The person's move, which takes any task. All or nothing.
pub fn move_tasks(
    store: &mut Store,
    from: &str,
    tasks: &[TaskId],
    to: &str,
) -> Result<Outcome<Moved>> {
    write_in(store, from, Action::MoveTask, |writer, from| {
        let (person, tasks) = (&Caller::person(None), find_tasks(writer.rows(), from, tasks)?);
        let to = destination(writer.rows(), person, from, to)?;
        let moved = relocate(writer, person, &tasks, &to)?;
        if !moved.cut_links.is_empty() {
            writer.warn_of(Caveat::LinksCut, format!("Cut: {}.", moved.cut_links.join("; ")));
        }
        Ok(moved)
    })
}

pub(super) fn destination(
    rows: Rows,
    caller: &Caller,
    from: &Workflow,
    named: &str,
) -> Result<Workflow> {
    let to = named_workflow(rows, caller, named)?;
    refuse_archived(&to)?;
    if to.project == from.project {
        return Ok(to);
    }
    let reason = format!("{} is in another project. Name a workflow of this one.", to.label());
    Err(Error::invalid(reason).because(Cause::OtherProject))
}

/// What hangs on the tasks that move.
#[derive(Default)]
struct Attachments {
    dependencies: Vec<Dependency>,
    notes: Vec<Note>,
    outputs: Vec<Output>,
}

/// Leaves the write filed under `to`.
pub(super) fn relocate(
    writer: &mut Writer,
    caller: &Caller,
    tops: &[Task],
    to: &Workflow,
) -> Result<Moved> {
    let rows = writer.rows();
    let mut tasks = BTreeMap::new();
    for top in tops.iter().filter(|top| top.workflow != to.uuid) {
        if tasks.contains_key(&top.id) {
            continue;
        }
        let below = descendants(rows, top.uuid)?.into_iter().map(|task| rows.task(task.uuid));
        let family = [Ok(top.clone())].into_iter().chain(below).collect::<Result<Vec<_>>>()?;
        refuse_to_drop(rows, caller, &family)?;
        refuse_before_review(rows, caller, top)?;
        family.iter().try_for_each(|task| refuse_if_on_hold(rows, caller, task))?;
        tasks.extend(family.into_iter().map(|task| (task.id, task)));
    }
    let total = rows.counts(to.uuid)?.total() as usize + tasks.len();
    let fix = "Move it to another workflow.";
    limits::check_count(total, limits::TASKS_PER_WORKFLOW, "tasks in one workflow", fix)?;

    writer.action = Action::MoveTask;
    let mut tasks: Vec<Task> = tasks.into_values().collect();
    tasks.iter_mut().try_for_each(|task| give_back(writer, caller, task))?;
    let twins: HashMap<Uuid, Uuid> = tasks.iter().map(|it| (it.uuid, Uuid::now_v7())).collect();
    let (attached, cut_links) = take_out(writer, &tasks, &twins)?;
    let unblocked = writer.settle()?;
    writer.begin_entry_for(to.uuid);
    let task_ids = put_in(writer, to, tasks, attached, &twins)?;
    Ok(Moved { workflow_id: to.id(), task_ids, cut_links, unblocked })
}

/// A claim does not go along, since its agent knows the task by its old id.
fn give_back(writer: &mut Writer, caller: &Caller, task: &mut Task) -> Result<()> {
    if task.status != Status::InProgress || task.holder.is_none() {
        return Ok(());
    }
    warn_if_claimed_elsewhere(writer, caller, task)?;
    writer.warn(format!("{} was in progress. It is pending now, with its checkpoints.", task.id));
    let before = task.clone();
    task.move_to(Status::Pending, writer.now);
    save_task(writer, &before, task)
}

fn take_out(
    writer: &mut Writer,
    tasks: &[Task],
    moving: &HashMap<Uuid, Uuid>,
) -> Result<(Attachments, Vec<String>)> {
    let (rows, mut attached, mut cut) = (writer.rows(), Attachments::default(), Vec::new());
    for task in tasks {
        if let Some(parent) = task.parent.filter(|parent| !moving.contains_key(parent)) {
            cut.push(format!("{} was a subtask of {}", task.id, rows.task_link(parent)?.id));
        }
        for other in rows.dependencies_of(task.uuid)? {
            let edge = Dependency { task: task.uuid, depends_on: other.uuid };
            writer.delete(&edge)?;
            match moving.contains_key(&other.uuid) {
                true => attached.dependencies.push(edge),
                false => cut.push(format!("{} waited for {}", task.id, other.id)),
            }
        }
        for other in rows.dependents_of(task.uuid)? {
            if !moving.contains_key(&other.uuid) {
                writer.delete(&Dependency { task: other.uuid, depends_on: task.uuid })?;
                cut.push(format!("{} waited for {}", other.id, task.id));
            }
        }
        attached.notes.extend(rows.notes(task.uuid)?);
        attached.outputs.extend(rows.output(task.uuid)?);
    }
    attached.notes.iter().try_for_each(|note| writer.delete(note))?;
    attached.outputs.iter().try_for_each(|output| writer.delete(output))?;
    tasks.iter().try_for_each(|task| writer.delete(task))?;
    Ok((attached, cut))
}

fn put_in(
    writer: &mut Writer,
    to: &Workflow,
    tasks: Vec<Task>,
    attached: Attachments,
    twins: &HashMap<Uuid, Uuid>,
) -> Result<BTreeMap<TaskId, TaskId>> {
    let (rows, mut ids) = (writer.rows(), BTreeMap::new());
    let new_ids = writer.reserve_task_ids(to.uuid, tasks.len() as u32)?;
    for (mut task, id) in tasks.into_iter().zip(new_ids) {
        ids.insert(task.id, id);
        let group = rows.group(task.group)?.map(|it| find_or_create_group(writer, to, &it.name));
        if let Some(key) = &task.key
            && !rows.tasks_with_key(to.uuid, key)?.is_empty()
        {
            writer.warn(format!("{id} has no key now, since another task there has its old one."));
            task.key = None;
        }
        writer.insert(&Task {
            uuid: twins[&task.uuid],
            workflow: to.uuid,
            id,
            group: group.transpose()?.map(|group| group.uuid),
            parent: task.parent.and_then(|parent| twins.get(&parent).copied()),
            origin: None,
            ..task
        })?;
    }
    for Dependency { task, depends_on } in attached.dependencies {
        writer.insert(&Dependency { task: twins[&task], depends_on: twins[&depends_on] })?;
    }
    for note in attached.notes {
        writer.insert(&Note { task: twins[&note.task], ..note })?;
    }
    for output in attached.outputs {
        writer.insert(&Output { task: twins[&output.task], ..output })?;
    }
    Ok(ids)
}
