//! Saves and finds a project's file summaries, schemas and standards.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;
use workflow_base::wording::{list, quote};

use super::lookup::fits_several;
use super::relevance::files_meant;
use super::schema::StoredSchema;
use super::summary::StoredSummary;
use super::{FileSummary, Sources};
use crate::error::At;
use crate::history::Action;
use crate::plan::Workflow;
use crate::sharing::warn_if_kept_back;
use crate::store::{Rows, Writer};
use crate::{Caller, Cause, Caveat, Error, Outcome, Result, Store, limits};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    File,
    Table,
    Standard,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::File, Self::Table, Self::Standard];

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Table => "table",
            Self::Standard => "standard",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub uuid: Uuid,
    /// A project, or a workflow that has none.
    pub owner: Uuid,
    /// The path, the table's name or the standard's.
    pub name: String,
    pub body: Body,
}

impl Item {
    /// One that takes the place of `before`, or else a new one.
    pub(crate) fn over(before: Option<&Self>, owner: Uuid, name: String, body: Body) -> Self {
        Self { uuid: before.map_or_else(Uuid::now_v7, |item| item.uuid), owner, name, body }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    File(StoredSummary),
    Table(StoredSchema),
    Standard(Standard),
}

impl Body {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::File(_) => Kind::File,
            Self::Table(_) => Kind::Table,
            Self::Standard(_) => Kind::Standard,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Standard {
    pub content: String,
    /// Task types or file globs. With none, it applies to every task.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub applies_to: Vec<String>,
}

impl Store {
    /// Replaces the summary of a path. What it leaves empty is filled from the file's outline.
    /// Returns the path as stored.
    pub fn save_file_summary(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        path: &str,
        summary: &FileSummary,
    ) -> Result<Outcome<String>> {
        self.save_item(caller, workflow, path, &Body::File(StoredSummary::of(summary.clone())))
    }

    /// Replaces a table's schema, which is kept as given. Returns the table's name.
    pub fn save_schema(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        table: &str,
        schema: &Map<String, Value>,
    ) -> Result<Outcome<String>> {
        let mut stored = StoredSchema::from(schema.clone());
        if let Some(sources) = self.sources_with_scripts(caller, workflow) {
            sources.stamp_table(table.trim(), &mut stored);
        }
        self.save_item(caller, workflow, table, &Body::Table(stored))
    }

    /// Replaces the standard of that name. Returns the name.
    pub fn save_standard(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        name: &str,
        standard: &Standard,
    ) -> Result<Outcome<String>> {
        self.save_item(caller, workflow, name, &Body::Standard(standard.clone()))
    }

    fn save_item(
        &mut self,
        caller: &Caller,
        workflow: Option<&str>,
        name: &str,
        body: &Body,
    ) -> Result<Outcome<String>> {
        let (name, body) = checked(name, body)?;
        self.write(caller, Action::SaveContext, |writer| {
            let workflow = writer.open_target(caller, workflow)?;
            let sources = Sources::of(writer.rows(), caller, &workflow)?;
            let sources = sources.in_worktree_of([name.as_str()]);
            let (name, body) = match body {
                Body::File(written) => {
                    let path = path_to_save(writer, &workflow, &sources, &name)?;
                    let stored = sources.summarise(&path, written.summary);
                    (path, Body::File(stored))
                }
                body => (name, body),
            };
            let owner = workflow.context_owner();
            let before = writer.context_item(owner, body.kind(), &name)?;
            let item = Item::over(before.as_ref(), owner, name, body);
            warn_if_kept_back(writer, &workflow, before.as_ref(), &item)?;
            writer.put(before.as_ref(), &item)?;
            if let Body::Standard(standard) = &item.body {
                let idle = standard.idle_scopes(writer.rows(), &workflow, &sources.files)?;
                if !idle.is_empty() {
                    writer.warn(format!(
                        "applies_to: saved, but no task here has the type {}, and no folder that \
                         name. For files, give a glob such as *.py.",
                        list(idle.iter().map(|scope| quote(scope)))
                    ));
                }
            }
            Ok(item.name)
        })
    }
}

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
pub(super) fn path_to_save(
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
