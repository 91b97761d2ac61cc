//! How long a project's completed tasks took.

use rusqlite::params;
use uuid::Uuid;

use super::columns::first_column;
use crate::db::Rows;
use crate::model::{Granularity, Result, Timing, WorkKind};

/// No index orders tasks by their finish, so this bounds the cost in a store of any size.
const MOST_TASKS_READ: usize = 2_000;

impl Rows<'_> {
    /// From the project's other workflows, the last touched first, until there are `enough`.
    /// Of a workflow too large to read, the first tasks stand for it: they are done first.
    pub(crate) fn timings_beside(
        self,
        workflow: Uuid,
        project: Uuid,
        enough: usize,
    ) -> Result<Vec<Timing>> {
        let others: Vec<Uuid> = self.all(
            "SELECT uuid FROM workflows
             CROSS JOIN tallies ON owner = uuid AND status = 'completed' AND count > 0
             CROSS JOIN workflow_counters ON workflow = uuid
             WHERE project = ?1 AND uuid <> ?2 AND NOT sample ORDER BY updated_at DESC",
            [project, workflow],
            first_column,
        )?;
        let (mut timings, mut room) = (Vec::new(), MOST_TASKS_READ);
        for other in others {
            if room == 0 || timings.len() >= enough {
                break;
            }
            let read = (self.counts(other)?.total() as usize).min(room).min(MOST_TASKS_READ / 2);
            timings.extend(self.timings_of_first(other, read as u32)?);
            room -= read;
        }
        Ok(timings)
    }

    fn timings_of_first(self, workflow: Uuid, count: u32) -> Result<Vec<Timing>> {
        self.all(
            "SELECT type, name, estimated_minutes, started_at, finished_at,
                    (SELECT granularity FROM workflows WHERE uuid = ?1)
             FROM (SELECT uuid, status, needs_review, type, name, estimated_minutes,
                          started_at, finished_at
                   FROM tasks WHERE workflow = ?1 ORDER BY number LIMIT ?2) AS task
             WHERE status = 'completed' AND NOT needs_review AND finished_at - started_at >= ?3
               AND NOT EXISTS (SELECT 1 FROM tasks WHERE parent = task.uuid)",
            params![workflow, count, Timing::SHORTEST_MILLISECONDS],
            |row| {
                let (written_type, name): (Option<String>, String) = (row.get(0)?, row.get(1)?);
                Ok(Timing {
                    kind: WorkKind::of(written_type.as_deref(), &name),
                    estimated_minutes: row.get(2)?,
                    started_at: row.get(3)?,
                    finished_at: row.get(4)?,
                    granularity: row.get::<_, Option<Granularity>>(5)?.unwrap_or_default(),
                })
            },
        )
    }
}
