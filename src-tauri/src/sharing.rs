//! Commands that share workflows, find those of others and settle conflicts.
//!
//! One that waits for a remote delays no other: its connection is out of the pool meanwhile, and
//! is in no transaction.

use tauri::State;
use workflow_core::model::ContextNames;
use workflow_core::sharing::{self, Settlement};
use workflow_core::{Caller, ops};
use workflow_sync::{Discovery, GitOptions, Preview, Request, Synced};

use crate::pool::Pool;
use crate::replies::{Reply, Saved, WorkflowRef};

/// It uses no network. With no `remote`, it is the one used before, or else `origin`.
#[tauri::command]
#[specta::specta]
pub(crate) async fn preview_share(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    remote: Option<String>,
) -> Reply<Preview> {
    pool.read(workflow, move |store, id| {
        workflow_sync::preview(store, &Caller::person(None), id, remote.as_deref())
    })
    .await
}

/// `agreed` is what the person chose of the context that the preview listed.
#[tauri::command]
#[specta::specta]
pub(crate) async fn share(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    remote: String,
    agreed: ContextNames,
    as_branch: bool,
) -> Reply<Synced> {
    pool.run(workflow.store, move |store| {
        let person = Caller::person(None);
        let preview = workflow_sync::preview(store, &person, &workflow.id, Some(&remote))?;
        workflow_sync::share(store, &preview, &agreed, as_branch, &GitOptions::unattended())
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn stop_sharing(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<()> {
    pool.run(workflow.store, move |store| {
        sharing::stop_sharing(store, &Caller::person(None), &workflow.id).map(drop)
    })
    .await
}

/// Null if the workflow is no longer shared.
#[tauri::command]
#[specta::specta]
pub(crate) async fn sync_now(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    repair: bool,
) -> Reply<Option<Synced>> {
    let mut request = Request::default();
    (request.workflow, request.repair) = (Some(workflow.id), repair);
    pool.run(workflow.store, move |store| {
        Ok(workflow_sync::sync(store, &request, &GitOptions::unattended())?.workflows.pop())
    })
    .await
}

/// `project` is a folder as typed. A blank `remote` is the project's usual one.
#[tauri::command]
#[specta::specta]
pub(crate) async fn find_shared(
    pool: State<'_, Pool>,
    store: String,
    project: String,
    remote: String,
    rejoin: bool,
) -> Reply<Discovery> {
    let home = pool.home.clone();
    pool.run(store, move |store| {
        let project = ops::project_entered(store, &project, &home)?;
        let remote = Some(remote.trim()).filter(|remote| !remote.is_empty());
        workflow_sync::find(store, project, remote, rejoin, &GitOptions::unattended())
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn settle_conflict(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    conflict: String,
    settlement: Settlement,
) -> Reply<Saved> {
    pool.change(workflow, move |store, id| {
        sharing::settle_conflict(store, id, &conflict, settlement)
    })
    .await
}
