//! Commands of the plan review and of Insights.

use serde::Deserialize;
use specta::Type;
use tauri::State;
use workflow_core::model::TaskId;
use workflow_core::report::{self, Insights};
use workflow_core::review::{self, Accepted, Review};
use workflow_core::rules::Forecast;
use workflow_core::{Caller, views};

use crate::pool::Pool;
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
    pool.read(workflow, |store, id| {
        review::review_plan(store, &Caller::person(None), Some(id), None)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn accept_suggestions(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    accepted: Accepted,
) -> Reply<Saved> {
    pool.change(workflow, move |store, id| review::accept_suggestions(store, id, &accepted)).await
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
            review::set_dismissed(store, &workflow.id, task, depends_on, is_dismissed)
        }
        Dismissal::ForgetAll => review::forget_dismissals(store, &workflow.id),
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn insights(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<Insights> {
    pool.read(workflow, report::insights).await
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
        views::forecasts(store, &Caller::person(None), Some(id), agents.into_iter().map(Some))
    })
    .await
}
