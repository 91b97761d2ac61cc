//! The sidecar's two connections. Writes queue on the main one, so reads on the other never
//! wait for the write lock. Neither is opened before a tool needs it, since clients start
//! servers only to probe them.
//!
//! Passing a call to another thread and back takes as long as a quick call does. So a quick
//! call runs where it is, on the main connection and its warm cache, whenever it can start at
//! once. All others run on a thread that may wait.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use tokio::sync::Mutex;
use uuid::Uuid;
use workflow_core::ops::{self, Meter};
use workflow_core::project::{Launch, ProjectFolder};
use workflow_core::{Code, Error, Result, Store};
use workflow_replies::Envelope;
use workflow_sync::Background;

/// Counts of tokens are saved this long after the first that is not, and when the sidecar ends.
const SAVE_COUNTS_AFTER: Duration = Duration::from_secs(2);

type Slot = Arc<Mutex<Option<Store>>>;

#[derive(Clone, Copy)]
pub(crate) struct Work {
    pub writes: bool,
    /// It costs in step with what it changes or tells, not with the whole plan.
    pub is_quick: bool,
}

impl Work {
    pub(crate) const QUICK_READ: Self = Self { writes: false, is_quick: true };
}

pub(crate) struct Stores {
    launch: Arc<Launch>,
    main: Slot,
    reading: Slot,
    meter: Arc<Meter>,
    background: OnceLock<Background>,
    entered: Mutex<Vec<ProjectFolder>>,
}

impl Stores {
    pub(crate) fn new(launch: Arc<Launch>) -> Self {
        let (main, reading, meter, background, entered) = Default::default();
        Self { launch, main, reading, meter, background, entered }
    }

    /// Once for each folder, and before any call about it: see `enter_project`.
    pub(crate) async fn enter(&self, folder: &ProjectFolder) -> Result<()> {
        let mut entered = self.entered.lock().await;
        if !entered.contains(folder) {
            if folder.repository().is_some() {
                let (work, own) = (Work { writes: true, is_quick: false }, folder.clone());
                self.run(work, move |store| ops::enter_project(store, &own)).await?;
            }
            entered.push(folder.clone());
        }
        Ok(())
    }

    /// Starts the sync in the background, once the store shares anything.
    pub(crate) fn keep_in_sync(&self) {
        if self.background.get().is_none()
            && let Some(started) = Background::start(self.launch.data_folder())
        {
            self.background.get_or_init(|| started);
        }
    }

    pub(crate) fn hurry_sync(&self) {
        self.background.get().map(Background::hurry);
    }

    /// On a connection of its own, for work that waits for the network or for checks.
    pub(crate) async fn run_separately<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let launch = self.launch.clone();
        let work = move || call(&mut Store::open_existing(launch.data_folder())?);
        tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| Err(own_fault()))
    }

    pub(crate) fn count(&self, workflow: Uuid, tool: &'static str, reply: &Envelope) {
        let is_first = self.meter.is_empty();
        self.meter.count(workflow, tool, reply);
        if is_first {
            // Weak, so that the stores close with the server.
            let (meter, slots) =
                (self.meter.clone(), [&self.main, &self.reading].map(Arc::downgrade));
            tokio::spawn(async move {
                while !meter.is_empty() {
                    tokio::time::sleep(SAVE_COUNTS_AFTER).await;
                    slots
                        .iter()
                        .flat_map(Weak::upgrade)
                        .for_each(|slot| save_at_once(&meter, &slot));
                }
            });
        }
    }

    /// Unless that would mean waiting.
    pub(crate) fn save_counts(&self) {
        [&self.main, &self.reading].into_iter().for_each(|slot| save_at_once(&self.meter, slot));
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: Work,
        call: impl Fn(&mut Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if work.is_quick
            && let Some(reply) = self.run_at_once(work, &call)
        {
            return reply;
        }
        let (slot, other) = match work.writes {
            true => (&self.main, self.reading.clone()),
            false => (&self.reading, self.main.clone()),
        };
        let (mut slot, launch) = (slot.clone().lock_owned().await, self.launch.clone());
        let blocking = move || {
            let reply = match &mut *slot {
                Some(store) => call(store),
                empty => {
                    Store::open(launch.data_folder()).and_then(|store| call(empty.insert(store)))
                }
            };
            close_if_failed(&mut slot, &other, reply)
        };
        tokio::task::spawn_blocking(blocking).await.unwrap_or_else(|_| Err(own_fault()))
    }

    /// `None` if the call would have to wait. The lock is fair, so none jumps the queue.
    fn run_at_once<T>(
        &self,
        work: Work,
        call: &impl Fn(&mut Store) -> Result<T>,
    ) -> Option<Result<T>> {
        let mut slot = self.main.try_lock().ok()?;
        if slot.is_none() {
            *slot = Store::open_at_once(self.launch.data_folder());
        }
        let guarded = |store: &mut Store| {
            catch_unwind(AssertUnwindSafe(|| call(store))).unwrap_or_else(|_| Err(own_fault()))
        };
        let store = slot.as_mut()?;
        let reply = if work.writes { store.if_unlocked(guarded)? } else { guarded(store) };
        Some(close_if_failed(&mut slot, &self.reading, reply))
    }
}

impl Drop for Stores {
    fn drop(&mut self) {
        self.save_counts();
        // A repository may have got its first commit, or a remote, while the client was open.
        if let Ok(mut slot) = self.main.try_lock()
            && let Some(store) = slot.as_mut()
        {
            for folder in self.entered.get_mut() {
                ops::note_repository(store, &folder.as_it_is_now(self.launch.home()));
            }
        }
    }
}

fn save_at_once(meter: &Meter, slot: &Slot) {
    if !meter.is_empty()
        && let Ok(mut slot) = slot.try_lock()
        && let Some(Err(error)) =
            slot.as_mut().and_then(|store| store.if_unlocked(|s| meter.save(s)))
    {
        tracing::debug!("Counts of tokens were not saved. {error}");
    }
}

/// A store that has failed is opened anew at the next call. So is the other, unless it is at work:
/// they share SQLite's view of the files.
fn close_if_failed<T>(slot: &mut Option<Store>, other: &Slot, reply: Result<T>) -> Result<T> {
    if reply.as_ref().is_err_and(|error| error.code() == Code::Storage) {
        let failed = [slot.take(), other.try_lock().ok().and_then(|mut idle| idle.take())];
        // Closing waits for a backup in progress, which the reply must not.
        std::thread::spawn(move || drop(failed));
    }
    reply
}

fn own_fault() -> Error {
    let reason = "Workflow Manager hit a fault of its own. Read the workflow to see whether the \
                  change was made, and report the client's log.";
    Error::new(Code::Storage, reason)
}
