//! Reads every page of a store, to find damage that everyday queries pass by.

use std::path::Path;

use rusqlite::Connection;

use super::failure;
use super::store::{Store, name_store};
use crate::db::first_column;
use crate::model::Result;

/// False where no store was ever made, and none is made. A damaged one is an error.
pub fn check_store(folder: &Path) -> Result<bool> {
    let Some(store) = Store::open_if_made(folder)? else { return Ok(false) };
    let checked = refuse_damage(&store.connection);
    checked.map(|()| true).map_err(|error| name_store(error, &store.file))
}

pub(crate) fn refuse_damage(connection: &Connection) -> Result<()> {
    let verdict: String = connection.query_row("PRAGMA integrity_check", [], first_column)?;
    if verdict == "ok" { Ok(()) } else { Err(failure::damaged()) }
}
