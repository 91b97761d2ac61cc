//! Commands that edit and search context.

use tauri::State;
use workflow_core::context::{DdlEffect, Document, DocumentKind, OpenDocument, Revision};
use workflow_core::views::{self, CatalogueEntry, Found};
use workflow_core::{Caller, ops};

use crate::pool::Pool;
use crate::replies::{Reply, Saved, WorkflowRef};

#[tauri::command]
#[specta::specta]
pub(crate) async fn catalogue(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    search: String,
) -> Reply<Vec<CatalogueEntry>> {
    pool.read(workflow, move |store, id| views::catalogue(store, id, &search)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn open_document(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    kind: DocumentKind,
    name: String,
) -> Reply<Option<OpenDocument>> {
    pool.read(workflow, move |store, id| views::document(store, id, kind, &name)).await
}

#[tauri::command(async)]
#[specta::specta]
pub(crate) fn blank_document(kind: DocumentKind) -> Document {
    Document::blank(kind)
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn document_tokens(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    draft: Document,
    base: Option<Revision>,
) -> Reply<usize> {
    pool.read(workflow, move |store, id| views::document_tokens(store, id, &draft, base.as_ref()))
        .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn save_document(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    draft: Document,
    base: Option<Revision>,
) -> Reply<Saved> {
    pool.write(workflow.store, move |store| {
        Ok(ops::save_document(store, &workflow.id, &draft, base.as_ref())?.map(Some))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn delete_document(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    kind: DocumentKind,
    name: String,
) -> Reply<Saved> {
    pool.change(workflow, move |store, id| ops::delete_document(store, id, kind, &name)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn add_files(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    paths: Vec<String>,
) -> Reply<Saved> {
    pool.write(workflow.store, move |store| {
        Ok(ops::add_files(store, &workflow.id, &paths)?.map(|added| added.into_iter().next()))
    })
    .await
}

/// With no path, every stale summary.
#[tauri::command]
#[specta::specta]
pub(crate) async fn refresh_summaries(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    path: Option<String>,
) -> Reply<Saved> {
    pool.change(workflow, move |store, id| ops::refresh_summaries(store, id, path.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn preview_ddl(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    ddl: String,
) -> Reply<DdlEffect> {
    pool.read(workflow, move |store, id| views::preview_ddl(store, id, &ddl)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn save_ddl(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    ddl: String,
) -> Reply<Saved> {
    pool.write(workflow.store, move |store| {
        let saved = ops::save_ddl(store, &Caller::person(None), Some(&workflow.id), &ddl)?;
        Ok(saved.map(|effect| effect.tables.into_iter().next()))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn search(
    pool: State<'_, Pool>,
    store: String,
    query: String,
    limit: usize,
) -> Reply<Found> {
    pool.run(store, move |store| views::search(store, &Caller::person(None), None, &query, limit))
        .await
}
