//! `workflow-manager brief`.

use anyhow::Result;
use serde_json::{Value, json};
use workflow_clients::{Machine, installed_hook};
use workflow_core::project::{Launch, ProjectFolder};
use workflow_core::run::Worker;
use workflow_core::views::{self, UnfinishedWorkflow};
use workflow_core::{Caller, Store};
use workflow_replies::brief;

use crate::output::{Printout, Text};

pub(crate) fn run(launch: &Launch) -> Result<Printout> {
    let workflows = unfinished(launch)?;
    Ok(Printout::new(Text::of_lines(&brief::text(&workflows)), brief::fields(&workflows)))
}

/// For a hook that was started without its arguments, which are so read from its settings.
pub(crate) fn for_hook(input: &Value, launch: &Launch) -> Result<Printout> {
    let (project, machine) = (launch.project(&[]), Machine::current(launch.home().clone()));
    let hook = installed_hook(project.as_ref().map(ProjectFolder::root), &machine);
    let [store, project] = ["--data-dir", "--project"].map(|name| hook.as_ref()?.option(name));
    let launch = Launch::of_process(store.as_deref(), project.as_deref())?;
    let lines = brief::text(&unfinished(&launch)?);
    // VS Code passes over plain text.
    let said = json!({ "hookEventName": input["hook_event_name"], "additionalContext": lines });
    let reply = (!lines.is_empty()).then(|| format!("{}\n", json!({ "hookSpecificOutput": said })));
    Ok(Printout::of_document(reply.unwrap_or_default()))
}

/// A hook runs in every project, so this makes no store where there is none.
fn unfinished(launch: &Launch) -> workflow_core::Result<Vec<UnfinishedWorkflow>> {
    // An agent of a run has its briefing, and must not be told of other tasks to claim.
    let store =
        Store::open_if_made(launch.data_folder())?.filter(|_| Worker::of_process().is_none());
    store.map_or(Ok(Vec::new()), |store| {
        views::unfinished_workflows(&store, &Caller::person(launch.project(&[])))
    })
}
