//! Rows of workflows, and the counters behind their task and group ids.

use std::cmp::Reverse;

use rusqlite::{Params, params};
use uuid::Uuid;
use workflow_base::Timestamp;

use super::columns::{Json, first_column, optional_json_column};
use crate::db::{Record, Rows, Writer};
use crate::model::{Entity, GroupId, Letter, Refusal, Result, TaskId, Workflow};

impl Rows<'_> {
    /// Newest first.
    fn workflows_where(self, condition: &str, params: impl Params) -> Result<Vec<Workflow>> {
        let sql = format!(
            "SELECT uuid, project, name, granularity, archived, created_at, description, sample,
                    origin, rowid
             FROM workflows WHERE {condition}"
        );
        let mut workflows: Vec<(Workflow, i64)> = self.all(&sql, params, |row| {
            let workflow = Workflow {
                uuid: row.get(0)?,
                project: row.get(1)?,
                name: row.get(2)?,
                granularity: row.get(3)?,
                archived: row.get(4)?,
                created_at: row.get(5)?,
                description: row.get(6)?,
                sample: row.get(7)?,
                origin: optional_json_column(row, 8)?,
            };
            Ok((workflow, row.get(9)?))
        })?;
        workflows.sort_by_key(|(workflow, rowid)| Reverse((workflow.created_at, *rowid)));
        Ok(workflows.into_iter().map(|(workflow, _)| workflow).collect())
    }

    /// Newest first.
    pub(crate) fn all_workflows(self) -> Result<Vec<Workflow>> {
        self.workflows_where("true", [])
    }

    /// A project's workflows and those with no project, newest first.
    pub(crate) fn workflows_seen_from(self, project: Option<Uuid>) -> Result<Vec<Workflow>> {
        self.workflows_where("project = ?1 OR project IS NULL", [project])
    }

    pub(crate) fn workflow(self, workflow: Uuid) -> Result<Option<Workflow>> {
        Ok(self.workflows_where("uuid = ?1", [workflow])?.pop())
    }

    /// The workflow whose UUID starts with these 32 bits.
    pub(crate) fn workflow_with_prefix(self, prefix: u32) -> Result<Option<Workflow>> {
        let lowest = u128::from(prefix) << 96;
        let range = [lowest, lowest | (u128::MAX >> 32)].map(Uuid::from_u128);
        Ok(self.workflows_where("uuid BETWEEN ?1 AND ?2", range)?.pop())
    }

    pub(crate) fn updated_at(self, workflow: Uuid) -> Result<Timestamp> {
        let sql = "SELECT updated_at FROM workflow_counters WHERE workflow = ?1";
        self.one(sql, [workflow], first_column)
    }

    /// The highest task id ever given out in a workflow.
    pub(crate) fn last_task_id(self, workflow: Uuid) -> Result<TaskId> {
        let sql =
            "SELECT coalesce(letter, 0), last_task FROM workflow_counters WHERE workflow = ?1";
        self.one(sql, [workflow], |row| Ok(TaskId::lettered(row.get(0)?, row.get(1)?)))
    }

    /// `None` in a copy that has joined a shared workflow, until the remote has granted it one.
    pub(crate) fn letter(self, workflow: Uuid) -> Result<Option<Letter>> {
        let sql = "SELECT letter FROM workflow_counters WHERE workflow = ?1";
        self.one(sql, [workflow], first_column)
    }

    pub(crate) fn own_letter(self, workflow: Uuid) -> Result<Letter> {
        Ok(self.letter(workflow)?.ok_or(Refusal::NoLetterYet)?)
    }

    pub(crate) fn set_letter(self, workflow: Uuid, letter: Option<Letter>) -> Result<()> {
        let sql = "UPDATE workflow_counters SET letter = ?2 WHERE workflow = ?1";
        self.execute(sql, params![workflow, letter])
    }

    /// The position of its last claim, checkpoint or completion.
    pub(crate) fn last_worked(self, workflow: Uuid) -> Result<Option<i64>> {
        let sql = "SELECT worked FROM workflow_counters WHERE workflow = ?1";
        self.one(sql, [workflow], first_column)
    }

    pub(in crate::db) fn touch_workflow(self, workflow: Uuid, worked: Option<i64>) -> Result<()> {
        let sql = "UPDATE workflow_counters SET updated_at = ?2, worked = coalesce(?3, worked)
                   WHERE workflow = ?1";
        self.execute(sql, params![workflow, self.now, worked])
    }
}

impl Writer<'_> {
    pub(crate) fn reserve_task_ids(&mut self, workflow: Uuid, count: u32) -> Result<Vec<TaskId>> {
        let sql = "UPDATE workflow_counters SET last_task = last_task + ?2 WHERE workflow = ?1";
        self.execute(sql, params![workflow, count])?;
        let sql = "SELECT letter, last_task FROM workflow_counters WHERE workflow = ?1";
        let (letter, last): (Option<_>, u32) = self.one(sql, [workflow], |row| row.try_into())?;
        let letter = letter.ok_or(Refusal::NoLetterYet)?;
        Ok((last - count + 1..=last).map(|number| TaskId::lettered(letter, number)).collect())
    }

    pub(crate) fn reserve_group_id(&mut self, workflow: Uuid) -> Result<GroupId> {
        let number = self.one(
            "UPDATE workflow_counters SET last_group = last_group + 1 WHERE workflow = ?1
             RETURNING last_group",
            [workflow],
            first_column,
        )?;
        Ok(GroupId::lettered(self.own_letter(workflow)?, number))
    }
}

impl Record for Workflow {
    const ENTITY: Entity = Entity::Workflow;

    fn uuid(&self) -> Uuid {
        self.uuid
    }

    fn save(&self, _: Option<&Self>, writer: &mut Writer) -> Result<()> {
        writer.execute(
            "INSERT INTO workflows
                (uuid, project, name, granularity, archived, created_at, description, sample,
                 origin)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
             ON CONFLICT (uuid) DO UPDATE
             SET project = ?2, name = ?3, granularity = ?4, archived = ?5, created_at = ?6,
                 description = ?7",
            params![
                self.uuid,
                self.project,
                self.name,
                self.granularity,
                self.archived,
                self.created_at,
                self.description,
                self.sample,
                self.origin.as_ref().map(Json)
            ],
        )?;
        writer.execute(
            "INSERT OR IGNORE INTO workflow_counters (workflow, updated_at) VALUES (?1, ?2)",
            params![self.uuid, self.created_at],
        )
    }

    fn erase(&self, writer: &mut Writer) -> Result<()> {
        writer.execute("DELETE FROM workflows WHERE uuid = ?1", [self.uuid])
    }
}
