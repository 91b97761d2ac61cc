//! Runs the core off the UI thread, on connections that are kept between commands.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use workflow_base::Home;
use workflow_core::{Code, Error, Outcome, Result, Store, db};

use crate::replies::{Reply, Saved, WorkflowRef};

#[derive(Clone)]
pub(crate) struct Pool {
    pub home: Home,
    idle: Arc<Mutex<Vec<(PathBuf, Store)>>>,
}

pub(crate) async fn off_the_ui_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Reply<T> {
    let fault = |_| Error::new(Code::Storage, "Workflow Manager hit a fault of its own.");
    Ok(tauri::async_runtime::spawn_blocking(work).await.map_err(fault)??)
}

impl Pool {
    pub(crate) fn new(home: Home) -> Self {
        Self { home, idle: Arc::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(PathBuf, Store)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each command has a connection to itself, so a read never waits behind a write.
    fn take(&self, folder: &Path) -> Result<Store> {
        let kept = self.idle().extract_if(.., |(own, _)| own == folder).next();
        // It fails for a file that has been moved or replaced meanwhile.
        match kept.filter(|(_, store)| store.data_version().is_ok()) {
            Some((_, store)) => Ok(store),
            None => db::open_listed_store(&self.home, folder),
        }
    }

    /// Windows moves no file that is open.
    pub(crate) fn close(&self, folder: &Path) {
        let closing: Vec<_> = self.idle().extract_if(.., |(own, _)| own == folder).collect();
        drop(closing);
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        folder: impl Into<PathBuf>,
        work: impl FnOnce(&mut Store) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let (pool, folder) = (self.clone(), folder.into());
        off_the_ui_thread(move || {
            let mut store = pool.take(&folder)?;
            let result = work(&mut store);
            if result.as_ref().err().is_none_or(|error| error.code() != Code::Storage) {
                pool.idle().push((folder, store));
            }
            result
        })
        .await
    }

    /// `work` gets the workflow's id.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        workflow: WorkflowRef,
        work: impl FnOnce(&Store, &str) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        self.run(workflow.store, move |store| work(store, &workflow.id)).await
    }

    /// `work` returns the id or name of what it made, if anything.
    pub(crate) async fn write(
        &self,
        folder: String,
        work: impl FnOnce(&mut Store) -> Result<Outcome<Option<String>>> + Send + 'static,
    ) -> Reply<Saved> {
        self.run(folder, |store| work(store).map(|outcome| Saved::of(store, outcome))).await
    }

    /// A write that makes nothing. `work` gets the workflow's id.
    pub(crate) async fn change<T>(
        &self,
        workflow: WorkflowRef,
        work: impl FnOnce(&mut Store, &str) -> Result<Outcome<T>> + Send + 'static,
    ) -> Reply<Saved> {
        self.write(workflow.store, move |store| work(store, &workflow.id).map(nothing_made)).await
    }
}

pub(crate) fn nothing_made<T>(outcome: Outcome<T>) -> Outcome<Option<String>> {
    outcome.map(|_| None)
}

pub(crate) fn name_of(folder: &Path) -> String {
    folder.to_string_lossy().into_owned()
}
