//! Gathers what a replay could not keep. Only when it is over do these become conflicts, since a
//! later edit of the same copy may replace what an earlier one lost.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use uuid::Uuid;

use super::record::{Key, get, overlaid, value_of};
use crate::db::Writer;
use crate::model::limits::TEXT_BYTES;
use crate::model::{Conflict, ConflictKind, Entity, Fields, Result, TaskId, append_paragraph};

/// A record, a kind, the field where each has its own, and the teammate if the loss is theirs.
type LossKey = (Key, ConflictKind, &'static str, Option<String>);

#[derive(Default)]
pub(super) struct Losses {
    lost: BTreeMap<LossKey, Fields>,
    /// What a field was before this copy's first overruled edit of it.
    bases: HashMap<(Key, &'static str), Value>,
    /// Records as they were last seen, to name those that are gone.
    last_seen: HashMap<Key, (Option<TaskId>, String)>,
    /// The teammate whose entry is being replayed, as happens in a repair.
    pub replaying: Option<String>,
    /// What `replaying` was at the last change of each field, and under "" of each record.
    authors: HashMap<(Key, &'static str), Option<String>>,
}

fn naming(entity: Entity, fields: &Fields) -> (Option<TaskId>, String) {
    let text = |name| value_of(fields, name).as_str();
    let id = text("id").filter(|_| entity == Entity::Task).and_then(TaskId::parse);
    (id, text("name").unwrap_or_default().to_owned())
}

impl Losses {
    pub(super) fn see(&mut self, key: Key, fields: &Fields) {
        if fields.contains_key("name") {
            self.last_seen.insert(key, naming(key.entity, fields));
        }
    }

    pub(super) fn note_author(&mut self, key: Key, field: &'static str) {
        self.authors.insert((key, field), self.replaying.clone());
    }

    pub(super) fn add(&mut self, kind: ConflictKind, key: Key, field: &'static str, lost: Value) {
        self.lost.insert((key, kind, field, None), Fields::from_iter([(field.to_owned(), lost)]));
    }

    /// An edit of one field from `was` to `mine` was kept or, if `is_lost`, overruled.
    pub(super) fn edited(
        &mut self,
        key: Key,
        field: &'static str,
        [was, mine]: [&Value; 2],
        is_lost: bool,
    ) {
        self.lost.remove(&(key, ConflictKind::Field, field, None));
        self.note_author(key, field);
        if !is_lost {
            self.bases.remove(&(key, field));
        } else if self.bases.entry((key, field)).or_insert_with(|| was.clone()) != mine {
            self.add(ConflictKind::Field, key, field, mine.clone());
        }
    }

    /// `whose` is `None` for this copy's own edit.
    pub(super) fn deleted(&mut self, key: Key, whose: Option<String>, lost: &Fields) {
        if !lost.is_empty() {
            let kept = self.lost.entry((key, ConflictKind::Deleted, "", whose)).or_default();
            *kept = overlaid(std::mem::take(kept), lost);
        }
    }

    /// `output` is this copy's, if it has come to that yet.
    pub(super) fn finished_twice(&mut self, task: Uuid, output: Option<&Fields>) {
        let kept = self.lost.entry(finishing_slot(task)).or_default();
        output.into_iter().for_each(|output| kept.clone_from(output));
    }

    pub(super) fn has_other_output(&self, task: Uuid) -> bool {
        self.lost.get(&finishing_slot(task)).is_some_and(|output| !output.is_empty())
    }

    /// This copy has itself removed the record, with all that it had written there.
    pub(super) fn forget(&mut self, key: Key) {
        let first = (key, ConflictKind::Field, "", None);
        let own = self.lost.range(first..).take_while(|(slot, _)| slot.0 == key);
        let own: Vec<LossKey> =
            own.map(|(slot, _)| slot.clone()).filter(|slot| slot.3.is_none()).collect();
        own.iter().for_each(|slot| drop(self.lost.remove(slot)));
    }

    /// Returns how many there are.
    pub(super) fn record(self, writer: &mut Writer, me: &str) -> Result<u32> {
        let open =
            if self.lost.is_empty() { Vec::new() } else { writer.conflicts(writer.workflow)? };
        let credited = self.lost.into_iter().map(|((key, kind, field, whose), lost)| {
            let author = self.authors.get(&(key, field)).or(self.authors.get(&(key, "")));
            ((key, kind, field, whose.or(author.cloned().flatten())), lost)
        });
        let mut losses = gathered_by_task(writer, credited)?;
        // Each copy that is merged into a repaired log meets the same differences.
        losses.retain(|((key, kind, ..), lost)| {
            !open.iter().any(|it| (it.record, it.kind, &it.lost) == (key.uuid, *kind, lost))
        });
        let count = losses.len() as u32;
        for ((key, kind, _, whose), lost) in losses {
            let subject = key.task().map_or(key, |task| Key::new(Entity::Task, task));
            let (task_id, name) = match get(writer, subject)? {
                Some(fields) => naming(subject.entity, &fields),
                None => self.last_seen.get(&subject).cloned().unwrap_or_default(),
            };
            writer.insert(&Conflict {
                uuid: Uuid::now_v7(),
                workflow: writer.workflow,
                kind,
                entity: key.entity,
                record: key.uuid,
                task: key.task(),
                task_id,
                name,
                lost,
                person: whose.unwrap_or_else(|| me.to_owned()),
                at: writer.now,
            })?;
        }
        Ok(count)
    }
}

/// A person's edits, output and notes on a deleted task make one conflict, as far as they fit.
fn gathered_by_task(
    writer: &Writer,
    lost: impl Iterator<Item = (LossKey, Fields)>,
) -> Result<Vec<(LossKey, Fields)>> {
    let (mut gathered, mut places) = (Vec::<(LossKey, Fields)>::new(), HashMap::new());
    for ((key, kind, field, whose), mut lost) in lost {
        let task = key.task().filter(|_| kind == ConflictKind::Deleted);
        let (Some(task), Some(false)) = (task, task.map(|task| writer.has_task(task)).transpose()?)
        else {
            gathered.push(((key, kind, field, whose), lost));
            continue;
        };
        let slot = (Key::new(Entity::Task, task), kind, field, whose);
        let text =
            |fields: &Fields| value_of(fields, "text").as_str().unwrap_or_default().to_owned();
        let fits = |at: &&usize| text(&gathered[**at].1).len() + text(&lost).len() < TEXT_BYTES / 2;
        match places.get(&slot).filter(fits).copied() {
            Some(at) => {
                let mut notes = text(&gathered[at].1);
                append_paragraph(&mut notes, &text(&lost));
                lost.extend((!notes.is_empty()).then(|| ("text".to_owned(), notes.into())));
                gathered[at].1.extend(lost);
            }
            None => {
                places.insert(slot.clone(), gathered.len());
                gathered.push((slot, lost));
            }
        }
    }
    Ok(gathered)
}

fn finishing_slot(task: Uuid) -> LossKey {
    (Key::new(Entity::Output, task), ConflictKind::FinishedTwice, "", None)
}
