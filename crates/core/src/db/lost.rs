//! A store that was lost must not pass for a new, empty one.

use std::path::Path;

use super::failure::HOW_TO_RESTORE;
use super::parts::{DOUBT, has_content, is_in_use, part};
use super::{backup, guard};
use crate::model::{Cause, Code, Error, Result};

pub(super) fn refuse_lost_store(file: &Path) -> Result<()> {
    let has_left_traces = || {
        backup::has_automatic_backups(file)
            || is_in_use(file)
            || part(file, DOUBT).exists()
            || guard::was_open(file)
    };
    // Asked again, since another process may have made the store meanwhile.
    if has_content(file) || !has_left_traces() || has_content(file) { Ok(()) } else { Err(lost()) }
}

pub(super) fn lost() -> Error {
    let reason = format!(
        "The store is missing or empty, though it was in use. If it was moved, move it back. \
         {HOW_TO_RESTORE} To start afresh instead, move its backups folder and every workflow.db \
         file away, and restart the client."
    );
    Error::new(Code::Storage, reason).because(Cause::StoreMissing)
}
