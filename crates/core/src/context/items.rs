//! Checks and finds a project's file summaries, schemas and standards.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use uuid::Uuid;
use workflow_base::wording::{nearest, quote};

use super::relevance::files_meant;
use super::sources::{FileSummaryView, Sources};
use super::summarised::Summarised;
use crate::db::Rows;
use crate::model::{
    Ambiguous, At, Body, Counted, Error, FileSummary, Invalid, Item, Kind, NotFound, Result,
    Standard, StoredSummary, Wanted, Warning, Workflow, limits,
};
use crate::project::ProjectFiles;

/// An item's name and body within their limits, without blank list items.
pub(crate) fn checked_item(name: &str, body: &Body) -> Result<(String, Body)> {
    match body {
        Body::File(stored) => {
            let summary = &stored.summary;
            let summary = FileSummary {
                file_type: limits::optional_name(summary.file_type.as_deref()).at("file_type")?,
                description: limits::text(&summary.description).at("description")?,
                fields: limits::texts(&summary.fields).at("fields")?,
                methods: limits::texts(&summary.methods).at("methods")?,
                dependencies: limits::texts(&summary.dependencies).at("dependencies")?,
            };
            limits::optional_name(stored.fingerprint.as_deref()).at("fingerprint")?;
            let body = Body::File(StoredSummary { summary, ..stored.clone() });
            Ok((limits::name(name).at("file_path")?, body))
        }
        Body::Table(stored) => {
            let schema = &stored.schema;
            let table = limits::name(name).at("table_name")?;
            if schema.is_empty() {
                return Err(Invalid::EmptySchema).at("schema");
            }
            limits::check(Counted::TextBytes, serde_json::to_string(schema)?.len()).at("schema")?;
            check_shape(schema).at("schema")?;
            Ok((table, body.clone()))
        }
        Body::Standard(standard) => {
            let name = limits::name(name).at("name")?;
            if standard.content.trim().is_empty() {
                return Err(limits::empty(Wanted::Rule).at("content"));
            }
            let standard = Standard {
                content: limits::text(&standard.content).at("content")?,
                applies_to: limits::texts(&standard.applies_to).at("applies_to")?,
            };
            Ok((name, Body::Standard(standard)))
        }
    }
}

/// The path under which a summary of `written` is stored, and what its writer should know of that.
pub(crate) fn path_to_save(
    rows: Rows,
    workflow: &Workflow,
    sources: &Sources,
    written: &str,
) -> Result<(String, Vec<Warning>)> {
    let mut warnings = Vec::new();
    let files = &sources.files;
    let mut path = files.in_real_case(files.normalise(written));
    if !files.has(&path)
        && rows.context_item(workflow.context_owner(), Kind::File, &path)?.is_none()
    {
        let planned = rows.listed_files(workflow.uuid, ProjectFiles::name_of(&path))?;
        let planned: Vec<String> = planned.iter().map(|path| files.normalise(path)).collect();
        match &files.resolve(written, &planned)[..] {
            [only] if *only == path => {}
            [only] => {
                warnings.push(Warning::PathCompleted { path: only.clone() });
                path.clone_from(only);
            }
            several => return Err(fits_several(written, several).at("file_path")),
        }
    }
    if files.lacks(&path) {
        warnings.push(Warning::FileNotFound { path: path.clone() });
    } else if files.has_root() && !files.has(&path) {
        warnings.push(Warning::FileNeverOpened { path: path.clone() });
    }
    Ok((path, warnings))
}

/// Bounds what paging cannot split: the names of fields, and how deep they lie.
fn check_shape(schema: &Map<String, Value>) -> Result<()> {
    let schema = Value::Object(schema.clone());
    let mut unchecked = vec![(&schema, 1, 0)];
    while let Some((value, depth, characters)) = unchecked.pop() {
        limits::check(Counted::FieldNameCharacters, characters)?;
        if value.is_object() || value.is_array() {
            limits::check(Counted::Nesting, depth)?;
        }
        for (name, inner) in value.as_object().into_iter().flatten() {
            limits::optional_name(Some(name))?;
            unchecked.push((inner, depth + 1, characters + name.chars().count()));
        }
        let items = value.as_array().into_iter().flatten();
        unchecked.extend(items.map(|item| (item, depth + 1, characters)));
    }
    Ok(())
}

/// For each of `names`, the items that it could mean: those of that name, and the summaries of the
/// files that it means. A prefix such as `table:` settles a tie.
pub(crate) fn matching_items<'a>(
    rows: Rows,
    sources: &Sources,
    workflow: &Workflow,
    names: impl Iterator<Item = &'a str>,
) -> Result<Vec<Vec<Item>>> {
    let owner = workflow.context_owner();
    let summarised = Summarised::in_store(rows, owner)?;
    let matching = |written: &str| {
        let mut items = Vec::new();
        for kind in Kind::ALL {
            let prefixed = written.strip_prefix(kind.as_str()).and_then(|it| it.strip_prefix(':'));
            let names = match (kind, prefixed.unwrap_or(written)) {
                (Kind::File, path) => files_meant(sources, path, &summarised).unwrap_or_default(),
                (_, name) => vec![name.trim().to_owned()],
            };
            for name in names {
                items.extend(rows.context_item(owner, kind, &name)?);
            }
        }
        Ok(items)
    };
    names.map(matching).collect()
}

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
    let (files, summarised) = (&sources.files, Summarised::in_store(rows, owner)?);
    let path = match &sources.resolve(written, &summarised)[..] {
        [only] if files.has(only) || summarised.contains(only) => return Ok(only.clone()),
        [only] => only.clone(),
        several => return Err(fits_several(written, several)),
    };
    let (nearest, written) = (
        || {
            nearest_files(
                &path,
                summarised.starting_with("").iter().cloned().chain(files.list("")).collect(),
            )
        },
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
