//! Erases a workflow. Alone among changes, it leaves nothing in the history to undo it by.

use std::path::PathBuf;

use serde::Serialize;

use crate::caller::Caller;
use crate::db::{
    AFTER, BEFORE, Outcome, Rows, Store, empty_log, erase, holding, name_store, refuse_newer,
    rewrite, unsent_positions, wipe_search_index,
};
use crate::model::{Action, Cause, Code, Error, Result, Workflow};
use crate::rules::{stop, workflow_to_read};
use crate::views::{Activity, ChangeKind, activity};

const MOST_UNSENT_NAMED: usize = 10;

/// What a person should know before erasing a workflow.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Erasure {
    pub workflow_id: String,
    pub name: String,
    /// Its remote keeps what was sent.
    pub was_shared: bool,
    /// How many of its changes the remote does not have, and the latest of them.
    pub unsent_count: u32,
    pub unsent: Vec<Activity>,
    /// The files in the data folder that would still hold it.
    pub backups: Vec<PathBuf>,
}

/// It is refused where erasing would be.
pub fn erasure(store: &Store, caller: &Caller, workflow: &str) -> Result<Erasure> {
    let (workflow, own) = store.read(|rows| {
        let workflow = archived(rows, caller, workflow)?;
        Ok((workflow.clone(), unsent_positions(rows, workflow.uuid)?))
    })?;
    let mut unsent = Vec::new();
    for position in own.iter().flatten() {
        unsent.extend(activity(store, &workflow.id(), Some(position + 1), 1)?);
    }
    let own_affairs =
        [ChangeKind::ArchivedWorkflow, ChangeKind::RestoredWorkflow, ChangeKind::LinkedProject];
    unsent.retain(|change| !own_affairs.contains(&change.summary.kind));
    let unsent_count = unsent.len() as u32;
    unsent.truncate(MOST_UNSENT_NAMED);
    Ok(Erasure {
        workflow_id: workflow.id(),
        was_shared: own.is_some(),
        unsent_count,
        unsent,
        backups: holding(&store.file, workflow.uuid),
        name: workflow.name,
    })
}

/// Erases an archived workflow with its history, from every byte of the store and its index.
/// Its project's context stays. Returns the backups that still hold it.
pub fn purge_workflow(
    store: &mut Store,
    caller: &Caller,
    workflow: &str,
) -> Result<Outcome<Vec<PathBuf>>> {
    store.read(|rows| archived(rows, caller, workflow))?;
    // A program that would keep the text from being overwritten is met before anything is lost.
    empty_log(&mut store.connection).map_err(|error| name_store(error, &store.file))?;

    store.connection.execute_batch(BEFORE)?;
    let outcome = store.write(caller, Action::PurgeWorkflow, |writer| {
        refuse_newer(writer.connection)?;
        let workflow = archived(writer.rows(), caller, workflow)?.uuid;
        writer.workflow = workflow;
        writer.append_past_every_entry()?;
        stop(writer, workflow)?;
        erase(writer, workflow)?;
        rewrite(writer.rows()).map(|()| workflow)
    });
    store.connection.execute_batch(AFTER)?;
    let outcome = outcome?;

    let index = wipe_search_index(store);
    empty_log(&mut store.connection).and(index).map_err(|error| {
        let reason = format!(
            "The workflow is erased, but its text is not yet overwritten in the store's files. \
             That is made up for when another is erased. {error}"
        );
        name_store(Error::new(Code::Storage, reason), &store.file)
    })?;
    Ok(outcome.map(|workflow| holding(&store.file, workflow)))
}

fn archived(rows: Rows, caller: &Caller, workflow: &str) -> Result<Workflow> {
    let workflow = workflow_to_read(rows, caller, Some(workflow))?;
    if !workflow.archived {
        let reason = format!("{} is not archived. Archive it first.", workflow.label());
        return Err(Error::new(Code::Conflict, reason).because(Cause::NotArchived));
    }
    Ok(workflow)
}
