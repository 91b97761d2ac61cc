//! Brings the search index level with the store.

use std::collections::HashSet;

use rusqlite::{OptionalExtension, params};
use uuid::Uuid;

use super::entry::IndexedRecord;
use super::terms::indexed;
use super::{KINDS, SearchIndex};
use crate::db::first_column;
use crate::db::store::{Rows, Store};
use crate::db::transaction::{Transaction, run};
use crate::model::{Action, Change, Entity, Result};

pub(super) const SCHEMA: &str = include_str!("index.sql");

/// Rises with any change to the schema, or to how text is cut into terms.
const VERSION: u32 = 1;

/// An entry can hold thousands of tasks.
const ENTRIES_AT_ONCE: u32 = 16;

/// A position in the history. The UUID tells it from the same one in a store that was replaced.
type Bookmark = (i64, Uuid);

impl Rows<'_> {
    fn bookmark_at(self, position: i64) -> Result<Option<Bookmark>> {
        let sql = "SELECT position, uuid FROM history WHERE position = ?1";
        self.optional(sql, [position], |row| row.try_into())
    }

    fn last_bookmark(self) -> Result<Option<Bookmark>> {
        self.bookmark_at(self.last_position()?)
    }

    fn every_source(self) -> Result<Vec<IndexedRecord>> {
        let mut sources = Vec::new();
        for (table, source) in [
            ("workflows", IndexedRecord::Workflow as fn(Uuid) -> IndexedRecord),
            ("tasks", IndexedRecord::Task),
            ("context_items", IndexedRecord::Item),
        ] {
            let records =
                self.all(&format!("SELECT uuid FROM {table} ORDER BY rowid"), [], first_column)?;
            sources.extend(records.into_iter().map(source));
        }
        Ok(sources)
    }

    /// `None` where the history cannot tell, because entries were removed.
    fn sources_changed_since(self, bookmark: Bookmark) -> Result<Option<Vec<IndexedRecord>>> {
        if self.bookmark_at(bookmark.0)? != Some(bookmark) {
            return Ok(None);
        }
        let (mut position, mut sources, mut seen) = (bookmark.0, Vec::new(), HashSet::new());
        while let entries @ [.., last] = &self.history_after(position, ENTRIES_AT_ONCE)?[..] {
            if entries
                .iter()
                .any(|e| matches!(e.action, Action::PurgeWorkflow | Action::RestoreBackup))
            {
                return Ok(None);
            }
            let changed = entries.iter().flat_map(|entry| &entry.changes).filter_map(source_of);
            sources.extend(changed.filter(|source| seen.insert(*source)));
            position = last.position;
        }
        Ok(Some(sources))
    }
}

fn source_of(change: &Change) -> Option<IndexedRecord> {
    match change.entity {
        Entity::Workflow => Some(IndexedRecord::Workflow(change.uuid)),
        Entity::Task | Entity::Output => Some(IndexedRecord::Task(change.uuid)),
        Entity::Note => change.refers_to("task").map(IndexedRecord::Task),
        Entity::ContextItem => Some(IndexedRecord::Item(change.uuid)),
        _ => None,
    }
}

impl SearchIndex {
    pub(super) fn catch_up(&self, store: &Store) -> Result<()> {
        let bookmark = self.bookmark()?;
        if bookmark.is_some() && bookmark == store.read(|rows| rows.last_bookmark())? {
            return Ok(());
        }
        // Locked first, so that no other process can index a later state than is read here.
        let transaction = Transaction::for_writing(&self.0)?;
        store.read(|rows| {
            let changed = self.bookmark()?.map(|bookmark| rows.sources_changed_since(bookmark));
            let sources = match changed.transpose()?.flatten() {
                Some(changed) => {
                    changed.iter().try_for_each(|source| self.forget(*source))?;
                    changed
                }
                None => {
                    self.0.execute_batch(SCHEMA)?;
                    self.0.pragma_update(None, "user_version", VERSION)?;
                    rows.every_source()?
                }
            };
            sources.into_iter().try_for_each(|source| self.take_in(rows, source))?;
            run(&self.0, "DELETE FROM bookmark", [])?;
            let last = rows.last_bookmark()?;
            last.map_or(Ok(()), |last| run(&self.0, "INSERT INTO bookmark VALUES (?1, ?2)", last))
        })?;
        transaction.commit()
    }

    fn bookmark(&self) -> Result<Option<Bookmark>> {
        let version: u32 =
            self.0.prepare_cached("PRAGMA user_version")?.query_row([], first_column)?;
        if version != VERSION {
            return Ok(None);
        }
        let mut statement = self.0.prepare_cached("SELECT position, uuid FROM bookmark")?;
        Ok(statement.query_row([], |row| row.try_into()).optional()?)
    }

    fn forget(&self, source: IndexedRecord) -> Result<()> {
        let mut statement = self.0.prepare_cached("SELECT id FROM entries WHERE record = ?1")?;
        let ids = statement.query_map([source.record()], first_column)?;
        // One by one: a statement that may change several rows makes FTS5 flush each time.
        for id in ids.collect::<rusqlite::Result<Vec<i64>>>()? {
            run(&self.0, "DELETE FROM words WHERE rowid = ?1", [id])?;
            run(&self.0, "DELETE FROM entries WHERE id = ?1", [id])?;
        }
        Ok(())
    }

    fn take_in(&self, rows: Rows, source: IndexedRecord) -> Result<()> {
        for entry in source.entries(rows)? {
            let kind = KINDS.iter().position(|kind| *kind == entry.kind).unwrap_or_default() as u8;
            let sql = "INSERT INTO entries (record, kind, scope) VALUES (?1, ?2, ?3)";
            run(&self.0, sql, params![source.record(), kind, entry.scope])?;
            let (title, body) = (indexed(entry.searched_title()), indexed(&entry.body));
            let sql = "INSERT INTO words (rowid, title, body) VALUES (?1, ?2, ?3)";
            run(&self.0, sql, params![self.0.last_insert_rowid(), title, body])?;
        }
        Ok(())
    }
}
