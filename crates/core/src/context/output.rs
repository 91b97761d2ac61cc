//! What a completed task left behind.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::digest;
use crate::claims::Thread;
use crate::plan::{Status, TaskId, find_task, workflow_to_read};
use crate::{Caller, Code, Error, Result, Store};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Output {
    pub task: Uuid,
    /// Left out, it follows the start of the notes.
    pub summary: Option<String>,
    pub decisions: Vec<String>,
    pub created_files: Vec<String>,
    pub modified_files: Vec<String>,
    pub notes: String,
}

impl Output {
    pub(crate) fn empty(task: Uuid) -> Self {
        Self { task, ..Self::default() }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &String> {
        self.created_files.iter().chain(&self.modified_files)
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct TaskOutput {
    pub task_id: TaskId,
    pub summary: String,
    pub key_decisions: Vec<String>,
    pub notes: String,
    pub created_files: Vec<String>,
    pub modified_files: Vec<String>,
}

impl TaskOutput {
    pub(crate) fn of(task_id: TaskId, output: Output) -> Self {
        Self {
            task_id,
            summary: output.summary.unwrap_or_else(|| digest::summary(&output.notes)),
            key_decisions: output.decisions,
            notes: output.notes,
            created_files: output.created_files,
            modified_files: output.modified_files,
        }
    }
}

/// All that was written on a task, finished or not.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TaskRecord {
    #[serde(flatten)]
    pub output: TaskOutput,
    #[serde(flatten)]
    pub thread: Thread,
}

impl Store {
    pub fn task_output(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
    ) -> Result<TaskOutput> {
        Ok(self.task_record(caller, workflow, task)?.output)
    }

    pub fn task_record(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
    ) -> Result<TaskRecord> {
        self.read(|rows| {
            let task = find_task(rows, &workflow_to_read(rows, caller, workflow)?, task)?;
            let (output, thread) = (rows.output(task.uuid)?, Thread::of(rows, task.uuid)?);
            if output.is_none() && thread.is_empty() && task.status != Status::Completed {
                let reason = format!(
                    "{} is {} and has no output. Completing a task records one.",
                    task.id, task.status
                );
                return Err(Error::new(Code::NotFound, reason).at("task_id"));
            }

            let output =
                TaskOutput::of(task.id, output.unwrap_or_else(|| Output::empty(task.uuid)));
            Ok(TaskRecord { output, thread })
        })
    }
}
