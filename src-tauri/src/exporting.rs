//! Commands that ask where to save a file, and write it. Each returns that place, or null if the
//! person cancels.

use std::path::Path;

use tauri::{State, WebviewWindow};
use workflow_core::model::Language;
use workflow_core::{Caller, db};
use workflow_exchange::export::{self, Format};

use crate::desktop::SaveAs;
use crate::pool::{Pool, name_of, off_the_ui_thread};
use crate::replies::{Reply, WorkflowRef};

#[tauri::command]
#[specta::specta]
pub(crate) async fn export_workflow(
    window: WebviewWindow,
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    format: Format,
    language: Language,
    save_as: SaveAs,
) -> Reply<Option<String>> {
    let home = pool.home.clone();
    let Some(file) = save_as.ask(&window, format.extension()).await else { return Ok(None) };
    pool.run(workflow.store.clone(), move |store| {
        let text =
            export::write(store, &Caller::person(None), Some(&workflow.id), format, language)?;
        Ok(Some(name_of(&db::write_file(&home, Path::new(&workflow.store), &file, &text)?)))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn export_everything(
    window: WebviewWindow,
    pool: State<'_, Pool>,
    store: String,
    save_as: SaveAs,
) -> Reply<Option<String>> {
    let home = pool.home.clone();
    let Some(file) = save_as.ask(&window, Format::Json.extension()).await else { return Ok(None) };
    pool.run(store.clone(), move |open| {
        let text = export::write_everything(open)?;
        Ok(Some(name_of(&db::write_file(&home, Path::new(&store), &file, &text)?)))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn save_svg(
    window: WebviewWindow,
    pool: State<'_, Pool>,
    svg: String,
    save_as: SaveAs,
) -> Reply<Option<String>> {
    let home = pool.home.clone();
    let Some(file) = save_as.ask(&window, "svg").await else { return Ok(None) };
    off_the_ui_thread(move || {
        Ok(Some(name_of(&db::write_file(&home, &home.default_data_folder(), &file, &svg)?)))
    })
    .await
}
