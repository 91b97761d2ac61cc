//! Deletes tasks, and keeps the order that they stood for.

use std::collections::{BTreeSet, HashSet};

use uuid::Uuid;

use super::edit_task::refuse_finished;
use crate::caller::Caller;
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{
    Action, At, Counted, Dependency, Result, Task, TaskId, TaskLink, Warning, limits,
};
use crate::rules::{
    Ancestry, AwaitedReviews, Purpose, Target, all_dependencies_of, find_task, find_tasks,
    open_target, refuse_anothers_block, refuse_to_drop, warn_if_claimed_elsewhere, write_in,
};

#[derive(Debug, Clone)]
pub struct Deleted {
    pub task_id: TaskId,
    /// The tasks that waited for it, and now wait for what it waited for.
    pub rewired: Vec<TaskId>,
}

pub fn delete_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
) -> Result<Outcome<Deleted>> {
    store.write(caller, Action::DeleteTask, |writer| {
        let rows = writer.rows();
        let Target { workflow, identity } =
            open_target(writer, caller, workflow, None, Purpose::Write)?;
        let task = find_task(rows, &workflow, task)?;
        refuse_finished(&task)?;
        refuse_to_drop(rows, caller, std::slice::from_ref(&task)).at("task_id")?;
        refuse_anothers_block(rows, caller, &identity, &task).at("task_id")?;
        let reviews = AwaitedReviews::of(rows, caller, workflow.uuid, task.parent)?;
        let deleted = delete(writer, caller, &task)?;
        reviews.require(rows, &[]).at("task_id").map(|()| deleted)
    })
}

/// The person's deletion, which takes finished tasks too. All or nothing.
pub fn delete_tasks(store: &mut Store, workflow: &str, tasks: &[TaskId]) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::DeleteTask, |writer, workflow| {
        let tasks = find_tasks(writer.rows(), workflow, tasks)?;
        for task in last_first(writer.rows(), &tasks)? {
            let task = writer.task(task)?;
            delete(writer, &Caller::person(None), &task)?;
        }
        Ok(())
    })
}

/// Each task comes after its subtasks and after what waits for it, so that no dependency is handed
/// on to a task that is about to go too.
fn last_first(rows: Rows, tasks: &[Task]) -> Result<Vec<Uuid>> {
    let mut unvisited: HashSet<Uuid> = tasks.iter().map(|task| task.uuid).collect();
    let mut stack: Vec<(Uuid, bool)> = tasks.iter().map(|task| (task.uuid, false)).collect();
    let mut order = Vec::new();
    while let Some((task, is_due)) = stack.pop() {
        if is_due {
            order.push(task);
        } else if unvisited.remove(&task) {
            stack.push((task, true));
            let earlier = [rows.subtasks(task)?, rows.dependents_of(task)?].concat();
            stack.extend(earlier.iter().map(|other| (other.uuid, false)));
        }
    }
    Ok(order)
}

fn delete(writer: &mut Writer, caller: &Caller, task: &Task) -> Result<Deleted> {
    let rows = writer.rows();
    warn_if_claimed_elsewhere(writer, caller, task)?;

    let dependencies = rows.dependencies_of(task.uuid)?;
    let subtasks = rows.subtasks(task.uuid)?;
    let dependents = rows.dependents_of(task.uuid)?;
    let (mut ancestry, inherited) = (Ancestry::default(), all_dependencies_of(rows, task.uuid)?);
    let handed_on = dependents.len() * (subtasks.len() + inherited.len());
    limits::check(Counted::DependenciesHandedOn, handed_on + subtasks.len() * dependencies.len())?;
    for dependent in &dependents {
        let mut awaited = subtasks.clone();
        for (holder, dependency) in &inherited {
            // From a shared ancestor upwards, the dependencies are inherited already.
            if ancestry.is_within(rows, dependent.uuid, *holder)? {
                break;
            }
            awaited.push(dependency.clone());
        }
        writer.delete(&Dependency { task: dependent.uuid, depends_on: task.uuid })?;
        take_over(writer, dependent, &awaited)?;
    }
    for subtask in &subtasks {
        let before = rows.task(subtask.uuid)?;
        writer.update(&before, &Task { parent: task.parent, ..before.clone() })?;
        take_over(writer, subtask, &dependencies)?;
    }
    if !subtasks.is_empty() {
        writer.warn(Warning::SubtasksKept { subtasks: TaskLink::ids(&subtasks) });
    }
    for dependency in &dependencies {
        writer.delete(&Dependency { task: task.uuid, depends_on: dependency.uuid })?;
    }
    rows.notes(task.uuid)?.iter().try_for_each(|note| writer.delete(note))?;
    rows.output(task.uuid)?.iter().try_for_each(|output| writer.delete(output))?;
    writer.delete(task)?;
    Ok(Deleted { task_id: task.id, rewired: dependents.iter().map(|t| t.id).collect() })
}

fn take_over(writer: &mut Writer, heir: &TaskLink, awaited: &[TaskLink]) -> Result<()> {
    let mut present: BTreeSet<Uuid> =
        writer.dependencies_of(heir.uuid)?.iter().map(|t| t.uuid).collect();
    for task in awaited.iter().filter(|task| present.insert(task.uuid)) {
        writer.insert(&Dependency { task: heir.uuid, depends_on: task.uuid })?;
    }
    limits::check_dependency_count(present.len()).at(heir.id)
}
