//! The sidecar's two connections: writes queue on one, so reads on the other never wait for
//! the write lock. Neither is opened before a tool needs it, since clients start servers
//! only to probe them.

use std::sync::{Arc, OnceLock};

use tokio::sync::Mutex;
use workflow_core::project::Launch;
use workflow_core::{Actor, Code, Error, Result, Store};

use crate::tools::{Call, Reply, Tool};

type Slot = Arc<Mutex<Option<Store>>>;

pub(crate) struct Stores {
    launch: Arc<Launch>,
    reading: Slot,
    writing: Slot,
    announced: Arc<OnceLock<()>>,
}

impl Stores {
    pub(crate) fn new(launch: Arc<Launch>) -> Self {
        Self {
            launch,
            reading: Slot::default(),
            writing: Slot::default(),
            announced: Arc::default(),
        }
    }

    pub(crate) async fn run(&self, tool: &'static Tool, call: Arc<Call>) -> Result<Reply> {
        let slot = if tool.only_reads() { &self.reading } else { &self.writing };
        let announced = self.announced.clone();
        self.with(slot, move |store| {
            announced.get_or_init(|| tell_the_window(&call.launch, &call.caller.actor));
            tool.call(store, &call)
        })
        .await
    }

    pub(crate) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.with(&self.reading, |store| query(store)).await
    }

    async fn with<T: Send + 'static>(
        &self,
        slot: &Slot,
        work: impl FnOnce(&mut Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (mut slot, launch) = (slot.clone().lock_owned().await, self.launch.clone());
        let call = move || {
            // A store that has failed is opened anew at the next call.
            let store = match &mut *slot {
                Some(store) => store,
                empty => empty.insert(Store::open(launch.data_folder())?),
            };
            let reply = work(store);
            if reply.as_ref().is_err_and(|error| error.code() == Code::Storage) {
                // Closing waits for a backup in progress, which the reply must not.
                let failed = slot.take();
                std::thread::spawn(move || drop(failed));
            }
            reply
        };
        tokio::task::spawn_blocking(call).await.unwrap_or_else(|_| {
            let reason = "Workflow Manager hit a fault of its own. Read the workflow to see \
                          whether the change was made, and report the client's log.";
            Err(Error::new(Code::Storage, reason))
        })
    }
}

/// Best effort: a home folder that cannot be written never stops a sidecar.
fn tell_the_window(launch: &Launch, actor: &Actor) {
    let Actor::Agent(client) = actor else { return };
    let home = launch.home();
    if let Err(error) =
        home.remember_store(launch.data_folder()).and_then(|()| home.record_call(client))
    {
        tracing::warn!("The window will not learn of this store: {error}.");
    }
}
