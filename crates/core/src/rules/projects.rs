//! Which project a folder or a caller means, and which files a workflow can see.

use std::collections::HashSet;

use uuid::Uuid;

use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{MissingProject, Result, Workflow};
use crate::project::{Disk, Fingerprint, Project, ProjectFiles, ProjectFolder, leads_outside};

/// The folder's project, if the store has met it.
pub(crate) fn stored_at(rows: Rows, folder: &ProjectFolder) -> Result<Option<Uuid>> {
    folder.known_as().find_map(|name| rows.project_at(&name).transpose()).transpose()
}

/// The caller's project, if it has one and the store has met it.
pub(crate) fn project_of_caller(rows: Rows, caller: &Caller) -> Result<Option<Uuid>> {
    caller.project.as_ref().map_or(Ok(None), |folder| stored_at(rows, folder))
}

pub(crate) fn find_or_create_project(writer: &mut Writer, folder: &ProjectFolder) -> Result<Uuid> {
    if let Some(known) = stored_at(writer.rows(), folder)? {
        return Ok(known);
    }
    let project = Uuid::now_v7();
    writer.insert(&Project::at(project, folder)).map(|()| project)
}

/// The files that a workflow can see: those of its own project, in the caller's worktree
/// when the caller works in that project.
pub(crate) fn files_of(
    rows: Rows,
    disk: &Disk,
    caller: &Caller,
    workflow: &Workflow,
) -> Result<ProjectFiles> {
    let Some(project) = rows.project(workflow.project)? else {
        return Ok(ProjectFiles::default());
    };
    Ok(match caller.project.as_ref().filter(|own| project.is_at(own)) {
        Some(worktree) => ProjectFiles::of(disk, worktree),
        None => ProjectFiles::at(disk, project.folder_on_disk()),
    })
}

/// Those with a workflow that is not archived, and the newest such workflow of each.
pub(crate) fn missing_projects_in(rows: Rows) -> Result<Vec<MissingProject>> {
    let (mut seen, mut missing) = (HashSet::new(), Vec::new());
    for workflow in rows.all_workflows()? {
        if !workflow.archived
            && seen.insert(workflow.project)
            && let Some(mut project) = rows.project(workflow.project)?.filter(Project::has_moved)
        {
            let folder = project.folders.pop().unwrap_or_default();
            let (workflow_id, workflow_name) = (workflow.id(), workflow.name);
            missing.push(MissingProject { folder, workflow_id, workflow_name });
        }
    }
    Ok(missing)
}

/// One that was taken at another folder, before a relink or its undo, says nothing.
pub(crate) fn fingerprint_of(rows: Rows, project: &Project) -> Result<Option<Fingerprint>> {
    Ok(rows.fingerprint(project.uuid)?.filter(|taken| project.folders.contains(&taken.folder)))
}

/// Which paths may leave this machine. One outside the project means nothing on another, and tells
/// of the person's own files. It goes by spelling alone, and never asks the file system.
pub(crate) struct PortablePaths {
    /// Each ends with `/`. `None` for a workflow with no project, which has no outside.
    folders: Option<Vec<String>>,
}

impl PortablePaths {
    pub(crate) fn of(rows: Rows, workflow: &Workflow) -> Result<Self> {
        let folders = rows.project(workflow.project)?.map(|project| {
            project.folders.iter().map(|folder| folder.replace('\\', "/") + "/").collect()
        });
        Ok(Self { folders })
    }

    /// `None` outside the project. One that was stored before there was a project becomes relative.
    pub(crate) fn portable(&self, path: &str) -> Option<String> {
        let Some(folders) = &self.folders else { return Some(path.to_owned()) };
        let path = path.replace('\\', "/");
        let path = folders.iter().find_map(|folder| path.strip_prefix(folder)).unwrap_or(&path);
        (!leads_outside(path)).then(|| path.to_owned())
    }

    pub(crate) fn portable_of(&self, paths: &[String]) -> Vec<String> {
        paths.iter().filter_map(|path| self.portable(path)).collect()
    }
}
