//! Carries a shared workflow's log through a git remote, with the user's own `git`. What the log
//! says, and how it is merged, is the core's business.

mod address;
mod background;
mod claims;
mod complaint;
mod environment;
mod exchange;
mod find;
mod git;
mod lock;
mod manner;
mod marks;
mod repository;
mod rounds;
mod share;
mod trial;

pub use background::Background;
pub use claims::{Verdict, confirm_claim};
pub use environment::Variables;
pub use find::{Discovery, find};
pub use manner::Manner;
pub use rounds::{Request, Round, Synced, sync};
pub use share::{DEFAULT_REMOTE, Preview, preview, share};
pub use trial::try_remote;

use std::path::Path;

use sha2::{Digest, Sha256};
use workflow_core::Error;
use workflow_core::model::Trouble;

/// A name for what one folder keeps about one remote.
fn short_hash(folder: &Path, remote: &str) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    format!("{:x}", Sha256::digest(format!("{}\n{remote}", folder.display())))[..12].to_owned()
}

/// Trouble is noted on the workflow and shown. An error is this machine's own.
enum Failure {
    Trouble(Trouble),
    Error(Error),
    /// The remote answers, and others keep getting there first.
    Outrun,
}

impl From<Trouble> for Failure {
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}
