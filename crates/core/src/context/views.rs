//! Cached context as agents read it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::items::Body;
use super::{FileSummary, Item, Kind, Standard, TaskOutput, matching_items};
use crate::plan::{TaskId, Workflow, workflow_to_read};
use crate::project::{self, FileState, ProjectFiles};
use crate::store::Rows;
use crate::wording::{list, quote, suggest};
use crate::{Caller, Code, Error, Result, Store};

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FileSummaryView {
    pub file_path: String,
    #[serde(flatten)]
    pub summary: FileSummary,
    /// The file has changed since it was summarised.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The file has been deleted since it was summarised.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub missing: bool,
}

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Context {
    pub file_summaries: Vec<FileSummaryView>,
    pub task_outputs: Vec<TaskOutput>,
    pub db_schemas: BTreeMap<String, Map<String, Value>>,
    pub code_standards: BTreeMap<String, Standard>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct References {
    pub available_files: Vec<String>,
    pub available_task_outputs: Vec<TaskId>,
    pub available_schemas: Vec<String>,
    pub available_standards: Vec<String>,
    /// Summarised files that have since changed or gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale_files: Vec<String>,
}

impl Context {
    /// Sorts `items` by kind, and checks each summary against its file.
    pub(super) fn of(items: Vec<Item>, files: &ProjectFiles) -> Self {
        let mut context = Self::default();
        for Item { name, body, .. } in items {
            match body {
                Body::File { summary, stamp } => {
                    let state = files.state(&name, stamp.as_ref());
                    let (stale, missing) = (state == FileState::Stale, state == FileState::Missing);
                    context.file_summaries.push(FileSummaryView {
                        file_path: name,
                        summary,
                        stale,
                        missing,
                    });
                }
                Body::Table(schema) => drop(context.db_schemas.insert(name, schema)),
                Body::Standard(standard) => drop(context.code_standards.insert(name, standard)),
            }
        }
        context
    }

    fn of_project(rows: Rows, caller: &Caller, workflow: &Workflow) -> Result<Self> {
        let files = project::files_of(rows, caller, workflow)?;
        Ok(Self::of(rows.context_items(workflow.context_owner())?, &files))
    }
}

impl Store {
    pub fn context(&self, caller: &Caller, workflow: Option<&str>) -> Result<Context> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            let outputs = rows.outputs(workflow.uuid)?.into_iter();
            Ok(Context {
                task_outputs: outputs.map(|(id, output)| TaskOutput::of(id, output)).collect(),
                ..Context::of_project(rows, caller, &workflow)?
            })
        })
    }

    pub fn context_references(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
    ) -> Result<References> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            let context = Context::of_project(rows, caller, &workflow)?;
            let files = context.file_summaries.iter();
            let changed = files.clone().filter(|file| file.stale || file.missing);
            Ok(References {
                available_files: files.map(|file| file.file_path.clone()).collect(),
                stale_files: changed.map(|file| file.file_path.clone()).collect(),
                available_task_outputs: rows.tasks_with_output(workflow.uuid)?,
                available_schemas: context.db_schemas.into_keys().collect(),
                available_standards: context.code_standards.into_keys().collect(),
            })
        })
    }

    /// `path` may be absolute, use backslashes, or be an ending that only one path has.
    pub fn file_summary(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
        path: &str,
    ) -> Result<FileSummaryView> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            let files = project::files_of(rows, caller, &workflow)?;
            let mut items = matching_items(rows, caller, &workflow, Kind::File, path)?;
            // A file of exactly that name must not be answered with another file's summary.
            if items.is_empty() && !files.has(&files.normalise(path)) {
                items = rows.context_items(workflow.context_owner())?;
                items.retain(|item| ends_with_words(&item.name, path.trim()));
            }
            let mut found = Context::of(items, &files).file_summaries;
            let error = match found.len() {
                1 => return Ok(found.remove(0)),
                0 => {
                    let known = rows.context_names(workflow.context_owner(), Kind::File)?;
                    let near = suggest(path, &known, "No file has one yet.");
                    let reason = format!(
                        "no summary of {}. Read the file itself, then add one. {near}",
                        quote(path)
                    );
                    Error::new(Code::NotFound, reason)
                }
                _ => {
                    let paths = list(found.iter().map(|file| quote(&file.file_path)));
                    let reason = format!(
                        "{} fits several files: {paths}. Give more of the path.",
                        quote(path)
                    );
                    Error::new(Code::Ambiguous, reason)
                }
            };
            Err(error.at("file_path"))
        })
    }
}

/// `UserController.java` ends with the words `Controller.java`, and not with `roller.java`.
fn ends_with_words(path: &str, ending: &str) -> bool {
    let starts_word =
        |before: &str| ending.starts_with(char::is_uppercase) || before.ends_with(['_', '-', '.']);
    ending.contains('.') && path.strip_suffix(ending).is_some_and(starts_word)
}
