//! Why a task is blocked, by a question or a hold, and who may end that.

use workflow_base::wording::{excerpt, quote};

use super::agent::Identity;
use super::notes::{Author, append, signer};
use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{Actor, Code, Error, Note, NoteKind, Result, Status, Task, short_id};

/// The questions and holds that nothing has closed, oldest first.
pub(crate) struct Block {
    notes: Vec<Note>,
    /// A person blocked it. So it counts, too, where no note says who did, as after an import.
    pub is_hold: bool,
}

impl Block {
    /// `None` for a task that is not blocked.
    pub(crate) fn of(rows: Rows, task: &Task) -> Result<Option<Self>> {
        if task.status != Status::Blocked {
            return Ok(None);
        }
        let (mut notes, mut is_held) = (Vec::new(), false);
        for note in rows.notes(task.uuid)? {
            let is_persons = || Author::of(rows, note.agent.as_deref()).map(|it| it.is_person);
            if matches!(note.kind, NoteKind::Question | NoteKind::Hold) {
                is_held |= note.kind == NoteKind::Hold && is_persons()?;
                notes.push(note);
            // A teammate's agent may have ended its question without knowing of the hold.
            } else if note.kind.closes() && (!is_held || is_persons()?) {
                (notes, is_held) = (Vec::new(), false);
            }
        }
        let is_hold = is_held || notes.is_empty();
        Ok(Some(Self { notes, is_hold }))
    }

    pub(crate) fn question(&self) -> Option<String> {
        let asked = self.notes.iter().filter(|note| note.kind == NoteKind::Question);
        let asked: Vec<&str> = asked.map(|note| note.text.as_str()).collect();
        (!asked.is_empty()).then(|| asked.join("\n\n"))
    }

    /// Whether a person's own note says that it is on hold.
    pub(crate) fn has_hold_note(&self) -> bool {
        self.is_hold && !self.notes.is_empty()
    }

    /// The number of the note that dates it.
    pub(crate) fn last_note(&self) -> Option<u32> {
        self.notes.last().map(|note| note.number)
    }

    fn is_own(&self, rows: Rows, caller: &Caller, identity: &Identity) -> Result<bool> {
        for note in &self.notes {
            let Some(author) = &note.agent else { return Ok(false) };
            let is_own = match rows.agent(author)? {
                Some(agent) => identity.may_be(caller, &agent),
                None => caller.actor == Actor::Agent(author.clone()),
            };
            if !is_own {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What an agent is told that tries to work the task all the same.
    pub(super) fn explain(&self, task: &Task) -> String {
        let id = task.id;
        if self.is_hold {
            return format!(
                "{id} is on hold, so stop work on it. Only the user can lift that, in the window or \
                 with their own `workflow-manager answer {} {id} TEXT`. Go on with another task.",
                short_id(task.workflow)
            );
        }
        format!(
            "{id} waits for the user's answer{}. With workflow_update_progress, pass on what they \
             say as answer, or withdraw a question of your own with status in_progress. Otherwise \
             go on with another task.",
            self.question().map(|asked| format!(" to {}", quote(&asked))).unwrap_or_default()
        )
    }

    pub(crate) fn refusal(&self, task: &Task) -> Error {
        Error::new(Code::Conflict, self.explain(task))
    }

    /// Records that it ended with no answer.
    pub(crate) fn close(&self, writer: &mut Writer, caller: &Caller, task: &Task) -> Result<()> {
        let (kind, text) = match self.question() {
            Some(question) => (NoteKind::Withdrawn, excerpt(&question)),
            None => (NoteKind::Released, String::new()),
        };
        append(writer, task.uuid, kind, signer(writer, caller), &text)
    }
}

/// With no answer to pass on, an agent ends only a block of its own making.
pub(crate) fn refuse_anothers_block(
    rows: Rows,
    caller: &Caller,
    identity: &Identity,
    task: &Task,
) -> Result<()> {
    match Block::of(rows, task)?.filter(|_| caller.actor != Actor::Person) {
        Some(block) if block.is_hold || !block.is_own(rows, caller, identity)? => {
            Err(block.refusal(task))
        }
        _ => Ok(()),
    }
}

/// A task on hold stays where the person left it.
pub(crate) fn refuse_if_on_hold(rows: Rows, caller: &Caller, task: &Task) -> Result<()> {
    let hold = Block::of(rows, task)?.filter(|it| it.is_hold && caller.actor != Actor::Person);
    hold.map_or(Ok(()), |hold| Err(hold.refusal(task)))
}
