//! Keeps a project whole when its folder is renamed, moved or cloned anew.

use uuid::Uuid;
use workflow_base::Home;
use workflow_base::wording::quote;

use crate::caller::Caller;
use crate::context::hand_over;
use crate::db::{Rows, Store, Writer};
use crate::model::{Action, Caveat, Item, Result, Workflow};
use crate::project::{Fingerprint, Project, ProjectFolder};
use crate::rules::{find_or_create, fingerprint_of, stored_at};
use crate::views::project_meant;

/// To be called before a process first works in a folder. A project whose repository has moved
/// there follows it. Git is run only if its configuration has changed, or if the folder is new
/// to the store while another is gone.
pub fn enter_project(store: &mut Store, folder: &ProjectFolder) -> Result<()> {
    if folder.repository().is_none() {
        return Ok(());
    }
    let if_new = |rows: Rows| match stored_at(rows, folder)? {
        Some(_) => Ok(None),
        None => fingerprints(rows).map(Some),
    };
    let Some(known) = store.read(if_new)? else {
        note_repository(store, folder);
        return Ok(());
    };
    let Some(moved) = moved_to(folder, &known) else { return Ok(()) };
    // Filed under no workflow, so that it is never what an undo takes for the latest change.
    let follow = |writer: &mut Writer| {
        let is_as_read = writer.project(Some(moved.uuid))?.as_ref() == Some(moved);
        if is_as_read && stored_at(writer.rows(), folder)?.is_none() {
            writer.place_project(Some(moved), moved.uuid, folder)?;
        }
        Ok(())
    };
    store.write(&Caller::person(None), Action::EditWorkflow, follow).map(drop)
}

/// Brings the fingerprint of the folder's project up to date. It neither waits nor fails: what
/// it leaves undone is done when the project is next entered.
pub fn note_repository(store: &mut Store, folder: &ProjectFolder) {
    let stored = |rows: Rows| {
        let project = stored_at(rows, folder)?;
        project.map(|project| Ok((project, rows.fingerprint(project)?))).transpose()
    };
    let Ok(Some((project, earlier))) = store.read(stored) else { return };
    let earlier = earlier.filter(|earlier| earlier.folder == folder.identity());
    if !earlier.as_ref().is_some_and(|earlier| earlier.is_current(folder))
        && let Some(taken) = Fingerprint::take(folder, earlier.as_ref())
    {
        store.if_unlocked(|store| {
            store.write_without_history(|r| r.save_fingerprint(project, &taken))
        });
    }
}

fn fingerprints(rows: Rows) -> Result<Vec<(Project, Fingerprint)>> {
    let mut found = Vec::new();
    for project in rows.projects()? {
        found.extend(fingerprint_of(rows, &project)?.map(|taken| (project, taken)));
    }
    Ok(found)
}

/// The only project with the folder's repository, if its own folder is gone.
fn moved_to<'a>(
    folder: &ProjectFolder,
    known: &'a [(Project, Fingerprint)],
) -> Option<&'a Project> {
    let gone: Vec<_> = known.iter().map(|(_, taken)| taken).filter(|it| it.is_gone()).collect();
    if gone.is_empty() {
        return None;
    }
    let here = Fingerprint::unless(folder, None, |own| !gone.iter().any(|it| it.has_remotes(own)))?;
    match known.iter().filter(|(_, taken)| taken.is_same_as(&here)).collect::<Vec<_>>()[..] {
        [(project, taken)] if taken.is_gone() => Some(project),
        _ => None,
    }
}

/// Puts a workflow in `folder`, whose repository is `found`. If its own folder is gone, its whole
/// project goes along, unless the folder has a project with another repository.
pub(crate) fn relink(
    writer: &mut Writer,
    workflow: &Workflow,
    folder: &ProjectFolder,
    found: Option<&Fingerprint>,
) -> Result<()> {
    let move_alone = |writer: &mut Writer, project| {
        writer.update(workflow, &Workflow { project: Some(project), ..workflow.clone() })
    };
    let Some(own) = writer.project(workflow.project)? else {
        let project = find_or_create(writer, folder)?;
        hand_over(writer, workflow.uuid, project, folder)?;
        return move_alone(writer, project);
    };
    let earlier = fingerprint_of(writer.rows(), &own)?;
    let is_akin = earlier.zip(found).map(|(earlier, found)| earlier.is_akin_to(found));
    match writer.project(stored_at(writer.rows(), folder)?)? {
        Some(there) if there.uuid == own.uuid => Ok(()),
        None if own.has_moved() => writer.place_project(Some(&own), own.uuid, folder),
        Some(there) if own.has_moved() && is_akin != Some(false) => {
            writer.update(&there, &Project { folders: Vec::new(), ..there.clone() })?;
            writer.place_project(Some(&own), own.uuid, folder)?;
            for_no_workflow(writer, |writer| absorb(writer, own.uuid, there.uuid, folder))
        }
        _ => {
            let project = find_or_create(writer, folder)?;
            move_alone(writer, project)?;
            if is_akin == Some(true) {
                return for_no_workflow(writer, |writer| copy_context(writer, own.uuid, project));
            }
            if !writer.context_index(own.uuid)?.is_empty() {
                let name = quote(&own.name);
                writer.warn_of(
                    Caveat::ContextStays,
                    format!("File summaries, schemas and standards stay with the project {name}."),
                );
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
fn absorb(writer: &mut Writer, project: Uuid, later: Uuid, folder: &ProjectFolder) -> Result<()> {
    for workflow in writer.all_workflows()?.iter().filter(|w| w.project == Some(later)) {
        writer.update(workflow, &Workflow { project: Some(project), ..workflow.clone() })?;
    }
    hand_over(writer, later, project, folder)
}

/// The same, for a person who is about to work there: see [`Store::enter_project`].
pub fn project_entered(store: &mut Store, written: &str, home: &Home) -> Result<ProjectFolder> {
    let folder = project_meant(store, written, home)?;
    enter_project(store, &folder).map(|()| folder)
}
