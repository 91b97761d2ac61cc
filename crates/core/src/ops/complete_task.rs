//! A completion as a step in an agent's loop: whose it is, whether it may stand, and who goes
//! on to the next task.

use workflow_base::wording::{excerpt, list, quote};

use super::claim_task::{Claimed, Granted, claim_next, other_claims, warn_of_other_claims};
use crate::caller::Caller;
use crate::context::{
    Completion, DependencyOutput, Sources, learn_outlines, merge, outline_files, retire_decisions,
};
use crate::db::{Outcome, Store, Writer};
use crate::model::{
    Action, Actor, Agent, At, Code, Entry, Error, Message, NoteKind, Output, Progress, Result,
    Status, Task, TaskId, Workflow, append_paragraph, limits, summary_of,
};
use crate::ops::withdraw_if_cancelled;
use crate::project::ProjectFiles;
use crate::rules::{
    Block, Identity, Ownership, Purpose, Target, add_note, already_finished, earlier_attempt,
    find_task, lost_to, open_target, own_active_workflows, refuse_to_hand_in, save_task,
    warn_if_out_of_order,
};

/// Completing a completed task adds to its output; the same completion changes nothing.
/// One that is refused for a conflict over the task is kept as a checkpoint.
pub fn complete_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    completion: &Completion,
) -> Result<Outcome<Completed>> {
    let outcome = store.write(caller, Action::CompleteTask, |writer| {
        let rows = writer.rows();
        let (workflow, task, identity) = address(writer, caller, workflow, task, completion)?;
        let ownership = Ownership::of(rows, caller, &identity, &task)?;
        let refusal = match &ownership {
            _ if task.status == Status::Cancelled => Some(already_finished(&task)),
            Ownership::Displaced { caller, holder } => {
                Some(refuse_displaced(writer, caller, holder, &task)?)
            }
            _ if caller.actor == Actor::Person || task.is_done() => None,
            _ => refuse_to_hand_in(rows, caller, &task, task.status_when_done()).err(),
        };
        if let Some(refusal) = refusal {
            if let Ownership::Holder(agent) | Ownership::Displaced { caller: agent, .. } = ownership
            {
                writer.handle = Some(agent.handle);
            }
            let text = as_checkpoint(completion)?;
            return keep_as_checkpoint(writer, caller, &task, &text, refusal).map(Err);
        }
        if matches!(ownership, Ownership::Free) && caller.actor != Actor::Person {
            warn_if_anothers_output(writer, &workflow, &task, &identity, completion)?;
        }
        let author = author(writer, &task, identity, ownership, completion)?;
        complete_as(writer, caller, &workflow, &task, author, completion).map(Ok)
    })?;
    let Outcome { value, warnings, caveats, position } = outcome;
    let (mut completed, granted) = value?;
    if withdraw_if_cancelled(store, caller, granted, &completion.cancellation)? {
        completed.next = None;
    }
    Ok(Outcome { value: completed, warnings, caveats, position })
}

/// The workflow, the task and the agent that a completion means. A retry with no handle comes from
/// the agent that its first attempt did.
fn address(
    writer: &mut Writer,
    caller: &Caller,
    named: Option<&str>,
    reference: &str,
    completion: &Completion,
) -> Result<(Workflow, Task, Identity)> {
    let (rows, agent) = (writer.rows(), completion.agent.as_deref());
    let first_attempt = |writer: &mut Writer, workflow: &Workflow| -> Result<Option<Entry>> {
        let request = &(workflow.uuid, reference, completion);
        earlier_attempt(writer, caller, Action::CompleteTask, request)
    };
    let Target { workflow, mut identity } =
        match open_target(writer, caller, named, agent, Purpose::Report(reference)) {
            Ok(target) => target,
            // Its first attempt may have finished the last workflow that was active.
            Err(error) if error.code() == Code::NotFound => {
                match open_target(writer, caller, named, agent, Purpose::Claim) {
                    Ok(last) if first_attempt(writer, &last.workflow)?.is_some() => last,
                    _ => return Err(error),
                }
            }
            Err(error) if error.code() == Code::Conflict => {
                return Err(error.followed_by("Your notes were not saved."));
            }
            Err(error) => return Err(error),
        };
    let task = find_task(rows, &workflow, reference)?;
    if identity.agent().is_some() || (named.is_some() && !completion.claim_next) {
        return Ok((workflow, task, identity));
    }
    // A task that was reopened or sent back since is being completed anew.
    match first_attempt(writer, &workflow)?.filter(|_| task.is_done()) {
        Some(first) => {
            let agent = rows.agent(first.handle.as_deref().unwrap_or_default())?;
            if let Some(agent) = agent.filter(|agent| !agent.is_elsewhere(rows, caller)) {
                identity = Identity::Handle(agent);
            }
        }
        None if named.is_none() => refuse_finished_plan(writer, caller, &workflow, &task)?,
        None => {}
    }
    Ok((workflow, task, identity))
}

