//! `workflow_create` with `from_file`, and the offer of the Go server's files.

use serde_json::{Value, json};
use workflow_core::rules::NewWorkflow;
use workflow_core::transfer::{self, ImportedWorkflow, SourceFiles};
use workflow_core::{Error, Result, Store};
use workflow_exchange::import::{self, Options, go_server_files_to_offer};

use super::workflows::ADVICE_TO_NAME;
use super::{Call, Written};
use crate::arguments::{Field, Kind, field};
use crate::reply::shortened;

pub(super) const FROM_FILE: Field = field("from_file", Kind::Name).about("Plan file to import");
pub(super) const IN_ORDER: Field = field("in_order", Kind::Flag).unlisted();
pub(super) const DRY_RUN: Field = field("dry_run", Kind::Flag).unlisted();

/// The rest can be seen with the command line's `--dry-run`, at no cost in tokens.
const LISTED_WARNINGS: usize = 20;
/// The agent has not read the file, so a longer run of ids tells it nothing.
const LISTED_IDS: usize = 50;

pub(super) fn create(
    store: &mut Store,
    call: &Call,
    new: NewWorkflow,
    written: &str,
) -> Result<Written> {
    if !new.tasks.is_empty() || new.template.is_some() {
        let reason = "takes the place of tasks and template. Import first, then add the others with \
                      workflow_add_task.";
        return Err(Error::invalid(reason).at(FROM_FILE.name));
    }
    let project = new.project.clone().or_else(|| call.caller.project.clone());
    let mut options = Options::default();
    options.infer_order = call.arguments.get(IN_ORDER.name)?;
    call.progress.tell("Reading");
    let mut plans = SourceFiles::in_project(project.as_ref(), written, call.launch.home())
        .and_then(|(files, path)| import::read(&files, &path, options))
        .map_err(|error| error.at(FROM_FILE.name))?;
    (plans.name, plans.description) = (Some(new.feature_name), new.description);
    plans.project = project;
    for plan in &mut plans.plans {
        plan.granularity = new.granularity.or(plan.granularity);
    }
    let is_dry_run = call.arguments.get(DRY_RUN.name)?;
    let report = match is_dry_run {
        true => transfer::preview_import(store, &call.caller, plans)?,
        false => {
            transfer::import(store, &call.caller, plans, &mut |step| call.progress.tell(step))?
                .value
        }
    };

    let mut warnings = report.warnings();
    if warnings.len() > LISTED_WARNINGS {
        let count = warnings.len();
        warnings.truncate(LISTED_WARNINGS);
        warnings.push(format!(
            "… ({count} in all). `workflow-manager import --dry-run --new` on the file lists each."
        ));
    }
    let mut open = report.workflows.iter().filter(|workflow| !workflow.is_archived);
    let Some(first) = open.next().or(report.workflows.first()) else {
        return Err(Error::invalid("holds no plan.").at(FROM_FILE.name));
    };
    let (ids, count) = (&first.task_ids, first.task_ids.len());
    let claim = "Call workflow_claim_task with this workflow_id, do the task, then \
                 workflow_complete_task with notes and claim_next: true.";
    let mut next_steps = vec![claim];
    next_steps.extend(report.must_be_named.then_some(ADVICE_TO_NAME));
    let mut fields = json!({
        "message": message(first, is_dry_run),
        "workflow_id": first.workflow_id,
        "task_count": first.task_count,
        "task_ids": ids[..count.min(LISTED_IDS)],
        "dependency_count": first.dependency_count,
        "next_steps": next_steps,
    });
    if is_dry_run {
        fields["next_steps"] = json!(["Nothing was saved. To import it, leave out dry_run."]);
    }
    if count > LISTED_IDS {
        fields["task_ids_count"] = count.into();
        warnings.push(shortened("task_ids", LISTED_IDS, count));
    }
    if report.workflows.len() > 1 {
        let line = |workflow: &ImportedWorkflow| {
            let ImportedWorkflow { workflow_id, feature_name, task_count, .. } = workflow;
            json!({ "workflow_id": workflow_id, "feature_name": feature_name, "task_count": task_count })
        };
        fields["workflows"] = report.workflows.iter().map(line).collect();
    }
    Ok(Written { fields, warnings, wait: None, provisional: None })
}

fn message(workflow: &ImportedWorkflow, is_dry_run: bool) -> String {
    let (format, name) = (workflow.format.name(), &workflow.feature_name);
    let tasks = workflow.added_tasks();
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

pub(super) fn with_offer(mut reply: Value, store: &Store, call: &Call) -> Result<Value> {
    if let Some(offer) = offer(store, call)? {
        reply["message"] = offer.into();
    }
    Ok(reply)
}

/// Until a store has a workflow, a call that finds none says what the Go server left beside it.
pub(super) fn offer(store: &Store, call: &Call) -> Result<Option<String>> {
    let folder = call.launch.data_folder();
    if go_server_files_to_offer(folder, Some(store))?.is_empty() {
        return Ok(None);
    }
    let shown = folder.display();
    let project = call.caller.project.as_ref();
    let way = match SourceFiles::in_project(project, &shown.to_string(), call.launch.home()) {
        Ok(_) => "call workflow_create with that folder as from_file".to_owned(),
        Err(_) => format!(
            "ask them to click Import in the Workflow Manager window, or to run: workflow-manager \
             import \"{shown}\" --data-dir \"{shown}\""
        ),
    };
    Ok(Some(format!(
        "{shown} holds workflows of the Go server, as JSON files that are not imported yet. Tell \
         the user. To import them, {way}. The files stay as they are."
    )))
}
