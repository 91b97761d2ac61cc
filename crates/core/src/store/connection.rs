//! Creates the store's files and opens durable connections to them.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::failure::cannot_write;
use super::migrations::{self, MIGRATIONS};
use crate::{Code, Error, Result};

/// With [`wait_for_lock`]'s pauses, about ten minutes: longer than any client waits.
const LOCK_ATTEMPTS: i32 = 60_000;
const CACHED_STATEMENTS: usize = 128;

pub(super) fn create_if_missing(folder: &Path, file: &Path) -> Result<()> {
    // Closing any handle on the file drops this process's POSIX locks on it, so no other
    // thread may connect until the handle that creates it is closed.
    static CREATING: Mutex<()> = Mutex::new(());
    let _creating = CREATING.lock();
    if file.exists() {
        return Ok(());
    }
    create_data_folder(folder).map_err(cannot_write(folder))?;
    match create_private_file(file) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            Err(cannot_write(file)(error))
        }
        _ => Ok(()),
    }
}

/// A data folder often sits inside a repository, so one that we create ignores itself.
pub(crate) fn create_data_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    fs::write(folder.join(".gitignore"), "*\n")
}

/// SQLite gives its -wal and -shm files the permissions of this one.
pub(super) fn create_private_file(file: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(file)
}

pub(super) fn open(file: &Path) -> Result<Connection> {
    let mut connection = connect(file)?;
    // Nothing may write, not even the switch to WAL, before the file is known to be ours.
    let version = migrations::inspect(&connection)?;
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;",
    )?;
    use_write_ahead_log(&connection)?;
    if version < MIGRATIONS.len() {
        migrations::migrate(&mut connection, file, MIGRATIONS)?;
    }
    Ok(connection)
}

pub(super) fn connect(file: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(file, flags)?;
    connection.busy_handler(Some(wait_for_lock))?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    Ok(connection)
}

/// SQLite's own back-off sleeps up to 100 ms, which starves one writer among many.
fn wait_for_lock(attempts: i32) -> bool {
    std::thread::sleep(Duration::from_millis(attempts.clamp(1, 10).unsigned_abs().into()));
    attempts < LOCK_ATTEMPTS
}

fn use_write_ahead_log(connection: &Connection) -> Result<()> {
    let mut attempts = 0;
    let mode: String = loop {
        match connection.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0)) {
            // The first switch reports a busy store without calling the busy handler.
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && wait_for_lock(attempts) =>
            {
                attempts += 1;
            }
            result => break result?,
        }
    };
    if mode == "wal" {
        return Ok(());
    }
    let reason = "This file system does not support SQLite's write-ahead log, which keeps \
                  several processes safe. Choose a data folder on a local disk.";
    Err(Error::new(Code::Storage, reason))
}

/// Rolls back unless committed. Unlike rusqlite's own, it does not compile its statements anew
/// for every call.
pub(super) struct Transaction<'a>(&'a Connection);

impl<'a> Transaction<'a> {
    pub(super) fn for_reading(connection: &'a Connection) -> Result<Self> {
        Self(connection).run("BEGIN")
    }

    /// A deferred transaction that went on to write could fail at once on a busy store.
    pub(super) fn for_writing(connection: &'a Connection) -> Result<Self> {
        Self(connection).run("BEGIN IMMEDIATE")
    }

    pub(super) fn commit(self) -> Result<()> {
        self.run("COMMIT").map(drop)
    }

    fn run(self, sql: &str) -> Result<Self> {
        self.0.prepare_cached(sql)?.execute([])?;
        Ok(self)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.0.is_autocommit() {
            let _ = self.0.execute_batch("ROLLBACK");
        }
    }
}

/// Tells the file that was opened from any other at its path. Unix lets an open file be
/// deleted, and SQLite would go on committing to it where nobody can look.
#[derive(PartialEq)]
pub(super) struct FileIdentity(Option<(u64, u64)>);

impl FileIdentity {
    pub(super) fn of(file: &Path) -> Self {
        #[cfg(unix)]
        let number = |file: fs::Metadata| {
            use std::os::unix::fs::MetadataExt;
            (file.dev(), file.ino())
        };
        #[cfg(not(unix))]
        let number = |_| (0, 0);
        Self(fs::metadata(file).ok().map(number))
    }

    pub(super) fn check(&self, file: &Path) -> Result<()> {
        if *self == Self::of(file) {
            return Ok(());
        }
        let reason = "The store was deleted, moved or replaced while it was open, so this call \
                      did nothing. Tell the user. The next call opens whatever is there now.";
        Err(Error::new(Code::Storage, reason))
    }
}
