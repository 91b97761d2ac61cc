//! Begins and ends transactions.

use std::cell::Cell;
use std::time::Instant;

use rusqlite::hooks::Wal;
use rusqlite::{Connection, Params};

use crate::model::Result;

/// Rolls back unless committed. Unlike rusqlite's own, it does not compile its statements anew
/// for every call.
pub(crate) struct Transaction<'a> {
    connection: &'a Connection,
}

/// SQLite's own default.
const LOG_PAGES_BEFORE_CHECKPOINT: i32 = 1_000;

thread_local! {
    static LOCKED_AT: Cell<Option<Instant>> = const { Cell::new(None) };
}

fn log_release() {
    if let Some(since) = LOCKED_AT.take() {
        tracing::info!("Held the write lock for {} µs.", since.elapsed().as_micros());
    }
}

/// What SQLite does after a commit by default, once the time under the lock has been taken: other
/// writers do not wait for a checkpoint.
pub(super) fn after_commit(log: &mut Wal, pages: i32) -> rusqlite::Result<()> {
    log_release();
    if pages >= LOG_PAGES_BEFORE_CHECKPOINT {
        let _ = log.checkpoint();
    }
    Ok(())
}

impl<'a> Transaction<'a> {
    pub(super) fn for_reading(connection: &'a Connection) -> Result<Self> {
        run(connection, "BEGIN", [])?;
        Ok(Self { connection })
    }

    /// A deferred transaction that went on to write could fail at once on a busy store.
    pub(super) fn for_writing(connection: &'a Connection) -> Result<Self> {
        run(connection, "BEGIN IMMEDIATE", [])?;
        Ok(Self { connection })
    }

    /// The log then says how long it held the lock.
    pub(super) fn timed(self) -> Self {
        LOCKED_AT.set(Some(Instant::now()));
        self
    }

    pub(super) fn commit(self) -> Result<()> {
        run(self.connection, "COMMIT", [])
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        roll_back(self.connection);
        log_release();
    }
}

pub(super) fn run(connection: &Connection, sql: &str, params: impl Params) -> Result<()> {
    connection.prepare_cached(sql)?.execute(params)?;
    Ok(())
}

pub(super) fn roll_back(connection: &Connection) {
    if !connection.is_autocommit() {
        let _ = run(connection, "ROLLBACK", []);
    }
}
