//! What the processes of one store tell each other about a shared workflow, by empty files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use uuid::Uuid;
use workflow_base::private;

use crate::lock::{Lock, sync_folder};

/// Together, they then use the remote only as often as one would.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// And nothing went wrong. A process that fails leaves the turn to the others.
    Fetched,
    Pushed,
}

fn file_of(data_folder: &Path, workflow: Uuid, ending: &str) -> PathBuf {
    sync_folder(data_folder).join(format!("{workflow}.{ending}"))
}

impl Mark {
    fn file(self, data_folder: &Path, workflow: Uuid) -> PathBuf {
        file_of(data_folder, workflow, ["fetched", "pushed"][self as usize])
    }

    pub(crate) fn set(self, data_folder: &Path, workflow: Uuid) {
        let file = private::file_options().open(self.file(data_folder, workflow));
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// One in the future, after the clock was set back, counts as long ago.
    pub(crate) fn age(self, data_folder: &Path, workflow: Uuid) -> Duration {
        let time = fs::metadata(self.file(data_folder, workflow)).and_then(|file| file.modified());
        time.ok().and_then(|time| time.elapsed().ok()).unwrap_or(Duration::MAX)
    }
}

fn carriers(data_folder: &Path, workflow: Uuid) -> io::Result<File> {
    private::file_options().read(true).open(file_of(data_folder, workflow, "carriers"))
}

/// A process holds this while it syncs a workflow in the background and has not failed at it.
pub(crate) fn become_carrier(data_folder: &Path, workflow: Uuid) -> Option<Lock> {
    let file = carriers(data_folder, workflow).ok()?;
    file.lock_shared().ok().map(|()| Lock(file))
}

/// Whether some process may yet succeed where another has failed.
pub(crate) fn has_carrier(data_folder: &Path, workflow: Uuid) -> bool {
    carriers(data_folder, workflow).map(Lock).is_ok_and(|lock| lock.0.try_lock().is_err())
}
