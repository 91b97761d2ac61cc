//! A project as the store keeps it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::folder::ProjectFolder;
use super::worktrees::submodule_checkout;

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
        Some(submodule_checkout(&folder).unwrap_or(folder))
    }

    pub(crate) fn is_at(&self, folder: &ProjectFolder) -> bool {
        folder.known_as().any(|name| self.folders.iter().any(|own| *own == name))
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.folder_on_disk().is_none()
    }
}
