//! How a shared workflow stands with its remote.

use workflow_core::sharing::{ShareStatus, SyncState};
use workflow_sync::Synced;

use crate::output::{counted, joined};

pub(crate) fn describe(status: &ShareStatus, synced: Option<&Synced>) -> String {
    let is_new = synced.is_some_and(|synced| synced.is_new);
    let mut phrases = vec![match status.state {
        SyncState::Synced if is_new => "joined".to_owned(),
        SyncState::Failed if is_new => "joined, and could not push".to_owned(),
        SyncState::Synced => "synced".to_owned(),
        SyncState::Pending => "pending".to_owned(),
        SyncState::Stopped => "no longer shared".to_owned(),
        SyncState::Failed => "sync failed".to_owned(),
    }];
    phrases.extend(synced.filter(|synced| synced.was_repaired).map(|_| "repaired".to_owned()));
    let (received, sent) = synced.map_or((0, 0), |synced| (synced.received, synced.sent));
    let counts = [
        (received, "change", " received"),
        (sent, "change", " sent"),
        (status.pending, "change", " to send"),
        (status.conflicts, "conflict", ""),
    ];
    let nonzero = counts.into_iter().filter(|(count, ..)| *count > 0);
    phrases.extend(nonzero.map(|(count, noun, verb)| counted(count as usize, noun) + verb));
    joined(&phrases)
}
