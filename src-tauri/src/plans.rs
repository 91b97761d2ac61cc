//! Commands that read and change plans. A store is named by its data folder.

use std::path::{Path, PathBuf};

use serde::Serialize;
use specta::Type;
use tauri::State;
use workflow_core::plan::{Language, WorkflowEdit};
use workflow_core::schedule::{Board, TaskPanel, WorkflowCard};
use workflow_core::store::Home;
use workflow_core::{Caller, Code, Error, Store};

#[derive(Debug, Serialize, Type)]
pub(crate) struct Failure {
    code: Code,
    message: String,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { code: error.code(), message: error.to_string() }
    }
}

/// A store that cannot be read carries its failure, and never passes for an empty one.
#[derive(Serialize, Type)]
pub(crate) struct StoreListing {
    folder: String,
    is_default: bool,
    workflows: Vec<WorkflowCard>,
    failure: Option<Failure>,
}

#[derive(Serialize, Type)]
pub(crate) struct WorkflowRef {
    store: String,
    id: String,
}

/// Runs `work` off the UI thread, on a connection of its own.
pub(crate) async fn with_store<T: Send + 'static>(
    home: &Home,
    folder: PathBuf,
    work: impl FnOnce(&mut Store) -> Result<T, Error> + Send + 'static,
) -> Result<T, Failure> {
    let (home, (answer, result)) = (home.clone(), tokio::sync::oneshot::channel());
    tauri::async_runtime::spawn_blocking(move || match home.open_store(&folder) {
        // The answer goes out before the store closes, which may wait for the day's backup.
        Ok(mut store) => drop(answer.send(work(&mut store))),
        Err(error) => drop(answer.send(Err(error))),
    });
    let fault = |_| Error::new(Code::Storage, "Workflow Manager hit a fault of its own.");
    Ok(result.await.map_err(fault)??)
}

pub(crate) fn name_of(folder: &Path) -> String {
    folder.to_string_lossy().into_owned()
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn list_stores(home: State<'_, Home>) -> Result<Vec<StoreListing>, Failure> {
    let mut listings = Vec::new();
    for folder in home.stores() {
        let (name, is_default) = (name_of(&folder), folder == home.default_data_folder());
        let (workflows, failure) =
            match with_store(&home, folder, |store| store.workflow_cards()).await {
                Ok(workflows) => (workflows, None),
                Err(failure) => (Vec::new(), Some(failure)),
            };
        listings.push(StoreListing { folder: name, is_default, workflows, failure });
    }
    Ok(listings)
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn board(
    home: State<'_, Home>,
    store: String,
    workflow: String,
) -> Result<Board, Failure> {
    with_store(&home, store.into(), move |store| store.board(&workflow)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn task_panel(
    home: State<'_, Home>,
    store: String,
    workflow: String,
    task: String,
) -> Result<TaskPanel, Failure> {
    with_store(&home, store.into(), move |store| store.task_panel(&workflow, &task)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn create_sample(
    home: State<'_, Home>,
    language: Language,
) -> Result<WorkflowRef, Failure> {
    let folder = home.default_data_folder();
    let id = with_store(&home, folder.clone(), move |store| store.create_sample(language)).await?;
    Ok(WorkflowRef { store: name_of(&folder), id })
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn archive_workflow(
    home: State<'_, Home>,
    store: String,
    workflow: String,
) -> Result<(), Failure> {
    let archive =
        move |store: &mut Store| store.archive_workflow(&Caller::person(None), &workflow).map(drop);
    with_store(&home, store.into(), archive).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn restore_workflow(
    home: State<'_, Home>,
    store: String,
    workflow: String,
) -> Result<(), Failure> {
    let mut edit = WorkflowEdit::default();
    edit.unarchive = true;
    let restore = move |store: &mut Store| {
        store.edit_workflow(&Caller::person(None), Some(&workflow), &edit).map(drop)
    };
    with_store(&home, store.into(), restore).await
}

#[tauri::command(async)]
#[specta::specta]
pub(crate) fn forget_store(home: State<'_, Home>, store: String) -> Result<(), Failure> {
    Ok(home.forget_store(Path::new(&store))?)
}
