//! Rows of the history.

use rusqlite::{Row, params};
use serde_json::Value;

use super::Rows;
use super::columns::{Json, first_column, json_column};
use crate::history::{Action, Entry, RequestDigest};
use crate::{Actor, Result};

const SELECT: &str =
    "SELECT position, uuid, at, agent, workflow, action, changes, handle, reverts FROM history";

fn read_entry(row: &Row) -> rusqlite::Result<Entry> {
    Ok(Entry {
        position: row.get(0)?,
        uuid: row.get(1)?,
        at: row.get(2)?,
        actor: row.get::<_, Option<String>>(3)?.map_or(Actor::Person, Actor::Agent),
        handle: row.get(7)?,
        reverts: row.get(8)?,
        workflow: row.get(4)?,
        action: serde_json::from_value(Value::String(row.get(5)?)).unwrap_or(Action::Unknown),
        changes: json_column(row, 6)?,
    })
}

impl Rows<'_> {
    pub(super) fn append_history(
        self,
        entry: &Entry,
        request: Option<RequestDigest>,
    ) -> Result<()> {
        let agent = match &entry.actor {
            Actor::Agent(client) => Some(client),
            Actor::Person => None,
        };
        let action = serde_json::to_value(entry.action)?;
        self.execute(
            "INSERT INTO history
                 (uuid, at, agent, workflow, action, request, changes, handle, reverts)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
            params![
                entry.uuid,
                entry.at,
                agent,
                entry.workflow,
                action.as_str(),
                request,
                Json(&entry.changes),
                entry.handle,
                entry.reverts
            ],
        )
    }

    pub(crate) fn history_after(self, position: i64, limit: u32) -> Result<Vec<Entry>> {
        let sql = format!("{SELECT} WHERE position > ?1 ORDER BY position LIMIT ?2");
        self.all(&sql, params![position, limit], read_entry)
    }

    pub(crate) fn last_position(self) -> Result<i64> {
        self.one("SELECT coalesce(max(position), 0) FROM history", [], first_column)
    }

    pub(crate) fn last_entry_for(self, request: RequestDigest) -> Result<Option<Entry>> {
        let sql = format!("{SELECT} WHERE request = ?1 ORDER BY position DESC LIMIT 1");
        self.optional(&sql, [request], read_entry)
    }
}
