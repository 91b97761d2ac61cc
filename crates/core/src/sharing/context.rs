//! The context that is published with a workflow: what a person may agree to, and what the project
//! gets from the team. What is saved through the workflow goes out by way of `mirror`.

use std::collections::{BTreeMap, HashSet};

use uuid::Uuid;

use super::sync_write::sync_write;
use crate::caller::Caller;
use crate::context::{Outlined, Sources, save_outlines, stored_summary};
use crate::db::{Rows, Store, Writer};
use crate::model::{Body, ContextNames, Item, Kind, Result, SharedItem, Workflow};
use crate::project::Disk;

impl SharedItem {
    /// Puts it in the place of whatever the workflow has under its name.
    pub(super) fn publish(&self, writer: &mut Writer) -> Result<()> {
        writer.put(writer.shared_item(self.uuid)?.as_ref(), self)
    }
}

/// The project's items that are `used` by the workflow and that `published` lacks or has in other words;
/// and then the latter alone.
pub(super) fn unpublished(
    rows: Rows,
    workflow: &Workflow,
    used: &HashSet<Uuid>,
    published: Vec<SharedItem>,
) -> Result<(ContextNames, ContextNames)> {
    let published: BTreeMap<_, _> = published.into_iter().map(|item| (item.uuid, item)).collect();
    let (mut new, mut differing) = (Vec::new(), ContextNames::default());
    for item in rows.context_items(workflow.context_owner())? {
        let Some(own) = SharedItem::of(workflow, &item) else { continue };
        match published.get(&own.uuid) {
            None => new.extend(used.contains(&item.uuid).then_some(item)),
            Some(theirs) if own.adds_to(theirs) => differing.add(item),
            Some(_) => {}
        }
    }
    let mut all = differing.clone();
    new.into_iter().for_each(|item| all.add(item));
    Ok((all, differing))
}

pub(super) fn publish_agreed(
    writer: &mut Writer,
    workflow: &Workflow,
    ContextNames { files, tables, standards }: &ContextNames,
) -> Result<()> {
    for (kind, names) in [(Kind::File, files), (Kind::Table, tables), (Kind::Standard, standards)] {
        for name in names {
            let own = writer.context_item(workflow.context_owner(), kind, name)?;
            if let Some(item) = own.and_then(|own| SharedItem::of(workflow, &own)) {
                item.publish(writer)?;
            }
        }
    }
    Ok(())
}

/// Gives the project what a merge made of the items that were `former`. The project's own
/// words are never replaced.
pub(super) fn follow(
    writer: &mut Writer,
    workflow: &Workflow,
    former: Vec<SharedItem>,
) -> Result<()> {
    let mut pairs: BTreeMap<Uuid, [Option<SharedItem>; 2]> = BTreeMap::new();
    for (side, items) in [former, writer.shared_items(workflow.uuid)?].into_iter().enumerate() {
        for item in items {
            let pair = pairs.entry(item.uuid).or_default();
            pair[side] = Some(item);
        }
    }
    for [was, is] in pairs.into_values().filter(|[was, is]| was != is) {
        let Some(SharedItem { name, body, .. }) = was.as_ref().or(is.as_ref()) else { continue };
        let own = writer.context_item(workflow.context_owner(), body.kind(), name)?;
        let written = own.as_ref().and_then(|own| SharedItem::of(workflow, own));
        if written.as_ref().is_some_and(|own| was.as_ref().is_none_or(|was| own.adds_to(was))) {
            continue;
        }
        match is {
            Some(is) => save_in_project(writer, workflow, is.name, is.body)?,
            None => {
                own.iter().filter(|_| written.is_some()).try_for_each(|own| writer.delete(own))?
            }
        }
    }
    Ok(())
}

/// Gives the project the team's item for each that was `removed` from it, but not for the team.
pub(super) fn uncover(
    writer: &mut Writer,
    workflow: &Workflow,
    removed: Vec<SharedItem>,
) -> Result<()> {
    for own in removed {
        let Some(SharedItem { name, body, .. }) = writer.shared_item(own.uuid)? else { continue };
        if writer.context_item(workflow.context_owner(), body.kind(), &name)?.is_none() {
            save_in_project(writer, workflow, name, body)?;
        }
    }
    let changes = writer.take_changes();
    writer.file(changes, None);
    Ok(())
}

pub(super) fn save_in_project(
    writer: &mut Writer,
    workflow: &Workflow,
    name: String,
    body: Body,
) -> Result<()> {
    let owner = workflow.context_owner();
    let own = writer.context_item(owner, body.kind(), &name)?;
    writer.put(own.as_ref(), &Item::over(own.as_ref(), owner, name, body))
}

/// Holds the summaries that teammates have sent against this machine's files. Until then each use
/// of one reads its file.
pub(super) fn settle_summaries(store: &mut Store, workflow: Uuid) -> Result<()> {
    let settled = store.read(|rows| {
        let Some(workflow) = rows.workflow(workflow)? else { return Ok(Vec::new()) };
        let sources = Sources::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)?;
        let settle = |item: Item| {
            let theirs = stored_summary(&item).filter(|it| it.stamp.is_none())?;
            let summary = sources.settled(&item.name, theirs)?;
            Some(Outlined::new(&workflow, item.name.clone(), Some(item), summary))
        };
        let mut settled = Vec::new();
        for SharedItem { name, body, .. } in rows.shared_items(workflow.uuid)? {
            let own = rows.context_item(workflow.context_owner(), body.kind(), &name)?;
            let is_theirs = |own: &Item| own.body.portable(&name).as_ref() == Some(&body);
            settled.extend(own.filter(is_theirs).and_then(settle));
        }
        Ok(settled)
    })?;
    if settled.is_empty() {
        return Ok(());
    }
    sync_write(store, workflow, |writer, workflow| save_outlines(writer, workflow, settled))
        .map(drop)
}
