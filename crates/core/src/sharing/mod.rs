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
mod receive;
mod record;
mod replay;
mod settle;
mod share;
mod snapshot;
mod status;
mod sync_write;
mod take_back;
mod wire;
mod workers;

pub use self::conflict::{ConflictView, Difference, conflicts};
pub use self::outbox::{Outgoing, confirm_push, is_published, outgoing};
pub use self::receive::{Commit, JoinTarget, Joining, Received, receive};
pub use self::settle::{Settlement, settle_conflict};
pub use self::share::{
    Publication, note_repair, publication, share_anew, start_sharing, stop_sharing,
};
pub use self::status::{
    Membership, RemoteLink, ShareStatus, SyncState, link, links, membership, note_branch,
    note_person, note_trouble, share_status, share_statuses,
};
pub use self::take_back::take_back;
