//! Holds another process inside a transaction, by a trigger in its store.

use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;

use crate::support::{Scratch, eventually};

/// More than SQLite's cache, so that it shows in the log before the commit.
const BALLAST_BYTES: u64 = 8_000_000;

pub struct Stall {
    connection: Connection,
    log: PathBuf,
}

impl Stall {
    /// After `event`, such as `INSERT ON history`, the writer counts to `steps`.
    pub fn after(scratch: &Scratch, event: &str, steps: u64) -> Self {
        let connection = scratch.connect();
        let trap = format!(
            "CREATE TABLE ballast (bytes);
             CREATE TRIGGER stall AFTER {event} BEGIN
                 INSERT INTO ballast VALUES (zeroblob({BALLAST_BYTES}));
                 SELECT count(*) FROM (WITH RECURSIVE n (i) AS
                     (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {steps}) SELECT i FROM n);
             END"
        );
        connection.execute_batch(&trap).unwrap();
        let stall = Self { connection, log: scratch.store().with_extension("db-wal") };
        eventually("an empty log", || {
            stall.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
            !stall.has_begun()
        });
        stall
    }

    fn has_begun(&self) -> bool {
        fs::metadata(&self.log).unwrap().len() > BALLAST_BYTES / 2
    }

    #[track_caller]
    pub fn await_writer(&self) {
        eventually("the write that stalls", || self.has_begun());
    }

    pub fn is_uncommitted(&self) -> bool {
        let sql = "SELECT count(*) = 0 FROM ballast";
        self.connection.query_row(sql, [], |row| row.get(0)).unwrap()
    }

    pub fn remove(self) {
        self.connection.execute_batch("DROP TRIGGER stall; DROP TABLE ballast").unwrap();
    }
}
