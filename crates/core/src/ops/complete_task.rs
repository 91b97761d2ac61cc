//! Completes a task, and lets its agent go on to the next.

use super::brief_claim::brief_claim;
use super::change_tasks::changed_meanwhile;
use super::claim_site::lacking_code;
use super::claim_task::{Claimed, claim, other_claims, warn_of_other_claims};
use super::hand_in::{Examined, Verdict};
use super::keep_notes::keep_notes;
use crate::caller::Caller;
use crate::context::{Completion, ReportedFiles, record_output, remember_own_output};
use crate::db::{Outcome, Rows, Store, Writer};
use crate::evidence::FileLists;
use crate::model::{
    Action, Actor, Agent, Ambiguous, At, Code, Entry, Error, Message, NoteKind, Notice, Output,
    Progress, Remark, Result, Status, Task, TaskId, Warning, Workflow,
};
use crate::project::Disk;
use crate::rules::{
    Block, ClaimRequest, Footprints, Identity, Ownership, Purpose, Target, already_finished,
    earlier_attempt, find_target, find_task, lost_to, open_target, own_active_workflows,
    refuse_to_hand_in, save_task, warn_if_not_landed, warn_if_out_of_order,
};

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

/// Completing a completed task adds to its output; the same completion changes nothing. One that is
/// refused for a conflict is kept as a checkpoint.
pub fn complete_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    completion: &Completion,
) -> Result<Outcome<Completed>> {
    let disk = Disk::beside(store);
    let reported = FileLists {
        created: completion.created_files.clone(),
        modified: completion.modified_files.clone(),
    };
    let examined = Examined::of(store, &disk, caller, &reported, |rows| {
        let (Target { workflow, identity }, task) = find(rows, caller, workflow, task, completion)?;
        may_finish(rows, caller, &Ownership::of(rows, caller, &identity, &task)?, &task)?;
        Ok(Some((workflow, task)))
    })?;
    let verdict = examined.verdict();
    // A call that fails here is refused by the write, which says why or keeps its notes.
    let mut next = ClaimRequest { max_tokens: completion.max_tokens, ..ClaimRequest::default() };
    let files = store.read(|rows| {
        let (Target { workflow, .. }, task) = find(rows, caller, workflow, task, completion)?;
        let site = examined.site().filter(|_| completion.claim_next);
        let asking = ClaimRequest { agent: task.holder.clone(), ..ClaimRequest::default() };
        next.lacking =
            lacking_code(rows, site, caller, Some(&workflow.id()), &asking, Some(task.uuid))?;
        let there = examined.site().map_or(caller.clone(), |site| site.caller(caller));
        ReportedFiles::of(rows, &disk, &there, &workflow, &task, completion, verdict.lists())
    });
    let written = Footprints::supply(store, &disk, |store, footprints| {
        store.write(caller, Action::CompleteTask, |writer| {
            let (workflow, task, identity) = resolve(writer, caller, workflow, task, completion)?;
            let ownership = authorise(writer, caller, &identity, &task, completion, &verdict)?;
            let mut sender =
                credit(writer, caller, &workflow, &task, identity, ownership, completion)?;
            sender.claims_next &= !verdict.has_failed();
            let gathered = (&files, &verdict);
            let status =
                record(writer, caller, &workflow, &task, &mut sender, completion, gathered)?;
            Ok(Completed {
                task_id: task.id,
                status,
                unblocked: writer.settle()?,
                progress: writer.counts(workflow.uuid)?.progress(),
                next: go_on(writer, caller, &workflow, &task, sender, &next, footprints)?,
                workflow_id: workflow.id(),
            })
        })
    });
    let (mut outcome, seen) = examined.settle(store, written)?;
    // The completion stands whatever becomes of the claim.
    if let Some(next) = &mut outcome.value.next {
        let seen = seen.or_else(|| next.site_of_agent(store, &disk, caller));
        match brief_claim(store, &disk, caller, next, seen, true, &completion.cancellation) {
            Ok(warnings) => outcome.warnings.extend(warnings),
            Err(_) if completion.cancellation.is_requested() => outcome.value.next = None,
            Err(error) => next.notices = vec![Notice::Refused(error)],
        }
    }
    Ok(outcome)
}

/// What a completion means, as far as a read can tell.
fn find(
    rows: Rows,
    caller: &Caller,
    named: Option<&str>,
    reference: &str,
    completion: &Completion,
) -> Result<(Target, Task)> {
    let agent = completion.agent.as_deref().or(caller.handle.as_deref());
    let target = |purpose| find_target(rows, caller, named, agent, purpose);
    // As in `resolve`, a retry may find that no workflow is active any more.
    let target = target(Purpose::Report(reference)).or_else(|_| target(Purpose::Claim))?;
    find_task(rows, &target.workflow, reference).map(|task| (target, task))
}

/// The workflow, the task and the agent that a completion means. A retry with no handle comes from
/// the agent that its first attempt did.
fn resolve(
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
                return Err(error.followed_by(Remark::NotesNotSaved));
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
    let (finished, active) = (workflow.label(), active.iter().map(Workflow::label).collect());
    Err(Ambiguous::FinishedWorkflow { task: task.id, finished, active }).at("workflow_id")
}

fn authorise(
    writer: &mut Writer,
    caller: &Caller,
    identity: &Identity,
    task: &Task,
    completion: &Completion,
    verdict: &Verdict,
) -> Result<Ownership> {
    let ownership = Ownership::of(writer.rows(), caller, identity, task)?;
    match may_finish(writer.rows(), caller, &ownership, task).and_then(|()| verdict.allow(task)) {
        Ok(()) => Ok(ownership),
        Err(refusal) => {
            Err(keep_notes(writer, caller, ownership, task, &completion.as_checkpoint()?, refusal))
        }
    }
}

