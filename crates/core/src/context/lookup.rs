//! Finds the file that a caller means, whether it has a summary or not.

use std::collections::BTreeSet;

use uuid::Uuid;
use workflow_base::wording::{nearest, quote};

use super::sources::{FileSummaryView, Sources};
use crate::db::Rows;
use crate::model::{Ambiguous, Body, Error, Kind, NotFound, Result};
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
    let (nearest, written) = (
        || nearest_files(&path, summarised.into_iter().chain(files.list("")).collect()),
        written.to_owned(),
    );

    Err(Error::from(match written {
        path if !files.has_root() => NotFound::FileWithoutProject { path, nearest: nearest() },
        shown if files.has_folder(&path) => NotFound::FolderAsFile { path: shown },
        shown if files.lacks(&path) => NotFound::File { path: shown, nearest: nearest() },
        path => NotFound::UnopenedFile { path },
    }))
}

pub(super) fn fits_several(written: &str, paths: &[String]) -> Error {
    Ambiguous::Files { written: written.to_owned(), paths: paths.to_vec() }.into()
}

/// By the file's own name, since the folders before it would outweigh it.
fn nearest_files(path: &str, known: BTreeSet<String>) -> Vec<String> {
    let name_of = ProjectFiles::name_of;
    let near = nearest(name_of(path), Vec::from_iter(known), |other| name_of(other));
    near.iter().map(|path| quote(path)).collect()
}
