//! `workflow-manager verify`.

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_core::Code;
use workflow_core::evidence::{Checks, ProjectChecks, of_process};
use workflow_core::model::CheckRun;
use workflow_replies::evidence;

use crate::cli::{Cli, shell_word};
use crate::output::{Printout, Text, Tone};
use crate::render::evidence::verdict;

const WHAT_A_CHECK_MAY_DO: &str = "A check runs whenever an agent hands in a task of this project. It \
    runs code that the agent wrote, with your rights and outside any sandbox.";

#[derive(Args)]
pub(crate) struct Verify {
    /// Add a check, or replace the one of that name. COMMAND is one line for the shell
    #[arg(long, num_args = 2, value_names = ["NAME", "COMMAND"], group = "action")]
    add: Option<Vec<String>>,

    /// How long the added check may take [default: 600]
    #[arg(long, value_name = "SECONDS", requires = "add")]
    timeout: Option<u32>,

    /// Remove a check
    #[arg(long, value_name = "NAME", group = "action")]
    remove: Option<String>,

    /// List the checks, and those that the project's files suggest
    #[arg(long, group = "action")]
    list: bool,
}

pub(crate) fn run(request: &Verify, cli: &Cli) -> Result<Printout> {
    let checks = Checks::of(cli.launch.project(&[]), cli.launch.home())?;
    if let Some([name, command]) = request.add.as_deref() {
        checks.add(name, command, request.timeout, of_process())?;
        let view = checks.view()?;
        let mut text = listing(&view, cli);
        text.gap();
        text.line(WHAT_A_CHECK_MAY_DO);
        return Ok(Printout::of_change(text, object! { ..view, message: WHAT_A_CHECK_MAY_DO }));
    }
    if let Some(name) = &request.remove {
        checks.remove(name)?;
        let view = checks.view()?;
        return Ok(Printout::of_change(listing(&view, cli), view));
    }
    let view = checks.view()?;
    if request.list {
        return Ok(Printout::new(listing(&view, cli), view));
    }
    if view.checks.is_empty() {
        let reason = object! { code: Code::NotFound, message: "The project has no checks." };
        return Ok(Printout::of_attempt(listing(&view, cli), object! { ..reason, ..view }, true));
    }
    Ok(results(checks.run(cli.launch.data_folder())?))
}

fn listing(view: &ProjectChecks, cli: &Cli) -> Text {
    let mut text = Text::default();
    match view.checks.is_empty() {
        true => text.line(format!("{} has no checks.", view.folder)),
        false => text.heading(format!("Checks of {}", view.folder)),
    }
    for check in &view.checks {
        let limit = Tone::Faint.of(format!("  (at most {} s)", check.timeout_seconds));
        text.line(
            Tone::Strong
                .of(format!("  {}", check.name))
                .and(format!("  {}", check.command))
                .and(limit),
        );
    }
    let add = |name: &str, command: &str| {
        cli.suggest(&format!("verify --add {} {}", shell_word(name), shell_word(command)))
    };
    if !view.proposed.is_empty() {
        text.heading("Its files suggest");
    } else if view.checks.is_empty() {
        text.line(format!("Add one, as in `{}`.", add("test", "make test")));
    }
    view.proposed.iter().for_each(|it| text.line(format!("  {}", add(&it.name, &it.command))));
    text
}

fn results(runs: Vec<CheckRun>) -> Printout {
    let mut text = Text::default();
    for run in &runs {
        text.line(verdict(&run.verdict));
        if !run.verdict.passed {
            text.indented(&run.output);
        }
    }
    let has_failed = runs.iter().any(|run| !run.verdict.passed);
    let failure =
        has_failed.then(|| object! { code: Code::CheckFailed, message: "A check failed." });
    let checks = runs
        .into_iter()
        .map(|run| object! { ..verdict: evidence::check(run.verdict), output: run.output });
    Printout::of_attempt(text, object! { ..failure, checks: Vec::from_iter(checks) }, has_failed)
}