fn may_finish(rows: Rows, caller: &Caller, ownership: &Ownership, task: &Task) -> Result<()> {
    if task.status == Status::Cancelled {
        return Err(already_finished(task));
    }
    if let Ownership::Displaced { caller: agent, holder } = ownership {
        // An agent that has held the task did mean it.
        let left = rows.notes_of_kind(task.uuid, NoteKind::Left)?;
        let has_claimed = left.iter().any(|note| note.agent.as_ref() == Some(&agent.handle));
        let meant =
            other_claims(rows, agent, task)?.filter(|_| !has_claimed).map(Remark::OtherClaims);
        return Err(meant.into_iter().fold(lost_to(holder, task), Error::followed_by));
    }
    if caller.actor == Actor::Person || task.is_done() {
        return Ok(());
    }
    refuse_to_hand_in(rows, caller, task, task.status_when_done())
}

/// Who a completion comes from.
struct Sender {
    /// `None` for a call that has no handle and needs none.
    agent: Option<Agent>,
    /// The task is to be credited to it.
    is_finisher: bool,
    claims_next: bool,
}

/// In doubt it is a new agent: two that went on under one handle would get one task.
fn credit(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    said: Identity,
    ownership: Ownership,
    completion: &Completion,
) -> Result<Sender> {
    let adds_notes = task.is_done() && completion.adds_to(writer.rows(), task)?;
    let (identity, is_finisher) = match ownership {
        Ownership::Holder(holder) => {
            let may_be_another = said.agent().is_none()
                && task.is_done()
                && (adds_notes
                    || !writer.tasks_claimed_by(task.workflow, &holder.handle)?.is_empty());
            if may_be_another { (said, false) } else { (Identity::Handle(holder), true) }
        }
        Ownership::Free => {
            // Each workflow has a `task-4`, so a finished task is easily hit in place of another.
            let is_anothers =
                caller.actor != Actor::Person && (task.holder.is_some() || said.agent().is_some());
            if task.status == Status::Completed && is_anothers && adds_notes {
                let (name, workflow) = (task.name.clone(), workflow.name.clone());
                writer.warn(Warning::CompletedAlready { task: task.id, name, workflow });
            }
            (said, task.holder.is_none() || !task.status.is_finished())
        }
        Ownership::Uncertain { holder } if !task.is_done() => {
            writer.warn(Warning::ChangedHands { task: task.id, holder: holder.name() });
            (said, false)
        }
        Ownership::Bystander { holder } if task.status != Status::Review => {
            writer.warn(holder.claim_warning(task));
            (said, false)
        }
        _ => (said, false),
    };
    let claims_next = completion.claim_next && !completion.cancellation.is_requested();
    let needs_agent = identity.agent().is_some() || claims_next;
    let agent = needs_agent.then(|| identity.into_agent(writer, caller)).transpose()?;
    Ok(Sender { agent, is_finisher, claims_next })
}

/// Returns the task's new status.
fn record(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    sender: &mut Sender,
    completion: &Completion,
    (files, verdict): (&Result<ReportedFiles>, &Verdict),
) -> Result<Status> {
    let (mut done, earlier_output) = (task.clone(), writer.output(task.uuid)?);
    let mut rejection = None;
    if let Some(agent) = &mut sender.agent {
        rejection = unread_rejection(writer, agent, task, completion)?;
        agent.hear_of_edits(writer, task, true);
    }
    if let Some(block) = Block::of(writer.rows(), task)? {
        block.close(writer, caller, task)?;
    }
    if let Some(rejection) = rejection {
        writer.mark_told(&rejection)?;
        writer.warn(Warning::SentBack { comment: rejection.text });
    } else {
        if !task.is_done() {
            warn_if_out_of_order(writer, task)?;
            done.move_to(verdict.status(task.status_when_done()), writer.now);
        }
        if let Some(finisher) = sender.agent.as_ref().filter(|_| sender.is_finisher) {
            done.hand_to(&finisher.handle, writer.now);
        }
        save_task(writer, task, &done)?;
        if !task.is_done() && caller.landing.is_none() {
            warn_if_not_landed(writer, task)?;
        }
        let files = files.clone()?;
        if files.task != task.uuid {
            return Err(changed_meanwhile(task.id));
        }
        let measure = |writer: &mut Writer, output: &mut Output| verdict.apply(writer, output);
        record_output(
            writer,
            workflow,
            task,
            completion,
            files,
            done.status != task.status,
            measure,
        )?;
    }
    // Anyone on its sidecar may have added to a finished task without a handle.
    if let Some(agent) = &mut sender.agent
        && (!task.is_done() || completion.agent.as_ref() == Some(&agent.handle))
    {
        remember_own_output(writer, agent, workflow, task, earlier_output)?;
    }
    Ok(done.status)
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
    let is_repeat = !completion.adds_to(writer.rows(), task)?;
    Ok(unread.filter(|_| is_repeat))
}

/// Renews the agent's claims, and makes its next one if that was asked for.
fn go_on(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    sender: Sender,
    request: &ClaimRequest,
    footprints: &mut Footprints,
) -> Result<Option<Claimed>> {
    let Some(mut agent) = sender.agent else { return Ok(None) };
    if !task.status.is_finished() {
        (agent.workflow, agent.group) = (workflow.uuid, task.group);
    }
    if !sender.claims_next {
        warn_of_other_claims(writer, &agent, task)?;
        return agent.check_in(writer, caller).map(|()| None);
    }
    claim(writer, caller, workflow, agent, request, footprints).map(Some)
}
