//! What is said about a task while it is unfinished: checkpoints, questions and answers.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::store::{Rows, Writer};
use crate::wording::excerpt;
use crate::{Actor, Caller, Result, Timestamp};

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
}

impl NoteKind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Checkpoint, Self::Question, Self::Answer, Self::SentBack, Self::Left];

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Checkpoint => "checkpoint",
            Self::Question => "question",
            Self::Answer => "answer",
            Self::SentBack => "sent_back",
            Self::Left => "left",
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

/// A note as a person sees it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct NoteView {
    pub number: u32,
    pub kind: NoteKind,
    /// The agent's label, handle or client; `None` for the person.
    pub author: Option<String>,
    pub at: Timestamp,
    pub text: String,
}

impl NoteView {
    pub(crate) fn all_of(rows: Rows, task: Uuid) -> Result<Vec<Self>> {
        let view = |Note { number, kind, agent, at, text, .. }| {
            let author = match agent.as_deref().map(|agent| rows.agent(agent)).transpose()? {
                Some(Some(known)) => known.shown_name(),
                _ => agent,
            };
            Ok(Self { number, kind, author, at, text })
        };
        rows.notes(task)?.into_iter().map(view).collect()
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
    // Repeated, the note that answered a question would pass for a checkpoint.
    let is_repeat =
        |last: &Note| last.text == text && (last.kind == kind || kind == NoteKind::Checkpoint);
    if text.trim().is_empty() || writer.last_note_with_text(task)?.as_ref().is_some_and(is_repeat) {
        return Ok(());
    }
    append(writer, task, kind, signer(writer, caller), text)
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
}

impl Answer {
    pub(crate) fn shortened(&self) -> Self {
        Self {
            question: self.question.as_deref().map(excerpt),
            answer: excerpt(&self.answer),
            ..*self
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
    /// All that was asked since the last answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
}

impl Thread {
    pub(crate) fn of(rows: Rows, task: Uuid) -> Result<Self> {
        let mut thread = Self::default();
        let mut answerer = None;
        for Note { kind, agent, text, .. } in rows.notes(task)? {
            match kind {
                NoteKind::Checkpoint => {
                    thread.from_user.extend(agent.is_none().then(|| excerpt(&text)));
                    thread.checkpoints.push(text);
                }
                NoteKind::Question => {
                    // An agent that asks the same again is saying that its own note was no answer.
                    let is_own = agent.is_some() && answerer.take() == agent;
                    let mistaken =
                        |last: &mut Answer| is_own && last.question.as_ref() == Some(&text);
                    thread.checkpoints.extend(thread.answers.pop_if(mistaken).map(|it| it.answer));
                    let earlier = thread.question.take().map(|earlier| earlier + "\n\n");
                    thread.question = Some(earlier.unwrap_or_default() + &text);
                }
                NoteKind::Answer => {
                    let question = thread.question.take();
                    answerer = agent;
                    thread.answers.push(Answer { question, sent_back: false, answer: text });
                }
                NoteKind::SentBack => {
                    thread.answers.push(Answer { question: None, sent_back: true, answer: text });
                }
                NoteKind::Left => {}
            }
        }
        Ok(thread)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.checkpoints.is_empty() && self.answers.is_empty() && self.question.is_none()
    }
}
