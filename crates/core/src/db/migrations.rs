//! Numbered schema changes. `PRAGMA user_version` counts those applied.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::{Connection, TransactionBehavior};
use workflow_base::Timestamp;

use super::backup;
use crate::db::first_column;
use crate::model::{Result, Storage};

/// "WfMg", in the file's header.
const APPLICATION_ID: i32 = 0x5766_4d67;

pub(super) struct Migration {
    sql: &'static str,
    /// Sidecars outlive upgrades. This is the oldest schema version whose code still keeps
    /// the store right after this migration.
    oldest_writer: u32,
}

pub(super) const MIGRATIONS: &[Migration] = &[
    Migration { sql: include_str!("migrations/001_initial.sql"), oldest_writer: 1 },
    // Format 1 knows nothing of review or claims, and would complete tasks past both.
    Migration { sql: include_str!("migrations/002_claims.sql"), oldest_writer: 2 },
    Migration { sql: include_str!("migrations/003_undo.sql"), oldest_writer: 2 },
    Migration { sql: include_str!("migrations/004_local_rows.sql"), oldest_writer: 2 },
    Migration { sql: include_str!("migrations/005_imports.sql"), oldest_writer: 2 },
    Migration { sql: include_str!("migrations/006_sharing.sql"), oldest_writer: 2 },
    // Format 6 cannot read `deferred`, and would take a checkpoint for the person's answer.
    Migration { sql: include_str!("migrations/007_words.sql"), oldest_writer: 7 },
    Migration { sql: include_str!("migrations/008_indexes.sql"), oldest_writer: 7 },
    // Format 8 would complete a task without its checks, and drop its evidence.
    Migration { sql: include_str!("migrations/009_evidence.sql"), oldest_writer: 9 },
];

/// The schema version of a store that this release may use; 0 for an empty file.
pub(super) fn inspect(connection: &Connection) -> Result<usize> {
    let (application, version, is_empty): (i32, u32, bool) = connection.query_row(
        "SELECT application_id, user_version, NOT EXISTS (SELECT 1 FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    if is_empty {
        return Ok(0);
    }
    if application != APPLICATION_ID {
        return Err(Storage::StoreForeign.into());
    }
    check_compatible(connection)?;
    Ok(version as usize)
}

pub(super) fn check_compatible(connection: &Connection) -> Result<()> {
    let needed: u32 = connection
        .prepare_cached("SELECT value FROM meta WHERE name = 'oldest_writer'")?
        .query_row([], |row| row.get(0))?;
    refuse_format(needed)
}

/// For work that needs every table to be as this release knows it.
pub(crate) fn refuse_newer(connection: &Connection) -> Result<()> {
    refuse_format(connection.query_row("PRAGMA user_version", [], |row| row.get(0))?)
}

fn refuse_format(needed: u32) -> Result<()> {
    if needed as usize <= MIGRATIONS.len() {
        return Ok(());
    }
    Err(Storage::StoreTooNew { needed, known: MIGRATIONS.len() }.into())
}

pub(super) fn migrate(
    connection: &mut Connection,
    file: &Path,
    migrations: &[Migration],
) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Read under the lock: another process may have migrated while this one waited.
    let version = inspect(&transaction)?;
    let Some(pending @ [.., last]) = migrations.get(version..) else {
        return Ok(());
    };
    if version > 0 {
        backup::before_migration(file, Timestamp::now(), migrations.len())?;
    }
    let before = row_counts(&transaction)?;
    for migration in pending {
        transaction.execute_batch(migration.sql)?;
    }
    refuse_lost_rows(&before, &row_counts(&transaction)?)?;
    let sql = "INSERT INTO meta VALUES ('oldest_writer', ?1)
               ON CONFLICT DO UPDATE SET value = max(value, ?1)";
    transaction.execute(sql, [last.oldest_writer])?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", migrations.len() as u32)?;
    Ok(transaction.commit()?)
}

pub(super) fn table_names(connection: &Connection) -> Result<Vec<String>> {
    let sql = "SELECT name FROM main.sqlite_schema WHERE type = 'table' ORDER BY rowid";
    let mut statement = connection.prepare(sql)?;
    Ok(statement.query_map([], first_column)?.collect::<rusqlite::Result<_>>()?)
}

fn row_counts(connection: &Connection) -> Result<BTreeMap<String, i64>> {
    let count = |table: String| {
        let sql = format!("SELECT count(*) FROM \"{}\"", table.replace('"', "\"\""));
        Ok((table, connection.query_row(&sql, [], first_column)?))
    };
    table_names(connection)?.into_iter().map(count).collect()
}

