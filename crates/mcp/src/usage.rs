//! Tells the window that a client has started the server, and that it has called and so uses this
//! store. It is best effort: a home folder that cannot be written never stops a sidecar.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

use workflow_core::model::Actor;
use workflow_core::project::Launch;

/// Given the client's name for itself and any roots that it has named, on a thread of its own.
pub type OnStart = fn(&Launch, &str, &[String]) -> io::Result<()>;

pub(crate) struct UsageLog {
    launch: Arc<Launch>,
    on_start: OnStart,
    /// By the roots, which come later and may mean another project.
    starts: Mutex<HashMap<Vec<String>, ScopedThread>>,
    call: OnceLock<ScopedThread>,
}

impl UsageLog {
    pub(crate) fn new(launch: Arc<Launch>, on_start: OnStart) -> Self {
        Self { launch, on_start, starts: Mutex::default(), call: OnceLock::new() }
    }

    pub(crate) fn has_start(&self) -> bool {
        self.starts.lock().is_ok_and(|starts| !starts.is_empty())
    }

    pub(crate) fn record_start(&self, client: &str, roots: &[String]) {
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        starts.entry(roots.to_vec()).or_insert_with(|| {
            let (on_start, launch) = (self.on_start, self.launch.clone());
            let (client, roots) = (client.to_owned(), roots.to_vec());
            ScopedThread::spawn(move || on_start(&launch, &client, &roots))
        });
    }

    /// The store must exist by now.
    pub(crate) fn record_call(&self, actor: &Actor) {
        let Actor::Agent(client) = actor else { return };
        self.call.get_or_init(|| {
            // Before the reply, so that no acknowledged plan is in a store that cannot be found.
            warn_if_failed(self.launch.home().remember_store(self.launch.data_folder()));
            let (home, client) = (self.launch.home().clone(), client.clone());
            ScopedThread::spawn(move || home.record_call(&client))
        });
    }
}

/// Work on another thread, which is waited for when this is dropped.
struct ScopedThread(Option<JoinHandle<()>>);

impl ScopedThread {
    fn spawn(work: impl FnOnce() -> io::Result<()> + Send + 'static) -> Self {
        Self(thread::Builder::new().spawn(|| warn_if_failed(work())).ok())
    }
}

impl Drop for ScopedThread {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

fn warn_if_failed(result: io::Result<()>) {
    if let Err(error) = result {
        tracing::warn!("The window will not learn of this sidecar: {error}.");
    }
}
