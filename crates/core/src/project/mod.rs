//! Projects: which folder a caller works in, and which workflows belong to it.

mod files;
mod fingerprint;
mod folder;
mod git;
mod launch;
mod listing;
mod moving;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::Home;

pub(crate) use files::{FileStamp, FileState, ProjectFiles};
pub(crate) use fingerprint::Fingerprint;
pub use folder::ProjectFolder;
pub(crate) use folder::plain_path;
pub use launch::Launch;
pub(crate) use launch::host_of;
pub use moving::MissingProject;
pub(crate) use moving::{missing, relink};

use crate::plan::Workflow;
use crate::store::{Rows, Writer};
use crate::{Caller, Result, Store};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Project {
    pub uuid: Uuid,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub folders: Vec<String>,
}

impl Project {
    pub(crate) fn at(uuid: Uuid, folder: &ProjectFolder) -> Self {
        Self { uuid, name: folder.name(), folders: vec![folder.identity()] }
    }

    pub(crate) fn folder_on_disk(&self) -> Option<PathBuf> {
        let folder = self.folders.iter().map(PathBuf::from).find(|folder| folder.is_dir())?;
        Some(git::submodule_checkout(&folder).unwrap_or(folder))
    }

    fn is_at(&self, folder: &ProjectFolder) -> bool {
        folder.known_as().any(|name| self.folders.iter().any(|own| *own == name))
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.folder_on_disk().is_none()
    }
}

impl Store {
    /// The project that a person means by a folder: the one that the store knows there, or else the
    /// one that an agent started in that folder would have.
    pub fn project_meant(&self, written: &str, home: &Home) -> Result<ProjectFolder> {
        let named = ProjectFolder::named(written, home)?;
        let is_known = self.read(|rows| stored_at(rows, &named))?.is_some();
        ProjectFolder::meant_by_agent(written, is_known.then_some(&named), home)
    }

    /// The same, for a person who is about to work there: see [`Store::enter_project`].
    pub fn project_entered(&mut self, written: &str, home: &Home) -> Result<ProjectFolder> {
        let folder = self.project_meant(written, home)?;
        self.enter_project(&folder).map(|()| folder)
    }
}

/// The folder's project, if the store has met it.
pub(crate) fn stored_at(rows: Rows, folder: &ProjectFolder) -> Result<Option<Uuid>> {
    folder.known_as().find_map(|name| rows.project_at(&name).transpose()).transpose()
}

/// The caller's project, if it has one and the store has met it.
pub(crate) fn of_caller(rows: Rows, caller: &Caller) -> Result<Option<Uuid>> {
    caller.project.as_ref().map_or(Ok(None), |folder| stored_at(rows, folder))
}

pub(crate) fn find_or_create(writer: &mut Writer, folder: &ProjectFolder) -> Result<Uuid> {
    if let Some(known) = stored_at(writer.rows(), folder)? {
        return Ok(known);
    }
    let project = Uuid::now_v7();
    writer.place_project(None, project, folder).map(|()| project)
}

/// The files that a workflow can see: those of its own project, in the caller's worktree
/// when the caller works in that project.
pub(crate) fn files_of(rows: Rows, caller: &Caller, workflow: &Workflow) -> Result<ProjectFiles> {
    let Some(project) = rows.project(workflow.project)? else {
        return Ok(ProjectFiles::new(None, None));
    };
    let worktree = caller.project.as_ref().filter(|own| project.is_at(own));
    let elsewhere = || {
        let folder = project.folder_on_disk();
        ProjectFiles::new(folder.clone(), folder)
    };
    Ok(worktree.map_or_else(elsewhere, ProjectFiles::of))
}
