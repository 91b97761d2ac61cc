//! Decides which claims have lapsed.

use std::collections::HashMap;

use uuid::Uuid;

use crate::caller::{ended_at, is_running};
use crate::db::Rows;
use crate::model::{Agent, Heartbeat, Result, Setting, Status, Task};

pub(super) fn lease_milliseconds(rows: Rows) -> Result<i64> {
    Ok(i64::from(Setting::LEASE_MINUTES.value(rows)?) * 60_000)
}

/// Asks after each sidecar once in a transaction.
pub(crate) struct Leases<'a> {
    rows: Rows<'a>,
    running: HashMap<Uuid, bool>,
    lease_milliseconds: Option<i64>,
}

impl<'a> Leases<'a> {
    pub(crate) fn new(rows: Rows<'a>) -> Self {
        Self { rows, running: HashMap::new(), lease_milliseconds: None }
    }

    pub(crate) fn is_alive(&mut self, heartbeat: Heartbeat) -> bool {
        let folder = self.rows.folder;
        heartbeat.sidecar.is_none_or(|sidecar| {
            *self.running.entry(sidecar).or_insert_with(|| is_running(folder, sidecar))
        })
    }

    pub(crate) fn has_lapsed(&mut self, heartbeat: Heartbeat) -> Result<bool> {
        let lease = match self.lease_milliseconds {
            Some(lease) => lease,
            None => lease_milliseconds(self.rows)?,
        };
        self.lease_milliseconds = Some(lease);
        // The clock starts over with the machine, so a sign from its future is an old one too.
        let Rows { awake, folder, .. } = self.rows;
        let has_just_woken = || {
            let is_recent = |woke: i64| (0..=lease).contains(&(awake - woke));
            heartbeat.seen != Heartbeat::UNHEARD.seen && ended_at(folder).is_some_and(is_recent)
        };
        Ok(((awake - heartbeat.seen).abs() > lease && !has_just_woken())
            || !self.is_alive(heartbeat))
    }

    /// Only a task in progress lapses, and never a person's. Of a teammate's agent only its own
    /// machine can tell, for as long as the workflow is shared.
    pub(crate) fn has_left(&mut self, holder: &Agent, task: &Task) -> Result<bool> {
        Ok(task.status == Status::InProgress
            && holder.client.is_some()
            && !(holder.person.is_some() && self.rows.is_shared(task.workflow)?)
            && self.has_lapsed(holder.heartbeat)?)
    }

    pub(crate) fn lapsed_tasks(&mut self, workflow: Uuid) -> Result<Vec<Uuid>> {
        let mut lapsed = Vec::new();
        for (task, heartbeat) in self.rows.heartbeats(workflow)? {
            if self.has_lapsed(heartbeat)? {
                lapsed.push(task);
            }
        }
        Ok(lapsed)
    }
}
