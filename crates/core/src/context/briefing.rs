//! What an agent needs to start a task without reading anything else, within a budget.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use serde_json::{Map, Value};
use uuid::Uuid;
use workflow_base::tokens::surely_fits;

use super::inheritance::{DependencyOutput, Inheritance};
use super::selection::Selection;
use super::sources::FileSummaryView;
use super::task::{TaskView, Thread};
use crate::caller::Caller;
use crate::db::Rows;
use crate::evidence::{Site, Unmerged, missing_code};
use crate::model::{Knowledge, Result, Task, TaskId, Workflow, limits};
use crate::project::Disk;

pub const DEFAULT_BRIEFING_TOKENS: usize = 1_500;

/// No output costs fewer, which bounds how many are worth reading for a budget.
const LEAST_OUTPUT_TOKENS: usize = 10;

/// Most needed first. The task and the start of the last answer are there, whatever the budget.
#[derive(Debug, Clone, Serialize)]
pub struct Briefing {
    pub task: TaskView,
    /// When not all fit, the newest are kept.
    #[serde(flatten)]
    pub thread: Thread,
    /// Like the task, it is there whatever the budget.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_code: Vec<MissingCode>,
    /// What was recorded before the task was reopened or sent back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier_output: Option<DependencyOutput>,
    /// The task that this one is a part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_task: Option<ParentTask>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependency_outputs: Vec<DependencyOutput>,
    /// What it waited for that was never done. Only the first few are named.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cancelled_dependencies: Vec<TaskId>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub code_standards: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub file_summaries: BTreeMap<String, FileSummaryView>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub db_schemas: BTreeMap<String, Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow_description: Option<String>,
    /// Names of what bears on the task, and the agent has written or been sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub already_sent: Vec<String>,
    #[serde(skip)]
    pub left_out: LeftOut,
    /// The order in which summaries are given room.
    #[serde(skip)]
    pub(super) files_by_need: Vec<String>,
}

/// A task whose changes are not in the caller's checkout.
#[derive(Debug, Clone, Serialize)]
pub struct MissingCode {
    pub task_id: TaskId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    /// A command where one will do.
    pub fix: String,
    #[serde(skip)]
    pub(crate) evidence: Uuid,
}

