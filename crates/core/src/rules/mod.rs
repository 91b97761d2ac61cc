//! What holds whichever operation or view asks.

mod claims;
mod graph;
mod lookup;
mod projects;
mod retry;
mod sharing;
mod target;
mod tasks;
mod time;

pub use self::{claims::*, tasks::*, time::*};
pub(crate) use self::{graph::*, lookup::*, projects::*, retry::*, sharing::*, target::*};
