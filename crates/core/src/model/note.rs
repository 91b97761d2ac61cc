//! What is said about a task: checkpoints, questions, answers, holds and comments.

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::Timestamp;

use super::{LineComment, TaskLink, with_comments};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    Checkpoint,
    Question,
    Answer,
    /// The person's comment on a task that did not pass review.
    SentBack,
    /// Its agent stopped holding the task before it was finished. It has no text.
    Left,
    /// The task was blocked with no question. It has no text.
    Hold,
    /// A hold was lifted. It has no text.
    Released,
    /// The question, whose start is its text, was closed with no answer.
    Withdrawn,
    /// The person's comment on approving a task.
    Approved,
}

impl NoteKind {
    /// Whether it ends the questions and holds before it.
    pub(crate) fn closes(self) -> bool {
        matches!(self, Self::Answer | Self::Released | Self::Withdrawn)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub uuid: Uuid,
    pub task: Uuid,
    /// Orders the notes of one task.
    pub number: u32,
    pub kind: NoteKind,
    /// A handle, or else a client's name; `None` for the person.
    pub agent: Option<String>,
    pub at: Timestamp,
    #[serde(default)]
    pub text: String,
    /// On the diff of a task that was sent back.
    #[serde(default)]
    pub comments: Vec<LineComment>,
}

impl Note {
    pub(crate) fn whole_text(&self) -> String {
        with_comments(&self.text, &self.comments)
    }
}

/// A note that an agent has not been told of, or that was taken back after it was told.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub number: i64,
    /// The handle that it is for.
    pub agent: String,
    pub task: TaskLink,
    pub workflow_name: String,
    pub kind: NoteKind,
    pub author: Option<String>,
    pub text: String,
    /// False once an undo has taken the note back.
    pub stands: bool,
}

/// Who wrote a note.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Author {
    /// As the window shows it. `None` for the user.
    pub name: Option<String>,
    /// The user or a teammate, and no agent.
    pub is_person: bool,
}
