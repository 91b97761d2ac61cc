//! Runs a project's checks for a hand-in, in the background, since they may outlast the call.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_checkout::{Checkout, Snapshot};
use workflow_checks::{Check, CheckList, Ending, Finished};

use super::records::{read, write};
use super::site::Site;
use crate::model::{CheckRun, CheckVerdict};

/// The cause of a failure may lie outside the files, such as a server that was down.
const FAILURE_STANDS: Duration = Duration::from_secs(60);

const LOOK_EVERY: Duration = Duration::from_millis(5);

pub(super) struct Job {
    pub list: CheckList,
    pub checks: Vec<Check>,
    pub folder: PathBuf,
    /// `None` where they are not known, and no result can be reused.
    pub files: Option<Snapshot>,
}

/// The last run in a checkout.
#[derive(Serialize, Deserialize)]
struct Saved {
    checks: Vec<Check>,
    files: Snapshot,
    runs: Vec<CheckRun>,
    ended: SystemTime,
}

pub(super) fn run_each(
    checks: &[Check],
    folder: &Path,
    is_abandoned: &dyn Fn() -> bool,
) -> Vec<CheckRun> {
    let run = |check: &Check| {
        let Finished { ending, took, output } = workflow_checks::run(check, folder, is_abandoned);
        let verdict = CheckVerdict {
            name: check.name.clone(),
            passed: ending == Ending::Passed,
            milliseconds: took.as_millis() as u32,
            timed_out: ending == Ending::TimedOut,
        };
        CheckRun { verdict, command: check.command.clone(), output }
    };
    checks.iter().take_while(|_| !is_abandoned()).map(run).collect()
}

impl Job {
    /// With a `checkout` to compare files in, an earlier result may serve.
    pub(super) fn run(
        &self,
        checkout: Option<&Checkout>,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Vec<CheckRun> {
        // Two runs in one folder would trip over each other's build.
        let _turn = self.list.take_turn(&self.folder);
        if let Some(runs) = checkout.and_then(|checkout| self.earlier_result(checkout)) {
            return runs;
        }
        let runs = run_each(&self.checks, &self.folder, is_abandoned);
        if let Some(files) = self.files.clone().filter(|_| !is_abandoned()) {
            let saved = Saved {
                checks: self.checks.clone(),
                files,
                runs: runs.clone(),
                ended: SystemTime::now(),
            };
            let _ = write(&self.list.result_file(&self.folder), &saved);
        }
        runs
    }

    fn earlier_result(&self, checkout: &Checkout) -> Option<Vec<CheckRun>> {
        let saved: Saved = read(&self.list.result_file(&self.folder))?;
        // Installing what was missing changes only ignored folders, and shows in their times.
        let is_untouched = || {
            let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
            let mut entries = entries.filter(|it| it.file_name() != ".git");
            entries.all(|it| {
                it.metadata()
                    .and_then(|it| it.modified())
                    .is_ok_and(|at| at < saved.ended - LOOK_EVERY)
            })
        };
        let stands = saved.runs.iter().all(|run| run.verdict.passed)
            || (saved.ended.elapsed().is_ok_and(|age| age < FAILURE_STANDS) && is_untouched());
        let is_same =
            || Some(checkout.changes(&saved.files, self.files.as_ref()?).ok()?.is_empty());
        (saved.checks == self.checks && stands && is_same()?).then_some(saved.runs)
    }
}

/// The checks of one task's hand-in, until their result has been told.
pub(super) struct Run {
    checks: Vec<Check>,
    folder: PathBuf,
    pub files: Option<Snapshot>,
    pub started: SystemTime,
    is_abandoned: AtomicBool,
    result: OnceLock<Vec<CheckRun>>,
}

/// By task. They end with the process.
static RUNS: LazyLock<Mutex<HashMap<Uuid, Arc<Run>>>> = LazyLock::new(Mutex::default);

impl Run {
    /// The task's run from an earlier call if that `still_serves`, or else a new one on `files`.
    pub(super) fn for_task(
        site: &Site,
        task: Uuid,
        checks: Vec<Check>,
        files: Option<Snapshot>,
        still_serves: impl FnOnce(&Self) -> bool,
    ) -> Arc<Self> {
        let runs = || RUNS.lock().unwrap_or_else(PoisonError::into_inner);
        let (folder, earlier) = (site.folder.root().to_owned(), runs().get(&task).cloned());
        if let Some(earlier) = earlier {
            if (&earlier.checks, &earlier.folder) == (&checks, &folder) && still_serves(&earlier) {
                return earlier;
            }
            earlier.is_abandoned.store(true, Ordering::Relaxed);
        }
        let list = CheckList::of(&site.home, site.folder.main_checkout());
        let job =
            Job { list, checks: checks.clone(), folder: folder.clone(), files: files.clone() };
        let run = Arc::new(Self {
            checks,
            folder,
            files,
            started: SystemTime::now(),
            is_abandoned: false.into(),
            result: OnceLock::new(),
        });
        let (own, checkout) = (run.clone(), site.checkout.clone());
        std::thread::spawn(move || {
            own.result.set(job.run(checkout.as_ref(), &|| own.is_abandoned.load(Ordering::Relaxed)))
        });
        runs().insert(task, run.clone());
        run
    }

    /// `None` if it is still running at `deadline`, or newer files have taken its place.
    pub(super) fn result(&self, task: Uuid, deadline: Instant) -> Option<Vec<CheckRun>> {
        while self.result.get().is_none() && Instant::now() < deadline {
            std::thread::sleep(LOOK_EVERY);
        }
        let runs = self.result.get().filter(|_| !self.is_abandoned.load(Ordering::Relaxed))?;
        RUNS.lock().unwrap_or_else(PoisonError::into_inner).remove(&task);
        Some(runs.clone())
    }
}
