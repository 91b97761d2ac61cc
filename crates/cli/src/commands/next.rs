//! `workflow-manager next`.

use anyhow::Result;
use clap::Args;
use workflow_core::model::Status;
use workflow_core::views::{self, Column, InFlight, Offer};
use workflow_replies::{ToolSet, advice, current};

use crate::cli::Cli;
use crate::output::{Fit, Line, Printout, Table, Text, Tone};
use crate::render::board::{marked_id, status_label};
use crate::render::task::{self, WHOLE_BRIEFING};

#[derive(Args)]
pub(crate) struct Next {
    /// The workflow's id, its name or the start of that [default: the one last worked on]
    workflow: Option<String>,
}

pub(crate) fn run(request: &Next, cli: &Cli) -> Result<Printout> {
    let (store, person) = (cli.store()?, cli.person());
    let id = cli.workflow_id(&store, request.workflow.as_deref())?;
    let mut current = views::current_task(&store, &person, Some(&id))?;
    if cli.options.json {
        if let Offer::Next { task, .. } = &mut current.offer {
            let next = task.task.id.to_string();
            *task = views::task_briefing(&store, &person, Some(&id), &next, WHOLE_BRIEFING)?;
        }
        return Ok(Printout::new(
            Text::default(),
            current::reply(&current, ToolSet::Standard, None),
        ));
    }

    let (mut text, why) = match &current.offer {
        Offer::Next { task, reason } => (
            task::draw(&views::task_panel(&store, &id, &task.task.id.to_string())?),
            reason.to_string(),
        ),
        Offer::Nothing { why } => (Text::default(), advice::notices(why)),
    };
    if !current.in_flight.is_empty() {
        text.heading("In flight");
        text.table(in_flight(&current.in_flight));
    }
    text.gap();
    text.line(
        Tone::Faint.of(format!("{}: {} done. ", current.feature_name, current.progress)).and(why),
    );
    Ok(Printout::new(text, ()))
}

fn in_flight(tasks: &[InFlight]) -> Table {
    let mut table = Table::new(&[Fit::Whole, Fit::Cut, Fit::Cut]);
    for task in tasks {
        let (column, detail) = match task.status {
            Status::InProgress => {
                (Column::InProgress, task.label.as_deref().or(task.agent.as_deref()))
            }
            _ => (Column::You, task.question.as_deref().or(task.on_hold.then_some("on hold"))),
        };
        let has_stopped = task.lapsed && column == Column::InProgress;
        let state = status_label(task.status, column)
            .and(detail.map(|detail| format!(": {detail}")).unwrap_or_default())
            .and(if has_stopped { " (stopped)" } else { "" });
        table.row([marked_id(task.id, task.status, column), Line::from(&task.name), state]);
    }
    table
}
