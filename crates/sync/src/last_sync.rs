//! When a shared workflow was last fetched and pushed, as the dates of empty files. The processes
//! of one store so use the remote only as often as one would.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use uuid::Uuid;
use workflow_base::private;

use crate::lock::workflow_file;

#[derive(Clone, Copy)]
pub(crate) enum LastSync {
    /// And nothing went wrong. A process that fails leaves the turn to the others.
    Fetch,
    Push,
}

impl LastSync {
    fn file(self, data_folder: &Path, workflow: Uuid) -> PathBuf {
        workflow_file(data_folder, workflow, ["fetched", "pushed"][self as usize])
    }

    pub(crate) fn record(self, data_folder: &Path, workflow: Uuid) {
        let file = private::file_options().open(self.file(data_folder, workflow));
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// One in the future, after the clock was set back, counts as long ago.
    pub(crate) fn age(self, data_folder: &Path, workflow: Uuid) -> Duration {
        let time = fs::metadata(self.file(data_folder, workflow)).and_then(|file| file.modified());
        time.ok().and_then(|time| time.elapsed().ok()).unwrap_or(Duration::MAX)
    }
}
