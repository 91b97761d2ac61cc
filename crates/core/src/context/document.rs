//! A piece of context in the shape in which a person edits it, and what it costs an agent.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use workflow_base::tokens::estimate_json;

use super::grid::{Grid, grids_of, schema_of};
use super::sources::FileSummaryView;
use crate::model::{
    At, Body, FileSummary, Item, Kind, Output, Result, Standard, StoredSummary, TaskId, TaskOutput,
    limits,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum DocumentKind {
    File,
    Table,
    Standard,
    Output,
}

impl DocumentKind {
    /// `None` for an output, which belongs to a task and not to the project.
    pub(super) fn of_item(self) -> Option<Kind> {
        match self {
            Self::File => Some(Kind::File),
            Self::Table => Some(Kind::Table),
            Self::Standard => Some(Kind::Standard),
            Self::Output => None,
        }
    }
}

/// `name` is the file's path, the table's or the standard's name, or the task's id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Document {
    File {
        name: String,
        file_type: String,
        description: String,
        fields: Vec<String>,
        methods: Vec<String>,
        dependencies: Vec<String>,
    },
    Table {
        name: String,
        grids: Vec<Grid>,
    },
    Standard {
        name: String,
        content: String,
        applies_to: Vec<String>,
    },
    Output {
        name: String,
        /// Left blank, it follows the start of the notes.
        summary: String,
        decisions: Vec<String>,
        notes: String,
        created_files: Vec<String>,
        modified_files: Vec<String>,
    },
}

/// What a document stands for in the store.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) enum Content {
    Item(String, Body),
    Output(TaskId, Output),
}

impl Document {
    /// What a new document of `kind` starts from.
    pub fn blank(kind: DocumentKind) -> Self {
        let body = match kind {
            DocumentKind::File => Body::File(StoredSummary::default()),
            DocumentKind::Table => Body::Table(Default::default()),
            DocumentKind::Standard => Body::Standard(Standard::default()),
            DocumentKind::Output => return Self::of_output(String::new(), Output::default()),
        };
        Content::Item(String::new(), body).into()
    }

    fn of_output(name: String, output: Output) -> Self {
        let Output { summary, decisions, created_files, modified_files, notes, .. } = output;
        let summary = summary.unwrap_or_default();
        Self::Output { name, summary, decisions, notes, created_files, modified_files }
    }

    pub fn kind(&self) -> DocumentKind {
        match self {
            Self::File { .. } => DocumentKind::File,
            Self::Table { .. } => DocumentKind::Table,
            Self::Standard { .. } => DocumentKind::Standard,
            Self::Output { .. } => DocumentKind::Output,
        }
    }

    pub fn name(&self) -> &str {
        let (Self::File { name, .. }
        | Self::Table { name, .. }
        | Self::Standard { name, .. }
        | Self::Output { name, .. }) = self;
        name
    }

    /// `stored` is what it replaces. Nothing is checked yet, and an output has no task.
    pub(crate) fn content(&self, stored: Option<&Content>) -> Result<Content> {
        Ok(match self.clone() {
            Self::File { name, file_type, description, fields, methods, dependencies } => {
                let file_type = limits::optional_name(Some(&file_type)).at("file_type")?;
                let summary = FileSummary { file_type, description, fields, methods, dependencies };
                Content::Item(name, Body::File(StoredSummary::of(summary)))
            }
            Self::Table { name, grids } => {
                let mut table = match stored {
                    Some(Content::Item(_, Body::Table(stored))) => stored.clone(),
                    _ => Default::default(),
                };
                table.schema = schema_of(&grids, &table.schema).at("schema")?;
                Content::Item(name, Body::Table(table))
            }
            Self::Standard { name, content, applies_to } => {
                Content::Item(name, Body::Standard(Standard { content, applies_to }))
            }
            Self::Output { name, summary, decisions, notes, created_files, modified_files } => {
                let summary = Some(summary).filter(|summary| !summary.trim().is_empty());
                let task = Default::default();
                let output = Output {
                    task,
                    summary,
                    decisions,
                    created_files,
                    modified_files,
                    notes,
                    ..Output::default()
                };
                Content::Output(TaskId::parse(&name).unwrap_or(TaskId::new(0)), output)
            }
        })
    }
}

impl From<Item> for Content {
    fn from(item: Item) -> Self {
        Self::Item(item.name, item.body)
    }
}

impl From<Content> for Document {
    fn from(content: Content) -> Self {
        match content {
            Content::Item(name, Body::File(StoredSummary { summary, .. })) => {
                let FileSummary { file_type, description, fields, methods, dependencies } = summary;
                let file_type = file_type.unwrap_or_default();
                Self::File { name, file_type, description, fields, methods, dependencies }
            }
            Content::Item(name, Body::Table(table)) => {
                Self::Table { name, grids: grids_of(&table.schema) }
            }
            Content::Item(name, Body::Standard(Standard { content, applies_to })) => {
                Self::Standard { name, content, applies_to }
            }
            Content::Output(task, output) => Self::of_output(task.to_string(), output),
        }
    }
}

impl Content {
    /// As an agent that fetches it is sent it.
    pub(crate) fn as_sent(&self) -> Value {
        match self.clone() {
            Self::Item(file_path, Body::File(stored)) => {
                json!(FileSummaryView::of(file_path, stored.summary))
            }
            Self::Item(name, Body::Table(table)) => json!({ name: table.schema }),
            Self::Item(name, Body::Standard(standard)) => json!({ name: standard }),
            Self::Output(task, output) => json!(TaskOutput::of(task, output.without_evidence())),
        }
    }

    pub(crate) fn tokens(&self) -> usize {
        estimate_json(&self.as_sent())
    }
}
