//! Commands of the context editor.

use tauri::State;
use workflow_core::context::{CatalogueEntry, Document, DocumentKind, OpenDocument, Revision};

use crate::pool::{Pool, nothing_made};
use crate::replies::{Reply, Saved, WorkflowRef};

#[tauri::command]
#[specta::specta]
pub(crate) async fn catalogue(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    search: String,
) -> Reply<Vec<CatalogueEntry>> {
    pool.read(workflow, move |store, id| store.catalogue(id, &search)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn open_document(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    kind: DocumentKind,
    name: String,
) -> Reply<Option<OpenDocument>> {
    pool.read(workflow, move |store, id| store.document(id, kind, &name)).await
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
    pool.read(workflow, move |store, id| store.document_tokens(id, &draft, base.as_ref())).await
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
        Ok(store.save_document(&workflow.id, &draft, base.as_ref())?.map(Some))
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
    pool.write(workflow.store, move |store| {
        store.delete_document(&workflow.id, kind, &name).map(nothing_made)
    })
    .await
}
