//! Outlines the files that a person picks or refreshes.

use workflow_outline::can_outline;

use crate::caller::Caller;
use crate::context::{Outlined, Sources, save_outlines, stored_summary};
use crate::db::{Outcome, Store};
use crate::model::{
    Action, At, Counted, FileState, FileSummary, Invalid, Item, Kind, NotFound, Result, limits,
};
use crate::project::Disk;
use crate::rules::{read_in, write_in};

/// Outlines files, and the source files in folders. Returns those that had no summary yet.
pub fn add_files(
    store: &mut Store,
    workflow: &str,
    picked: &[String],
) -> Result<Outcome<Vec<String>>> {
    let outlines = read_in(store, workflow, |rows, workflow| {
        let sources = Sources::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)?;
        let known = rows.context_names(workflow.context_owner(), Kind::File)?;
        let mut paths = picked_files(&sources, picked)?;
        paths.retain(|path| known.binary_search(path).is_err());
        limits::check(Counted::PickedFiles, paths.len()).at("files")?;
        let outline = |path: String| {
            let summary = sources.summarise(&path, FileSummary::default());
            Outlined::new(&workflow, path, None, summary)
        };
        Ok(paths.into_iter().map(outline).collect::<Vec<_>>())
    })?;
    write_in(store, workflow, Action::SaveContext, |writer, workflow| {
        save_outlines(writer, workflow, outlines)
    })
}

/// Brings the stale summary of `path`, or every stale one, up to date. Returns how many.
pub fn refresh_summaries(
    store: &mut Store,
    workflow: &str,
    path: Option<&str>,
) -> Result<Outcome<usize>> {
    let fresh = read_in(store, workflow, |rows, workflow| {
        let sources = Sources::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)?;
        let mut items = rows.context_items(workflow.context_owner())?;
        items.retain(|item| path.is_none_or(|path| item.name == path));
        let refresh = |item: Item| {
            let old = stored_summary(&item).filter(|old| {
                sources.state(&item.name, old) == FileState::Stale
                    && sources.can_refresh(&item.name, old)
            })?;
            let fresh = sources.summarise(&item.name, sources.lasting_part(&item.name, old));
            Some(Outlined::new(&workflow, item.name.clone(), Some(item), fresh))
        };
        Ok(items.into_iter().filter_map(refresh).collect::<Vec<_>>())
    })?;
    write_in(store, workflow, Action::SaveContext, |writer, workflow| {
        Ok(save_outlines(writer, workflow, fresh)?.len())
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
