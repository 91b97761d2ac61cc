//! What an import is doing, did or would do.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use uuid::Uuid;

use super::plan::Plan;
use super::prepare::Additions;
use super::recognise::{Recognised, Recognition};
use crate::model::{Finding, SourceFormat, Status, Task, TaskId, Workflow, limits};

const PREVIEWED_TASKS: usize = 500;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ImportReport {
    pub workflows: Vec<ImportedWorkflow>,
    /// Those that belong to no workflow.
    pub findings: Vec<Finding>,
    /// The caller's later calls would not imply what was imported. False in a preview.
    #[serde(skip)]
    pub must_be_named: bool,
}

/// Each record of the source is added, known or passed over.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ImportedWorkflow {
    /// `None` in the preview of a new one.
    pub workflow_id: Option<String>,
    pub feature_name: String,
    pub format: SourceFormat,
    /// The project's folder.
    pub project: Option<String>,
    pub is_new: bool,
    pub is_archived: bool,
    /// All that the workflow holds afterwards.
    pub task_count: usize,
    pub dependency_count: usize,
    pub added_task_count: usize,
    /// These two are among those added.
    pub completed_count: usize,
    pub cancelled_count: usize,
    /// Tasks that were there already.
    pub known_count: usize,
    pub passed_over_count: usize,
    pub added_dependency_count: usize,
    /// Of those added, the ones that the source does not state.
    pub inferred_count: usize,
    pub added_group_count: usize,
    pub added_context_count: usize,
    /// Whether the import changes it at all.
    pub is_changed: bool,
    #[serde(skip)]
    pub task_ids: Vec<TaskId>,
    /// The first tasks added, in the source's order.
    pub preview: Vec<PreviewTask>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct PreviewTask {
    pub id: TaskId,
    pub key: Option<String>,
    pub name: String,
    pub status: Status,
    pub group: Option<String>,
    pub parent: Option<TaskId>,
    /// How many tasks are above it.
    pub depth: usize,
    /// Those that the source states.
    pub dependencies: Vec<TaskId>,
    pub inferred_dependencies: Vec<TaskId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum ImportStage {
    Checking,
    Saving,
    Finishing,
}

/// How far an import has got. The counts are of records, and 0 until it is saving.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ImportProgress {
    pub stage: ImportStage,
    pub done: usize,
    pub total: usize,
}

impl fmt::Display for ImportProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stage {
            ImportStage::Checking => f.write_str("Checking"),
            ImportStage::Saving => write!(f, "Saving {}%", 100 * self.done / self.total.max(1)),
            ImportStage::Finishing => f.write_str("Finishing"),
        }
    }
}

impl ImportReport {
    /// The one to go on with: the first that changed, and is not archived, if there is such a one.
    pub fn lead(&self) -> Option<&ImportedWorkflow> {
        self.workflows.iter().min_by_key(|one| (one.is_archived, !one.is_changed))
    }
}

impl ImportedWorkflow {
    pub(super) fn of(
        workflow: &Workflow,
        known: &Recognised,
        added: &Additions,
        context_count: usize,
        project: Option<String>,
        plan: Plan,
    ) -> Self {
        let stored = &known.stored.nodes;
        let stored_dependencies: usize = stored.iter().map(|node| node.dependencies.len()).sum();
        let added_as = |status| added.tasks.iter().filter(|task| task.status == status).count();
        let is_stored = |it: &&Recognition| matches!(it, Recognition::Stored(_));
        Self {
            workflow_id: known.workflow.as_ref().map(Workflow::id),
            feature_name: workflow.name.clone(),
            format: plan.format(),
            project,
            is_new: known.workflow.is_none(),
            is_archived: workflow.archived,
            task_count: stored.len() + added.tasks.len(),
            dependency_count: stored_dependencies + added.dependencies.len(),
            added_task_count: added.tasks.len(),
            completed_count: added_as(Status::Completed),
            cancelled_count: added_as(Status::Cancelled),
            known_count: known.recognitions.iter().filter(is_stored).count(),
            passed_over_count: plan.findings.iter().filter(|f| f.kind.is_passed_over()).count(),
            added_dependency_count: added.dependencies.len(),
            inferred_count: added.inferred_count,
            added_group_count: added.groups.len(),
            added_context_count: context_count,
            is_changed: known.workflow.as_ref() != Some(workflow)
                || added.tasks.len() + added.dependencies.len() + context_count > 0,
            task_ids: added.tasks.iter().map(|task| task.id).collect(),
            preview: preview(known, added),
            findings: plan.findings,
        }
    }
}

fn preview(known: &Recognised, added: &Additions) -> Vec<PreviewTask> {
    let all = known.stored.nodes.iter().map(|node| &node.task).chain(&added.tasks);
    let tasks: HashMap<Uuid, &Task> = all.map(|task| (task.uuid, task)).collect();
    let groups = known.stored.groups.iter().chain(&added.groups);
    let groups: HashMap<Uuid, &str> = groups.map(|g| (g.uuid, g.name.as_str())).collect();
    let shown = &added.tasks[..added.tasks.len().min(PREVIEWED_TASKS)];
    let mut awaited: HashMap<Uuid, Vec<Uuid>> = shown.iter().map(|t| (t.uuid, vec![])).collect();
    for edge in &added.dependencies {
        awaited.entry(edge.task).and_modify(|others| others.push(edge.depends_on));
    }
    let line = |task: &Task| {
        let ids = |is_inferred: bool| {
            let others = awaited[&task.uuid].iter().filter(|o| task.infers(**o) == is_inferred);
            others.map(|other| tasks[other].id).collect()
        };
        let above = std::iter::successors(task.parent, |parent| tasks[parent].parent);
        PreviewTask {
            id: task.id,
            key: task.key.clone(),
            name: task.name.clone(),
            status: task.status,
            group: task.group.map(|group| groups[&group].to_owned()),
            parent: task.parent.map(|parent| tasks[&parent].id),
            depth: above.take(limits::NESTING).count(),
            dependencies: ids(false),
            inferred_dependencies: ids(true),
        }
    };
    shown.iter().map(line).collect()
}
