//! A task that the user has blocked while its agent worked. The agent's next note is then no answer
//! of theirs, since it has not asked, and may not even know.

use serde::Serialize;
use uuid::Uuid;

use super::{Agent, NoteKind, ProgressUpdate, Standing, Thread};
use crate::plan::{Status, Task};
use crate::store::Rows;
use crate::wording::excerpt;
use crate::{Actor, Caller, Result};

/// What an agent knows of a hold.
#[derive(Serialize)]
enum Fact {
    /// The note with this question has had an answer.
    Answered(Uuid),
    /// This task is on hold.
    Held(Uuid),
}

fn last_question(rows: Rows, task: &Task) -> Result<Option<Uuid>> {
    Ok(rows.notes_of_kind(task.uuid, NoteKind::Question)?.pop().map(|note| note.uuid))
}

/// The holder lifts the user's hold only with `in_progress`, and once it has been told of it.
pub(super) fn unheeded_hold(
    rows: Rows,
    caller: &Caller,
    task: &Task,
    update: &ProgressUpdate,
    standing: &Standing,
) -> Result<Option<String>> {
    let Standing::Holder(holder) = standing else { return Ok(None) };
    let goes_on = match update.status {
        None => true,
        Some(Status::InProgress) => !holder.knows_of_hold(task),
        Some(_) => false,
    };
    if goes_on && caller.actor != Actor::Person { holder.users_hold(rows, task) } else { Ok(None) }
}

impl Agent {
    /// What its holder must be told, if the user blocked `task` with no question, or took back an
    /// answer that the holder has had.
    fn users_hold(&self, rows: Rows, task: &Task) -> Result<Option<String>> {
        if task.status != Status::Blocked {
            return Ok(None);
        }
        let Some(question) = Thread::of(rows, task.uuid)?.question else {
            return Ok(Some(format!("The user has put {} on hold, so stop work on it.", task.id)));
        };
        let asked = last_question(rows, task)?;
        Ok(asked.filter(|asked| self.knows.has(&Fact::Answered(*asked))).map(|_| {
            format!(
                "The user has reopened the question on {}, so do not act on an earlier answer: {}",
                task.id,
                excerpt(&question)
            )
        }))
    }

    pub(super) fn knows_of_hold(&self, task: &Task) -> bool {
        self.knows.has(&Fact::Held(task.uuid))
    }

    pub(super) fn note_hold(&mut self, task: &Task, is_held: bool) {
        match is_held {
            true => self.knows.learn(&Fact::Held(task.uuid)),
            false => self.knows.forget(&Fact::Held(task.uuid)),
        }
    }

    /// It has just had, or passed on, the answer to the task's last question.
    pub(super) fn note_answer(&mut self, rows: Rows, task: &Task) -> Result<()> {
        last_question(rows, task)?.into_iter().for_each(|it| self.knows.learn(&Fact::Answered(it)));
        self.note_hold(task, false);
        Ok(())
    }
}
