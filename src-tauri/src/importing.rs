//! Commands that preview and run an import, and the events that go with one.

use std::path::Path;

use serde::{Deserialize, Serialize};
use specta::Type;
use tauri::{AppHandle, DragDropEvent, State, Window, WindowEvent};
use tauri_specta::Event;
use workflow_base::Home;
use workflow_core::model::{FindingKind, cannot_write};
use workflow_core::transfer::{self, Import, ImportProgress, ImportReport, SourceFiles};
use workflow_core::{Caller, Result, Store, db, ops, views};
use workflow_exchange::import::{self, ReadOptions, go_server_files_to_offer, infers_order};

use crate::pool::{Pool, name_of, off_the_ui_thread};
use crate::replies::{Reply, Saved};

#[derive(Deserialize, Type)]
pub(crate) struct ImportDraft {
    /// A file or a folder.
    path: String,
    store: String,
    /// `store` is a data folder that gets its store with this import.
    makes_store: bool,
    /// Blank for the plan's own.
    name: String,
    /// Null for the likeliest, and blank for none.
    project: Option<String>,
    /// Null for what is usual in the format.
    in_order: Option<bool>,
    as_new: bool,
}

#[derive(Serialize, Type)]
pub(crate) struct ImportPreview {
    report: ImportReport,
    /// Whether order is inferred unless the person chooses. Null where there is no choice.
    usual_order: Option<bool>,
    /// The kinds, among the report's findings, that tell of a whole record left out.
    passed_over: Vec<FindingKind>,
}

#[derive(Serialize, Type)]
pub(crate) struct Imported {
    /// What it made is the workflow to open.
    saved: Saved,
    changed_workflows: usize,
    added_tasks: usize,
}

#[derive(Clone, Serialize, Type, Event)]
pub(crate) struct ImportAdvanced(ImportProgress);

/// Files from another program, over the window or let go on it. None once they have left.
#[derive(Clone, Serialize, Type, Event)]
pub(crate) struct FilesDragged {
    paths: Vec<String>,
    is_dropped: bool,
}

impl ImportDraft {
    fn read(&self, store: &Store, home: &Home) -> Result<Import> {
        let options = ReadOptions { infer_order: self.in_order };
        let mut plans = import::read(&SourceFiles::anywhere(), Path::new(&self.path), options)?;
        (plans.name, plans.as_new) = (Some(self.name.clone()), self.as_new);
        plans.project = match self.project.as_deref().map(str::trim) {
            None => transfer::likely_project(store, &plans, home)?,
            Some("") => None,
            Some(folder) => Some(views::project_meant(store, folder, home)?),
        };
        Ok(plans)
    }

    fn preview(&self, store: &Store, home: &Home) -> Result<ImportPreview> {
        let report =
            transfer::preview_import(store, &Caller::person(None), self.read(store, home)?)?;
        let usual_order = report.workflows.iter().find_map(|one| infers_order(one.format));
        let mut passed_over = Vec::new();
        for finding in report.workflows.iter().flat_map(|w| &w.findings).chain(&report.findings) {
            if finding.kind.is_passed_over() && !passed_over.contains(&finding.kind) {
                passed_over.push(finding.kind);
            }
        }
        Ok(ImportPreview { report, usual_order, passed_over })
    }
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn preview_import(
    pool: State<'_, Pool>,
    draft: ImportDraft,
) -> Reply<ImportPreview> {
    let home = pool.home.clone();
    if !draft.makes_store {
        return pool.run(draft.store.clone(), move |store| draft.preview(store, &home)).await;
    }
    // A preview leaves the data folder as it is.
    off_the_ui_thread(move || {
        let scratch = tempfile::tempdir().map_err(cannot_write(&std::env::temp_dir()))?;
        let store = Store::open(scratch.path())?;
        draft.preview(&store, &home)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn run_import(
    app: AppHandle,
    pool: State<'_, Pool>,
    draft: ImportDraft,
) -> Reply<Imported> {
    if draft.makes_store {
        let (home, folder) = (pool.home.clone(), draft.store.clone());
        off_the_ui_thread(move || {
            Store::open(Path::new(&folder)).and_then(|_| db::add_store(&home, &folder))
        })
        .await?;
    }
    let home = pool.home.clone();
    pool.run(draft.store.clone(), move |store| {
        let plans = draft.read(store, &home)?;
        plans.project.iter().try_for_each(|folder| ops::enter_project(store, folder))?;
        let mut tell = |step| drop(ImportAdvanced(step).emit(&app));
        let outcome = transfer::import(store, &Caller::person(None), plans, &mut tell)?;
        let all = &outcome.value.workflows;
        let changed_workflows = all.iter().filter(|one| one.is_changed).count();
        let added_tasks = all.iter().map(|one| one.added_task_count).sum();
        let lead = outcome.value.lead().and_then(|one| one.workflow_id.clone());
        Ok(Imported {
            saved: Saved::of(store, outcome.map(|_| lead)),
            changed_workflows,
            added_tasks,
        })
    })
    .await
}

/// How many of the Go server's files a store's folder holds, while they are still to be offered.
#[tauri::command]
#[specta::specta]
pub(crate) async fn go_server_files(pool: State<'_, Pool>, store: String) -> Reply<usize> {
    pool.run(store.clone(), move |open| {
        Ok(go_server_files_to_offer(Path::new(&store), Some(open))?.len())
    })
    .await
}

pub(crate) fn tell_of_drags(window: &Window, event: &WindowEvent) {
    let (paths, is_dropped) = match event {
        WindowEvent::DragDrop(DragDropEvent::Enter { paths, .. }) => (&paths[..], false),
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => (&paths[..], true),
        WindowEvent::DragDrop(DragDropEvent::Leave) => (&[][..], false),
        _ => return,
    };
    // A dragged link arrives as a path too.
    let paths = paths.iter().filter(|path| path.is_absolute()).map(|path| name_of(path)).collect();
    let _ = FilesDragged { paths, is_dropped }.emit(window);
}
