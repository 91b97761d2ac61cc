//! Commands that make, change and remove workflows and their groups.

use serde::Deserialize;
use specta::Type;
use tauri::State;
use workflow_base::Home;
use workflow_core::model::{GroupId, Language};
use workflow_core::ops::{self, Described, Erasure, WorkflowEdit};
use workflow_core::rules::NewWorkflow;
use workflow_core::{Caller, Outcome, Result, Store, sample, views};

use crate::pool::{Pool, name_of, nothing_made};
use crate::replies::{Reply, Saved, WorkflowRef};

#[derive(Deserialize, Type)]
pub(crate) struct WorkflowDraft {
    name: String,
    description: String,
    /// Blank for none.
    project: String,
    /// Its tasks, one a line.
    list: String,
}

/// What is null stays as it is.
#[derive(Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum WorkflowChange {
    Describe { name: Option<String>, description: Option<String>, base: Described },
    LinkProject { folder: String },
    Duplicate { name: String },
    Archive,
    Restore,
    Purge,
    CreateGroup { name: String, description: String },
    EditGroup { group: GroupId, name: Option<String>, description: Option<String>, base: Described },
    MoveGroup { group: GroupId, before: Option<GroupId> },
    DissolveGroup { group: GroupId },
}

impl WorkflowChange {
    fn apply(self, store: &mut Store, id: &str, home: &Home) -> Result<Outcome<Option<String>>> {
        let person = &Caller::person(None);
        let edit = |store: &mut Store, edit: WorkflowEdit| {
            ops::edit_workflow(store, person, Some(id), &edit).map(nothing_made)
        };
        match self {
            Self::Describe { name: feature_name, description, base } => {
                let base = Some(base);
                edit(store, WorkflowEdit { feature_name, description, base, ..Default::default() })
            }
            Self::LinkProject { folder } => {
                let project = Some(views::project_meant(store, &folder, home)?);
                edit(store, WorkflowEdit { project, ..Default::default() })
            }
            Self::Archive => ops::archive_workflow(store, person, id).map(nothing_made),
            Self::Restore => edit(store, WorkflowEdit { unarchive: true, ..Default::default() }),
            Self::Duplicate { name } => Ok(ops::duplicate_workflow(store, id, &name)?.map(Some)),
            Self::Purge => ops::erase_workflow(store, person, id).map(nothing_made),
            Self::CreateGroup { name, description } => {
                Ok(ops::create_group(store, id, &name, &description)?
                    .map(|id| Some(id.to_string())))
            }
            Self::EditGroup { group, name, description, base } => ops::edit_group(
                store,
                id,
                group,
                name.as_deref(),
                description.as_deref(),
                Some(&base),
            )
            .map(nothing_made),
            Self::MoveGroup { group, before } => {
                ops::move_group(store, id, group, before).map(nothing_made)
            }
            Self::DissolveGroup { group } => {
                ops::dissolve_group(store, id, group).map(nothing_made)
            }
        }
    }
}

/// `project` is a folder as typed, or blank.
pub(crate) fn create_in(
    store: &mut Store,
    mut new: NewWorkflow,
    project: &str,
    home: &Home,
) -> Result<Outcome<Option<String>>> {
    if !project.trim().is_empty() {
        new.project = Some(ops::project_entered(store, project, home)?);
    }
    Ok(ops::create_workflow(store, &Caller::person(None), &new)?.map(|made| Some(made.workflow_id)))
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn create_workflow(
    pool: State<'_, Pool>,
    store: String,
    draft: WorkflowDraft,
) -> Reply<Saved> {
    let home = pool.home.clone();
    pool.write(store, move |store| {
        let mut new = NewWorkflow::default();
        (new.feature_name, new.description) = (draft.name, draft.description);
        new.tasks = workflow_exchange::list::read(&draft.list)?;
        create_in(store, new, &draft.project, &home)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn change_workflow(
    pool: State<'_, Pool>,
    workflow: WorkflowRef,
    change: WorkflowChange,
) -> Reply<Saved> {
    let home = pool.home.clone();
    pool.write(workflow.store, move |store| change.apply(store, &workflow.id, &home)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn erasure(pool: State<'_, Pool>, workflow: WorkflowRef) -> Reply<Erasure> {
    pool.read(workflow, |store, id| ops::erasure(store, &Caller::person(None), id)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn create_sample(pool: State<'_, Pool>, language: Language) -> Reply<WorkflowRef> {
    let store = name_of(&pool.home.default_data_folder());
    let id = pool
        .run(&store, move |store| {
            sample::create_sample(store, language, workflow_replies::CLAIM_TOOL)
        })
        .await?;
    Ok(WorkflowRef { store, id })
}
