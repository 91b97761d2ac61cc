//! Snapshots, in the `backups` folder beside the store.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::UNIX_EPOCH;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use serde::Serialize;
use uuid::Uuid;
use workflow_base::Timestamp;

use super::connection::connect;
use super::integrity::refuse_damage;
use super::migrations;
use super::parts::{self, SQLITE_PARTS, create_private_file, remove_database};
use super::restore::SET_ASIDE;
use super::store::{Store, name_store};
use crate::db::{first_column, remove_leftovers};
use crate::model::{Result, Setting, cannot_write};

pub(super) const FOLDER: &str = "backups";

const PREFIX: &str = "workflow-";

const BEFORE_RESTORE: &str = "before-restore";

const AFTER_RESTORE: &str = "after-restore";

const BEFORE_FORMAT: &str = "before-format";

const RESCUED: &str = "rescued";

const LOCK: &str = ".lock";

/// The final name appears only once a copy is whole. A killed run leaves this behind.
const PARTIAL: &str = ".partial";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Daily,
    /// Asked for, or put in the folder by a person.
    Manual,
    BeforeUpgrade,
    BeforeRestore,
    AfterRestore,
    /// What a running program could still read of a store that was deleted or overwritten.
    Rescued,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Backup {
    pub name: String,
    /// When it was taken, if its name says so, or else when the last change in it was made.
    pub at: Timestamp,
    pub bytes: u64,
    pub occasion: Occasion,
}

impl Backup {
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str().filter(|name| name.ends_with(".db"))?.to_owned();
        let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
        // Copying a file changes its own time, so that dates only one that cannot be read.
        let written = || file.modified().ok()?.duration_since(UNIX_EPOCH).ok();
        let at = time_in_name(&name)
            .or_else(|| last_change(path).ok())
            .or_else(|| Some(Timestamp(written()?.as_millis() as i64)))?;
        let occasion = match name {
            _ if name.contains(BEFORE_RESTORE) => Occasion::BeforeRestore,
            _ if name.contains(AFTER_RESTORE) => Occasion::AfterRestore,
            _ if name.contains(RESCUED) => Occasion::Rescued,
            _ if !is_automatic(path) => Occasion::Manual,
            _ if name.contains(BEFORE_FORMAT) => Occasion::BeforeUpgrade,
            _ => Occasion::Daily,
        };
        Some(Self { name, at, bytes: file.len(), occasion })
    }
}

fn time_in_name(name: &str) -> Option<Timestamp> {
    let (second, rest) = name.strip_prefix(PREFIX)?.split_at_checked("YYYY-MM-DD-HHMMSS".len())?;
    let second = jiff::civil::DateTime::strptime("%Y-%m-%d-%H%M%S", second).ok()?;
    let second = jiff::tz::Offset::UTC.to_timestamp(second).ok()?.as_millisecond();
    let fraction = rest.get(..3).and_then(|digits| digits.parse::<u16>().ok());
    Some(Timestamp(second + i64::from(fraction.unwrap_or_default())))
}

/// A teammate's entry bears the teammate's time, and the workflow's counters that of its arrival.
fn last_change(file: &Path) -> Result<Timestamp> {
    let sql = "SELECT coalesce(updated_at, at) FROM history LEFT JOIN workflow_counters
               USING (workflow) ORDER BY position DESC LIMIT 1";
    Ok(inspect(file)?.query_row(sql, [], first_column).optional()?.unwrap_or(Timestamp(0)))
}

/// Opens a copy of a store so that nothing is written to it or left beside it.
pub(super) fn inspect(file: &Path) -> Result<Connection> {
    let path = percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    // SQLite reads no log of an immutable file, and otherwise deletes that of an empty one.
    let has_log = parts::has_content(file) && parts::is_in_use(file);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(format!("file:{path}?immutable={}", !has_log), flags)?)
}

/// The backups that hold a workflow, newest first, then the files that a restore set aside. One
/// that cannot be read may hold it.
pub(crate) fn backups_containing(store: &Store, workflow: Uuid) -> Vec<PathBuf> {
    let data_folder = store.folder();
    let folder = data_folder.join(FOLDER);
    remove_leftovers(data_folder);
    // This also waits for a backup that is being taken.
    let lock = parts::lock(&folder, LOCK);
    if lock.is_ok() {
        remove_database(&folder.join(PARTIAL));
    }
    let is_free_of_it = |file: &Path| -> Result<bool> {
        let sql = "SELECT NOT EXISTS (SELECT 1 FROM workflows WHERE uuid = ?1)";
        Ok(inspect(file)?.query_row(sql, [workflow], first_column)?)
    };
    let backups = backups(data_folder).into_iter().map(|backup| folder.join(backup.name));
    let set_aside = fs::read_dir(data_folder).into_iter().flatten().flatten().filter(|file| {
        file.file_name().to_str().is_some_and(|n| n.starts_with(SET_ASIDE) && n.ends_with(".db"))
    });
    let files = backups.chain(set_aside.map(|file| file.path()));
    files.filter(|file| is_free_of_it(file) != Ok(true)).collect()
}

