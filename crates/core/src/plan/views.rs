//! Workflows, tasks and groups as agents read them. Empty optional fields are left out.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use uuid::Uuid;

use super::lookup::find_group;
use super::target::{visible_workflows, workflow_to_read};
use super::{
    Granularity, GroupId, GroupStatus, Priority, Status, Task, TaskFilter, TaskId, Workflow,
    WorkflowFilter, WorkflowStatus,
};
use crate::error::At;
use crate::schedule::Snapshot;
use crate::store::Rows;
use crate::{Caller, Result, Store};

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
    pub(crate) fn has_work_in_flight(&self) -> bool {
        self.0.keys().any(|status| status.is_in_flight())
    }

    pub(crate) fn workflow_status(&self, workflow: &Workflow) -> WorkflowStatus {
        match (workflow.archived, self.is_complete()) {
            (true, _) => WorkflowStatus::Archived,
            (false, true) => WorkflowStatus::Completed,
            (false, false) => WorkflowStatus::Active,
        }
    }

    fn group_status(&self) -> GroupStatus {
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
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

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct WorkflowSummary {
    pub workflow_id: String,
    pub feature_name: String,
    pub description: String,
    pub status: WorkflowStatus,
    pub task_count: u32,
    pub counts: Counts,
    pub updated_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub granularity: Option<Granularity>,
    /// The project's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
}

impl WorkflowSummary {
    fn of(rows: Rows, workflow: &Workflow) -> Result<Self> {
        let counts = rows.counts(workflow.uuid)?;
        Ok(Self {
            workflow_id: workflow.id(),
            feature_name: workflow.name.clone(),
            description: workflow.description.clone(),
            status: counts.workflow_status(workflow),
            task_count: counts.total(),
            counts,
            updated_at: rows.updated_at(workflow.uuid)?.rfc3339(),
            granularity: workflow.granularity,
            project: rows.project(workflow.project)?.and_then(|mut project| project.folders.pop()),
        })
    }
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TaskView {
    pub id: TaskId,
    pub name: String,
    pub status: Status,
    /// Its own; a subtask also waits for its parent's.
    pub dependencies: Vec<TaskId>,
    /// Those of them that an import guessed from the order of its source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inferred_dependencies: Vec<TaskId>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_minutes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<GroupId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<TaskId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acceptance: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_review: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
}

impl TaskView {
    fn new(
        task: &Task,
        awaited: impl Iterator<Item = (Uuid, TaskId)> + Clone,
        group: Option<GroupId>,
        parent: Option<TaskId>,
    ) -> Self {
        let Task {
            id,
            name,
            status,
            kind,
            priority,
            order,
            estimated_minutes,
            key,
            description,
            files,
            acceptance,
            needs_review,
            assignee,
            ..
        } = task.clone();
        Self {
            id,
            name,
            status,
            dependencies: awaited.clone().map(|(_, id)| id).collect(),
            inferred_dependencies: awaited
                .filter(|(uuid, _)| task.infers(*uuid))
                .map(|(_, id)| id)
                .collect(),
            kind,
            priority,
            order,
            estimated_minutes,
            group,
            parent,
            key,
            description,
            files,
            acceptance,
            needs_review,
            assignee,
        }
    }

    pub(crate) fn of(rows: Rows, task: &Task) -> Result<Self> {
        Ok(Self::new(
            task,
            rows.dependencies_of(task.uuid)?.iter().map(|other| (other.uuid, other.id)),
            rows.group(task.group)?.map(|group| group.id),
            task.parent.map(|parent| rows.task_link(parent)).transpose()?.map(|parent| parent.id),
        ))
    }
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct GroupView {
    pub id: GroupId,
    pub name: String,
    pub status: GroupStatus,
    pub progress: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub task_ids: Vec<TaskId>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Detail {
    #[serde(flatten)]
    pub workflow: WorkflowSummary,
    pub tasks: Vec<TaskView>,
    pub groups: Vec<GroupView>,
}

fn group_views(rows: Rows, workflow: &Workflow) -> Result<Vec<GroupView>> {
    let view = |group: super::Group| {
        let counts = rows.counts(group.uuid)?;
        Ok(GroupView {
            id: group.id,
            name: group.name,
            status: counts.group_status(),
            progress: counts.progress().to_string(),
            description: group.description,
            task_ids: rows.tasks_in_group(group.uuid)?.iter().map(|task| task.id).collect(),
        })
    };
    rows.groups(workflow.uuid)?.into_iter().map(view).collect()
}

impl Store {
    /// Newest first. With no filter, all but the archived.
    pub fn list_workflows(
        &self,
        caller: &Caller,
        filter: Option<WorkflowFilter>,
        all_projects: bool,
    ) -> Result<Vec<WorkflowSummary>> {
        self.read(|rows| {
            let workflows =
                if all_projects { rows.all_workflows()? } else { visible_workflows(rows, caller)? };
            let summaries = workflows.iter().map(|workflow| WorkflowSummary::of(rows, workflow));
            let mut summaries = summaries.collect::<Result<Vec<_>>>()?;
            summaries.retain(|summary| match filter {
                None => summary.status != WorkflowStatus::Archived,
                Some(WorkflowFilter::Active) => summary.status == WorkflowStatus::Active,
                Some(WorkflowFilter::Completed) => summary.status == WorkflowStatus::Completed,
                Some(WorkflowFilter::Archived) => summary.status == WorkflowStatus::Archived,
                Some(WorkflowFilter::All) => true,
            });
            Ok(summaries)
        })
    }

    /// A workflow with its tasks by `order` and then by id, or only those of one status or group.
    pub fn detail(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
        status: Option<Status>,
        group: Option<&str>,
    ) -> Result<Detail> {
        self.filtered_detail(caller, workflow, status.map(TaskFilter::Status), group)
    }

    pub fn filtered_detail(
        &self,
        caller: &Caller,
        workflow: Option<&str>,
        filter: Option<TaskFilter>,
        group: Option<&str>,
    ) -> Result<Detail> {
        self.read(|rows| {
            let workflow = workflow_to_read(rows, caller, workflow)?;
            let group =
                group.map(|name| find_group(rows, &workflow, name)).transpose().at("group_id")?;
            let plan = Snapshot::load(rows, &workflow)?;
            let (mut nodes, mut tasks) = (Vec::from_iter(&plan.nodes), Vec::new());
            nodes.sort_by_key(|node| node.task.listing_order());
            for node in nodes {
                let in_group =
                    group.as_ref().is_none_or(|group| node.task.group == Some(group.uuid));
                let passes = |filter| match filter {
                    TaskFilter::Status(status) => node.task.status == status,
                    TaskFilter::Ready => node.ready,
                };
                if in_group && filter.is_none_or(passes) {
                    tasks.push(TaskView::new(
                        &node.task,
                        node.dependencies
                            .iter()
                            .map(|&at| &plan.nodes[at].task)
                            .map(|t| (t.uuid, t.id)),
                        node.group.map(|at| plan.groups[at].id),
                        node.parent.map(|at| plan.nodes[at].task.id),
                    ));
                }
            }
            let mut groups = group_views(rows, &workflow)?;
            groups.retain(|view| group.as_ref().is_none_or(|group| group.id == view.id));
            Ok(Detail { workflow: WorkflowSummary::of(rows, &workflow)?, tasks, groups })
        })
    }

    pub fn task_groups(&self, caller: &Caller, workflow: Option<&str>) -> Result<Vec<GroupView>> {
        self.read(|rows| group_views(rows, &workflow_to_read(rows, caller, workflow)?))
    }
}
