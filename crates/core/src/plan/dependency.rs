//! Adds and removes one dependency, leaving a task's others as they are.

use uuid::Uuid;
use workflow_base::wording::list;

use super::links::{dropped_between_relatives, ids_of};
use super::{Dependency, TaskId, Workflow, find_task};
use crate::history::Action;
use crate::schedule::{Ancestry, find_cycle};
use crate::store::{Rows, Writer};
use crate::{Cause, Code, Error, Outcome, Result, Store, limits};

impl Store {
    /// Makes `task` wait for `depends_on`.
    pub fn add_dependency(
        &mut self,
        workflow: &str,
        task: TaskId,
        depends_on: TaskId,
    ) -> Result<Outcome<()>> {
        self.write_in(workflow, Action::EditTask, |writer, workflow| {
            let waiting = insert_dependency(writer, workflow, task, depends_on)?;
            refuse_cycle(writer.rows(), waiting)
        })
    }

    pub fn remove_dependency(
        &mut self,
        workflow: &str,
        task: TaskId,
        depends_on: TaskId,
    ) -> Result<Outcome<()>> {
        self.write_in(workflow, Action::EditTask, |writer, workflow| {
            let edge = edge_between(writer.rows(), workflow, task, depends_on)?;
            if writer.has_dependency(edge)? { writer.delete(&edge) } else { Ok(()) }
        })
    }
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

/// Fails if the links now stored make a cycle through any of `tasks`.
pub(crate) fn refuse_cycle(rows: Rows, tasks: impl IntoIterator<Item = Uuid>) -> Result<()> {
    let Some(cycle) = find_cycle(rows, tasks, |_| true)? else { return Ok(()) };
    let tasks = ids_of(rows, &cycle)?;
    let reason = format!(
        "This makes a cycle, where each task waits for the next: {}. Remove one of these links.",
        list(tasks.iter().map(TaskId::to_string))
    );
    Err(Error::new(Code::Cycle, reason).because(Cause::Cycle { tasks }))
}
