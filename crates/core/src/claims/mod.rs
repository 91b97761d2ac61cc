//! Who is working on what: claims and their leases, checkpoints, and the person's part.
//!
//! A claim belongs to an agent's handle, since chats and subagents share one connection. It
//! lapses without any write: a task whose agent has gone is simply offered first.

mod agent;
mod choice;
mod claim;
mod finish;
mod holding;
mod lapse;
mod notes;
mod offer;
mod overlap;
mod person;
mod presence;
mod progress;
mod underway;

pub use claim::{Cancellation, ClaimRequest, Claimed, LONGEST_WAIT_SECONDS};
pub use notes::{Answer, NoteKind, NoteView, Thread};
pub use person::Decided;
pub use presence::Presence;
pub use progress::{ProgressUpdate, Updated};
pub use underway::{ClaimView, InFlight, Underway};

pub(crate) use agent::{Agent, Identity};
pub(crate) use choice::first_lapsed;
pub(crate) use holding::{Standing, lost_to, refuse_in_review, save_task};
pub(crate) use lapse::{Pulse, Watch};
pub(crate) use notes::{Note, add_note};
pub(crate) use underway::describe_in_flight;
