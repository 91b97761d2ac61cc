//! `workflow-manager sync`.

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_core::Code;
use workflow_core::sharing::{self, ShareStatus, SyncState};
use workflow_replies::advice;
use workflow_sync::{Request, Round, Synced};

use crate::cli::{Cli, label, shell_word};
use crate::output::{Printout, Text};
use crate::render::sync_status;

#[derive(Args)]
pub(crate) struct Sync {
    /// Only this workflow [default: all that are shared, and those that others have shared here]
    workflow: Option<String>,

    /// Look for what others have shared in this remote, or at this address [default: origin]
    #[arg(long, value_name = "REMOTE", conflicts_with = "workflow")]
    remote: Option<String>,

    /// Mend a workflow's history on the remote that is missing, rewound or invalid
    #[arg(long)]
    repair: bool,

    /// Also bring back this project's shared workflows that were erased here
    #[arg(long, conflicts_with = "workflow")]
    rejoin: bool,

    /// Only show how each stands, without the network
    #[arg(long, conflicts_with_all = ["remote", "repair", "rejoin"])]
    status: bool,
}

pub(crate) fn run(options: &Sync, cli: &Cli) -> Result<Printout> {
    let (named, project) = (options.workflow.as_deref(), cli.person().project);
    let may_join = named.is_none() && project.is_some() && !options.status;
    let mut store = if may_join { cli.store_made_if_missing()? } else { cli.store()? };
    let mut request = Request::default();
    request.workflow = named.map(|_| cli.workflow_id(&store, named)).transpose()?;
    (request.project, request.remote) = (project, options.remote.clone());
    (request.repair, request.rejoin) = (options.repair, options.rejoin);
    let round = match options.status {
        true => Round::default(),
        false => workflow_sync::sync(&mut store, &request, &cli.sync_mode())?,
    };
    let mut statuses = sharing::share_statuses(&store)?;
    statuses.retain(|status| match &request.workflow {
        Some(id) => status.workflow_id == *id,
        None => options.status || status.state != SyncState::Stopped,
    });
    Ok(printout(&round, &statuses, options, cli))
}

fn printout(round: &Round, statuses: &[ShareStatus], options: &Sync, cli: &Cli) -> Printout {
    let (mut text, mut workflows, mut failures) = (Text::default(), Vec::new(), Vec::new());
    for status in statuses {
        let synced = round.workflows.iter().find(|synced| synced.workflow_id == status.workflow_id);
        let label = label(&status.workflow_id, &status.name);
        text.line(format!("{label}: {}.", sync_status::describe(status, synced)));
        failures.extend(
            status.trouble.as_ref().map(|trouble| format!("{label}: {}", advice::trouble(trouble))),
        );
        workflows.push(object! { ..synced, ..status });
    }
    let is_here = |synced: &&Synced| statuses.iter().any(|s| s.workflow_id == synced.workflow_id);
    for Synced { workflow_id, trouble, .. } in round.workflows.iter().filter(|s| !is_here(s)) {
        failures.extend(trouble.as_ref().map(|trouble| match trouble.kind.needs_repair() {
            true => format!(
                "{workflow_id} was not brought in. {} Ask whoever shared it to repair it.",
                trouble.detail
            ),
            false => format!("{workflow_id} was not brought in. {}", advice::trouble(trouble)),
        }));
    }
    failures.extend(round.trouble.iter().map(advice::trouble));
    for id in &round.unshared {
        let command = cli.suggest(&format!("share {id}"));
        text.line(format!(
            "{id} is on the remote, and not shared here. To take part: `{command}`."
        ));
    }
    for (id, remote) in round.elsewhere.iter().filter_map(|id| Some((id, options.remote.as_ref()?)))
    {
        let command = cli.suggest(&format!("share {id} --remote {}", shell_word(remote)));
        text.line(format!(
            "{id} is there too, and synced through another remote. To move: `{command}`."
        ));
    }
    if round.workflows.iter().any(|synced| synced.is_new) {
        text.line(
            "Your changes to what you joined are published, with the context that you save through it.",
        );
    }
    if !round.erased.is_empty() {
        let command = cli.suggest("sync --rejoin");
        let erased = round.erased.join(", ");
        text.line(format!("Erased here, and left out: {erased}. To bring back: `{command}`."));
    }
    let is_quiet = failures.is_empty() && round.unshared.is_empty() && round.erased.is_empty();
    if statuses.is_empty() && is_quiet {
        let what =
            if options.workflow.is_some() { "It is not shared" } else { "Nothing is shared here" };
        text.line(format!("{what}. Share a workflow with `{}`.", cli.suggest("share NAME")));
    }
    if statuses.iter().any(|status| status.conflicts > 0) {
        text.line(format!("See the conflicts with `{}`.", cli.suggest("conflicts")));
    }
    let has_failed = !failures.is_empty() && !options.status;
    let error = has_failed.then(|| object! { code: Code::Conflict, message: failures.join(" ") });
    let fields = object! { workflows, unshared: &round.unshared, erased: &round.erased, ..error };
    Printout { warnings: failures, ..Printout::of_attempt(text, fields, has_failed) }
}
