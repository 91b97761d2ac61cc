//! Rows of the history.

use rusqlite::{Row, params};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use uuid::Uuid;
use workflow_base::Timestamp;

use super::columns::{first_column, json_column};
use crate::db::Rows;
use crate::model::{
    Action, Actor, Change, Direction, Entity, Entry, Mark, RequestDigest, Result, Task, short_id,
};

const SELECT: &str = "SELECT position, uuid, at, agent, workflow, action, changes, handle, reverts,
    person FROM history";

/// A merge's own entries only keep the history exact, except for one that raises conflicts: these
/// bear its time, which tells them from older ones that it rolled back and made again.
const IS_TOLD: &str = r#"(action <> 'merge'
    OR instr(changes, '"entity":"conflict"') AND instr(changes, '"at":' || at))"#;

/// Work done in this store, as opposed to what a sync brought or the sharing itself.
pub(crate) const IS_OWN: &str =
    "person IS NULL AND action NOT IN ('merge', 'share', 'stop_sharing', 'repair_log')";

const MAY_BE_SHARED: &str =
    r#"position > ?2 AND (workflow = ?1 OR instr(changes, '"entity":"context_item"'))"#;

const LAST_REVERSAL: &str = "WHERE reverts = ?1 ORDER BY position DESC LIMIT 1";

fn action_named(name: String) -> Action {
    serde_json::from_value(Value::String(name)).unwrap_or(Action::Unknown)
}

fn read_entry(row: &Row) -> rusqlite::Result<Entry> {
    read_entry_with(row, json_column(row, 6)?)
}

fn read_entry_with(row: &Row, changes: Vec<Change>) -> rusqlite::Result<Entry> {
    Ok(Entry {
        position: row.get(0)?,
        uuid: row.get(1)?,
        at: row.get(2)?,
        actor: row.get::<_, Option<String>>(3)?.map_or(Actor::Person, Actor::Agent),
        handle: row.get(7)?,
        reverts: row.get(8)?,
        person: row.get(9)?,
        workflow: row.get(4)?,
        action: action_named(row.get(5)?),
        changes,
    })
}

/// An entry's first changes, as the text that is stored. It takes a fraction of their memory.
#[derive(Default)]
pub(crate) struct PackedChanges(String);

impl PackedChanges {
    pub(in crate::db) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(in crate::db) fn add(&mut self, changes: &[Change]) -> Result<()> {
        for change in changes {
            self.0.push(if self.is_empty() { '[' } else { ',' });
            self.0 += &serde_json::to_string(change)?;
        }
        Ok(())
    }

    fn followed_by(mut self, rest: &[Change]) -> Result<String> {
        self.add(rest)?;
        Ok(if self.is_empty() { "[]".to_owned() } else { self.0 + "]" })
    }
}

