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
mod take_back;
mod wire;
mod workers;

pub use self::{conflict::*, outbox::*, receive::*, settle::*, share::*, status::*, take_back::*};
