//! One sync at a time for each store, and which processes sync in the background. The system frees
//! the locks of a process that dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use uuid::Uuid;
use workflow_base::private;
use workflow_core::model::cannot_write;
use workflow_core::{Result, Store};

pub(crate) const LOOK_EVERY: Duration = Duration::from_millis(5);

pub(crate) fn sync_folder(data_folder: &Path) -> PathBuf {
    data_folder.join(Store::SYNC_FOLDER)
}

pub(crate) fn workflow_file(data_folder: &Path, workflow: Uuid, ending: &str) -> PathBuf {
    sync_folder(data_folder).join(format!("{workflow}.{ending}"))
}

pub(crate) struct Lock(File);

impl Lock {
    fn if_free(data_folder: &Path) -> Result<Option<Self>> {
        let folder = sync_folder(data_folder);
        let attempt = || -> io::Result<Option<Self>> {
            private::create_folder(&folder)?;
            let file = private::file_options().open(folder.join("lock"))?;
            match file.try_lock() {
                Ok(()) => Ok(Some(Self(file))),
                Err(TryLockError::WouldBlock) => Ok(None),
                Err(TryLockError::Error(error)) => Err(error),
            }
        };
        attempt().map_err(cannot_write(&folder))
    }

    /// `None` once `gives_up` says so.
    pub(crate) fn awaited(
        data_folder: &Path,
        mut gives_up: impl FnMut() -> Result<bool>,
    ) -> Result<Option<Self>> {
        loop {
            let lock = Self::if_free(data_folder)?;
            if lock.is_some() || gives_up()? {
                return Ok(lock);
            }
            std::thread::sleep(LOOK_EVERY);
        }
    }
}

impl Drop for Lock {
    /// Closing would not do while a child that is being started still shares the file.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

fn workers_file(data_folder: &Path, workflow: Uuid) -> io::Result<File> {
    private::file_options().read(true).open(workflow_file(data_folder, workflow, "carriers"))
}

/// A process holds this while it syncs a workflow in the background and has not failed at it.
pub(crate) fn register_worker(data_folder: &Path, workflow: Uuid) -> Option<Lock> {
    let file = workers_file(data_folder, workflow).ok()?;
    file.lock_shared().ok().map(|()| Lock(file))
}

/// Whether some process may yet succeed where another has failed.
pub(crate) fn has_worker(data_folder: &Path, workflow: Uuid) -> bool {
    workers_file(data_folder, workflow).map(Lock).is_ok_and(|lock| lock.0.try_lock().is_err())
}
