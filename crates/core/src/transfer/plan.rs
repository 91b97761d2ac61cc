//! A whole workflow as plain data. Serialised, it is the JSON export, so no name here may change.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;
use workflow_base::Timestamp;
use workflow_base::time::as_text;

use super::fit::shortened;
use crate::model::{
    Body, Evidence, FileSummary, Finding, FindingKind, Granularity, GroupId, Likeness, LineComment,
    NoteKind, Pause, Priority, Source, SourceFormat, Standard, Status, StoredSummary, TaskId,
    Trust,
};

const MADE_NAME_CHARACTERS: usize = 120;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A struct whose empty fields are left out of its JSON, and may be missing from it.
macro_rules! sparse {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $type:ty,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            $(
                $(#[$field_meta])*
                #[serde(skip_serializing_if = "is_default")]
                pub $field: $type,
            )+
        }
    };
}

sparse! {
    /// Nothing in it has to be valid: an import repairs what is not.
    Plan {
        /// Set only in our own exports.
        pub uuid: Option<Uuid>,
        pub feature_name: String,
        pub description: String,
        pub granularity: Option<Granularity>,
        pub archived: bool,
        pub sample: bool,
        #[serde(with = "as_text")]
        pub created_at: Option<Timestamp>,
        pub project: Option<PlanProject>,
        pub source: Option<Source>,
        /// The highest numbers given out, those of deleted tasks and groups included.
        pub last_task: u32,
        pub last_group: u32,
        pub groups: Vec<PlanGroup>,
        pub tasks: Vec<PlanTask>,
        pub agents: Vec<PlanAgent>,
        pub context: Vec<PlanContext>,
        /// What its reader passed over or had to guess.
        #[serde(skip)]
        pub findings: Vec<Finding>,
    }
}

sparse! {
    PlanProject {
        pub name: String,
        pub folder: String,
    }
}

sparse! {
    /// A group that a task names need not be listed.
    PlanGroup {
        pub id: Option<GroupId>,
        pub name: String,
        pub description: String,
        pub position: Option<u32>,
    }
}

sparse! {
    PlanTask {
        /// The source's own. One that reads as a number stays the task's number where it can,
        /// and another short one becomes its key.
        pub id: Option<String>,
        pub uuid: Option<Uuid>,
        pub key: Option<String>,
        pub name: String,
        /// Left out, it is pending.
        pub status: Option<Status>,
        pub description: String,
        #[serde(rename = "type")]
        pub kind: Option<String>,
        pub priority: Option<Priority>,
        pub order: Option<i64>,
        pub estimated_minutes: Option<u32>,
        pub files: Vec<String>,
        pub acceptance: Vec<String>,
        pub needs_review: bool,
        pub assignee: Option<String>,
        /// By name.
        pub group: Option<String>,
        pub parent: Option<Reference>,
        /// What the source says that it waits for.
        pub dependencies: Vec<Reference>,
        /// What it waits for by the look of the source, such as the task before it.
        pub inferred_dependencies: Vec<Reference>,
        /// Suggestions that the person turned down.
        pub dismissed_dependencies: Vec<Reference>,
        #[serde(with = "as_text")]
        pub created_at: Option<Timestamp>,
        #[serde(with = "as_text")]
        pub started_at: Option<Timestamp>,
        #[serde(with = "as_text")]
        pub claimed_at: Option<Timestamp>,
        #[serde(with = "as_text")]
        pub finished_at: Option<Timestamp>,
        pub pauses: Vec<Pause>,
        /// The id of one of the plan's agents.
        pub holder: Option<String>,
        pub notes: Vec<PlanNote>,
        pub output: Option<PlanOutput>,
        pub imported_as: Option<Likeness>,
    }
}

/// Another task of the same plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Reference {
    /// An id, or failing that a key or a name.
    Id(String),
    /// An index into the plan's tasks.
    #[serde(skip)]
    At(usize),
}

