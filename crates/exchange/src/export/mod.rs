//! A workflow as the whole text of a file. Each export reads one state of the store.

pub(crate) mod csv;
mod files;
mod html;
mod markdown;
mod sketch;

use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use workflow_base::wording::quote;
use workflow_core::model::Language;
use workflow_core::{Caller, Error, Result, Store, report, transfer, views};

use crate::report::words::Words;
use crate::{graph, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename = "ExportFormat", rename_all = "snake_case")]
pub enum Format {
    Json,
    Markdown,
    Html,
    Csv,
    Mermaid,
    Dot,
}

impl Format {
    pub const WORDS: &[&str] = &["json", "markdown", "html", "csv", "mermaid", "dot"];

    pub fn as_str(self) -> &'static str {
        Self::WORDS[self as usize]
    }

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

impl FromStr for Format {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        match written.trim().to_lowercase().as_str() {
            "json" => Ok(Self::Json),
            "markdown" | "md" => Ok(Self::Markdown),
            "html" | "htm" => Ok(Self::Html),
            "csv" => Ok(Self::Csv),
            "mermaid" | "mmd" => Ok(Self::Mermaid),
            "dot" | "gv" | "graphviz" => Ok(Self::Dot),
            _ => Err(Error::invalid(format!(
                "{} is not an export format. Use one of: {}.",
                quote(written),
                Self::WORDS.join(", ")
            ))),
        }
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
