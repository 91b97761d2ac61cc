//! Keeps a project whole when its folder is renamed, moved or cloned anew.

use workflow_base::Home;

use crate::caller::Caller;
use crate::db::{Rows, Store, Writer};
use crate::model::{Action, Result};
use crate::project::{Disk, Fingerprint, Project, ProjectFolder};
use crate::rules::{fingerprint_of, stored_at};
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
    let Some(moved) = moved_to(&Disk::beside(store), folder, &known) else { return Ok(()) };
    // Filed under no workflow, so that it is never what an undo takes for the latest change.
    let follow = |writer: &mut Writer| {
        let is_as_read = writer.project(Some(moved.uuid))?.as_ref() == Some(moved);
        if is_as_read && stored_at(writer.rows(), folder)?.is_none() {
            writer.update(moved, &Project::at(moved.uuid, folder))?;
        }
        Ok(())
    };
    store.write(&Caller::person(None), Action::EditWorkflow, follow)?;
    note_repository(store, folder);
    Ok(())
}

/// For after a write that may have given the folder a project, since it runs git.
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
        && let Some(taken) = Fingerprint::take(&Disk::beside(store), folder, earlier.as_ref())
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
    disk: &Disk,
    folder: &ProjectFolder,
    known: &'a [(Project, Fingerprint)],
) -> Option<&'a Project> {
    let gone: Vec<_> = known.iter().map(|(_, taken)| taken).filter(|it| it.is_gone()).collect();
    if gone.is_empty() {
        return None;
    }
    let here =
        Fingerprint::unless(disk, folder, None, |own| !gone.iter().any(|it| it.has_remotes(own)))?;
    match known.iter().filter(|(_, taken)| taken.is_same_as(&here)).collect::<Vec<_>>()[..] {
        [(project, taken)] if taken.is_gone() => Some(project),
        _ => None,
    }
}

/// The folder that a person wrote, once it has been entered.
pub fn project_entered(store: &mut Store, written: &str, home: &Home) -> Result<ProjectFolder> {
    let folder = project_meant(store, written, home)?;
    enter_project(store, &folder).map(|()| folder)
}
