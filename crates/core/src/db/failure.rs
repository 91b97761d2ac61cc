//! Turns what SQLite and the file system report into a cause and a fix.

use rusqlite::{ErrorCode, ffi};

use crate::model::{Cause, Code, Error};

/// For every failure that a backup would cure.
pub(super) const HOW_TO_RESTORE: &str = "Restore a backup in the Workflow Manager window, or run \
    `workflow-manager restore FILE` with --data-dir set to the store's folder. \
    `workflow-manager backup --list` names the backups.";

const UNSUITABLE_DISK: &str = "This file system does not support SQLite's write-ahead log, which \
    keeps several processes safe. Choose a data folder on a local disk.";

pub(crate) fn damaged() -> Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), None).into()
}

pub(super) fn locked() -> Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None).into()
}

pub(super) fn unsuitable_disk() -> Error {
    Error::new(Code::Storage, UNSUITABLE_DISK).because(Cause::UnsuitableDisk)
}

/// The log needs locks, and a file that processes can map as shared memory.
fn lacks_shared_memory(extended_code: i32) -> bool {
    use ffi::{SQLITE_IOERR_LOCK, SQLITE_IOERR_RDLOCK, SQLITE_IOERR_SHMLOCK, SQLITE_IOERR_SHMMAP};
    [SQLITE_IOERR_SHMMAP, SQLITE_IOERR_SHMLOCK, SQLITE_IOERR_LOCK, SQLITE_IOERR_RDLOCK]
        .contains(&extended_code)
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let detail = error.sqlite_error().map_or(0, |error| error.extended_code.get());
        let code = match detail {
            ffi::SQLITE_IOERR_SHMSIZE => Some(ErrorCode::DiskFull),
            _ => error.sqlite_error_code(),
        };
        let (cause, advice) = match code {
            _ if lacks_shared_memory(detail) => (Cause::UnsuitableDisk, UNSUITABLE_DISK),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => (
                Cause::StoreDamaged,
                &*format!("The store is damaged and was left as it is. {HOW_TO_RESTORE}"),
            ),
            Some(ErrorCode::DiskFull) => {
                (Cause::DiskFull, "The disk is full. Free some space and try again.")
            }
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => (
                Cause::CannotWrite,
                "The store cannot be opened for writing. Check the permissions of its folder.",
            ),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => (
                Cause::StoreLocked,
                "Another program keeps the store locked. Close it and try again.",
            ),
            _ => {
                let advice =
                    "The store could not be read or written. Try again, then check its disk.";
                return Error::new(Code::Storage, format!("{advice} ({error}.)"));
            }
        };
        Error::new(Code::Storage, format!("{advice} ({error}.)")).because(cause)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let reason = format!("A stored record is unreadable ({error}). {HOW_TO_RESTORE}");
        Error::new(Code::Storage, reason)
    }
}
