//! Commands for what tasks really changed, and for a project's checks.

use tauri::State;
use workflow_core::evidence::{Checks, ProjectChecks, Unmerged, of_login_shell};
use workflow_core::model::{CheckRun, Invalid};
use workflow_core::views::{self, TaskChanges, TaskMark};
use workflow_core::{Result, Store};

use crate::pool::Pool;
use crate::replies::{Reply, WorkflowRef};

#[tauri::command]
#[specta::specta]
pub(crate) async fn task_marks(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
) -> Reply<Vec<TaskMark>> {
    pool.read(workflow, views::task_marks).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn unmerged(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<Vec<Unmerged>> {
    pool.read(workflow, views::unmerged).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn task_changes(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    task: String,
) -> Reply<TaskChanges> {
    pool.read(workflow, move |store, id| views::task_changes(store, id, &task)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn old_source(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    blob: String,
) -> Reply<Option<String>> {
    pool.read(workflow, move |store, id| views::old_source(store, id, &blob)).await
}

/// `None` for a workflow with no project folder.
#[tauri::command]
#[specta::specta]
pub(crate) async fn project_checks(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
) -> Reply<Option<ProjectChecks>> {
    pool.read(workflow, |store, id| Checks::of_workflow(store, id)?.map(|it| it.view()).transpose())
        .await
}

fn checks(store: &Store, workflow: &str) -> Result<Checks> {
    Checks::of_workflow(store, workflow)?.ok_or_else(|| Invalid::NoProjectFolder.into())
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn add_check(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    name: String,
    command: String,
    timeout_seconds: Option<u32>,
) -> Reply<()> {
    pool.read(workflow, move |store, id| {
        let checks = checks(store, id)?;
        checks.add(&name, &command, timeout_seconds, of_login_shell(checks.folder().root()))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn remove_check(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    name: String,
) -> Reply<()> {
    pool.read(workflow, move |store, id| checks(store, id)?.remove(&name)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn run_checks(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
) -> Reply<Vec<CheckRun>> {
    pool.read(workflow, |store, id| checks(store, id)?.run(store.folder())).await
}
