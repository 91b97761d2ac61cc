//! What only the person does: answer a question, approve a task, send it back or reopen it.

use workflow_base::wording::excerpt;

use crate::caller::Caller;
use crate::db::{Outcome, Store, Writer};
use crate::model::{
    Action, Actor, At, Counted, LineComment, Note, NoteKind, Progress, Refusal, Result, Status,
    Task, TaskId, Wanted, limits, with_comments,
};
use crate::rules::{
    Identity, Leases, add_note, approve, find_task, next_note, open_workflow, release, resume,
    set_status, warn_if_out_of_order, warn_of_started_dependents, write_in,
};

#[derive(Debug, Clone)]
pub struct Decided {
    pub task_id: TaskId,
    pub status: Status,
    pub progress: Progress,
    pub unblocked: Vec<TaskId>,
}

/// The task goes back to its agent, or to whichever claims it if that one has gone.
pub fn answer_question(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    answer: &str,
) -> Result<Outcome<Decided>> {
    check_words(answer, Wanted::Answer).at("answer")?;
    decide(store, caller, workflow, task, Action::Answer, |writer, task| {
        expect(task, Status::Blocked)?;
        add_note(writer, caller, task.uuid, NoteKind::Answer, answer)?;
        resume(writer, task)
    })
}

/// Like an answer, for a task that was blocked with no question.
pub fn lift_hold(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
) -> Result<Outcome<Decided>> {
    decide(store, caller, workflow, task, Action::EditTask, |writer, task| {
        expect(task, Status::Blocked)?;
        release(writer, task)
    })
}

/// A `comment` that is not blank goes to the task's agent, and to the tasks that wait for it.
pub fn approve_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    comment: &str,
) -> Result<Outcome<Decided>> {
    limits::check(Counted::TextBytes, comment.len()).at("comment")?;
    decide(store, caller, workflow, task, Action::Approve, |writer, task| {
        expect(task, Status::Review)?;
        warn_if_out_of_order(writer, task)?;
        add_note(writer, caller, task.uuid, NoteKind::Approved, comment)?;
        approve(writer, task)
    })
}

/// Like an answer. The task returns to review when it is completed again.
pub fn send_back(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    feedback: Feedback,
) -> Result<Outcome<Decided>> {
    feedback.check()?;
    if feedback.is_empty() {
        return Err(limits::empty(Wanted::Comment)).at("comment");
    }
    decide(store, caller, workflow, task, Action::SendBack, |writer, task| {
        expect(task, Status::Review)?;
        let reviewed = feedback.leave_on(writer, task)?;
        resume(writer, &reviewed)
    })
}

/// Sends back a finished task: to its agent if that is still at work, or else to whichever claims
/// it. With no feedback it is simply pending again.
pub fn reopen_task(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    feedback: Feedback,
) -> Result<Outcome<Decided>> {
    feedback.check()?;
    let action = if feedback.is_empty() { Action::EditTask } else { Action::SendBack };
    decide(store, caller, workflow, task, action, |writer, task| {
        if !task.status.is_finished() {
            return Err(Refusal::NotFinished { task: task.id, status: task.status }).at("task_id");
        }
        // A run gives it to whichever agent is free.
        let holder = writer.holder_of(task)?.filter(|it| it.client.is_some() && !it.is_of_run());
        let holder = holder.filter(|_| !feedback.is_empty());
        let has_lapsed = holder.map(|it| Leases::new(writer.rows()).has_lapsed(it.heartbeat));
        let task =
            &if feedback.is_empty() { task.clone() } else { feedback.leave_on(writer, task)? };
        if has_lapsed.transpose()? == Some(false) && task.status == Status::Completed {
            warn_of_started_dependents(writer, task)?;
            return resume(writer, task);
        }
        set_status(writer, caller, &Identity::Label(None), task, Status::Pending)
            .map(|()| Status::Pending)
    })
}

/// What the person wants changed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Feedback<'a> {
    pub text: &'a str,
    pub comments: &'a [LineComment],
}

impl<'a> From<&'a str> for Feedback<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, comments: &[] }
    }
}

impl Feedback<'_> {
    fn is_empty(self) -> bool {
        self.text.trim().is_empty() && self.comments.is_empty()
    }

    fn check(self) -> Result<()> {
        limits::check(Counted::TextBytes, with_comments(self.text, self.comments).len())
            .at("comment")?;
        self.comments
            .iter()
            .try_for_each(|it| check_words(&it.text, Wanted::Comment))
            .at("comments")
    }

    /// Returns the task, which now needs review.
    fn leave_on(self, writer: &mut Writer, task: &Task) -> Result<Task> {
        // A minified file's line would fill the agent's briefing.
        let comment =
            |it: &LineComment| LineComment { quote: excerpt(it.quote.trim()), ..it.clone() };
        let comments = self.comments.iter().map(comment).collect();
        writer.insert(&Note {
            comments,
            ..next_note(writer, task.uuid, NoteKind::SentBack, self.text)?
        })?;
        let reviewed = Task { needs_review: true, ..task.clone() };
        writer.update(task, &reviewed).map(|()| reviewed)
    }
}

/// A checkpoint, which goes to the task's agent and into its next briefing.
pub fn leave_note(
    store: &mut Store,
    workflow: &str,
    task: TaskId,
    text: &str,
) -> Result<Outcome<()>> {
    check_words(text, Wanted::Note).at("note")?;
    write_in(store, workflow, Action::UpdateProgress, |writer, workflow| {
        let task = find_task(writer.rows(), workflow, &task.to_string())?;
        add_note(writer, &Caller::person(None), task.uuid, NoteKind::Checkpoint, text)
    })
}

fn decide(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    task: &str,
    action: Action,
    change: impl FnOnce(&mut Writer, &Task) -> Result<Status> + Send,
) -> Result<Outcome<Decided>> {
    if caller.actor != Actor::Person {
        return Err(Refusal::NotThePerson.into());
    }
    store.write(caller, action, |writer| {
        let workflow = open_workflow(writer, caller, workflow)?;
        let task = find_task(writer.rows(), &workflow, task)?;
        Ok(Decided {
            task_id: task.id,
            status: change(writer, &task)?,
            unblocked: writer.settle()?,
            progress: writer.counts(workflow.uuid)?.progress(),
        })
    })
}

fn check_words(text: &str, wanted: Wanted) -> Result<()> {
    limits::check(Counted::TextBytes, text.len())?;
    match text.trim() {
        "" => Err(limits::empty(wanted)),
        _ => Ok(()),
    }
}

fn expect(task: &Task, expected: Status) -> Result<()> {
    if task.status == expected {
        return Ok(());
    }
    Err(Refusal::MovedOn { task: task.id, status: task.status, expected }).at("task_id")
}
