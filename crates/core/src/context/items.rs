//! Checks and finds a project's file summaries, schemas and standards.

use serde_json::{Map, Value};
use workflow_base::wording::quote;

use super::lookup::fits_several;
use super::relevance::files_meant;
use super::sources::Sources;
use crate::caller::Caller;
use crate::db::{Rows, Writer};
use crate::model::{
    At, Body, Cause, Caveat, Error, FileSummary, Item, Kind, Result, Standard, StoredSummary,
    Workflow, limits,
};

/// An item's name and body within their limits, without blank list items.
pub(crate) fn checked(name: &str, body: &Body) -> Result<(String, Body)> {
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
                let reason = "is empty. Give its columns, indexes or relations.";
                return Err(Error::invalid(reason).because(Cause::EmptySchema).at("schema"));
            }
            limits::check_text_size(serde_json::to_string(schema)?.len()).at("schema")?;
            check_shape(schema).at("schema")?;
            Ok((table, body.clone()))
        }
        Body::Standard(standard) => {
            let name = limits::name(name).at("name")?;
            if standard.content.trim().is_empty() {
                return Err(limits::empty("Write out the rule.").at("content"));
            }
            let standard = Standard {
                content: limits::text(&standard.content).at("content")?,
                applies_to: limits::texts(&standard.applies_to).at("applies_to")?,
            };
            Ok((name, Body::Standard(standard)))
        }
    }
}

/// The path under which a summary of `written` is stored.
pub(crate) fn path_to_save(
    writer: &mut Writer,
    workflow: &Workflow,
    sources: &Sources,
    written: &str,
) -> Result<String> {
    let files = &sources.files;
    let mut path = files.in_real_case(files.normalise(written));
    if !files.has(&path)
        && writer.context_item(workflow.context_owner(), Kind::File, &path)?.is_none()
    {
        let planned = writer.listed_files(workflow.uuid)?;
        let planned: Vec<String> = planned.iter().map(|path| files.normalise(path)).collect();
        match &files.resolve(written, &planned)[..] {
            [only] if *only == path => {}
            [only] => {
                writer.warn(format!(
                    "file_path: saved as {}, the one file that ends so. Start a new file's path with ./",
                    quote(only)
                ));
                path.clone_from(only);
            }
            several => return Err(fits_several(written, several).at("file_path")),
        }
    }
    if files.lacks(&path) {
        let warning =
            format!("file_path: saved, but {} was not found in the project.", quote(&path));
        writer.warn_of(Caveat::FileNotFound, warning);
    } else if files.has_root() && !files.has(&path) {
        writer.warn(format!(
            "file_path: saved as written. {} is no regular file of the project, so it is never opened.",
            quote(&path)
        ));
    }
    Ok(path)
}

/// Bounds what paging cannot split: the names of fields, and how deep they lie.
fn check_shape(schema: &Map<String, Value>) -> Result<()> {
    let schema = Value::Object(schema.clone());
    let mut unchecked = vec![(&schema, 1, 0)];
    while let Some((value, depth, characters)) = unchecked.pop() {
        let (what, fix) = ("characters in the names that lead to one value", "Shorten them.");
        limits::check_count(characters, 2 * limits::NAME_CHARACTERS, what, fix)?;
        if value.is_object() || value.is_array() {
            limits::check_nesting(depth)?;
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

/// The items that `written` could mean: the one of that name, or the summaries of the files
/// that it means.
pub(crate) fn matching_items(
    rows: Rows,
    caller: &Caller,
    workflow: &Workflow,
    kind: Kind,
    written: &str,
) -> Result<Vec<Item>> {
    let owner = workflow.context_owner();
    if kind != Kind::File {
        return Ok(rows.context_item(owner, kind, written.trim())?.into_iter().collect());
    }
    let (sources, summarised) =
        (Sources::of(rows, caller, workflow)?, rows.context_names(owner, kind)?);
    let paths = files_meant(&sources, written, &summarised).into_iter().flatten();
    paths.filter_map(|path| rows.context_item(owner, kind, &path).transpose()).collect()
}
