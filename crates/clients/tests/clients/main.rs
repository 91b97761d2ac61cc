mod claude_desktop;
mod files;
mod hook;
mod places;
#[cfg(unix)]
mod program;
mod standing;
mod support;
