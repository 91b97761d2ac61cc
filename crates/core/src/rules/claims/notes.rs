//! Adds to what is said about a task, and says who wrote what.

use std::collections::HashMap;

use uuid::Uuid;

use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{Actor, Author, Note, NoteKind, Result};

impl Author {
    pub(crate) fn of(rows: Rows, signer: Option<&str>) -> Result<Self> {
        Ok(match signer.map(|signer| rows.agent(signer)).transpose()?.flatten() {
            Some(known) => Self { is_person: known.client.is_none(), name: known.shown_name() },
            None => Self { name: signer.map(str::to_owned), is_person: signer.is_none() },
        })
    }
}

/// A task's notes, oldest first. Each author is looked up once.
pub(crate) fn with_authors(rows: Rows, task: Uuid) -> Result<Vec<(Note, Author)>> {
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

pub(super) fn append(
    writer: &mut Writer,
    task: Uuid,
    kind: NoteKind,
    agent: Option<String>,
    text: &str,
) -> Result<()> {
    writer.insert(&Note { agent, ..next_note(writer, task, kind, text)? })
}

/// The person's, and not yet saved.
pub(crate) fn next_note(writer: &Writer, task: Uuid, kind: NoteKind, text: &str) -> Result<Note> {
    let number = writer.last_note(task)?.map_or(1, |last| last.number + 1);
    let (uuid, at, text) = (Uuid::now_v7(), writer.now, text.to_owned());
    Ok(Note { uuid, task, number, kind, agent: None, at, text, comments: Vec::new() })
}
