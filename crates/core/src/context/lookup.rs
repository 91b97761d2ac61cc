//! Finds the file that a caller means, whether it has a summary or not.

use uuid::Uuid;

use super::items::Body;
use super::{FileSummaryView, Kind, Sources};
use crate::error::At;
use crate::plan::workflow_to_read;
use crate::project::{self, ProjectFiles};
use crate::store::Rows;
use crate::wording::{list, nearest, quote};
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
            let Shelf { owner, has_project, sources } = Shelf::of(rows, caller, workflow)?;
            let sources = sources.in_worktree_of([path]);
            let found =
                file_meant(rows, owner, has_project, &sources.files, path).at("file_path")?;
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
    has_project: bool,
    sources: Sources,
}

impl Shelf {
    /// They are the project's, so a caller that has one needs no workflow.
    fn of(rows: Rows, caller: &Caller, named: Option<&str>) -> Result<Self> {
        match (workflow_to_read(rows, caller, named), &caller.project) {
            (Ok(workflow), _) => Ok(Self {
                owner: workflow.context_owner(),
                has_project: workflow.project.is_some(),
                sources: Sources::of(rows, caller, &workflow)?,
            }),
            (Err(error), Some(folder)) if named.is_none() && error.code() != Code::Storage => {
                Ok(Self {
                    owner: project::of_caller(rows, caller)?.unwrap_or_default(),
                    has_project: true,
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

/// Whether `written` is the end of the stored `path`. With no project, nothing tells where an
/// absolute path's root ends, so it may also end with the stored one.
pub(super) fn ends_alike(path: &str, written: &str, has_project: bool) -> bool {
    let has_unknown_root = !has_project && ProjectFiles::is_absolute(written);
    ends_with_path(path, written) || (has_unknown_root && ends_with_path(written, path))
}

pub(super) fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn ends_with_path(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|before| before.ends_with('/'))
}

/// `UserController.java` ends with the words `Controller.java`, and not with `roller.java`.
fn ends_with_words(path: &str, ending: &str) -> bool {
    let starts_word =
        |before: &str| ending.starts_with(char::is_uppercase) || before.ends_with(['_', '-', '.']);
    ending.contains('.') && path.strip_suffix(ending).is_some_and(starts_word)
}

fn file_meant(
    rows: Rows,
    owner: Uuid,
    has_project: bool,
    files: &ProjectFiles,
    written: &str,
) -> Result<String> {
    let path = files.normalise(written);
    if files.has(&path) || rows.context_item(owner, Kind::File, &path)?.is_some() {
        return Ok(path);
    }
    let mut known = rows.context_names(owner, Kind::File)?;
    known.extend(files.list(""));
    known.sort();
    known.dedup();
    let by_path = |other: &str| ends_alike(other, &path, has_project);
    let by_words = |other: &str| ends_with_words(other, &path);
    for fits in [&by_path as &dyn Fn(&str) -> bool, &by_words] {
        let found: Vec<&String> = known.iter().filter(|other| fits(other)).collect();
        match found[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            _ => {
                let paths = list(found.iter().map(|path| quote(path)));
                let reason = format!(
                    "{} fits several files: {paths}. Give more of the path.",
                    quote(written)
                );
                return Err(Error::new(Code::Ambiguous, reason));
            }
        }
    }

    let why = if !files.has_root() {
        let near = nearest_files(&path, known);
        format!(
            "The workflow has no project folder on this machine, so no file can be outlined: \
             edit the workflow to give it one as its project. {near}"
        )
    } else if files.has_folder(&path) {
        "It is a folder. Name a file in it.".to_owned()
    } else if files.lacks(&path) {
        format!("The project has no such file. {}", nearest_files(&path, known))
    } else {
        "Only regular files inside the project are opened. Read it yourself.".to_owned()
    };
    Err(Error::new(Code::NotFound, format!("no summary of {}. {}", quote(written), why.trim_end())))
}

/// By the file's own name, since the folders before it would outweigh it.
fn nearest_files(path: &str, known: Vec<String>) -> String {
    let near = nearest(name_of(path), known, |other| name_of(other));
    match near.is_empty() {
        true => String::new(),
        false => format!("Nearest: {}.", list(near.iter().map(|path| quote(path)))),
    }
}
