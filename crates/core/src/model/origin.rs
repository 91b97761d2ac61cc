//! What the store remembers of an import, so that the next one adds only what is new.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;
use workflow_base::Timestamp;
use workflow_base::time::as_text;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum SourceFormat {
    #[default]
    WorkflowManager,
    TaskMaster,
    Beads,
    BacklogMd,
    Shrimp,
    SpecKit,
    Kiro,
    Checklist,
    Csv,
    GoServer,
    /// Written by a newer release.
    #[serde(other)]
    Unknown,
}

impl SourceFormat {
    pub fn name(self) -> &'static str {
        match self {
            Self::WorkflowManager => "Workflow Manager",
            Self::TaskMaster => "Task Master",
            Self::Beads => "beads",
            Self::BacklogMd => "Backlog.md",
            Self::Shrimp => "Shrimp",
            Self::SpecKit => "spec-kit",
            Self::Kiro => "Kiro",
            Self::Checklist => "Markdown checklist",
            Self::Csv => "CSV",
            Self::GoServer => "Go server",
            Self::Unknown => "another tool",
        }
    }

    /// Elsewhere an id is a position, which shifts when a task is put in before it.
    pub(crate) fn has_lasting_ids(self) -> bool {
        matches!(self, Self::Beads | Self::Shrimp)
    }

    /// Whether an archived task's id is given to the next new one.
    pub(crate) fn reuses_ids(self) -> bool {
        self == Self::BacklogMd
    }

    /// Whether a finished parent means that nothing under it is left to do.
    pub(crate) fn closes_subtasks(self) -> bool {
        matches!(self, Self::TaskMaster | Self::SpecKit | Self::Kiro | Self::Checklist)
    }
}

/// Where a plan of another tool came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    pub format: SourceFormat,
    /// Tells the plans of one file apart, as a tag or an id does.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub part: String,
    /// What the content calls the plan. A file's name is no title.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
}

/// A task as its source had it. Digests stand for texts, which may be edited here.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Likeness {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub name: String,
    /// Its group and its parent.
    pub place: String,
    /// Its status and description.
    pub state: String,
}

pub(crate) fn likeness_digest(texts: &[&str]) -> String {
    let mut hash = Sha256::new();
    for text in texts {
        text.split_whitespace().for_each(|word| hash.update(word));
        hash.update([0]);
    }
    format!("{:x}", hash.finalize())[..12].to_owned()
}

/// What came with an imported task, beside its fields.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likeness: Option<Likeness>,
    /// The dependencies that the source did not state. Some may have been removed since.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inferred: Vec<Uuid>,
    /// Later ones are read from the history, which an export leaves behind.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pauses: Vec<Pause>,
}

/// A time in which a task waited for the person, and which is not counted as work.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pause {
    #[serde(with = "as_text", skip_serializing_if = "Option::is_none")]
    pub start: Option<Timestamp>,
    #[serde(with = "as_text", skip_serializing_if = "Option::is_none")]
    pub end: Option<Timestamp>,
}

/// The times that an export can write and read back: from the year 0 to the end of 9999.
pub(crate) const TIMES: RangeInclusive<Timestamp> =
    Timestamp(-62_167_219_200_000)..=Timestamp(253_402_207_200_999);
