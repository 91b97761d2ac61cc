//! Rows of cached context: task outputs, file summaries, schemas and standards.

use rusqlite::{Params, Row, params};
use uuid::Uuid;

use super::columns::{Json, first_column, json_column, optional_json_column};
use crate::db::{Record, Rows, Writer};
use crate::model::{Entity, Item, Kind, Output, Result, TaskId};

const OUTPUT_COLUMNS: &str =
    "task, summary, decisions, created_files, modified_files, notes, evidence, trust";

const OUTPUTS_OF_WORKFLOW: &str =
    "FROM tasks JOIN task_outputs ON task = uuid WHERE workflow = ?1 ORDER BY number";

fn read_output(row: &Row) -> rusqlite::Result<Output> {
    Ok(Output {
        task: row.get(0)?,
        summary: row.get(1)?,
        decisions: json_column(row, 2)?,
        created_files: json_column(row, 3)?,
        modified_files: json_column(row, 4)?,
        notes: row.get(5)?,
        evidence: optional_json_column(row, 6)?,
        trust: row.get(7)?,
    })
}

impl Rows<'_> {
    pub(crate) fn output(self, task: Uuid) -> Result<Option<Output>> {
        let sql = format!("SELECT {OUTPUT_COLUMNS} FROM task_outputs WHERE task = ?1");
        self.optional(&sql, [task], read_output)
    }

    pub(crate) fn outputs(self, workflow: Uuid) -> Result<Vec<(TaskId, Output)>> {
        let sql = format!("SELECT {OUTPUT_COLUMNS}, number {OUTPUTS_OF_WORKFLOW}");
        self.all(&sql, [workflow], |row| Ok((row.get(8)?, read_output(row)?)))
    }

    pub(crate) fn tasks_with_output(self, workflow: Uuid) -> Result<Vec<TaskId>> {
        self.all(&format!("SELECT number {OUTPUTS_OF_WORKFLOW}"), [workflow], first_column)
    }

    /// The entries of the `files` of a workflow's tasks: at least those that hold `part` in any case.
    pub(crate) fn listed_files(self, workflow: Uuid, part: &str) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT value FROM tasks, json_each(files) WHERE workflow = ?1 AND files LIKE ?2";
        let plain = part.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "%");
        self.all(sql, params![workflow, format!("%{plain}%")], first_column)
    }

    fn items_where(self, condition: &str, params: impl Params) -> Result<Vec<Item>> {
        let sql = format!("SELECT uuid, owner, name, body FROM context_items WHERE {condition}");
        self.all(&sql, params, |row| {
            let (uuid, owner, name, Json(body)) = row.try_into()?;
            Ok(Item { uuid, owner, name, body })
        })
    }

    pub(crate) fn context_items(self, owner: Uuid) -> Result<Vec<Item>> {
        self.items_where("owner = ?1 ORDER BY kind, name", [owner])
    }

    pub(crate) fn context_item(self, owner: Uuid, kind: Kind, name: &str) -> Result<Option<Item>> {
        let condition = "owner = ?1 AND kind = ?2 AND name = ?3";
        Ok(self.items_where(condition, params![owner, kind, name])?.pop())
    }

    pub(crate) fn context_item_with_uuid(self, item: Uuid) -> Result<Option<Item>> {
        Ok(self.items_where("uuid = ?1", [item])?.pop())
    }

    pub(crate) fn has_context(self, owner: Uuid) -> Result<bool> {
        self.one(
            "SELECT EXISTS (SELECT 1 FROM context_items WHERE owner = ?1)",
            [owner],
            first_column,
        )
    }

    pub(crate) fn context_uuids(self, owner: Uuid, kind: Kind) -> Result<Vec<Uuid>> {
        let sql = "SELECT uuid FROM context_items WHERE owner = ?1 AND kind = ?2 ORDER BY name";
        self.all(sql, params![owner, kind], first_column)
    }

    /// The paths that have a summary, as one text, which is quick to read and to compare.
    pub(crate) fn summarised_paths(self, owner: Uuid) -> Result<String> {
        let sql = "SELECT json_group_array(name) FROM context_items WHERE owner = ?1 AND kind = ?2";
        self.one(sql, params![owner, Kind::File], first_column)
    }

    pub(crate) fn context_names(self, owner: Uuid, kind: Kind) -> Result<Vec<String>> {
        let sql = "SELECT name FROM context_items WHERE owner = ?1 AND kind = ?2 ORDER BY name";
        self.all(sql, params![owner, kind], first_column)
    }
}

impl Record for Output {
    const ENTITY: Entity = Entity::Output;

    fn uuid(&self) -> Uuid {
        self.task
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        writer.execute(
            &format!(
                "REPLACE INTO task_outputs ({OUTPUT_COLUMNS}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)"
            ),
            params![
                self.task,
                self.summary,
                Json(&self.decisions),
                Json(&self.created_files),
                Json(&self.modified_files),
                self.notes,
                self.evidence.as_ref().map(Json),
                self.trust
            ],
        )
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute("DELETE FROM task_outputs WHERE task = ?1", [self.task])
    }
}

impl Record for Item {
    const ENTITY: Entity = Entity::ContextItem;

    fn uuid(&self) -> Uuid {
        self.uuid
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        writer.execute(
            "INSERT INTO context_items (uuid, owner, kind, name, body) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (uuid) DO UPDATE SET owner = ?2, name = ?4, body = ?5",
            params![self.uuid, self.owner, self.body.kind(), self.name, Json(&self.body)],
        )
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute("DELETE FROM context_items WHERE uuid = ?1", [self.uuid])
    }
}
