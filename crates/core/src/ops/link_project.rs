//! Puts a workflow in a project's folder, with the context that should go along.

use uuid::Uuid;

use crate::context::{Placed, hand_over};
use crate::db::Writer;
use crate::model::{Item, Result, Warning, Workflow};
use crate::project::{Fingerprint, Project, ProjectFolder};
use crate::rules::{find_or_create_project, fingerprint_of, stored_at};

/// `found` is the folder's repository. If the workflow's own folder is gone, its whole
/// project goes along, unless the folder has a project with another repository.
pub(super) fn link_project(
    writer: &mut Writer,
    workflow: &Workflow,
    folder: &ProjectFolder,
    found: Option<&Fingerprint>,
    placed: Placed,
) -> Result<()> {
    let move_alone = |writer: &mut Writer, project| {
        writer.update(workflow, &Workflow { project: Some(project), ..workflow.clone() })
    };
    let Some(own) = writer.project(workflow.project)? else {
        let project = find_or_create_project(writer, folder)?;
        hand_over(writer, workflow.uuid, project, placed)?;
        return move_alone(writer, project);
    };
    let earlier = fingerprint_of(writer.rows(), &own)?;
    let is_akin = earlier.zip(found).map(|(earlier, found)| earlier.is_akin_to(found));
    match writer.project(stored_at(writer.rows(), folder)?)? {
        Some(there) if there.uuid == own.uuid => Ok(()),
        None if own.has_moved() => writer.update(&own, &Project::at(own.uuid, folder)),
        Some(there) if own.has_moved() && is_akin != Some(false) => {
            writer.update(&there, &Project { folders: Vec::new(), ..there.clone() })?;
            writer.update(&own, &Project::at(own.uuid, folder))?;
            for_no_workflow(writer, |writer| absorb(writer, own.uuid, there.uuid))
        }
        _ => {
            let project = find_or_create_project(writer, folder)?;
            move_alone(writer, project)?;
            if is_akin == Some(true) {
                return for_no_workflow(writer, |writer| copy_context(writer, own.uuid, project));
            }
            if writer.has_context(own.uuid)? {
                writer.warn(Warning::ContextStays { project: own.name });
            }
            Ok(())
        }
    }
}

/// Context that is filed under a shared workflow would be published with it.
fn for_no_workflow(
    writer: &mut Writer,
    work: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<()> {
    let workflow = writer.workflow;
    writer.begin_entry_for(Uuid::nil());
    work(writer)?;
    writer.begin_entry_for(workflow);
    Ok(())
}

/// For a second clone, whose first stays in use. It keeps what it has under the same name.
fn copy_context(writer: &mut Writer, from: Uuid, to: Uuid) -> Result<()> {
    for item in writer.context_items(from)? {
        if writer.context_item(to, item.body.kind(), &item.name)?.is_none() {
            writer.insert(&Item::over(None, to, item.name, item.body))?;
        }
    }
    Ok(())
}

/// Gives `project` all that was made in `later`, at its new folder, before it got there.
fn absorb(writer: &mut Writer, project: Uuid, later: Uuid) -> Result<()> {
    for workflow in writer.all_workflows()?.iter().filter(|w| w.project == Some(later)) {
        writer.update(workflow, &Workflow { project: Some(project), ..workflow.clone() })?;
    }
    hand_over(writer, later, project, Placed::default())
}
