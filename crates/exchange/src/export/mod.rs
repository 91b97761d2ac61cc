//! A workflow as the whole text of a file. Each export reads one state of the store.

pub(crate) mod csv;
mod files;
mod html;
mod markdown;
mod sketch;

use std::path::Path;

use serde::{Deserialize, Serialize};
use workflow_core::model::Language;
use workflow_core::{Caller, Result, Store, report, transfer, views};

use crate::report::words::Words;
use crate::{graph, json};

workflow_core::words! {
    #[serde(rename = "ExportFormat")]
    Format, "export format" {
        Json = "json" | [],
        Markdown = "markdown" | ["md"],
        Html = "html" | ["htm"],
        Csv = "csv" | [],
        Mermaid = "mermaid" | ["mmd"],
        Dot = "dot" | ["gv", "graphviz"],
    }
}

impl Format {
    /// Without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Mermaid => "mmd",
            other => other.as_str(),
        }
    }

    /// By its extension.
    pub fn of_file(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }
}

/// `language` is that of the two reports. The other formats are for programs, and have none.
pub fn write(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    format: Format,
    language: Language,
) -> Result<String> {
    let drawn = |format| {
        Ok(graph::draw(&views::dependency_graph(store, caller, workflow, None)?, format) + "\n")
    };
    let words = Words(language);
    match format {
        Format::Json => json::write(&[transfer::export(store, caller, workflow)?]),
        Format::Markdown => {
            Ok(markdown::write(&report::full_report(store, caller, workflow)?, words))
        }
        Format::Html => Ok(html::write(&report::full_report(store, caller, workflow)?, words)),
        Format::Csv => Ok(csv::write(&transfer::export(store, caller, workflow)?)),
        Format::Mermaid => drawn(graph::Format::Mermaid),
        Format::Dot => drawn(graph::Format::Dot),
    }
}

/// Every workflow of every project, as JSON.
pub fn write_everything(store: &Store) -> Result<String> {
    json::write(&transfer::export_all(store)?)
}
