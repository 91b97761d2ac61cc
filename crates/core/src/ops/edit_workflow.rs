//! Corrects and archives workflows.

use serde::Deserialize;
use workflow_base::wording::{nearest, quote};

use super::change_tasks::Described;
use super::link_project::link_project;
use crate::caller::Caller;
use crate::context::matching_items;
use crate::db::{Outcome, Store, Writer};
use crate::model::{Action, Ambiguous, At, Invalid, Kind, NotFound, Result, Workflow, limits};
use crate::ops::note_repository;
use crate::project::{Fingerprint, ProjectFolder};
use crate::rules::{any_workflow, dissolve, group_if_known, refuse_archived};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct WorkflowEdit {
    pub feature_name: Option<String>,
    pub description: Option<String>,
    pub unarchive: bool,
    /// File paths, tables, standards or groups.
    pub remove: Vec<String>,
    /// If given, the edit is refused where it would overwrite a change made since.
    #[serde(skip)]
    pub base: Option<Described>,
    #[serde(skip)]
    pub project: Option<ProjectFolder>,
}

/// Hides a workflow and keeps everything in it. Returns its id.
pub fn archive_workflow(
    store: &mut Store,
    caller: &Caller,
    workflow: &str,
) -> Result<Outcome<String>> {
    store.write(caller, Action::ArchiveWorkflow, |writer| {
        let workflow = any_workflow(writer, caller, Some(workflow))?;
        writer.update(&workflow, &Workflow { archived: true, ..workflow.clone() })?;
        Ok(workflow.id())
    })
}

/// Returns the workflow's id.
pub fn edit_workflow(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    edit: &WorkflowEdit,
) -> Result<Outcome<String>> {
    let found = edit.project.as_ref().and_then(|folder| Fingerprint::take(folder, None));
    let outcome = store.write(caller, Action::EditWorkflow, |writer| {
        let before = any_workflow(writer, caller, workflow)?;
        if *edit == WorkflowEdit::default() {
            return Err(Invalid::NoWorkflowEdit.into());
        }
        let mut after = Workflow { archived: before.archived && !edit.unarchive, ..before.clone() };
        // A project whose workflows are all archived can still be relinked.
        if *edit != (WorkflowEdit { project: edit.project.clone(), ..WorkflowEdit::default() }) {
            refuse_archived(&after)?;
        }
        if let Some(base) = &edit.base {
            let name = (before.name.as_str(), edit.feature_name.is_some());
            base.check(name, (&before.description, edit.description.is_some()))?;
        }
        if let Some(name) = &edit.feature_name {
            after.name = limits::name(name).at("feature_name")?;
        }
        if let Some(description) = &edit.description {
            after.description = limits::text(description).at("description")?;
        }
        for (index, name) in edit.remove.iter().enumerate() {
            remove(writer, caller, &before, name).at(format_args!("remove[{index}]"))?;
        }
        writer.update(&before, &after)?;
        if let Some(folder) = &edit.project {
            link_project(writer, &after, folder, found.as_ref())?;
        }
        Ok(after.id())
    })?;
    edit.project.iter().for_each(|folder| note_repository(store, folder));
    Ok(outcome)
}

/// Removes the one cached item or group that `written` names. A prefix settles a tie.
fn remove(writer: &mut Writer, caller: &Caller, workflow: &Workflow, written: &str) -> Result<()> {
    let rows = writer.rows();
    let prefixed = |prefix: &str| written.strip_prefix(prefix)?.strip_prefix(':');
    let mut items = Vec::new();
    for kind in Kind::ALL {
        let name = prefixed(kind.as_str()).unwrap_or(written);
        items.extend(matching_items(rows, caller, workflow, kind, name)?);
    }
    match (&items[..], group_if_known(rows, workflow, written)?) {
        ([item], None) => writer.delete(item),
        ([], Some(group)) => dissolve(writer, &group),
        ([], None) => {
            let stored =
                rows.context_items(workflow.context_owner())?.into_iter().map(|item| item.name);
            let names: Vec<_> =
                stored.chain(rows.groups(workflow.uuid)?.into_iter().map(|g| g.name)).collect();
            let nearest =
                nearest(written, &names, |name| name).into_iter().map(|it| quote(it)).collect();
            Err(NotFound::ToRemove { written: written.to_owned(), nearest }.into())
        }
        (_, group) => {
            let items = items
                .iter()
                .map(|item| quote(&format!("{}:{}", item.body.kind().as_str(), item.name)));
            let candidates = items.chain(group.map(|group| group.id.to_string())).collect();
            Err(Ambiguous::Things { written: written.to_owned(), candidates }.into())
        }
    }
}
