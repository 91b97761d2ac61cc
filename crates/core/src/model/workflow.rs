//! Workflows and groups as the store keeps them, how far they have come and what they have cost.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::Timestamp;
use workflow_base::wording::quote;

use super::{Granularity, GroupId, GroupStatus, Source, Status, WorkflowStatus, short_id};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Workflow {
    pub uuid: Uuid,
    pub project: Option<Uuid>,
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub granularity: Option<Granularity>,
    pub archived: bool,
    /// Made to show the product, and so never taken for the user's work.
    pub sample: bool,
    pub created_at: Timestamp,
    pub origin: Option<Box<Source>>,
}

impl Workflow {
    pub(crate) fn id(&self) -> String {
        short_id(self.uuid)
    }

    pub(crate) fn label(&self) -> String {
        format!("{} {}", self.id(), quote(&self.name))
    }

    /// Cached context belongs to the project, so that its next workflow starts with it.
    pub(crate) fn context_owner(&self) -> Uuid {
        self.project.unwrap_or(self.uuid)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Group {
    pub uuid: Uuid,
    pub workflow: Uuid,
    pub id: GroupId,
    pub name: String,
    #[serde(default)]
    pub description: String,
    /// Where the person put it. Without one, it stands at its id's number.
    pub position: Option<u32>,
}

/// How many tasks have each status. Statuses that no task has are left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Counts(BTreeMap<Status, u32>);

impl FromIterator<(Status, u32)> for Counts {
    fn from_iter<I: IntoIterator<Item = (Status, u32)>>(counts: I) -> Self {
        Self(counts.into_iter().filter(|(_, count)| *count > 0).collect())
    }
}

impl Counts {
    pub fn of(&self, status: Status) -> u32 {
        self.0.get(&status).copied().unwrap_or_default()
    }

    pub fn total(&self) -> u32 {
        self.0.values().sum()
    }

    pub fn progress(&self) -> Progress {
        Progress {
            done: self.of(Status::Completed),
            total: self.total() - self.of(Status::Cancelled),
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.total() > 0 && self.0.keys().all(|status| status.is_finished())
    }

    /// Whether any task is started and not finished.
    pub fn has_work_in_flight(&self) -> bool {
        self.0.keys().any(|status| status.is_in_flight())
    }

    pub(crate) fn workflow_status(&self, workflow: &Workflow) -> WorkflowStatus {
        match (workflow.archived, self.is_complete()) {
            (true, _) => WorkflowStatus::Archived,
            (false, true) => WorkflowStatus::Completed,
            (false, false) => WorkflowStatus::Active,
        }
    }

    pub(crate) fn group_status(&self) -> GroupStatus {
        if self.is_complete() {
            GroupStatus::Completed
        } else if self.progress().total > self.of(Status::Pending) + self.of(Status::Deferred) {
            GroupStatus::InProgress
        } else {
            GroupStatus::Pending
        }
    }
}

/// Completed tasks out of all that are not cancelled. Displays as `3/15`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Progress {
    pub done: u32,
    pub total: u32,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.done, self.total)
    }
}

/// The replies of one tool about one workflow.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Served {
    pub tool: String,
    pub calls: u32,
    /// By the estimate, which leans high.
    pub tokens: usize,
}
