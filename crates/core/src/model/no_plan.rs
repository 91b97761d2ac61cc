//! What a source turned out to be, where it holds no plan.

use std::path::Path;

use serde::Serialize;

use super::error::{Cause, Error};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum NoPlan {
    EmptyFile,
    EmptyBeads,
    /// A folder of beads, whose issues are in its database alone.
    UnexportedBeads,
    OtherFolder,
    OtherText,
    OtherJson,
    /// A table whose first row is a task already.
    NoHeader,
    /// One of our own, in Markdown or HTML.
    Report,
    /// Or an archive, which a workbook is too.
    Workbook,
    Database,
    /// One of our own.
    Store,
    NotText,
}

impl NoPlan {
    /// The error for `file`, which says why and what to do.
    pub fn at(self, file: &Path) -> Error {
        let why = match self {
            Self::EmptyFile => "is empty. Save the plan to it first.",
            Self::EmptyBeads => "is empty. With beads, run `bd export` first.",
            Self::UnexportedBeads => {
                "has beads but no issues.jsonl. Run `bd export -o issues.jsonl`, and import that."
            }
            Self::OtherFolder => {
                "holds none of the files in which the known tools keep a plan. Name the file itself."
            }
            Self::OtherText => {
                "has no checklist item such as `- [ ] Write tests`, no table header such as Name, \
                 Title, Task or 任务, and is not JSON. Give it one of these. For a plain list, \
                 run `workflow-manager create NAME - < FILE`."
            }
            Self::OtherJson => {
                "is JSON, but lists no tasks or issues to be done. Pick the file that holds the plan."
            }
            Self::NoHeader => {
                "has rows, but no header that names the tasks. Add a header row, such as \
                 `Name,Status` or `任务,状态`."
            }
            Self::Report => {
                "is a report, which leaves out dependencies and more. Export the workflow as JSON, \
                 and import that."
            }
            Self::Workbook => "is a workbook or an archive. Save the sheet as CSV, or unpack it.",
            Self::Database => "is a database. Export it first: with beads, run `bd export`.",
            Self::Store => "is a store. Export its workflows as JSON, and import that.",
            Self::NotText => "is not text. Import JSON, Markdown or CSV.",
        };
        let file = file.display().to_string();
        Error::invalid(format!("No tasks were found: {file} {why}"))
            .because(Cause::NoPlanFound { file, found: self })
    }
}
