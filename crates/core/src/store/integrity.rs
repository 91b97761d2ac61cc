//! Reads every page of a store, to find damage that everyday queries pass by.

use std::path::Path;

use rusqlite::ffi;

use super::columns::first_column;
use super::{Store, name_store};
use crate::Result;

impl Store {
    /// False where no store was ever made, and none is made. A damaged one is an error.
    pub fn check(folder: &Path) -> Result<bool> {
        let Some(store) = Self::open_if_made(folder)? else { return Ok(false) };
        let damaged = || rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), None);
        store
            .is_intact()
            .and_then(|is_intact| if is_intact { Ok(true) } else { Err(damaged().into()) })
            .map_err(|error| name_store(error, &folder.join(Self::FILE_NAME)))
    }

    pub(super) fn is_intact(&self) -> Result<bool> {
        let verdict: String =
            self.connection.query_row("PRAGMA integrity_check", [], first_column)?;
        Ok(verdict == "ok")
    }
}
