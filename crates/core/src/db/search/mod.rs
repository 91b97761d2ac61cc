//! The search index: a second SQLite file, which each search brings up to date from the history.
//! So no write pays for it, and no search waits for the store's write lock.

mod entry;
mod terms;
mod update;

use std::path::{Path, PathBuf};

use rusqlite::{Connection, params};
use uuid::Uuid;

use super::connection::{connect, empty_log, tidy_on_close, use_write_ahead_log};
use super::parts::{create_if_missing, part, remove_database};
use super::store::Store;
use crate::db::Json;
use crate::model::{Error, Result};

pub use self::entry::*;
pub(crate) use self::terms::*;

/// A kind's place here is its number in the index.
const KINDS: [HitKind; 7] = [
    HitKind::Workflow,
    HitKind::Task,
    HitKind::Note,
    HitKind::Decision,
    HitKind::FileSummary,
    HitKind::Schema,
    HitKind::Standard,
];

pub(crate) struct SearchIndex(Connection);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Match {
    pub source: IndexedRecord,
    pub kind: HitKind,
}

/// Its name starts like the store's, so that it too is never opened as a project's file.
fn path_beside(store: &Path) -> PathBuf {
    part(store, ".search")
}

impl SearchIndex {
    fn open(file: &Path) -> Result<Self> {
        create_if_missing(file.parent().unwrap_or(file), file)?;
        let connection = connect(file)?;
        tidy_on_close(&connection);
        use_write_ahead_log(&connection)?;
        // A power cut may cost it its last changes, which the next search takes in again.
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(Self(connection))
    }

    fn matches(
        &self,
        expression: &str,
        scopes: &[Uuid],
        favourite: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<Match>> {
        // Scores are negative, and a title counts for four times its body.
        let mut statement = self.0.prepare_cached(
            "SELECT record, kind FROM words CROSS JOIN entries ON id = words.rowid
             WHERE words MATCH ?1 AND scope IN (SELECT unhex(value, '-') FROM json_each(?2))
             ORDER BY bm25(words, 4, 1) * iif(scope = ?3, 2, 1), id DESC LIMIT +?4",
        )?;
        let parameters = params![expression, Json(scopes), favourite, limit as u32];
        let found = statement.query_map(parameters, |row| {
            let (record, number): (Uuid, u8) = row.try_into()?;
            let kind = KINDS[usize::from(number) % KINDS.len()];
            let source = match kind {
                HitKind::Workflow => IndexedRecord::Workflow(record),
                HitKind::Task | HitKind::Note | HitKind::Decision => IndexedRecord::Task(record),
                _ => IndexedRecord::Item(record),
            };
            Ok(Match { source, kind })
        })?;
        Ok(found.collect::<rusqlite::Result<_>>()?)
    }

    fn wipe(mut self) -> Result<()> {
        self.0.execute_batch("BEGIN IMMEDIATE; PRAGMA user_version = 0;")?;
        self.0.execute_batch(update::SCHEMA)?;
        self.0.execute_batch("COMMIT; VACUUM;")?;
        empty_log(&mut self.0)
    }
}

/// The best entries of `scopes` for an FTS5 `expression`. An index that fails is made anew, or
/// else kept in memory.
pub(crate) fn search_index(
    store: &Store,
    expression: &str,
    scopes: &[Uuid],
    favourite: Option<Uuid>,
    limit: usize,
) -> Result<Vec<Match>> {
    let file = path_beside(&store.file);
    let attempt = |index: Result<SearchIndex>| {
        let index = index?;
        index.catch_up(store)?;
        let found = index.matches(expression, scopes, favourite, limit)?;
        store.search_index.replace(Some(index));
        Ok(found)
    };
    attempt(store.search_index.take().map_or_else(|| SearchIndex::open(&file), Ok))
        .or_else(|error: Error| {
            tracing::info!("The search index is made anew, after {:?}.", error.code());
            remove_database(&file);
            attempt(SearchIndex::open(&file))
        })
        .or_else(|_| attempt(Ok(SearchIndex(Connection::open_in_memory()?))))
}

/// The words of an erased workflow must not stay readable in it.
pub(crate) fn wipe_search_index(store: &Store) -> Result<()> {
    let file = path_beside(&store.file);
    store.search_index.take();
    if !file.exists() {
        return Ok(());
    }
    SearchIndex::open(&file).and_then(SearchIndex::wipe).or_else(|error| {
        remove_database(&file);
        if file.is_file() { Err(error) } else { Ok(()) }
    })
}
