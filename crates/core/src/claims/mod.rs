//! Who is working on what: claims and their leases, checkpoints, and the person's part.
//!
//! A claim belongs to an agent's handle, since chats and subagents share one connection. It
//! lapses without any write: a task whose agent has gone is simply offered first.

mod address;
mod agent;
mod by_hand;
mod cancellation;
mod choice;
mod claim;
mod edits;
mod finish;
mod hold;
mod holding;
mod lapse;
mod needs;
mod notes;
mod offer;
mod overlap;
mod person;
mod presence;
mod progress;
mod provisional;
mod underway;

pub use agent::has_shape_of_handle;
pub use cancellation::Cancellation;
pub use claim::{ClaimRequest, Claimed, LONGEST_WAIT_SECONDS};
pub use needs::Need;
pub use notes::{Answer, NoteKind, NoteView, Thread};
pub use person::Decided;
pub use presence::Presence;
pub use progress::{ProgressUpdate, Updated};
pub use provisional::Provisional;
pub use underway::{ClaimView, InFlight, Underway};

pub(crate) use agent::{Agent, Identity, without_tag};
pub(crate) use by_hand::{check_move_by_hand, move_by_hand, refuse_if_held_up};
pub(crate) use choice::first_lapsed;
pub(crate) use edits::is_reworded;
pub(crate) use holding::{Standing, lost_to, refuse_in_review, remember_who_left, save_task};
pub(crate) use lapse::{Pulse, Watch};
pub(crate) use notes::{Note, add_note};
pub(crate) use overlap::Footprint;
pub(crate) use progress::warn_of_started_dependents;
pub(crate) use underway::describe_in_flight;
