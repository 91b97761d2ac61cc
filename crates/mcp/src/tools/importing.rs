//! `workflow_create` with `from_file`.

use workflow_core::rules::NewWorkflow;
use workflow_core::transfer::{self, SourceFiles};
use workflow_core::{Error, Result, Store};
use workflow_exchange::import::{self, ReadOptions};
use workflow_replies::importing;

use crate::arguments::{Field, Kind, field};
use crate::tool::{Call, Draft};

pub(super) const FROM_FILE: Field = field("from_file", Kind::Name).about("Plan file to import");
pub(super) const IN_ORDER: Field = field("in_order", Kind::Flag).unlisted();
pub(super) const DRY_RUN: Field = field("dry_run", Kind::Flag).unlisted();

pub(super) fn create(
    store: &mut Store,
    call: &Call,
    new: NewWorkflow,
    file: &str,
) -> Result<Draft> {
    if !new.tasks.is_empty() || new.template.is_some() {
        let reason = "takes the place of tasks and template. Import first, then add the others with \
                      workflow_add_task.";
        return Err(Error::invalid(reason).at(FROM_FILE.name));
    }
    let project = new.project.clone().or_else(|| call.caller.project.clone());
    let options = ReadOptions { infer_order: call.arguments.get(IN_ORDER.name)? };
    call.progress.tell("Reading");
    let mut plans = SourceFiles::in_project(project.as_ref(), file, call.launch.home())
        .and_then(|(files, path)| import::read(&files, &path, options))
        .map_err(|error| error.at(FROM_FILE.name))?;
    (plans.name, plans.description) = (Some(new.feature_name), new.description);
    plans.project = project;
    for plan in &mut plans.plans {
        plan.granularity = new.granularity.or(plan.granularity);
    }
    let is_dry_run = call.arguments.get(DRY_RUN.name)?;
    let (report, workflow) = match is_dry_run {
        true => (transfer::preview_import(store, &call.caller, plans)?, None),
        false => {
            let imported =
                transfer::import(store, &call.caller, plans, &mut |step| call.progress.tell(step))?;
            (imported.value, Some(imported.workflow))
        }
    };
    let reply = importing::for_agent(&report, is_dry_run)
        .ok_or_else(|| Error::invalid("holds no plan.").at(FROM_FILE.name))?;
    Ok(Draft { reply, claim: None, workflow })
}