/// The backups of the store in `folder`, newest first. The store itself need not open.
pub fn backups(folder: &Path) -> Vec<Backup> {
    let files = fs::read_dir(folder.join(FOLDER)).into_iter().flatten().flatten();
    let mut backups: Vec<Backup> = files.filter_map(|file| Backup::of(&file.path())).collect();
    backups.sort_by(|a, b| (b.at, &b.name).cmp(&(a.at, &a.name)));
    backups
}

/// The one to go back to if the store is lost: the newest that is sound, and from after the
/// last restore. Any that a wrong clock dated in the future come last. It reads the whole file.
pub fn recommended_backup(folder: &Path) -> Option<Backup> {
    let (mut backups, now) = (backups(folder), Timestamp::now());
    backups.sort_by_key(|backup| backup.at > now);
    let is_sound = |backup: &Backup| {
        let copy = inspect(&backup_file(folder, &backup.name))?;
        migrations::refuse_newer(&copy)?;
        refuse_damage(&copy).and_then(|()| Ok(migrations::inspect(&copy)? > 0))
    };
    let mut current = backups.into_iter().take_while(|b| b.occasion != Occasion::BeforeRestore);
    current.find(|backup| is_sound(backup) == Ok(true))
}

/// Takes a backup that stays until a person removes it. Returns its name.
pub fn back_up(store: &Store) -> Result<String> {
    take_now(&store.file, (store.clock)(), Occasion::Manual)
}

/// Writes a backup into `file`, which must be empty. Other processes may go on writing.
pub fn back_up_into(store: &Store, file: &Path) -> Result<()> {
    copy_into(&store.connection, file).map_err(|error| name_store(error, &store.file))
}

/// Where the store in `folder` keeps its backup `name`.
pub fn backup_file(folder: &Path, name: &str) -> PathBuf {
    folder.join(FOLDER).join(name)
}

/// Whether `file` is the store in `folder`, by any path, or one that SQLite keeps beside it.
pub(crate) fn is_own_file(folder: &Path, file: &Path) -> bool {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let Ok(file) = dunce::canonicalize(file).or_else(|_| std::path::absolute(file)) else {
        return false;
    };
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ending = name.strip_prefix(Store::FILE_NAME).map(|rest| rest.replacen(".search", "", 1));
    let is_part = ending.is_some_and(|ending| SQLITE_PARTS.contains(&ending.as_str()));
    let is_beside = real(folder).is_some_and(|own| file.parent().and_then(real) == Some(own));
    (is_part && is_beside) || real(&folder.join(Store::FILE_NAME)) == Some(file)
}

pub(super) fn copy_into(connection: &Connection, file: &Path) -> Result<()> {
    // As bytes, since a path need not be Unicode.
    connection.execute("VACUUM INTO CAST(?1 AS TEXT)", [file.as_os_str().as_encoded_bytes()])?;
    Ok(())
}

/// Unlike the day's backup, it never settles for one that is already there.
pub(super) fn take_now(store: &Path, now: Timestamp, occasion: Occasion) -> Result<String> {
    let suffix = match occasion {
        Occasion::BeforeRestore => BEFORE_RESTORE,
        Occasion::AfterRestore => AFTER_RESTORE,
        _ => "manual",
    };
    let name_at =
        |ms| format!("{PREFIX}{}-{suffix}.db", Timestamp(ms).format("%Y-%m-%d-%H%M%S%3f"));
    let mut names = (now.0..).map(name_at);
    let name =
        names.find(|name| !store.with_file_name(FOLDER).join(name).exists()).unwrap_or_default();
    take(store, &name).map(|()| name)
}

/// Takes the day's backup on a thread of its own, so that no reply waits for it.
#[derive(Default)]
pub(super) struct DailyBackup {
    day: String,
    running: Option<JoinHandle<()>>,
}

impl DailyBackup {
    pub(super) fn start_if_due(&mut self, store: &Path, now: Timestamp) {
        let day = now.format("%Y-%m-%d");
        if self.day == day {
            return;
        }
        let (store, name) = (store.to_owned(), format!("{PREFIX}{day}.db"));
        let previous = self.running.take();
        self.day = day;
        self.running = Some(std::thread::spawn(move || {
            previous.map(JoinHandle::join);
            if let Err(error) = take(&store, &name) {
                tracing::warn!("The daily backup failed. {error}");
            }
        }));
    }

