//! Adds and removes one dependency, leaving a task's others as they are.

use uuid::Uuid;

use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{Action, Cause, Dependency, Error, Result, TaskId, Workflow, limits};
use crate::rules::{Ancestry, dropped_between_relatives, find_task, refuse_cycle, write_in};

/// Makes `task` wait for `depends_on`.
pub fn add_dependency(
    store: &mut Store,
    workflow: &str,
    task: TaskId,
    depends_on: TaskId,
) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::EditTask, |writer, workflow| {
        let waiting = insert_dependency(writer, workflow, task, depends_on)?;
        refuse_cycle(writer.rows(), waiting)
    })
}

pub fn remove_dependency(
    store: &mut Store,
    workflow: &str,
    task: TaskId,
    depends_on: TaskId,
) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::EditTask, |writer, workflow| {
        let edge = edge_between(writer.rows(), workflow, task, depends_on)?;
        if writer.has_dependency(edge)? { writer.delete(&edge) } else { Ok(()) }
    })
}

/// The task that waits, unless it already did. The caller has yet to refuse a cycle through it.
pub(crate) fn insert_dependency(
    writer: &mut Writer,
    workflow: &Workflow,
    task: TaskId,
    depends_on: TaskId,
) -> Result<Option<Uuid>> {
    let rows = writer.rows();
    let edge = edge_between(rows, workflow, task, depends_on)?;
    if rows.has_dependency(edge)? {
        return Ok(None);
    }
    if Ancestry::default().are_related(rows, edge.task, edge.depends_on)? {
        let reason = dropped_between_relatives(task, depends_on);
        return Err(Error::invalid(reason).because(Cause::Related));
    }
    limits::check_dependency_count(rows.dependency_count(edge.task)? + 1)?;
    writer.insert(&edge)?;
    Ok(Some(edge.task))
}

fn edge_between(
    rows: Rows,
    workflow: &Workflow,
    task: TaskId,
    depends_on: TaskId,
) -> Result<Dependency> {
    let uuid = |id: TaskId| find_task(rows, workflow, &id.to_string()).map(|task| task.uuid);
    Ok(Dependency { task: uuid(task)?, depends_on: uuid(depends_on)? })
}
