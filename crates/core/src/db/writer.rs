//! The only way to change rows. Each change is also noted for the history entry.

use std::ops::Deref;

use serde::Serialize;
use uuid::Uuid;
use workflow_base::Timestamp;

use super::connection::LargeCache;
use super::store::{Outcome, Rows};
use crate::db::{PackedChanges, Unsettled};
use crate::model::{Action, Actor, Change, Entity, Entry, Error, RequestDigest, Result, Warning};

const STEPS_OF_A_LARGE_WRITE: usize = 500;

/// Something that the store keeps and the history describes.
pub(crate) trait Record: Serialize + PartialEq {
    const ENTITY: Entity;

    fn uuid(&self) -> Uuid;

    /// Makes the rows say `self`, where they said `before`.
    fn save(&self, before: Option<&Self>, writer: &mut Writer) -> Result<()>;

    fn erase(&self, writer: &mut Writer) -> Result<()>;
}

/// A write transaction in progress. It reads like [`Rows`], and sees its own changes.
pub(crate) struct Writer<'a> {
    rows: Rows<'a>,
    pub(crate) action: Action,
    /// The agent that the history entry is signed by.
    pub(crate) handle: Option<String>,
    /// The workflow that the history entry is filed under.
    pub(crate) workflow: Uuid,
    pub(crate) request: Option<RequestDigest>,
    pub(crate) reverts: Option<i64>,
    packed: PackedChanges,
    changes: Vec<Change>,
    /// The entries so far of a change to several workflows.
    closed: Vec<NewEntry>,
    warnings: Vec<Warning>,
    /// The position of an entry that is appended though it has no changes.
    forced_position: Option<i64>,
    pub(super) unsettled: Unsettled,
    pub(super) commits_on_error: bool,
    steps: usize,
    large_cache: Option<LargeCache<'a>>,
}

#[derive(Default)]
struct NewEntry {
    workflow: Uuid,
    /// In place of the write's.
    action: Option<Action>,
    reverts: Option<i64>,
    packed: PackedChanges,
    changes: Vec<Change>,
    provenance: Option<Provenance>,
}

/// What a teammate's entry says of itself, in place of what this write would.
pub(crate) struct Provenance {
    pub uuid: Uuid,
    pub at: Timestamp,
    pub person: String,
    pub actor: Actor,
    pub handle: Option<String>,
    pub action: Action,
}

impl<'a> Deref for Writer<'a> {
    type Target = Rows<'a>;

    fn deref(&self) -> &Rows<'a> {
        &self.rows
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(rows: Rows<'a>, action: Action) -> Self {
        Self {
            rows,
            action,
            handle: None,
            workflow: Uuid::nil(),
            request: None,
            reverts: None,
            packed: PackedChanges::default(),
            changes: Vec::new(),
            closed: Vec::new(),
            warnings: Vec::new(),
            forced_position: None,
            unsettled: Unsettled::default(),
            commits_on_error: false,
            steps: 0,
            large_cache: None,
        }
    }

