//! `workflow-manager next`.

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use workflow_core::context::Briefing;
use workflow_core::model::Status;
use workflow_core::views::{self, Column, Current, InFlight, Offer};
use workflow_core::{Caller, Store};

use crate::cli::Cli;
use crate::output::{Fit, Line, Report, Table, Text, Tone, extend};
use crate::render::board::{marked_id, status_label};
use crate::render::task;

#[derive(Args)]
pub(crate) struct Next {
    /// The workflow's id, its name or the start of that [default: the one last worked on]
    workflow: Option<String>,
}

pub(crate) fn run(request: &Next, cli: &Cli) -> Result<Report> {
    let (store, person) = (cli.store()?, cli.person());
    let id = cli.workflow_id(&store, request.workflow.as_deref())?;
    let current = views::current_task(&store, &person, Some(&id))?;
    if cli.options.json {
        return Ok(Report::new(Text::default(), fields(&store, &person, &current)?));
    }

    let (mut text, why) = match &current.offer {
        Offer::Next { task, reason } => {
            (task::draw(&views::task_panel(&store, &id, &task.task.id.to_string())?), reason)
        }
        Offer::Nothing { why } => (Text::default(), why),
    };
    if !current.claims.is_empty() {
        text.heading("In flight");
        text.table(in_flight(&current.claims));
    }
    text.gap();
    text.line(
        Tone::Faint.of(format!("{}: {} done. ", current.feature_name, current.progress)).and(why),
    );
    Ok(Report::new(text, Value::Null))
}

/// As `workflow_get_current_task` replies.
fn fields(store: &Store, person: &Caller, current: &Current<Briefing>) -> Result<Value> {
    let mut json = json!({
        "workflow_id": current.workflow_id,
        "feature_name": current.feature_name,
        "progress": current.progress.to_string(),
    });
    match &current.offer {
        Offer::Next { task, reason } => {
            json["reason"] = json!(reason);
            let task = task.task.id.to_string();
            extend(&mut json, task::briefing(store, person, &current.workflow_id, &task)?);
        }
        Offer::Nothing { why } => {
            extend(&mut json, json!({ "reason": "", "task": null, "message": why }));
        }
    }
    if !current.claims.is_empty() {
        json["in_flight"] = json!(current.claims);
    }
    Ok(json)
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
