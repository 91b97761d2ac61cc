mod blocking;
mod claude_desktop;
mod files;
mod hook;
mod last_start;
mod migrated;
mod places;
#[cfg(unix)]
mod program;
mod resolve;
mod status;
mod support;
