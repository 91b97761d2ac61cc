//! What waits for what.
//!
//! A task can start when its dependencies, and those of every task above it, are finished,
//! and no task above it is blocked or deferred. A parent also waits for its subtasks.
//! Nothing here recurses: a chain may be 100,000 long.

mod ancestry;
mod awaited;
mod cycles;
mod links;
mod snapshot;

pub(crate) use self::{ancestry::*, awaited::*, cycles::*, links::*, snapshot::*};
