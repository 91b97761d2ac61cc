//! Begins and ends transactions.

use std::time::Instant;

use rusqlite::{Connection, Params};

use crate::model::Result;

/// Rolls back unless committed. Unlike rusqlite's own, it does not compile its statements anew
/// for every call.
pub(crate) struct Transaction<'a> {
    connection: &'a Connection,
    locked_at: Option<Instant>,
}

impl<'a> Transaction<'a> {
    pub(super) fn for_reading(connection: &'a Connection) -> Result<Self> {
        run(connection, "BEGIN", [])?;
        Ok(Self { connection, locked_at: None })
    }

    /// A deferred transaction that went on to write could fail at once on a busy store.
    pub(super) fn for_writing(connection: &'a Connection) -> Result<Self> {
        run(connection, "BEGIN IMMEDIATE", [])?;
        Ok(Self { connection, locked_at: None })
    }

    /// It logs how long it lasted.
    pub(super) fn timed(mut self) -> Self {
        self.locked_at = Some(Instant::now());
        self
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
