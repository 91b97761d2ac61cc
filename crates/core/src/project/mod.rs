//! A project's folder and files, as they are on disk. It knows no store.

mod files;
mod fingerprint;
mod folder;
mod launch;
mod listing;
mod overlap;
mod record;
mod worktrees;

pub(crate) use self::{files::*, fingerprint::*, listing::*, overlap::*, record::*};
pub use self::{folder::*, launch::*};
