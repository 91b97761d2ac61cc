//! A backup in a folder of its own, checked and brought up to this release's format.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};
use workflow_base::private::create_data_folder;
use workflow_base::wording::quote;

use crate::db::connection::connect;
use crate::db::failure::damaged;
use crate::db::integrity::refuse_damage;
use crate::db::parts::{self, create_private_file};
use crate::db::store::Store;
use crate::db::{backup, migrations};
use crate::model::{Cause, Code, Error, Result, cannot_write};

const FOLDER: &str = ".restoring";

pub(super) struct ScratchCopy {
    pub(super) folder: PathBuf,
    /// One restore runs at a time.
    _lock: File,
}

/// Removes the copy that a killed restore left behind.
pub(crate) fn remove_leftovers(data_folder: &Path) {
    if data_folder.join(backup::FOLDER).join(FOLDER).exists() {
        drop(ScratchCopy::empty(data_folder));
    }
}

impl ScratchCopy {
    pub(super) fn of(data_folder: &Path, file: &Path) -> Result<Self> {
        let unreadable = |error| {
            let reason = format!("Cannot read {}: {error}.", file.display());
            Error::new(Code::Storage, reason).because(Cause::BadBackup)
        };
        // The latest changes of a store that is in use, or was not closed, are only in its log.
        let is_whole = !parts::is_in_use(file);
        let source = is_whole.then(|| File::open(file)).transpose().map_err(unreadable)?;
        let copy = Self::empty(data_folder)?;
        // A new file, so that the store never takes on the backup's permissions.
        let mut target = create_private_file(&copy.file()).map_err(cannot_write(&copy.folder))?;
        let filled = match source {
            Some(mut source) => {
                io::copy(&mut source, &mut target).map(drop).map_err(cannot_write(&copy.folder))
            }
            None => copy.fill_through_log(file),
        };
        target.sync_all().map_err(cannot_write(&copy.folder))?;
        drop(target);
        match filled.and_then(|()| copy.refuse_damage()) {
            Ok(()) => Ok(copy),
            Err(error) if is_no_fault_of_the_backup(&error) => Err(error),
            Err(_) => {
                let reason = format!(
                    "The backup {} is damaged or is not a store, so nothing was changed. Choose \
                     another.",
                    quote(&file.file_name().unwrap_or_default().to_string_lossy())
                );
                Err(Error::new(Code::Storage, reason).because(Cause::BadBackup))
            }
        }
    }

    fn empty(data_folder: &Path) -> Result<Self> {
        create_data_folder(data_folder).map_err(cannot_write(data_folder))?;
        let backups = data_folder.join(backup::FOLDER);
        let lock = parts::lock(&backups, ".restoring.lock")?;
        let copy = Self { folder: backups.join(FOLDER), _lock: lock };
        // A killed restore leaves it behind.
        let _ = fs::remove_dir_all(&copy.folder);
        create_data_folder(&copy.folder).map_err(cannot_write(&copy.folder))?;
        Ok(copy)
    }

    fn fill_through_log(&self, store: &Path) -> Result<()> {
        // SQLite deletes the log of an empty file, and this one is only to be read.
        if !parts::has_content(store) {
            return Err(damaged());
        }
        let source = Connection::open_with_flags(store, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        backup::copy_into(&source, &self.file())
    }

    pub(super) fn file(&self) -> PathBuf {
        self.folder.join(Store::FILE_NAME)
    }

    fn refuse_damage(&self) -> Result<()> {
        // Opening an empty file would make a new store of it.
        if migrations::inspect(&connect(&self.file())?)? == 0 {
            return Err(damaged());
        }
        let store = Store::open_existing(&self.folder)?;
        migrations::refuse_newer(&store.connection)?;
        refuse_damage(&store.connection)
    }
}

fn is_no_fault_of_the_backup(error: &Error) -> bool {
    matches!(error.cause(), Some(Cause::DiskFull | Cause::StoreTooNew | Cause::UnsuitableDisk))
}

impl Drop for ScratchCopy {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
