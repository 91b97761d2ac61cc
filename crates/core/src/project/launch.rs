//! Works out a process's store and project from how it was started.

use std::path::{Path, PathBuf};

use workflow_base::Home;
use workflow_base::home::OWN_DATA_FOLDER;

use super::folder::{ProjectFolder, plain_path};
use crate::model::{At, Error, Invalid, Result};

/// Where Claude Code and Cursor name the open project.
const PROJECT_VARIABLES: [&str; 2] = ["CLAUDE_PROJECT_DIR", "WORKSPACE_FOLDER_PATHS"];

#[derive(Debug, Clone)]
pub struct Launch {
    home: Home,
    data_folder: PathBuf,
    /// From an option or a variable. It outranks the client's roots.
    stated: Option<ProjectFolder>,
    /// From the working directory. The client's roots outrank it.
    surrounding: Option<ProjectFolder>,
}

impl Launch {
    /// `data_dir` and `project` are the options as written; the rest comes from this process.
    pub fn of_process(data_dir: Option<&str>, project: Option<&str>) -> Result<Self> {
        let home = Home::of_user()?;
        let around = |folder: &str| ProjectFolder::around(folder, &home);
        let from_variable = PROJECT_VARIABLES.iter().find_map(|name| {
            let folders = std::env::var(name).ok()?;
            around(&folders).or_else(|| around(folders.split(',').next()?))
        });
        let surrounding = around_working_directory(&home);
        let workspace = from_variable.as_ref().or(surrounding.as_ref()).map(ProjectFolder::root);

        let named = |written| {
            let folder = absolute(&home.expand(&plain_path(written), workspace)?)?;
            ProjectFolder::named(&folder.to_string_lossy(), &home)
        };
        let from_option = project.map(named).transpose().at("project")?;
        let workspace = from_option.as_ref().map(ProjectFolder::root).or(workspace);
        let data_folder = match data_dir {
            Some(written) => home
                .expand(written, workspace)
                .map_err(Error::from)
                .and_then(|f| absolute(&f))
                .at("data_dir")?,
            None => home.default_data_folder(),
        };
        let from_data_folder =
            || ProjectFolder::named(&host_of(&data_folder)?.to_string_lossy(), &home).ok();
        let stated = from_option.or_else(from_data_folder).or(from_variable);
        Ok(Self { home, data_folder, stated, surrounding })
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn data_folder(&self) -> &Path {
        &self.data_folder
    }

    /// Whether a client's roots could change [`Launch::project`], and so are worth asking for.
    pub fn would_use_roots(&self) -> bool {
        self.stated.is_none()
    }

    pub fn project(&self, roots: &[String]) -> Option<ProjectFolder> {
        let from_roots = || roots.iter().find_map(|root| ProjectFolder::around(root, &self.home));
        let found = self.stated.clone().or_else(from_roots).or_else(|| self.surrounding.clone())?;
        if !found.is_gone() {
            return Some(found);
        }
        // A process's working directory follows a rename.
        around_working_directory(&self.home).filter(|_| self.surrounding == Some(found))
    }
}

fn around_working_directory(home: &Home) -> Option<ProjectFolder> {
    ProjectFolder::around(&std::env::current_dir().ok()?.to_string_lossy(), home)
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|error| Invalid::BadPath { detail: error.to_string() }.into())
}

pub(crate) fn host_of(data_folder: &Path) -> Option<PathBuf> {
    dunce::canonicalize(data_folder.parent().filter(|_| data_folder.ends_with(OWN_DATA_FOLDER))?)
        .ok()
}
