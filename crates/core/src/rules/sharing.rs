//! What any write must know of a shared workflow.

use uuid::Uuid;

use crate::db::Rows;
use crate::model::{Letter, Result, Share};

pub(crate) fn stop_share(rows: &Rows, workflow: Uuid) -> Result<()> {
    let Some(mut share) = rows.active_share(workflow)? else { return Ok(()) };
    share.progress.unshared = rows.last_position()? + 1..i64::MAX;
    if rows.letter(workflow)?.is_none() {
        // Alone, it can take any. Its request stands, should it share again.
        rows.set_letter(workflow, Some(share.progress.letters.next().unwrap_or(Letter::LAST)))?;
    }
    rows.save_share(&Share { is_stopped: true, ..share })
}
