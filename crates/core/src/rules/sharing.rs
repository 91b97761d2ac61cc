//! What any write must know of a shared workflow.

use uuid::Uuid;

use crate::caller::Caller;
use crate::db::{Rows, Store, Writer};
use crate::model::{Action, Letter, Refusal, Result, Share, Workflow};

pub(crate) fn stop(rows: &Rows, workflow: Uuid) -> Result<()> {
    let Some(mut share) = rows.active_share(workflow)? else { return Ok(()) };
    share.progress.unshared = rows.last_position()? + 1..i64::MAX;
    if rows.letter(workflow)?.is_none() {
        // Alone, it can take any. Its request stands, should it share again.
        rows.set_letter(workflow, Some(share.progress.letters.next().unwrap_or(Letter::LAST)))?;
    }
    rows.save_share(&Share { is_stopped: true, ..share })
}

/// A write on behalf of a sync.
pub(crate) fn merging<T>(
    store: &mut Store,
    workflow: Uuid,
    change: impl FnOnce(&mut Writer, &Workflow) -> Result<T>,
) -> Result<T> {
    let outcome = store.write(&Caller::person(None), Action::Merge, |writer| {
        writer.workflow = workflow;
        let workflow = writer.workflow(workflow)?.ok_or(Refusal::NotShared)?;
        change(writer, &workflow)
    });
    Ok(outcome?.value)
}
