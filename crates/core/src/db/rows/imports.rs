//! What an import needs to know of a store.

use rusqlite::params;
use uuid::Uuid;

use super::columns::{first_column, json_column};
use crate::db::{Rows, Store, Writer};
use crate::model::{Origin, Result};

/// Pages that a transaction cannot keep in memory are written to the log again and again.
const LARGE_CACHE_KIB: i64 = 256 * 1024;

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

/// For one write that may be very large. The memory is taken only as needed, and given back.
pub(crate) fn with_large_cache<T>(
    store: &mut Store,
    work: impl FnOnce(&mut Store) -> Result<T>,
) -> Result<T> {
    let usual: i64 = store.connection.pragma_query_value(None, "cache_size", first_column)?;
    store.connection.pragma_update(None, "cache_size", -LARGE_CACHE_KIB)?;
    // Once one statement's journal outgrows 64 KiB, SQLite would write that of every later
    // statement in the transaction to a file.
    store.connection.pragma_update(None, "temp_store", "MEMORY")?;
    let result = work(store);
    // The work may be committed, so a failure here must not pass for its own.
    let _ = store.connection.pragma_update(None, "cache_size", usual);
    let _ = store.connection.pragma_update(None, "temp_store", "DEFAULT");
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_write_keeps_its_statement_journals_in_memory() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        let setting = |store: &mut Store| -> Result<i64> {
            Ok(store.connection.pragma_query_value(None, "temp_store", first_column)?)
        };
        assert_eq!(with_large_cache(&mut store, setting).unwrap(), 2);
        assert_eq!(setting(&mut store).unwrap(), 0);
    }
}
