//! Carries a shared workflow's log through a git remote, with the user's own `git`. What the log
//! says, and how it is merged, is the core's business.

mod address;
mod background;
mod claims;
mod find;
mod last_sync;
mod lock;
mod probe;
mod reconcile;
mod repository;
mod rounds;
mod share;

pub use background::Background;
pub use claims::{Verdict, confirm_claim};
pub use find::{Discovery, find};
pub use probe::try_remote;
pub use rounds::{Request, Round, Synced, sync};
pub use share::{DEFAULT_REMOTE, Preview, preview, share};
pub use workflow_git::{GitOptions, Variables};

use workflow_core::Error;
use workflow_core::model::Trouble;

/// Trouble is noted on the workflow and shown. An error is this machine's own.
enum SyncFailure {
    Trouble(Trouble),
    Error(Error),
    /// The remote answers, and others keep getting there first.
    Outrun,
}

impl From<Trouble> for SyncFailure {
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

impl From<Error> for SyncFailure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}
