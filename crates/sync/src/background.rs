//! Keeps a store's shared workflows in sync while a process runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use uuid::Uuid;
use workflow_core::model::{Setting, Trouble};
use workflow_core::sharing::{self, RemoteLink};
use workflow_core::{Result, Store, views};

use crate::last_sync::LastSync;
use crate::lock::{Lock, has_worker, register_worker, sync_folder};
use crate::rounds::{self, conclude, reconcile_one};
use crate::{GitOptions, Request, Synced};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// The least time from one push to the next, but for claims. GitHub asks for six a minute at most.
const BETWEEN_PUSHES: Duration = Duration::from_secs(10);
/// How often the remote is asked while an agent waits for work.
const HURRIED_PERIOD: Duration = Duration::from_secs(2);
/// Clients give a server only a few seconds to end.
const LAST_PUSH: Duration = Duration::from_secs(3);

/// When it is dropped, what is pending gets one brief chance to go out.
pub struct Background {
    hurry: Option<Sender<()>>,
    options: GitOptions,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    /// `None` for a store that has never synced, which so pays for no thread.
    pub fn start(data_folder: &Path) -> Option<Self> {
        sync_folder(data_folder).is_dir().then_some(())?;
        let ((hurry, hurried), options) = (mpsc::channel(), GitOptions::unattended());
        let worker = SyncWorker {
            folder: data_folder.to_owned(),
            options: options.clone(),
            open: None,
            states: HashMap::new(),
        };
        let thread =
            thread::Builder::new().name("sync".into()).spawn(move || worker.work(&hurried));
        Some(Self { hurry: Some(hurry), options, thread: thread.ok() })
    }

    /// Somebody waits for news.
    pub fn hurry(&self) {
        self.hurry.as_ref().map(|hurry| hurry.send(()));
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.options.end_within(LAST_PUSH);
        self.hurry.take();
        self.thread.take().map(JoinHandle::join);
    }
}

struct SyncWorker {
    folder: PathBuf,
    options: GitOptions,
    open: Option<OpenStore>,
    states: HashMap<Uuid, RemoteState>,
}

/// How this process fares with a workflow's remote. Another may have other credentials.
struct RemoteState {
    has_reached: bool,
    failed_at: Option<Instant>,
    registration: Option<Lock>,
}

/// When each workflow is due.
struct Schedule<'a> {
    folder: &'a Path,
    /// Between fetches, and after a failure.
    period: Duration,
    between_pushes: Duration,
    is_last: bool,
}

impl Schedule<'_> {
    fn wants_fetch(&self, link: &RemoteLink) -> bool {
        let is_old = LastSync::Fetch.age(self.folder, link.workflow) >= self.period;
        !self.is_last && (is_old || link.trouble.is_some())
    }

    fn may_push(&self, link: &RemoteLink) -> bool {
        self.is_last
            || link.has_claim
            || link.trouble.is_some()
            || LastSync::Push.age(self.folder, link.workflow) >= self.between_pushes
    }

    /// After a failure it waits, unless someone has got through since.
    fn is_due(&self, link: &RemoteLink, state: &RemoteState) -> bool {
        let wait = || self.period.min(LastSync::Fetch.age(self.folder, link.workflow));
        state.failed_at.is_none_or(|failed| failed.elapsed() >= wait())
            && (self.wants_fetch(link) || (link.has_pending && self.may_push(link)))
    }
}

impl RemoteState {
    fn new(folder: &Path, workflow: Uuid) -> Self {
        Self {
            has_reached: false,
            failed_at: None,
            registration: register_worker(folder, workflow),
        }
    }

    /// A failure is the workflow's only once no process is left that might succeed.
    fn note(&mut self, store: &mut Store, workflow: Uuid, trouble: Option<Trouble>) -> Result<()> {
        (self.has_reached, self.failed_at) =
            (trouble.is_none(), trouble.as_ref().map(|_| Instant::now()));
        let registration = self.registration.take();
        if trouble.is_none() {
            self.registration = registration.or_else(|| register_worker(store.folder(), workflow));
            return sharing::note_trouble(store, workflow, None);
        }
        drop(registration);
        if has_worker(store.folder(), workflow) {
            return Ok(());
        }
        sharing::note_trouble(store, workflow, trouble)
    }
}

