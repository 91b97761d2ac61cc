//! Summaries that nobody has to write: those of a completed task's files.

use workflow_outline::can_outline;

use super::sources::{FileSummaryView, Sources};
use crate::db::{Rows, Writer};
use crate::model::{
    Body, FileState, FileSummary, Item, Kind, Knowledge, Result, StoredSummary, Workflow,
};

/// The reply waits meanwhile. The rest are outlined when they are asked for.
const FILES_PER_COMPLETION: usize = 100;

pub(crate) fn stored_summary(item: &Item) -> Option<&StoredSummary> {
    match &item.body {
        Body::File(stored) => Some(stored),
        _ => None,
    }
}

/// A summary that was made before the write lock was taken, and the item that it replaces.
#[derive(Clone)]
pub(crate) struct Outlined {
    before: Option<Item>,
    after: Item,
}

impl Outlined {
    pub(crate) fn new(
        workflow: &Workflow,
        path: String,
        before: Option<Item>,
        summary: StoredSummary,
    ) -> Self {
        let after =
            Item::over(before.as_ref(), workflow.context_owner(), path, Body::File(summary));
        Self { before, after }
    }
}

/// Returns the paths that were saved: not those whose summary or project has changed meanwhile.
pub(crate) fn save_outlines(
    writer: &mut Writer,
    workflow: &Workflow,
    outlines: Vec<Outlined>,
) -> Result<Vec<String>> {
    let (owner, mut saved) = (workflow.context_owner(), Vec::new());
    for Outlined { before, after } in outlines {
        if after.owner == owner && writer.context_item(owner, Kind::File, &after.name)? == before {
            writer.put(before.as_ref(), &after)?;
            saved.push(after.name);
        }
    }
    Ok(saved)
}

/// What someone wrote is left as it is, and so shows as stale if its file has changed.
pub(super) fn outline_files<'a>(
    rows: Rows,
    workflow: &Workflow,
    sources: &Sources,
    paths: impl Iterator<Item = &'a String>,
) -> Result<Vec<Outlined>> {
    let paths = paths.filter(|written| can_outline(written));
    let present = paths.filter_map(|written| match &sources.files.resolve(written, &[])[..] {
        [only] if sources.files.has(only) => Some(only.clone()),
        _ => None,
    });
    let mut outlines = Vec::new();
    for path in present.take(FILES_PER_COMPLETION).take_while(|_| !sources.files.has_read_enough())
    {
        let before = rows.context_item(workflow.context_owner(), Kind::File, &path)?;
        let written = match before.as_ref().and_then(stored_summary) {
            None => FileSummary::default(),
            Some(old) if old.is_automatic() && sources.state(&path, old) == FileState::Stale => {
                old.written()
            }
            Some(_) => continue,
        };
        let summary = sources.summarise(&path, written);
        outlines.push(Outlined::new(workflow, path, before, summary));
    }
    Ok(outlines)
}

/// An agent needs no outline of a file that it has just worked on.
pub(crate) fn learn_outlines<'a>(
    rows: Rows,
    workflow: &Workflow,
    paths: impl Iterator<Item = &'a String>,
    knows: &mut Knowledge,
) -> Result<()> {
    for path in paths.take(FILES_PER_COMPLETION) {
        let item = rows.context_item(workflow.context_owner(), Kind::File, path)?;
        if let Some(stored) = item.as_ref().and_then(stored_summary).filter(|s| s.is_automatic()) {
            knows.learn(&FileSummaryView::of(path.clone(), stored.summary.clone()));
        }
    }
    Ok(())
}
