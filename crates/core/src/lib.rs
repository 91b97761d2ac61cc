//! Workflow Manager's domain: every rule, on one SQLite store.
//!
//! Open a [`Store`], then call the functions of [`ops`] to write and of [`views`] to read, on behalf
//! of a [`Caller`]. The crate is synchronous and knows nothing of MCP, Tauri or terminals.

pub mod caller;
pub mod context;
pub mod db;
pub mod evidence;
pub mod model;
pub mod ops;
pub mod project;
pub mod report;
pub mod review;
pub mod rules;
pub mod run;
pub mod sample;
pub mod sharing;
pub mod templates;
pub mod transfer;
pub mod views;

pub use caller::Caller;
pub use db::{Outcome, Store};
pub use model::{Code, Error, Result};
pub use workflow_base::{Home, Timestamp};
