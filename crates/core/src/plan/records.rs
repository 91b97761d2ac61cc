//! What the store keeps. Field names appear in history entries, so they never change.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Granularity, GroupId, Priority, Status, TaskId, short_id};
use crate::Timestamp;
use crate::wording::quote;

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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Task {
    pub uuid: Uuid,
    pub workflow: Uuid,
    pub id: TaskId,
    pub key: Option<String>,
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub priority: Option<Priority>,
    pub order: Option<i64>,
    pub estimated_minutes: Option<u32>,
    #[serde(default)]
    pub files: Vec<String>,
    #[serde(default)]
    pub acceptance: Vec<String>,
    pub group: Option<Uuid>,
    pub parent: Option<Uuid>,
    pub status: Status,
    pub created_at: Timestamp,
    pub started_at: Option<Timestamp>,
    /// Set exactly when the status is a finished one; the store's indexes rely on it.
    pub finished_at: Option<Timestamp>,
}

impl Task {
    pub(crate) fn blank(workflow: Uuid, id: TaskId, now: Timestamp) -> Self {
        Self {
            uuid: Uuid::now_v7(),
            workflow,
            id,
            key: None,
            name: String::new(),
            description: String::new(),
            kind: None,
            priority: None,
            order: None,
            estimated_minutes: None,
            files: Vec::new(),
            acceptance: Vec::new(),
            group: None,
            parent: None,
            status: Status::Pending,
            created_at: now,
            started_at: None,
            finished_at: None,
        }
    }

    pub(crate) fn move_to(&mut self, status: Status, now: Timestamp) {
        self.status = status;
        self.finished_at = status.is_finished().then_some(now);
        match status {
            Status::Pending => self.started_at = None,
            Status::InProgress => self.started_at = self.started_at.or(Some(now)),
            _ => {}
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Group {
    pub uuid: Uuid,
    pub workflow: Uuid,
    pub id: GroupId,
    pub name: String,
    pub description: String,
}

/// `task` waits for `depends_on`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dependency {
    pub task: Uuid,
    pub depends_on: Uuid,
}
