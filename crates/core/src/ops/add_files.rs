//! Outlines the files that a person picks or refreshes.

use workflow_outline::can_outline;

use crate::caller::Caller;
use crate::context::{Sources, stored_summary};
use crate::db::{Outcome, Store};
use crate::model::{
    Action, At, Body, Counted, FileState, FileSummary, Invalid, Item, Kind, NotFound, Result,
    limits,
};
use crate::rules::{read_in, write_in};

/// Outlines files, and the source files in folders. Returns those that had no summary yet.
pub fn add_files(
    store: &mut Store,
    workflow: &str,
    picked: &[String],
) -> Result<Outcome<Vec<String>>> {
    // Parsing takes long, so it is done before the write lock is taken.
    let outlines = read_in(store, workflow, |rows, workflow| {
        let sources = Sources::of(rows, &Caller::person(None), &workflow)?;
        let known = rows.context_names(workflow.context_owner(), Kind::File)?;
        let mut paths = picked_files(&sources, picked)?;
        paths.retain(|path| known.binary_search(path).is_err());
        limits::check(Counted::PickedFiles, paths.len()).at("files")?;
        let outline = |path: String| (sources.summarise(&path, FileSummary::default()), path);
        Ok(paths.into_iter().map(outline).collect::<Vec<_>>())
    })?;
    write_in(store, workflow, Action::SaveContext, |writer, workflow| {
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
    store: &mut Store,
    workflow: &str,
    path: Option<&str>,
) -> Result<Outcome<usize>> {
    let fresh = read_in(store, workflow, |rows, workflow| {
        let sources = Sources::of(rows, &Caller::person(None), &workflow)?;
        let mut items = rows.context_items(workflow.context_owner())?;
        items.retain(|item| path.is_none_or(|path| item.name == path));
        let refresh = |item: Item| {
            let old = stored_summary(&item).filter(|old| {
                sources.state(&item.name, old) == FileState::Stale
                    && sources.can_refresh(&item.name, old)
            })?;
            let fresh = sources.summarise(&item.name, sources.lasting_part(&item.name, old));
            Some((Item { body: Body::File(fresh), ..item.clone() }, item))
        };
        Ok(items.into_iter().filter_map(refresh).collect::<Vec<_>>())
    })?;
    write_in(store, workflow, Action::SaveContext, |writer, _| {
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

fn picked_files(sources: &Sources, picked: &[String]) -> Result<Vec<String>> {
    let files = &sources.files;
    if !files.has_root() {
        return Err(Invalid::NoProject.into());
    }
    let mut paths = Vec::new();
    for written in picked {
        let path = files.normalise_folder(written);
        if files.has(&path) {
            paths.push(path);
        } else if files.has_folder(&path) {
            paths.extend(files.list(&path).filter(|path| can_outline(path)));
        } else {
            return Err(NotFound::OutsideProject { path: written.clone() }.into());
        }
    }
    if paths.is_empty() {
        return Err(NotFound::NoSourceFiles.into());
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}
