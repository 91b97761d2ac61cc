//! Failures of the store or its disk. `detail` is what SQLite or the system said.

use std::io;
use std::path::Path;

use serde::Serialize;
use workflow_base::wording::quote;

use super::Error;

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Storage {
    #[error("The store is missing or empty, though it was in use. If it was moved, move it back.")]
    StoreMissing,
    #[error("The store {file} is missing. Reconnect its drive or move it back.")]
    #[serde(rename = "store_missing")]
    StoreAbsent { file: String },
    #[error("The store is damaged and was left as it is. ({detail}.)")]
    StoreDamaged { detail: String },
    #[error("The project's checks in {file} cannot be read or saved ({detail}). Mend or delete that file.")]
    ChecksUnreadable { file: String, detail: String },
    #[error("A stored record is unreadable ({detail}).")]
    UnreadableRecord { detail: String },
    #[error("The store was deleted, moved or replaced while it was open, so this call did nothing. \
             Tell the user. The next call opens whatever is there now.")]
    StoreReplaced,
    #[error("A newer Workflow Manager upgraded this store to format {needed}; this one knows format \
             {known}, and left it untouched. Update Workflow Manager and restart your client.")]
    StoreTooNew { needed: u32, known: usize },
    #[error("This database belongs to another program and was left untouched. Choose another data \
             folder.")]
    StoreForeign,
    #[error("Upgrading the store would have lost rows of its table {table}, so it was left as it \
             is. Go back to the release that wrote it, and report this.")]
    UpgradeLosesRows { table: String },
    #[error("Another program keeps the store locked. Close it and try again. ({detail}.)")]
    StoreLocked { detail: String },
    #[error("The disk is full. Free some space and try again. ({detail}.)")]
    DiskFull { detail: String },
    #[error("This file system does not support SQLite's write-ahead log, which keeps several \
             processes safe. Choose a data folder on a local disk. ({detail}.)")]
    UnsuitableDisk { detail: String },
    #[error("The store cannot be opened for writing. Check the permissions of its folder. ({detail}.)")]
    #[serde(rename = "cannot_write")]
    ReadOnly { detail: String },
    #[error("Cannot write {file}: {detail}. Check its permissions and the free space, or choose \
             another data folder.")]
    CannotWrite { file: String, detail: String },
    /// A file that the person asked for.
    #[error("Cannot write {file}: {detail}.")]
    #[serde(rename = "cannot_write")]
    CannotSave { file: String, detail: String },
    #[error("Cannot write {file}: its folder does not exist.")]
    #[serde(rename = "cannot_write")]
    NoFolderToSaveIn { file: String },
    #[error("The store could not be read or written. Try again, then check its disk. ({detail}.)")]
    Failed { detail: String },
    #[error("The backup {} is damaged or is not a store, so nothing was changed. Choose another.",
            quote(name))]
    BadBackup { name: String },
    #[error("Cannot read {file}: {detail}.")]
    #[serde(rename = "bad_backup")]
    UnreadableBackup { file: String, detail: String },
    #[error("The workflow is erased, but its text is not yet overwritten in the store's files. That \
             is made up for when another is erased. {problem}")]
    NotOverwritten { #[cfg_attr(feature = "bindings", specta(type = String))] problem: Error },
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let (file, detail) = (path.display().to_string(), error.to_string());
        Error::from(match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Storage::DiskFull { detail: format!("{file}: {detail}") }
            }
            _ => Storage::CannotWrite { file, detail },
        })
    }
}
