//! Summaries held against a project's files as they are now.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::summary::{Part, StoredSummary};
use super::{FileSummary, Parsers};
use crate::plan::Workflow;
use crate::project::{self, FileStamp, FileState, ProjectFiles};
use crate::store::Rows;
use crate::{Caller, Result};

const CACHED_OUTLINES: usize = 256;

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FileSummaryView {
    pub file_path: String,
    #[serde(flatten)]
    pub summary: FileSummary,
    /// The file has changed since it was summarised. Where it can be outlined, the lists are of
    /// the file as it is now.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The file has been deleted since it was summarised.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub missing: bool,
    /// The lists that someone wrote, where a fresh outline stands in their place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub written_before_change: Vec<String>,
}

impl FileSummaryView {
    pub(super) fn of(file_path: String, summary: FileSummary) -> Self {
        Self { file_path, summary, stale: false, missing: false, written_before_change: Vec::new() }
    }
}

pub(crate) struct Sources {
    pub files: ProjectFiles,
    parsers: Option<&'static dyn Parsers>,
}

/// A file at one moment.
struct Reading {
    stamp: FileStamp,
    outline: FileSummary,
    /// The outline can stand for lists that someone wrote.
    has_declarations: bool,
}

impl Sources {
    pub(crate) fn of(rows: Rows, caller: &Caller, workflow: &Workflow) -> Result<Self> {
        Ok(Self::in_files(rows, project::files_of(rows, caller, workflow)?))
    }

    /// The same project in the worktree that the first absolute one of `paths` lies in.
    pub(crate) fn in_worktree_of<'a>(self, paths: impl IntoIterator<Item = &'a str>) -> Self {
        Self { files: self.files.in_worktree_of(paths), ..self }
    }

    pub(crate) fn in_files(rows: Rows, files: ProjectFiles) -> Self {
        Self { files, parsers: rows.parsers }
    }

    pub(super) fn is_source(&self, path: &str) -> bool {
        self.parsers.is_some_and(|parsers| parsers.can_outline(path))
    }

    /// Whether it is among the sorted paths that are `summarised`, or can be outlined.
    pub(super) fn can_tell_of(&self, path: &String, summarised: &[String]) -> bool {
        summarised.binary_search(path).is_ok() || (self.is_source(path) && self.files.has(path))
    }

    fn read(&self, path: &str) -> Option<Reading> {
        let parsers = self.parsers?;
        let (stamp, content) = self.files.read(path)?;
        let outline = match &content {
            Some(content) => cached(path, &stamp, || parsers.outline(path, content)),
            None => FileSummary {
                description: format!("{} bytes; a file over 2 MiB is not outlined.", stamp.size()),
                ..FileSummary::default()
            },
        };
        let has_declarations = content.is_some() && parsers.can_outline(path);
        Some(Reading { stamp, outline, has_declarations })
    }

    /// `written`, filled out and stamped by the file as it is now.
    pub(super) fn summarise(&self, path: &str, written: FileSummary) -> StoredSummary {
        let written = StoredSummary::of(written);
        match self.read(path) {
            Some(Reading { stamp, outline, .. }) => {
                StoredSummary { stamp: Some(stamp), ..written.filled_from(&outline) }
            }
            None => StoredSummary { stamp: self.files.stamp(path), ..written },
        }
    }

    /// `stored` with the file's declarations of now. A written description stays.
    pub(super) fn refreshed(&self, path: &str, stored: &StoredSummary) -> StoredSummary {
        let has_declarations = self.read(path).is_some_and(|file| file.has_declarations);
        let outdated = Part::LISTS.into_iter().filter(|_| has_declarations);
        self.summarise(path, stored.written().without(outdated))
    }

    pub(crate) fn state(&self, path: &str, stored: &StoredSummary) -> FileState {
        self.files.state(path, stored.stamp.as_ref())
    }

    pub(crate) fn view(&self, path: String, stored: StoredSummary) -> FileSummaryView {
        match self.state(&path, &stored) {
            FileState::Unchanged => FileSummaryView::of(path, stored.summary),
            FileState::Missing => {
                FileSummaryView { missing: true, ..FileSummaryView::of(path, stored.summary) }
            }
            FileState::Stale => {
                let (fresh, written) = (self.refreshed(&path, &stored), stored.written());
                let was_replaced = written.has_lists() && !fresh.written().has_lists();
                let lists = [written.fields, written.methods, written.dependencies];
                FileSummaryView {
                    stale: true,
                    written_before_change: if was_replaced { lists.concat() } else { Vec::new() },
                    ..FileSummaryView::of(path, fresh.summary)
                }
            }
        }
    }

    /// For a file that has no summary.
    pub(super) fn outline(&self, path: &str) -> Option<FileSummaryView> {
        Some(FileSummaryView::of(path.to_owned(), self.read(path)?.outline))
    }
}

/// The path is part of the key, since it chooses the language.
fn cached(path: &str, stamp: &FileStamp, outline: impl FnOnce() -> FileSummary) -> FileSummary {
    static RECENT: Mutex<VecDeque<(String, FileSummary)>> = Mutex::new(VecDeque::new());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let key = [stamp.hash(), path].concat();
    if let Some((_, known)) = recent().iter().find(|(other, _)| *other == key) {
        return known.clone();
    }
    let outline = outline();
    let mut recent = recent();
    recent.push_front((key, outline.clone()));
    recent.truncate(CACHED_OUTLINES);
    outline
}
