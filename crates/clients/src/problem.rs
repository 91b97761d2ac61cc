use std::io;
use std::path::Path;

use serde::Serialize;

/// Why an install or a check stopped. Each reads as a cause and a fix.
#[derive(Debug, Clone, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "code", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Problem {
    #[error(
        "{client} is running, and would overwrite the change. Quit it fully, from its tray or \
         menu bar icon too, then install again."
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
}

impl Problem {
    pub(crate) fn with(file: &Path) -> impl Fn(io::Error) -> Self {
        |error| Self::FileAccess { file: file.display().to_string(), detail: error.to_string() }
    }
}