impl Rows<'_> {
    /// An entry at position 0 gets the next one. Returns its position.
    pub(in crate::db) fn append_history(
        self,
        entry: &Entry,
        packed: PackedChanges,
        request: Option<RequestDigest>,
    ) -> Result<i64> {
        let agent = match &entry.actor {
            Actor::Agent(client) => Some(client),
            Actor::Person => None,
        };
        let action = serde_json::to_value(entry.action)?;
        self.execute(
            "INSERT INTO history
                 (uuid, at, agent, workflow, action, request, changes, handle, reverts, position,
                  person)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, nullif(?10, 0), ?11)",
            params![
                entry.uuid,
                entry.at,
                agent,
                entry.workflow,
                action.as_str(),
                request,
                packed.followed_by(&entry.changes)?,
                entry.handle,
                entry.reverts,
                entry.position,
                entry.person
            ],
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    pub(crate) fn history_after(self, position: i64, limit: u32) -> Result<Vec<Entry>> {
        let sql = format!("{SELECT} WHERE position > ?1 ORDER BY position LIMIT ?2");
        self.all(&sql, params![position, limit], read_entry)
    }

    pub(crate) fn marks_after(self, position: i64, limit: u32) -> Result<Vec<Mark>> {
        let sql = format!(
            "SELECT position, at, agent IS NULL AND {IS_OWN}, workflow, action FROM history
             WHERE position > ?1 ORDER BY position LIMIT ?2"
        );
        self.all(&sql, params![position, limit], |row| {
            let (position, at, is_by_person, workflow, action): (_, _, _, Uuid, _) =
                row.try_into()?;
            let workflow_id = (!workflow.is_nil()).then(|| short_id(workflow));
            Ok(Mark { position, at, is_by_person, workflow_id, action: action_named(action) })
        })
    }

    /// Newest first.
    pub(crate) fn positions_before(
        self,
        workflow: Uuid,
        position: i64,
        limit: u32,
    ) -> Result<Vec<i64>> {
        let sql = format!(
            "SELECT position FROM history WHERE workflow = ?1 AND position < ?2 AND {IS_TOLD}
             ORDER BY position DESC LIMIT ?3"
        );
        self.all(&sql, params![workflow, position, limit], first_column)
    }

    /// With only the changes that `keeps` wants. It sees them one by one, since an entry can hold a
    /// whole plan.
    pub(crate) fn thinned_entry_at(
        self,
        position: i64,
        mut keeps: impl FnMut(Action, &Change) -> bool,
    ) -> Result<Option<Entry>> {
        let mut statement =
            self.connection.prepare_cached(&format!("{SELECT} WHERE position = ?1"))?;
        let mut found = statement.query([position])?;
        let Some(row) = found.next()? else { return Ok(None) };
        let mut entry = read_entry_with(row, Vec::new())?;
        let text = row.get_ref(6)?.as_str().map_err(rusqlite::Error::from)?;
        for change in serde_json::from_str::<Vec<&RawValue>>(text)? {
            let change = serde_json::from_str(change.get())?;
            entry.changes.extend(keeps(entry.action, &change).then_some(change));
        }
        Ok(Some(entry))
    }

    /// Oldest first, this store's own entries that changed the workflow or any context.
    pub(crate) fn own_entries_after(self, workflow: Uuid, position: i64) -> Result<Vec<Entry>> {
        let sql = format!("{SELECT} WHERE {MAY_BE_SHARED} AND {IS_OWN} ORDER BY position");
        self.all(&sql, params![workflow, position], read_entry)
    }

    pub(crate) fn has_own_entries_after(self, workflow: Uuid, position: i64) -> Result<bool> {
        let sql =
            format!("SELECT EXISTS (SELECT 1 FROM history WHERE {MAY_BE_SHARED} AND {IS_OWN})");
        self.one(&sql, params![workflow, position], first_column)
    }

    /// Of the workflow alone.
    pub(crate) fn count_own_entries_after(self, workflow: Uuid, position: i64) -> Result<u32> {
        let sql = format!(
            "SELECT count(*) FROM history WHERE position > ?2 AND workflow = ?1 AND {IS_OWN}"
        );
        self.one(&sql, params![workflow, position], first_column)
    }

    /// The entries in which someone may have deleted a task or a dependency.
    pub(crate) fn entries_that_remove(self, workflow: Uuid) -> Result<Vec<Entry>> {
        let sql = format!(
            "{SELECT} WHERE workflow = ?1 AND action IN ('delete_task', 'edit_task', 'move_task')"
        );
        self.all(&sql, [workflow], read_entry)
    }

    /// The other entries of the same change.
    pub(crate) fn entries_beside(self, position: i64) -> Result<Vec<Entry>> {
        let sql = format!(
            "{SELECT} WHERE batch = (SELECT batch FROM history WHERE position = ?1)
               AND position <> ?1"
        );
        self.all(&sql, [position], read_entry)
    }

    pub(in crate::db) fn mark_as_batch(self, first: i64) -> Result<()> {
        self.execute("UPDATE history SET batch = ?1 WHERE position >= ?1", [first])
    }

    pub(crate) fn entry_at(self, position: i64) -> Result<Option<Entry>> {
        self.optional(&format!("{SELECT} WHERE position = ?1"), [position], read_entry)
    }

    pub(crate) fn last_reversal_of(self, position: i64) -> Result<Option<Entry>> {
        self.optional(&format!("{SELECT} {LAST_REVERSAL}"), [position], read_entry)
    }

    pub(crate) fn last_reversing_action(self, position: i64) -> Result<Option<Action>> {
        let sql = format!("SELECT action FROM history {LAST_REVERSAL}");
        Ok(self.optional(&sql, [position], first_column)?.map(action_named))
    }

    /// The last entry of a workflow that changed a record.
    pub(crate) fn last_entry_naming(self, workflow: Uuid, record: Uuid) -> Result<Option<Entry>> {
        let sql = format!(
            "{SELECT} WHERE workflow = ?1 AND instr(changes, ?2) ORDER BY position DESC LIMIT 1"
        );
        self.optional(&sql, params![workflow, format!("\"uuid\":\"{record}\"")], read_entry)
    }

    /// The entry that last gave a task the status that it has.
    pub(crate) fn last_entry_setting_status(self, task: &Task) -> Result<Option<Entry>> {
        let sql = format!(
            "{SELECT} WHERE workflow = ?1 AND position < ?2 AND instr(changes, ?3)
             ORDER BY position DESC LIMIT 1"
        );
        let (named, mut before) = (format!("\"uuid\":\"{}\"", task.uuid), i64::MAX);
        let sets_it = |change: &Change| change.uuid == task.uuid && change.touches("status");
        loop {
            match self.optional(&sql, params![task.workflow, before, named], read_entry)? {
                Some(entry) if !entry.changes.iter().any(sets_it) => before = entry.position,
                found => return Ok(found),
            }
        }
    }

    /// Those after `position` that a sync brought or made, and that mention a record.
    pub(crate) fn synced_entries_naming(self, record: Uuid, position: i64) -> Result<Vec<Entry>> {
        let sql = format!("{SELECT} WHERE position > ?1 AND NOT ({IS_OWN}) AND instr(changes, ?2)");
        self.all(&sql, params![position, record.to_string()], read_entry)
    }

    pub(crate) fn last_position(self) -> Result<i64> {
        self.one("SELECT coalesce(max(position), 0) FROM history", [], first_column)
    }

    pub(crate) fn last_entry_for(self, request: RequestDigest) -> Result<Option<Entry>> {
        let sql = format!("{SELECT} WHERE request = ?1 ORDER BY position DESC LIMIT 1");
        self.optional(&sql, [request], read_entry)
    }

    /// Oldest first, the entries in which a task may have begun or ceased to wait for the
    /// person. They are few, so matching their text spares parsing all the others.
    pub(crate) fn changes_around_pauses(
        self,
        workflow: Uuid,
    ) -> Result<Vec<(Timestamp, Vec<StatusChange>)>> {
        self.all(
            r#"SELECT at, changes FROM history
               WHERE workflow = ?1 AND action NOT IN ('merge', 'save_context')
                 AND (instr(changes, '"status":"blocked"') OR instr(changes, '"status":"review"'))
               ORDER BY position"#,
            [workflow],
            |row| Ok((row.get(0)?, json_column(row, 1)?)),
        )
    }

    /// Goes back from below `before` until `pick` gives something.
    pub(crate) fn find_step<T>(
        self,
        before: i64,
        among: Steps,
        mut pick: impl FnMut(UndoStep) -> Option<T>,
    ) -> Result<Option<T>> {
        let condition = match among {
            Steps::Told => IS_TOLD.to_owned(),
            Steps::OwnChanges => format!("{IS_OWN} AND changes <> '[]'"),
        };
        let sql = format!(
            "SELECT position, workflow, coalesce(reverts, position), action = 'undo'
             FROM history WHERE position < ?1 AND {condition} ORDER BY position DESC"
        );
        for row in self.connection.prepare(&sql)?.query_map([before], |row| row.try_into())? {
            let (position, workflow, change, is_undo): (_, _, _, bool) = row?;
            let offers = if is_undo { Direction::Redo } else { Direction::Undo };
            if let Some(found) = pick(UndoStep { position, workflow, change, offers }) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// A [`Change`] with no field but `status`. One entry can hold a whole plan.
#[derive(Deserialize)]
pub(crate) struct StatusChange {
    pub entity: Entity,
    pub uuid: Uuid,
    pub before: Option<StatusField>,
    pub after: Option<StatusField>,
}

#[derive(Deserialize)]
pub(crate) struct StatusField {
    pub status: Option<String>,
}

pub(crate) enum Steps {
    Told,
    OwnChanges,
}

/// An entry, as far as undo and redo are concerned.
pub(crate) struct UndoStep {
    pub(crate) position: i64,
    pub(crate) workflow: Uuid,
    /// The change that it makes, undoes or makes again.
    pub(crate) change: i64,
    /// What could be asked for just after it.
    pub(crate) offers: Direction,
}
