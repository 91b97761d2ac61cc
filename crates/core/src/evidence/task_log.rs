//! What is remembered of a task from its first claim on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_checkout::{Checkout, Delta, Snapshot};

use super::ledger::{Ledger, Measured, Share};
use super::plain::Baseline;
use super::records::{Records, read, write};
use super::site::Site;
use crate::db::Store;
use crate::model::{CheckRun, NotMeasured, Task};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct TaskLog {
    /// The project's folder in the checkout of its last claim.
    pub root: PathBuf,
    /// Why that claim noted nothing.
    pub not_measured: Option<NotMeasured>,
    /// Outside git.
    pub baseline: Option<Baseline>,
    /// `HEAD` at its first claim.
    pub base: Option<String>,
    /// Its work up to its last hand-in, and that of the spans that have closed since.
    pub handed_in: Option<Delta>,
    pub since: Delta,
    pub unattributed: Delta,
    pub reported: Vec<String>,
    /// The hand-ins of dependencies whose code it was told to fetch.
    pub to_fetch: BTreeSet<Uuid>,
    pub failures: u32,
    pub failing: Vec<CheckRun>,
}

impl Records {
    /// How often checks have refused a task since its last hand-in, and their last run.
    pub(crate) fn failures_of(&self, task: Uuid) -> (u32, Vec<CheckRun>) {
        read(&self.task(task)).map(|log: TaskLog| (log.failures, log.failing)).unwrap_or_default()
    }
}

impl Site {
    pub(super) fn log(&self, task: Uuid) -> Option<TaskLog> {
        read(&self.records.task(task))
    }

    pub(super) fn save_log(&self, task: Uuid, log: &TaskLog) -> Measured<()> {
        Ok(write(&self.records.task(task), log)?)
    }

    /// Where the task was last claimed, if that is still a checkout of the project.
    pub(crate) fn of_last_claim(&self, task: Uuid) -> Option<Self> {
        self.at_root(&self.log(task)?.root)
    }
}

impl TaskLog {
    pub(super) fn add(
        &mut self,
        checkout: &Checkout,
        share: &Share,
        now: &Snapshot,
    ) -> Measured<()> {
        self.since = checkout.sum(&self.since, &share.own, now)?;
        self.unattributed = checkout.sum(&self.unattributed, &share.unattributed, now)?;
        Ok(())
    }
}

/// Notes the files as they are at a claim, which `is_new` unless the task was in progress already.
/// `seen` is a snapshot of the site from this very call. A failure is kept for the hand-in to tell.
pub(crate) fn note_claim(
    store: &Store,
    site: &Site,
    task: &Task,
    is_new: bool,
    seen: Option<Snapshot>,
    to_fetch: impl Iterator<Item = Uuid>,
) {
    let mut log = site.log(task.uuid).unwrap_or_default();
    let before = std::mem::replace(&mut log.root, site.folder.root().to_owned());
    log.to_fetch.extend(to_fetch);
    let note = || -> Measured<()> {
        let Some(checkout) = &site.checkout else {
            log.baseline.get_or_insert_with(|| Baseline::of(site, task));
            return site.save_log(task.uuid, &log);
        };
        log.baseline = None;
        let is_same_place = before == log.root;
        if let Some(left) = site.at_root(&before).filter(|_| !is_same_place) {
            site.save_log(task.uuid, &log)?;
            if let Some(checkout) = &left.checkout {
                let mut ledger = Ledger::open(store, &left, checkout)?;
                ledger.look(None, &checkout.snapshot()?).and_then(|()| ledger.save())?;
            }
            log = site.log(task.uuid).unwrap_or_default();
        }
        let mut ledger = Ledger::open(store, site, checkout)?;
        // Another agent may have looked since, and its task have gone with what it changed.
        let now = seen
            .filter(|seen| ledger.is_last_look(seen))
            .map_or_else(|| checkout.snapshot(), Ok)?;
        if !is_new && is_same_place && log.not_measured.is_none() && ledger.knows(task.uuid) {
            ledger.resume(task.uuid);
        }
        ledger.look(Some(task), &now)?;
        log.base = log.base.take().or(now.head.clone());
        ledger.begin(task.uuid, now);
        // An agent that goes on may have worked since the claim that failed.
        log.not_measured.take_if(|_| is_new);
        site.save_log(task.uuid, &log).and_then(|()| ledger.save())
    };
    if let Err(error) = { note }() {
        let _ = site.save_log(task.uuid, &TaskLog { not_measured: Some(error.into()), ..log });
    }
}
