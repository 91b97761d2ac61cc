//! Publishes the context that is saved through a shared workflow. What is done to a project's
//! context through any other workflow stays in this store.

use std::collections::{BTreeMap, HashMap};

use super::outbox::queue_context;
use super::record::{Key, get, overlaid, put, value_of};
use crate::context::inherits_privacy;
use crate::db::{Rows, Writer};
use crate::model::{
    Action, Actor, Body, Change, Entity, Entry, Fields, Item, Pending, Result, Share, SharedItem,
    Workflow, fields_of, record_from,
};

/// What an entry may do to the published context.
#[derive(Clone, Copy, PartialEq)]
enum ContextEffect {
    /// Someone wrote it for the team.
    Publish,
    /// The window lists private items among the team's, so an edit there is no choice to share one.
    PublishIfNew,
    /// It keeps up or removes what the team has already, and publishes no further item.
    Update,
    /// As `Update`, but what it brings back may be private words from before.
    Revert,
}

/// One item, before and after an entry.
type Edit = [Option<SharedItem>; 2];

pub(super) struct Mirror<'a> {
    workflow: &'a Workflow,
    share: &'a Share,
    /// By the position of their entry.
    edits: HashMap<i64, Vec<Edit>>,
    /// All that it has done to the published context.
    pub changes: Vec<Change>,
}

impl<'a> Mirror<'a> {
    /// `entries` run up to the end of the history, whose edits hold only the fields that differ.
    pub(super) fn over(
        rows: Rows,
        workflow: &'a Workflow,
        share: &'a Share,
        entries: &[Entry],
    ) -> Result<Self> {
        let (mut items, mut edits) = (HashMap::new(), HashMap::<i64, Vec<Edit>>::new());
        for entry in entries.iter().rev() {
            let of_context = entry.changes.iter().filter(|it| it.entity == Entity::ContextItem);
            for Change { uuid, before, after, .. } in of_context.rev() {
                let later = match items.remove(uuid) {
                    Some(fields) => fields,
                    None => {
                        rows.context_item_with_uuid(*uuid)?.map(|it| fields_of(&it)).transpose()?
                    }
                };
                let sides = [before, after].map(|side| {
                    side.as_ref().map(|side| overlaid(later.clone().unwrap_or_default(), side))
                });
                items.insert(*uuid, sides[0].clone());
                let shared = |fields: Option<Fields>| {
                    SharedItem::of(workflow, &record_from::<Item>(*uuid, fields?).ok()?)
                };
                edits.entry(entry.position).or_default().push(sides.map(shared));
            }
        }
        Ok(Self { workflow, share, edits, changes: Vec::new() })
    }

    /// The project's items that the entries removed or renamed, as they were.
    pub(super) fn removed(&self) -> Vec<SharedItem> {
        let gone = self.edits.values().flatten().filter_map(|[was, is]| {
            was.as_ref().filter(|was| is.as_ref().is_none_or(|is| is.uuid != was.uuid))
        });
        gone.cloned().collect()
    }

    /// Entries must come in order. Returns what this one did to the published context.
    pub(super) fn apply(&mut self, writer: &mut Writer, entry: &Entry) -> Result<Vec<Change>> {
        let Some(edits) = self.edits.remove(&entry.position) else { return Ok(Vec::new()) };
        let Some(effect) = self.effect_of(writer.rows(), entry)? else { return Ok(Vec::new()) };
        for [was, is] in edits.into_iter().rev().filter(|[was, is]| was != is) {
            let published = was.as_ref().map(|was| writer.shared_item(was.uuid)).transpose()?;
            // The item may be the project's own, under a name that the team has too.
            let published = published
                .flatten()
                .filter(|theirs| was.as_ref().is_some_and(|was| !was.adds_to(theirs)));
            let next = match (effect, is) {
                (_, None) => None,
                (ContextEffect::Publish, Some(is))
                    if was.as_ref().is_none_or(|was| {
                        is.adds_to(was) && !inherits_privacy(self.share, &is, was)
                    }) =>
                {
                    Some(is)
                }
                (ContextEffect::PublishIfNew, Some(is)) if was.is_none() => Some(is),
                (ContextEffect::Revert, Some(is)) if was.is_none() || published.is_some() => {
                    self.without_private_words(writer.rows(), is, published.as_ref())?
                }
                (_, is) => is.filter(|_| published.is_some()),
            };
            let is_gone = |old: &SharedItem| next.as_ref().is_none_or(|new| new.uuid != old.uuid);
            published.filter(is_gone).iter().try_for_each(|old| writer.delete(old))?;
            next.iter().try_for_each(|next| next.publish(writer))?;
        }
        let changes = writer.take_changes();
        self.changes.extend(changes.iter().cloned());
        Ok(changes)
    }

