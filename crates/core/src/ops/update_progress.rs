//! An agent's word on an unfinished task: a checkpoint, a question, the user's answer to one, or a
//! change of status.

use serde::Deserialize;

use super::hand_in::{Examined, Verdict};
use super::keep_notes::keep_notes;
use crate::caller::Caller;
use crate::db::{Outcome, Rows, Store, Writer};
use crate::evidence::FileLists;
use crate::model::{
    Action, Actor, Agent, At, Counted, Invalid, NoteKind, Progress, Refusal, Remark, Result,
    Status, Task, TaskId, Warning, limits,
};
use crate::project::Disk;
use crate::rules::{
    Block, Identity, Ownership, Purpose, Target, add_note, already_finished, find_target,
    find_task, is_recent, lost_to, open_target, refuse_anothers_block, refuse_if_deferred,
    refuse_in_review, resume, save_task, set_status,
};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct ProgressUpdate {
    /// A checkpoint. With `blocked` it is the question.
    pub note: String,
    /// What the user said to the task's open question.
    pub answer: String,
    pub status: Option<Status>,
    pub agent: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Updated {
    pub task_id: TaskId,
    pub status: Status,
    /// The call passed on an answer.
    pub was_answered: bool,
    /// The call ended the task's question with no answer.
    pub was_withdrawn: bool,
    /// A person has blocked it.
    pub is_on_hold: bool,
    /// The handle that the call was taken to come from.
    pub agent: Option<String>,
    pub progress: Progress,
    pub unblocked: Vec<TaskId>,
    pub workflow_id: String,
}

impl ProgressUpdate {
    fn has_answer(&self) -> bool {
        !self.answer.trim().is_empty()
    }
}

/// Also renews the claim. The note of an update that a block refuses is kept as a checkpoint.
pub fn update_progress(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    update: &ProgressUpdate,
) -> Result<Outcome<Updated>> {
    limits::check(Counted::TextBytes, update.note.len()).at("note")?;
    limits::check(Counted::TextBytes, update.answer.len()).at("answer")?;
    let agent = update.agent.as_deref();
    let examined =
        Examined::of(store, &Disk::beside(store), caller, &FileLists::default(), |rows| {
            if update.status != Some(Status::Review) {
                return Ok(None);
            }
            let agent = agent.or(caller.handle.as_deref());
            let workflow =
                find_target(rows, caller, workflow, agent, Purpose::Report(task))?.workflow;
            find_task(rows, &workflow, task).map(|task| Some((workflow, task)))
        })?;
    let verdict = examined.verdict();
    let written = store.write(caller, Action::UpdateProgress, |writer| {
        let rows = writer.rows();
        let Target { workflow, identity } =
            open_target(writer, caller, workflow, agent, Purpose::Report(task))?;
        let task = find_task(rows, &workflow, task)?;
        let ownership = authorise(writer, caller, &identity, &task, update, &verdict)?;
        let has_lapsed = matches!(ownership, Ownership::Free) && task.holder.is_some();
        let mut agent = speaker(writer, caller, &task, &identity, ownership, update)?;

        if let Some(agent) = &mut agent {
            agent.hear_of_edits(writer, &task, false);
            agent.check_in(writer, caller)?;
        }
        let was_asking = Block::of(rows, &task)?.is_some_and(|it| it.question().is_some());
        record(writer, caller, &identity, &task, update)?;

        let now = rows.task(task.uuid)?;
        if now.is_done() && !task.is_done() {
            verdict.record(writer, task.uuid)?;
        }
        if has_lapsed && [task.status, now.status] == [Status::InProgress; 2] {
            writer.warn(Warning::ClaimLapsed { task: task.id });
        }
        let is_idle = matches!(task.status, Status::Pending | Status::Deferred);
        if agent.is_some() && update.status.is_none() && is_idle {
            writer.warn(Warning::NotClaimed { task: task.id, status: task.status });
        }
        let mut unblocked = writer.settle()?;
        unblocked.retain(|id| *id != task.id);
        Ok(Updated {
            task_id: task.id,
            status: now.status,
            was_answered: update.has_answer(),
            was_withdrawn: was_asking && now.status != Status::Blocked && !update.has_answer(),
            is_on_hold: Block::of(rows, &now)?.is_some_and(|block| block.is_hold),
            agent: agent.map(|agent| agent.handle),
            progress: rows.counts(workflow.uuid)?.progress(),
            unblocked,
            workflow_id: workflow.id(),
        })
    });
    examined.settle(store, written).map(|(outcome, _)| outcome)
}

fn authorise(
    writer: &mut Writer,
    caller: &Caller,
    identity: &Identity,
    task: &Task,
    update: &ProgressUpdate,
    verdict: &Verdict,
) -> Result<Ownership> {
    check_move(caller, task, update)?;
    let ownership = Ownership::of(writer.rows(), caller, identity, task)?;
    let hands_in = update.status == Some(Status::Review);
    let allowed = check_block(writer.rows(), caller, identity, task, update);
    match allowed.and_then(|()| if hands_in { verdict.allow(task) } else { Ok(()) }) {
        Ok(()) => Ok(ownership),
        Err(refusal) => Err(keep_notes(writer, caller, ownership, task, &update.note, refusal)),
    }
}

fn check_move(caller: &Caller, task: &Task, update: &ProgressUpdate) -> Result<()> {
    let (id, from) = (task.id, task.status);
    match update.status {
        Some(Status::Completed) => Err(Invalid::CompletedAsProgress).at("status"),
        Some(to) if to == from => Ok(()),
        Some(Status::Pending) if from.is_finished() => Ok(()),
        _ if from.is_finished() => Err(already_finished(task)),
        None => Ok(()),
        Some(_) if from == Status::Review => refuse_in_review(caller, task).at("status"),
        Some(Status::InProgress | Status::Blocked) if from == Status::Deferred => {
            refuse_if_deferred(task).at("status")
        }
        Some(Status::InProgress) if from == Status::Pending && !update.has_answer() => {
            Err(Refusal::Unclaimed { task: id }).at("status")
        }
        Some(Status::Blocked) if update.note.trim().is_empty() && caller.actor != Actor::Person => {
            Err(Invalid::NoQuestion).at("note")
        }
        Some(_) => Ok(()),
    }
}

/// Whether this very answer is the task's last, so that the call is a retry.
fn is_passed_on(rows: Rows, task: &Task, update: &ProgressUpdate) -> Result<bool> {
    if !update.has_answer() {
        return Ok(false);
    }
    let last = rows.notes_of_kind(task.uuid, NoteKind::Answer)?.pop();
    Ok(last.is_some_and(|last| last.text == update.answer))
}

/// An answer needs an open question. Nothing but a checkpoint is taken on a task on hold.
fn check_block(
    rows: Rows,
    caller: &Caller,
    identity: &Identity,
    task: &Task,
    update: &ProgressUpdate,
) -> Result<()> {
    match (Block::of(rows, task)?, update.status) {
        (None, _) if update.has_answer() && !is_passed_on(rows, task, update)? => {
            Err(Refusal::NoOpenQuestion { task: task.id, status: task.status }).at("answer")
        }
        (None, _) => Ok(()),
        (Some(_), None) if !update.has_answer() => Ok(()),
        (Some(block), _) if block.is_hold && caller.actor != Actor::Person => {
            Err(block.refusal(task)).at("task_id")
        }
        (Some(_), to) if update.has_answer() || to == Some(Status::Blocked) => Ok(()),
        (Some(_), _) => refuse_anothers_block(rows, caller, identity, task),
    }
}

/// The agent that the call comes from, where that is known.
fn speaker(
    writer: &mut Writer,
    caller: &Caller,
    task: &Task,
    said: &Identity,
    ownership: Ownership,
    update: &ProgressUpdate,
) -> Result<Option<Agent>> {
    match ownership {
        // Whoever reopens a task need not be the agent that finished it.
        _ if task.status.is_finished() && said.agent().is_none() => Ok(None),
        Ownership::Holder(agent) => Ok(Some(agent)),
        Ownership::Free => Ok(said.agent().cloned()),
        Ownership::Uncertain { mut holder } => {
            // A lapse would hand the task out under the feet of whichever this is.
            holder.check_in(writer, caller)?;
            writer.handle = None;
            Ok(None)
        }
        // The user may give their answer in any conversation.
        Ownership::Displaced { holder, .. }
            if task.status != Status::Blocked && !is_passed_on(writer.rows(), task, update)? =>
        {
            Err(lost_to(&holder, task).followed_by(Remark::NothingSaved))
        }
        Ownership::Bystander { holder } | Ownership::Displaced { holder, .. } => {
            if task.status == Status::InProgress && caller.actor != Actor::Person {
                writer.warn(holder.claim_warning(task));
            }
            Ok(None)
        }
    }
}

/// The answer, then the status, then the note, which is so the last that a retry could repeat.
fn record(
    writer: &mut Writer,
    caller: &Caller,
    identity: &Identity,
    task: &Task,
    update: &ProgressUpdate,
) -> Result<()> {
    let asks = update.status == Some(Status::Blocked) && !update.note.trim().is_empty();
    // The retry of a call that answers one question and asks the next must not answer that too.
    let open = Block::of(writer.rows(), task)?.and_then(|block| block.question());
    let is_own_question = asks && open.as_ref() == Some(&update.note);
    if update.has_answer() && task.status == Status::Blocked && !is_own_question {
        add_note(writer, caller, task.uuid, NoteKind::Answer, &update.answer)?;
        resume(writer, task)?;
    }
    let task = &writer.task(task.uuid)?;
    match (update.status, Block::of(writer.rows(), task)?) {
        _ if asks => return ask(writer, caller, task, &update.note),
        (Some(Status::InProgress), Some(block)) => {
            writer.action = Action::WithdrawQuestion;
            block.close(writer, caller, task)?;
            resume(writer, task)?;
        }
        (None | Some(Status::InProgress), _) => {}
        (Some(to), _) => set_status(writer, caller, identity, task, to).at("status")?,
    }
    add_note(writer, caller, task.uuid, NoteKind::Checkpoint, &update.note)
}

/// A question that was answered moments ago is only being retried, and is not asked again.
fn ask(writer: &mut Writer, caller: &Caller, task: &Task, question: &str) -> Result<()> {
    let asked = writer.notes_of_kind(task.uuid, NoteKind::Question)?.pop();
    let is_retry = asked.is_some_and(|it| it.text == question && is_recent(it.at, writer.now));
    let last = writer.last_note_with_text(task.uuid)?;
    if let Some(answer) = last.filter(|last| is_retry && last.kind == NoteKind::Answer) {
        writer.warn(Warning::JustAnswered { answer: answer.text });
        return Ok(());
    }
    let open = Block::of(writer.rows(), task)?.and_then(|block| block.question());
    if open.is_none_or(|open| open != question) {
        add_note(writer, caller, task.uuid, NoteKind::Question, question)?;
    }
    let mut blocked = task.clone();
    blocked.move_to(Status::Blocked, writer.now);
    save_task(writer, task, &blocked)
}
