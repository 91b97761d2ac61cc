//! Opens durable connections to the store.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::header::Header;
use super::migrations::{self, MIGRATIONS};
use super::parts::{DOUBT, is_in_use, part};
use super::transaction::after_commit;
use super::{backup, failure, integrity};
use crate::db::first_column;
use crate::model::{Result, Storage};

/// With [`wait_for_lock`]'s pauses, about ten minutes: longer than any client waits.
const LOCK_ATTEMPTS: i32 = 60_000;

/// With [`empty_log`]'s pauses, about a minute.
const EMPTYING_ATTEMPTS: u32 = 200;

/// Without a limit, the log would stay as large as the largest import. It starts over at 2 MB.
/// And once one statement's journal outgrows 64 KiB, SQLite would write that of every later statement
/// in the transaction to a file.
const SETTINGS: &str = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
                        PRAGMA journal_size_limit = 4194304; PRAGMA temp_store = MEMORY;";

/// A commit writes each of its ten or so pages whole, for a few changed bytes in most.
const PAGE_BYTES: u32 = 2048;

const CACHED_STATEMENTS: usize = 128;

const USUAL_CACHE_KIB: i64 = 2_000;
const LARGE_CACHE_KIB: i64 = 256 * 1024;

/// Pages that a transaction cannot keep in memory are written to the log again and again. The memory
/// is taken only as needed, and given back when this is dropped.
pub(super) struct LargeCache<'a>(&'a Connection);

impl<'a> LargeCache<'a> {
    pub(super) fn on(connection: &'a Connection) -> Self {
        let _ = connection.pragma_update(None, "cache_size", -LARGE_CACHE_KIB);
        Self(connection)
    }
}

impl Drop for LargeCache<'_> {
    fn drop(&mut self) {
        let _ = self.0.pragma_update(None, "cache_size", -USUAL_CACHE_KIB);
    }
}

pub(super) fn prepare(mut connection: Connection, file: &Path) -> Result<Connection> {
    // Nothing may write, not even the switch to WAL, before the file is known to be ours.
    let version = migrations::inspect(&connection)?;
    // A young store that has lost its log is blank. It may also have just been made by another.
    if version == 0 && backup::has_automatic_backups(file) && migrations::inspect(&connection)? == 0
    {
        return Err(Storage::StoreMissing.into());
    }
    if is_doubtful(&connection, file) {
        integrity::refuse_damage(&connection)?;
        let _ = fs::remove_file(part(file, DOUBT));
    }
    connection.execute_batch(SETTINGS)?;
    if version == 0 {
        connection.pragma_update(None, "page_size", PAGE_BYTES)?;
    }
    use_write_ahead_log(&connection)?;
    // A read opens the log, if the switch to it was made just now.
    connection.execute_batch("PRAGMA schema_version")?;
    if version < MIGRATIONS.len() {
        // A free page that becomes part of the schema is never scrubbed, so it must start blank.
        connection.pragma_update(None, "secure_delete", true)?;
        migrations::migrate(&mut connection, file, MIGRATIONS)?;
        connection.pragma_update(None, "secure_delete", false)?;
    }
    Ok(connection)
}

/// A file shorter than its header says was cut, unless a checkpoint is under way.
fn is_doubtful(connection: &Connection, file: &Path) -> bool {
    let promised = Header::of(connection).promised_bytes();
    part(file, DOUBT).exists() || fs::metadata(file).is_ok_and(|found| found.len() < promised)
}

pub(super) fn prepare_at_once(connection: Connection, file: &Path) -> Option<Connection> {
    let is_ready = without_waiting(|| -> Result<bool> {
        let is_current = migrations::inspect(&connection)? >= MIGRATIONS.len();
        let mode: String = connection.query_row("PRAGMA journal_mode", [], |row| row.get(0))?;
        connection.execute_batch(SETTINGS)?;
        Ok(is_current && mode == "wal" && !is_doubtful(&connection, file))
    });
    is_ready.ok()?.then_some(connection)
}

thread_local! {
    static MAY_WAIT: Cell<bool> = const { Cell::new(true) };
}

/// `attempt` fails at once where it meets a lock.
pub(super) fn without_waiting<T>(attempt: impl FnOnce() -> T) -> T {
    let outer = MAY_WAIT.replace(false);
    let result = attempt();
    MAY_WAIT.set(outer);
    result
}

/// The connection leaves the files as they are when it closes, until [`tidy_on_close`].
pub(crate) fn connect(file: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(file, flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // SQLite would lay the log over whatever is there, or delete it beside an empty file.
    if is_in_use(file) && !Header::of(&connection).expects_log() {
        return Err(failure::damaged());
    }
    connection.busy_handler(Some(wait_for_lock))?;
    connection.wal_hook(Some(after_commit))?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    Ok(connection)
}

/// If it is the last to close, it moves the log into the file and deletes it.
pub(crate) fn tidy_on_close(connection: &Connection) {
    let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
}

/// Moves the whole log into the file, and cuts it to nothing. Writers wait while this waits for
/// readers, so it gives way to them between its attempts.
pub(crate) fn empty_log(connection: &mut Connection) -> Result<()> {
    connection.busy_handler(Some(|attempts| attempts < 15 && wait_for_lock(attempts)))?;
    let attempts = || {
        for _ in 0..EMPTYING_ATTEMPTS {
            let is_busy: bool =
                connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], first_column)?;
            if !is_busy {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        Err(failure::locked())
    };
    let result = attempts();
    connection.busy_handler(Some(wait_for_lock))?;
    result
}

/// SQLite's own back-off sleeps up to 100 ms, which starves one writer among many.
fn wait_for_lock(attempts: i32) -> bool {
    if !MAY_WAIT.get() {
        return false;
    }
    std::thread::sleep(Duration::from_millis(attempts.clamp(1, 10).unsigned_abs().into()));
    attempts < LOCK_ATTEMPTS
}

pub(crate) fn use_write_ahead_log(connection: &Connection) -> Result<()> {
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
    let detail = format!("journal mode {mode}");
    if mode == "wal" { Ok(()) } else { Err(Storage::UnsuitableDisk { detail }.into()) }
}