/// Each workflow has a `task-4`. A connection's old claim must not draw new work into a plan that
/// is over while another is under way.
fn refuse_finished_plan(
    writer: &Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
) -> Result<()> {
    if !writer.counts(workflow.uuid)?.is_complete() || task.status != Status::Completed {
        return Ok(());
    }
    let active = own_active_workflows(writer.rows(), caller)?;
    if active.is_empty() {
        return Ok(());
    }
    let reason = format!(
        "left out. You last claimed {} in {}, where all is finished. Nothing was saved: pass that \
         id to add to it, or the id of the workflow that you mean: {}.",
        task.id,
        workflow.label(),
        list(active.iter().map(Workflow::label))
    );
    Err(Error::new(Code::Ambiguous, reason).at("workflow_id"))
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
) -> Result<Option<Message>> {
    if task.status != Status::InProgress || !task.needs_review || completion.notes.is_empty() {
        return Ok(None);
    }
    let is_rejection =
        |it: &Message| it.task.uuid == task.uuid && it.kind == NoteKind::SentBack && it.stands;
    let unread = writer.messages_for(&agent.handle)?.into_iter().rfind(is_rejection);
    let is_repeat = !adds_notes(writer, task, completion)?;
    Ok(unread.filter(|_| is_repeat))
}

fn as_checkpoint(completion: &Completion) -> Result<String> {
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
    limits::check_text_size(text.len()).at("notes").map(|()| text)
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
    ownership: Ownership,
    completion: &Completion,
) -> Result<Author> {
    let (identity, is_finisher) = match ownership {
        Ownership::Holder(holder) => {
            let may_be_another = said.agent().is_none()
                && task.is_done()
                && (adds_notes(writer, task, completion)?
                    || !writer.tasks_held_by(task.workflow, &holder.handle)?.is_empty());
            if may_be_another { (said, false) } else { (Identity::Handle(holder), true) }
        }
        Ownership::Free => (said, task.holder.is_none() || !task.status.is_finished()),
        Ownership::Uncertain { holder } if !task.is_done() => {
            writer.warn(format!(
                "{} has changed hands, and was last claimed by {}. If that is not you, it may still be at work.",
                task.id, holder.name()
            ));
            (said, false)
        }
        Ownership::Uncertain { .. } | Ownership::Displaced { .. } => (said, false),
        Ownership::Bystander { .. } if task.status == Status::Review => (said, false),
        Ownership::Bystander { holder } => {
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
        let advice = "Read it again, and reopen it with status pending if your work falls short.";
        agent.hear_of_edits(writer, task, advice);
    }
    if let Some(block) = Block::of(writer.rows(), task)? {
        block.close(writer, caller, task)?;
    }

    let earlier_output = writer.output(task.uuid)?;
    let mut completed = match (rejection, &mut agent) {
        (Some(rejection), _) => {
            writer.mark_told(&rejection)?;
            writer.warn(format!(
                "The user sent this back, so it is still in progress: {}",
                excerpt(&rejection.text)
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

#[derive(Debug, Clone)]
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
        output.summary = Some(summary_of(&completion.notes));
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

/// Saves the words of a call that is refused. Returns the refusal, to be given once they are safe.
pub(super) fn keep_as_checkpoint(
    writer: &mut Writer,
    caller: &Caller,
    task: &Task,
    text: &str,
    refusal: Error,
) -> Result<Error> {
    if text.trim().is_empty() {
        return Ok(refusal);
    }
    (writer.action, writer.request) = (Action::UpdateProgress, None);
    add_note(writer, caller, task.uuid, NoteKind::Checkpoint, text)?;
    Ok(refusal.followed_by("Your notes were kept as a checkpoint."))
}
