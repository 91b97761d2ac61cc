//! Finds the file that a caller means, whether it has a summary or not.

use super::items::Body;
use super::{FileSummaryView, Kind, Sources};
use crate::error::At;
use crate::plan::{Workflow, workflow_to_read};
use crate::project::ProjectFiles;
use crate::store::Rows;
use crate::wording::{list, quote, suggest};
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
            let workflow = workflow_to_read(rows, caller, workflow)?;
            let sources = Sources::of(rows, caller, &workflow)?;
            let found = file_meant(rows, &workflow, &sources.files, path).at("file_path")?;
            summary_or_outline(rows, &workflow, &sources, &found)?.ok_or_else(|| {
                let reason = format!("no summary of {}. Read the file itself.", quote(&found));
                Error::new(Code::NotFound, reason).at("file_path")
            })
        })
    }
}

pub(super) fn summary_or_outline(
    rows: Rows,
    workflow: &Workflow,
    sources: &Sources,
    path: &str,
) -> Result<Option<FileSummaryView>> {
    let item = rows.context_item(workflow.context_owner(), Kind::File, path)?;
    Ok(match item.map(|item| item.body) {
        Some(Body::File(stored)) => Some(sources.view(path.to_owned(), stored)),
        _ => sources.outline(path),
    })
}

/// Whether `written` is the end of the stored `path`. With no project, nothing tells where an
/// absolute path's root ends, so it may also end with the stored one.
pub(super) fn ends_alike(path: &str, written: &str, workflow: &Workflow) -> bool {
    let has_unknown_root = workflow.project.is_none() && ProjectFiles::is_absolute(written);
    ends_with_path(path, written) || (has_unknown_root && ends_with_path(written, path))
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
    workflow: &Workflow,
    files: &ProjectFiles,
    written: &str,
) -> Result<String> {
    let (owner, path) = (workflow.context_owner(), files.normalise(written));
    if files.has(&path) || rows.context_item(owner, Kind::File, &path)?.is_some() {
        return Ok(path);
    }
    let summarised = rows.context_names(owner, Kind::File)?;
    let on_disk = std::cell::LazyCell::new(|| files.list("").collect::<Vec<_>>());
    let by_path = |other: &str| ends_alike(other, &path, workflow);
    let by_words = |other: &str| ends_with_words(other, &path);
    for fits in [&by_path as &dyn Fn(&str) -> bool, &by_words] {
        let mut found: Vec<&String> = summarised.iter().filter(|other| fits(other)).collect();
        if found.is_empty() {
            found = on_disk.iter().filter(|other| fits(other)).collect();
        }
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
        let near = suggest(written, &summarised, "");
        format!(
            "The workflow has no project folder on this machine, so no file can be outlined: \
             edit the workflow to give it one as its project. {near}"
        )
    } else if files.has_folder(&path) {
        "It is a folder. Name a file in it.".to_owned()
    } else if files.lacks(&path) {
        let mut known = [summarised, on_disk.clone()].concat();
        known.sort();
        known.dedup();
        format!("The project has no such file. {}", nearest_files(&path, known))
    } else {
        "Only regular files inside the project are opened. Read it yourself.".to_owned()
    };
    Err(Error::new(Code::NotFound, format!("no summary of {}. {}", quote(written), why.trim_end())))
}

/// By the file's own name, since the folders before it would outweigh it.
fn nearest_files(path: &str, known: Vec<String>) -> String {
    fn name(path: &str) -> &str {
        path.rsplit('/').next().unwrap_or(path)
    }
    let near = crate::wording::nearest(name(path), known, |other| name(other));
    match near.is_empty() {
        true => String::new(),
        false => format!("Nearest: {}.", list(near.iter().map(|path| quote(path)))),
    }
}
