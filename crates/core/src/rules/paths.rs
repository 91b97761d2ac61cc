//! Which paths may leave this machine. One outside the project means nothing on another, and tells
//! of the person's own files.

use crate::db::Rows;
use crate::model::{Result, Workflow};
use crate::project::leads_outside;

/// It goes by spelling alone, and never asks the file system.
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
