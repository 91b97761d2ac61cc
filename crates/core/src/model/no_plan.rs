//! What a source turned out to be, where it holds no plan.

use std::path::Path;

use crate::model::Invalid;
use serde::Serialize;

use super::error::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum NoPlan {
    #[error("is empty. Save the plan to it first.")]
    EmptyFile,
    #[error("is empty. With beads, run `bd export` first.")]
    EmptyBeads,
    /// A folder of beads, whose issues are in its database alone.
    #[error("has beads but no issues.jsonl. Run `bd export -o issues.jsonl`, and import that.")]
    UnexportedBeads,
    #[error("holds none of the files in which the known tools keep a plan. Name the file itself.")]
    OtherFolder,
    #[error(
        "has no checklist item such as `- [ ] Write tests`, no table header such as Name, \
             Title, Task or 任务, and is not JSON. Give it one of these."
    )]
    OtherText,
    #[error("is JSON, but lists no tasks or issues to be done. Pick the file that holds the plan.")]
    OtherJson,
    /// A table whose first row is a task already.
    #[error(
        "has rows, but no header that names the tasks. Add a header row, such as \
             `Name,Status` or `任务,状态`."
    )]
    NoHeader,
    /// One of our own, in Markdown or HTML.
    #[error(
        "is a report, which leaves out dependencies and more. Export the workflow as JSON, \
             and import that."
    )]
    Report,
    /// Or an archive, which a workbook is too.
    #[error("is a workbook or an archive. Save the sheet as CSV, or unpack it.")]
    Workbook,
    #[error("is a database. Export it first: with beads, run `bd export`.")]
    Database,
    /// One of our own.
    #[error("is a store. Export its workflows as JSON, and import that.")]
    Store,
    #[error("is not text. Import JSON, Markdown or CSV.")]
    NotText,
}

impl NoPlan {
    pub fn at(self, file: &Path) -> Error {
        Invalid::NoPlanFound { file: file.display().to_string(), found: self }.into()
    }
}
