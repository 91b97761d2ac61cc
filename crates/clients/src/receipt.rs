//! A note of each file that we have written to. It tells an entry that has vanished from one that
//! was never there, and lets an uninstall leave the file as it was.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Client, InstallTarget, Machine, files};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub client: String,
    pub project: Option<PathBuf>,
    pub file: PathBuf,
    pub original: OriginalFile,
    /// The hash of what we wrote, if nobody else had changed the file since the original.
    pub written: Option<String>,
}

/// The file before our first install.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OriginalFile {
    /// The folders were not there either. The deepest comes first.
    Absent {
        folders: Vec<PathBuf>,
    },
    Backup(PathBuf),
    /// It is not to come back: the entry was dead, or from a release that kept no receipts.
    Unknown,
}

pub(crate) fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Where the receipt of `file` is kept.
pub(crate) fn place_of(file: &Path, machine: &Machine) -> PathBuf {
    folder(machine).join(&hash(file.as_os_str().as_encoded_bytes())[..16]).with_extension("json")
}

pub(crate) fn make_place_for(file: &Path, machine: &Machine) -> io::Result<PathBuf> {
    machine.create_own_folder(&folder(machine)).map(|()| place_of(file, machine))
}

pub(crate) fn folder(machine: &Machine) -> PathBuf {
    machine.home.default_data_folder().join("clients")
}

fn read(place: &Path) -> Option<Receipt> {
    serde_json::from_slice(&fs::read(place).ok()?).ok()
}

impl Receipt {
    pub(crate) fn new(target: &InstallTarget, file: &Path, original: OriginalFile) -> Self {
        let (client, project) = (target.client.id.to_owned(), target.project.clone());
        Self { client, project, file: file.to_owned(), original, written: None }
    }

    pub(crate) fn of(file: &Path, machine: &Machine) -> Option<Self> {
        read(&place_of(file, machine))
    }

    /// The projects that were installed into, and are still there.
    pub(crate) fn projects(machine: &Machine) -> Vec<InstallTarget> {
        let places =
            fs::read_dir(folder(machine)).into_iter().flatten().flatten().map(|e| e.path());
        let receipts = places
            .filter(|place| place.extension().is_some_and(|e| e == "json"))
            .filter_map(|p| read(&p));
        let target = |receipt: Self| {
            Client::with_id(&receipt.client)?
                .for_project(&receipt.project.filter(|f| f.is_dir())?)
                .ok()
        };
        receipts.filter_map(target).collect()
    }

    pub(crate) fn is_untouched(&self, bytes: Option<&[u8]>) -> bool {
        self.written.is_some() && self.written == bytes.map(hash)
    }

    pub(crate) fn save(&self, machine: &Machine) -> io::Result<()> {
        files::replace(&make_place_for(&self.file, machine)?, &serde_json::to_vec(self)?)
    }

    pub(crate) fn forget(file: &Path, machine: &Machine) -> io::Result<()> {
        match fs::remove_file(place_of(file, machine)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }
}