    pub(super) fn finish(&mut self) {
        self.running.take().map(JoinHandle::join);
    }
}

/// This one is waited for: a migration must not start until its backup is on disk.
pub(super) fn before_migration(store: &Path, now: Timestamp, format: usize) -> Result<()> {
    take(store, &format!("{PREFIX}{}-{BEFORE_FORMAT}-{format}.db", now.format("%Y-%m-%d-%H%M%S")))
}

/// Named by how far the history has come, so that processes that saw the same make one copy.
pub(super) fn rescue(store: &Path, connection: &Connection) -> Result<String> {
    let sql = "SELECT coalesce(max(position), 0) FROM history";
    let position: i64 = connection.query_row(sql, [], first_column)?;
    let name = format!("{PREFIX}{}-{RESCUED}-{position}.db", Timestamp::now().format("%Y-%m-%d"));
    let fill = |copy: &Path| {
        copy_into(connection, copy)?;
        refuse_damage(&connect(copy)?)
    };
    add(&store.with_file_name(FOLDER), &name, fill).map(|_| name)
}

pub(super) fn has_automatic_backups(store: &Path) -> bool {
    !automatic_backups(&store.with_file_name(FOLDER)).is_empty()
}

fn take(store: &Path, name: &str) -> Result<()> {
    let folder = store.with_file_name(FOLDER);
    let lock = add(&folder, name, |copy| copy_into(&connect(store)?, copy))?;
    let taken = folder.join(name);
    if lock.is_some()
        && is_automatic(&taken)
        && let Err(error) = remove_oldest(&folder, &taken)
    {
        tracing::warn!("Older backups were kept. {error}");
    }
    Ok(())
}

/// Returns the folder's lock, or `None` if the backup was there already.
fn add(
    folder: &Path,
    name: &str,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<Option<fs::File>> {
    let target = folder.join(name);
    if target.exists() {
        return Ok(None);
    }
    let lock = parts::lock(folder, LOCK)?;
    if target.exists() {
        return Ok(None);
    }

    let partial = folder.join(PARTIAL);
    remove_database(&partial);
    let copy = create_private_file(&partial).map_err(cannot_write(folder))?;
    let filled = fill(&partial).and_then(|()| copy.sync_all().map_err(cannot_write(folder)));
    drop(copy);
    filled
        .and_then(|()| parts::rename(&partial, &target))
        .inspect_err(|_| remove_database(&partial))?;
    Ok(Some(lock))
}

pub(super) fn backups_kept(connection: &Connection) -> Result<u32> {
    let (setting, sql) = (Setting::BACKUPS_KEPT, "SELECT value FROM main.meta WHERE name = ?1");
    let kept = connection.query_row(sql, [setting.name], |row| row.get(0)).optional()?;
    Ok(kept.unwrap_or(setting.default))
}

fn automatic_backups(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.map(|file| file.path()).filter(|path| is_automatic(path)).collect()
}

/// Those dated after the new one are not counted, since the clock was wrong then or is now.
fn remove_oldest(folder: &Path, just_taken: &Path) -> Result<()> {
    let day = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.chars().take(PREFIX.len() + "YYYY-MM-DD".len()).collect::<String>()
    };
    let mut earlier = automatic_backups(folder);
    earlier.retain(|path| path != just_taken && day(path) <= day(just_taken));
    earlier.sort();
    let newest = connect(just_taken)?;
    let spare = (earlier.len() + 1).saturating_sub(backups_kept(&newest)?.max(1) as usize);
    if spare > 0 {
        // A copy of a damaged store must not push out the sound ones.
        refuse_damage(&newest)?;
    }
    earlier[..spare].iter().try_for_each(fs::remove_file).map_err(cannot_write(folder))
}

/// Copies that a person asked for or put in the folder are not ours to remove. Nor are those
/// around a restore, which may be all that is left of that work.
fn is_automatic(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let stamp = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(".db"));
    stamp.is_some_and(|stamp| {
        stamp.replace(BEFORE_FORMAT, "").chars().all(|c| c.is_ascii_digit() || c == '-')
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_late_backup_does_not_make_a_moved_data_folder_anew() {
        let home = tempfile::tempdir().unwrap();
        let moved = home.path().join("data");
        assert!(super::take(&moved.join("workflow.db"), "late.db").is_err());
        assert!(!moved.exists());
    }
}
