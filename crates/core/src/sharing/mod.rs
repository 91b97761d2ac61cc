//! Shares a workflow as one log of entries, which a transport keeps in order on a remote.
//!
//! A copy's rows are always the log up to its tip, followed by its outbox. When the log has grown,
//! the outbox is rolled back, the news is applied, and the outbox is replayed on top. So only the
//! copy that comes second ever merges, and what it pushes needs no merging by anyone else.

mod check;
mod conflict;
mod context;
mod deletions;
mod incoming;
mod links;
mod losses;
mod merge;
mod mirror;
mod outbox;
mod paths;
mod private;
mod receive;
mod record;
mod replay;
mod settle;
mod share;
mod snapshot;
mod status;
mod take_back;
mod wire;
mod workers;

pub use conflict::{ConflictKind, ConflictView, Difference};
pub use context::ContextNames;
pub use outbox::Outgoing;
pub use receive::{Commit, Joining, Place, Received};
pub use settle::Settlement;
pub use share::{Publication, Route};
pub use status::{Acquaintance, Link, ShareStatus, SyncState, Trouble, TroubleKind};

pub(crate) use conflict::Conflict;
pub(crate) use context::SharedItem;
pub(crate) use outbox::Pending;
pub(crate) use private::{teams_version, warn_if_kept_back};
pub(crate) use share::{Share, not_shared, stop};
