//! Rows of agents, and of the tasks that they hold.

use rusqlite::params;
use uuid::Uuid;

use super::columns::first_column;
use crate::db::Rows;
use crate::model::{Agent, Heartbeat, Knowledge, Result, Task};

/// Spelled as the index `tasks_in_flight` is, or SQLite would not use it.
pub(super) const IN_PROGRESS: &str =
    "status <> 'pending' AND finished_at IS NULL AND status = 'in_progress'";

impl Rows<'_> {
    pub(crate) fn agent(self, handle: &str) -> Result<Option<Agent>> {
        self.optional(
            "SELECT handle, label, client, workflow, task_group, sidecar, seen, knows, person
             FROM agents WHERE handle = ?1",
            [handle],
            |row| {
                Ok(Agent {
                    handle: row.get(0)?,
                    label: row.get(1)?,
                    client: row.get(2)?,
                    workflow: row.get(3)?,
                    group: row.get(4)?,
                    heartbeat: Heartbeat { sidecar: row.get(5)?, seen: row.get(6)? },
                    knows: Knowledge(row.get(7)?),
                    person: row.get(8)?,
                })
            },
        )
    }

    pub(crate) fn last_agent_number(self) -> Result<i64> {
        self.one("SELECT coalesce(max(number), 0) FROM agents", [], first_column)
    }

    pub(crate) fn agent_tag(self, handle: &str) -> Result<Option<String>> {
        let sql = "SELECT tag FROM agents WHERE handle = ?1";
        Ok(self.optional(sql, [handle], first_column)?.flatten())
    }

    pub(crate) fn set_agent_tag(self, handle: &str, tag: &str) -> Result<()> {
        self.execute("UPDATE agents SET tag = ?2 WHERE handle = ?1", [handle, tag])
    }

    pub(crate) fn claim_count(self, workflow: Uuid) -> Result<u32> {
        let sql = format!(
            "SELECT count(*) FROM tasks WHERE workflow = ?1 AND {IN_PROGRESS} AND holder IS NOT NULL"
        );
        self.one(&sql, [workflow], first_column)
    }

    /// Each task that an agent has in progress, with that agent's heartbeat. People have none, and
    /// a teammate's agent is watched by its own machine.
    pub(crate) fn heartbeats(self, workflow: Uuid) -> Result<Vec<(Uuid, Heartbeat)>> {
        let sql = format!(
            "SELECT uuid, sidecar, seen FROM tasks CROSS JOIN agents ON handle = holder
             WHERE tasks.workflow = ?1 AND {IN_PROGRESS} AND holder IS NOT NULL
               AND client IS NOT NULL AND (person IS NULL
                   OR NOT EXISTS (SELECT 1 FROM shares WHERE workflow = ?1 AND NOT stopped))"
        );
        self.all(&sql, [workflow], |row| {
            Ok((row.get(0)?, Heartbeat { sidecar: row.get(1)?, seen: row.get(2)? }))
        })
    }

    pub(crate) fn workflows_in_progress(self) -> Result<Vec<Uuid>> {
        let sql = "SELECT DISTINCT workflow FROM tasks INDEXED BY tasks_in_flight
                   WHERE status <> 'pending' AND finished_at IS NULL AND holder IS NOT NULL";
        self.all(sql, [], first_column)
    }

    pub(crate) fn holder_of(self, task: &Task) -> Result<Option<Agent>> {
        task.holder.as_deref().map_or(Ok(None), |handle| self.agent(handle))
    }

    pub(crate) fn save_agent(self, agent: &Agent) -> Result<()> {
        self.execute(
            "INSERT INTO agents
                (handle, label, client, workflow, task_group, sidecar, seen, knows, person)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
             ON CONFLICT (handle) DO UPDATE
             SET workflow = ?4, task_group = ?5, sidecar = ?6, seen = ?7, knows = ?8",
            params![
                agent.handle,
                agent.label,
                agent.client,
                agent.workflow,
                agent.group,
                agent.heartbeat.sidecar,
                agent.heartbeat.seen,
                agent.knows.0,
                agent.person,
            ],
        )
    }
}
