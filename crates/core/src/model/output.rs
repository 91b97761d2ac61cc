//! What a completed task left behind.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Evidence, TaskId, Trust, summary_of};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Output {
    pub task: Uuid,
    /// Left out, it follows the start of the notes.
    pub summary: Option<String>,
    pub decisions: Vec<String>,
    pub created_files: Vec<String>,
    pub modified_files: Vec<String>,
    pub notes: String,
    /// Of its last hand-in.
    pub evidence: Option<Box<Evidence>>,
    /// Set while the task is done, on more than a report.
    pub trust: Option<Trust>,
}

impl Output {
    pub(crate) fn empty(task: Uuid) -> Self {
        Self { task, ..Self::default() }
    }

    pub(crate) fn without_evidence(self) -> Self {
        Self { evidence: None, trust: None, ..self }
    }

    pub(crate) fn says_nothing(&self) -> bool {
        self.clone().without_evidence() == Self::empty(self.task)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &String> {
        self.created_files.iter().chain(&self.modified_files)
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TaskOutput {
    pub task_id: TaskId,
    pub summary: String,
    pub key_decisions: Vec<String>,
    pub notes: String,
    pub created_files: Vec<String>,
    pub modified_files: Vec<String>,
    pub trust: Trust,
    pub evidence: Option<Box<Evidence>>,
}

impl TaskOutput {
    pub(crate) fn of(task_id: TaskId, output: Output) -> Self {
        Self {
            task_id,
            summary: output.summary.unwrap_or_else(|| summary_of(&output.notes)),
            key_decisions: output.decisions,
            notes: output.notes,
            created_files: output.created_files,
            modified_files: output.modified_files,
            trust: output.trust.unwrap_or_default(),
            evidence: output.evidence,
        }
    }
}

/// Adds `addition` as a paragraph, unless it already is one: a retry must add nothing.
pub(crate) fn append_paragraph(text: &mut String, addition: &str) {
    let is_there = format!("\n\n{text}\n\n").contains(&format!("\n\n{addition}\n\n"));
    if addition.trim().is_empty() || is_there {
        return;
    }
    if !text.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(addition);
}
