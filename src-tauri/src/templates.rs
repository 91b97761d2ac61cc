//! Commands that list, use, save and delete templates.

use std::collections::BTreeMap;

use serde::Deserialize;
use specta::Type;
use tauri::State;
use workflow_core::model::Language;
use workflow_core::rules::NewWorkflow;
use workflow_core::templates::{self, NewTemplate, SavedTemplate, TemplateFile, TemplateList};

use crate::pool::Pool;
use crate::replies::{Reply, Saved, WorkflowRef};
use crate::workflows::create_in;

#[derive(Deserialize, Type)]
pub(crate) struct TemplateUse {
    template: String,
    language: Language,
    name: String,
    variables: BTreeMap<String, String>,
    /// Blank for none.
    project: String,
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn list_templates(
    pool: State<'_, Pool>,
    store: String,
    language: Language,
) -> Reply<TemplateList> {
    pool.run(store, move |store| templates::Library::of(store).list(language)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn create_from_template(
    pool: State<'_, Pool>,
    store: String,
    draft: TemplateUse,
) -> Reply<Saved> {
    let home = pool.home.clone();
    pool.write(store, move |store| {
        let mut new = NewWorkflow::default();
        (new.feature_name, new.variables) = (draft.name, draft.variables);
        (new.template, new.language) = (Some(draft.template), Some(draft.language));
        create_in(store, new, &draft.project, &home)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn save_template(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    template: NewTemplate,
) -> Reply<SavedTemplate> {
    pool.read(workflow, move |store, id| templates::save_template(store, id, &template)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn delete_template(
    pool: State<'_, Pool>,
    store: String,
    name: String,
) -> Reply<TemplateFile> {
    pool.run(store, move |store| templates::Library::of(store).delete(&name)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn restore_template(
    pool: State<'_, Pool>,
    store: String,
    file: TemplateFile,
    replace: bool,
) -> Reply<()> {
    pool.run(store, move |store| templates::Library::of(store).restore(&file, replace)).await
}
