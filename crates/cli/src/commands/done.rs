//! `workflow-manager done`.

use anyhow::Result;
use clap::{Args, ValueHint};
use workflow_core::context::Completion;
use workflow_core::model::Status;
use workflow_core::ops::{self, Completed};
use workflow_core::{Outcome, views};
use workflow_replies::{Audience, claims};

use crate::arguments::{TaskArgs, TaskTarget, TrailingText};
use crate::cli::Cli;
use crate::output::Printout;
use crate::render::status::{changed, unchanged};

#[derive(Args)]
pub(crate) struct Done {
    #[command(flatten)]
    on: TaskArgs,

    /// What was done and decided. On a completed task they are added to its notes
    #[arg(short, long, short_alias = 'm', value_name = "TEXT", allow_hyphen_values = true)]
    notes: Option<String>,

    /// What later tasks are told [default: the start of the notes]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    summary: Option<String>,

    /// A decision that later tasks must know. Repeat it for more
    #[arg(long = "decision", value_name = "TEXT")]
    decisions: Vec<String>,

    /// A file that was created. Repeat it for more
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    created: Vec<String>,

    /// A file that was changed. Repeat it for more
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    modified: Vec<String>,
}

pub(crate) fn run(request: &Done, cli: &Cli) -> Result<Printout> {
    let completion = Completion {
        notes: request.notes.clone().unwrap_or_default(),
        summary: request.summary.clone(),
        decisions: request.decisions.clone(),
        created_files: cli.project_paths(&request.created),
        modified_files: cli.project_paths(&request.modified),
        ..Completion::default()
    };
    let (mut store, words) = (cli.store()?, [&request.on.workflow, &request.on.task]);
    let TaskTarget { workflow_id: id, task, .. } =
        cli.task_target(&store, &words, TrailingText::Nothing)?;
    let before = views::task_panel(&store, &id, task).ok().map(|panel| panel.task.status);
    let Outcome { value: done, warnings, .. } =
        ops::complete_task(&mut store, &cli.person(), Some(&id), task, &completion)?;
    let Completed { task_id, status, progress, .. } = done;

    let mut text = match before == Some(status) {
        true => unchanged(task_id, status, progress),
        false => changed(task_id, status, progress, &done.unblocked),
    };
    if status == Status::Review {
        let command = cli.suggest(&format!("approve {id} {task_id}"));
        text.line(format!("Approve it with `{command}`."));
    }
    Ok(Printout::of_change(text, claims::completed(&done, Audience::Person)).warn(&warnings))
}
