//! Notices a store's files being deleted, replaced or overwritten while it is open. SQLite does
//! not: it would go on committing where nobody can look, and end by writing over what is left.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::SystemTime;

use rusqlite::Connection;
use workflow_base::platform::{self, file_number_at};

use super::connection::{connect, without_waiting};
use super::header::Header;
use super::parts::{self, DOUBT, part};
use super::{backup, transaction};
use crate::db::first_column;
use crate::model::{Error, Remark, Result, Storage};

/// Tells a file from any other at its path. `None` where there is none.
type Number = Option<(u64, u64)>;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct FileStatus {
    number: Number,
    bytes: u64,
    modified: Option<SystemTime>,
}

impl FileStatus {
    pub(super) fn of(file: &Path) -> Self {
        let found = fs::metadata(file).ok();
        Self {
            number: found.as_ref().map(platform::file_number),
            bytes: found.as_ref().map_or(0, Metadata::len),
            modified: found.and_then(|found| found.modified().ok()),
        }
    }
}

/// A process's connections to one file all use the log index that the first of them opened.
#[derive(Default)]
pub(super) struct SharedIndex {
    store: Number,
    index: Number,
}

/// Every store that this process has had open.
fn opened() -> MutexGuard<'static, BTreeMap<PathBuf, Weak<SharedIndex>>> {
    static OPENED: Mutex<BTreeMap<PathBuf, Weak<SharedIndex>>> = Mutex::new(BTreeMap::new());
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Connections open and close in turn, or one could take over a log index from another that is
/// closing, and be guarded as if it had the one on disk.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A new connection, and the log index that it has taken over from another, if any.
pub(super) fn connect_in_turn(file: &Path) -> Result<(Connection, Option<Arc<SharedIndex>>)> {
    let _turn = turn();
    let inherited = opened().get(file).and_then(Weak::upgrade);
    let connection = connect(file)?;
    if inherited.is_some() {
        // The first read takes it over. A failure comes again at the next.
        let _ = without_waiting(|| connection.execute_batch("PRAGMA schema_version"));
    }
    Ok((connection, inherited))
}

pub(super) fn was_open(file: &Path) -> bool {
    opened().contains_key(file)
}

pub(super) struct Guard {
    file: PathBuf,
    seen: Cell<FileStatus>,
    log: (PathBuf, Number),
    index: (PathBuf, Arc<SharedIndex>),
    /// Set by the first failure, which may have been nobody's call: the backup that it made.
    rescued: OnceCell<Option<String>>,
}

impl Guard {
    /// `seen` is from before the connection was opened, and the connection has since read.
    pub(super) fn new(file: &Path, seen: FileStatus, inherited: Option<Arc<SharedIndex>>) -> Self {
        let [log, index] = parts::log_files(file);
        let mut opened = opened();
        let shared = inherited.or_else(|| opened.get(file)?.upgrade());
        let shared = shared.filter(|it| it.store == seen.number).unwrap_or_else(|| {
            Arc::new(SharedIndex { store: seen.number, index: file_number_at(&index) })
        });
        opened.insert(file.to_owned(), Arc::downgrade(&shared));
        let log_number = file_number_at(&log);
        Self {
            file: file.to_owned(),
            seen: Cell::new(seen),
            log: (log, log_number),
            index: (index, shared),
            rescued: OnceCell::new(),
        }
    }

    pub(super) fn close_in_turn(&mut self, connection: Connection) {
        let _turn = turn();
        self.index.1 = Arc::default();
        drop(connection);
    }

    /// On a failure the transaction is rolled back, and what can still be read is saved.
    pub(super) fn check(&self, connection: &Connection) -> Result<()> {
        let is_there = |file, number: Number| number.is_some() && number == file_number_at(file);
        let is_file_sound = self.rescued.get().is_none() && self.is_file_sound(connection);
        if is_file_sound
            && is_there(&self.log.0, self.log.1)
            && is_there(&self.index.0, self.index.1.index)
        {
            return Ok(());
        }
        transaction::roll_back(connection);
        let rescued = self.rescued.get_or_init(|| self.salvage(connection, is_file_sound));
        Err(rescued
            .iter()
            .cloned()
            .map(Remark::Rescued)
            .fold(Storage::StoreReplaced.into(), Error::followed_by))
    }

    /// SQLite writes the file only at a checkpoint, which never shortens one of ours.
    fn is_file_sound(&self, connection: &Connection) -> bool {
        let (before, now) = (self.seen.get(), FileStatus::of(&self.file));
        if now.number.is_none() || now.number != before.number {
            return false;
        }
        if now == before {
            return true;
        }
        let fits = || bytes_with_log(connection).is_ok_and(|whole| now.bytes <= whole);
        let is_sound = Header::of(connection).expects_log() && before.bytes <= now.bytes && fits();
        if is_sound {
            self.seen.set(now);
            // Damage that looks like a checkpoint must not hide behind cached pages.
            let _ = connection.release_memory();
        }
        is_sound
    }

    /// The connection's handles still reach deleted files. Returns the name of a backup.
    fn salvage(&self, connection: &Connection, is_file_sound: bool) -> Option<String> {
        // It fails if the whole folder is gone, which is then not made again.
        parts::touch(&part(&self.file, DOUBT)).ok()?;
        let rescued = backup::rescue(&self.file, connection);
        if is_file_sound && !parts::has_content(&self.log.0) {
            let _ = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        }
        rescued.inspect_err(|error| tracing::info!("The store was not rescued. {error}")).ok()
    }
}

fn bytes_with_log(connection: &Connection) -> rusqlite::Result<u64> {
    let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    connection.query_row(sql, [], first_column).map(i64::unsigned_abs)
}
