//! `~/.workflow-manager`: the default store, and notes about the user's other stores.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::wording::quote;
use crate::{Timestamp, private};

/// The name of a store's file in its data folder.
pub const STORE_FILE: &str = "workflow.db";
/// The data folder of a project that keeps its own store.
pub const OWN_DATA_FOLDER: &str = ".workflow";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The home folder is unknown. Set HOME (USERPROFILE on Windows).")]
    Unknown,
    #[error("{} holds a variable that has no value here. Write the absolute path instead.", quote(.0))]
    Unexpanded(String),
    #[error("Cannot write {}: {source}.", path.display())]
    CannotWrite { path: PathBuf, source: io::Error },
}

type Result<T> = std::result::Result<T, Error>;

/// The user's home folder. Our files are never under AppData, which Claude Desktop
/// redirects for the programs that it starts on Windows.
#[derive(Debug, Clone)]
pub struct Home {
    folder: PathBuf,
}

/// The latest time that a client began calling tools.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct LastCall {
    pub client: String,
    pub at: Timestamp,
}

impl Home {
    /// The client name of our own check of an install, which is no client's call.
    pub const OWN_CHECK: &str = "workflow-manager-check";

    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub fn of_user() -> Result<Self> {
        std::env::home_dir().map(Self::new).ok_or(Error::Unknown)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn default_data_folder(&self) -> PathBuf {
        self.folder.join(".workflow-manager")
    }

    /// Creates the default data folder, private to the user, if it is not there.
    pub fn create_default_data_folder(&self) -> io::Result<()> {
        private::create_data_folder(&self.default_data_folder())
    }

    /// Resolves a folder as written in a client's configuration, where no shell has expanded
    /// `~` and the client may have left its own variables in place.
    pub fn expand(&self, written: &str, workspace: Option<&Path>) -> Result<PathBuf> {
        let variables = [
            ("~", Some(self.folder())),
            ("${HOME}", Some(self.folder())),
            ("${userHome}", Some(self.folder())),
            ("$HOME", Some(self.folder())),
            ("%USERPROFILE%", Some(self.folder())),
            ("${workspaceFolder}", workspace),
            ("${workspaceRoot}", workspace),
            ("${CLAUDE_PROJECT_DIR}", workspace),
        ];
        let (base, rest) = variables
            .into_iter()
            .find_map(|(variable, value)| {
                let rest = written.strip_prefix(variable)?;
                let is_whole = rest.is_empty() || rest.starts_with(['/', '\\']);
                is_whole.then_some((value?, rest.trim_start_matches(['/', '\\'])))
            })
            .unwrap_or((Path::new(""), written));
        let unexpanded = base.as_os_str().is_empty() && written.starts_with(['~', '$', '%']);
        if unexpanded || rest.contains("${") {
            return Err(Error::Unexpanded(written.to_owned()));
        }
        Ok(base.join(rest))
    }

    /// Notes a store other than the default, so that the window shows it too. Each store has
    /// a file of its own, which spares sidecars a lock.
    pub fn remember_store(&self, data_folder: &Path) -> io::Result<()> {
        let folder = dunce::canonicalize(data_folder)?;
        if dunce::canonicalize(self.default_data_folder()).is_ok_and(|default| default == folder) {
            return Ok(());
        }
        let (note, text) = (self.note_of(&folder), folder.to_string_lossy());
        if fs::read_to_string(&note).is_ok_and(|noted| noted == text) {
            return Ok(());
        }
        self.write_note(&note, &text)
    }

    /// Takes a store off the list and leaves its files alone. Its next use notes it again.
    pub fn forget_store(&self, data_folder: &Path) -> Result<()> {
        let note = self.note_of(data_folder);
        fs::remove_file(&note).map_err(|source| Error::CannotWrite { path: note, source })
    }

    fn note_of(&self, data_folder: &Path) -> PathBuf {
        let digest = Sha256::digest(data_folder.to_string_lossy().as_bytes());
        self.store_list().join(&format!("{digest:x}")[..16])
    }

    /// The data folders of the user's stores: the default, then those that were noted.
    pub fn stores(&self) -> Vec<PathBuf> {
        std::iter::once(self.default_data_folder()).chain(self.other_stores()).collect()
    }

    /// Those beside the default. Each has held a store, so one that holds none has lost it.
    pub fn other_stores(&self) -> Vec<PathBuf> {
        let notes = fs::read_dir(self.store_list()).into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = notes
            .filter(|note| note.path().extension().is_none())
            .filter_map(|note| fs::read_to_string(note.path()).ok())
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute())
            .collect();
        folders.sort();
        folders
    }

    /// The data folders that a path may stand for: the folder itself, then a project's own.
    pub fn data_folders_at(&self, written: &str) -> Result<[PathBuf; 2]> {
        let mut path = self.expand(written.trim(), None)?;
        if path.ends_with(STORE_FILE) && path.is_file() {
            path.pop();
        }
        Ok([path.clone(), path.join(OWN_DATA_FOLDER)])
    }

    pub fn record_call(&self, client: &str) -> io::Result<()> {
        if client == Self::OWN_CHECK {
            return Ok(());
        }
        let call = LastCall { client: client.to_owned(), at: Timestamp::now() };
        self.write_note(&self.last_call_file(), &serde_json::to_string(&call)?)
    }

    pub fn last_call(&self) -> Option<LastCall> {
        serde_json::from_slice(&fs::read(self.last_call_file()).ok()?).ok()
    }

    pub fn store_list(&self) -> PathBuf {
        self.default_data_folder().join("stores")
    }

    fn last_call_file(&self) -> PathBuf {
        self.default_data_folder().join("last-call.json")
    }

    fn write_note(&self, file: &Path, text: &str) -> io::Result<()> {
        self.create_default_data_folder()?;
        private::create_folder(file.parent().unwrap_or(file))?;
        private::replace(file, text)
    }
}
