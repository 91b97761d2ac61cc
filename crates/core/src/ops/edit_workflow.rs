//! Corrects and archives workflows.

use serde::Deserialize;
use workflow_base::wording::{nearest, quote};

use super::change_tasks::Described;
use super::link_project::link_project;
use crate::caller::Caller;
use crate::context::{Placed, Sources, matching_items};
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{Action, Ambiguous, At, Invalid, Item, NotFound, Result, Workflow, limits};
use crate::ops::note_repository;
use crate::project::{Disk, Fingerprint, ProjectFolder};
use crate::rules::{any_workflow, dissolve, group_if_known, refuse_archived, workflow_to_change};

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
    let disk = Disk::beside(store);
    let found = edit.project.as_ref().and_then(|folder| Fingerprint::take(&disk, folder, None));
    let (removed, placed) = store.read(|rows| gather(rows, &disk, caller, workflow, edit))?;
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
        for (index, (name, items)) in edit.remove.iter().zip(removed).enumerate() {
            remove(writer, &before, name, items).at(format_args!("remove[{index}]"))?;
        }
        writer.update(&before, &after)?;
        if let Some(folder) = &edit.project {
            link_project(writer, &after, folder, found.as_ref(), placed)?;
        }
        Ok(after.id())
    })?;
    edit.project.iter().for_each(|folder| note_repository(store, folder));
    Ok(outcome)
}

/// The items that each name in `remove` could mean, and what would go along to a project.
fn gather(
    rows: Rows,
    disk: &Disk,
    caller: &Caller,
    named: Option<&str>,
    edit: &WorkflowEdit,
) -> Result<(Vec<Vec<Item>>, Placed)> {
    let workflow = workflow_to_change(rows, caller, named)?;
    let names = edit.remove.iter().map(String::as_str);
    let sources = Sources::of(rows, disk, caller, &workflow)?;
    let placed = edit.project.as_ref().map(|folder| Placed::of(rows, disk, workflow.uuid, folder));
    Ok((matching_items(rows, &sources, &workflow, names)?, placed.transpose()?.unwrap_or_default()))
}

/// Removes the one cached item or group that `written` names.
fn remove(writer: &mut Writer, workflow: &Workflow, written: &str, meant: Vec<Item>) -> Result<()> {
    let rows = writer.rows();
    let items = meant.iter().filter_map(|item| rows.context_item_with_uuid(item.uuid).transpose());
    let items = items.collect::<Result<Vec<_>>>()?;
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
