//! Workflows, tasks and groups as agents read them. Empty optional fields are left out.

use serde::Serialize;
use uuid::Uuid;
use workflow_base::Timestamp;

use crate::caller::Caller;
use crate::context::TaskView;
use crate::db::{Rows, Store};
use crate::model::{
    At, Counts, Granularity, Group, GroupId, GroupStatus, Result, TaskFilter, TaskId, Workflow,
    WorkflowFilter, WorkflowStatus,
};
use crate::rules::{
    Snapshot, active_and_completed, find_group, is_in_callers_project, latest_first,
    visible_workflows, workflow_to_change, workflow_to_read,
};

#[derive(Debug, Clone, Serialize)]
pub struct WorkflowSummary {
    pub workflow_id: String,
    pub feature_name: String,
    pub description: String,
    pub status: WorkflowStatus,
    pub task_count: u32,
    pub counts: Counts,
    #[serde(serialize_with = "Timestamp::serialize_as_rfc3339")]
    pub updated_at: Timestamp,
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
            updated_at: rows.updated_at(workflow.uuid)?,
            granularity: workflow.granularity,
            project: rows.project(workflow.project)?.and_then(|mut project| project.folders.pop()),
        })
    }
}

#[derive(Debug, Clone, Serialize)]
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
pub struct Detail {
    #[serde(flatten)]
    pub workflow: WorkflowSummary,
    pub tasks: Vec<TaskView>,
    pub groups: Vec<GroupView>,
}

fn group_views(rows: Rows, workflow: &Workflow) -> Result<Vec<GroupView>> {
    let view = |group: Group| {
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

/// Newest first. With no filter, all but the archived.
pub fn list_workflows(
    store: &Store,
    caller: &Caller,
    filter: Option<WorkflowFilter>,
    all_projects: bool,
) -> Result<Vec<WorkflowSummary>> {
    store.read(|rows| {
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

pub fn detail(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    filter: Option<TaskFilter>,
    group: Option<&str>,
) -> Result<Detail> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?;
        let group =
            group.map(|name| find_group(rows, &workflow, name)).transpose().at("group_id")?;
        let plan = Snapshot::load(rows, &workflow)?;
        let (mut nodes, mut tasks) = (Vec::from_iter(&plan.nodes), Vec::new());
        nodes.sort_by_key(|node| node.task.offer_order(None));
        for node in nodes {
            let in_group = group.as_ref().is_none_or(|group| node.task.group == Some(group.uuid));
            let passes = |filter| match filter {
                TaskFilter::Status(status) => node.task.status == status,
                TaskFilter::Ready => node.ready,
            };
            if in_group && filter.is_none_or(passes) {
                tasks.push(TaskView::of_node(&plan, node));
            }
        }
        let mut groups = group_views(rows, &workflow)?;
        groups.retain(|view| group.as_ref().is_none_or(|group| group.id == view.id));
        Ok(Detail { workflow: WorkflowSummary::of(rows, &workflow)?, tasks, groups })
    })
}

pub fn task_groups(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
) -> Result<Vec<GroupView>> {
    store.read(|rows| group_views(rows, &workflow_to_read(rows, caller, workflow)?))
}

/// With no project a caller sees every plan of the store, and needs only the likely ones.
const OTHERS_LISTED: usize = 10;

/// An active workflow that a read passed over.
#[derive(Debug, Clone, Serialize)]
pub struct OtherWorkflow {
    pub workflow_id: String,
    pub feature_name: String,
    pub progress: String,
}

/// The workflow that a read means. If it names none, also the active ones that it passes over, the
/// one last worked on first.
pub fn workflow_and_others(
    store: &Store,
    caller: &Caller,
    named: Option<&str>,
) -> Result<(Uuid, Vec<OtherWorkflow>)> {
    store.read(|rows| {
        let taken = workflow_to_read(rows, caller, named)?;
        if named.is_some() {
            return Ok((taken.uuid, Vec::new()));
        }
        let (mut others, _) = active_and_completed(rows, caller)?;
        others.retain(|other| other.uuid != taken.uuid && is_in_callers_project(caller, other));
        let listed = |other: Workflow| {
            let progress = rows.counts(other.uuid)?.progress().to_string();
            Ok(OtherWorkflow { workflow_id: other.id(), feature_name: other.name, progress })
        };
        let others = latest_first(others, |other| rows.last_worked(other))?;
        let others = others.into_iter().take(OTHERS_LISTED).map(listed);
        Ok((taken.uuid, others.collect::<Result<_>>()?))
    })
}

/// The id of the workflow that a change means, whether it names one or not.
pub fn workflow_id_to_change(
    store: &Store,
    caller: &Caller,
    named: Option<&str>,
) -> Result<String> {
    store.read(|rows| Ok(workflow_to_change(rows, caller, named)?.id()))
}

/// The id of the workflow that a read means, whether it names one or not.
pub fn workflow_id(store: &Store, caller: &Caller, workflow: Option<&str>) -> Result<String> {
    store.read(|rows| Ok(workflow_to_read(rows, caller, workflow)?.id()))
}
