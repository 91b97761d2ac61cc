//! Completes a task and records its output.

use serde::{Deserialize, Serialize};

use super::edit::refuse_finished;
use super::fields::append_paragraph;
use super::{Progress, Status, Task, TaskId, Workflow, find_task};
use crate::claims::{
    Agent, Cancellation, Claimed, Granted, Identity, NoteKind, Standing, add_note, claim_next,
    save_task,
};
use crate::context::{DependencyOutput, Output, key_decisions};
use crate::error::At;
use crate::history::{self, Action};
use crate::project::ProjectFiles;
use crate::schedule::awaited_by;
use crate::store::Writer;
use crate::wording::{list, quote};
use crate::{Caller, Code, Error, Outcome, Result, Store, limits, project};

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
    #[serde(skip_serializing)]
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
    /// `Completed`, or `Review` for a task that needs the person's approval.
    pub status: Status,
    pub progress: Progress,
    pub unblocked: Vec<TaskId>,
    pub next: Option<Claimed>,
}

impl Store {
    /// Completing a completed task adds to its output; the same completion changes nothing.
    /// One that is refused for a conflict over the task is kept as a checkpoint.
    pub fn complete_task(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
        completion: &Completion,
    ) -> Result<Outcome<Completed>> {
        let Outcome { value, warnings } = self.write(caller, Action::CompleteTask, |writer| {
            let identity = Identity::of(writer.rows(), completion.agent.as_deref())?;
            let workflow = match identity.workflow(workflow) {
                None => workflow_of_first_attempt(writer, caller, task, completion)?,
                named => named,
            };
            let workflow = writer.open_target(caller, workflow.as_deref())?;
            let task = find_task(writer.rows(), &workflow, task)?;
            let standing = Standing::of(writer.rows(), caller, identity, &task)?;
            match refusal(&task, &standing) {
                Some(error) => {
                    keep_as_checkpoint(writer, caller, &task, standing, completion, error).map(Err)
                }
                None => complete_as(writer, caller, &workflow, &task, standing, completion).map(Ok),
            }
        })?;
        let (mut completed, granted) = value?;
        if self.withdraw_if_cancelled(caller, granted, &completion.cancellation)? {
            completed.next = None;
        }
        Ok(Outcome { value: completed, warnings })
    }
}

/// Completing the last task ends the workflow, so a retry could not guess it again.
fn workflow_of_first_attempt(
    writer: &mut Writer,
    caller: &Caller,
    task: &str,
    completion: &Completion,
) -> Result<Option<String>> {
    let earlier =
        history::earlier_attempt(writer, caller, Action::CompleteTask, &(task, completion))?;
    let Some(entry) = earlier else { return Ok(None) };
    // A task that was reopened or sent back since is being completed anew.
    let is_done = |task: Task| matches!(task.status, Status::Completed | Status::Review);
    let workflow = writer.workflow(entry.workflow)?;
    if workflow.is_some_and(|w| find_task(writer.rows(), &w, task).is_ok_and(is_done)) {
        writer.warn(format!(
            "The same call was made moments ago in workflow {}, so this one added nothing. \
             To complete a task of another workflow, pass its workflow_id.",
            entry.workflow_id()
        ));
    }
    Ok(Some(entry.workflow_id()))
}

fn refusal(task: &Task, standing: &Standing) -> Option<Error> {
    if task.status == Status::Cancelled {
        return refuse_finished(task, "completed").err();
    }
    let Standing::Displaced { holder, .. } = standing else { return None };
    let state = if task.status.is_finished() { "was completed" } else { "is held" };
    let reason =
        format!("{} {state} by {}. Leave it and claim another task.", task.id, holder.name());
    Some(Error::new(Code::Conflict, reason).at("task_id"))
}

