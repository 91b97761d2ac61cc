//! Commands of the plan review and of Insights.

use serde::Deserialize;
use specta::Type;
use tauri::State;
use workflow_core::Caller;
use workflow_core::plan::TaskId;
use workflow_core::report::Insights;
use workflow_core::review::{Accepted, Review};
use workflow_core::schedule::Forecast;

use crate::pool::{Pool, nothing_made};
use crate::replies::{Reply, Saved, WorkflowRef};

#[derive(Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Dismissal {
    One { task: TaskId, depends_on: TaskId, is_dismissed: bool },
    ForgetAll,
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn review(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<Review> {
    pool.read(workflow, |store, id| store.review_plan(&Caller::person(None), Some(id), None)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn accept_suggestions(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    accepted: Accepted,
) -> Reply<Saved> {
    pool.write(workflow.store, move |store| {
        store.accept_suggestions(&workflow.id, &accepted).map(nothing_made)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn dismiss(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    dismissal: Dismissal,
) -> Reply<()> {
    pool.run(workflow.store, move |store| match dismissal {
        Dismissal::One { task, depends_on, is_dismissed } => {
            store.set_dismissed(&workflow.id, task, depends_on, is_dismissed)
        }
        Dismissal::ForgetAll => store.forget_dismissals(&workflow.id),
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn insights(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<Insights> {
    pool.read(workflow, |store, id| store.insights(id)).await
}

/// One for each number of agents.
#[tauri::command]
#[specta::specta]
pub(crate) async fn forecasts(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    agents: Vec<u32>,
) -> Reply<Vec<Forecast>> {
    pool.read(workflow, move |store, id| {
        let forecast = |agents| store.forecast(&Caller::person(None), Some(id), Some(agents));
        agents.into_iter().map(forecast).collect()
    })
    .await
}
