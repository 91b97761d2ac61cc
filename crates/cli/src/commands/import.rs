//! `workflow-manager import`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use workflow_base::wording::quote;
use workflow_core::Store;
use workflow_core::model::SourceFormat;
use workflow_core::transfer::{self, ImportReport, ImportedWorkflow, SourceFiles};
use workflow_exchange::import::{self, ReadOptions};
use workflow_replies::importing;

use crate::cli::Cli;
use crate::output::{Fit, Line, Printout, ProgressLine, Table, Text, Tone, counted, joined};

const PREVIEWED_TASKS: usize = 20;

#[derive(Args)]
pub(crate) struct Import {
    /// A file, a folder that holds a plan, or - for standard input
    path: PathBuf,

    /// Show what would be imported, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// The new workflow's name [default: the plan's title, or its file's name]
    #[arg(long)]
    name: Option<String>,

    /// Make each item of a checklist wait for the one before it
    #[arg(long, conflicts_with = "no_order")]
    in_order: bool,

    /// Infer no order for spec-kit and Kiro: keep only the dependencies that are written out
    #[arg(long)]
    no_order: bool,

    /// Make a new workflow even if this plan was imported before
    #[arg(long)]
    new: bool,
}

pub(crate) fn run(request: &Import, cli: &Cli) -> Result<Printout> {
    let progress = ProgressLine::new("Reading");
    let infer_order = (request.in_order || request.no_order).then_some(request.in_order);
    let options = ReadOptions { infer_order };
    let mut plans = match request.path == Path::new("-") {
        true => import::read_stream(io::stdin(), "standard input", options)?,
        false => import::read(&SourceFiles::anywhere(), &request.path, options)?,
    };
    let person = cli.person();
    plans.project = cli.options.project.as_ref().and(person.project.clone());
    (plans.name, plans.as_new) = (request.name.clone(), request.new);

    let (report, position) = if request.dry_run {
        progress.show("Checking");
        let scratch = tempfile::tempdir()?;
        let store = cli.store_if_made()?.map_or_else(|| Store::open(scratch.path()), Ok)?;
        (transfer::preview_import(&store, &person, plans)?, None)
    } else {
        let mut store = cli.store_made_if_missing()?;
        let outcome = transfer::import(&mut store, &person, plans, &mut |step| {
            progress.show(step.to_string())
        })?;
        (outcome.value, outcome.position)
    };
    drop(progress);

    let mut text = describe(&report, request.dry_run);
    if let Some(position) = position {
        text.line(format!("Take it back with `{}`.", cli.suggest(&format!("undo {position}"))));
    }
    let mut warnings = importing::warnings(&report);
    let is_from_go =
        report.workflows.iter().any(|workflow| workflow.format == SourceFormat::GoServer);
    warnings.extend(cli.option_for_own_folder(|_| is_from_go).map(|option| {
        format!(
            "This is the default store, which a client that starts the server with -data-dir does \
             not read. To import for such a client, add {option}."
        )
    }));
    let printed =
        Printout::of_change(text, importing::for_script(report, request.dry_run, &warnings));
    Ok(Printout { warnings, ..printed })
}

fn describe(report: &ImportReport, is_dry_run: bool) -> Text {
    let mut text = Text::default();
    for workflow in &report.workflows {
        if is_dry_run {
            text.gap();
        }
        text.line(headline(workflow, is_dry_run));
        let totals = totals(workflow);
        if !totals.is_empty() {
            text.line(format!("  {totals}."));
        }
        if is_dry_run && !workflow.preview.is_empty() {
            text.gap();
            text.table(preview(workflow));
            if let Some(rest @ 1..) = workflow.added_task_count.checked_sub(PREVIEWED_TASKS) {
                text.line(format!("… and {rest} more."));
            }
        }
    }
    if report.workflows.iter().any(|workflow| !workflow.is_new) {
        text.line("To import a separate copy, add --new.");
    }
    text
}

fn headline(workflow: &ImportedWorkflow, is_dry_run: bool) -> String {
    let id = workflow.workflow_id.as_ref().map(|id| format!("{id} ")).unwrap_or_default();
    let name = format!("{id}{}", quote(&workflow.feature_name));
    let place = workflow.project.as_ref().map(|folder| format!(", in the project {folder}"));
    let place = place.unwrap_or_default();
    let done = match (workflow.is_changed, workflow.is_new, is_dry_run) {
        (false, ..) => return format!("Nothing is new for {name}{place}."),
        (_, true, true) => "Would import",
        (_, true, false) => "Imported",
        (_, false, true) => "Would add to",
        (_, false, false) => "Added to",
    };
    let archived = if workflow.is_archived { ", archived," } else { "" };
    format!("{done} {name}{archived} from {}{place}.", workflow.format.name())
}

fn totals(workflow: &ImportedWorkflow) -> String {
    let with = |count: usize, words: &str| (count > 0).then(|| format!("{count} {words}"));
    let bracketed =
        |count, words| with(count, words).map(|t| format!(" ({t})")).unwrap_or_default();
    let links = workflow.added_dependency_count;
    let (groups, items) = (workflow.added_group_count, workflow.added_context_count);
    let parts = [
        (workflow.added_task_count > 0 || workflow.is_new)
            .then(|| importing::added_tasks(workflow)),
        with(links, if links == 1 { "dependency" } else { "dependencies" })
            .map(|text| text + &bracketed(workflow.inferred_count, "inferred")),
        (groups > 0).then(|| counted(groups, "group")),
        (items > 0).then(|| counted(items, "context item")),
        (workflow.known_count > 0)
            .then(|| format!("{} already here", counted(workflow.known_count, "task"))),
        with(workflow.passed_over_count, "passed over"),
    ];
    joined(&parts.into_iter().flatten().collect::<Vec<_>>())
}

fn preview(workflow: &ImportedWorkflow) -> Table {
    let mut table = Table::titled(&[
        ("ID", Fit::Whole),
        ("NAME", Fit::Cut),
        ("STATUS", Fit::Whole),
        ("GROUP", Fit::Cut),
        ("WAITS FOR", Fit::Cut),
    ]);
    for task in workflow.preview.iter().take(PREVIEWED_TASKS) {
        let inferred = task.inferred_dependencies.iter().map(|id| format!("{id} (inferred)"));
        let awaited: Vec<_> =
            task.dependencies.iter().map(ToString::to_string).chain(inferred).collect();
        table.row([
            Line::from(task.id),
            format!("{}{}", "  ".repeat(task.depth), task.name).into(),
            task.status.into(),
            Tone::Faint.of(task.group.as_deref().unwrap_or_default()),
            joined(&awaited).into(),
        ]);
    }
    table
}
