//! A task as the store keeps it. Field names appear in history entries, so they never change.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::Timestamp;
use workflow_base::wording::quote;

use super::{Origin, Priority, Status, TaskFilter, TaskId};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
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
    #[serde(default, serialize_with = "true_or_null")]
    pub needs_review: bool,
    /// The handle of the agent that has the task, or that finished it.
    pub holder: Option<String>,
    pub claimed_at: Option<Timestamp>,
    pub origin: Option<Box<Origin>>,
    /// A person's git name.
    pub assignee: Option<String>,
}

/// To the history an unset flag is an empty field, as it is in entries that predate the flag.
fn true_or_null<S: serde::Serializer>(flag: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    flag.then_some(true).serialize(serializer)
}

impl Task {
    pub(crate) fn blank(workflow: Uuid, id: TaskId, now: Timestamp) -> Self {
        Self { uuid: Uuid::now_v7(), workflow, id, created_at: now, ..Self::default() }
    }

    /// Whether its dependency on `other` is an import's guess.
    pub(crate) fn infers(&self, other: Uuid) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.inferred.contains(&other))
    }

    pub(crate) fn move_to(&mut self, status: Status, now: Timestamp) {
        self.status = status;
        self.finished_at = status.is_finished().then_some(now);
        match status {
            Status::Pending | Status::Deferred => {
                (self.started_at, self.holder, self.claimed_at) = (None, None, None);
            }
            Status::InProgress => self.started_at = self.started_at.or(Some(now)),
            _ => {}
        }
    }

    /// Sorts tasks as they are offered, given each one's urgency. The store's indexes agree.
    pub(crate) fn offer_order(&self, urgency: Option<Priority>) -> impl Ord + use<> {
        (Reverse(urgency), self.order.is_none(), self.order, self.id)
    }

    /// Whether a completion has taken it as far as one can.
    pub(crate) fn is_done(&self) -> bool {
        matches!(self.status, Status::Completed | Status::Review)
    }

    /// Where a completion takes the task.
    pub(crate) fn status_when_done(&self) -> Status {
        if self.needs_review { Status::Review } else { Status::Completed }
    }

    pub(crate) fn is_claimed_by(&self, handle: &str) -> bool {
        self.holder.as_deref() == Some(handle)
    }

    pub(crate) fn hand_to(&mut self, handle: &str, now: Timestamp) {
        if !self.is_claimed_by(handle) {
            (self.holder, self.claimed_at) = (Some(handle.to_owned()), Some(now));
        }
    }
}

/// `task` waits for `depends_on`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dependency {
    pub task: Uuid,
    pub depends_on: Uuid,
}

/// A task with what the store derives about it.
pub(crate) struct Scheduled {
    pub task: Task,

    /// The highest priority of the task and all that wait for it; none once finished.
    pub urgency: Option<Priority>,
    /// A dependency is unfinished, or a task above it is blocked or deferred.
    pub is_waiting: bool,
    pub has_open_subtasks: bool,
}

impl Scheduled {
    /// Whether nothing holds it up, whatever its own status.
    pub(crate) fn is_free(&self) -> bool {
        !self.is_waiting && !self.has_open_subtasks
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.task.status == Status::Pending && self.is_free()
    }

    pub(crate) fn passes(&self, filter: TaskFilter) -> bool {
        match filter {
            TaskFilter::Status(status) => self.task.status == status,
            TaskFilter::Ready => self.is_ready(),
        }
    }
}

/// Enough of a task to name it and show its state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct TaskLink {
    #[serde(skip)]
    pub(crate) uuid: Uuid,
    pub id: TaskId,
    pub name: String,
    pub status: Status,
}

impl TaskLink {
    pub(crate) fn ids(tasks: &[Self]) -> Vec<TaskId> {
        tasks.iter().map(|task| task.id).collect()
    }

    pub(crate) fn label(&self) -> String {
        format!("{} {}", self.id, quote(&self.name))
    }
}

/// Seen as a graph, a task is two events. Its finish waits for its start and for its
/// subtasks' finishes; its start waits for its parent's start and its dependencies' finishes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Event<T> {
    Start(T),
    Finish(T),
}

impl<T> Event<T> {
    pub(crate) fn task(self) -> T {
        let (Self::Start(task) | Self::Finish(task)) = self;
        task
    }
}

impl Event<usize> {
    /// Its place in a list that has two entries for each node.
    pub(crate) fn slot(self) -> usize {
        match self {
            Self::Start(task) => 2 * task,
            Self::Finish(task) => 2 * task + 1,
        }
    }
}
