//! Finds damage that everyday queries pass by, and a store that was lost.

use std::path::Path;

use rusqlite::Connection;

use super::parts::{DOUBT, has_content, is_in_use, part};
use super::store::{Store, name_store};
use super::{backup, failure, guard};
use crate::db::first_column;
use crate::model::{Result, Storage};

/// Reads every page. False where no store was ever made, and none is made. Damage is an error.
pub fn check_store(folder: &Path) -> Result<bool> {
    let Some(store) = Store::open_if_made(folder)? else { return Ok(false) };
    let checked = refuse_damage(&store.connection);
    checked.map(|()| true).map_err(|error| name_store(error, &store.file))
}

pub(crate) fn refuse_damage(connection: &Connection) -> Result<()> {
    let verdict: String = connection.query_row("PRAGMA integrity_check", [], first_column)?;
    if verdict == "ok" { Ok(()) } else { Err(failure::damaged()) }
}

/// A store that was lost must not pass for a new, empty one.
pub(super) fn refuse_lost_store(file: &Path) -> Result<()> {
    let has_left_traces = || {
        backup::has_automatic_backups(file)
            || is_in_use(file)
            || part(file, DOUBT).exists()
            || guard::was_open(file)
    };
    // Asked again, since another process may have made the store meanwhile.
    if has_content(file) || !has_left_traces() || has_content(file) {
        Ok(())
    } else {
        Err(name_store(Storage::StoreMissing.into(), file))
    }
}
