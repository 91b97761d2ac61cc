//! Summaries held against a project's files as they are now.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use workflow_outline::{Scripts, can_outline, outline};

use super::summarised::Summarised;
use crate::caller::Caller;
use crate::db::Rows;
use crate::model::{FileStamp, FileState, FileSummary, Part, Result, StoredSummary, Workflow};
use crate::project::{Disk, ProjectFiles};
use crate::rules::files_of;

const CACHED_OUTLINES: usize = 256;

#[derive(Debug, Clone, Serialize)]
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
    pub(super) migrations: OnceCell<Option<Scripts>>,
}

/// A file at one moment.
struct Reading {
    stamp: FileStamp,
    outline: FileSummary,
    /// The outline can stand for lists that someone wrote.
    has_declarations: bool,
}

impl Sources {
    pub(crate) fn of(
        rows: Rows,
        disk: &Disk,
        caller: &Caller,
        workflow: &Workflow,
    ) -> Result<Self> {
        Ok(Self::in_files(files_of(rows, disk, caller, workflow)?))
    }

    /// The same project in the worktree that the first absolute one of `paths` lies in.
    pub(crate) fn in_worktree_of<'a>(self, paths: impl IntoIterator<Item = &'a str>) -> Self {
        Self { files: self.files.in_worktree_of(paths), ..self }
    }

    pub(crate) fn in_files(files: ProjectFiles) -> Self {
        Self { files, migrations: OnceCell::new() }
    }

    /// The files that `written` means. A path that is `summarised` is itself.
    pub(super) fn resolve(&self, written: &str, summarised: &Summarised) -> Vec<String> {
        let path = self.files.normalise(written);
        match summarised.contains(&path) {
            true => vec![path],
            false => self.files.resolve(written, &summarised.namesakes_of(&path)),
        }
    }

    fn read(&self, path: &str) -> Option<Reading> {
        let (stamp, content) = self.files.read(path)?;
        let outline = match &content {
            Some(content) => cached(path, &stamp, || outline(path, content).into()),
            None => FileSummary {
                description: format!("{} bytes; a file over 2 MiB is not outlined.", stamp.size),
                ..FileSummary::default()
            },
        };
        let has_declarations = content.is_some() && can_outline(path);
        Some(Reading { stamp, outline, has_declarations })
    }

    /// `written`, filled out and stamped by the file as it is now.
    pub(crate) fn summarise(&self, path: &str, written: FileSummary) -> StoredSummary {
        let mut stored = self.filled(path, written);
        if !stored.is_automatic() {
            stored.fingerprint = self.files.fingerprint(path);
        }
        stored
    }

    fn filled(&self, path: &str, written: FileSummary) -> StoredSummary {
        let written = StoredSummary::of(written);
        match self.read(path) {
            Some(Reading { stamp, outline, .. }) => {
                StoredSummary { stamp: Some(stamp), ..written.filled_from(&outline) }
            }
            None => StoredSummary { stamp: self.files.stamp(path), ..written },
        }
    }

    /// What someone wrote, less the lists for which the file's declarations can stand.
    pub(crate) fn lasting_part(&self, path: &str, stored: &StoredSummary) -> FileSummary {
        let has_declarations = self.read(path).is_some_and(|file| file.has_declarations);
        stored.written().without(Part::LISTS.into_iter().filter(|_| has_declarations))
    }

    /// Not if it has written lists for which no outline can stand.
    pub(crate) fn can_refresh(&self, path: &str, stored: &StoredSummary) -> bool {
        !stored.written().has_lists() || !self.lasting_part(path, stored).has_lists()
    }

    /// A summary is fresh only if it is known to be of the file as it is. Nothing says so of one
    /// that was imported from another tool, or written where the file could not be read.
    pub(crate) fn state(&self, path: &str, stored: &StoredSummary) -> FileState {
        match &stored.stamp {
            _ if !self.files.has_root() => FileState::Unchanged,
            Some(stamp) => self.files.state(path, stamp),
            None => match self.files.fingerprint(path) {
                now if now.is_none() || now == stored.fingerprint => FileState::Unchanged,
                _ if self.files.has(path) => FileState::Stale,
                _ => FileState::Missing,
            },
        }
    }

    pub(crate) fn view(&self, path: String, stored: StoredSummary) -> FileSummaryView {
        match self.state(&path, &stored) {
            // A teammate's, which arrived before this version of its file.
            FileState::Unchanged if stored.stamp.is_none() => {
                let filled = self.filled(&path, stored.written());
                FileSummaryView::of(path, filled.summary)
            }
            FileState::Unchanged => FileSummaryView::of(path, stored.summary),
            FileState::Missing => {
                FileSummaryView { missing: true, ..FileSummaryView::of(path, stored.summary) }
            }
            FileState::Stale => {
                let fresh = self.filled(&path, self.lasting_part(&path, &stored));
                let written = stored.written();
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
    let key = [stamp.sha256.as_str(), path].concat();
    if let Some((_, known)) = recent().iter().find(|(other, _)| *other == key) {
        return known.clone();
    }
    let outline = outline();
    let mut recent = recent();
    recent.push_front((key, outline.clone()));
    recent.truncate(CACHED_OUTLINES);
    outline
}
