//! Commands that read a workflow's activity, and undo and redo it.

use tauri::State;
use workflow_core::model::Direction;
use workflow_core::ops;
use workflow_core::views::{self, Activity};

use crate::pool::{Pool, nothing_made};
use crate::replies::{Reply, Saved, WorkflowRef};

#[tauri::command]
#[specta::specta]
pub(crate) async fn activity(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    before: Option<i64>,
    limit: u32,
) -> Reply<Vec<Activity>> {
    pool.read(workflow, move |store, id| views::activity(store, id, before, limit)).await
}

/// The reply tells of the change at `position`, not of its reversal.
#[tauri::command]
#[specta::specta]
pub(crate) async fn reverse(
    pool: State<'_, Pool>,
    store: String,
    position: i64,
    direction: Direction,
) -> Reply<Saved> {
    pool.write(store, move |store| {
        let mut outcome = match direction {
            Direction::Undo => ops::undo(store, position)?,
            Direction::Redo => ops::redo(store, position)?,
        };
        outcome.position = Some(position);
        Ok(nothing_made(outcome))
    })
    .await
}
