//! Turns what SQLite and the home folder report into causes.

use rusqlite::{ErrorCode, ffi};
use workflow_base::home;

use crate::model::{Cause, Error, Invalid, Storage, cannot_write};

pub(crate) fn damaged() -> Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), None).into()
}

pub(super) fn locked() -> Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None).into()
}

/// The log needs locks, and a file that processes can map as shared memory.
fn lacks_shared_memory(extended_code: i32) -> bool {
    use ffi::{SQLITE_IOERR_LOCK, SQLITE_IOERR_RDLOCK, SQLITE_IOERR_SHMLOCK, SQLITE_IOERR_SHMMAP};
    [SQLITE_IOERR_SHMMAP, SQLITE_IOERR_SHMLOCK, SQLITE_IOERR_LOCK, SQLITE_IOERR_RDLOCK]
        .contains(&extended_code)
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        let extended = error.sqlite_error().map_or(0, |error| error.extended_code.get());
        let detail = error.to_string();
        Self::Storage(match error.sqlite_error_code() {
            _ if lacks_shared_memory(extended) => Storage::UnsuitableDisk { detail },
            _ if extended == ffi::SQLITE_IOERR_SHMSIZE => Storage::DiskFull { detail },
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Storage::StoreDamaged { detail }
            }
            Some(ErrorCode::DiskFull) => Storage::DiskFull { detail },
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                Storage::ReadOnly { detail }
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                Storage::StoreLocked { detail }
            }
            _ => Storage::Failed { detail },
        })
    }
}

impl From<serde_json::Error> for Cause {
    fn from(error: serde_json::Error) -> Self {
        Storage::UnreadableRecord { detail: error.to_string() }.into()
    }
}

impl From<home::Error> for Cause {
    fn from(error: home::Error) -> Self {
        match error {
            home::Error::Unknown => Invalid::NoHome.into(),
            home::Error::Unexpanded(written) => Invalid::UnexpandedVariable { written }.into(),
            home::Error::CannotWrite { path, source } => {
                cannot_write(&path)(source).cause().clone()
            }
        }
    }
}
