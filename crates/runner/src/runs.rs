//! The files through which the window, the terminal and a later runner see one run.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use workflow_base::{Home, private};
use workflow_core::caller::is_locked;
use workflow_core::run::{RunPlan, runs_folder};
use workflow_core::{Caller, Store};

use crate::guard::clear_up_after;
use crate::problem::{Problem, Result};
use crate::record::Record;
use crate::state::{Phase, Run, RunRequest, Stage};

const STATE: &str = "state.json";
/// Its runner holds it, and the system lets go however that ends.
const LOCK: &str = "lock";
const REQUESTS: &str = "requests";
/// One that only looks at the lock holds it for a moment.
const TRIES_FOR_LOCK: u32 = 20;

/// Those of one workflow.
#[derive(Debug, Clone)]
pub struct Runs {
    pub(crate) plan: RunPlan,
}

fn record_in(records: &Path) -> Option<Record> {
    serde_json::from_slice(&fs::read(records.join(STATE)).ok()?).ok()
}

fn run_in(records: &Path) -> Option<Run> {
    // A runner takes the lock before its first save, and lets go after its last.
    let was_live = is_locked(&records.join(LOCK));
    let mut run = record_in(records)?.run;
    if run.phase == Phase::Running && !was_live && !is_locked(&records.join(LOCK)) {
        (run.phase, run.paused_until, run.problem) = (Phase::CutOff, None, None);
        for task in run.tasks.iter_mut().filter(|task| task.stage.is_active()) {
            (task.stage, task.act, task.permission) = (Stage::Interrupted, None, None);
        }
    }
    Some(run)
}

/// Each workflow's id, with the folder of its records.
fn all_in(data_folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let folders =
        Home::of_user().ok().and_then(|home| fs::read_dir(runs_folder(data_folder, &home)).ok());
    let named = |it: fs::DirEntry| {
        (it.file_name().to_string_lossy().into_owned(), it.path().join("records"))
    };
    folders.into_iter().flatten().flatten().map(named)
}

pub fn live_runs(data_folder: &Path) -> Vec<Run> {
    let live = all_in(data_folder).filter(|(_, records)| is_locked(&records.join(LOCK)));
    live.filter_map(|(_, records)| run_in(&records))
        .filter(|it| it.phase == Phase::Running)
        .collect()
}

/// By workflow, a number that moves whenever its run does. Cheap enough to poll.
pub fn run_stamps(data_folder: &Path) -> Vec<(String, u64)> {
    let stamp = |(workflow, records): (String, PathBuf)| {
        let (state, mut hasher) = (records.join(STATE).metadata().ok()?, DefaultHasher::new());
        (state.modified().ok(), state.len(), is_locked(&records.join(LOCK))).hash(&mut hasher);
        Some((workflow, hasher.finish()))
    };
    all_in(data_folder).filter_map(stamp).collect()
}

impl Runs {
    pub fn of(store: &Store, workflow: &str) -> workflow_core::Result<Self> {
        Self::of_person(store, &Caller::person(None), workflow)
    }

    /// A run starts from, and is merged into, the checkout that the person is in.
    pub fn of_person(
        store: &Store,
        person: &Caller,
        workflow: &str,
    ) -> workflow_core::Result<Self> {
        RunPlan::of(store, person, workflow).map(|plan| Self { plan })
    }

    pub fn workflow_id(&self) -> &str {
        &self.plan.workflow_id
    }

    pub fn branch(&self) -> String {
        format!("workflow/{}", self.plan.workflow_id)
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.plan.records.join(name)
    }

    pub(crate) fn worktrees_folder(&self) -> PathBuf {
        self.plan.records.with_file_name("worktrees")
    }

    /// The last one, whether or not it is still running.
    pub fn current(&self) -> Option<Run> {
        run_in(&self.plan.records)
    }

    pub fn is_running(&self) -> bool {
        is_locked(&self.file(LOCK))
    }

    pub(crate) fn record(&self) -> Option<Record> {
        record_in(&self.plan.records)
    }

    /// Starting afresh would lose track of work that has not landed.
    pub(crate) fn refuse_if_damaged(&self) -> Result<()> {
        let (file, worktrees) = (self.file(STATE), self.worktrees_folder());
        if self.record().is_some() || !file.exists() {
            return Ok(());
        }
        let detail = format!(
            "The run's record is damaged. Work that has not landed is in {}. To start those tasks afresh, delete {}.",
            worktrees.display(),
            file.display()
        );
        Err(Problem::Other { detail })
    }

    pub(crate) fn save(&self, record: &Record) -> io::Result<()> {
        private::replace_durably(&self.file(STATE), &serde_json::to_string(record)?)
    }

    pub(crate) fn create_folders(&self) -> io::Result<()> {
        self.plan.home.create_default_data_folder()?;
        private::create_folder(&self.file(REQUESTS))
    }

    /// Only its holder saves the record.
    pub(crate) fn lock(&self) -> Result<File> {
        self.create_folders()?;
        let file = private::file_options().open(self.file(LOCK))?;
        for _ in 0..TRIES_FOR_LOCK {
            if file.try_lock().is_ok() {
                let cut_off = self.record().filter(|it| it.run.phase == Phase::Running);
                cut_off.inspect(|record| clear_up_after(&record.marker));
                return Ok(file);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Err(Problem::AlreadyRunning)
    }

    pub fn send(&self, request: &RunRequest) -> Result<()> {
        if !self.is_running() {
            return Err(Problem::NotRunning);
        }
        let file = self.file(REQUESTS).join(format!("{}.json", uuid::Uuid::now_v7()));
        Ok(private::replace(&file, &serde_json::to_string(request).map_err(io::Error::from)?)?)
    }

    /// Oldest first.
    pub(crate) fn take_requests(&self) -> Vec<RunRequest> {
        let files = fs::read_dir(self.file(REQUESTS)).into_iter().flatten().flatten();
        let is_whole = |file: &PathBuf| file.extension().is_some_and(|it| it == "json");
        let mut files = Vec::from_iter(files.map(|it| it.path()).filter(is_whole));
        files.sort();
        let take = |file: PathBuf| {
            let bytes = fs::read(&file).ok()?;
            fs::remove_file(file).ok().and(serde_json::from_slice(&bytes).ok())
        };
        files.into_iter().filter_map(take).collect()
    }

    /// Returns once no agent is left. All work is kept.
    pub fn stop(&self) -> Result<()> {
        if self.current().is_some_and(|run| run.phase == Phase::CutOff) {
            return self.lock().map(drop);
        }
        self.send(&RunRequest::Stop)?;
        for tick in 1_u32.. {
            // A runner that was only just starting throws old requests away.
            if !self.is_running() || (tick % 100 == 0 && self.send(&RunRequest::Stop).is_err()) {
                break;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }
}
