//! `workflow-manager list`.

use anyhow::Result;
use clap::Args;
use workflow_core::model::{Status, WorkflowFilter, WorkflowStatus};
use workflow_core::views::{self, WorkflowSummary};
use workflow_exchange::import::go_server_files_to_offer;
use workflow_replies::workflows;

use crate::cli::{Cli, shell_word};
use crate::options::KeywordParser;
use crate::output::{Fit, Line, Printout, Table, Text, Tone, local_time};

#[derive(Args)]
pub(crate) struct List {
    /// Only these [default: all but the archived]
    #[arg(short, long, value_parser = KeywordParser::<WorkflowFilter>(WorkflowFilter::WORDS, str::parse))]
    status: Option<WorkflowFilter>,

    /// Those of every project
    #[arg(short, long)]
    all_projects: bool,
}

pub(crate) fn run(request: &List, cli: &Cli) -> Result<Printout> {
    let person = cli.person();
    let store = cli.store_if_made()?;
    let listed = |status| match &store {
        Some(store) => views::list_workflows(store, &person, status, request.all_projects),
        None => Ok(Vec::new()),
    };
    let workflows = listed(request.status)?;
    let mut text = Text::default();
    match (&workflows[..], request.status) {
        ([], None) if !listed(Some(WorkflowFilter::Archived))?.is_empty() => {
            let command = cli.suggest("list --status archived");
            text.line(format!("No workflows here but archived ones: `{command}`."));
        }
        ([], None | Some(WorkflowFilter::All)) => {
            text.line(format!("No workflows here. {}", cli.how_to_start()));
        }
        ([], Some(status)) => text.line(format!("No {status} workflows here.")),
        _ => text.table(table(&workflows, request.all_projects || person.project.is_none())),
    }
    let folder = cli.launch.data_folder();
    let offer = (!go_server_files_to_offer(folder, store.as_ref())?.is_empty()).then(|| {
        let import = cli.suggest(&format!("import {}", shell_word(&folder.to_string_lossy())));
        format!("The data folder holds the Go server's workflows. Import them with `{import}`.")
    });
    offer.iter().for_each(|offer| text.line(offer));
    Ok(Printout::new(text, workflows::list(workflows, offer)))
}

fn table(workflows: &[WorkflowSummary], spans_projects: bool) -> Table {
    let mut columns = vec![
        ("ID", Fit::Whole),
        ("NAME", Fit::Cut),
        ("DONE", Fit::Number),
        ("STATUS", Fit::Whole),
        ("UPDATED", Fit::Whole),
    ];
    if spans_projects && workflows.iter().any(|workflow| workflow.project.is_some()) {
        columns.push(("PROJECT", Fit::Cut));
    }
    let mut table = Table::titled(&columns);
    for workflow in workflows {
        table.row([
            Line::from(&workflow.workflow_id),
            Line::from(&workflow.feature_name),
            workflow.counts.progress().into(),
            status(workflow),
            Tone::Faint.of(local_time(workflow.updated_at)),
            Tone::Faint.of(workflow.project.as_deref().unwrap_or_default()),
        ]);
    }
    table
}

fn status(workflow: &WorkflowSummary) -> Line {
    let waiting = workflow.counts.of(Status::Blocked) + workflow.counts.of(Status::Review);
    match workflow.status {
        WorkflowStatus::Active if waiting > 0 => {
            Line::from("active, ").and(Tone::Attention.of(format!("{waiting} for you")))
        }
        WorkflowStatus::Active => "active".into(),
        WorkflowStatus::Completed => Tone::Good.of("completed"),
        WorkflowStatus::Archived => Tone::Faint.of("archived"),
    }
}
