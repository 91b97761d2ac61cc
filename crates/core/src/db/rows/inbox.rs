//! Rows of what each agent has been told of the person's words.

use rusqlite::params;
use uuid::Uuid;

use super::columns::first_column;
use crate::db::Rows;
use crate::model::{Message, Note, NoteKind, Result, TaskLink};

const COLUMNS: &str = "note, agent, workflow, task, kind, author, text, stands, told";

impl Rows<'_> {
    /// Oldest first.
    pub(crate) fn messages_for(self, agent: &str) -> Result<Vec<Message>> {
        let sql = "SELECT inbox.rowid, agent, task, number, tasks.name, status, workflows.name,
                          kind, author, text, stands
                   FROM inbox INDEXED BY untold CROSS JOIN tasks ON tasks.uuid = task
                   CROSS JOIN workflows ON workflows.uuid = tasks.workflow
                   WHERE agent = ?1 AND stands <> told ORDER BY inbox.rowid";
        self.all(sql, [agent], |row| {
            let (number, agent, uuid, id, name, status, workflow_name, kind, author, text, stands) =
                row.try_into()?;
            let task = TaskLink { uuid, id, name, status };
            Ok(Message { number, agent, task, workflow_name, kind, author, text, stands })
        })
    }

    pub(crate) fn agents_with_messages(self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT agent FROM inbox INDEXED BY untold WHERE stands <> told";
        self.all(sql, [], first_column)
    }

    pub(crate) fn mark_told(self, message: &Message) -> Result<()> {
        let sql = "UPDATE inbox SET told = ?2 WHERE rowid = ?1";
        self.execute(sql, params![message.number, message.stands])
    }

    /// A briefing has held a task's notes up to `last`. Its agent must hear if one is taken back.
    pub(crate) fn mark_briefed(
        self,
        agent: &str,
        workflow: Uuid,
        task: Uuid,
        last: u32,
    ) -> Result<()> {
        let sql = format!(
            "INSERT INTO inbox ({COLUMNS})
             SELECT uuid, ?1, ?2, task, kind, agent, text, 1, 1 FROM task_notes
             WHERE task = ?3 AND number <= ?4 AND (kind IN ('answer', 'sent_back', 'approved')
                 OR kind = 'checkpoint' AND {})
             ON CONFLICT DO UPDATE SET told = 1",
            is_person("task_notes.agent")
        );
        self.execute(&sql, params![agent, workflow, task, last])
    }

    /// A person's note, or an answer, is for the agent of this machine that has its task. One that
    /// comes back, as after a sync, a redo or a move, is for those that it was for.
    pub(super) fn post(self, note: &Note) -> Result<()> {
        if matches!(note.kind, NoteKind::Left | NoteKind::Question) {
            return Ok(());
        }
        self.execute(
            "UPDATE inbox
             SET stands = 1, task = ?2, workflow = (SELECT workflow FROM tasks WHERE uuid = ?2)
             WHERE note = ?1",
            [note.uuid, note.task],
        )?;
        let sql = format!(
            "INSERT INTO inbox ({COLUMNS})
             SELECT ?1, handle, tasks.workflow, ?2, ?3, ?4, ?5, 1, handle IS ?4
             FROM tasks CROSS JOIN agents ON handle = holder
             WHERE uuid = ?2 AND client IS NOT NULL AND person IS NULL AND sidecar IS NOT ?6
               AND (?3 = 'answer' OR {}) AND NOT EXISTS (SELECT 1 FROM inbox WHERE note = ?1)",
            is_person("?4")
        );
        // An imported agent has the nil sidecar, and never calls.
        let values =
            params![note.uuid, note.task, note.kind, note.agent, note.whole_text(), Uuid::nil()];
        self.execute(&sql, values)
    }

    pub(super) fn recall(self, note: &Note) -> Result<()> {
        let sql = "UPDATE inbox SET stands = 0 WHERE note = ?1 AND task = ?2";
        self.execute(sql, [note.uuid, note.task])
    }
}

/// The rule of `Author::of`, in SQL.
fn is_person(author: &str) -> String {
    format!(
        "({author} IS NULL OR EXISTS
            (SELECT 1 FROM agents AS known WHERE known.handle = {author} AND known.client IS NULL))"
    )
}
