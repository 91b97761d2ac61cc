//! Rows of the conflicts that wait to be settled.

use rusqlite::params;
use uuid::Uuid;

use super::columns::{Json, first_column, json_column};
use crate::db::{Record, Rows, Writer};
use crate::model::{Conflict, Entity, Result};

impl Rows<'_> {
    pub(crate) fn conflict(self, conflict: Uuid) -> Result<Option<Conflict>> {
        let sql = "SELECT conflict FROM conflicts WHERE uuid = ?1";
        self.optional(sql, [conflict], |row| json_column(row, 0))
    }

    /// Oldest first.
    pub(crate) fn conflicts(self, workflow: Uuid) -> Result<Vec<Conflict>> {
        let sql = "SELECT conflict FROM conflicts WHERE workflow = ?1 ORDER BY uuid";
        self.all(sql, [workflow], |row| json_column(row, 0))
    }

    pub(crate) fn conflict_count(self, workflow: Uuid) -> Result<u32> {
        self.one("SELECT count(*) FROM conflicts WHERE workflow = ?1", [workflow], first_column)
    }
}

impl Record for Conflict {
    const ENTITY: Entity = Entity::Conflict;

    fn uuid(&self) -> Uuid {
        self.uuid
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        let sql = "REPLACE INTO conflicts VALUES (?1, ?2, ?3)";
        writer.execute(sql, params![self.uuid, self.workflow, Json(self)])
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute("DELETE FROM conflicts WHERE uuid = ?1", [self.uuid])
    }
}
