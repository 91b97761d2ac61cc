//! Cached context as agents read it.

use serde::Serialize;

use super::unread::{Key, Unread};
use crate::caller::Caller;
use crate::context::{
    Briefing, FileSummaryView, Sources, Thread, brief, file_meant, summary_or_outline,
};
use crate::db::Store;
use crate::model::{
    At, Body, Code, FileState, Item, Kind, NotFound, Output, Result, Status, TaskId, TaskOutput,
};
use crate::project::{Disk, ProjectFiles};
use crate::rules::{find_task, project_of_caller, workflow_to_read};

#[derive(Debug, Clone, Default, Serialize)]
pub struct References {
    pub available_files: Vec<String>,
    pub available_task_outputs: Vec<TaskId>,
    pub available_schemas: Vec<String>,
    pub available_standards: Vec<String>,
    /// Summarised files that have since changed or gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale_files: Vec<String>,
    /// Tables that the project's files contradict.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale_schemas: Vec<String>,
}

/// The file summaries, then the task outputs, schemas and standards.
pub fn whole_context(store: &Store, caller: &Caller, workflow: Option<&str>) -> Result<Unread> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let items = |kind| rows.context_uuids(workflow.context_owner(), kind);
        let [files, tables, standards] = [Kind::File, Kind::Table, Kind::Standard].map(items);
        let outputs = rows.tasks_with_output(workflow.uuid)?.into_iter().map(Key::Output);
        let others = tables?.into_iter().chain(standards?).map(Key::Item);
        let keys = files?.into_iter().map(Key::Item).chain(outputs).chain(others).collect();
        Ok(Unread { workflow: workflow.uuid, keys })
    })
}

pub fn context_references(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
) -> Result<References> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let sources = Sources::of(rows, &Disk::beside(store), caller, &workflow)?;
        let mut names = References {
            available_task_outputs: rows.tasks_with_output(workflow.uuid)?,
            ..References::default()
        };
        for Item { name, body, .. } in rows.context_items(workflow.context_owner())? {
            match body {
                Body::File(stored) => {
                    if sources.state(&name, &stored) != FileState::Unchanged {
                        names.stale_files.push(name.clone());
                    }
                    names.available_files.push(name);
                }
                Body::Table(stored) => {
                    if sources.table(&name, stored).stale {
                        names.stale_schemas.push(name.clone());
                    }
                    names.available_schemas.push(name);
                }
                Body::Standard(_) => names.available_standards.push(name),
            }
        }
        Ok(names)
    })
}

/// All that was written on a task, finished or not.
#[derive(Debug, Clone, Serialize)]
pub struct TaskRecord {
    #[serde(flatten)]
    pub output: TaskOutput,
    #[serde(flatten)]
    pub thread: Thread,
    #[serde(skip)]
    pub is_done: bool,
}

pub fn task_record(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
) -> Result<TaskRecord> {
    store.read(|rows| {
        let task = find_task(rows, &workflow_to_read(rows, caller, workflow)?, task)?;
        let (output, thread) = (rows.output(task.uuid)?, Thread::of(rows, task.uuid)?);
        if output.is_none() && thread.is_empty() && task.status != Status::Completed {
            return Err(NotFound::Output { task: task.id, status: task.status }).at("task_id");
        }

        let output = TaskOutput::of(task.id, output.unwrap_or_else(|| Output::empty(task.uuid)));
        Ok(TaskRecord { output, thread, is_done: task.is_done() })
    })
}

pub fn task_briefing(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    max_tokens: usize,
) -> Result<Briefing> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        brief(
            rows,
            &Disk::beside(store),
            caller,
            &workflow,
            &find_task(rows, &workflow, task)?,
            max_tokens,
        )
    })
}

/// The summary of a file, or else its outline. `path` may be absolute, use backslashes, or be
/// an ending that only one path has.
pub fn file_summary(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    path: &str,
) -> Result<FileSummaryView> {
    store.read(|rows| {
        let (owner, sources) = match (workflow_to_read(rows, caller, workflow), &caller.project) {
            (Ok(workflow), _) => (
                workflow.context_owner(),
                Sources::of(rows, &Disk::beside(store), caller, &workflow)?,
            ),
            // Summaries and files are the project's, so a caller that has one needs no workflow.
            (Err(error), Some(folder)) if workflow.is_none() && error.code() != Code::Storage => {
                let owner = project_of_caller(rows, caller)?.unwrap_or_default();
                (owner, Sources::in_files(ProjectFiles::of(&Disk::beside(store), folder)))
            }
            (Err(error), _) => return Err(error),
        };
        let sources = sources.in_worktree_of([path]);
        let found = file_meant(rows, owner, &sources, path).at("file_path")?;
        summary_or_outline(rows, owner, &sources, &found)?
            .ok_or(NotFound::Summary { path: found })
            .at("file_path")
    })
}
