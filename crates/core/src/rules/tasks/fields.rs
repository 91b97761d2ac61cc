//! A task as a caller describes it, whether new or edited.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use workflow_base::Timestamp;

use crate::caller::Caller;
use crate::db::Store;
use crate::model::{
    Actor, At, Granularity, Language, Priority, Refusal, Result, Status, Task, TaskId,
    append_paragraph, limits,
};
use crate::project::{Disk, KeptPaths, ProjectFolder};
use crate::rules::{files_of, workflow_to_change};

/// Absent fields are left as they are. A new task needs only `name`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(default)]
pub struct TaskFields {
    pub name: Option<String>,
    pub description: Option<String>,
    /// Text with no field of its own. It joins the description.
    pub remarks: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub priority: Option<Priority>,
    pub order: Option<i64>,
    pub estimated_minutes: Option<u32>,
    /// Tasks or groups that this task waits for.
    pub dependencies: Option<Vec<String>>,
    pub files: Option<Vec<String>>,
    pub acceptance: Option<Vec<String>>,
    /// An id or a name; an unknown name makes a group.
    pub group: Option<String>,
    pub parent: Option<String>,
    pub status: Option<Status>,
    /// A completion then waits for the person's approval. No agent can clear it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_review: Option<bool>,
    /// A person's git name, or `me`. In a shared workflow only their agents take the task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    /// The caller's own name for the task, for other tasks to refer to.
    pub key: Option<String>,
    /// Added with this task as their parent.
    pub subtasks: Vec<TaskFields>,
}

impl TaskFields {
    /// Checks and copies the fields that refer to nothing else.
    pub(crate) fn apply(
        &self,
        caller: &Caller,
        task: &mut Task,
        paths: &KeptPaths,
        now: Timestamp,
    ) -> Result<()> {
        if self.name.is_some() || task.name.is_empty() {
            task.name = limits::name(self.name.as_deref().unwrap_or_default()).at("name")?;
        }
        let mut description = self.description.clone().unwrap_or_else(|| task.description.clone());
        append_paragraph(&mut description, self.remarks.as_deref().unwrap_or_default());
        task.description = limits::text(&description).at("description")?;

        if let Some(kind) = limits::optional_name(self.kind.as_deref()).at("type")? {
            task.kind = Some(kind);
        }
        // A key shaped like an id could never be reached afterwards, so it is not kept.
        let key = limits::optional_name(self.key.as_deref()).at("key")?;
        task.key = key.filter(|key| TaskId::parse_plain(key).is_none()).or(task.key.take());
        task.priority = self.priority.or(task.priority);
        task.order = self.order.or(task.order);
        task.estimated_minutes = self.estimated_minutes.or(task.estimated_minutes);
        if let Some(written) = &self.files {
            task.files = paths.of(&limits::texts(written).at("files")?);
        }
        if let Some(criteria) = &self.acceptance {
            task.acceptance = limits::texts(criteria).at("acceptance")?;
        }
        limits::check_dependency_count(self.dependencies.as_ref().map_or(0, Vec::len))?;
        self.apply_status(caller, task, now)
    }

    /// A task that exists changes its status through `set_status` instead.
    fn apply_status(&self, caller: &Caller, task: &mut Task, now: Timestamp) -> Result<()> {
        if task.needs_review && self.needs_review == Some(false) && caller.actor != Actor::Person {
            return Err(Refusal::ReviewWaived).at("needs_review");
        }
        task.needs_review = self.needs_review.unwrap_or(task.needs_review);
        if let Some(status) = self.status_for(caller, task) {
            task.move_to(status, now);
        }
        Ok(())
    }

    /// What an agent calls completed is in review, if the task needs that.
    pub(crate) fn status_for(&self, caller: &Caller, task: &Task) -> Option<Status> {
        match self.status {
            Some(Status::Completed) if caller.actor != Actor::Person => {
                Some(task.status_when_done())
            }
            status => status,
        }
    }
}

/// The paths that tasks and their subtasks list.
pub(crate) fn listed_paths<'a>(tasks: impl IntoIterator<Item = &'a TaskFields>) -> Vec<&'a String> {
    let (mut unread, mut paths) = (Vec::from_iter(tasks), Vec::new());
    while let Some(task) = unread.pop() {
        paths.extend(task.files.iter().flatten());
        unread.extend(&task.subtasks);
    }
    paths
}

/// What [`TaskFields::apply`] needs, in the workflow that a write will mean.
pub(crate) fn gather_paths<'a>(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    tasks: impl IntoIterator<Item = &'a TaskFields>,
) -> Result<KeptPaths> {
    KeptPaths::gather(listed_paths(tasks), || {
        store.read(|rows| {
            let workflow = workflow_to_change(rows, caller, workflow)?;
            files_of(rows, &Disk::beside(store), caller, &workflow)
        })
    })
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NewWorkflow {
    pub feature_name: String,
    pub description: String,
    pub granularity: Option<Granularity>,
    /// They come after the template's. Positions count within this list.
    pub tasks: Vec<TaskFields>,
    /// The name of a built-in or saved template to start from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, String>,
    /// That of a built-in template. Left out, it is the one that the rest is written in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// In place of the caller's own project.
    #[serde(skip)]
    pub project: Option<ProjectFolder>,
    /// Marks the sample, whose summary is backdated, with the time at which it was really made.
    #[serde(skip)]
    pub(crate) sample: Option<Timestamp>,
}
