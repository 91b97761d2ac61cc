//! Tells the window, once, that this store is in use and that a client has called. It is best
//! effort: a home folder that cannot be written never stops a sidecar.

use std::io;
use std::sync::OnceLock;
use std::thread::{self, JoinHandle};

use workflow_core::Actor;
use workflow_core::project::Launch;

#[derive(Default)]
pub(crate) struct Announcement(OnceLock<JoinHandle<()>>);

impl Announcement {
    /// The store must exist by now.
    pub(crate) fn make(&self, launch: &Launch, actor: &Actor) {
        let Actor::Agent(client) = actor else { return };
        self.0.get_or_init(|| {
            // Before the reply, so that no acknowledged plan is in a store that cannot be found.
            warn_if_failed(launch.home().remember_store(launch.data_folder()));
            let (home, client) = (launch.home().clone(), client.clone());
            thread::spawn(move || warn_if_failed(home.record_call(&client)))
        });
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

fn warn_if_failed(result: io::Result<()>) {
    if let Err(error) = result {
        tracing::warn!("The window will not learn of this sidecar: {error}.");
    }
}
