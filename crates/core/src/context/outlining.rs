//! Summaries that nobody has to write: of a completed task's files, and of those that a person
//! picks or refreshes.

use workflow_base::wording::quote;

use super::items::Body;
use super::summary::StoredSummary;
use super::{FileSummary, Item, Kind, Knowledge, Sources};
use crate::error::At;
use crate::history::Action;
use crate::plan::Workflow;
use crate::project::FileState;
use crate::store::{Rows, Writer};
use crate::{Caller, Cause, Code, Error, Outcome, Result, Store, limits};

/// Other writers wait meanwhile. The rest are outlined when they are asked for.
const FILES_PER_COMPLETION: usize = 100;
const FILES_PER_PICK: usize = 2_000;

fn stored(item: &Item) -> Option<&StoredSummary> {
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
    let paths = paths.filter(|written| sources.is_source(written));
    let present = paths.filter_map(|written| match &sources.files.resolve(written, &[])[..] {
        [only] if sources.files.has(only) => Some(only.clone()),
        _ => None,
    });
    for path in present.take(FILES_PER_COMPLETION) {
        let path = &path;
        let before = writer.context_item(owner, Kind::File, path)?;
        let written = match before.as_ref().and_then(stored) {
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
        if let Some(stored) = item.as_ref().and_then(stored).filter(|s| s.is_automatic()) {
            knows.learn(&super::FileSummaryView::of(path.clone(), stored.summary.clone()));
        }
    }
    Ok(())
}

impl Store {
    /// Outlines files, and the source files in folders. Returns those that had no summary yet.
    pub fn add_files(&mut self, workflow: &str, picked: &[String]) -> Result<Outcome<Vec<String>>> {
        // Parsing takes long, so it is done before the write lock is taken.
        let outlines = self.read_in(workflow, |rows, workflow| {
            let sources = Sources::of(rows, &Caller::person(None), &workflow)?;
            let known = rows.context_names(workflow.context_owner(), Kind::File)?;
            let mut paths = picked_files(&sources, picked)?;
            paths.retain(|path| known.binary_search(path).is_err());
            let fix = "Pick a smaller folder.";
            limits::check_count(paths.len(), FILES_PER_PICK, "files", fix).at("files")?;
            let outline = |path: String| (sources.summarise(&path, FileSummary::default()), path);
            Ok(paths.into_iter().map(outline).collect::<Vec<_>>())
        })?;
        self.write_in(workflow, Action::SaveContext, |writer, workflow| {
            let (owner, mut added) = (workflow.context_owner(), Vec::new());
            for (outline, path) in outlines {
                if writer.context_item(owner, Kind::File, &path)?.is_none() {
                    writer.insert(&Item::over(None, owner, path.clone(), Body::File(outline)))?;
                    added.push(path);
                }
            }
            Ok(added)
        })
    }

    /// Brings the stale summary of `path`, or every stale one, up to date. Returns how many.
    pub fn refresh_summaries(
        &mut self,
        workflow: &str,
        path: Option<&str>,
    ) -> Result<Outcome<usize>> {
        let fresh = self.read_in(workflow, |rows, workflow| {
            let sources = Sources::of(rows, &Caller::person(None), &workflow)?;
            let mut items = rows.context_items(workflow.context_owner())?;
            items.retain(|item| path.is_none_or(|path| item.name == path));
            let refresh = |item: Item| {
                let old = stored(&item).filter(|old| {
                    sources.state(&item.name, old) == FileState::Stale
                        && sources.can_refresh(&item.name, old)
                })?;
                let fresh = sources.summarise(&item.name, sources.lasting_part(&item.name, old));
                Some((Item { body: Body::File(fresh), ..item.clone() }, item))
            };
            Ok(items.into_iter().filter_map(refresh).collect::<Vec<_>>())
        })?;
        self.write_in(workflow, Action::SaveContext, |writer, _| {
            let mut count = 0;
            for (after, before) in &fresh {
                // An agent may have written a new one meanwhile.
                if writer.context_item_with_uuid(before.uuid)?.as_ref() == Some(before) {
                    writer.update(before, after)?;
                    count += 1;
                }
            }
            Ok(count)
        })
    }
}

fn picked_files(sources: &Sources, picked: &[String]) -> Result<Vec<String>> {
    let files = &sources.files;
    if !files.has_root() {
        let reason = "This workflow has no project folder to take files from. Set one first.";
        return Err(Error::invalid(reason).because(Cause::NoProject));
    }
    let mut paths = Vec::new();
    for written in picked {
        let path = files.normalise_folder(written);
        if files.has(&path) {
            paths.push(path);
        } else if files.has_folder(&path) {
            paths.extend(files.list(&path).filter(|path| sources.is_source(path)));
        } else {
            let reason = format!("{} is no file or folder of the project.", quote(written));
            let cause = Cause::OutsideProject { path: written.clone() };
            return Err(Error::new(Code::NotFound, reason).because(cause));
        }
    }
    if paths.is_empty() {
        let reason = "It holds no file in a language that can be outlined. Pick the files instead.";
        return Err(Error::new(Code::NotFound, reason).because(Cause::NoSourceFiles));
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}
