//! Syncs a store's shared workflows, remote by remote, and brings in those that others have shared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use uuid::Uuid;
use workflow_core::model::{Route, Trouble, TroubleKind, short_id};
use workflow_core::project::ProjectFolder;
use workflow_core::sharing::{self, JoinTarget, Joining, Membership, RemoteLink};
use workflow_core::{Code, Result, Store};

use crate::last_sync::LastSync;
use crate::lock::Lock;
use crate::reconcile::Reconciler;
use crate::repository::{Repository, Tips};
use crate::share::{DEFAULT_REMOTE, checked_repository};
use crate::{GitOptions, SyncFailure};

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Looks for new workflows in this project's remote, even if nothing is shared through it yet,
    /// and in no other project's.
    pub project: Option<ProjectFolder>,
    /// That remote. Left out, it is `origin`, if there is one and nothing is shared through another.
    pub remote: Option<String>,
    /// The id of the one workflow to sync. Nothing new is then brought in.
    pub workflow: Option<String>,
    /// Mends a log that is missing, rewound or invalid.
    pub repair: bool,
    /// Also brings back workflows that were erased here.
    pub rejoin: bool,
    /// The remote is new to the workflow, so a log that it lacks is no fault.
    pub(crate) is_moving: bool,
    /// In the background: only the remotes of these workflows.
    pub(crate) due: Option<Vec<Uuid>>,
    /// Their changes wait for a later push.
    pub(crate) batched: Vec<Uuid>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Synced {
    #[serde(skip)]
    pub(crate) workflow: Uuid,
    pub workflow_id: String,
    /// It came into this store just now.
    pub is_new: bool,
    pub received: u32,
    pub sent: u32,
    /// How many were found just now.
    pub conflicts: u32,
    pub was_repaired: bool,
    pub trouble: Option<Trouble>,
}

#[derive(Debug, Clone, Default)]
pub struct Round {
    pub workflows: Vec<Synced>,
    /// The ids of those that a remote has, and that are here without being shared.
    pub unshared: Vec<String>,
    /// And of those that were erased here.
    pub erased: Vec<String>,
    /// And of those that this store shares through another remote.
    pub elsewhere: Vec<String>,
    /// Why the project's remote could not be looked through.
    pub trouble: Option<Trouble>,
}

/// Waits for a sync that is running, and then syncs. Trouble with a remote is no error: it is in
/// the result, and noted on the workflow.
pub fn sync(store: &mut Store, request: &Request, options: &GitOptions) -> Result<Round> {
    let _lock = Lock::awaited(store.folder(), || Ok(false))?;
    run_as_asked(store, request, options)
}

/// The person wants to know how it ended. The store's lock must be held.
pub(crate) fn run_as_asked(
    store: &mut Store,
    request: &Request,
    options: &GitOptions,
) -> Result<Round> {
    let round = run(store, request, options)?;
    for synced in &round.workflows {
        sharing::note_trouble(store, synced.workflow, synced.trouble.clone())?;
    }
    Ok(round)
}

#[derive(Default)]
struct Remote {
    links: Vec<RemoteLink>,
    project: Option<ProjectFolder>,
}

/// It notes no trouble. The store's lock must be held.
pub(crate) fn run(store: &mut Store, request: &Request, options: &GitOptions) -> Result<Round> {
    let mut remotes: BTreeMap<(Option<PathBuf>, String), Remote> = BTreeMap::new();
    for link in sharing::links(store)? {
        if request.workflow.as_ref().is_none_or(|id| *id == link.workflow_id) {
            let key = (link.repository.clone(), link.route.remote.clone());
            remotes.entry(key).or_default().links.push(link);
        }
    }
    if let Some(due) = &request.due {
        remotes.retain(|_, remote| remote.links.iter().any(|link| due.contains(&link.workflow)));
    }
    if let Some(project) = request.project.as_ref().filter(|_| request.workflow.is_none()) {
        let folder = project.main_checkout();
        let is_watched = remotes.keys().any(|(known, _)| known.as_deref() == Some(folder));
        let remote = request.remote.as_deref().unwrap_or(DEFAULT_REMOTE);
        match checked_repository(store, folder, remote, options) {
            _ if is_watched && request.remote.is_none() => {}
            Ok(_) => {
                let key = (Some(folder.to_owned()), remote.to_owned());
                remotes.entry(key).or_default().project = Some(project.clone());
            }
            // Other projects' workflows can be synced from anywhere.
            Err(_) if request.remote.is_none() && !remotes.is_empty() => {}
            Err(error) => return Err(error),
        }
    }
    let mut round = Round::default();
    for ((folder, name), remote) in remotes {
        let is_asked_for =
            |project: &ProjectFolder| folder.as_deref() == Some(project.main_checkout());
        let may_join =
            request.workflow.is_none() && request.project.as_ref().is_none_or(is_asked_for);
        let opened =
            open(store, folder, &name, options).and_then(|found| Ok((found.fetch()?, found)));
        match opened {
            Ok((tips, repository)) => {
                let mut remote_sync =
                    RemoteSync { store, repository, options, tips: Some(tips), request };
                for link in &remote.links {
                    round.workflows.push(remote_sync.reconcile(link.workflow, None)?);
                }
                if may_join {
                    remote_sync.join_others(remote, name, &mut round)?;
                }
            }
            Err(trouble) => {
                for link in &remote.links {
                    let failure = Err(trouble.clone().into());
                    round.workflows.push(conclude(link.workflow, Synced::default(), failure)?);
                }
                round.trouble = round.trouble.or(remote.links.is_empty().then_some(trouble));
            }
        }
    }
    Ok(round)
}

