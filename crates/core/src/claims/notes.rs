//! What is said about a task: checkpoints, questions, answers, holds and comments, each by its author.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::wording::excerpt;

use crate::history::Action;
use crate::plan::Task;
use crate::store::{Rows, Writer};
use crate::{Actor, Caller, Error, Result, Timestamp};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
    pub(crate) const ALL: [Self; 9] = [
        Self::Checkpoint,
        Self::Question,
        Self::Answer,
        Self::SentBack,
        Self::Left,
        Self::Hold,
        Self::Released,
        Self::Withdrawn,
        Self::Approved,
    ];

    /// Whether it ends the questions and holds before it.
    pub(super) fn closes(self) -> bool {
        matches!(self, Self::Answer | Self::Released | Self::Withdrawn)
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Checkpoint => "checkpoint",
            Self::Question => "question",
            Self::Answer => "answer",
            Self::SentBack => "sent_back",
            Self::Left => "left",
            Self::Hold => "hold",
            Self::Released => "released",
            Self::Withdrawn => "withdrawn",
            Self::Approved => "approved",
        }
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
}

/// Who wrote a note.
#[derive(Clone)]
pub(crate) struct Author {
    /// As the window shows it. `None` for the user.
    pub name: Option<String>,
    /// The user or a teammate, and no agent.
    pub is_person: bool,
}

impl Author {
    pub(crate) fn of(rows: Rows, signer: Option<&str>) -> Result<Self> {
        Ok(match signer.map(|signer| rows.agent(signer)).transpose()?.flatten() {
            Some(known) => Self { is_person: known.client.is_none(), name: known.shown_name() },
            None => Self { name: signer.map(str::to_owned), is_person: signer.is_none() },
        })
    }
}

/// A task's notes, oldest first. Each author is looked up once.
fn with_authors(rows: Rows, task: Uuid) -> Result<Vec<(Note, Author)>> {
    let (mut authors, mut notes) = (HashMap::new(), Vec::new());
    for note in rows.notes(task)? {
        if !authors.contains_key(&note.agent) {
            authors.insert(note.agent.clone(), Author::of(rows, note.agent.as_deref())?);
        }
        let author = authors[&note.agent].clone();
        notes.push((note, author));
    }
    Ok(notes)
}

/// A note as a person sees it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct NoteView {
    pub number: u32,
    pub kind: NoteKind,
    /// The agent's label, handle or client; `None` for the person.
    pub author: Option<String>,
    /// An agent's answer is one that it passed on.
    pub is_by_agent: bool,
    pub at: Timestamp,
    pub text: String,
}

impl NoteView {
    pub(crate) fn all_of(rows: Rows, task: Uuid) -> Result<Vec<Self>> {
        let view = |(Note { number, kind, at, text, .. }, Author { name, is_person })| Self {
            number,
            kind,
            author: name,
            is_by_agent: !is_person,
            at,
            text,
        };
        Ok(with_authors(rows, task)?.into_iter().map(view).collect())
    }
}

pub(super) fn signer(writer: &Writer, caller: &Caller) -> Option<String> {
    match &caller.actor {
        Actor::Agent(client) => Some(writer.handle.clone().unwrap_or_else(|| client.clone())),
        Actor::Person => None,
    }
}

/// Saying the same again adds nothing, so that a retry is safe.
pub(crate) fn add_note(
    writer: &mut Writer,
    caller: &Caller,
    task: Uuid,
    kind: NoteKind,
    text: &str,
) -> Result<()> {
    let signer = signer(writer, caller);
    let is_repeat = |last: &Note| {
        (last.kind, &*last.text, last.agent.is_none()) == (kind, text, signer.is_none())
    };
    if text.trim().is_empty() || writer.last_note_with_text(task)?.as_ref().is_some_and(is_repeat) {
        return Ok(());
    }
    append(writer, task, kind, signer, text)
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

pub(super) fn append(
    writer: &mut Writer,
    task: Uuid,
    kind: NoteKind,
    agent: Option<String>,
    text: &str,
) -> Result<()> {
    let number = writer.last_note(task)?.map_or(1, |last| last.number + 1);
    let (uuid, at) = (Uuid::now_v7(), writer.now);
    writer.insert(&Note { uuid, task, number, kind, agent, at, text: text.to_owned() })
}

/// What the person said: to a question, or on sending the task back from review.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sent_back: bool,
    pub answer: String,
    /// The agent on whose word it rests, if the person did not write it here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relayed_by: Option<String>,
}

impl Answer {
    pub(crate) fn shortened(&self) -> Self {
        Self {
            question: self.question.as_deref().map(excerpt),
            answer: excerpt(&self.answer),
            ..self.clone()
        }
    }
}

/// A task's notes as an agent reads them, oldest first.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Thread {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checkpoints: Vec<String>,
    /// The start of each checkpoint that the person wrote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub from_user: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
    /// The start of each question that was closed with no answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub withdrawn_questions: Vec<String>,
    /// All that is asked and open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
}

impl Thread {
    pub(crate) fn of(rows: Rows, task: Uuid) -> Result<Self> {
        let mut thread = Self::default();
        for (Note { kind, text, .. }, author) in with_authors(rows, task)? {
            let question = thread.question.take_if(|_| kind.closes());
            match kind {
                NoteKind::Checkpoint | NoteKind::Approved => {
                    thread.from_user.extend(author.is_person.then(|| excerpt(&text)));
                    thread.checkpoints.push(text);
                }
                NoteKind::Question => {
                    let earlier = thread.question.take().map(|earlier| earlier + "\n\n");
                    thread.question = Some(earlier.unwrap_or_default() + &text);
                }
                NoteKind::Answer | NoteKind::SentBack => thread.answers.push(Answer {
                    question,
                    sent_back: kind == NoteKind::SentBack,
                    answer: text,
                    relayed_by: author.name.filter(|_| !author.is_person),
                }),
                NoteKind::Withdrawn => thread.withdrawn_questions.push(text),
                NoteKind::Left | NoteKind::Hold | NoteKind::Released => {}
            }
        }
        Ok(thread)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.checkpoints.is_empty()
            && self.answers.is_empty()
            && self.withdrawn_questions.is_empty()
            && self.question.is_none()
    }
}
