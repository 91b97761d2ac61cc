//! What an import brought, or would bring.

use std::path::Path;

use serde::Serialize;
use workflow_base::object;
use workflow_base::wording::{counted, list, quote};
use workflow_core::model::Finding;
use workflow_core::transfer::{ImportReport, ImportedWorkflow};

use crate::Envelope;
use crate::workflows::{ADVICE_TO_NAME, HOW_TO_WORK, shortened};

/// The rest can be seen with the command line's `--dry-run`, at no cost in tokens.
const LISTED_WARNINGS: usize = 20;
/// The agent has not read the file, so a longer run of ids tells it nothing.
const LISTED_IDS: usize = 50;

/// `None` if it holds no plan.
pub fn for_agent(report: &ImportReport, is_dry_run: bool) -> Option<Envelope> {
    let mut warnings = warnings(report);
    if warnings.len() > LISTED_WARNINGS {
        let count = warnings.len();
        warnings.truncate(LISTED_WARNINGS);
        warnings.push(format!(
            "… ({count} in all). `workflow-manager import --dry-run --new` on the file lists each."
        ));
    }
    let first = report.lead()?;
    let (ids, count) = (&first.task_ids, first.task_ids.len());
    warnings.extend((count > LISTED_IDS).then(|| shortened("task_ids", LISTED_IDS, count)));
    let claim = format!("Call workflow_claim_task with this workflow_id, {HOW_TO_WORK}");
    let next_steps = match (is_dry_run, report.must_be_named) {
        (true, _) => vec!["Nothing was saved. To import it, leave out dry_run."],
        (false, true) => vec![&claim, ADVICE_TO_NAME],
        (false, false) => vec![claim.as_str()],
    };
    let all = report.workflows.iter().map(|it| {
        let ImportedWorkflow { workflow_id, feature_name, task_count, .. } = it;
        object! { workflow_id, feature_name, task_count }
    });
    let fields = object! {
        message: message(first, is_dry_run),
        workflow_id: &first.workflow_id,
        task_count: first.task_count,
        task_ids: &ids[..count.min(LISTED_IDS)],
        dependency_count: first.dependency_count,
        next_steps,
        task_ids_count?: (count > LISTED_IDS).then_some(count),
        workflows?: (all.len() > 1).then(|| Vec::from_iter(all)),
    };
    Some(Envelope::of_write(fields, warnings))
}

/// Every finding in words. With several workflows, each names its own.
pub fn warnings(report: &ImportReport) -> Vec<String> {
    let mut warnings: Vec<String> = report.findings.iter().map(Finding::to_string).collect();
    for workflow in &report.workflows {
        let prefix = match report.workflows.len() {
            1 => String::new(),
            _ => format!("In {}, ", quote(&workflow.feature_name)),
        };
        if workflow.inferred_count > 0 {
            let are = if workflow.inferred_count == 1 { "is" } else { "are" };
            warnings.push(format!(
                "{prefix}{} of the dependencies {are} inferred from the source's order, and \
                     {are} marked so.",
                workflow.inferred_count
            ));
        }
        warnings.extend(workflow.findings.iter().map(|finding| format!("{prefix}{finding}")));
    }
    warnings
}

/// Such as `5 tasks (2 completed, 1 cancelled)`.
pub fn added_tasks(workflow: &ImportedWorkflow) -> String {
    let counts = [(workflow.completed_count, "completed"), (workflow.cancelled_count, "cancelled")];
    let parts = counts.iter().filter(|(count, _)| *count > 0);
    let parts = list(parts.map(|(count, status)| format!("{count} {status}")));
    let bracketed = if parts.is_empty() { parts } else { format!(" ({parts})") };
    counted(workflow.added_task_count, "task") + &bracketed
}

fn message(workflow: &ImportedWorkflow, is_dry_run: bool) -> String {
    let (format, name) = (workflow.format.name(), &workflow.feature_name);
    let tasks = added_tasks(workflow);
    if workflow.is_new {
        let done = if is_dry_run { "Would import" } else { "Imported" };
        return format!("{done} {tasks} from {format} as '{name}'");
    }
    let place = workflow.project.as_ref().map(|folder| format!(" in the project {folder}"));
    format!(
        "Imported before, as '{name}'{}. {} {tasks} to the {} already there. `workflow-manager \
         import --new` makes a separate copy",
        place.unwrap_or_default(),
        if is_dry_run { "Would add" } else { "Added" },
        workflow.known_count,
    )
}

pub fn for_script(mut report: ImportReport, dry_run: bool, warnings: &[String]) -> impl Serialize {
    report.workflows.iter_mut().filter(|_| !dry_run).for_each(|it| it.preview.clear());
    object! { dry_run, ..report, warnings }
}

/// A tool imports only from within the project.
pub fn go_server_offer(folder: &Path, is_in_project: bool) -> String {
    let shown = folder.display();
    let way = match is_in_project {
        true => "call workflow_create with that folder as from_file".to_owned(),
        false => format!(
            "ask them to click Import in the Workflow Manager window, or to run: workflow-manager \
             import \"{shown}\" --data-dir \"{shown}\""
        ),
    };
    format!(
        "{shown} holds workflows of the Go server, as JSON files that are not imported yet. Tell \
         the user. To import them, {way}. The files stay as they are."
    )
}
