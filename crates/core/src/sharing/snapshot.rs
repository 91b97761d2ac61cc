//! The entry that starts a log. It builds the workflow from nothing, so its past stays private.

use serde_json::json;
use uuid::Uuid;

use super::deletions;
use super::record::value_of;
use crate::db::{Record, Rows, Writer};
use crate::model::{Action, Change, Entity, Origin, Pause, Pending, Result, Share, Workflow};
use crate::rules::{Snapshot, pauses_in};

/// Makes it the outbox's only entry. The history must have been collected.
pub(super) fn start_over(
    writer: &mut Writer,
    workflow: &Workflow,
    share: &mut Share,
) -> Result<()> {
    let (rows, uuid) = (writer.rows(), workflow.uuid);
    let tasks: Vec<_> = rows.all_scheduled(uuid)?.into_iter().map(|found| found.task).collect();
    let mut changes = Vec::new();
    add_made(&mut changes, [workflow.clone()])?;
    add_made(&mut changes, rows.groups(uuid)?)?;
    let uuids: Vec<Uuid> = tasks.iter().map(|task| task.uuid).collect();
    add_made(&mut changes, tasks)?;
    add_made(&mut changes, rows.all_dependencies(uuid)?)?;
    uuids.into_iter().try_for_each(|task| add_made(&mut changes, rows.notes(task)?))?;
    add_made(&mut changes, rows.outputs(uuid)?.into_iter().map(|(_, output)| output))?;
    add_made(&mut changes, rows.shared_items(uuid)?)?;
    add_made(&mut changes, rows.conflicts(uuid)?)?;

    rows.drop_from_outbox(uuid, None)?;
    // Whatever was made before it waits with it.
    let snapshot = Pending { position: 0, ..Pending::beside(rows, Action::Share, changes)? };
    rows.add_to_outbox(uuid, &snapshot)?;
    let progress = &mut share.progress;
    progress.letters = progress.letters.max(rows.highest_letter(uuid)?);
    (progress.tip, progress.length, progress.cursor) = (None, 0, writer.filed_up_to()?);
    Ok(())
}

fn add_made<R: Record>(
    changes: &mut Vec<Change>,
    records: impl IntoIterator<Item = R>,
) -> Result<()> {
    for record in records {
        changes.push(Change::between(R::ENTITY, record.uuid(), None, Some(&record))?);
    }
    Ok(())
}

/// Adds what teammates need to know of the past, and this copy reads from its history.
pub(super) fn complete(
    rows: Rows,
    workflow: &Workflow,
    starts_anew: bool,
    Pending { at, changes, .. }: &mut Pending,
) -> Result<()> {
    // Without them, a teammate's reports would count the waits for an answer as work.
    let mut pauses = pauses_in(rows, workflow, &Snapshot::load(rows, workflow)?)?;
    for change in changes.iter_mut().filter(|change| change.entity == Entity::Task) {
        let earlier = pauses.remove(&change.uuid).into_iter().flatten().filter(|it| it.start < *at);
        let pauses: Vec<Pause> = earlier
            .map(|it| Pause { start: Some(it.start), end: Some(it.end.unwrap_or(*at).min(*at)) })
            .collect();
        if let Some(fields) = change.after.as_mut().filter(|_| !pauses.is_empty()) {
            let origin: Option<Origin> =
                serde_json::from_value(value_of(fields, "origin").clone())?;
            fields.insert("origin".into(), json!(Origin { pauses, ..origin.unwrap_or_default() }));
        }
    }
    if starts_anew {
        // After the workflow itself, and before any task that may since have been given their ids.
        let tombstones = deletions::tombstones(rows, workflow.uuid, changes)?;
        let after_workflow = changes.len().min(1);
        changes.splice(after_workflow..after_workflow, tombstones);
    }
    Ok(())
}
