//! Commands that read a workflow for the board, the graph, the task panel and Needs you.

use serde::Serialize;
use specta::Type;
use tauri::State;
use workflow_base::tokens;
use workflow_core::context::DEFAULT_BRIEFING_TOKENS;
use workflow_core::model::TaskId;
use workflow_core::views::{self, TaskPanel};
use workflow_core::{Caller, Timestamp};

use crate::packed::{PackedBoard, PackedDiagram};
use crate::pool::Pool;
use crate::replies::{Reply, WorkflowRef};

#[derive(Serialize, Type)]
pub(crate) struct BriefingView {
    /// The JSON that an agent is sent.
    text: String,
    tokens: usize,
    budget: usize,
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn board(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<PackedBoard> {
    pool.read(workflow, |store, id| Ok(views::board(store, id)?.into())).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn task_panel(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    task: String,
) -> Reply<TaskPanel> {
    pool.read(workflow, move |store, id| views::task_panel(store, id, &task)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn waiting_since(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
) -> Reply<Vec<(TaskId, Timestamp)>> {
    pool.read(workflow, views::waiting_since).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn briefing(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    task: String,
) -> Reply<BriefingView> {
    pool.read(workflow, move |store, id| {
        let budget = DEFAULT_BRIEFING_TOKENS;
        let briefing = views::task_briefing(store, &Caller::person(None), Some(id), &task, budget)?;
        let text = workflow_replies::briefing::text(&briefing);
        Ok(BriefingView { tokens: tokens::estimate(&text), text, budget })
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn diagram(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<PackedDiagram> {
    pool.read(workflow, |store, id| Ok(views::diagram(store, id)?.into())).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn neighbourhood(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    task: TaskId,
    depth: Option<u32>,
) -> Reply<Vec<TaskId>> {
    pool.read(workflow, move |store, id| views::neighbourhood(store, id, task, depth)).await
}