fn refuse_lost_rows(before: &BTreeMap<String, i64>, after: &BTreeMap<String, i64>) -> Result<()> {
    let shrunk = before.iter().find(|(table, rows)| after.get(*table).unwrap_or(&0) < rows);
    let Some((table, _)) = shrunk else { return Ok(()) };
    Err(Storage::UpgradeLosesRows { table: table.clone() }.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::connection::connect;
    use crate::rules::NewWorkflow;
    use crate::{Caller, Code, Store};

    const CURRENT: u32 = MIGRATIONS.len() as u32;
    const NEXT: u32 = CURRENT + 1;

    fn create(store: &mut Store, name: &str) -> Result<()> {
        let workflow = NewWorkflow { feature_name: name.into(), ..Default::default() };
        crate::ops::create_workflow(store, &Caller::person(None), &workflow).map(drop)
    }

    fn upgrade(folder: &Path, sql: &'static str, oldest_writer: u32) -> Result<()> {
        let file = folder.join(Store::FILE_NAME);
        let mut all: Vec<_> = MIGRATIONS.iter().map(|known| Migration { ..*known }).collect();
        all.push(Migration { sql, oldest_writer });
        migrate(&mut connect(&file)?, &file, &all)
    }

    fn number(file: &Path, sql: &str) -> u32 {
        connect(file).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
    }

    fn store_with_one_workflow() -> (tempfile::TempDir, Store) {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        create(&mut store, "Kept").unwrap();
        (folder, store)
    }

    #[test]
    fn a_migration_is_preceded_by_a_backup_of_the_old_store() {
        let (folder, _store) = store_with_one_workflow();
        upgrade(folder.path(), "UPDATE workflows SET name = 'Migrated'", CURRENT).unwrap();

        let backups = std::fs::read_dir(folder.path().join("backups")).unwrap();
        let copy = backups
            .map(|entry| entry.unwrap().path())
            .find(|path| path.to_string_lossy().ends_with(&format!("before-format-{NEXT}.db")))
            .unwrap();
        assert_eq!(number(&copy, "SELECT count(*) FROM workflows WHERE name = 'Kept'"), 1);
        assert_eq!(number(&copy, "PRAGMA user_version"), CURRENT);
        assert_eq!(number(&folder.path().join(Store::FILE_NAME), "PRAGMA user_version"), NEXT);
    }

    #[test]
    fn a_failed_migration_leaves_the_store_as_it_was() {
        let (folder, _store) = store_with_one_workflow();
        let error = upgrade(folder.path(), "DELETE FROM history; SELECT no_such();", NEXT);
        assert_eq!(error.unwrap_err().code(), Code::Storage);

        let file = folder.path().join(Store::FILE_NAME);
        assert_eq!(number(&file, "SELECT count(*) FROM history"), 1);
        assert_eq!(number(&file, "PRAGMA user_version"), CURRENT);
    }

    #[test]
    fn a_migration_that_loses_rows_is_taken_back() {
        for sql in ["DELETE FROM history", "DROP TABLE history"] {
            let (_folder, store) = store_with_one_workflow();
            let error = upgrade(store.folder(), sql, CURRENT).unwrap_err();
            assert_eq!(
                *error.cause(),
                Storage::UpgradeLosesRows { table: "history".into() }.into()
            );
            assert_eq!(number(&store.file, "SELECT count(*) FROM history"), 1);
        }
    }

    #[test]
    fn an_older_process_writes_on_after_a_compatible_upgrade() {
        let (folder, mut store) = store_with_one_workflow();
        upgrade(folder.path(), "CREATE TABLE extra (x)", CURRENT).unwrap();
        create(&mut store, "Already open").unwrap();
        create(&mut Store::open(folder.path()).unwrap(), "Opened later").unwrap();
        assert_eq!(number(&store.file, "SELECT count(*) FROM workflows"), 3);
    }

    #[test]
    fn an_older_process_stops_writing_after_an_incompatible_upgrade() {
        let (folder, mut store) = store_with_one_workflow();
        upgrade(folder.path(), "CREATE TABLE extra (x)", NEXT).unwrap();
        let error = create(&mut store, "Too late").unwrap_err();
        assert_eq!(
            *error.cause(),
            Storage::StoreTooNew { needed: NEXT, known: CURRENT as usize }.into()
        );
        assert_eq!(number(&store.file, "SELECT count(*) FROM workflows"), 1);
    }
}
