//! Commands that ask where to save a file, and write it. Each returns that place, or null if the
//! person cancels.

use std::path::Path;

use serde::Deserialize;
use specta::Type;
use tauri::{State, WebviewWindow};
use workflow_core::model::Language;
use workflow_core::{Caller, db};
use workflow_exchange::export::{self, Format};

use crate::desktop::ask_where_to_save;
use crate::pool::{Pool, name_of, off_the_ui_thread};
use crate::replies::{Reply, WorkflowRef};

/// What the save dialog is called, and the name that it proposes.
#[derive(Deserialize, Type)]
pub(crate) struct SaveAs {
    title: String,
    name: String,
}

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
    let asked = ask_where_to_save(&window, &save_as.title, &save_as.name, format.extension());
    let Some(file) = asked.await else { return Ok(None) };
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
    let asked = ask_where_to_save(&window, &save_as.title, &save_as.name, Format::Json.extension());
    let Some(file) = asked.await else { return Ok(None) };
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
    let asked = ask_where_to_save(&window, &save_as.title, &save_as.name, "svg");
    let Some(file) = asked.await else { return Ok(None) };
    off_the_ui_thread(move || {
        Ok(Some(name_of(&db::write_file(&home, &home.default_data_folder(), &file, &svg)?)))
    })
    .await
}