impl From<Unmerged> for MissingCode {
    fn from(unmerged: Unmerged) -> Self {
        let fix = unmerged.fix();
        let Unmerged { task_id, branch, worktree, evidence, .. } = unmerged;
        Self { task_id, branch, worktree, fix, evidence }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct ParentTask {
    pub id: TaskId,
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acceptance: Vec<String>,
}

/// Names of what bears on the task and did not fit. A long list ends with its full count.
#[derive(Debug, Clone, Default, Serialize)]
pub struct LeftOut {
    /// Tasks' outputs, and the task's own id if some of its checkpoints or answers did not fit.
    pub task_outputs: Vec<String>,
    pub file_summaries: Vec<String>,
    pub standards_and_schemas: Vec<String>,
    /// The parent task, and the workflow's description.
    pub plan: Vec<String>,
}

pub(crate) fn brief(
    rows: Rows,
    disk: &Disk,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    max_tokens: usize,
) -> Result<Briefing> {
    Ok(gather(rows, disk, caller, workflow, task, max_tokens)?.within(max_tokens))
}

/// A briefing for a claim. It only names what the agent `knows`.
pub(crate) fn brief_agent(
    rows: Rows,
    disk: &Disk,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    max_tokens: usize,
    knows: &Knowledge,
) -> Result<Briefing> {
    let brief_within = |budget| -> Result<Briefing> {
        let mut whole = gather(rows, disk, caller, workflow, task, budget)?;
        whole.name_only(knows);
        Ok(whole.within(budget))
    };
    // A claim's reply has no second page, so the cap on replies bounds any budget.
    let mut budget = max_tokens.min(limits::WHOLE_REPLY_TOKENS);
    let mut briefing = brief_within(budget)?;
    while budget > 0 && !surely_fits(&briefing, limits::WHOLE_REPLY_TOKENS) {
        budget = budget.saturating_sub(limits::WHOLE_REPLY_TOKENS / 8);
        briefing = brief_within(budget)?;
    }
    Ok(briefing)
}

fn gather(
    rows: Rows,
    disk: &Disk,
    caller: &Caller,
    workflow: &Workflow,
    task: &Task,
    max_tokens: usize,
) -> Result<Briefing> {
    let Inheritance { outputs: dependency_outputs, cancelled, mut files, mut left_out } =
        Inheritance::of(rows, task, max_tokens / LEAST_OUTPUT_TOKENS)?;
    let parent = task.parent.map(|parent| rows.task(parent)).transpose()?;
    if let Some(parent) = parent.as_ref().filter(|_| task.files.is_empty()) {
        files.splice(..0, parent.files.iter().cloned());
    }
    let selection =
        Selection::of(rows, disk, caller, workflow, (task, parent.as_ref()), &files, max_tokens)?;
    left_out.file_summaries = selection.further_files;

    let own_output = if task.status.is_finished() { None } else { rows.output(task.uuid)? };
    let site = Site::of(rows, disk, caller, workflow)?.filter(|_| !task.status.is_finished());
    let missing = site.map(|site| missing_code(rows, &site, task)).transpose()?;
    Ok(Briefing {
        missing_code: missing.into_iter().flatten().map(MissingCode::from).collect(),
        task: TaskView::of(rows, task)?,
        thread: Thread::of(rows, task.uuid)?,
        earlier_output: own_output.and_then(|output| DependencyOutput::of(task.id, output)),
        parent_task: parent.map(|Task { id, name, description, acceptance, .. }| ParentTask {
            id,
            name,
            description,
            acceptance,
        }),
        dependency_outputs,
        cancelled_dependencies: cancelled,
        code_standards: selection.standards,
        files_by_need: selection.files.iter().map(|file| file.file_path.clone()).collect(),
        file_summaries: selection.files.into_iter().map(|f| (f.file_path.clone(), f)).collect(),
        db_schemas: selection.schemas,
        workflow_description: Some(workflow.description.clone()).filter(|text| !text.is_empty()),
        already_sent: Vec::new(),
        left_out,
    })
}

impl Briefing {
    fn name_only(&mut self, knows: &Knowledge) {
        let mut names = Vec::new();
        let mut is_new = |is_known: bool, name: &dyn ToString| {
            names.extend(is_known.then(|| name.to_string()));
            !is_known
        };
        self.parent_task.take_if(|parent| !is_new(knows.has(parent), &parent.id));
        // A task's name stands for its files too.
        let known = self.dependency_outputs.iter().filter(|output| knows.has(output));
        let implied: HashSet<String> = known.flat_map(|output| output.files.clone()).collect();
        self.file_summaries.retain(|path, summary| !(implied.contains(path) && knows.has(summary)));
        self.dependency_outputs.retain(|output| is_new(knows.has(output), &output.id));
        self.code_standards.retain(|name, rule| is_new(knows.has(&(name, rule)), name));
        self.file_summaries.retain(|path, summary| is_new(knows.has(summary), path));
        self.db_schemas.retain(|table, schema| is_new(knows.has(&(table, schema)), table));
        self.workflow_description.take_if(|description| knows.has(description));
        self.already_sent = names;
    }

    pub(crate) fn teach(&self, knows: &mut Knowledge) {
        self.parent_task.iter().for_each(|parent| knows.learn(parent));
        self.dependency_outputs.iter().for_each(|output| knows.learn(output));
        self.code_standards.iter().for_each(|standard| knows.learn(&standard));
        self.file_summaries.values().for_each(|summary| knows.learn(summary));
        self.db_schemas.iter().for_each(|schema| knows.learn(&schema));
        self.workflow_description.iter().for_each(|description| knows.learn(description));
    }
}
