//! `workflow-manager diff`.

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_base::wording::list;
use workflow_core::evidence::Part;
use workflow_core::views::{self, Patch};
use workflow_replies::evidence;

use crate::arguments::TaskArgs;
use crate::cli::Cli;
use crate::errors::UsageError;
use crate::output::{Printout, Text, counted};

#[derive(Args)]
pub(crate) struct Diff {
    #[command(flatten)]
    on: TaskArgs,

    /// Only what changed since the task was last sent back or reopened
    #[arg(long)]
    since: bool,

    /// What changed while several agents shared its checkout, and is no one task's
    #[arg(long, conflicts_with = "since")]
    unattributed: bool,
}

pub(crate) fn run(request: &Diff, cli: &Cli) -> Result<Printout> {
    let store = cli.store()?;
    let (id, task) = cli.workflow_and_task(&store, &request.on.workflow, &request.on.task)?;
    let task = task.ok_or_else(|| UsageError("Name the task: its id, key or name.".to_owned()))?;
    let part = match (request.since, request.unattributed) {
        (true, _) => Part::Since,
        (_, true) => Part::Unattributed,
        _ => Part::Whole,
    };
    let Patch { task_id, evidence, bytes, left_out } = views::task_patch(&store, &id, task, part)?;
    let others = evidence.unattributed.len();
    let warnings = [
        (bytes.is_empty() && left_out.is_empty()).then(|| "No file changed.".to_owned()),
        (!left_out.is_empty())
            .then(|| format!("Changed, and not in the patch: {}.", list(&left_out))),
        (others > 0 && part != Part::Unattributed).then(|| {
            format!(
                "{} changed while others were at work: see --unattributed.",
                counted(others, "more file")
            )
        }),
    ];
    let printout = match cli.options.json {
        true => {
            let (evidence, patch) = (evidence::reply(&evidence), String::from_utf8_lossy(&bytes));
            Printout::new(Text::default(), object! { workflow_id: id, task_id, evidence, patch })
        }
        false => Printout::of_document(bytes),
    };
    Ok(printout.warn(&Vec::from_iter(warnings.into_iter().flatten())))
}
