//! A write on behalf of a sync.

use uuid::Uuid;

use crate::caller::Caller;
use crate::db::{Store, Writer};
use crate::model::{Action, Refusal, Result, Workflow};

pub(super) fn sync_write<T>(
    store: &mut Store,
    workflow: Uuid,
    change: impl FnOnce(&mut Writer, &Workflow) -> Result<T> + Send,
) -> Result<T> {
    let outcome = store.write(&Caller::person(None), Action::Merge, |writer| {
        writer.workflow = workflow;
        let workflow = writer.workflow(workflow)?.ok_or(Refusal::NotShared)?;
        change(writer, &workflow)
    });
    Ok(outcome?.value)
}
