//! `workflow-manager merge`.

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_core::{Error, views};
use workflow_runner::{Machine, Runs};

use crate::arguments::WORKFLOW_HELP;
use crate::cli::Cli;
use crate::output::{Printout, Text};

#[derive(Args)]
pub(crate) struct Merge {
    #[arg(help = WORKFLOW_HELP)]
    workflow: Option<String>,

    /// Push the branch instead, and open a pull request with the report, through your `gh`
    #[arg(long)]
    pr: bool,
}

pub(crate) fn run(request: &Merge, cli: &Cli) -> Result<Printout> {
    let store = cli.store()?;
    let runs = match &request.workflow {
        Some(named) => {
            Runs::of_person(&store, &cli.person(), &cli.workflow_id(&store, Some(named))?)?
        }
        None => {
            // A finished workflow is no longer the active one, and is just the one that is meant.
            let all = views::list_workflows(&store, &cli.person(), None, false)?;
            let all = all
                .iter()
                .filter_map(|it| Runs::of_person(&store, &cli.person(), &it.workflow_id).ok());
            let mut unmerged = Vec::from_iter(all.filter(Runs::has_work_to_merge));
            match unmerged.len() {
                0 => return Err(Error::from(workflow_runner::Problem::NothingToMerge).into()),
                1 => unmerged.remove(0),
                _ => {
                    let ids = workflow_base::wording::list(unmerged.iter().map(Runs::workflow_id));
                    let reason = format!("Several runs have work to merge. Name one: {ids}.");
                    return Err(Error::new(workflow_core::Code::Ambiguous, reason).into());
                }
            }
        }
    };
    let branch = runs.branch();
    if request.pr {
        let url = runs.open_pull_request(&store, &Machine::of_process()).map_err(Error::from)?;
        let text = Text::from_iter([format!("Pushed {branch}, and opened {url}")]);
        return Ok(Printout::of_change(text, object! { branch, url }));
    }
    let merged = runs.merge(&store).map_err(Error::from)?;
    let mut text = Text::from_iter([format!("Merged {branch} into {}.", merged.into)]);
    for task in runs.current().into_iter().flat_map(|run| run.tasks) {
        let kept = task.worktree.map(|folder| {
            format!("The work on {} has not landed, and is kept in {folder}", task.task_id)
        });
        kept.into_iter().for_each(|line| text.line(line));
    }
    if !merged.is_checked {
        let verify = cli.suggest("verify");
        text.line(format!(
            "Your branch had moved on, so the two have not been checked together. Run `{verify}`."
        ));
    }
    Ok(Printout::of_change(text, object! { branch, ..merged }))
}
