//! `workflow-manager assign`.

use anyhow::Result;
use clap::Args;
use serde_json::json;
use workflow_core::plan::TaskChange;

use crate::arguments::{OnTask, Rest, TaskWords};
use crate::invocation::Invocation;
use crate::output::{Report, Text};

#[derive(Args)]
pub(crate) struct Assign {
    #[command(flatten)]
    on: TaskWords,
    /// A git name, or me. Left out, the task is anyone's again
    person: Option<String>,
}

pub(crate) fn run(Assign { on, person }: &Assign, invocation: &Invocation) -> Result<Report> {
    let mut store = invocation.store()?;
    let OnTask { workflow_id: id, task, text: person } =
        invocation.on_task(&store, &[&on.workflow, &on.task, person], Rest::Optional)?;
    let task = store.task_panel(&id, task)?.id;
    let change = TaskChange::Assignee(person.unwrap_or_default().to_owned());
    let outcome = store.change_tasks(&id, &[task], &change, None)?;
    let assignee = store.task_panel(&id, &task.to_string())?.assignee;
    let message = match &assignee {
        Some(name) => format!("{task} is assigned to {name}."),
        None => format!("{task} is anyone's."),
    };
    let fields = json!({ "task_id": task, "assignee": assignee });
    Ok(Report::of_change(Text::from_iter([message]), fields, outcome.warnings))
}
