//! What has changed in one store since it was last looked at.

use std::collections::BTreeSet;

use serde::Serialize;
use specta::Type;
use tauri_specta::Event;
use workflow_core::model::{Action, TaskId};
use workflow_core::sharing::{self, ShareStatus, SyncState};
use workflow_core::{Result, Store, Timestamp, views};

const ENTRIES_PER_READ: u32 = 500;
/// A store is listed at a sidecar's first call, so its first entries precede the survey.
const LOOK_BACK: i64 = 20;

#[derive(Clone, Default, Serialize, Type, Event)]
pub(crate) struct StoreChanged {
    pub store: String,
    /// The store itself appeared, vanished, failed, was restored or had a setting changed.
    is_whole: bool,
    /// It may have another history now, in which a position names another change.
    is_replaced: bool,
    workflows: BTreeSet<String>,
    /// An agent or a teammate had a hand in it.
    by_agent: bool,
    /// Some workflow stands otherwise with its remote.
    is_about_sync: bool,
    /// The newest workflow that an agent made since the app started, if this change made one.
    created: Option<String>,
}

impl StoreChanged {
    pub(crate) fn whole() -> Self {
        Self { is_whole: true, ..Self::default() }
    }

    /// Whatever is opened in its place may be another file.
    pub(crate) fn failed() -> Self {
        Self { is_replaced: true, ..Self::whole() }
    }

    pub(crate) fn is_news(&self) -> bool {
        self.is_whole || self.is_about_sync || !self.workflows.is_empty()
    }
}

pub(crate) struct Watched {
    store: Store,
    data_version: Option<i64>,
    position: i64,
    lapsed: BTreeSet<(String, TaskId)>,
    shares: Vec<ShareStatus>,
}

fn shared_among(shares: &[ShareStatus]) -> BTreeSet<&String> {
    let going = shares.iter().filter(|share| share.state != SyncState::Stopped);
    going.map(|share| &share.workflow_id).collect()
}

impl Watched {
    pub(crate) fn of(store: Store) -> Result<Self> {
        Ok(Self {
            position: views::history_position(&store)? - LOOK_BACK,
            data_version: None,
            lapsed: BTreeSet::new(),
            shares: Vec::new(),
            store,
        })
    }

    pub(crate) fn shares_anything(&self) -> bool {
        !shared_among(&self.shares).is_empty()
    }

    /// A claim lapses, and comes back to life, with no entry in the history.
    pub(crate) fn lapses(&mut self) -> Result<StoreChanged> {
        let before = std::mem::replace(&mut self.lapsed, views::lapsed_claims(&self.store)?);
        let changed = before.symmetric_difference(&self.lapsed);
        Ok(StoreChanged {
            workflows: changed.map(|(id, _)| id.clone()).collect(),
            ..Default::default()
        })
    }

    /// Nor does the history tell how a sync went, or that sharing began or ended.
    fn note_shares(&mut self, change: &mut StoreChanged) -> Result<()> {
        let before = std::mem::replace(&mut self.shares, sharing::share_statuses(&self.store)?);
        change.is_about_sync = before != self.shares;
        // Which task is next, and whose claims hold, depends on whether a workflow is shared.
        let (before, now) = (shared_among(&before), shared_among(&self.shares));
        change.workflows.extend(before.symmetric_difference(&now).copied().cloned());
        Ok(())
    }

    pub(crate) fn news(&mut self, since: Timestamp) -> Result<StoreChanged> {
        let mut change = StoreChanged::default();
        let version = Some(self.store.data_version()?);
        if self.data_version != version {
            self.note_shares(&mut change)?;
        }
        while self.data_version != version {
            let entries = views::marks_after(&self.store, self.position, ENTRIES_PER_READ)?;
            if entries.len() < ENTRIES_PER_READ as usize {
                self.data_version = version;
            }
            for entry in entries {
                self.position = entry.position;
                change.is_whole |= entry.workflow_id.is_none();
                change.is_replaced |= entry.action == Action::RestoreBackup;
                change.by_agent |= !entry.is_by_person;
                change.workflows.extend(entry.workflow_id.clone());
                if entry.action == Action::CreateWorkflow
                    && !entry.is_by_person
                    && entry.at >= since
                {
                    change.created = entry.workflow_id;
                }
            }
        }
        Ok(change)
    }
}
