//! Tells an agent what became of its task while it worked: a new wording, or the user's words.

use uuid::Uuid;

use super::{Agent, Answer, Thread};
use crate::Result;
use crate::plan::{Status, Task};
use crate::store::Writer;
use crate::wording::quote;

/// A briefing has the older ones.
const NOTES_TOLD: usize = 3;

fn wording(task: &Task) -> (Uuid, &str, &str, &[String]) {
    (task.uuid, &task.name, &task.description, &task.acceptance)
}

pub(crate) fn is_reworded(before: &Task, after: &Task) -> bool {
    wording(before) != wording(after)
}

impl Agent {
    /// The task alone is learnt too, to tell a changed wording from one that was forgotten.
    pub(super) fn learn_wording(&mut self, task: &Task) {
        self.knows.learn(&task.uuid);
        self.knows.learn(&wording(task));
    }

    fn is_briefed_and_at(&self, task: &Task) -> bool {
        matches!(task.status, Status::InProgress | Status::Blocked) && self.knows.has(&task.uuid)
    }

    /// The latest answer and notes of the user's, each once.
    pub(super) fn hear_from_user(&mut self, writer: &mut Writer, task: &Task) -> Result<()> {
        if !self.is_briefed_and_at(task) {
            return Ok(());
        }
        let Thread { mut answers, from_user, question, .. } = Thread::of(writer.rows(), task.uuid)?;
        // After a hold, the same answer is news again.
        let is_released = task.status == Status::InProgress && self.knows_of_hold(task);
        if is_released {
            self.note_hold(task, false);
            writer.warn(format!("The user has lifted the hold on {}.", task.id));
        }
        if let Some(last) = answers.pop().filter(|last| is_released || !self.knows.has(last)) {
            self.knows.learn(&last);
            if question.is_none() {
                self.note_answer(writer.rows(), task)?;
            }
            let Answer { sent_back, answer, question } = last.shortened();
            writer.warn(match question {
                Some(asked) => format!("The user has answered {}: {answer}", quote(&asked)),
                None if sent_back => format!("The user has sent back {}: {answer}", task.id),
                None => format!("The user has said of {}: {answer}", task.id),
            });
        }
        for note in &from_user[from_user.len().saturating_sub(NOTES_TOLD)..] {
            if !self.knows.has(&(task.id, note)) {
                self.knows.learn(&(task.id, note));
                writer.warn(format!("The user has left a note on {}: {note}", task.id));
            }
        }
        Ok(())
    }

    /// Once for each wording. `advice` says what to do about it.
    pub(super) fn hear_of_edits(&mut self, writer: &mut Writer, task: &Task, advice: &str) {
        if self.is_briefed_and_at(task) && !self.knows.has(&wording(task)) {
            self.learn_wording(task);
            writer.warn(format!(
                "{} {} was reworded since your briefing. {advice}",
                task.id,
                quote(&task.name)
            ));
        }
    }
}
