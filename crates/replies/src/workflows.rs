//! Whole workflows: making, listing and archiving them.

use serde::Serialize;
use uuid::Uuid;
use workflow_base::object;
use workflow_core::model::Progress;
use workflow_core::model::short_id;
use workflow_core::ops::Created;
use workflow_core::views::{OtherWorkflow, WorkflowSummary};

use crate::{Audience, ToolSet};

pub(crate) const HOW_TO_WORK: &str =
    "do the task, then workflow_complete_task with notes and claim_next: true.";
pub(crate) const ADVICE_TO_NAME: &str =
    "Pass workflow_id in every later call that has no agent handle.";

/// The workflow that a read took by itself, among several that are active.
#[derive(Clone)]
pub struct Guess {
    pub workflow_id: String,
    pub other_workflows: Vec<OtherWorkflow>,
}

impl Guess {
    pub fn among(taken: Uuid, other_workflows: Vec<OtherWorkflow>) -> Option<Self> {
        let workflow_id = short_id(taken);
        (!other_workflows.is_empty()).then_some(Self { workflow_id, other_workflows })
    }
}

pub(crate) fn heading(workflow_id: &str, feature_name: &str, progress: Progress) -> impl Serialize {
    object! { workflow_id, feature_name, progress: progress.to_string() }
}

pub fn created(created: Created, audience: Audience) -> impl Serialize {
    let message = format!("Saved {}", place(&created, audience));
    let next_steps = match audience {
        Audience::Agent(tools) => next_steps(&created, tools),
        Audience::Person => Vec::new(),
    };
    let Created { workflow_id, task_ids, .. } = created;
    object! { message, workflow_id, task_count: task_ids.len(), task_ids, next_steps? }
}

pub fn place(created: &Created, audience: Audience) -> String {
    match (&created.project, audience) {
        (Some(folder), _) => format!("in the project {}", folder.root().display()),
        (None, Audience::Agent(_)) => "with no project".to_owned(),
        (None, Audience::Person) => "in no project".to_owned(),
    }
}

fn next_steps(created: &Created, tools: ToolSet) -> Vec<String> {
    let mut steps = vec![match created.next {
        Some(task) => format!("{task} comes first. Call workflow_claim_task, {HOW_TO_WORK}"),
        None if !created.task_ids.is_empty() => {
            "No task is ready. workflow_get_current_task says why.".to_owned()
        }
        None => "Add tasks with workflow_add_task; tasks takes a whole list.".to_owned(),
    }];
    steps.extend(created.must_be_named.then(|| ADVICE_TO_NAME.to_owned()));
    if created.project.is_none() {
        let ask = tools.choose(
            "If this work has a project folder, ask the user for its path and set it with \
             workflow_edit (project).",
            "If this work has a project folder, ask the user for its path and pass it as project \
             when you create a workflow.",
        );
        steps.push(ask.to_owned());
    }
    steps
}

pub const HOW_TO_UNARCHIVE: &str = "Archived. workflow_edit with unarchive: true restores it.";

/// For archiving it, and for bringing it back.
pub fn archived(workflow_id: String, message: &str) -> impl Serialize {
    object! { workflow_id, message }
}

/// `offer` tells of files that could be imported.
pub fn list(workflows: Vec<impl Serialize>, offer: Option<String>) -> impl Serialize {
    object! { workflows, message?: offer }
}

pub fn minimal(workflow: &WorkflowSummary) -> impl Serialize {
    heading(&workflow.workflow_id, &workflow.feature_name, workflow.counts.progress())
}

/// For a list of a write's reply, which has no second page.
pub fn shortened(list: &str, shown: usize, count: usize) -> String {
    format!("{list} shows the first {shown} of {count}. workflow_get_detail lists every task.")
}
