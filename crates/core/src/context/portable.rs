//! The context that can travel with a shared workflow, and which of it the workflow uses.

use std::collections::HashSet;

use super::relevance::Subject;
use super::sources::Sources;
use crate::caller::Caller;
use crate::db::Rows;
use crate::model::{Body, Item, Kind, Output, Result, StoredSummary, Task, Workflow};
use crate::project::{ProjectFiles, leads_outside};

impl Body {
    /// What someone wrote, and of which version of the file. Each machine outlines its own files,
    /// and a path outside the project means nothing on another.
    pub(crate) fn portable(&self, name: &str) -> Option<Self> {
        let Self::File(stored) = self else { return Some(self.clone()) };
        let fingerprint = stored.fingerprint.clone();
        (!leads_outside(name) && !stored.is_automatic()).then(|| {
            Self::File(StoredSummary { fingerprint, ..StoredSummary::of(stored.written()) })
        })
    }

    /// The reverse: a summary is filled out from this machine's file, if it is of that.
    pub(crate) fn settled_in(self, rows: Rows, workflow: &Workflow, name: &str) -> Result<Self> {
        let Self::File(stored) = self else { return Ok(self) };
        let sources = Sources::of(rows, &Caller::person(None), workflow)?;
        let here = sources.summarise(name, stored.written());
        // One that names no version is of none, as if written ahead of its file.
        let version = stored.fingerprint.as_deref().unwrap_or_default();
        Ok(Self::File(match here.fingerprint.as_deref() == Some(version) {
            true => StoredSummary { fingerprint: stored.fingerprint, ..here },
            false => stored,
        }))
    }
}

/// Those of `items` that one of `tasks` would be briefed with, or has touched. No file is read.
pub(crate) fn used_by(rows: Rows, tasks: &[Task], mut items: Vec<Item>) -> Result<Vec<Item>> {
    let (sources, mut used) = (Sources::in_files(rows, ProjectFiles::default()), Vec::new());
    items.sort_by(|one, other| one.name.cmp(&other.name));
    for task in tasks {
        if items.is_empty() {
            break;
        }
        let subject = Subject::of(task);
        let summarised = items.iter().filter(|item| item.body.kind() == Kind::File);
        let summarised: Vec<String> = summarised.map(|item| item.name.clone()).collect();
        let mut files = subject.files(&sources, &summarised);
        let touched = subject.touched(&sources, &files);
        let output = rows.output(task.uuid)?;
        files.extend(output.iter().flat_map(Output::files).map(|p| sources.files.normalise(p)));
        let files: HashSet<String> = files.into_iter().collect();
        used.extend(items.extract_if(.., |item| match &item.body {
            Body::File(_) => files.contains(&item.name),
            Body::Table(table) => {
                subject.names_table(&item.name) || subject.describes(&table.schema)
            }
            Body::Standard(standard) => subject.is_under(standard, &touched, &sources.files),
        }));
    }
    Ok(used)
}
