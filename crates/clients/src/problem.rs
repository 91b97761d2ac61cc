use std::io;
use std::path::Path;

use serde::Serialize;

use crate::ServerCommand;
use crate::format::SyntaxError;

/// Why an install or a check stopped. Each reads as a cause and a fix.
#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Problem {
    #[error(
        "{client} is running, and would overwrite the change. Quit it fully first, from its tray \
         or menu bar icon too."
    )]
    ClientRunning { client: String },
    #[error(
        "{file} cannot be read at line {line}: {detail}. It was left untouched. Correct that line, then install again."
    )]
    UnreadableConfig { file: String, line: u32, detail: String },
    #[error("Cannot use {file}: {detail}. Check that it is there and that you may change it.")]
    FileAccess { file: String, detail: String },
    #[error(
        "Another program rewrote {file} during the install. Quit the client, then install again."
    )]
    Overwritten { file: String },
    #[error("The server did not answer as it should: {detail}")]
    NoHandshake { detail: String },
    #[error("The entry is missing from {file}.")]
    Vanished { file: String },
    #[error("The entry in {file} starts '{command}', which is not there.")]
    PointsNowhere { file: String, command: String },
    #[error(
        "The entry in {file} runs '{command}'. It may have come with the project, so it was not tried."
    )]
    Untrusted { file: String, command: String },
    #[error("The entry's store in {folder} has been used, and is not there now.")]
    StoreGone { folder: String },
    #[error("The entry in {file} is switched off.")]
    Disabled { file: String },
    #[error(
        "The data folder {folder} is relative or holds a variable that {client} does not fill in."
    )]
    UnusableStore { folder: String, client: String },
    #[error("{client} has no settings for one project. Install it for the user.")]
    NoProjectScope { client: String },
    #[error("{client} cannot run the hook. Only Claude Code can.")]
    NoHook { client: String },
    #[error("'{folder}' is not a project's folder. Give the absolute path of one.")]
    NotAProject { folder: String },
    #[error("The entry in {file} has the cwd {folder}, which is not there.")]
    NoWorkingFolder { file: String, folder: String },
    #[error("The setting {setting} in {file} keeps the server from being started.")]
    ServerBarred { file: String, setting: String },
    #[error("The setting {setting} in {file} keeps the hook from running.")]
    HookBarred { file: String, setting: String },
}

impl Problem {
    /// How much is kept of what a server writes to standard error.
    pub const STDERR_BYTES: usize = 2_000;

    /// Whether it lies in a setting that an install leaves alone.
    pub fn outlasts_install(&self) -> bool {
        matches!(
            self,
            Self::NoWorkingFolder { .. } | Self::ServerBarred { .. } | Self::HookBarred { .. }
        )
    }

    pub fn cannot_start(program: &Path, error: impl std::fmt::Display) -> Self {
        Self::NoHandshake { detail: format!("{}: {error}", program.display()) }
    }

    pub fn silent() -> Self {
        Self::NoHandshake {
            detail: format!("no reply in {} seconds", ServerCommand::TIMEOUT.as_secs()),
        }
    }

    /// `stderr` is what it wrote to standard error.
    pub fn stopped(stderr: &str) -> Self {
        let said = Some(stderr.trim()).filter(|said| !said.is_empty());
        Self::NoHandshake { detail: said.unwrap_or("it stopped without a word").to_owned() }
    }

    pub(crate) fn in_text_of(file: &Path) -> impl Fn(SyntaxError) -> Self {
        |SyntaxError { line, detail }| Self::UnreadableConfig {
            file: file.display().to_string(),
            line: line as u32,
            detail,
        }
    }

    pub(crate) fn with(file: &Path) -> impl Fn(io::Error) -> Self {
        |error| Self::FileAccess { file: file.display().to_string(), detail: error.to_string() }
    }
}