/// Returns the refusal, which is given once the checkpoint is committed.
fn keep_as_checkpoint(
    writer: &mut Writer,
    caller: &Caller,
    task: &Task,
    standing: Standing,
    completion: &Completion,
    refusal: Error,
) -> Result<Error> {
    let mut text = completion.notes.clone();
    append_paragraph(&mut text, completion.summary.as_deref().unwrap_or_default());
    for (title, items) in [
        ("Decisions", &completion.decisions),
        ("Created", &completion.created_files),
        ("Modified", &completion.modified_files),
    ] {
        if !items.is_empty() {
            append_paragraph(&mut text, &format!("{title}: {}", items.join("; ")));
        }
    }
    if text.trim().is_empty() {
        return Ok(refusal);
    }
    limits::check_text_size(text.len()).at("notes")?;
    (writer.action, writer.request) = (Action::UpdateProgress, None);
    if let Standing::Holder(agent) | Standing::Displaced { caller: agent, .. } = standing {
        writer.handle = Some(agent.handle);
    }
    add_note(writer, caller, task.uuid, NoteKind::Checkpoint, &text)?;
    Ok(refusal.followed_by("Your notes were kept as a checkpoint."))
}

fn complete_as(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    standing: Standing,
    completion: &Completion,
) -> Result<(Completed, Option<Granted>)> {
    let goes_on = completion.claim_next && !completion.cancellation.is_requested();
    let (identity, is_own_work) = match standing {
        Standing::Holder(agent) => (Identity::Handle(agent), true),
        Standing::Free(identity) => (identity, task.holder.is_none() || !task.status.is_finished()),
        Standing::Bystander { holder } | Standing::Displaced { holder, .. } => {
            writer.warn(holder.claim_warning(task));
            (Identity::of(writer.rows(), completion.agent.as_deref())?, false)
        }
    };
    let is_known = identity.agent().is_some();
    let mut agent =
        (is_known || goes_on).then(|| identity.into_agent(writer, caller)).transpose()?;
    let finisher = agent.as_ref().filter(|_| is_own_work).map(|agent| agent.handle.as_str());

    let earlier_output = writer.output(task.uuid)?;
    let mut completed = complete(writer, caller, workflow, task, completion, finisher)?;
    let Some(mut agent) = agent.take() else { return Ok((completed, None)) };
    remember_own_output(writer, &mut agent, task, earlier_output)?;
    if !task.status.is_finished() {
        (agent.workflow, agent.group) = (workflow.uuid, task.group);
    }
    if !goes_on {
        agent.check_in(writer, caller)?;
        return Ok((completed, None));
    }
    let (next, granted) = claim_next(writer, caller, workflow, agent, completion.max_tokens)?;
    completed.next = Some(next);
    Ok((completed, granted))
}

/// An agent knows an output that it wrote, unless part of it is someone else's.
fn remember_own_output(
    writer: &Writer,
    agent: &mut Agent,
    task: &Task,
    earlier: Option<Output>,
) -> Result<()> {
    let as_sent = |output| DependencyOutput::of(task.id, output);
    if earlier.and_then(as_sent).is_none_or(|earlier| agent.knows.has(&earlier))
        && let Some(output) = writer.output(task.uuid)?.and_then(as_sent)
    {
        agent.knows.learn(&output);
    }
    Ok(())
}

/// `finisher` is the handle that the task is credited to.
pub(super) fn complete(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    completion: &Completion,
    finisher: Option<&str>,
) -> Result<Completed> {
    let rows = writer.rows();
    let mut done = task.clone();
    if !matches!(task.status, Status::Completed | Status::Review) {
        warn_if_out_of_order(writer, task)?;
        done.move_to(task.status_when_done(), writer.now);
    }
    if let Some(handle) = finisher {
        done.hand_to(handle, writer.now);
    }
    save_task(writer, task, &done)?;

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
        status: done.status,
        unblocked: writer.settle()?,
        progress: rows.counts(workflow.uuid)?.progress(),
        next: None,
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

pub(crate) fn warn_if_out_of_order(writer: &mut Writer, task: &Task) -> Result<()> {
    if writer.scheduled(task.uuid)?.is_free() {
        return Ok(());
    }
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
