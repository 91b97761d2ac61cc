//! A completion as a step in an agent's loop: whose it is, whether it may stand, and who goes
//! on to the next task.

use super::address::{address, refuse_stray};
use super::claim::{Granted, claim_next, other_claims, warn_of_other_claims};
use super::holding::already_finished;
use super::{Agent, Answer, Identity, NoteKind, Standing, Thread, add_note, lost_to};
use crate::context::{DependencyOutput, Output, learn_outlines};
use crate::error::At;
use crate::history::Action;
use crate::plan::{Completed, Completion, Status, Task, Workflow, append_paragraph, complete};
use crate::store::Writer;
use crate::wording::{excerpt, quote};
use crate::{Actor, Caller, Error, Outcome, Result, Store, limits};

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
        let is_guess = workflow.is_none();
        let outcome = self.write(caller, Action::CompleteTask, |writer| {
            let (workflow, task, identity) = address(writer, caller, workflow, task, completion)?;
            let standing = Standing::of(writer.rows(), caller, &identity, &task)?;
            if let (Standing::Bystander { holder }, true) = (&standing, is_guess) {
                refuse_stray(writer.rows(), caller, &workflow, &task, holder)?;
            }
            let refusal = match &standing {
                _ if task.status == Status::Cancelled => Some(already_finished(&task)),
                Standing::Displaced { caller, holder } => {
                    Some(refuse_displaced(writer, caller, holder, &task)?)
                }
                _ => None,
            };
            if let Some(refusal) = refusal {
                return keep_as_checkpoint(writer, caller, &task, standing, completion, refusal)
                    .map(Err);
            }
            if matches!(standing, Standing::Free) && caller.actor != Actor::Person {
                warn_if_anothers_output(writer, &workflow, &task, &identity, completion)?;
            }
            let author = author(writer, &task, identity, standing, completion)?;
            complete_as(writer, caller, &workflow, &task, author, completion).map(Ok)
        })?;
        let Outcome { value, warnings, caveats, position } = outcome;
        let (mut completed, granted) = value?;
        if self.withdraw_if_cancelled(caller, granted, &completion.cancellation)? {
            completed.next = None;
        }
        Ok(Outcome { value: completed, warnings, caveats, position })
    }
}

fn refuse_displaced(writer: &Writer, agent: &Agent, holder: &Agent, task: &Task) -> Result<Error> {
    let refusal = lost_to(holder, task);
    // An agent that has held the task did mean it.
    let left = writer.notes_of_kind(task.uuid, NoteKind::Left)?;
    let has_held = left.iter().any(|note| note.agent.as_ref() == Some(&agent.handle));
    Ok(match other_claims(writer.rows(), agent, task)?.filter(|_| !has_held) {
        Some(ids) => refusal.followed_by(format!("Or did you mean {ids}, which you hold?")),
        None => refusal,
    })
}

/// Each workflow has a `task-4`, so a finished task is easily hit in place of another.
fn warn_if_anothers_output(
    writer: &mut Writer,
    workflow: &Workflow,
    task: &Task,
    identity: &Identity,
    completion: &Completion,
) -> Result<()> {
    let is_anothers = task.holder.is_some() || identity.agent().is_some();
    if task.status == Status::Completed && is_anothers && adds_notes(writer, task, completion)? {
        writer.warn(format!(
            "{} {} of the workflow {} was completed already, and your notes were added to its own. \
             If you meant another task, complete that one, with its workflow_id.",
            task.id,
            quote(&task.name),
            quote(&workflow.name)
        ));
    }
    Ok(())
}

fn adds_notes(writer: &Writer, task: &Task, completion: &Completion) -> Result<bool> {
    let saved = writer.output(task.uuid)?.unwrap_or_else(|| Output::empty(task.uuid));
    Ok(!saved.notes.contains(&completion.notes)
        || (completion.summary.is_some() && completion.summary != saved.summary))
}

