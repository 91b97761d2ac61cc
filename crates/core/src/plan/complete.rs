//! Completes a task and records its output.

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::wording::{list, quote};

use super::fields::append_paragraph;
use super::{Progress, Status, Task, TaskId, Workflow};
use crate::claims::{Cancellation, Claimed, NoteKind, save_task};
use crate::context::{self, Output, Sources, key_decisions, outline_files};
use crate::error::At;
use crate::project::ProjectFiles;
use crate::schedule::awaited_by;
use crate::store::Writer;
use crate::{Caller, Caveat, Result, limits};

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
    /// A handle, or a label for the agent that `claim_next` may make.
    pub agent: Option<String>,
    /// Also claims the next task, as the agent that held this one.
    #[serde(skip_serializing)]
    pub claim_next: bool,
    /// The budget of the next task's briefing.
    #[serde(skip_serializing)]
    pub max_tokens: Option<usize>,
    /// Stops the claim of the next task, and not the completion.
    #[serde(skip)]
    pub cancellation: Cancellation,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Completed {
    pub task_id: TaskId,
    /// `Review` if it needs the person's approval, and `InProgress` if they have sent this very
    /// completion back.
    pub status: Status,
    pub progress: Progress,
    pub unblocked: Vec<TaskId>,
    pub next: Option<Claimed>,
    pub workflow_id: String,
}

/// `finisher` is the handle that the task is credited to.
pub(crate) fn complete(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    completion: &Completion,
    finisher: Option<&str>,
) -> Result<Completed> {
    let rows = writer.rows();
    let mut done = task.clone();
    if !task.is_done() {
        warn_if_out_of_order(writer, task)?;
        done.move_to(task.status_when_done(), writer.now);
    }
    if let Some(handle) = finisher {
        done.hand_to(handle, writer.now);
    }
    save_task(writer, task, &done)?;

    let named = completion.created_files.iter().chain(&completion.modified_files);
    let sources = match named.clone().chain(&task.files).next().is_some() {
        true => Sources::of(rows, caller, workflow)?.in_worktree_of(named.map(String::as_str)),
        false => Sources::in_files(rows, ProjectFiles::new(None, None)),
    };
    let files = &sources.files;
    let before = rows.output(task.uuid)?;
    let mut output = before.clone().unwrap_or_else(|| Output::empty(task.uuid));
    let is_rework = done.status != task.status && before.is_some();
    // The start of the notes would then tell of the work that was rejected.
    if is_rework && !completion.notes.trim().is_empty() {
        output.summary = Some(context::summary(&completion.notes));
    }
    if is_rework && !rows.notes_of_kind(task.uuid, NoteKind::SentBack)?.is_empty() {
        retire_decisions(&mut output, &completion.decisions);
    }
    merge(&mut output, completion, files)?;
    writer.put(before.as_ref(), &output)?;
    if done.status != task.status || before.as_ref() != Some(&output) {
        outline_files(writer, workflow, &sources, output.files().chain(&task.files))?;
    }

    let created = limits::texts(&completion.created_files)?;
    let created = created.iter().flat_map(|p| files.resolve(p, &[]));
    let absent: Vec<_> =
        created.filter(|path| files.lacks(path)).map(|path| quote(&path)).collect();
    if !absent.is_empty() {
        writer.warn(format!(
            "created_files: recorded, but not found in the project: {}.",
            list(absent)
        ));
    }
    Ok(Completed {
        task_id: task.id,
        status: done.status,
        unblocked: writer.settle()?,
        progress: rows.counts(workflow.uuid)?.progress(),
        next: None,
        workflow_id: workflow.id(),
    })
}

/// Those that review may have overruled must not brief later tasks, so they move to the notes.
fn retire_decisions(output: &mut Output, standing: &[String]) {
    let retired = output.decisions.extract_if(.., |decision| !standing.contains(decision));
    let retired: Vec<String> = retired.collect();
    if !retired.is_empty() {
        append_paragraph(
            &mut output.notes,
            &format!("Decided before rework: {}", retired.join("; ")),
        );
    }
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

/// Joins a second account of a task to its output.
pub(crate) fn add_to_output(writer: &mut Writer, task: Uuid, second: Output) -> Result<()> {
    let before = writer.output(task)?;
    let mut output = before.clone().unwrap_or_else(|| Output::empty(task));
    let Output { summary, mut notes, decisions, created_files, modified_files, .. } = second;
    append_paragraph(&mut notes, summary.as_deref().unwrap_or_default());
    let completion =
        Completion { notes, decisions, created_files, modified_files, ..Completion::default() };
    merge(&mut output, &completion, &ProjectFiles::new(None, None))?;
    writer.put(before.as_ref(), &output)
}

fn add_new(items: &mut Vec<String>, additions: Vec<String>) {
    let mut seen: std::collections::HashSet<String> = items.iter().cloned().collect();
    items.extend(additions.into_iter().filter(|item| seen.insert(item.clone())));
}

pub(crate) fn warn_if_out_of_order(writer: &mut Writer, task: &Task) -> Result<()> {
    if writer.is_free(task.uuid)? {
        return Ok(());
    }
    let awaited = awaited_by(writer.rows(), task.uuid)?;
    let unfinished: Vec<_> =
        awaited.iter().filter(|t| !t.status.is_finished()).map(|t| t.id.to_string()).collect();
    if !unfinished.is_empty() {
        writer.warn_of(
            Caveat::OutOfOrder,
            format!(
                "{} was completed out of order: it waits for {}. If that was a mistake, reopen it \
                 with status pending.",
                task.id,
                list(unfinished)
            ),
        );
    }
    Ok(())
}
