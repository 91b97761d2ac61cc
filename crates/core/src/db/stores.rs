//! The stores that the user's home folder lists.

use std::path::{Path, PathBuf};

use workflow_base::home::{self, Home};
use workflow_base::wording::quote;

use super::store::Store;
use crate::model::{Cause, Code, Error, Result, cannot_write};

/// Opens one of [`Home::stores`]. Only the default is created if it is missing.
pub fn open_listed_store(home: &Home, data_folder: &Path) -> Result<Store> {
    match data_folder == home.default_data_folder() {
        true => Store::open(data_folder),
        false => Store::open_existing(known_store(home, data_folder)?),
    }
}

/// Refuses a folder that is not among [`Home::stores`].
pub fn known_store<'a>(home: &Home, data_folder: &'a Path) -> Result<&'a Path> {
    if home.stores().iter().any(|known| known == data_folder) {
        return Ok(data_folder);
    }
    let reason = format!("{} is not one of this user's stores.", data_folder.display());
    Err(Error::new(Code::NotFound, reason))
}

/// Lists a store that no sidecar has used under this user. `written` is its data folder, its
/// file, or a project that keeps it in `.workflow`.
pub fn add_store(home: &Home, written: &str) -> Result<()> {
    let candidates = home.data_folders_at(written)?;
    let holds_store = |folder: &&PathBuf| folder.join(Store::FILE_NAME).is_file();
    let folder = candidates.iter().find(holds_store).unwrap_or(&candidates[0]);
    if !folder.is_absolute() || !folder.is_dir() {
        let reason = format!("{} is not a folder. Give its absolute path.", quote(written));
        return Err(Error::invalid(reason).because(Cause::NotAFolder));
    }
    if !holds_store(&folder) {
        let reason =
            format!("{} holds no {}. Choose a data folder.", quote(written), Store::FILE_NAME);
        return Err(Error::invalid(reason).because(Cause::NoStoreInFolder));
    }
    Store::open_existing(folder)?;
    home.remember_store(folder).map_err(cannot_write(&home.store_list()))
}

impl From<home::Error> for Error {
    fn from(error: home::Error) -> Self {
        match error {
            home::Error::Unknown | home::Error::Unexpanded(_) => Self::invalid(error.to_string()),
            home::Error::CannotWrite { path, source } => cannot_write(&path)(source),
        }
    }
}
