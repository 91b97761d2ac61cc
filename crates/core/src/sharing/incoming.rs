//! Applies the entries that a remote has, to rows that hold nothing of the outbox.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::check::{check, check_times, is_in_reach, require};
use super::links::Relinks;
use super::record::{Key, get, overlaid, put, shared_fields, value_of};
use super::wire::{self, LogHeader, Operation, OperationKind};
use super::workers;
use crate::db::{Provenance, Writer};
use crate::model::{
    Actor, Change, Entity, Fields, GroupId, Letter, LogRule, Result, Share, TaskId, limits,
};

/// What the team did since this copy's tip.
#[derive(Default)]
pub(super) struct Incoming {
    /// Each entry's changes. One of this copy's own has no provenance.
    pub entries: Vec<(Option<Provenance>, Vec<Change>)>,
    /// Of every entry, so also of those in the outbox that were on the remote already.
    pub ids: HashSet<Uuid>,
    /// What was removed, as it last was.
    pub gone: HashMap<Key, Fields>,
    /// Who last changed each record.
    pub authors: HashMap<Key, String>,
    pub touched: Relinks,
}

impl Incoming {
    /// `outbox` holds the UUIDs of this copy's pending entries.
    pub(super) fn apply(
        &mut self,
        writer: &mut Writer,
        share: &mut Share,
        outbox: &HashSet<Uuid>,
        header: &LogHeader,
        entries: Vec<wire::LogEntry>,
    ) -> Result<()> {
        require(header.workflow == share.workflow, LogRule::OneWorkflow)?;
        require(header.number == share.progress.length + 1, LogRule::NextCommit)?;
        require(header.letters <= Letter::LAST, LogRule::Letters)?;
        require(limits::name(&header.person)? == header.person, LogRule::CommitPerson)?;
        for wire::LogEntry { id, at, action, by, changes } in entries {
            check_times([at])?;
            let is_own = outbox.contains(&id);
            for operation in changes {
                let author = (!is_own).then_some(header.person.as_str());
                self.operate(writer, share, operation, author)?;
            }
            let actor = by.as_ref().and_then(|by| by.client.clone());
            let provenance = Provenance {
                uuid: id,
                at,
                // A repair publishes again what others did.
                person: by.as_ref().map_or(&header.person, |by| &by.person).clone(),
                actor: actor.map_or(Actor::Person, Actor::Agent),
                handle: by.map_or(Ok(None), |by| workers::adopt(writer, &share.person, by))?,
                action: wire::told_action(action),
            };
            self.ids.insert(id);
            self.entries.push(((!is_own).then_some(provenance), writer.take_changes()));
        }
        Ok(())
    }

    /// `author` is `None` for this copy's own entry.
    fn operate(
        &mut self,
        writer: &mut Writer,
        share: &mut Share,
        mut operation: Operation,
        author: Option<&str>,
    ) -> Result<()> {
        let (key, shared) = (operation.key(), shared_fields(operation.entity));
        let is_known = operation.fields.keys().all(|name| shared.contains(&name.as_str()));
        require(is_known, LogRule::KnownFields)?;
        workers::adopt_in(writer, &share.person, &mut operation)?;
        let now = get(writer, key)?;
        let then = match (operation.verb, &now) {
            (OperationKind::Make, _) => Some(overlaid(Fields::new(), &operation.fields)),
            (OperationKind::Edit, Some(now)) => Some(overlaid(now.clone(), &operation.fields)),
            (OperationKind::Remove, Some(_)) => None,
            (_, None) => return require(false, LogRule::RecordExists),
        };
        check(writer, key, now.as_ref(), then.as_ref())?;
        self.touched.note(key, now.as_ref(), then.as_ref());
        if let (None, Some(made)) = (&now, &then) {
            heed_id(writer, share, key.entity, made, author.is_none())?;
        }
        match (author, now, &then) {
            (Some(_), Some(now), None) => drop(self.gone.insert(key, now)),
            _ => drop(self.gone.remove(&key)),
        }
        self.authors.extend(author.map(|author| (key, author.to_owned())));
        put(writer, key, then)
    }
}

/// An id with this copy's letter that it did not give out comes from a twin: the store was copied
/// or restored. It then counts on from there, and asks for a letter of its own.
fn heed_id(
    writer: &mut Writer,
    share: &mut Share,
    entity: Entity,
    made: &Fields,
    is_own: bool,
) -> Result<()> {
    let id = value_of(made, "id").as_str().unwrap_or_default();
    let (letter, task, group) = match (entity, TaskId::parse(id), GroupId::parse(id)) {
        (Entity::Task, Some(id), _) => (id.letter(), id.number(), 0),
        (Entity::Group, _, Some(id)) => (id.letter(), 0, id.number()),
        _ => return Ok(()),
    };
    share.progress.letters = share.progress.letters.max(letter);
    if !is_own && writer.letter(share.workflow)? == Some(letter) {
        let (last_task, last_group) = writer.counters(share.workflow)?;
        // A teammate who undoes a deletion brings back an id that this copy did give out.
        let is_held = task <= last_task && group <= last_group;
        if is_in_reach(task, last_task) && is_in_reach(group, last_group) {
            writer.raise_counters(share.workflow, task, group)?;
        }
        if !is_held {
            share.progress.letter_request.get_or_insert_with(Uuid::new_v4);
        }
    }
    Ok(())
}
