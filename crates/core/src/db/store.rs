//! The connection to a store, and the transactions in which everything is read and written.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rusqlite::Connection;
use uuid::Uuid;
use workflow_base::Timestamp;

use super::backup::DailyBackup;
use super::guard::{FileStatus, Guard, connect_in_turn};
use super::integrity::refuse_lost_store;
use super::search::SearchIndex;
use super::transaction::Transaction;
use super::writer::Writer;
use super::{connection, failure, migrations, parts};
use crate::caller::Caller;
use crate::model::{Action, Code, Error, Remark, Result, Storage, Warning};
use crate::project::{Unlocked, host_of};

/// One connection to the store in a data folder. Any number may be open at once, in any
/// number of processes: SQLite is the only lock.
pub struct Store {
    guard: Guard,
    pub(super) connection: Connection,
    pub(super) file: PathBuf,
    host: Option<String>,
    pub(super) clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    waking_clock: Arc<dyn Fn() -> Duration + Send + Sync>,
    daily_backup: DailyBackup,
    patience: Cell<Patience>,
    pub(super) search_index: RefCell<Option<SearchIndex>>,
}

impl Unlocked for Store {}

/// What a write does when another holds the lock.
#[derive(Clone, Copy, PartialEq)]
enum Patience {
    Waits,
    GivesUp,
    HasGivenUp,
}

/// The result of a committed write, with anything the caller should know about it.
#[derive(Debug, Clone)]
pub struct Outcome<T> {
    pub value: T,
    /// The workflow that it was about. Nil for a change to the whole store.
    pub workflow: Uuid,
    pub warnings: Vec<Warning>,
    /// That of its history entry, by which it can be undone. `None` if nothing changed.
    pub position: Option<i64>,
}

impl<T> Outcome<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        let Self { value, workflow, warnings, position } = self;
        Outcome { value: change(value), workflow, warnings, position }
    }
}

/// The store's rows as one transaction sees them.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub(super) connection: &'a Connection,
    /// The project folder that holds this store as its `.workflow`, if one does.
    pub(super) host: Option<&'a str>,
    /// The data folder.
    pub(crate) folder: &'a Path,
    pub(crate) now: Timestamp,
    /// Milliseconds that the machine has been awake. Leases are measured by it.
    pub(crate) awake: i64,
}

impl Store {
    pub const FILE_NAME: &str = workflow_base::home::STORE_FILE;

    /// Beside the store once it has synced, so that a process that finds none has nothing to sync.
    pub const SYNC_FOLDER: &str = "sync";

    /// Opens the store in `folder`, creating or migrating it as needed.
    pub fn open(folder: &Path) -> Result<Self> {
        let file = folder.join(Self::FILE_NAME);
        refuse_lost_store(&file)?;
        parts::create_if_missing(folder, &file)?;
        Self::open_existing(folder)
    }

    /// Like [`Store::open`], but `None` where no store was ever made.
    pub fn open_if_made(folder: &Path) -> Result<Option<Self>> {
        let file = folder.join(Self::FILE_NAME);
        refuse_lost_store(&file)?;
        file.exists().then(|| Self::open_existing(folder)).transpose()
    }

    /// Like [`Store::open`], but a store that is not there is an error, not a new empty one.
    pub fn open_existing(folder: &Path) -> Result<Self> {
        let file = folder.join(Self::FILE_NAME);
        if !file.is_file() {
            return Err(Storage::StoreAbsent { file: file.display().to_string() }.into());
        }
        let seen = FileStatus::of(&file);
        refuse_lost_store(&file)?;
        let named = |error| name_store(error, &file);
        let (connection, inherited) = connect_in_turn(&file).map_err(named)?;
        let connection = connection::prepare(connection, &file).map_err(named)?;
        Ok(Self::on(connection, folder, Guard::new(&file, seen, inherited)))
    }

    /// Opens a store that is there and up to date. `None` for whatever else [`Store::open`]
    /// would have to do, wait for or report.
    pub fn open_at_once(folder: &Path) -> Option<Self> {
        let file = folder.join(Self::FILE_NAME);
        refuse_lost_store(&file).ok()?;
        let seen = FileStatus::of(&file);
        let (connection, inherited) = connect_in_turn(&file).ok()?;
        let connection = connection::prepare_at_once(connection, &file)?;
        Some(Self::on(connection, folder, Guard::new(&file, seen, inherited)))
    }

    fn on(connection: Connection, folder: &Path, guard: Guard) -> Self {
        Self {
            connection,
            guard,
            file: folder.join(Self::FILE_NAME),
            host: host_of(folder).map(|host| host.to_string_lossy().into_owned()),
            clock: Arc::new(Timestamp::now),
            waking_clock: Arc::new(workflow_base::platform::time_awake),
            daily_backup: DailyBackup::default(),
            patience: Cell::new(Patience::Waits),
            search_index: RefCell::default(),
        }
    }

    pub fn with_clock(mut self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        self.clock = Arc::new(clock);
        self
    }

