//! Finds, edits and checks the configuration of MCP clients. It never opens a store.

mod blocking;
mod caution;
mod claude_desktop;
mod client;
mod config;
mod detection;
mod doctor;
mod entry;
mod files;
mod format;
mod handshake;
mod hook;
mod install;
mod last_start;
mod machine;
mod plan;
mod platform;
mod problem;
mod program;
mod receipt;
mod resolve;
mod search_path;
mod standing;
mod start;
mod target;
mod uninstall;
mod variables;

pub use caution::Caution;
pub use client::Client;
pub use doctor::{Diagnosis, Health, diagnose};
pub use entry::Entry;
pub use handshake::{Greeting, Handshake};
pub use hook::installed_hook;
pub use install::Wishes;
pub use last_start::Silence;
pub use machine::{Machine, System};
pub use plan::{Change, Installation, Plan};
pub use problem::Problem;
pub use program::refresh_copy;
pub use search_path::SearchPath;
pub use standing::{Standing, survey};
pub use start::Start;
pub use target::Target;

/// The name that the sidecar is registered under.
pub const SERVER_NAME: &str = "workflow-manager";
