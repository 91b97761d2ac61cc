//! Keeps one sync running in the background for each store that shares a workflow.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use tauri::{Manager, Window, WindowEvent};
use workflow_sync::Background;

/// Dropping a `Background` waits for its last push, so none is dropped under the lock.
#[derive(Clone, Default)]
pub(crate) struct Syncs(Arc<Mutex<Running>>);

#[derive(Default)]
struct Running {
    by_store: HashMap<PathBuf, Background>,
    has_ended: bool,
}

impl Syncs {
    fn lock(&self) -> MutexGuard<'_, Running> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts those that `stores` lack, and ends all others without waiting for them.
    pub(crate) fn keep_to(&self, stores: &[&Path]) {
        let mut running = self.lock();
        if running.has_ended {
            return;
        }
        for unwanted in running.by_store.extract_if(|own, _| !stores.contains(&own.as_path())) {
            thread::spawn(move || drop(unwanted));
        }
        for &folder in stores {
            if !running.by_store.contains_key(folder) {
                let started = Background::start(folder);
                running.by_store.extend(started.map(|started| (folder.to_owned(), started)));
            }
        }
    }

    /// Returns once it has let go of the store.
    pub(crate) fn end(&self, folder: &Path) {
        let ending = self.lock().by_store.remove(folder);
        drop(ending);
    }

    /// Side by side, so that quitting waits for one slow remote at most.
    pub(crate) fn end_all(&self) {
        let ended = Running { has_ended: true, ..Running::default() };
        let ending = std::mem::replace(&mut *self.lock(), ended);
        thread::scope(|scope| {
            for background in ending.by_store.into_values() {
                scope.spawn(move || drop(background));
            }
        });
    }
}

/// Whoever comes back to the window wants to see what is true now.
pub(crate) fn hurry_on_focus(window: &Window, event: &WindowEvent) {
    if matches!(event, WindowEvent::Focused(true)) {
        window.state::<Syncs>().lock().by_store.values().for_each(Background::hurry);
    }
}
