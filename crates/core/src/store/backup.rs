//! Automatic snapshots, in the `backups` folder beside the store.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use super::connection::{connect, create_data_folder, create_private_file};
use super::failure::cannot_write;
use crate::{Code, Error, Result, Timestamp};

const KEPT: usize = 10;
const FOLDER: &str = "backups";
const PREFIX: &str = "workflow-";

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
}

impl Drop for DailyBackup {
    fn drop(&mut self) {
        self.running.take().map(JoinHandle::join);
    }
}

/// This one is waited for: a migration must not start until its backup is on disk.
pub(super) fn before_migration(store: &Path, now: Timestamp, format: usize) -> Result<()> {
    take(store, &format!("{PREFIX}{}-before-format-{format}.db", now.format("%Y-%m-%d-%H%M%S")))
}

/// A store that is gone or empty beside its own backups was lost, and must not pass for new.
pub(super) fn refuse_lost_store(store: &Path) -> Result<()> {
    let has_content = || fs::metadata(store).is_ok_and(|file| file.len() > 0);
    let has_backups =
        || automatic_backups(&store.with_file_name(FOLDER)).is_ok_and(|all| !all.is_empty());
    // Asked again, since another process may have made the store and its first backup meanwhile.
    if has_content() || !has_backups() || has_content() {
        return Ok(());
    }
    let reason = "The store is missing or empty, yet it has backups. Copy the newest file in the \
                  backups folder to workflow.db; or, to start afresh, move that folder away.";
    Err(Error::new(Code::Storage, reason))
}

fn take(store: &Path, name: &str) -> Result<()> {
    let folder = store.with_file_name(FOLDER);
    let target = folder.join(name);
    if target.exists() {
        return Ok(());
    }
    let failed = cannot_write(&folder);
    create_data_folder(&folder).map_err(&failed)?;
    let lock = File::create(folder.join(".lock")).map_err(&failed)?;
    lock.lock().map_err(&failed)?;
    if target.exists() {
        return Ok(());
    }

    // The final name appears only once the copy is whole. A killed run leaves this behind.
    let partial = folder.join(".partial");
    let _ = fs::remove_file(&partial);
    let _ = fs::remove_file(folder.join(".partial-journal"));
    let copy = create_private_file(&partial).map_err(&failed)?;
    connect(store)?.execute("VACUUM INTO ?1", [partial.to_string_lossy()])?;
    copy.sync_all().map_err(&failed)?;
    drop(copy);
    fs::rename(&partial, &target).map_err(&failed)?;
    remove_oldest(&folder, &target).map_err(&failed)
}

fn automatic_backups(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    Ok(fs::read_dir(folder)?
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_automatic(path))
        .collect())
}

fn remove_oldest(folder: &Path, just_taken: &Path) -> std::io::Result<()> {
    let mut earlier = automatic_backups(folder)?;
    earlier.retain(|path| path != just_taken);
    earlier.sort();
    earlier.iter().rev().skip(KEPT - 1).try_for_each(fs::remove_file)
}

/// Copies that a person put in the folder are not ours to remove.
fn is_automatic(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let stamp = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(".db"));
    stamp.is_some_and(|stamp| {
        stamp.replace("before-format", "").chars().all(|c| c.is_ascii_digit() || c == '-')
    })
}
