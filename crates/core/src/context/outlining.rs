//! Summaries that nobody has to write: those of a completed task's files.

use workflow_outline::can_outline;

use super::sources::{FileSummaryView, Sources};
use crate::db::{Rows, Writer};
use crate::model::{
    Body, FileState, FileSummary, Item, Kind, Knowledge, Result, StoredSummary, Workflow,
};

/// Other writers wait meanwhile. The rest are outlined when they are asked for.
const FILES_PER_COMPLETION: usize = 100;

pub(crate) fn stored_summary(item: &Item) -> Option<&StoredSummary> {
    match &item.body {
        Body::File(stored) => Some(stored),
        _ => None,
    }
}

/// What someone wrote is left as it is, and so shows as stale if its file has changed.
pub(crate) fn outline_files<'a>(
    writer: &mut Writer,
    workflow: &Workflow,
    sources: &Sources,
    paths: impl Iterator<Item = &'a String>,
) -> Result<()> {
    let owner = workflow.context_owner();
    let paths = paths.filter(|written| can_outline(written));
    let present = paths.filter_map(|written| match &sources.files.resolve(written, &[])[..] {
        [only] if sources.files.has(only) => Some(only.clone()),
        _ => None,
    });
    for path in present.take(FILES_PER_COMPLETION) {
        let path = &path;
        let before = writer.context_item(owner, Kind::File, path)?;
        let written = match before.as_ref().and_then(stored_summary) {
            None => FileSummary::default(),
            Some(old) if old.is_automatic() && sources.state(path, old) == FileState::Stale => {
                old.written()
            }
            Some(_) => continue,
        };
        let body = Body::File(sources.summarise(path, written));
        writer.put(before.as_ref(), &Item::over(before.as_ref(), owner, path.clone(), body))?;
    }
    Ok(())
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
