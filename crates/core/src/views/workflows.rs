//! Workflows, tasks and groups as agents read them. Empty optional fields are left out.

use serde::Serialize;
use uuid::Uuid;
use workflow_base::Timestamp;

use super::unread::{Key, Listed, Unread};
use crate::caller::Caller;
use crate::context::TaskView;
use crate::db::{Rows, Store};
use crate::model::{
    At, Counts, Granularity, Group, GroupId, GroupStatus, Result, TaskFilter, TaskId, Workflow,
    WorkflowFilter, WorkflowStatus,
};
use crate::project::Disk;
use crate::rules::{
    active_and_completed, find_group, is_in_callers_project, latest_first, visible_workflows,
    workflow_to_change, workflow_to_read,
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

impl GroupView {
    pub(super) fn of(rows: Rows, group: Group) -> Result<Self> {
        let counts = rows.counts(group.uuid)?;
        Ok(Self {
            id: group.id,
            name: group.name,
            status: counts.group_status(),
            progress: counts.progress().to_string(),
            description: group.description,
            task_ids: rows.ids_in_group(group.uuid)?,
        })
    }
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

/// With its lists empty, and their items: the tasks, then the groups.
pub fn start_detail(
    store: &Store,
    caller: &Caller,
    workflow: Option<&str>,
    filter: Option<TaskFilter>,
    group: Option<&str>,
) -> Result<(Detail, Unread)> {
    store
        .read(|rows| Detail::start(rows, &workflow_to_read(rows, caller, workflow)?, filter, group))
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
        let (mut detail, mut unread) = Detail::start(rows, &workflow, filter, group)?;
        unread.read_from(rows, &Disk::beside(store), caller, |item| {
            match item {
                Listed::Task(task) => detail.tasks.push(task),
                Listed::Group(group) => detail.groups.push(group),
                _ => {}
            }
            true
        })?;
        Ok(detail)
    })
}

impl Detail {
    fn start(
        rows: Rows,
        workflow: &Workflow,
        filter: Option<TaskFilter>,
        group: Option<&str>,
    ) -> Result<(Self, Unread)> {
        let group =
            group.map(|name| find_group(rows, workflow, name)).transpose().at("group_id")?;
        let tasks = rows.ids_in_order(workflow.uuid, group.as_ref().map(|it| it.uuid), filter)?;
        let groups = group.map_or_else(|| rows.groups(workflow.uuid), |only| Ok(vec![only]))?;
        let keys = tasks.into_iter().map(|id| Key::Task(id, filter));
        let keys = keys.chain(groups.iter().map(|group| Key::Group(group.uuid))).collect();
        let summary = WorkflowSummary::of(rows, workflow)?;
        let detail = Self { workflow: summary, tasks: Vec::new(), groups: Vec::new() };
        Ok((detail, Unread { workflow: workflow.uuid, keys }))
    }
}

pub fn task_groups(store: &Store, caller: &Caller, workflow: Option<&str>) -> Result<Unread> {
    store.read(|rows| {
        let workflow = workflow_to_read(rows, caller, workflow)?.uuid;
        let keys = rows.groups(workflow)?.iter().map(|group| Key::Group(group.uuid)).collect();
        Ok(Unread { workflow, keys })
    })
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