impl Reference {
    /// The same text for every spelling of one id, key or name.
    pub fn folded(written: &str) -> String {
        TaskId::parse(written).map_or_else(|| written.trim().to_lowercase(), |id| id.to_string())
    }
}

sparse! {
    PlanNote {
        /// Left out, it is a checkpoint.
        pub kind: Option<NoteKind>,
        /// The id of one of the plan's agents, or a name. Left out, it is the person.
        pub author: Option<String>,
        #[serde(with = "as_text")]
        pub at: Option<Timestamp>,
        pub text: String,
        pub comments: Vec<LineComment>,
    }
}

sparse! {
    PlanOutput {
        pub summary: Option<String>,
        pub notes: String,
        pub decisions: Vec<String>,
        pub created_files: Vec<String>,
        pub modified_files: Vec<String>,
        pub trust: Option<Trust>,
        pub evidence: Option<Box<Evidence>>,
    }
}

sparse! {
    /// Handles mean something in one store only, so a plan numbers its agents itself.
    PlanAgent {
        pub id: String,
        /// Both are left out for the person.
        pub name: Option<String>,
        pub client: Option<String>,
    }
}

/// A file summary, a table's schema or a standard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanContext {
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) body: Body,
}

impl PlanContext {
    pub fn file(path: String, summary: FileSummary) -> Self {
        Self { name: path, body: Body::File(StoredSummary::of(summary)) }
    }

    pub fn table(name: String, schema: Map<String, Value>) -> Self {
        Self { name, body: Body::Table(schema.into()) }
    }

    pub fn standard(name: String, standard: Standard) -> Self {
        Self { name, body: Body::Standard(standard) }
    }
}

impl Plan {
    /// An empty plan of another tool. `title` is blank if the content gives none.
    pub fn from_tool(format: SourceFormat, title: &str) -> Self {
        let title = title.trim().to_owned();
        let source = Source { format, title: title.clone(), ..Source::default() };
        Self { feature_name: title, source: Some(source), ..Self::default() }
    }

    pub fn format(&self) -> SourceFormat {
        let source = self.source.as_ref().filter(|_| self.uuid.is_none());
        source.map_or(SourceFormat::WorkflowManager, |source| source.format)
    }

    /// Whether it comes from a store, and so is to be kept exactly as it is.
    pub(super) fn is_own(&self) -> bool {
        self.format() == SourceFormat::WorkflowManager
    }

    pub fn note(&mut self, kind: FindingKind, subject: &str, detail: &str) {
        self.findings.push(Finding::new(kind, subject, detail));
    }
}

impl PlanTask {
    /// Adds text that has no field of its own to the description, as a paragraph.
    pub fn describe(&mut self, text: &str) {
        if !text.trim().is_empty() {
            let gap = if self.description.is_empty() { "" } else { "\n\n" };
            self.description.extend([gap, text.trim()]);
        }
    }

    /// The same under a label: on its line if it is short, else below it.
    pub fn describe_as(&mut self, label: &str, text: &str) {
        match text.trim() {
            "" => {}
            text if text.contains('\n') => self.describe(&format!("{label}:\n\n{text}")),
            text => self.describe(&format!("{label}: {text}")),
        }
    }

    /// Takes the start of its description for its name.
    pub fn name_after_description(&mut self) {
        let first_line = self.description.trim().lines().next().unwrap_or_default();
        self.name = shortened(first_line, MADE_NAME_CHARACTERS);
        if self.name == self.description.trim() {
            self.description.clear();
        }
    }

    /// Its parent's place among the plan's tasks, if its reader has found that.
    pub fn parent_at(&self) -> Option<usize> {
        match self.parent {
            Some(Reference::At(parent)) => Some(parent),
            _ => None,
        }
    }

    /// Whether there is anything to name it by.
    pub fn has_text(&self) -> bool {
        !self.name.trim().is_empty() || !self.description.trim().is_empty()
    }

    /// How findings name it.
    pub fn label(&self) -> String {
        Finding::label(self.id.as_deref(), &self.name)
    }
}
