//! `workflow-manager assign`.

use anyhow::Result;
use clap::Args;
use serde_json::json;
use workflow_core::rules::TaskFields;
use workflow_core::{ops, views};

use crate::arguments::{TaskArgs, TaskTarget, TrailingText};
use crate::cli::Cli;
use crate::output::{Printout, Text};

#[derive(Args)]
pub(crate) struct Assign {
    #[command(flatten)]
    on: TaskArgs,
    /// A git name, or me. Left out, the task is anyone's again
    person: Option<String>,
}

pub(crate) fn run(Assign { on, person }: &Assign, cli: &Cli) -> Result<Printout> {
    let mut store = cli.store()?;
    let TaskTarget { workflow_id: id, task, text: person } =
        cli.task_target(&store, &[&on.workflow, &on.task, person], TrailingText::Optional)?;
    let task = views::task_panel(&store, &id, task)?.task.id;
    let assignee = Some(person.unwrap_or_default().to_owned());
    let change = TaskFields { assignee, ..TaskFields::default() }.into();
    let outcome = ops::change_tasks(&mut store, &id, &[task], &change, None)?;
    let assignee = views::task_panel(&store, &id, &task.to_string())?.task.assignee;
    let message = match &assignee {
        Some(name) => format!("{task} is assigned to {name}."),
        None => format!("{task} is anyone's."),
    };
    let fields = json!({ "task_id": task, "assignee": assignee });
    Ok(Printout::of_change(Text::from_iter([message]), fields).warn(&outcome.warnings))
}
