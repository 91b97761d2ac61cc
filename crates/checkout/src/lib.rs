//! Measures what changed in a git checkout.
//!
//! A [`Snapshot`] is `HEAD` and the files that differ from it, so it costs one `git status` and
//! what is uncommitted. Their content goes to an object folder of our own, with the repository's
//! as an alternate: nothing is written to the repository, and none of its programs is run.

mod checkout;
mod delta;
mod history;
mod hunks;
mod lines;
mod objects;
mod patch;
mod reflog;
mod snapshot;

pub use checkout::{Checkout, Error, LARGEST_FILE, Result};
pub use delta::{Change, Delta, Entry};
pub use history::{Ancestry, Version};
pub use hunks::{Presence, presence};
pub use patch::{Content, FilePatch};
pub use reflog::Work;
pub use snapshot::Snapshot;
