//! Publishes a workflow, after saying what that makes visible and where.

use std::path::Path;

use serde::Serialize;
use workflow_core::model::{ContextNames, Invalid, NotFound, Refusal, Route, Trouble, TroubleKind};
use workflow_core::sharing::{self, Publication};
use workflow_core::{Caller, Code, Error, Result, Store};
use workflow_git::without_credentials;

use crate::lock::Lock;
use crate::repository::{Repository, remote_ref};
use crate::{GitOptions, Request, Synced, rounds};

pub const DEFAULT_REMOTE: &str = "origin";

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Preview {
    pub publication: Publication,
    pub remote: String,
    /// Whoever can read this can read the workflow. Any credentials are left out.
    pub address: String,
    /// The names of all the project's remotes.
    pub remotes: Vec<String>,
    /// The git name and address that the changes are signed with.
    pub person: String,
    pub email: Option<String>,
    /// Where the log is kept, and where instead if the host takes only branches.
    pub own_ref: String,
    pub branch: String,
    /// It leaves another remote. All that was ever sent there goes along, be it deleted since.
    pub is_moving: bool,
}

pub(crate) fn checked_repository(
    store: &Store,
    folder: &Path,
    remote: &str,
    options: &GitOptions,
) -> Result<Repository> {
    // The store and its backups are no place for a secret.
    if without_credentials(remote) != remote {
        return Err(Invalid::CredentialsInAddress.into());
    }
    let repository =
        Repository::open(folder, remote, store.folder(), options).map_err(|trouble| {
            let detail = trouble.detail.trim_end_matches('.').to_owned();
            match trouble.kind {
                TroubleKind::NoGit => NotFound::NoGit { detail },
                _ => NotFound::NoRepository { folder: folder.display().to_string(), detail },
            }
        })?;
    if repository.has_remote() {
        return Ok(repository);
    }
    let known: Vec<String> = repository.remote_names().into_iter().map(str::to_owned).collect();
    Err(NotFound::NoSuchRemote { name: remote.to_owned(), known }.into())
}

/// It uses no network. Left out, `remote` is the one that the workflow was shared through, or else
/// `origin`.
pub fn preview(
    store: &Store,
    caller: &Caller,
    workflow: &str,
    remote: Option<&str>,
) -> Result<Preview> {
    let publication = sharing::publication(store, caller, workflow)?;
    let former = publication.route.as_ref().map(|route| route.remote.as_str());
    let remote = remote.map(str::trim).or(former).unwrap_or(DEFAULT_REMOTE).to_owned();
    let repository =
        checked_repository(store, &publication.repository, &remote, &GitOptions::unattended())?;
    let unlisted = |trouble: Trouble| Error::new(Code::NotFound, trouble.detail);
    Ok(Preview {
        address: repository.address().map_err(unlisted)?,
        remotes: repository.remote_names().into_iter().map(str::to_owned).collect(),
        person: repository.person(),
        email: repository.email(),
        own_ref: remote_ref(publication.workflow, false),
        branch: remote_ref(publication.workflow, true),
        is_moving: former.is_some_and(|former| former != remote),
        remote,
        publication,
    })
}

/// The workflow is shared from now on, even if the remote cannot be reached yet. With `as_branch`,
/// a new log is a branch from the start. `agreed` is what the person chose of the context listed.
pub fn share(
    store: &mut Store,
    preview: &Preview,
    agreed: &ContextNames,
    as_branch: bool,
    options: &GitOptions,
) -> Result<Synced> {
    let Preview { publication, remote, person, .. } = preview;
    let _lock = Lock::awaited(store.folder(), || Ok(false))?;
    let former = publication.route.as_ref();
    let is_moving = preview.is_moving;
    let is_branch = as_branch || former.is_some_and(|former| former.is_branch && !is_moving);
    sharing::start_sharing(
        store,
        publication.workflow,
        Route { remote: remote.clone(), is_branch },
        person,
        agreed,
    )?;
    let workflow = Some(publication.workflow_id.clone());
    let round = rounds::run_as_asked(
        store,
        &Request { workflow, is_moving, ..Request::default() },
        options,
    )?;
    Ok(round.workflows.into_iter().next().ok_or(Refusal::NotShared)?)
}
