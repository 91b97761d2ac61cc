//! Notices what other processes write, and tells the page which workflows to read again.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;
use specta::Type;
use tauri::AppHandle;
use tauri_specta::Event;
use workflow_base::home::LastCall;
use workflow_core::{Result, Timestamp, db};

use crate::pool::{Pool, name_of};
use crate::replies::WorkflowRef;
use crate::syncs::Syncs;
use crate::watched::{StoreChanged, Watched};

const TICK: Duration = Duration::from_millis(50);
const TICKS_PER_SURVEY: u32 = 10;
const TICKS_PER_LOOK_AT_RUNS: u32 = 2;

#[derive(Clone, Serialize, Type, Event)]
pub(crate) struct ClientCalled(LastCall);

/// The state of a workflow's run or one of its transcripts has changed.
#[derive(Clone, Serialize, Type, Event)]
pub(crate) struct RunChanged(WorkflowRef);

struct Watcher {
    app: AppHandle,
    pool: Pool,
    syncs: Syncs,
    stores: HashMap<PathBuf, Result<Watched>>,
    last_call: Option<LastCall>,
    /// By store and workflow.
    run_stamps: HashMap<(String, String), u64>,
}

/// The running watcher.
#[derive(Clone)]
pub(crate) struct WatcherHandle(Arc<Mutex<Watcher>>);

impl WatcherHandle {
    pub(crate) fn start(app: AppHandle, pool: Pool, syncs: Syncs) -> Self {
        let started = Timestamp::now();
        let watcher = Watcher {
            app,
            pool,
            syncs,
            stores: HashMap::new(),
            last_call: None,
            run_stamps: HashMap::new(),
        };
        let watch = Self(Arc::new(Mutex::new(watcher)));
        let running = watch.clone();
        std::thread::spawn(move || {
            for tick in (0..TICKS_PER_SURVEY).cycle() {
                let mut watcher = running.lock();
                if tick == 0 {
                    watcher.survey();
                    watcher.keep_syncing();
                    watcher.poll(Watched::lapses);
                }
                watcher.poll(|watched| watched.news(started));
                if tick % TICKS_PER_LOOK_AT_RUNS == 0 {
                    watcher.look_at_runs();
                }
                drop(watcher);
                std::thread::sleep(TICK);
            }
        });
        watch
    }

    fn lock(&self) -> MutexGuard<'_, Watcher> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets go of a store while `work` runs, since Windows moves no file that is open.
    pub(crate) fn apart_from<T>(&self, folder: &Path, work: impl FnOnce() -> T) -> T {
        let mut watcher = self.lock();
        watcher.stores.remove(folder);
        watcher.syncs.end(folder);
        watcher.pool.close(folder);
        work()
    }
}

impl Watcher {
    /// Looks for stores that came or went, and for a client's first call.
    fn survey(&mut self) {
        let known = self.pool.home.stores();
        self.stores.retain(|folder, _| known.contains(folder));
        for folder in known {
            let before = self.stores.get(&folder).map(|known| known.as_ref().err());
            if before == Some(None) {
                continue;
            }
            let watched = db::open_listed_store(&self.pool.home, &folder).and_then(Watched::of);
            if before != Some(watched.as_ref().err()) {
                announce(&self.app, &folder, StoreChanged::whole());
            }
            self.stores.insert(folder, watched);
        }
        if let Some(call) =
            self.pool.home.last_call().filter(|call| Some(call) != self.last_call.as_ref())
        {
            let _ = ClientCalled(call.clone()).emit(&self.app);
            self.last_call = Some(call);
        }
    }

    /// A store that shares nothing pays for no thread.
    fn keep_syncing(&self) {
        let sharing = self
            .stores
            .iter()
            .filter(|(_, watched)| watched.as_ref().is_ok_and(Watched::shares_anything));
        self.syncs.keep_to(&sharing.map(|(folder, _)| folder.as_path()).collect::<Vec<_>>());
    }

    /// A runner writes files of its own, so that a busy agent never takes the store's lock.
    fn look_at_runs(&mut self) {
        let in_store = |folder: &PathBuf| {
            let store = name_of(folder);
            let stamps = workflow_runner::run_stamps(folder).into_iter();
            stamps.map(move |(id, stamp)| ((store.clone(), id), stamp))
        };
        let now = self.stores.keys().flat_map(in_store).collect();
        let mut before = std::mem::replace(&mut self.run_stamps, now);
        let moved =
            self.run_stamps.iter().filter(|&(run, &stamp)| before.remove(run) != Some(stamp));
        let moved: Vec<_> = moved.map(|(run, _)| run.clone()).collect();
        for (store, id) in moved.into_iter().chain(before.into_keys()) {
            let _ = RunChanged(WorkflowRef { store, id }).emit(&self.app);
        }
    }

    fn poll(&mut self, look: impl Fn(&mut Watched) -> Result<StoreChanged>) {
        for (folder, slot) in &mut self.stores {
            match slot.as_mut().ok().map(&look) {
                Some(Ok(change)) if change.is_news() => announce(&self.app, folder, change),
                Some(Err(error)) => {
                    *slot = Err(error);
                    // They would go on reading what they have cached, and hold the file in place.
                    self.pool.close(folder);
                    announce(&self.app, folder, StoreChanged::failed());
                }
                _ => {}
            }
        }
    }
}

/// Sending fails only while the window closes.
fn announce(app: &AppHandle, folder: &Path, mut change: StoreChanged) {
    change.store = name_of(folder);
    let _ = change.emit(app);
}
