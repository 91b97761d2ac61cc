//! What an import needs to know of a store.

use rusqlite::params;
use uuid::Uuid;

use super::columns::{first_column, json_column};
use crate::db::{Rows, Writer};
use crate::model::{Origin, Result};

impl Rows<'_> {
    pub(crate) fn origins(self, workflow: Uuid) -> Result<Vec<Origin>> {
        let sql = "SELECT origin FROM tasks WHERE workflow = ?1 AND origin IS NOT NULL";
        self.all(sql, [workflow], |row| json_column(row, 0))
    }

    /// Whether another import stands in the place of the one at `position`: one of the same plan,
    /// such that the later of the two was made while the earlier was undone.
    pub(crate) fn was_imported_anew(self, position: i64) -> Result<bool> {
        let sql = "
            SELECT EXISTS (
              SELECT 1 FROM history own
              JOIN workflows here ON here.uuid = own.workflow
              JOIN workflows there ON there.uuid = here.uuid
                OR (there.origin = here.origin AND there.name = here.name
                    AND there.project IS here.project AND NOT there.archived)
              JOIN history other ON other.workflow = there.uuid AND other.action = 'import'
              WHERE own.position = ?1 AND own.action = 'import' AND other.position <> ?1
                AND (SELECT action FROM history WHERE reverts = other.position
                     ORDER BY position DESC LIMIT 1) IS NOT 'undo'
                AND (SELECT action FROM history WHERE reverts = min(other.position, ?1)
                       AND position < max(other.position, ?1)
                     ORDER BY position DESC LIMIT 1) = 'undo')";
        self.one(sql, [position], first_column)
    }

    pub(crate) fn has_task(self, uuid: Uuid) -> Result<bool> {
        self.one("SELECT EXISTS (SELECT 1 FROM tasks WHERE uuid = ?1)", [uuid], first_column)
    }

    /// The highest task and group number ever given out in a workflow.
    pub(crate) fn counters(self, workflow: Uuid) -> Result<(u32, u32)> {
        let sql = "SELECT last_task, last_group FROM workflow_counters WHERE workflow = ?1";
        self.one(sql, [workflow], |row| row.try_into())
    }
}

impl Writer<'_> {
    pub(crate) fn raise_counters(&mut self, workflow: Uuid, task: u32, group: u32) -> Result<()> {
        self.execute(
            "UPDATE workflow_counters
             SET last_task = max(last_task, ?2), last_group = max(last_group, ?3)
             WHERE workflow = ?1",
            params![workflow, task, group],
        )
    }
}
