//! Erases a workflow. Alone among changes, it leaves nothing in the history to undo it by.

use std::path::PathBuf;

use serde::Serialize;
use workflow_base::Home;

use crate::caller::Caller;
use crate::db::{Outcome, Rows, Store, backups_containing, erase_for_good, unsent_positions};
use crate::evidence::Records;
use crate::model::{Refusal, Result, Workflow, short_id};
use crate::rules::{stop_share, workflow_to_read};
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
        backups: backups_containing(store, workflow.uuid),
        name: workflow.name,
    })
}

/// Erases an archived workflow with its history and its patches, from every byte of the store and its index.
/// Its project's context stays. Returns the backups that still hold it.
pub fn erase_workflow(
    store: &mut Store,
    caller: &Caller,
    workflow: &str,
) -> Result<Outcome<Vec<PathBuf>>> {
    let measured =
        store.read(|rows| rows.evidence_only_of(archived(rows, caller, workflow)?.uuid))?;
    let outcome = erase_for_good(store, caller, |writer| {
        let workflow = archived(writer.rows(), caller, workflow)?.uuid;
        stop_share(writer, workflow).map(|()| workflow)
    })?;
    let records = Records::beside(store.folder());
    records.erase(&measured);
    if let Ok(home) = Home::of_user() {
        let _ = std::fs::remove_dir_all(records.run(&home, &short_id(outcome.value)));
    }
    Ok(outcome.map(|workflow| backups_containing(store, workflow)))
}

fn archived(rows: Rows, caller: &Caller, workflow: &str) -> Result<Workflow> {
    let workflow = workflow_to_read(rows, caller, Some(workflow))?;
    if !workflow.archived {
        return Err(Refusal::NotArchived { workflow: workflow.label() }.into());
    }
    Ok(workflow)
}
