//! Workflow Manager's domain: every rule, on one SQLite store.
//!
//! Open a [`Store`] and call its methods on behalf of a [`Caller`]. Each method is
//! one transaction. The crate is synchronous and knows nothing of MCP, Tauri or terminals.

mod caller;
mod cause;
pub mod claims;
pub mod context;
mod error;
pub mod history;
pub mod limits;
pub mod plan;
pub mod project;
pub mod report;
pub mod review;
pub mod schedule;
pub mod search;
pub mod settings;
pub mod sharing;
pub mod store;
pub mod templates;
pub mod transfer;
pub mod usage;

pub use caller::{Actor, Caller};
pub use cause::{Cause, Caveat};
pub use error::{Code, Error, Result};
pub use store::{Outcome, Store};
pub use workflow_base::{Home, Timestamp};
