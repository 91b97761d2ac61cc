//! A project's folder and files, as they are on disk. It knows no store.

mod disk;
mod files;
mod fingerprint;
mod folder;
mod folder_cache;
mod globs;
mod kept_paths;
mod launch;
mod listing;
mod overlap;
mod record;
mod worktrees;

pub(crate) use self::{
    disk::*, files::*, fingerprint::*, globs::*, kept_paths::*, overlap::*, record::*,
};
pub use self::{folder::*, launch::*};
