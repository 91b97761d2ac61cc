//! Turns what SQLite and the file system report into a cause and a fix.

use std::io;
use std::path::Path;

use rusqlite::ErrorCode;

use crate::{Code, Error};

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                "The store is damaged and was left as it is. Quit every program that uses it, \
                 move workflow.db and its -wal and -shm files elsewhere, then copy the newest \
                 file in the backups folder beside it to workflow.db."
            }
            Some(ErrorCode::DiskFull) => "The disk is full. Free some space and try again.",
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                "The store cannot be opened for writing. Check the permissions of its folder."
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                "Another program keeps the store locked. Close it and try again."
            }
            _ => "The store could not be read or written. Try again, then check its disk.",
        };
        Error::new(Code::Storage, format!("{advice} ({error}.)"))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let reason = format!("A stored record is unreadable ({error}). Go back to a backup.");
        Error::new(Code::Storage, reason)
    }
}

pub(crate) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let path = path.display();
        let fix = "Check its permissions and the free space, or choose another data folder.";
        Error::new(Code::Storage, format!("Cannot write {path}: {error}. {fix}"))
    }
}
