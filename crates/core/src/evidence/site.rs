//! The folder in which a task's work is done and measured.

use std::path::Path;

use workflow_base::Home;
use workflow_checkout::{Checkout, Snapshot};

use super::records::Records;
use crate::caller::Caller;
use crate::db::Rows;
use crate::model::{At, Invalid, NotMeasured, Result, Workflow};
use crate::project::{Disk, ProjectFiles, ProjectFolder};

pub(crate) struct Site {
    pub folder: ProjectFolder,
    /// `None` outside git.
    pub(super) checkout: Option<Checkout>,
    pub(super) home: Home,
    pub(super) records: Records,
    pub(super) disk: Disk,
}

/// A site that a call has worked in, and its files if they are known to be as they were then.
pub(crate) struct Seen {
    pub site: Site,
    pub files: Option<Snapshot>,
}

impl Site {
    fn at(folder: ProjectFolder, home: Home, records: Records, disk: &Disk) -> Self {
        // A store's files are never a task's, and may lie in a folder that git does not ignore.
        let checkout = folder.checkout().map(|top| {
            let data = records.data_folder();
            let skipped =
                if top.starts_with(data) { data.join("evidence") } else { data.to_owned() };
            Checkout::new(top, &records.objects(), &skipped)
        });
        Self { folder, checkout, home, records, disk: disk.clone() }
    }

    /// The caller's own checkout of the workflow's project, or else the project's folder.
    pub(crate) fn of(
        rows: Rows,
        disk: &Disk,
        caller: &Caller,
        workflow: &Workflow,
    ) -> Result<Option<Self>> {
        let (Some(project), Ok(home)) = (rows.project(workflow.project)?, Home::of_user()) else {
            return Ok(None);
        };
        let own = caller.project.as_ref().filter(|own| project.is_at(own));
        let folder = own.and_then(|own| ProjectFolder::if_there(own.root(), &home));
        let folder = folder.or_else(|| ProjectFolder::if_there(&project.folder_on_disk()?, &home));
        Ok(folder.map(|folder| Self::at(folder, home, Records::beside(rows.folder), disk)))
    }

    fn moved_to(&self, folder: ProjectFolder) -> Self {
        Self::at(folder, self.home.clone(), self.records.clone(), &self.disk)
    }

    /// The same project at `root`, unless that is gone or no longer one of its checkouts.
    pub(crate) fn at_root(&self, root: &Path) -> Option<Self> {
        let folder = ProjectFolder::if_there(root, &self.home)?;
        let is_same =
            folder.root() == root && folder.main_checkout() == self.folder.main_checkout();
        is_same.then(|| self.moved_to(folder))
    }

    /// The same project in the worktree that holds `path`.
    pub(super) fn holding(&self, path: &Path) -> Option<Self> {
        self.folder.in_worktree_at(path, &self.home).map(|folder| self.moved_to(folder))
    }

    /// For a claim's `worktree`, which may be relative to the agent's own folder.
    pub(crate) fn named(own: Option<&Self>, written: &str) -> Result<Self> {
        let named = own.and_then(|own| {
            let whole = own.folder.root().join(written.trim()).to_string_lossy().into_owned();
            let folder = ProjectFolder::named(written, &own.home)
                .or(ProjectFolder::named(&whole, &own.home));
            let folder = folder.ok()?;
            own.holding(folder.root()).or_else(|| own.at_root(folder.root()))
        });
        let known = || {
            own.iter()
                .flat_map(|own| own.folder.worktrees())
                .map(|it| it.display().to_string())
                .collect()
        };
        named
            .ok_or_else(|| Invalid::NotAWorktree { written: written.to_owned(), known: known() })
            .at("worktree")
    }

    pub(crate) fn is_in_git(&self) -> bool {
        self.checkout.is_some()
    }

    pub(super) fn is_worktree(&self) -> bool {
        self.folder.root() != self.folder.main_checkout()
    }

    /// As if the caller's server had been started here.
    pub(crate) fn caller(&self, caller: &Caller) -> Caller {
        Caller { project: Some(self.folder.clone()), ..caller.clone() }
    }

    pub(crate) fn text_of(&self, blob: &str) -> Option<Vec<u8>> {
        self.checkout.as_ref()?.texts([blob].into_iter()).ok()?.remove(blob)
    }

    pub(super) fn files(&self) -> ProjectFiles {
        ProjectFiles::of(&self.disk, &self.folder)
    }

    /// What a path from the project's folder lacks to be one from the repository's root.
    pub(super) fn prefix(&self) -> String {
        let inside =
            self.folder.checkout().and_then(|top| self.folder.root().strip_prefix(top).ok());
        inside.into_iter().flatten().map(|name| format!("{}/", name.to_string_lossy())).collect()
    }
}

impl From<workflow_checkout::Error> for NotMeasured {
    fn from(error: workflow_checkout::Error) -> Self {
        use workflow_checkout::Error::*;
        tracing::warn!("A task's changes were not measured: {error}");
        match error {
            Git(workflow_git::Error::CannotStart(_)) => Self::NoGit,
            Git(workflow_git::Error::NoFolder) => Self::FolderGone,
            Git(_) => Self::GitFailed,
            TooManyFiles => Self::TooManyFiles,
            Io(_) => Self::NotSaved,
        }
    }
}
