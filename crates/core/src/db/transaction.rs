//! Begins and ends transactions.

use std::time::Instant;

use rusqlite::{Connection, Params};

use super::connection::without_waiting;
use crate::model::Result;

/// Rolls back unless committed. Unlike rusqlite's own, it does not compile its statements anew
/// for every call.
pub(crate) struct Transaction<'a> {
    connection: &'a Connection,
    locked_at: Option<Instant>,
}

/// A deferred transaction that went on to write could fail at once on a busy store.
const BEGIN_WRITING: &str = "BEGIN IMMEDIATE";

impl<'a> Transaction<'a> {
    pub(super) fn for_reading(connection: &'a Connection) -> Result<Self> {
        Self::begin(connection, "BEGIN")
    }

    pub(super) fn for_writing(connection: &'a Connection) -> Result<Self> {
        let mut transaction = Self::begin(connection, BEGIN_WRITING)?;
        transaction.locked_at = Some(Instant::now());
        Ok(transaction)
    }

    /// One that [`lock_at_once`] has begun is carried on.
    fn begin(connection: &'a Connection, sql: &str) -> Result<Self> {
        if connection.is_autocommit() {
            run(connection, sql, [])?;
        }
        Ok(Self { connection, locked_at: None })
    }

    pub(super) fn commit(self) -> Result<()> {
        run(self.connection, "COMMIT", [])
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        roll_back(self.connection);
        if let Some(since) = self.locked_at {
            tracing::info!("Held the write lock for {} µs.", since.elapsed().as_micros());
        }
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

pub(super) fn lock_at_once(connection: &mut Connection) -> bool {
    without_waiting(connection, |connection| run(connection, BEGIN_WRITING, [])).is_ok()
}