    fn effect_of(&self, rows: Rows, entry: &Entry) -> Result<Option<ContextEffect>> {
        // Linking a workflow to a project moves context about, and nobody has written any.
        let is_linking = |it: &Change| it.entity == Entity::Project || it.touches("project");
        if !self.is_for_team(rows, entry)? || entry.changes.iter().any(is_linking) {
            return Ok(None);
        }
        let (action, actor) = match entry.reverts.filter(|_| entry.action == Action::Redo) {
            Some(position) => match rows.entry_at(position)? {
                Some(it) if self.is_for_team(rows, &it)? => (it.action, it.actor),
                _ => return Ok(Some(ContextEffect::Revert)),
            },
            None => (entry.action, entry.actor.clone()),
        };
        Ok(Some(match action {
            Action::Undo => ContextEffect::Revert,
            _ if entry.workflow != self.workflow.uuid => ContextEffect::Update,
            Action::SaveContext if actor == Actor::Person => ContextEffect::PublishIfNew,
            Action::SaveContext | Action::SettleConflict => ContextEffect::Publish,
            _ => ContextEffect::Update,
        }))
    }

    /// Another workflow on the same remote has the same readers, and an item that both have must
    /// not drift apart.
    fn is_for_team(&self, rows: Rows, entry: &Entry) -> Result<bool> {
        let own = &self.share.progress;
        if entry.workflow == self.workflow.uuid {
            return Ok(!own.unshared.contains(&entry.position));
        }
        Ok(rows.share(entry.workflow)?.is_some_and(|Share { is_stopped, progress, .. }| {
            !is_stopped
                && progress.route.remote == own.route.remote
                && entry.position >= progress.unshared.end
        }))
    }

    /// `restored` if the team has had it. Otherwise what the team had before `published`.
    fn without_private_words(
        &self,
        rows: Rows,
        restored: SharedItem,
        published: Option<&SharedItem>,
    ) -> Result<Option<SharedItem>> {
        let last_saving = |item: &SharedItem| -> Result<Option<Change>> {
            let mut changes = rows.changes_to(self.workflow.uuid, item.uuid)?;
            changes.extend(self.changes.iter().filter(|it| it.uuid == item.uuid).cloned());
            Ok(changes.into_iter().rfind(|it| body_in(&it.after).as_ref() == Some(&item.body)))
        };
        if last_saving(&restored)?.is_some() {
            return Ok(Some(restored));
        }
        let Some(published) = published else { return Ok(None) };
        let earlier = last_saving(published)?.and_then(|change| body_in(&change.before));
        Ok(earlier.map(|body| SharedItem { body, ..published.clone() }))
    }
}

fn body_in(fields: &Option<Fields>) -> Option<Body> {
    serde_json::from_value(value_of(fields.as_ref()?, "body").clone()).ok()
}

/// Stores of format 6 queued any context that a workflow used. This takes out of the outbox what
/// was not saved through the workflow. The project keeps it.
pub(super) fn withdraw_unasked(writer: &mut Writer, workflow: &Workflow) -> Result<()> {
    let (mut outbox, mut queued) = (writer.outbox(workflow.uuid)?, BTreeMap::new());
    // Those at position 0 were listed when it was shared, or have been on the remote.
    let is_mirrored = |it: &&mut Pending| it.action == Action::SaveContext && it.position > 0;
    for entry in outbox.iter_mut().rev().filter(is_mirrored) {
        let mirrored: Vec<Change> =
            entry.changes.extract_if(.., |it| it.entity == Entity::SharedItem).collect();
        for change in mirrored.into_iter().rev() {
            queued.entry(change.uuid).or_insert(writer.shared_item(change.uuid)?);
            let key = Key::of(&change);
            let now = get(writer, key)?.unwrap_or_default();
            put(writer, key, change.before.map(|before| overlaid(now, &before)))?;
        }
    }
    let withdrawn = writer.take_changes();
    writer.file(withdrawn, None);
    writer.drop_from_outbox(workflow.uuid, None)?;
    outbox.iter().try_for_each(|entry| writer.add_to_outbox(workflow.uuid, entry))?;

    for item in queued.into_values().flatten() {
        let own = writer.context_item(workflow.context_owner(), item.body.kind(), &item.name)?;
        let Some(own) = own else { continue };
        let Some(entry) = writer.last_entry_naming(workflow.uuid, own.uuid)? else { continue };
        let saves_it = |change: &Change| {
            let body = body_in(&change.after).and_then(|body| body.portable(&item.name));
            change.uuid == own.uuid && body.as_ref() == Some(&item.body)
        };
        if entry.action == Action::SaveContext && entry.changes.iter().any(saves_it) {
            item.publish(writer)?;
        }
    }
    queue_context(writer)
}