pub(crate) fn open(
    store: &Store,
    folder: Option<PathBuf>,
    remote: &str,
    options: &GitOptions,
) -> Result<Repository, Trouble> {
    let folder = folder.ok_or_else(|| Trouble::new(TroubleKind::NoRepository, ""))?;
    Repository::open(&folder, remote, store.folder(), options)
}

struct RemoteSync<'a> {
    store: &'a mut Store,
    repository: Repository,
    options: &'a GitOptions,
    tips: Option<Tips>,
    request: &'a Request,
}

impl RemoteSync<'_> {
    fn join_others(mut self, remote: Remote, name: String, round: &mut Round) -> Result<()> {
        let beside = remote.links.first().map(|link| JoinTarget::Beside(link.workflow));
        let Some(place) = remote.project.map(JoinTarget::Project).or(beside) else { return Ok(()) };
        let route = Route { remote: name, is_branch: false };
        let joining = Joining { place, route, person: self.repository.person() };
        let found: BTreeSet<Uuid> =
            self.tips.iter().flatten().map(|((uuid, _), _)| *uuid).collect();
        for workflow in found {
            match sharing::membership(self.store, workflow)? {
                Membership::Unshared => round.unshared.push(short_id(workflow)),
                Membership::Erased if !self.request.rejoin => round.erased.push(short_id(workflow)),
                Membership::Unknown | Membership::Erased => {
                    round.workflows.push(self.reconcile(workflow, Some(joining.clone()))?);
                }
                _ if remote.links.iter().any(|link| link.workflow == workflow) => {}
                _ => round.elsewhere.push(short_id(workflow)),
            }
        }
        Ok(())
    }

    fn reconcile(&mut self, workflow: Uuid, joining: Option<Joining>) -> Result<Synced> {
        let Self { store, repository, options, tips, request } = self;
        let mut synced = Synced::default();
        let (may_repair, is_new) = (request.repair || request.is_moving, joining.is_some());
        let may_push = !request.batched.contains(&workflow);
        let mut reconciler = Reconciler {
            store,
            repository,
            options,
            tips,
            workflow,
            may_repair,
            may_push,
            races_until: None,
            synced: &mut synced,
        };
        let result = joining
            .map_or(Ok(()), |joining| reconciler.join(joining))
            .and_then(|()| reconciler.run());
        if synced.was_repaired && !request.is_moving {
            sharing::note_repair(store, workflow)?;
        }
        if result.is_ok() {
            LastSync::Fetch.record(store.folder(), workflow);
        }
        synced.is_new = is_new && sharing::link(store, workflow)?.is_some();
        conclude(workflow, synced, result)
    }
}

/// Pushes first, and fetches only if that fails or `wants_news`. The store's lock must be held.
pub(crate) fn reconcile_one(
    store: &mut Store,
    link: &RemoteLink,
    wants_news: bool,
    races_until: Option<Instant>,
    options: &GitOptions,
) -> (Synced, Result<(), SyncFailure>) {
    let mut synced = Synced::default();
    let mut attempt = || {
        let repository = &open(store, link.repository.clone(), &link.route.remote, options)?;
        // A push that finds nothing to send would say nothing of whether the trouble is over.
        let looks_first = wants_news || link.trouble.is_some();
        let tips = &mut looks_first.then(|| repository.fetch()).transpose()?;
        let (workflow, may_repair, may_push) = (link.workflow, false, true);
        let mut reconciler = Reconciler {
            store,
            repository,
            options,
            tips,
            workflow,
            may_repair,
            may_push,
            races_until,
            synced: &mut synced,
        };
        reconciler.run()
    };
    let result = attempt();
    (synced, result)
}

pub(crate) fn conclude(
    workflow: Uuid,
    synced: Synced,
    result: Result<(), SyncFailure>,
) -> Result<Synced> {
    let trouble = match result {
        Ok(()) => None,
        Err(SyncFailure::Trouble(trouble)) => Some(trouble),
        Err(SyncFailure::Outrun) => {
            Some(Trouble::new(TroubleKind::Other, "others kept pushing first"))
        }
        Err(SyncFailure::Error(error)) if error.code() == Code::Storage => return Err(error),
        Err(SyncFailure::Error(error)) => {
            Some(Trouble::new(TroubleKind::Other, workflow_replies::advice::error(&error)))
        }
    };
    Ok(Synced { workflow, workflow_id: short_id(workflow), trouble, ..synced })
}
