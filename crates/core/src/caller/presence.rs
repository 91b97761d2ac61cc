//! Tells whether a sidecar still runs. Each holds a lock on a file of its own, which the
//! system lets go however the process ends, and which a reused process id cannot fool.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use uuid::Uuid;
use workflow_base::platform;
use workflow_base::private::{self, create_data_folder};

use super::session::Session;
use super::standby;
use crate::model::{Result, cannot_write};

pub(super) const FOLDER: &str = "sidecars";

/// A file this young may belong to a process that is about to lock it.
const SETTLING_TIME: Duration = Duration::from_secs(60);

/// One process's proof of life. Claims made through it lapse as soon as it is dropped.
#[derive(Debug)]
pub struct Presence {
    pub(super) id: Uuid,
    pub(crate) session: Session,
    /// One for each store that it has claimed in.
    locks: Mutex<Vec<(PathBuf, File)>>,
}

impl Default for Presence {
    fn default() -> Self {
        Self { id: Uuid::new_v4(), session: Session::default(), locks: Mutex::default() }
    }
}

impl Presence {
    /// Takes the lock at the first claim, and again if its file was removed or replaced.
    pub(crate) fn lock(&self, data_folder: &Path) -> Result<Uuid> {
        let path = lock_file(data_folder, self.id);
        let mut locks = self.locks.lock().unwrap_or_else(PoisonError::into_inner);
        if !is_locked(&path) || locks.iter().all(|(held, _)| *held != path) {
            locks.retain(|(held, _)| *held != path);
            let file = take_lock(data_folder, &path).map_err(cannot_write(&path))?;
            locks.push((path, file));
        }
        Ok(self.id)
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        for (path, _lock) in self.locks.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..)
        {
            let _ = fs::remove_file(path);
        }
    }
}

fn lock_file(data_folder: &Path, sidecar: Uuid) -> PathBuf {
    data_folder.join(FOLDER).join(format!("{sidecar}.lock"))
}

fn take_lock(data_folder: &Path, path: &Path) -> io::Result<File> {
    let folder = data_folder.join(FOLDER);
    create_data_folder(&folder)?;
    sweep(&folder);
    let file = private::file_options().open(path)?;
    file.lock()?;
    if platform::SLEEPS_WITH_CLOCK_RUNNING {
        standby::watch_for(data_folder);
    }
    Ok(file)
}

/// Removes the files that killed sidecars left behind.
fn sweep(folder: &Path) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_ours = path.extension().is_some_and(|extension| extension == "lock");
        if is_ours && age().is_some_and(|age| age > SETTLING_TIME) && !is_locked(&path) {
            let _ = fs::remove_file(path);
        }
    }
}

pub(crate) fn is_running(data_folder: &Path, sidecar: Uuid) -> bool {
    is_locked(&lock_file(data_folder, sidecar))
}

/// The probe is shared, so two that probe at once do not take each other for the owner. In
/// doubt the owner counts as running, and its lease decides.
pub fn is_locked(path: &Path) -> bool {
    match File::open(path).map(|file| file.try_lock_shared()) {
        Ok(Ok(())) => false,
        Ok(Err(TryLockError::WouldBlock | TryLockError::Error(_))) => true,
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    }
}
