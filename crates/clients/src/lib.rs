//! Finds, edits and checks the configuration of MCP clients. It never opens a store.

mod claude_desktop;
mod config;
mod entry;
mod files;
mod handshake;
mod install;
mod machine;
mod problem;

pub use entry::Entry;
pub use handshake::{Greeting, Handshake};
pub use install::{Change, Client, Installation, Plan};
pub use machine::{Machine, System};
pub use problem::Problem;

/// The name that the sidecar is registered under.
pub const SERVER_NAME: &str = "workflow-manager";
