//! `workflow-manager show`.

use std::collections::HashSet;

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_core::model::{Status, TaskFilter};
use workflow_core::{sharing, views};
use workflow_replies::{Envelope, ToolSet, briefing, context};

use crate::cli::Cli;
use crate::options::KeywordParser;
use crate::output::Printout;
use crate::render::task::{self, WHOLE_BRIEFING};
use crate::render::{board, evidence, sync_status};

#[derive(Args)]
pub(crate) struct Show {
    /// The workflow's id, its name or the start of that [default: the one last worked on]
    workflow: Option<String>,

    /// A task's id, key or name
    #[arg(conflicts_with_all = ["status", "group"])]
    task: Option<String>,

    /// Only the tasks with this status, or those that are `ready`
    #[arg(short, long, value_parser = KeywordParser::<TaskFilter>(Status::WORDS, str::parse))]
    status: Option<TaskFilter>,

    /// Only the tasks of this group
    #[arg(short, long)]
    group: Option<String>,
}

pub(crate) fn run(request: &Show, cli: &Cli) -> Result<Printout> {
    let (store, person) = (cli.store()?, cli.person());
    let (id, task) = cli.workflow_and_task(&store, &request.workflow, &request.task)?;
    let detail =
        || views::detail(&store, &person, Some(&id), request.status, request.group.as_deref());

    // A plan can be large, so only the form that is wanted is read.
    let mut printout = Printout::default();
    match (task, cli.options.json) {
        (Some(task), true) => {
            let whole = views::task_briefing(&store, &person, Some(&id), task, WHOLE_BRIEFING)?;
            let briefing = briefing::reply(&whole, ToolSet::Standard);
            let output = views::task_panel(&store, &id, task)?.output.map(context::in_full);
            printout.json = Envelope::of_read(object! { workflow_id: &id, ..briefing, output? });
        }
        (Some(task), false) => {
            printout.text = task::draw(&views::task_panel(&store, &id, task)?);
            evidence::draw_kept(&mut printout.text, &views::task_changes(&store, &id, task)?);
        }
        (None, true) => printout.json = Envelope::of_read(detail()?),
        (None, false) if request.status.is_none() && request.group.is_none() => {
            printout.text = board::draw(&store, &id, |_| true)?;
        }
        (None, false) => {
            let shown: HashSet<_> = detail()?.tasks.iter().map(|task| task.id).collect();
            printout.text = board::draw(&store, &id, |card| shown.contains(&card.id))?;
        }
    }
    if task.is_none()
        && let Some(status) = sharing::share_status(&store, &person, &id)?
    {
        printout.text.gap();
        printout.text.line(format!("Sharing: {}.", sync_status::describe(&status, None)));
    }
    Ok(printout)
}
