//! Notices when a call that names no workflow lands in another than its connection was working in.

use std::sync::{Mutex, PoisonError};

use uuid::Uuid;

use crate::Store;
use crate::usage::Account;

/// The workflow that a connection's last call was about.
#[derive(Debug, Default)]
pub struct Trail(Mutex<Option<Uuid>>);

impl Trail {
    /// Takes note of a call. Once a plan is finished, the guess moves on to the one that is still
    /// active, where the same task ids mean other tasks: that is what the warning is of.
    pub fn follow(&self, store: &Store, account: Account, is_guess: bool) -> Option<String> {
        let now = account.workflow();
        let last = self.0.lock().unwrap_or_else(PoisonError::into_inner).replace(now);
        let last = last.filter(|last| is_guess && *last != now)?;
        // The call itself is over, and must not fail for the sake of a warning.
        let warning = store.read(|rows| {
            let Some((last, now)) = rows.workflow(last)?.zip(rows.workflow(now)?) else {
                return Ok(None);
            };
            let is_left_behind = !last.archived && rows.counts(last.uuid)?.is_complete();
            Ok(is_left_behind.then(|| {
                format!(
                    "With no workflow_id, this call went to {}. The one before was about {}, where \
                     all is finished: for that, pass its id.",
                    now.label(),
                    last.label()
                )
            }))
        });
        warning.ok().flatten()
    }
}
