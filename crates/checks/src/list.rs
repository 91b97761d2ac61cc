//! Where a project's checks are kept.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use workflow_base::{Home, private};

use crate::Variables;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    /// One line for the system's shell.
    pub command: String,
    pub timeout_seconds: u32,
    /// Where its programs are, as it was when it was added. Clients start a server with next to none.
    pub environment: Variables,
}

/// The checks of one project folder.
pub struct CheckList {
    home: Home,
    folder: PathBuf,
    pub file: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    /// For a person who looks into the file.
    folder: String,
    checks: Vec<Check>,
}

/// A file name that stands for a folder.
pub fn key_of(folder: &Path) -> String {
    format!("{:x}", Sha256::digest(folder.as_os_str().as_encoded_bytes()))[..16].to_owned()
}

impl CheckList {
    /// `folder` is the project's in its main checkout.
    pub fn of(home: &Home, folder: &Path) -> Self {
        let file = home.default_data_folder().join("checks").join(key_of(folder) + ".json");
        Self { home: home.clone(), folder: folder.to_owned(), file }
    }

    /// The same project's commands for a new worktree.
    pub fn for_set_up(self) -> Self {
        Self { file: self.file.with_extension("set-up.json"), ..self }
    }

    pub fn read(&self) -> io::Result<Vec<Check>> {
        match fs::read(&self.file) {
            Ok(bytes) => {
                let text = workflow_base::text::decode(&bytes).unwrap_or_default();
                Ok(serde_json::from_str::<Saved>(&text)?.checks)
            }
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }

    /// Under a lock, so that two edits at once both count.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Vec<Check>) -> T) -> io::Result<T> {
        let _lock = self.lock(&self.file.with_extension("lock"))?;
        let mut checks = self.read()?;
        let value = change(&mut checks);
        let saved = Saved { folder: self.folder.display().to_string(), checks };
        private::replace(&self.file, &serde_json::to_string_pretty(&saved)?).map(|()| value)
    }

    /// The file for the last result in one of the project's checkouts.
    pub fn result_file(&self, checkout: &Path) -> PathBuf {
        self.file.with_file_name(key_of(checkout) + ".result")
    }

    /// Waits until no other process runs checks in that checkout.
    pub fn take_turn(&self, checkout: &Path) -> io::Result<fs::File> {
        self.lock(&self.result_file(checkout).with_extension("turn"))
    }

    fn lock(&self, file: &Path) -> io::Result<fs::File> {
        self.home.create_default_data_folder()?;
        private::create_folder(file.parent().unwrap_or(file))?;
        let file = private::file_options().open(file)?;
        file.lock().map(|()| file)
    }
}
