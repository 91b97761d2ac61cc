//! What a restore must not take back.

use std::collections::HashMap;
use std::path::Path;

use rusqlite::{Connection, params};
use uuid::Uuid;

use crate::db::connection::connect;
use crate::db::writer::Writer;
use crate::db::{backup, first_column, migrations};
use crate::model::{Result, Setting};

const SKIPPED_IDS: u32 = 1_000;

/// Later readings count over earlier ones.
#[derive(Default)]
pub(super) struct Carried {
    /// The highest task and group number that each workflow is known to have given out.
    issued: HashMap<Uuid, (u32, u32)>,
    /// The highest number in an agent's handle.
    agents: u32,
    /// An older, lower value would have the next backup remove many others.
    backups_kept: Option<u32>,
}

impl Carried {
    pub(super) fn read(&mut self, connection: &Connection) -> Result<()> {
        let tables = migrations::table_names(connection)?;
        let has = |table: &str| tables.iter().any(|own| own == table);
        let erased = Some("erased_counters").filter(|table| has(table));
        for table in ["workflow_counters"].into_iter().chain(erased) {
            let sql = format!("SELECT workflow, last_task, last_group FROM main.{table}");
            for row in connection.prepare(&sql)?.query_map([], |row| row.try_into())? {
                let (workflow, task, group): (Uuid, u32, u32) = row?;
                let known = self.issued.entry(workflow).or_default();
                *known = (known.0.max(task), known.1.max(group));
            }
        }
        if has("agents") {
            let sql = "SELECT coalesce(max(number), 0) FROM main.agents";
            self.agents = self.agents.max(connection.query_row(sql, [], first_column)?);
        }
        self.backups_kept = Some(backup::backups_kept(connection)?);
        Ok(())
    }

    /// A damaged file tells what it still can. Returns whether that was all.
    pub(super) fn read_file(&mut self, file: &Path) -> bool {
        connect(file).and_then(|connection| self.read(&connection)).is_ok()
    }

    /// Nothing tells how many were given out since the last backup, and agents may still hold them.
    pub(super) fn skip_unknown_ids(&mut self) {
        for (task, group) in self.issued.values_mut() {
            (*task, *group) = (*task + SKIPPED_IDS, *group + SKIPPED_IDS);
        }
        self.agents += SKIPPED_IDS;
    }

    pub(super) fn write(&self, writer: &Writer) -> Result<()> {
        if let Some(kept) = self.backups_kept {
            let setting = params![Setting::BACKUPS_KEPT.name, kept];
            writer.execute("REPLACE INTO main.meta VALUES (?1, ?2)", setting)?;
        }
        // Handles count on from the last row, so one stands in for the agents that were lost.
        let sql = "INSERT OR IGNORE INTO main.agents (number, handle, workflow, seen, knows)
                   SELECT ?1, 'lost-' || ?1, ?2, 0, x'' WHERE ?1 > 0";
        writer.execute(sql, params![self.agents, Uuid::nil()])?;
        let sql = "UPDATE main.workflow_counters
                   SET last_task = max(last_task, ?2), last_group = max(last_group, ?3)
                   WHERE workflow = ?1";
        let if_absent = "REPLACE INTO main.erased_counters SELECT ?1, ?2, ?3
                         WHERE ?1 NOT IN (SELECT uuid FROM main.workflows)";
        self.issued.iter().try_for_each(|(workflow, (task, group))| {
            let counters = params![workflow, task, group];
            writer.execute(sql, counters).and_then(|()| writer.execute(if_absent, counters))
        })
    }
}
