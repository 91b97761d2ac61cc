//! Rows of shared workflows: where each is shared, what waits to be sent, and its context.

use rusqlite::{Params, params};
use uuid::Uuid;

use super::columns::{Json, first_column, json_column};
use crate::db::{Record, Rows, Writer};
use crate::model::{Change, Entity, Letter, Pending, Result, Share, SharedItem, Task};

impl Rows<'_> {
    fn shares_where(self, condition: &str, params: impl Params) -> Result<Vec<Share>> {
        let sql =
            format!("SELECT workflow, person, stopped, progress FROM shares WHERE {condition}");
        self.all(&sql, params, |row| {
            let (workflow, person, is_stopped, Json(progress)) = row.try_into()?;
            Ok(Share { workflow, person, is_stopped, progress })
        })
    }

    pub(crate) fn share(self, workflow: Uuid) -> Result<Option<Share>> {
        Ok(self.shares_where("workflow = ?1", [workflow])?.pop())
    }

    pub(crate) fn active_share(self, workflow: Uuid) -> Result<Option<Share>> {
        Ok(self.share(workflow)?.filter(|share| !share.is_stopped))
    }

    /// The teammate whose agents alone may take `task`.
    pub(crate) fn other_assignee(self, task: &Task) -> Result<Option<&str>> {
        let Some(assignee) = task.assignee.as_deref() else { return Ok(None) };
        let share = self.active_share(task.workflow)?;
        Ok(share.filter(|share| !share.person.eq_ignore_ascii_case(assignee)).map(|_| assignee))
    }

    pub(crate) fn is_shared(self, workflow: Uuid) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM shares WHERE workflow = ?1 AND NOT stopped)";
        self.one(sql, [workflow], first_column)
    }

    /// Stopped ones too.
    pub(crate) fn shares(self) -> Result<Vec<Share>> {
        self.shares_where("true", [])
    }

    pub(crate) fn save_share(self, share: &Share) -> Result<()> {
        self.execute(
            "REPLACE INTO shares VALUES (?1, ?2, ?3, ?4)",
            params![share.workflow, share.person, share.is_stopped, Json(&share.progress)],
        )
    }

    pub(crate) fn highest_letter(self, workflow: Uuid) -> Result<Letter> {
        let sql = "SELECT max((SELECT coalesce(max(number), 0) FROM tasks WHERE workflow = ?1),
                     (SELECT coalesce(max(number), 0) FROM task_groups WHERE workflow = ?1)) >> 32";
        self.one(sql, [workflow], first_column)
    }

    /// Oldest first.
    pub(crate) fn outbox(self, workflow: Uuid) -> Result<Vec<Pending>> {
        let sql = "SELECT entry FROM outbox WHERE workflow = ?1 ORDER BY number";
        self.all(sql, [workflow], |row| json_column(row, 0))
    }

    /// The UUIDs of the first `count`.
    pub(crate) fn outbox_start(self, workflow: Uuid, count: usize) -> Result<Vec<String>> {
        let sql =
            "SELECT entry ->> 'uuid' FROM outbox WHERE workflow = ?1 ORDER BY number LIMIT ?2";
        self.all(sql, params![workflow, count as i64], first_column)
    }

    /// How many entries wait, and the earliest position among them.
    pub(crate) fn outbox_extent(self, workflow: Uuid) -> Result<(u32, Option<i64>)> {
        let sql = "SELECT count(*), min(position) FROM outbox WHERE workflow = ?1";
        self.one(sql, [workflow], |row| row.try_into())
    }

    pub(crate) fn add_to_outbox(self, workflow: Uuid, entry: &Pending) -> Result<()> {
        let sql = "INSERT INTO outbox (workflow, position, entry) VALUES (?1, ?2, ?3)";
        self.execute(sql, params![workflow, entry.position, Json(entry)])
    }

    /// The first `count`, or else all.
    pub(crate) fn drop_from_outbox(self, workflow: Uuid, count: Option<usize>) -> Result<()> {
        self.execute(
            "DELETE FROM outbox WHERE number IN
                (SELECT number FROM outbox WHERE workflow = ?1 ORDER BY number LIMIT ?2)",
            params![workflow, count.map_or(-1, |count| count as i64)],
        )
    }

    /// In the outbox, or in the history past `cursor`.
    pub(crate) fn has_unsent_claim(self, workflow: Uuid, cursor: i64) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM
                (SELECT changes FROM history
                 WHERE position > ?2 AND workflow = ?1 AND instr(changes, 'claimed_at')
                 UNION ALL SELECT entry -> 'changes' FROM outbox
                 WHERE workflow = ?1 AND instr(entry, 'claimed_at')), json_each(changes)
            WHERE value ->> '$.after.claimed_at' IS NOT NULL)";
        self.one(sql, params![workflow, cursor], first_column)
    }

    /// Oldest first, all that a workflow's history says of one record.
    pub(crate) fn changes_to(self, workflow: Uuid, record: Uuid) -> Result<Vec<Change>> {
        let sql = "SELECT value FROM history, json_each(changes)
            WHERE workflow = ?1 AND instr(changes, ?2) AND value ->> 'uuid' = ?2
            ORDER BY position, key";
        self.all(sql, params![workflow, record.to_string()], |row| json_column(row, 0))
    }

    /// Oldest first, each with its entry's UUID. A merge of this store's own removes records only
    /// to make them again, but for the published context.
    pub(crate) fn removals(self, workflow: Uuid) -> Result<Vec<(Uuid, Change)>> {
        let sql = "SELECT uuid, value FROM history, json_each(changes)
            WHERE workflow = ?1 AND value ->> 'after' IS NULL
              AND (action <> 'merge' OR person IS NOT NULL OR value ->> 'entity' = 'shared_item')
            ORDER BY position, key";
        self.all(sql, [workflow], |row| Ok((row.get(0)?, json_column(row, 1)?)))
    }

    pub(crate) fn shared_item(self, item: Uuid) -> Result<Option<SharedItem>> {
        let sql = "SELECT item FROM shared_context WHERE uuid = ?1";
        self.optional(sql, [item], |row| json_column(row, 0))
    }

    pub(crate) fn shared_items(self, workflow: Uuid) -> Result<Vec<SharedItem>> {
        let sql = "SELECT item FROM shared_context WHERE workflow = ?1 ORDER BY uuid";
        self.all(sql, [workflow], |row| json_column(row, 0))
    }
}

impl Record for SharedItem {
    const ENTITY: Entity = Entity::SharedItem;

    fn uuid(&self) -> Uuid {
        self.uuid
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        let sql = "REPLACE INTO shared_context VALUES (?1, ?2, ?3)";
        writer.execute(sql, params![self.uuid, self.workflow, Json(self)])
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute("DELETE FROM shared_context WHERE uuid = ?1", [self.uuid])
    }
}
