//! Reads of the evidence in task outputs, without their long texts.

use rusqlite::params;
use uuid::Uuid;

use super::columns::{Json, first_column};
use crate::db::Rows;
use crate::model::{Evidence, Result, TaskId, Trust};

/// The outputs of the workflow `?1` that have more than a report.
const MARKED: &str = "FROM tasks CROSS JOIN task_outputs INDEXED BY marked_outputs ON task = uuid
    WHERE workflow = ?1 AND (evidence IS NOT NULL OR trust IS NOT NULL)";

impl Rows<'_> {
    pub(crate) fn evidence(self, task: Uuid) -> Result<Option<Evidence>> {
        let sql = "SELECT evidence FROM task_outputs WHERE task = ?1 AND evidence IS NOT NULL";
        Ok(self.optional(sql, [task], first_column)?.map(|Json(evidence)| evidence))
    }

    /// Whether a hand-in was recorded. Its task may have moved in the same change.
    pub(crate) fn has_evidence(self, task: Option<Uuid>, id: Option<Uuid>) -> Result<bool> {
        let Some(task) = task.map(|it| self.task_if_present(it)).transpose()?.flatten() else {
            return Ok(true);
        };
        Ok(self.evidence(task.uuid)?.map(|it| it.id) == id)
    }

    /// Of the tasks that are done. The evidence comes without its changes.
    pub(crate) fn marks(self, workflow: Uuid) -> Result<Vec<(TaskId, Trust, Option<Evidence>)>> {
        let sql = format!(
            "SELECT number, trust, json_set(evidence, '$.changes', json('[]')) {MARKED}
             AND status IN ('completed', 'review') ORDER BY number"
        );
        self.all(&sql, [workflow], |row| {
            let (task, trust, evidence): (_, Option<_>, Option<Json<_>>) = row.try_into()?;
            Ok((task, trust.unwrap_or_default(), evidence.map(|json| json.0)))
        })
    }

    pub(crate) fn completed_with(self, workflow: Uuid, trust: Trust) -> Result<u32> {
        let sql = format!("SELECT count(*) {MARKED} AND status = 'completed' AND trust = ?2");
        self.one(&sql, params![workflow, trust], first_column)
    }

    /// Of completed tasks whose code may lie outside this machine's main checkout, oldest first.
    pub(crate) fn evidence_from_elsewhere(self, workflow: Uuid) -> Result<Vec<(TaskId, Evidence)>> {
        let sql = format!(
            "SELECT number, evidence {MARKED} AND status = 'completed' AND evidence IS NOT NULL
             AND (evidence ->> 'in_worktree' OR EXISTS
                 (SELECT 1 FROM agents WHERE handle = holder AND person IS NOT NULL))
             ORDER BY finished_at"
        );
        self.all(&sql, [workflow], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))
    }

    /// The ids of the tasks and hand-ins that a workflow has ever had, and no other has now.
    pub(crate) fn evidence_only_of(self, workflow: Uuid) -> Result<Vec<Uuid>> {
        let sql = "SELECT coalesce(value ->> '$.after.evidence.id', value ->> 'uuid')
                   FROM history, json_each(changes)
                   WHERE workflow = ?1 AND value ->> 'entity' IN ('task', 'output')
                   EXCEPT SELECT evidence ->> 'id' FROM task_outputs CROSS JOIN tasks ON uuid = task
                   WHERE evidence IS NOT NULL AND workflow <> ?1";
        let ids: Vec<String> = self.all(sql, [workflow], first_column)?;
        Ok(ids.iter().filter_map(|id| id.parse().ok()).collect())
    }
}
