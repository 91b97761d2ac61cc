//! Finds the file that a caller means, whether it has a summary or not.

use std::collections::BTreeSet;

use uuid::Uuid;
use workflow_base::wording::{list, nearest, quote};

use super::items::Body;
use super::{FileSummaryView, Kind, Sources};
use crate::error::At;
use crate::plan::workflow_to_read;
use crate::project::{self, ProjectFiles};
use crate::store::Rows;
use crate::{Caller, Code, Error, Result, Store};

impl Store {
    /// The summary of a file, or else its outline. `path` may be absolute, use backslashes, or be
    /// an ending that only one path has.
    pub fn file_summary(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
        path: &str,
    ) -> Result<FileSummaryView> {
        self.read(|rows| {
            let Shelf { owner, sources } = Shelf::of(rows, caller, workflow)?;
            let sources = sources.in_worktree_of([path]);
            let found = file_meant(rows, owner, &sources, path).at("file_path")?;
            summary_or_outline(rows, owner, &sources, &found)?.ok_or_else(|| {
                let reason = format!("no summary of {}. Read the file itself.", quote(&found));
                Error::new(Code::NotFound, reason).at("file_path")
            })
        })
    }
}

/// Whose summaries and files a call is about.
struct Shelf {
    owner: Uuid,
    sources: Sources,
}

impl Shelf {
    /// They are the project's, so a caller that has one needs no workflow.
    fn of(rows: Rows, caller: &Caller, named: Option<&str>) -> Result<Self> {
        match (workflow_to_read(rows, caller, named), &caller.project) {
            (Ok(workflow), _) => Ok(Self {
                owner: workflow.context_owner(),
                sources: Sources::of(rows, caller, &workflow)?,
            }),
            (Err(error), Some(folder)) if named.is_none() && error.code() != Code::Storage => {
                Ok(Self {
                    owner: project::of_caller(rows, caller)?.unwrap_or_default(),
                    sources: Sources::in_files(rows, ProjectFiles::of(folder)),
                })
            }
            (Err(error), _) => Err(error),
        }
    }
}

pub(super) fn summary_or_outline(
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

fn file_meant(rows: Rows, owner: Uuid, sources: &Sources, written: &str) -> Result<String> {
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
