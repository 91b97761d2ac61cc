//! How each shared workflow stands with its remote.

use std::path::PathBuf;

use serde::Serialize;
use uuid::Uuid;
use workflow_base::Timestamp;

use super::share::repository_of;
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Result, Route, Share, Trouble, Workflow, limits, short_id};
use crate::rules::workflow_to_read;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum SyncState {
    Synced,
    Pending,
    Failed,
    Stopped,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ShareStatus {
    pub workflow_id: String,
    pub name: String,
    pub state: SyncState,
    pub route: Route,
    /// How many changes the remote does not have yet.
    pub pending: u32,
    pub trouble: Option<Trouble>,
    pub needs_repair: bool,
    /// When something last came or went.
    pub exchanged_at: Option<Timestamp>,
    /// By git name, this store's person first.
    pub people: Vec<String>,
    pub conflicts: u32,
    /// How many tasks are claimed, here or by teammates.
    pub claims: u32,
}

/// What a transport needs to know of a shared workflow.
#[derive(Debug, Clone, PartialEq)]
pub struct RemoteLink {
    pub workflow: Uuid,
    pub workflow_id: String,
    /// `None` if the project's folder is gone.
    pub repository: Option<PathBuf>,
    pub route: Route,
    pub tip: Option<String>,
    pub person: String,
    pub has_pending: bool,
    /// Among what is pending.
    pub has_claim: bool,
    pub trouble: Option<Trouble>,
}

/// What a store knows of a workflow that a remote has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Membership {
    Unknown,
    Shared,
    /// It is here and takes no part: it was stopped, imported or restored from before.
    Unshared,
    Erased,
}

fn status_of(rows: Rows, workflow: Workflow, share: Share) -> Result<ShareStatus> {
    let (people, progress) = (share.people(), share.progress);
    let pending = rows.outbox_extent(workflow.uuid)?.0
        + rows.count_own_entries_after(workflow.uuid, progress.cursor)?;
    let trouble = progress.trouble.filter(|_| !share.is_stopped);
    Ok(ShareStatus {
        claims: rows.claim_count(workflow.uuid)?,
        state: match () {
            () if share.is_stopped => SyncState::Stopped,
            () if trouble.is_some() => SyncState::Failed,
            () if pending > 0 || progress.letter_request.is_some() => SyncState::Pending,
            () => SyncState::Synced,
        },
        workflow_id: workflow.id(),
        route: progress.route,
        pending,
        needs_repair: trouble.as_ref().is_some_and(|trouble| trouble.kind.needs_repair()),
        trouble,
        exchanged_at: progress.exchanged_at,
        people,
        conflicts: rows.conflict_count(workflow.uuid)?,
        name: workflow.name,
    })
}

fn link_of(rows: Rows, share: Share) -> Result<Option<RemoteLink>> {
    let Share { workflow: uuid, person, progress, .. } = share;
    let Some(workflow) = rows.workflow(uuid)? else { return Ok(None) };
    Ok(Some(RemoteLink {
        workflow: uuid,
        workflow_id: short_id(uuid),
        repository: repository_of(rows, &workflow)?,
        has_pending: progress.letter_request.is_some()
            || rows.outbox_extent(uuid)?.0 > 0
            || rows.has_own_entries_after(uuid, progress.cursor)?,
        has_claim: rows.has_unsent_claim(uuid, progress.cursor)?,
        route: progress.route,
        tip: progress.tip,
        person,
        trouble: progress.trouble,
    }))
}

/// Of every workflow that is shared or was.
pub fn share_statuses(store: &Store) -> Result<Vec<ShareStatus>> {
    store.read(|rows| {
        let mut statuses = Vec::new();
        for share in rows.shares()? {
            let Some(workflow) = rows.workflow(share.workflow)? else { continue };
            statuses.push(status_of(rows, workflow, share)?);
        }
        Ok(statuses)
    })
}

pub fn share_status(store: &Store, caller: &Caller, workflow: &str) -> Result<Option<ShareStatus>> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, Some(workflow))?;
        rows.share(workflow.uuid)?.map(|share| status_of(rows, workflow, share)).transpose()
    })
}

pub fn links(store: &Store) -> Result<Vec<RemoteLink>> {
    store.read(|rows| {
        let active = rows.shares()?.into_iter().filter(|share| !share.is_stopped);
        active.filter_map(|share| link_of(rows, share).transpose()).collect()
    })
}

/// `None` unless it is shared.
pub fn link(store: &Store, workflow: Uuid) -> Result<Option<RemoteLink>> {
    store.read(|rows| rows.active_share(workflow)?.map_or(Ok(None), |share| link_of(rows, share)))
}

pub fn membership(store: &Store, workflow: Uuid) -> Result<Membership> {
    store.read(|rows| {
        Ok(match (rows.workflow(workflow)?, rows.share(workflow)?) {
            (None, None) => Membership::Unknown,
            (None, Some(_)) => Membership::Erased,
            (Some(_), Some(share)) if !share.is_stopped => Membership::Shared,
            (Some(_), _) => Membership::Unshared,
        })
    })
}

/// How a sync ended. It writes only what is news.
pub fn note_trouble(store: &mut Store, workflow: Uuid, trouble: Option<Trouble>) -> Result<()> {
    amend_share(store, workflow, |share| share.progress.trouble.clone_from(&trouble))
}

/// For a person whose git name may have changed.
pub fn note_person(store: &mut Store, workflow: Uuid, person: &str) -> Result<()> {
    let person = limits::name(person)?;
    amend_share(store, workflow, |share| share.person.clone_from(&person))
}

/// For a log that has moved between a ref of its own and a branch.
pub fn note_branch(store: &mut Store, workflow: Uuid, is_branch: bool) -> Result<()> {
    amend_share(store, workflow, |share| share.progress.route.is_branch = is_branch)
}

fn amend_share(store: &mut Store, workflow: Uuid, amend: impl Fn(&mut Share) + Sync) -> Result<()> {
    let amended = |rows: Rows| {
        let Some(before) = rows.share(workflow)? else { return Ok(None) };
        let mut after = before.clone();
        amend(&mut after);
        Ok((after != before).then_some(after))
    };
    if store.read(amended)?.is_none() {
        return Ok(());
    }
    store.write_without_history(|rows| {
        amended(rows)?.map_or(Ok(()), |share| rows.save_share(&share))
    })
}
