//! `workflow-manager link`, and following a project that has moved without it.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use workflow_base::wording::{list, quote};
use workflow_core::model::WorkflowFilter;
use workflow_core::ops::{self, WorkflowEdit};
use workflow_core::project::Launch;
use workflow_core::{Caller, Store, views};

use crate::cli::Cli;
use crate::errors::UsageError;
use crate::output::{Printout, Text};

#[derive(Args)]
pub(crate) struct Link {
    /// The id or name of a workflow, in any project
    workflow: String,
    /// The project's folder [default: the one that you are in]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub(crate) fn run(request: &Link, cli: &Cli) -> Result<Printout> {
    let (mut store, launch) = (cli.store()?, &cli.launch);
    let folder = match &request.folder {
        Some(typed) => {
            let path = std::path::absolute(launch.home().expand(&typed.to_string_lossy(), None)?)?;
            views::project_meant(&store, &path.to_string_lossy(), launch.home())?
        }
        None => launch.project(&[]).ok_or_else(|| {
            UsageError("Run this in the project's folder, or name that after the workflow.".into())
        })?,
    };
    // From its new folder, the workflow is not yet in sight.
    let anywhere = Caller::person(None);
    let edit = WorkflowEdit { project: Some(folder.clone()), ..WorkflowEdit::default() };
    let linked = ops::edit_workflow(&mut store, &anywhere, Some(&request.workflow), &edit)?;

    let (id, path) = (linked.value, folder.main_checkout().display().to_string());
    let all = views::list_workflows(&store, &anywhere, Some(WorkflowFilter::All), true)?;
    let there = all.iter().filter(|workflow| workflow.project.as_ref() == Some(&path));
    let names = list(there.map(|workflow| quote(&workflow.feature_name)));
    let message = match linked.position {
        Some(_) => format!("Linked {id} to {path}, which now has {names}."),
        None => format!("{id} is linked to {path} already."),
    };
    let fields = json!({ "workflow_id": id, "project": path, "message": message });
    Ok(Printout::of_change(Text::from_iter([message]), fields).warn(&linked.warnings))
}

/// A store that does not open is left for the command to report. It is returned so that it stays
/// open, since the last connection to close does the most work.
pub(crate) fn enter_project(launch: &Launch) -> Result<Option<Store>> {
    let Some(folder) = launch.project(&[]) else { return Ok(None) };
    let Ok(Some(mut store)) = Store::open_if_made(launch.data_folder()) else { return Ok(None) };
    ops::enter_project(&mut store, &folder)?;
    Ok(Some(store))
}
