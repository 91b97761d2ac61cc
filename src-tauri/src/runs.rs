//! Commands for runs. The runner is a process of its own, so none of them waits for the work.

use serde::Serialize;
use specta::Type;
use tauri::State;
use workflow_core::Store;
use workflow_core::model::TaskId;
use workflow_runner::{
    AgentStatus, Machine, Merged, Problem, Run, RunChanges, RunOptions, RunPreview, RunRequest,
    Runs, Transcript,
};

use crate::pool::{Pool, name_of, off_the_ui_thread};
use crate::replies::{Reply, WorkflowRef};
use crate::sidecar;

async fn with_runs<T: Send + 'static>(
    pool: &Pool,
    workflow: WorkflowRef,
    work: impl FnOnce(Runs, &Store) -> Result<T, Problem> + Send + 'static,
) -> Reply<T> {
    Ok(pool.read(workflow, |store, id| Ok(work(Runs::of(store, id)?, store))).await??)
}

#[derive(Serialize, Type)]
pub(crate) struct LiveRun {
    store: String,
    run: Run,
}

/// Of all stores.
#[tauri::command]
#[specta::specta]
pub(crate) async fn live_runs(pool: State<'_, Pool>) -> Reply<Vec<LiveRun>> {
    let home = pool.home.clone();
    off_the_ui_thread(move || {
        let in_store = |folder: std::path::PathBuf| {
            let runs = workflow_runner::live_runs(&folder).into_iter();
            runs.map(move |run| LiveRun { store: name_of(&folder), run })
        };
        Ok(home.stores().into_iter().flat_map(in_store).collect())
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn last_run(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<Option<Run>> {
    with_runs(&pool, workflow, |runs, store| Ok(runs.as_it_stands(store)?)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn list_agents() -> Reply<Vec<AgentStatus>> {
    off_the_ui_thread(|| Ok(workflow_runner::agent_statuses(&Machine::of_login_shell()))).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn preview_run(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<RunPreview> {
    with_runs(&pool, workflow, |runs, store| Ok(runs.preview(store)?)).await
}

/// `set_up` is the project's command for a new worktree, if the person has changed it.
#[tauri::command]
#[specta::specta]
pub(crate) async fn start_run(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    options: RunOptions,
    set_up: Option<String>,
) -> Reply<()> {
    let home = pool.home.clone();
    with_runs(&pool, workflow, move |runs, store| {
        let machine = Machine::of_login_shell();
        if let Some(command) = set_up {
            runs.set_up_with(&command, &machine)?;
        }
        let sidecar = sidecar::bundled(&workflow_clients::Machine::current(home));
        runs.start(store, &machine, &sidecar, &options)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn ask_runner(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    request: RunRequest,
) -> Reply<()> {
    with_runs(&pool, workflow, move |runs, _| runs.send(&request)).await
}

/// `from` is 0, or an earlier reply's `next`.
#[tauri::command]
#[specta::specta]
pub(crate) async fn transcript(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    task: TaskId,
    from: u64,
) -> Reply<Transcript> {
    with_runs(&pool, workflow, move |runs, _| Ok(runs.transcript(task, from))).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn can_merge_run(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<bool> {
    with_runs(&pool, workflow, |runs, _| Ok(runs.has_work_to_merge())).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn run_changes(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<RunChanges> {
    with_runs(&pool, workflow, |runs, store| runs.changes(store)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn run_report(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<String> {
    with_runs(&pool, workflow, |runs, store| runs.report(store)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn merge_run(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<Merged> {
    with_runs(&pool, workflow, |runs, store| runs.merge(store)).await
}

/// Returns its address.
#[tauri::command]
#[specta::specta]
pub(crate) async fn open_pull_request(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
) -> Reply<String> {
    let open =
        |runs: Runs, store: &Store| runs.open_pull_request(store, &Machine::of_login_shell());
    with_runs(&pool, workflow, open).await
}