    /// Replaces the clock that leases run by, which stands still while the machine sleeps.
    pub fn with_waking_clock(
        mut self,
        clock: impl Fn() -> Duration + Send + Sync + 'static,
    ) -> Self {
        self.waking_clock = Arc::new(clock);
        self
    }

    /// Runs `work` as if it were earlier by that many milliseconds.
    pub(crate) fn backdated<T>(
        &mut self,
        milliseconds: i64,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (clock, earlier) = (self.clock.clone(), self.clock.clone());
        self.clock = Arc::new(move || Timestamp(earlier().0 - milliseconds));
        let value = work(self);
        self.clock = clock;
        value
    }

    /// Checks that the store is still one that this release may use.
    fn rows(&self) -> Result<Rows<'_>> {
        migrations::check_compatible(&self.connection)?;
        Ok(Rows {
            connection: &self.connection,
            host: self.host.as_deref(),
            folder: self.folder(),
            now: (self.clock)(),
            awake: (self.waking_clock)().as_millis() as i64,
        })
    }

    /// Runs `query` on one snapshot. It never waits for a writer.
    pub(crate) fn read<T>(&self, query: impl FnOnce(Rows) -> Result<T>) -> Result<T> {
        self.within(|| Transaction::for_reading(&self.connection), query)
    }

    fn within<'a, T>(
        &'a self,
        begin: impl FnOnce() -> Result<Transaction<'a>>,
        work: impl FnOnce(Rows) -> Result<T>,
    ) -> Result<T> {
        let attempt = || {
            let transaction = begin()?;
            self.guard.check(&self.connection)?;
            let value = work(self.rows()?)?;
            transaction.commit()?;
            Ok(value)
        };
        attempt().map_err(|error| name_store(error, &self.file))
    }

    /// The one write path: rows and their history entry are committed together or not at all.
    /// `change` is `Send` so that it can reach no file: see [`crate::project::Disk`].
    pub(crate) fn write<T>(
        &mut self,
        caller: &Caller,
        action: Action,
        change: impl FnOnce(&mut Writer) -> Result<T> + Send,
    ) -> Result<Outcome<T>> {
        let attempt = || {
            let transaction = self.lock()?;
            self.guard.check(&self.connection)?;
            let mut writer = Writer::new(self.rows()?, action);
            let (result, now) = (change(&mut writer), writer.now);
            if let (Err(error), false) = (&result, writer.commits_on_error) {
                return Err(error.clone());
            }
            let outcome = writer.finish(&caller.actor)?;
            self.guard.check(&self.connection)?;
            transaction.commit()?;
            self.patience.set(Patience::Waits);
            result.map(|value| (outcome.map(|()| value), now))
        };
        let (outcome, now) = attempt().map_err(|error| name_store(error, &self.file))?;
        self.daily_backup.start_if_due(&self.file, now);
        Ok(outcome)
    }

    /// For counters and the like, which leave no entry in the history.
    pub(crate) fn write_without_history<T>(
        &mut self,
        change: impl FnOnce(Rows) -> Result<T> + Send,
    ) -> Result<T> {
        self.within(|| self.lock(), change)
    }

    fn lock(&self) -> Result<Transaction<'_>> {
        let begin = || Transaction::for_writing(&self.connection).map(Transaction::timed);
        match self.patience.get() {
            Patience::Waits => begin(),
            Patience::GivesUp => connection::without_waiting(begin)
                .inspect_err(|_| self.patience.set(Patience::HasGivenUp)),
            Patience::HasGivenUp => Err(failure::locked()),
        }
    }

    /// `None` if `work` would have had to wait for the write lock. It has then changed nothing, since
    /// once it has committed a change it does wait.
    pub fn if_unlocked<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = self.patience.replace(Patience::GivesUp);
        let value = work(self);
        (self.patience.replace(outer) != Patience::HasGivenUp).then_some(value)
    }

    /// For work that starts another program, and so is none for [`Store::if_unlocked`].
    pub(crate) fn require_patience(&self) -> Result<()> {
        if self.patience.get() == Patience::Waits {
            return Ok(());
        }
        self.patience.set(Patience::HasGivenUp);
        Err(failure::locked())
    }

    /// The data folder.
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// A number that moves when another connection commits. Cheap enough to poll.
    pub fn data_version(&self) -> Result<i64> {
        self.guard.check(&self.connection)?;
        let mut statement = self.connection.prepare_cached("PRAGMA data_version")?;
        Ok(statement.query_row([], |row| row.get(0))?)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.daily_backup.finish();
        if self.guard.check(&self.connection).is_ok() {
            connection::tidy_on_close(&self.connection);
        }
        if let Ok(stand_in) = Connection::open_in_memory() {
            self.guard.close_in_turn(std::mem::replace(&mut self.connection, stand_in));
        }
    }
}

pub(super) fn name_store(error: Error, file: &Path) -> Error {
    match error.code() {
        Code::Storage => error.followed_by(Remark::Store(file.display().to_string())),
        _ => error,
    }
}
