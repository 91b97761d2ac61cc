//! What a task really did, as it was measured when it was handed in. All of it may be shared and
//! exported. The patch, the checks' output and the worktree's path stay on this machine.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use uuid::Uuid;
use workflow_base::wording::quote;

use super::Warning;

/// What a finished task's "done" rests on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    /// The word of whoever finished it.
    #[default]
    Reported,
    /// The project's checks passed on its files.
    Checked,
    /// The person accepted it in review.
    Approved,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Evidence {
    /// Names what this machine keeps of it.
    #[cfg_attr(feature = "bindings", specta(type = String))]
    pub id: Uuid,
    /// Where this is set, only `checks` and `warnings` say anything.
    pub not_measured: Option<NotMeasured>,
    /// Only the files that the task listed or reported were compared.
    pub outside_git: bool,
    /// It was done in a linked worktree, and not in the main checkout.
    pub in_worktree: bool,
    pub branch: Option<String>,
    /// `HEAD` at its first claim, and at the hand-in.
    pub base: Option<String>,
    pub commit: Option<String>,
    /// Some of `changes` were in no commit.
    pub uncommitted: bool,
    /// By path from the repository's root. Lists hold their first few hundred entries.
    pub changes: Vec<ChangedFile>,
    /// Of all changes, listed or not.
    pub total: ChangeCount,
    /// Changed, though the agent named other files and not these.
    pub unreported: Vec<String>,
    /// Reported, though the task did not change them.
    pub unchanged: Vec<String>,
    /// Changed while others were at work in the same checkout, and nobody's alone.
    pub unattributed: Vec<String>,
    /// By this task, or among the unattributed.
    pub changed_tests: bool,
    pub changed_build: bool,
    pub checks: Vec<CheckVerdict>,
    /// Those that its agent got as it handed the task in.
    #[serde(deserialize_with = "known_warnings")]
    #[cfg_attr(feature = "bindings", specta(type = Vec<Warning>))]
    pub warnings: Vec<Warning>,
}

/// Warnings come and go between releases, and one that is unknown must not cost the rest.
fn known_warnings<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Warning>, D::Error> {
    let all = Vec::<serde_json::Value>::deserialize(from)?;
    Ok(all.into_iter().filter_map(|warning| serde_json::from_value(warning).ok()).collect())
}

impl Evidence {
    /// What stands for a task that has none.
    pub fn unclaimed() -> Self {
        Self { not_measured: Some(NotMeasured::NoClaim), ..Self::default() }
    }

    pub fn has_code(&self) -> bool {
        !self.changes.is_empty() && !self.outside_git
    }

    pub fn has_failed_check(&self) -> bool {
        self.checks.iter().any(|check| !check.passed)
    }
}

#[rustfmt::skip]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum NotMeasured {
    #[error("it was not claimed in a project's folder, or was completed by hand")]
    NoClaim,
    #[error("its folder was gone")]
    FolderGone,
    #[error("its files were in another worktree than its claim")]
    OtherWorktree,
    #[error("too many files were uncommitted. Commit or ignore them")]
    TooManyFiles,
    #[error("git could not be started")]
    NoGit,
    #[error("git could not read the checkout")]
    GitFailed,
    #[error("what was measured could not be saved")]
    NotSaved,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ChangedFile {
    pub path: String,
    pub kind: FileChangeKind,
    /// The path before a rename.
    pub from: Option<String>,
    /// Both are 0 unless `content` is text.
    pub added: u32,
    pub removed: u32,
    pub content: FileContent,
    pub role: Option<FileRole>,
    /// The start of the new content's id in git: enough to know it again, and too little to
    /// confirm a guess at a secret in it.
    pub blob: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum FileChangeKind {
    Added,
    #[default]
    Modified,
    Deleted,
    Renamed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum FileContent {
    #[default]
    Text,
    Binary,
    /// Too large to read, so its size and time were compared.
    Large,
    Submodule,
    /// Outside git, and not listed by the task: its time alone shows that it changed.
    Unread,
}

/// A change to such a file can turn a check green by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum FileRole {
    Test,
    Build,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ChangeCount {
    pub files: u32,
    pub added: u32,
    pub removed: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct CheckVerdict {
    pub name: String,
    pub passed: bool,
    pub milliseconds: u32,
    /// It was ended at its deadline.
    pub timed_out: bool,
}

/// A verdict with what stays on this machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct CheckRun {
    #[serde(flatten)]
    pub verdict: CheckVerdict,
    pub command: String,
    pub output: String,
}

/// What a run has found of the work that it hands in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    /// They passed on these very files.
    pub checks: Vec<CheckRun>,
    /// The run's, if the work is on it.
    pub branch: Option<String>,
    pub is_approved: bool,
}

/// What the person wrote on one line of a task's diff.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct LineComment {
    pub path: String,
    /// In the new file, or in the old one if the line was `removed`.
    pub line: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// The line's text.
    pub quote: String,
    pub text: String,
}

impl fmt::Display for LineComment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = if self.removed { " (removed)" } else { "" };
        write!(f, "{}:{}{side} {}: {}", self.path, self.line, quote(self.quote.trim()), self.text)
    }
}

/// One message, with a line for each comment.
pub fn with_comments(text: &str, comments: &[LineComment]) -> String {
    let text = Some(text.to_owned()).filter(|text| !text.is_empty());
    Vec::from_iter(text.into_iter().chain(comments.iter().map(ToString::to_string))).join("\n")
}
