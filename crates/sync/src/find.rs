//! Joins what teammates have shared through one project's remote, and tells of that remote alone.

use serde::Serialize;
use workflow_core::model::Trouble;
use workflow_core::project::ProjectFolder;
use workflow_core::sharing::{self, RemoteLink};
use workflow_core::{Result, Store};

use crate::{DEFAULT_REMOTE, GitOptions, Request, Round, Synced, sync};

/// What a project's remote has.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Discovery {
    pub workflows: Vec<Synced>,
    /// The ids of those that are here without being shared.
    pub unshared: Vec<String>,
    pub erased: Vec<String>,
    /// Why the remote could not be looked through.
    pub trouble: Option<Trouble>,
}

/// Left out, `remote` is the project's usual one. `rejoin` brings back what was erased here.
pub fn find(
    store: &mut Store,
    project: ProjectFolder,
    remote: Option<&str>,
    rejoin: bool,
    options: &GitOptions,
) -> Result<Discovery> {
    let is_asked_for = |link: &RemoteLink| {
        link.repository.as_deref() == Some(project.main_checkout())
            && remote.is_none_or(|remote| link.route.remote == remote)
    };
    let (known, others): (Vec<_>, Vec<_>) =
        sharing::links(store)?.into_iter().partition(is_asked_for);
    // Unless it is named, a sync keeps quiet about a remote that is not there.
    let remote = remote.or(known.is_empty().then_some(DEFAULT_REMOTE)).map(str::to_owned);
    let request = Request { project: Some(project), remote, rejoin, ..Request::default() };
    let Round { mut workflows, unshared, erased, trouble, .. } = sync(store, &request, options)?;
    // The round syncs the store's other projects too.
    workflows.retain(|synced| others.iter().all(|link| link.workflow_id != synced.workflow_id));
    Ok(Discovery { workflows, unshared, erased, trouble })
}