/// The person's comment, if this is the very completion that was sent back, from an agent that
/// has not heard of that.
fn unread_rejection(
    writer: &Writer,
    agent: &Agent,
    task: &Task,
    completion: &Completion,
) -> Result<Option<Answer>> {
    if task.status != Status::InProgress || !task.needs_review || completion.notes.is_empty() {
        return Ok(None);
    }
    let last = Thread::of(writer.rows(), task.uuid)?.answers.pop();
    let is_repeat = !adds_notes(writer, task, completion)?;
    Ok(last.filter(|last| last.sent_back && is_repeat && !agent.knows.has(last)))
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

struct Author {
    identity: Identity,
    /// The task is to be credited to it.
    is_finisher: bool,
}

/// In doubt it is a new agent: two that went on under one handle would get one task.
fn author(
    writer: &mut Writer,
    task: &Task,
    said: Identity,
    standing: Standing,
    completion: &Completion,
) -> Result<Author> {
    let (identity, is_finisher) = match standing {
        Standing::Holder(holder) => {
            let may_be_another = said.agent().is_none()
                && task.is_done()
                && (adds_notes(writer, task, completion)?
                    || !writer.tasks_held_by(task.workflow, &holder.handle)?.is_empty());
            if may_be_another { (said, false) } else { (Identity::Handle(holder), true) }
        }
        Standing::Free => (said, task.holder.is_none() || !task.status.is_finished()),
        Standing::Uncertain { holder } if !task.is_done() => {
            writer.warn(format!(
                "{} has changed hands, and was last claimed by {}. If that is not you, it may still be at work.",
                task.id, holder.name()
            ));
            (said, false)
        }
        Standing::Uncertain { .. } | Standing::Displaced { .. } => (said, false),
        Standing::Bystander { .. } if task.status == Status::Review => (said, false),
        Standing::Bystander { holder } => {
            writer.warn(holder.claim_warning(task));
            (said, false)
        }
    };
    Ok(Author { identity, is_finisher })
}

fn complete_as(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    Author { identity, is_finisher }: Author,
    completion: &Completion,
) -> Result<(Completed, Option<Granted>)> {
    let goes_on = completion.claim_next && !completion.cancellation.is_requested();
    let needs_agent = identity.agent().is_some() || goes_on;
    let mut agent = needs_agent.then(|| identity.into_agent(writer, caller)).transpose()?;
    let rejection = agent.as_ref().map(|agent| unread_rejection(writer, agent, task, completion));
    let rejection = rejection.transpose()?.flatten();

    if let Some(agent) = &mut agent {
        if rejection.is_none() {
            agent.hear_from_user(writer, task)?;
        }
        let advice = "Read it again, and reopen it with status pending if your work falls short.";
        agent.hear_of_edits(writer, task, advice);
    }
    if task.status == Status::Blocked {
        warn_of_open_question(writer, caller, task)?;
    }

    let earlier_output = writer.output(task.uuid)?;
    let mut completed = match (rejection, &mut agent) {
        (Some(rejection), Some(agent)) => {
            agent.knows.learn(&rejection);
            writer.warn(format!(
                "The user sent this back, so it is still in progress: {}",
                rejection.shortened().answer
            ));
            let progress = writer.counts(workflow.uuid)?.progress();
            Completed {
                task_id: task.id,
                status: task.status,
                progress,
                unblocked: Vec::new(),
                next: None,
                workflow_id: workflow.id(),
            }
        }
        (_, agent) => {
            let finisher =
                agent.as_ref().filter(|_| is_finisher).map(|agent| agent.handle.as_str());
            complete(writer, caller, workflow, task, completion, finisher)?
        }
    };
    let Some(mut agent) = agent else { return Ok((completed, None)) };
    // Anyone on its sidecar may have added to a finished task without a handle.
    if !task.is_done() || completion.agent.as_ref() == Some(&agent.handle) {
        remember_own_output(writer, &mut agent, workflow, task, earlier_output)?;
    }
    if !task.status.is_finished() {
        (agent.workflow, agent.group) = (workflow.uuid, task.group);
    }
    if !goes_on {
        warn_of_other_claims(writer, &agent, task)?;
        agent.check_in(writer, caller)?;
        return Ok((completed, None));
    }
    let (next, granted) = claim_next(writer, caller, workflow, agent, completion.max_tokens)?;
    completed.next = Some(next);
    Ok((completed, granted))
}

fn warn_of_open_question(writer: &mut Writer, caller: &Caller, task: &Task) -> Result<()> {
    if let Some(question) = Thread::of(writer.rows(), task.uuid)?.question {
        writer.warn(format!(
            "{} was completed with its question unanswered, and the user is no longer asked: {}",
            task.id,
            excerpt(&question)
        ));
    } else if caller.actor != Actor::Person && task.holder.is_some() {
        writer.warn(format!(
            "{} was completed although the user had put it on hold. Tell them so.",
            task.id
        ));
    }
    Ok(())
}

/// An agent knows an output that it wrote, and its files, unless part of it is someone else's.
fn remember_own_output(
    writer: &Writer,
    agent: &mut Agent,
    workflow: &Workflow,
    task: &Task,
    earlier: Option<Output>,
) -> Result<()> {
    let as_sent = |output| DependencyOutput::of(task.id, output);
    if earlier.and_then(as_sent).is_none_or(|earlier| agent.knows.has(&earlier))
        && let Some(output) = writer.output(task.uuid)?.and_then(as_sent)
    {
        agent.knows.learn(&output);
        learn_outlines(writer.rows(), workflow, output.files.iter(), &mut agent.knows)?;
    }
    Ok(())
}
