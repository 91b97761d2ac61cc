//! An agent's word on an unfinished task: a checkpoint, a question, or a change of status.

use std::collections::HashSet;

use serde::Deserialize;

use super::hold::unheeded_hold;
use super::holding::already_finished;
use super::notes::signer;
use super::person::resume;
use super::{
    Agent, Answer, Identity, NoteKind, Standing, Thread, add_note, lost_to, refuse_in_review,
    save_task,
};
use crate::error::At;
use crate::history::{self, Action};
use crate::plan::{Progress, Status, Task, TaskId, find_task, warn_of_open_subtasks};
use crate::schedule::TaskLink;
use crate::store::Writer;
use crate::wording::excerpt;
use crate::{Actor, Caller, Caveat, Code, Error, Outcome, Result, Store, limits};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ProgressUpdate {
    /// A checkpoint. With `blocked` it is the question, and on a blocked task the answer.
    pub note: String,
    pub status: Option<Status>,
    pub agent: Option<String>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Updated {
    pub task_id: TaskId,
    pub status: Status,
    /// The note was taken as the answer to the task's question.
    pub was_answered: bool,
    /// The handle that the call was taken to come from.
    pub agent: Option<String>,
    pub progress: Progress,
    pub unblocked: Vec<TaskId>,
    pub workflow_id: String,
    /// While the task is blocked, this caller's next note counts as the answer without a status.
    pub notes_answer: bool,
}

impl ProgressUpdate {
    fn may_answer(&self, task: &Task) -> bool {
        task.status == Status::Blocked
            && !self.note.trim().is_empty()
            && matches!(self.status, None | Some(Status::InProgress))
    }
}

impl Store {
    /// Also renews the claim.
    pub fn update_progress(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        task: &str,
        update: &ProgressUpdate,
    ) -> Result<Outcome<Updated>> {
        limits::check_text_size(update.note.len()).at("note")?;
        self.write(caller, Action::UpdateProgress, |writer| {
            let rows = writer.rows();
            let identity = Identity::of(rows, update.agent.as_deref())?;
            let workflow = writer.open_target(caller, identity.workflow(workflow).as_deref())?;
            let task = find_task(rows, &workflow, task)?;
            check_move(caller, &task, update)?;
            let standing = match Standing::of(rows, caller, &identity, &task)? {
                // The user may give their answer in any conversation.
                Standing::Displaced { holder, .. } if update.may_answer(&task) => {
                    Standing::Bystander { holder }
                }
                standing => standing,
            };
            let hold = unheeded_hold(rows, caller, &task, update, &standing)?;
            let is_answer = hold.is_none() && is_answer(writer, caller, &task, update, &standing);
            let is_unclaimed = matches!(standing, Standing::Free);
            let notes_answer = hold.is_none() && !matches!(standing, Standing::Bystander { .. });
            let mut agent = speaker(writer, caller, &task, identity, standing)?;
            if let Some(agent) = &mut agent {
                agent.hear_of_edits(writer, &task, "Read it again before you go on.");
                if answer_already_given(writer, caller, &task, update)?.is_none() {
                    agent.hear_from_user(writer, &task)?;
                }
                if let Some(hold) = &hold {
                    agent.note_hold(&task, true);
                    writer.warn(hold);
                } else if is_answer {
                    let question = Thread::of(rows, task.uuid)?.question;
                    let answer = update.note.clone();
                    agent.knows.learn(&Answer { question, sent_back: false, answer });
                    agent.note_answer(rows, &task)?;
                }
                agent.check_in(writer, caller)?;
            }
            let status = if is_answer {
                add_note(writer, caller, task.uuid, NoteKind::Answer, &update.note)?;
                resume(writer, &task)?
            } else if hold.is_some() {
                add_note(writer, caller, task.uuid, NoteKind::Checkpoint, &update.note)?;
                task.status
            } else {
                apply(writer, caller, &task, update)?
            };
            if is_unclaimed
                && task.holder.is_some()
                && [task.status, status] == [Status::InProgress; 2]
            {
                writer.warn(format!(
                    "The claim on {} has lapsed. To keep other agents off it, claim it.",
                    task.id
                ));
            }
            if agent.is_some() && update.status.is_none() && task.status == Status::Pending {
                writer.warn(format!(
                    "{} is pending, so you do not hold it and another agent may take it. Claim it \
                     before you work on it.",
                    task.id
                ));
            }
            let mut unblocked = writer.settle()?;
            unblocked.retain(|id| *id != task.id);
            Ok(Updated {
                task_id: task.id,
                status,
                was_answered: is_answer,
                agent: agent.map(|agent| agent.handle),
                progress: rows.counts(workflow.uuid)?.progress(),
                unblocked,
                workflow_id: workflow.id(),
                notes_answer,
            })
        })
    }
}

fn check_move(caller: &Caller, task: &Task, update: &ProgressUpdate) -> Result<()> {
    let (id, from) = (task.id, task.status);
    let has_note = !update.note.trim().is_empty();
    let conflict = |reason: String| Err(Error::new(Code::Conflict, reason));
    match update.status {
        Some(Status::Completed) => {
            let reason = "completed is not set here. Call workflow_complete_task, with notes.";
            Err(Error::invalid(reason).at("status"))
        }
        Some(to) if to == from => Ok(()),
        Some(Status::Pending) if from.is_finished() => Ok(()),
        _ if from.is_finished() => Err(already_finished(task)),
        None => Ok(()),
        Some(_) if from == Status::Review => refuse_in_review(caller, task).at("status"),
        Some(Status::InProgress) if from == Status::Pending => {
            conflict(format!("{id} is pending. Claim it to start it.")).at("status")
        }
        Some(Status::InProgress) if !has_note => {
            let reason = format!("{id} is blocked. Pass the user's answer here to go on with it.");
            Err(Error::invalid(reason).at("note"))
        }
        Some(Status::Blocked) if !has_note && caller.actor != Actor::Person => {
            Err(Error::invalid("is required with blocked. Write your question for the user.")
                .at("note"))
        }
        Some(_) => Ok(()),
    }
}

/// A note on a blocked task answers it, unless it is some other agent's passing remark.
fn is_answer(
    writer: &mut Writer,
    caller: &Caller,
    task: &Task,
    update: &ProgressUpdate,
    standing: &Standing,
) -> bool {
    if !update.may_answer(task) {
        return false;
    }
    let is_outsider =
        matches!(standing, Standing::Bystander { .. }) && caller.actor != Actor::Person;
    if is_outsider && update.status.is_none() {
        writer.warn(
            "Another agent asked this task's question, so your note was saved as a checkpoint. \
             If it is the user's answer, send it again with status in_progress.",
        );
        return false;
    }
    true
}

/// The agent that the call comes from, where that is known.
fn speaker(
    writer: &mut Writer,
    caller: &Caller,
    task: &Task,
    said: Identity,
    standing: Standing,
) -> Result<Option<Agent>> {
    match standing {
        // Whoever reopens a task need not be the agent that finished it.
        _ if task.status.is_finished() && said.agent().is_none() => Ok(None),
        Standing::Holder(agent) => Ok(Some(agent)),
        Standing::Free => Ok(said.agent().cloned()),
        Standing::Uncertain { mut holder } => {
            // A lapse would hand the task out under the feet of whichever this is.
            holder.check_in(writer, caller)?;
            writer.handle = None;
            Ok(None)
        }
        Standing::Bystander { holder } => {
            if task.status == Status::InProgress && caller.actor != Actor::Person {
                writer.warn(holder.claim_warning(task));
            }
            Ok(None)
        }
        Standing::Displaced { holder, .. } => {
            Err(lost_to(&holder, task).followed_by("Nothing was saved."))
        }
    }
}

/// The person's answer, if this is only the retry of the question that it answered. An agent that
/// asks again after its own note is saying that the note was no answer.
fn answer_already_given(
    writer: &Writer,
    caller: &Caller,
    task: &Task,
    update: &ProgressUpdate,
) -> Result<Option<String>> {
    if update.status != Some(Status::Blocked) {
        return Ok(None);
    }
    let asked = writer.notes_of_kind(task.uuid, NoteKind::Question)?.pop();
    let is_retry = asked
        .is_some_and(|asked| asked.text == update.note && history::is_recent(asked.at, writer.now));
    let last = writer.last_note_with_text(task.uuid)?;
    let last = last.filter(|last| last.agent.is_none() || last.agent != signer(writer, caller));
    Ok(last.filter(|last| is_retry && last.kind == NoteKind::Answer).map(|last| last.text))
}

/// Returns the task's new status.
fn apply(
    writer: &mut Writer,
    caller: &Caller,
    task: &Task,
    update: &ProgressUpdate,
) -> Result<Status> {
    if let Some(answer) = answer_already_given(writer, caller, task, update)? {
        writer.warn(format!("The user has already answered that: {}", excerpt(&answer)));
        return Ok(task.status);
    }
    let is_question = update.status == Some(Status::Blocked);
    let kind = if is_question { NoteKind::Question } else { NoteKind::Checkpoint };
    add_note(writer, caller, task.uuid, kind, &update.note)?;
    let Some(status) = update.status.filter(|status| *status != task.status) else {
        return Ok(task.status);
    };
    let mut moved = task.clone();
    moved.move_to(status, writer.now);
    save_task(writer, task, &moved)?;
    if status == Status::Cancelled {
        warn_of_open_subtasks(writer, task)?;
    } else if task.status.is_finished() {
        warn_of_started_dependents(writer, task)?;
    }
    Ok(status)
}

pub(crate) fn warn_of_started_dependents(writer: &mut Writer, reopened: &Task) -> Result<()> {
    let mut started = writer.dependents_of(reopened.uuid)?;
    // The subtasks of a dependent wait for it too, and so does its parent.
    let (mut next, mut seen) = (0, HashSet::new());
    while let Some(dependent) = started.get(next) {
        if seen.insert(dependent.uuid) {
            started.extend(writer.subtasks(dependent.uuid)?);
        }
        next += 1;
    }
    started.extend(reopened.parent.map(|parent| writer.task_link(parent)).transpose()?);
    started.retain(|task| !matches!(task.status, Status::Pending | Status::Cancelled));
    started.sort_by_key(|task| task.id);
    started.dedup();
    if !started.is_empty() {
        writer.warn_of(
            Caveat::StartedDependents,
            format!(
                "These wait for {} but were already started, and keep their status: {}.",
                reopened.id,
                TaskLink::list_ids(&started)
            ),
        );
    }
    Ok(())
}
