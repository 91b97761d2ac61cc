//! The folder `evidence` beside a store. No backup, export or sync takes any of it along.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;
use workflow_base::{Home, private};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Git renews the time of an object that a snapshot meets again.
const UNUSED: Duration = Duration::from_secs(60 * DAY.as_secs());

#[derive(Clone)]
pub(crate) struct Records(PathBuf);

impl Records {
    pub(crate) fn beside(data_folder: &Path) -> Self {
        Self(dunce::canonicalize(data_folder).unwrap_or_else(|_| data_folder.to_owned()))
    }

    pub(crate) fn data_folder(&self) -> &Path {
        &self.0
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.0.join("evidence").join(name)
    }

    /// The content of files that were uncommitted at a snapshot.
    pub(super) fn objects(&self) -> PathBuf {
        self.folder("objects")
    }

    pub(super) fn ledger(&self, checkout: &Path) -> PathBuf {
        self.folder("checkouts").join(workflow_checks::key_of(checkout))
    }

    pub(super) fn task(&self, task: Uuid) -> PathBuf {
        self.folder("tasks").join(task.to_string())
    }

    pub(super) fn hand_in(&self, evidence: Uuid) -> PathBuf {
        self.folder("hand-ins").join(evidence.to_string())
    }

    /// Where the runs of this store's workflows are kept. It is in the home folder, so that no
    /// restored or cloned store brings a command, and no worktree lies inside a project.
    pub(crate) fn runs(&self, home: &Home) -> PathBuf {
        home.default_data_folder().join("runs").join(workflow_checks::key_of(&self.0))
    }

    /// All that a workflow's run keeps, but for its worktrees.
    pub(crate) fn run(&self, home: &Home, workflow_id: &str) -> PathBuf {
        self.runs(home).join(workflow_id).join("records")
    }

    /// Each id is a task's or a hand-in's.
    pub(crate) fn erase(&self, ids: &[Uuid]) {
        for id in ids.iter().take_while(|_| self.folder("").is_dir()) {
            let _ = (fs::remove_file(self.task(*id)), fs::remove_dir_all(self.hand_in(*id)));
        }
    }

    /// At most once a day.
    pub(super) fn prune(&self) {
        let marker = self.folder("pruned");
        if age(&marker).is_none_or(|age| age > DAY) && write(&marker, &()).is_ok() {
            ["objects", "checkouts"].iter().for_each(|name| remove_unused(&self.folder(name)));
        }
    }
}

fn age(file: &Path) -> Option<Duration> {
    file.metadata().ok()?.modified().ok()?.elapsed().ok()
}

fn remove_unused(folder: &Path) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.is_dir() {
            remove_unused(&path);
        } else if age(&path).is_some_and(|age| age > UNUSED) {
            let _ = fs::remove_file(path);
        }
    }
}

/// `None` too for one that is damaged: what it told of is then not measured.
pub(crate) fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

pub(crate) fn write(file: &Path, record: &impl Serialize) -> io::Result<()> {
    private::create_folder(file.parent().unwrap_or(file))?;
    private::replace(file, &serde_json::to_string(record)?)
}
