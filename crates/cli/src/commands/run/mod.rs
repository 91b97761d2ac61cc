//! `workflow-manager run`.

mod live;
mod replies;
mod steer;

use anyhow::{Result, bail};
use clap::Args;
use workflow_base::object;
use workflow_core::evidence::Checks;
use workflow_core::{Code, Error, views};
use workflow_runner::{AgentChoice, Machine, Phase, Problem, RunOptions, RunRequest, Runs};

use self::live::Live;
use crate::arguments::WORKFLOW_HELP;
use crate::cli::Cli;
use crate::confirm::Confirmation;
use crate::errors::UsageError;
use crate::output::{Printout, Text};
use crate::render::run::{account, summary};

#[derive(Args)]
pub(crate) struct Run {
    #[arg(help = WORKFLOW_HELP)]
    workflow: Option<String>,

    /// How many agents work at once [default: as last time, or 3]
    #[arg(long, value_name = "N", conflicts_with = "steer")]
    agents: Option<u32>,

    /// claude, codex or gemini [default: as last time, or claude]
    #[arg(long, value_name = "NAME", group = "program", conflicts_with = "steer")]
    agent: Option<String>,

    /// Any other agent that speaks the Agent Client Protocol, as one line for the shell
    #[arg(long, value_name = "CMD", group = "program", conflicts_with = "steer")]
    acp: Option<String>,

    /// Any command. It runs in the task's worktree with the prompt on its input, and exit 0 hands in
    #[arg(long, value_name = "CMD", group = "program", conflicts_with = "steer")]
    command: Option<String>,

    /// Stop once the run has cost this many dollars, or none [default: as last time]
    #[arg(long, value_name = "USD", conflicts_with = "steer")]
    budget: Option<String>,

    /// How long an agent may give no sign of life [default: as last time, or 900]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..), conflicts_with = "steer")]
    stall: Option<u32>,

    /// End when only you can help, and deny requests for permission
    #[arg(long)]
    no_wait: bool,

    /// Do not ask first
    #[arg(long)]
    yes: bool,

    /// Set the project's command for a new worktree. An empty one removes it
    #[arg(long, value_name = "CMD", group = "steer")]
    setup: Option<String>,

    #[command(flatten)]
    steering: steer::Steering,

    #[arg(long, hide = true)]
    pub guard: Option<String>,
}

impl Run {
    fn options(&self, last: &RunOptions) -> Result<RunOptions> {
        let named = self.agent.clone().map(AgentChoice::Named);
        let line = self
            .acp
            .clone()
            .map(AgentChoice::Acp)
            .or(self.command.clone().map(AgentChoice::Command));
        let budget_usd = match self.budget.as_deref().map(|it| it.trim().trim_start_matches('$')) {
            None => last.budget_usd,
            Some("none") => None,
            Some(dollars) => match dollars.parse() {
                Ok(dollars) => Some(dollars),
                Err(_) => bail!(UsageError(
                    "--budget: give dollars, such as 20 or 2.50, or none.".to_owned()
                )),
            },
        };
        Ok(RunOptions {
            agent: named.or(line).unwrap_or_else(|| last.agent.clone()),
            agents: self.agents.unwrap_or(last.agents),
            budget_usd,
            stall_seconds: self.stall.unwrap_or(last.stall_seconds),
        })
    }
}

pub(crate) fn run(request: &Run, cli: &Cli) -> Result<Printout> {
    let machine = Machine::of_process();
    if let Some(command) = &request.setup {
        machine.keep_set_up(Checks::of(cli.launch.project(&[]), cli.launch.home())?, command)?;
        let message = match command.trim() {
            "" => "A new worktree gets no set-up.".to_owned(),
            line => format!(
                "Each new worktree is set up with `{line}`, with your rights and outside any sandbox."
            ),
        };
        return Ok(Printout::of_change(Text::from_iter([&message]), object! { message }));
    }
    let (mut store, named) = (cli.store()?, request.workflow.as_deref());
    if let Some(printout) = request.steering.run(&mut store, named, cli)? {
        return Ok(printout);
    }
    // With none active, it is the last one, whose run may have been cut off at its very end.
    let workflow = match views::workflow_id_to_change(&store, &cli.person(), named) {
        Err(error) if error.code() == Code::NotFound => cli.workflow_id(&store, named)?,
        found => found?,
    };
    let runs = Runs::of_person(&store, &cli.person(), &workflow)?;
    let preview = runs.preview(&store)?;
    let options = request.options(&preview.options)?;
    let run = match (runs.admit(&preview, &machine, &options), runs.current()) {
        (Err(Problem::NothingToRun), Some(last))
            if matches!(last.phase, Phase::Finished | Phase::Merged) =>
        {
            last
        }
        (admitted, _) => {
            let effects = account(&preview, &options, &admitted.map_err(Error::from)?, cli);
            Confirmation { effects, question: "Start?", declined: "Nothing was started." }
                .ask(request.yes, cli)?;
            let (stopper, mut live) = (runs.clone(), Live::new(&runs, cli, !request.no_wait));
            // The second time it ends at once, which loses nothing either.
            let mut has_asked = false;
            let _ = ctrlc::set_handler(move || {
                if std::mem::replace(&mut has_asked, true)
                    || stopper.send(&RunRequest::Stop).is_err()
                {
                    std::process::exit(130);
                }
            });
            runs.work(&mut store, &machine, &options, !request.no_wait, &mut |run| live.show(run))
                .map_err(Error::from)?
        }
    };
    let outcome = runs.outcome(&store, run)?;
    let is_done = outcome.waiting.is_empty()
        && outcome.failed.is_empty()
        && outcome.run.phase != Phase::Failed;
    Ok(Printout::of_attempt(summary(&outcome, &runs, &store, cli), outcome, !is_done))
}
