//! Completes a task and records its output.

use serde::{Deserialize, Serialize};

use super::edit::refuse_finished;
use super::fields::append_paragraph;
use super::{Progress, Status, Task, TaskId, Workflow, find_task};
use crate::context::{Output, key_decisions};
use crate::error::At;
use crate::history::{self, Action};
use crate::project::ProjectFiles;
use crate::schedule::awaited_by;
use crate::store::Writer;
use crate::wording::{list, quote};
use crate::{Caller, Outcome, Result, Store, limits, project};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Completion {
    pub notes: String,
    /// Left out, it is the start of the notes.
    pub summary: Option<String>,
    /// Left out, they are the sentences of the notes that mark a decision.
    pub decisions: Vec<String>,
    pub created_files: Vec<String>,
    pub modified_files: Vec<String>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Completed {
    pub task_id: TaskId,
    pub progress: Progress,
    pub unblocked: Vec<TaskId>,
}

impl Store {
    /// Completing a completed task adds to its output; the same completion changes nothing.
    pub fn complete_task(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
        completion: &Completion,
    ) -> Result<Outcome<Completed>> {
        self.write(caller, Action::CompleteTask, |writer| {
            // Completing the last task ends the workflow, so a retry could not guess it again.
            let earlier = match workflow {
                Some(_) => None,
                None => history::earlier_attempt(
                    writer,
                    caller,
                    Action::CompleteTask,
                    &(task, completion),
                )?,
            };
            let repeated = earlier.map(|entry| entry.workflow_id());
            if let Some(id) = &repeated {
                writer.warn(format!(
                    "The same call was made moments ago in workflow {id}, so this one changed nothing. \
                     To complete a task of another workflow, pass its workflow_id."
                ));
            }
            let workflow = writer.open_target(caller, workflow.or(repeated.as_deref()))?;
            let task = find_task(writer.rows(), &workflow, task)?;
            complete(writer, caller, &workflow, &task, completion)
        })
    }
}

pub(super) fn complete(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    completion: &Completion,
) -> Result<Completed> {
    let rows = writer.rows();
    if task.status != Status::Completed {
        refuse_finished(task, "completed")?;
        warn_if_out_of_order(writer, task)?;
        let mut completed = task.clone();
        completed.move_to(Status::Completed, writer.now);
        writer.update(task, &completed)?;
    }

    let files = project::files_of(rows, caller, workflow)?;
    let before = rows.output(task.uuid)?;
    let mut output = before.clone().unwrap_or_else(|| Output::empty(task.uuid));
    merge(&mut output, completion, &files)?;
    writer.put(before.as_ref(), &output)?;

    let created = files.normalise_all(&limits::texts(&completion.created_files)?);
    let absent: Vec<_> =
        created.iter().filter(|path| files.lacks(path)).map(|p| quote(p)).collect();
    if !absent.is_empty() {
        writer.warn(format!(
            "created_files: recorded, but not found in the project: {}.",
            list(absent)
        ));
    }
    Ok(Completed {
        task_id: task.id,
        unblocked: writer.settle()?,
        progress: rows.counts(workflow.uuid)?.progress(),
    })
}

fn merge(output: &mut Output, completion: &Completion, files: &ProjectFiles) -> Result<()> {
    append_paragraph(&mut output.notes, &completion.notes);
    limits::check_text_size(output.notes.len()).at("notes")?;
    if let Some(summary) = &completion.summary {
        output.summary = Some(limits::text(summary).at("summary")?);
    }
    let decisions = match &completion.decisions[..] {
        [] => key_decisions(&completion.notes),
        given => limits::texts(given).at("decisions")?,
    };
    add_new(&mut output.decisions, decisions);
    let paths = |given| limits::texts(given).map(|paths| files.normalise_all(&paths));
    add_new(&mut output.created_files, paths(&completion.created_files).at("created_files")?);
    add_new(&mut output.modified_files, paths(&completion.modified_files).at("modified_files")?);
    Ok(())
}

fn add_new(items: &mut Vec<String>, additions: Vec<String>) {
    let mut seen: std::collections::HashSet<String> = items.iter().cloned().collect();
    items.extend(additions.into_iter().filter(|item| seen.insert(item.clone())));
}

pub(super) fn warn_if_out_of_order(writer: &mut Writer, task: &Task) -> Result<()> {
    let awaited = awaited_by(writer.rows(), task.uuid)?;
    let unfinished: Vec<_> =
        awaited.iter().filter(|t| !t.status.is_finished()).map(|t| t.id.to_string()).collect();
    if !unfinished.is_empty() {
        writer.warn(format!(
            "{} was completed out of order: it waits for {}.",
            task.id,
            list(unfinished)
        ));
    }
    Ok(())
}
