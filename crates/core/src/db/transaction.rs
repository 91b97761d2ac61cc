//! Begins and ends transactions.

use rusqlite::{Connection, Params};

use super::connection::without_waiting;
use crate::model::Result;

/// Rolls back unless committed. Unlike rusqlite's own, it does not compile its statements anew
/// for every call.
pub(crate) struct Transaction<'a>(&'a Connection);

/// A deferred transaction that went on to write could fail at once on a busy store.
const BEGIN_WRITING: &str = "BEGIN IMMEDIATE";

impl<'a> Transaction<'a> {
    pub(super) fn for_reading(connection: &'a Connection) -> Result<Self> {
        Self::begin(connection, "BEGIN")
    }

    pub(super) fn for_writing(connection: &'a Connection) -> Result<Self> {
        Self::begin(connection, BEGIN_WRITING)
    }

    /// One that [`lock_at_once`] has begun is carried on.
    fn begin(connection: &'a Connection, sql: &str) -> Result<Self> {
        if connection.is_autocommit() {
            run(connection, sql, [])?;
        }
        Ok(Self(connection))
    }

    pub(super) fn commit(self) -> Result<()> {
        run(self.0, "COMMIT", [])
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        roll_back(self.0);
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
