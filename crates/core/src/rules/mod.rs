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

pub use self::{claims::*, projects::*, tasks::*, time::*};
pub(crate) use self::{graph::*, lookup::*, retry::*, sharing::*, target::*};
