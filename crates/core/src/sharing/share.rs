//! Starts and stops sharing a workflow.

use std::path::PathBuf;

use serde::Serialize;
use uuid::Uuid;

use super::sync_write::sync_write;
use super::{context, outbox, snapshot};
use crate::caller::Caller;
use crate::context::used_by;
use crate::db::{Rows, Store};
use crate::model::{
    Action, ContextNames, Refusal, Result, Route, Share, SyncProgress, Workflow, limits,
};
use crate::rules::{refuse_archived, stop_share, workflow_to_read};

impl Share {
    pub(super) fn new(workflow: Uuid, route: Route, person: &str) -> Result<Self> {
        let progress = SyncProgress { route, asks_for_context: true, ..SyncProgress::default() };
        Ok(Self { workflow, person: limits::name(person)?, is_stopped: false, progress })
    }
}

/// What sharing a workflow makes visible.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Publication {
    #[serde(skip)]
    pub workflow: Uuid,
    pub workflow_id: String,
    pub name: String,
    #[serde(skip)]
    pub repository: PathBuf,
    pub tasks: u32,
    pub outputs: u32,
    /// The project's context that its tasks use and the team does not have. It goes out only as far
    /// as the person agrees.
    #[serde(flatten)]
    pub context: ContextNames,
    /// Those of them that would take the place of the team's.
    pub replacing: ContextNames,
    /// Whether `context` starts out chosen. After the first time, the person may only want to resume
    /// or to change the remote, and may have declined some of it.
    pub is_context_proposed: bool,
    /// Where it is shared, or was. Each change made since it was stopped is then published too.
    pub route: Option<Route>,
}

pub(super) fn repository_of(rows: Rows, workflow: &Workflow) -> Result<Option<PathBuf>> {
    Ok(rows.project(workflow.project)?.and_then(|project| project.folder_on_disk()))
}

pub fn publication(store: &Store, caller: &Caller, workflow: &str) -> Result<Publication> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, Some(workflow))?;
        refuse_archived(&workflow)?;
        let repository = repository_of(rows, &workflow)?
            .ok_or_else(|| Refusal::NoRepository { workflow: workflow.label() })?;
        let share = rows.share(workflow.uuid)?;
        let published = match share.as_ref().is_some_and(Share::was_called_off) {
            true => Vec::new(),
            false => rows.shared_items(workflow.uuid)?,
        };
        let (context, replacing) =
            context::unpublished(rows, &workflow, &used_by(rows, &workflow)?, published)?;
        Ok(Publication {
            workflow: workflow.uuid,
            workflow_id: workflow.id(),
            repository,
            tasks: rows.counts(workflow.uuid)?.total(),
            outputs: rows.tasks_with_output(workflow.uuid)?.len() as u32,
            context,
            replacing,
            is_context_proposed: share.is_none(),
            route: share.map(|share| share.progress.route),
            name: workflow.name,
        })
    })
}

/// Nothing leaves the machine before the next sync. Sharing that was stopped goes on from
/// where it was. `agreed` is what the person chose of [`Publication::context`].
pub fn start_sharing(
    store: &mut Store,
    workflow: Uuid,
    route: Route,
    person: &str,
    agreed: &ContextNames,
) -> Result<()> {
    let used =
        store.read(|rows| used_by(rows, &rows.workflow(workflow)?.ok_or(Refusal::NotShared)?))?;
    sync_write(store, workflow, |writer, workflow| {
        let fresh = Share::new(workflow.uuid, route, person)?;
        let route_now = writer.active_share(workflow.uuid)?.map(|share| share.progress.route);
        if route_now.is_none_or(|route| route.remote != fresh.progress.route.remote) {
            writer.file_event(Action::Share);
        }
        let (former, position) = (writer.share(workflow.uuid)?, writer.last_position()?);
        let was_called_off = former.as_ref().is_some_and(Share::was_called_off);
        let mut share = match former {
            Some(Share { mut progress, is_stopped, .. }) => {
                if is_stopped {
                    progress.unshared.end = position + 1;
                }
                let route = fresh.progress.route;
                Share { progress: SyncProgress { route, trouble: None, ..progress }, ..fresh }
            }
            None => {
                let (cursor, unshared) = (position, 0..position + 1);
                Share { progress: SyncProgress { cursor, unshared, ..fresh.progress }, ..fresh }
            }
        };
        outbox::collect(writer, workflow, &mut share)?;
        if was_called_off {
            writer.shared_items(workflow.uuid)?.iter().try_for_each(|it| writer.delete(it))?;
        }
        context::publish_agreed(writer, workflow, agreed)?;
        let published = writer.shared_items(workflow.uuid)?;
        (share.progress.withheld, _) =
            context::unpublished(writer.rows(), workflow, &used, published)?;
        outbox::queue_context(writer)?;
        share.progress.cursor = writer.filed_up_to()?;
        if share.progress.tip.is_none() {
            snapshot::start_over(writer, workflow, &mut share)?;
        }
        writer.save_share(&share)
    })
}

/// For a log with which this copy has no commit in common. The whole workflow is then merged
/// into whatever the remote has, and where the two differ, this copy's text becomes a conflict.
pub fn share_anew(store: &mut Store, workflow: Uuid) -> Result<()> {
    sync_write(store, workflow, |writer, workflow| {
        let mut share = writer.active_share(workflow.uuid)?.ok_or(Refusal::NotShared)?;
        outbox::collect(writer, workflow, &mut share)?;
        snapshot::start_over(writer, workflow, &mut share)?;
        share.progress.starts_anew = true;
        writer.save_share(&share)
    })
}

/// The workflow stays whole, and the remote keeps what it has. Returns its id.
pub fn stop_sharing(store: &mut Store, caller: &Caller, workflow: &str) -> Result<String> {
    let outcome = store.write(caller, Action::StopSharing, |writer| {
        let workflow = workflow_to_read(writer.rows(), caller, Some(workflow))?;
        writer.workflow = workflow.uuid;
        if !writer.share(workflow.uuid)?.ok_or(Refusal::NotShared)?.is_stopped {
            writer.file_event(Action::StopSharing);
        }
        stop_share(writer, workflow.uuid).map(|()| workflow.id())
    });
    Ok(outcome?.value)
}

/// Says in the history that the workflow's log was mended.
pub fn note_repair(store: &mut Store, workflow: Uuid) -> Result<()> {
    sync_write(store, workflow, |writer, _| {
        writer.file_event(Action::RepairLog);
        Ok(())
    })
}
