//! Rows that are no part of a plan, and so lie outside the history.

use std::collections::HashSet;

use rusqlite::params;
use uuid::Uuid;

use crate::db::Rows;
use crate::model::{Result, Served};

impl Rows<'_> {
    /// Costliest first.
    pub(crate) fn served(self, workflow: Uuid) -> Result<Vec<Served>> {
        let sql = "SELECT tool, calls, tokens FROM served WHERE workflow = ?1
                   ORDER BY tokens DESC, tool";
        self.all(sql, [workflow], |row| {
            let (tool, calls, tokens): (_, _, i64) = row.try_into()?;
            Ok(Served { tool, calls, tokens: tokens as usize })
        })
    }

    /// Nothing is kept of a workflow that has been erased meanwhile.
    pub(crate) fn add_served(
        self,
        workflow: Uuid,
        tool: &str,
        calls: u32,
        tokens: u32,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO served SELECT uuid, ?2, ?3, ?4 FROM workflows WHERE uuid = ?1
             ON CONFLICT DO UPDATE SET calls = calls + ?3, tokens = tokens + ?4",
            params![workflow, tool, calls, tokens],
        )
    }

    /// Each is a task and what it would have waited for.
    pub(crate) fn dismissed(self, workflow: Uuid) -> Result<HashSet<(Uuid, Uuid)>> {
        let sql = "SELECT task, depends_on FROM dismissed_dependencies WHERE workflow = ?1";
        Ok(self.all(sql, [workflow], |row| row.try_into())?.into_iter().collect())
    }

    pub(crate) fn set_dismissed(
        self,
        workflow: Uuid,
        (task, depends_on): (Uuid, Uuid),
        is_dismissed: bool,
    ) -> Result<()> {
        let sql = match is_dismissed {
            true => "REPLACE INTO dismissed_dependencies VALUES (?1, ?2, ?3)",
            false => {
                "DELETE FROM dismissed_dependencies WHERE (workflow, task, depends_on) = (?1, ?2, ?3)"
            }
        };
        self.execute(sql, [workflow, task, depends_on])
    }

    pub(crate) fn forget_dismissals(self, workflow: Uuid) -> Result<()> {
        self.execute("DELETE FROM dismissed_dependencies WHERE workflow = ?1", [workflow])
    }
}