/// The store, and what it said when it last changed.
struct OpenStore {
    store: Store,
    version: Option<i64>,
    links: Vec<RemoteLink>,
    period: Duration,
}

impl SyncWorker {
    fn work(mut self, hurried: &Receiver<()>) {
        let mut event = Err(RecvTimeoutError::Timeout);
        loop {
            let is_last = event == Err(RecvTimeoutError::Disconnected);
            if let Err(error) = self.look(event.is_ok(), is_last) {
                tracing::debug!("No sync in the background: {error}");
                (self.open, self.states) = Default::default();
            }
            if is_last {
                return;
            }
            hurried.try_iter().for_each(drop);
            event = hurried.recv_timeout(LOOK_EVERY);
        }
    }

    fn look(&mut self, is_hurried: bool, is_last: bool) -> Result<()> {
        let open = match &mut self.open {
            Some(open) => open,
            none => none.insert(OpenStore {
                store: Store::open_existing(&self.folder)?,
                version: None,
                links: Vec::new(),
                period: Duration::MAX,
            }),
        };
        let version = Some(open.store.data_version()?);
        if std::mem::replace(&mut open.version, version) != version {
            open.links = sharing::links(&open.store)?;
            open.period =
                Duration::from_secs(views::setting(&open.store, &Setting::SYNC_SECONDS)?.into());
        }
        let (folder, options, states) = (&self.folder, &self.options, &mut self.states);
        let OpenStore { store, version, links, period } = open;
        let schedule = Schedule {
            folder,
            period: if is_hurried { HURRIED_PERIOD.min(*period) } else { *period },
            between_pushes: BETWEEN_PUSHES.min(*period),
            is_last,
        };
        states.retain(|workflow, _| links.iter().any(|link| link.workflow == *workflow));
        let (mut due, mut tried) = (Vec::new(), HashMap::new());
        for link in links.iter() {
            let workflow = link.workflow;
            let state =
                states.entry(workflow).or_insert_with(|| RemoteState::new(folder, workflow));
            if !schedule.is_due(link, state) {
                continue;
            }
            // Under the lock, a process that cannot get through would hold up those that can.
            if !state.has_reached && !is_last {
                let (repository, remote) = (&link.repository, &link.route.remote);
                let reading = tried.entry((repository, remote)).or_insert_with(|| {
                    rounds::open(store, repository.clone(), remote, options)?.try_reading()
                });
                if let Err(trouble) = reading.clone() {
                    if !options.is_out_of_time() {
                        state.note(store, workflow, Some(trouble))?;
                    }
                    continue;
                }
                state.has_reached = true;
            }
            due.push(workflow);
        }
        if due.is_empty() {
            return Ok(());
        }
        let gives_up = || Ok(!is_last || options.is_out_of_time());
        let Some(_lock) = Lock::awaited(folder, gives_up)? else { return Ok(()) };
        *version = None;
        // Another process may have done it meanwhile.
        let links = sharing::links(store)?;
        let is_due = |link: &&RemoteLink| {
            due.contains(&link.workflow) && schedule.is_due(link, &states[&link.workflow])
        };
        let (to_fetch, to_push): (Vec<&RemoteLink>, Vec<&RemoteLink>) =
            links.iter().filter(is_due).partition(|link| schedule.wants_fetch(link));
        let batched = links.iter().filter(|link| !schedule.may_push(link));
        let request = Request {
            due: Some(to_fetch.iter().map(|link| link.workflow).collect()),
            batched: batched.map(|link| link.workflow).collect(),
            ..Request::default()
        };
        let mut ended = rounds::run(store, &request, options)?.workflows;
        for link in to_push {
            if ended.iter().all(|synced| synced.workflow != link.workflow) {
                let (synced, result) = reconcile_one(store, link, false, None, options);
                ended.push(conclude(link.workflow, synced, result)?);
            }
        }
        // A sync that the end of the process cut short says nothing about the remote.
        ended.retain(|synced| synced.trouble.is_none() || !options.is_out_of_time());
        for Synced { workflow, trouble, .. } in ended {
            let state =
                states.entry(workflow).or_insert_with(|| RemoteState::new(folder, workflow));
            state.note(store, workflow, trouble)?;
        }
        Ok(())
    }
}
