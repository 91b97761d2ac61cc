//! Who is working on what: claims and their leases, blocks, reviews, and the person's part.
//!
//! A claim belongs to an agent's handle, since chats and subagents share one connection. It
//! lapses without any write: a task whose agent has gone is simply offered first.

mod agent;
mod block;
mod choice;
mod collisions;
mod lease;
mod notes;
mod offer;
mod ownership;
mod person;
mod review_gate;
mod status;

pub use self::offer::*;
pub(crate) use self::{
    agent::*, block::*, choice::*, collisions::*, lease::*, notes::*, ownership::*, person::*,
    review_gate::*, status::*,
};
