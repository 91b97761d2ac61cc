//! Finds the file that a caller means, whether it has a summary or not.

use std::collections::BTreeSet;

use uuid::Uuid;
use workflow_base::wording::{list, nearest, quote};

use super::sources::{FileSummaryView, Sources};
use crate::db::Rows;
use crate::model::{Body, Code, Error, Kind, Result};
use crate::project::ProjectFiles;

pub(crate) fn summary_or_outline(
    rows: Rows,
    owner: Uuid,
    sources: &Sources,
    path: &str,
) -> Result<Option<FileSummaryView>> {
    let item = rows.context_item(owner, Kind::File, path)?;
    Ok(match item.map(|item| item.body) {
        Some(Body::File(stored)) => Some(sources.view(path.to_owned(), stored)),
        _ => sources.outline(path),
    })
}

pub(crate) fn file_meant(
    rows: Rows,
    owner: Uuid,
    sources: &Sources,
    written: &str,
) -> Result<String> {
    let (files, summarised) = (&sources.files, rows.context_names(owner, Kind::File)?);
    let path = match &sources.resolve(written, &summarised)[..] {
        [only] if files.has(only) || summarised.contains(only) => return Ok(only.clone()),
        [only] => only.clone(),
        several => return Err(fits_several(written, several)),
    };
    let nearest = || nearest_files(&path, summarised.into_iter().chain(files.list("")).collect());

    let why = if !files.has_root() {
        let near = nearest();
        format!(
            "The workflow has no project folder on this machine, so no file can be outlined: \
             edit the workflow to give it one as its project. {near}"
        )
    } else if files.has_folder(&path) {
        "It is a folder. Name a file in it.".to_owned()
    } else if files.lacks(&path) {
        format!("The project has no such file. {}", nearest())
    } else {
        "Only regular files inside the project are opened. Read it yourself.".to_owned()
    };
    Err(Error::new(Code::NotFound, format!("no summary of {}. {}", quote(written), why.trim_end())))
}

pub(super) fn fits_several(written: &str, paths: &[String]) -> Error {
    let reason = format!(
        "{} fits several files: {}. Give more of the path, or start a new file's with ./",
        quote(written),
        list(paths.iter().map(|path| quote(path)))
    );
    Error::new(Code::Ambiguous, reason)
}

/// By the file's own name, since the folders before it would outweigh it.
fn nearest_files(path: &str, known: BTreeSet<String>) -> String {
    let name_of = ProjectFiles::name_of;
    let near = nearest(name_of(path), Vec::from_iter(known), |other| name_of(other));
    match near.is_empty() {
        true => String::new(),
        false => format!("Nearest: {}.", list(near.iter().map(|path| quote(path)))),
    }
}
