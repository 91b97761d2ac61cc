//! What replies have cost agents. Counts gather in memory and are saved in batches, so that no
//! read waits for the write lock.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use uuid::Uuid;
use workflow_base::tokens::estimate_json;

use crate::db::Store;
use crate::model::Result;

/// Calls and tokens, by workflow and tool.
type Tally = HashMap<(Uuid, &'static str), (u32, u32)>;

/// The counts that are not saved yet.
#[derive(Default)]
pub struct Meter(Mutex<Tally>);

impl Meter {
    fn counts(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self, workflow: Uuid, tool: &'static str, reply: &impl Serialize) {
        let cost = estimate_json(reply) as u32;
        let mut counts = self.counts();
        let (calls, tokens) = counts.entry((workflow, tool)).or_default();
        (*calls, *tokens) = (calls.saturating_add(1), tokens.saturating_add(cost));
    }

    pub fn is_empty(&self) -> bool {
        self.counts().is_empty()
    }

    /// Counts that cannot be saved are dropped.
    pub fn save(&self, store: &mut Store) -> Result<()> {
        store.write_without_history(|rows| {
            let counts = std::mem::take(&mut *self.counts());
            counts.into_iter().try_for_each(|((workflow, tool), (calls, tokens))| {
                rows.add_served(workflow, tool, calls, tokens)
            })
        })
    }
}
