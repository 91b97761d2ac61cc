//! Finds, edits and checks the configuration of MCP clients. It never opens a store.

mod blocking;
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
mod server_command;
mod status;
mod target;
mod uninstall;
mod variables;
mod warning;

pub use client::Client;
pub use doctor::{Diagnosis, Health, diagnose};
pub use entry::ServerEntry;
pub use handshake::{Handshake, ServerInfo};
pub use hook::installed_hook;
pub use install::InstallOptions;
pub use last_start::NotStarted;
pub use machine::{Machine, System};
pub use plan::{ConfigChange, InstallPlan, Installation};
pub use problem::Problem;
pub use program::refresh_copy;
pub use search_path::SearchPath;
pub use server_command::ServerCommand;
pub use status::{ClientStatus, statuses};
pub use target::InstallTarget;
pub use warning::InstallWarning;

/// The name that the sidecar is registered under.
pub const SERVER_NAME: &str = "workflow-manager";
