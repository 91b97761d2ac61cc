//! Keeps the context that is published with a workflow in step with its project's.
//!
//! An item that a project has in other words than the team stays the project's own: it is neither
//! overwritten nor published.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::outbox::agent_of;
use super::record::overlaid;
use crate::Result;
use crate::context::{Body, Item, Kind, used_by};
use crate::history::{Change, Entity, Entry, fields_of, record_from};
use crate::plan::{Task, Workflow};
use crate::store::{Rows, Writer};

/// A change to one of these can make a task use more context.
const SUBJECT_FIELDS: [&str; 5] = ["name", "description", "acceptance", "files", "type"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SharedItem {
    pub uuid: Uuid,
    pub workflow: Uuid,
    pub name: String,
    pub body: Body,
}

impl SharedItem {
    pub(super) fn new(workflow: Uuid, name: String, body: Body) -> Self {
        Self { uuid: uuid_for(workflow, body.kind(), &name), workflow, name, body }
    }

    fn of(workflow: Uuid, item: &Item) -> Option<Self> {
        Some(Self::new(workflow, item.name.clone(), item.body.portable(&item.name)?))
    }
}

/// Two people who describe one file make one record.
fn uuid_for(workflow: Uuid, kind: Kind, name: &str) -> Uuid {
    let hash = Sha256::digest(format!("{workflow} {} {name}", kind.as_str()));
    Uuid::from_slice(&hash[..16]).unwrap_or_default()
}

/// Each item as it was and as it is.
#[derive(Default)]
struct Pairs(BTreeMap<Uuid, [Option<SharedItem>; 2]>);

impl Pairs {
    fn add<I: IntoIterator<Item = SharedItem>>(&mut self, was: I, is: I) {
        for (side, items) in [was, is].into_iter().enumerate() {
            for item in items {
                let pair = self.0.entry(item.uuid).or_default();
                pair[side] = Some(item);
            }
        }
    }

    fn changed(self) -> impl Iterator<Item = (Uuid, [Option<SharedItem>; 2])> {
        self.0.into_iter().filter(|(_, [was, is])| was != is)
    }
}

fn all_tasks(rows: Rows, workflow: Uuid) -> Result<Vec<Task>> {
    Ok(rows.all_scheduled(workflow)?.into_iter().map(|scheduled| scheduled.task).collect())
}

/// What is yet to be published of `items`, for `tasks` or else for all.
fn due(
    rows: Rows,
    workflow: Uuid,
    tasks: Option<Vec<Task>>,
    items: Vec<Item>,
) -> Result<Vec<SharedItem>> {
    let mut unshared = Vec::new();
    for item in items {
        if let Some(shared) = SharedItem::of(workflow, &item)
            && rows.shared_item(shared.uuid)?.is_none()
        {
            unshared.push(item);
        }
    }
    if unshared.is_empty() {
        return Ok(Vec::new());
    }
    let tasks = tasks.map_or_else(|| all_tasks(rows, workflow), Ok)?;
    let used = used_by(rows, &tasks, unshared)?;
    Ok(used.iter().filter_map(|item| SharedItem::of(workflow, item)).collect())
}

pub(super) fn all_due(rows: Rows, workflow: &Workflow) -> Result<Vec<SharedItem>> {
    due(rows, workflow.uuid, None, rows.context_items(workflow.context_owner())?)
}

/// Publishes what `entries`, this store's own, did to the context or made the workflow use.
/// Returns the agent that last changed each item, where one did.
pub(super) fn mirror(
    writer: &mut Writer,
    workflow: &Workflow,
    entries: &[Entry],
) -> Result<HashMap<Uuid, String>> {
    let rows = writer.rows();
    let mut by_item: BTreeMap<Uuid, (Vec<&Change>, Option<String>)> = BTreeMap::new();
    for entry in entries {
        for change in entry.changes.iter().filter(|change| change.entity == Entity::ContextItem) {
            let (changes, agent) = by_item.entry(change.uuid).or_default();
            changes.push(change);
            *agent = agent_of(entry);
        }
    }
    let portable = |item: &Item| {
        SharedItem::of(workflow.uuid, item).filter(|_| item.owner == workflow.context_owner())
    };
    let (mut pairs, mut written, mut authors) = (Pairs::default(), Vec::new(), HashMap::new());
    for (uuid, (changes, agent)) in by_item {
        let now = rows.context_item_with_uuid(uuid)?;
        let was = as_before(uuid, &changes, now.as_ref())?.as_ref().and_then(portable);
        let is = now.as_ref().and_then(portable);
        written.extend(now.filter(|_| is.is_some() && was != is));
        authors.extend(is.as_ref().or(was.as_ref()).map(|item| item.uuid).zip(agent));
        pairs.add(was, is);
    }
    for (uuid, [was, is]) in pairs.changed() {
        let Some(shared) = rows.shared_item(uuid)? else { continue };
        if was.is_none_or(|was| was == shared) {
            match is {
                Some(is) => writer.update(&shared, &is)?,
                None => writer.delete(&shared)?,
            }
        }
    }
    due(rows, workflow.uuid, None, written)?.iter().try_for_each(|item| writer.insert(item))?;

    let tasks = reworded_tasks(rows, workflow.uuid, entries)?;
    if !tasks.is_empty() {
        let items = rows.context_items(workflow.context_owner())?;
        let used = due(rows, workflow.uuid, Some(tasks), items)?;
        used.iter().try_for_each(|item| writer.insert(item))?;
    }
    Ok(authors)
}

fn as_before(uuid: Uuid, changes: &[&Change], now: Option<&Item>) -> Result<Option<Item>> {
    let mut fields = now.map(fields_of).transpose()?;
    for change in changes.iter().rev() {
        fields = change.before.as_ref().map(|before| overlaid(fields.unwrap_or_default(), before));
    }
    // Another shared workflow's merge may have removed it since.
    Ok(fields.and_then(|fields| record_from(uuid, fields).ok()))
}

fn reworded_tasks(rows: Rows, workflow: Uuid, entries: &[Entry]) -> Result<Vec<Task>> {
    let own = entries.iter().filter(|entry| entry.workflow == workflow);
    let reworded = own.flat_map(|entry| &entry.changes).filter(|change| match change.entity {
        Entity::Task => SUBJECT_FIELDS.iter().any(|field| change.touches(field)),
        Entity::Output => change.touches("created_files") || change.touches("modified_files"),
        _ => false,
    });
    let tasks: HashSet<Uuid> = reworded.map(|change| change.uuid).collect();
    tasks.into_iter().filter_map(|task| rows.task_if_present(task).transpose()).collect()
}

/// Gives the project what a merge made of the items that were `former`.
pub(super) fn follow(
    writer: &mut Writer,
    workflow: &Workflow,
    former: Vec<SharedItem>,
) -> Result<()> {
    let mut pairs = Pairs::default();
    pairs.add(former, writer.shared_items(workflow.uuid)?);
    for (_, [was, is]) in pairs.changed() {
        let Some(SharedItem { name, body, .. }) = was.as_ref().or(is.as_ref()) else { continue };
        let own = writer.context_item(workflow.context_owner(), body.kind(), name)?;
        if own.as_ref().and_then(|own| SharedItem::of(workflow.uuid, own)) == was {
            match is {
                Some(is) => save_in_project(writer, workflow, is.name, is.body)?,
                None => own.iter().try_for_each(|own| writer.delete(own))?,
            }
        }
    }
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
    let body = body.settled_in(writer.rows(), workflow, &name)?;
    writer.put(own.as_ref(), &Item::over(own.as_ref(), owner, name, body))
}
