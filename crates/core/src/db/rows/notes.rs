//! Rows of checkpoints, questions and answers.

use rusqlite::{Params, params};
use uuid::Uuid;

use super::columns::Json;
use crate::db::{Record, Rows, Writer};
use crate::model::{Entity, Note, NoteKind, Result};

impl Rows<'_> {
    fn notes_where(self, condition: &str, params: impl Params) -> Result<Vec<Note>> {
        let sql = format!(
            "SELECT uuid, task, number, kind, agent, at, text, comments FROM task_notes WHERE {condition}"
        );
        self.all(&sql, params, |row| {
            let (uuid, task, number, kind, agent, at, text, Json(comments)) = row.try_into()?;
            Ok(Note { uuid, task, number, kind, agent, at, text, comments })
        })
    }

    /// Oldest first.
    pub(crate) fn notes(self, task: Uuid) -> Result<Vec<Note>> {
        self.notes_where("task = ?1 ORDER BY number", [task])
    }

    pub(crate) fn note(self, task: Uuid, note: Uuid) -> Result<Option<Note>> {
        Ok(self.notes_where("task = ?1 AND uuid = ?2", [task, note])?.pop())
    }

    pub(crate) fn has_note_numbered(self, task: Uuid, number: u32) -> Result<bool> {
        Ok(!self.notes_where("task = ?1 AND number = ?2", params![task, number])?.is_empty())
    }

    pub(crate) fn last_note(self, task: Uuid) -> Result<Option<Note>> {
        Ok(self.notes_where("task = ?1 ORDER BY number DESC LIMIT 1", [task])?.pop())
    }

    pub(crate) fn last_note_with_text(self, task: Uuid) -> Result<Option<Note>> {
        let condition = "task = ?1 AND kind <> ?2 ORDER BY number DESC LIMIT 1";
        Ok(self.notes_where(condition, params![task, NoteKind::Left])?.pop())
    }

    pub(crate) fn notes_of_kind(self, task: Uuid, kind: NoteKind) -> Result<Vec<Note>> {
        self.notes_where("task = ?1 AND kind = ?2 ORDER BY number", params![task, kind])
    }
}

impl Record for Note {
    const ENTITY: Entity = Entity::Note;

    fn uuid(&self) -> Uuid {
        self.uuid
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        writer.execute(
            "INSERT INTO task_notes (uuid, task, number, kind, agent, at, text, comments)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
            params![
                self.uuid,
                self.task,
                self.number,
                self.kind,
                self.agent,
                self.at,
                self.text,
                Json(&self.comments)
            ],
        )?;
        writer.post(self)
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        let sql = "DELETE FROM task_notes WHERE task = ?1 AND number = ?2";
        writer.execute(sql, params![self.task, self.number])?;
        writer.recall(self)
    }
}
