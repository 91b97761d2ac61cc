//! The plan's side of a run: which task starts next, how the run holds it, and what a run's agent
//! may do. Git, the agents' programs and the loop are the runner's.

mod claims;
mod plan;
mod schedule;
mod worker;

pub use self::{claims::*, plan::*, schedule::*, worker::*};
