//! The forms in which written paths are stored, worked out ahead of a write.

use std::collections::HashMap;

use super::files::{ProjectFiles, is_exact};

/// Only an exact path needs the disk. Any other, and the default, goes by spelling alone.
#[derive(Default)]
pub(crate) struct KeptPaths(HashMap<String, String>);

impl KeptPaths {
    /// `files` is not asked for unless a path needs it.
    pub(crate) fn gather<'a, E>(
        written: impl IntoIterator<Item = &'a String>,
        files: impl FnOnce() -> Result<ProjectFiles, E>,
    ) -> Result<Self, E> {
        let mut exact = written.into_iter().filter(|path| is_exact(path)).peekable();
        if exact.peek().is_none() {
            return Ok(Self::default());
        }
        let files = files()?;
        Ok(Self(exact.map(|path| (path.clone(), files.to_keep(path))).collect()))
    }

    pub(crate) fn of(&self, written: &[String]) -> Vec<String> {
        written.iter().map(|path| self.kept(path)).collect()
    }

    /// As a summary is named, whether or not its file is there.
    pub(crate) fn normalised(&self, written: &str) -> String {
        ProjectFiles::default().normalise(&self.kept(written))
    }

    fn kept(&self, written: &str) -> String {
        self.0.get(written).cloned().unwrap_or_else(|| ProjectFiles::default().to_keep(written))
    }
}