    pub(crate) fn rows(&self) -> Rows<'a> {
        self.rows
    }

    /// Counts one row's worth of work.
    pub(super) fn step(&mut self) {
        self.steps += 1;
        if self.steps == STEPS_OF_A_LARGE_WRITE {
            self.large_cache = Some(LargeCache::on(self.rows.connection));
        }
    }

    pub(crate) fn insert<R: Record>(&mut self, record: &R) -> Result<()> {
        self.put(None, record)
    }

    pub(crate) fn update<R: Record>(&mut self, before: &R, after: &R) -> Result<()> {
        self.put(Some(before), after)
    }

    pub(crate) fn put<R: Record>(&mut self, before: Option<&R>, after: &R) -> Result<()> {
        if before != Some(after) {
            after.save(before, self)?;
            self.note(Change::between(R::ENTITY, after.uuid(), before, Some(after))?)?;
        }
        Ok(())
    }

    pub(crate) fn delete<R: Record>(&mut self, record: &R) -> Result<()> {
        record.erase(self)?;
        self.note(Change::between(R::ENTITY, record.uuid(), Some(record), None)?)
    }

    /// A large write keeps its changes as text, unless it is a merge, which takes them again.
    fn note(&mut self, change: Change) -> Result<()> {
        self.step();
        self.changes.push(change);
        if self.large_cache.is_none() || self.action == Action::Merge {
            return Ok(());
        }
        let changes = self.take_changes();
        self.packed.add(&changes)
    }

    /// `None` is no record.
    pub(crate) fn replace<R: Record>(&mut self, now: Option<&R>, then: Option<&R>) -> Result<()> {
        match then {
            Some(then) => self.put(now, then),
            None => now.map_or(Ok(()), |now| self.delete(now)),
        }
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    pub(crate) fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Returns `error`. The write that fails with it is committed all the same.
    pub(crate) fn commit_despite(&mut self, error: Error) -> Error {
        self.commits_on_error = true;
        error
    }

    pub(crate) fn has_changes(&self) -> bool {
        self.has_open_entry() || !self.closed.is_empty()
    }

    fn has_open_entry(&self) -> bool {
        !self.changes.is_empty() || !self.packed.is_empty()
    }

    /// Files the changes from here on under `workflow`, in an entry of their own.
    pub(crate) fn begin_entry_for(&mut self, workflow: Uuid) {
        if self.has_open_entry() {
            self.close_entry();
        }
        self.workflow = workflow;
    }

    fn close_entry(&mut self) {
        let (changes, workflow, reverts) = (self.take_changes(), self.workflow, self.reverts);
        let packed = std::mem::take(&mut self.packed);
        self.closed.push(NewEntry { workflow, reverts, packed, changes, ..NewEntry::default() });
    }

    /// For a merge, which decides itself how its changes are told. It must [`Writer::file`] all
    /// that do not cancel out.
    pub(crate) fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    pub(crate) fn file(&mut self, changes: Vec<Change>, provenance: Option<Provenance>) {
        if !changes.is_empty() {
            let workflow = self.workflow;
            self.closed.push(NewEntry { workflow, changes, provenance, ..NewEntry::default() });
        }
    }

    /// An entry for something that was done, though it changed no record.
    pub(crate) fn file_event(&mut self, action: Action) {
        let (workflow, action) = (self.workflow, Some(action));
        self.closed.push(NewEntry { workflow, action, ..NewEntry::default() });
    }

    /// The position that the last entry filed so far will have.
    pub(crate) fn filed_up_to(&self) -> Result<i64> {
        Ok(self.last_position()? + self.closed.len() as i64)
    }

    /// For a write that removes entries: readers follow the history by position, so its own must
    /// lie past every one that there has been.
    pub(crate) fn append_past_every_entry(&mut self) -> Result<()> {
        self.forced_position = self.forced_position.max(Some(self.last_position()? + 1));
        Ok(())
    }

    /// Brings derived values up to date and appends the history entries, if anything changed.
    pub(super) fn finish(mut self, actor: &Actor) -> Result<Outcome<()>> {
        if self.has_open_entry() || self.forced_position.is_some() {
            self.close_entry();
        }
        self.settle()?;
        let is_batch = self.closed.len() > 1 && self.action != Action::Merge;
        let mut position = None;
        for NewEntry { workflow, action, reverts, packed, changes, provenance } in self.closed {
            let mut entry = Entry {
                position: self.forced_position.take().unwrap_or_default(),
                uuid: Uuid::now_v7(),
                at: self.rows.now,
                actor: actor.clone(),
                handle: self.handle.clone(),
                workflow,
                action: action.unwrap_or(self.action),
                reverts,
                changes,
                person: None,
            };
            if let Some(Provenance { uuid, at, person, actor, handle, action }) = provenance {
                entry = Entry { uuid, at, person: Some(person), actor, handle, action, ..entry };
            }
            let appended = self.rows.append_history(&entry, packed, self.request)?;
            let is_own_work = entry.action.is_work() && entry.person.is_none();
            self.rows.touch_workflow(workflow, is_own_work.then_some(appended))?;
            position.get_or_insert(appended);
        }
        if let Some(first) = position.filter(|_| is_batch) {
            self.rows.mark_as_batch(first)?;
        }
        Ok(Outcome { value: (), workflow: self.workflow, warnings: self.warnings, position })
    }
}
