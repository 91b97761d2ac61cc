//! Keeps a long reply between its pages, so that each page costs only itself, and no write between
//! two of them moves an item from one to the other.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use uuid::Uuid;
use workflow_base::tokens::worst_case_up_to;
use workflow_core::views::Unread;
use workflow_core::{Caller, Result, Store};
use workflow_replies::context;

use super::PAGE_TOKENS;

/// The cursor of one that is no longer kept still works, at the cost of making the reply again.
const MOST_KEPT: usize = 16;
const KEPT_FOR: Duration = Duration::from_secs(15 * 60);

pub(crate) struct Reading {
    pub id: u32,
    pub fields: Value,
    /// The items that are not yet in `fields`.
    unread: Option<Unread>,
}

impl Reading {
    pub(crate) fn new(fields: Value, unread: Option<Unread>) -> Self {
        Self { id: Uuid::new_v4().as_fields().0, fields, unread }
    }

    /// Adds more than `tokens` of items, or all that are left.
    pub(crate) fn extend(
        &mut self,
        store: &Store,
        caller: &Caller,
        mut tokens: usize,
    ) -> Result<()> {
        let Some(unread) = &mut self.unread else { return Ok(()) };
        unread.read(store, caller, |item| {
            let (field, key, value) = context::placed(item);
            let left = tokens.checked_sub(worst_case_up_to(&value, PAGE_TOKENS));
            match (&mut self.fields[field], key) {
                (Value::Array(items), _) => items.push(value),
                (keyed, key) => keyed[key.unwrap_or_default()] = value,
            }
            tokens = left.unwrap_or_default();
            left.is_some()
        })
    }
}

/// Each with a digest of its request, and the time of its last page.
#[derive(Default)]
pub(crate) struct Readings(Mutex<VecDeque<(u64, Instant, Reading)>>);

impl Readings {
    fn all(&self) -> MutexGuard<'_, VecDeque<(u64, Instant, Reading)>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|(_, used, _)| used.elapsed() < KEPT_FOR);
        all
    }

    pub(crate) fn keep(&self, request: u64, reading: Reading) {
        let mut all = self.all();
        all.push_front((request, Instant::now(), reading));
        all.truncate(MOST_KEPT);
    }

    pub(crate) fn take(&self, request: u64, id: u32) -> Option<Reading> {
        let mut all = self.all();
        let at = all.iter().position(|(other, _, it)| (*other, it.id) == (request, id))?;
        all.remove(at).map(|(.., reading)| reading)
    }
}
