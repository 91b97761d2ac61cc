//! What the person does to a run from another terminal.

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_core::model::TaskId;
use workflow_core::ops::{self, CardMove};
use workflow_core::views::{self, Column};
use workflow_core::{Code, Error, Store};
use workflow_runner::{Decision, Problem, RunRequest, Runs, live_runs};

use crate::cli::Cli;
use crate::output::{Printout, Text};
use crate::render::run::{act, summary, transcript};

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "While it runs")]
pub(super) struct Steering {
    /// Show the run
    #[arg(long, group = "steer")]
    status: bool,

    /// Stop the run, or put one task on hold. All work is kept
    #[arg(long, value_name = "TASK", group = "steer")]
    stop: Option<Option<String>>,

    /// Print what a task's agent was told, said and did
    #[arg(long, value_name = "TASK", group = "steer")]
    transcript: Option<String>,

    /// Interrupt a task's agent with a word
    #[arg(long, num_args = 2, value_names = ["TASK", "TEXT"], group = "steer")]
    tell: Option<Vec<String>>,

    /// Allow what a task's agent asks to do
    #[arg(long, value_name = "TASK", group = "steer")]
    allow: Option<String>,

    /// With --allow: also whenever an agent of this run asks the same
    #[arg(long, requires = "allow")]
    always: bool,

    /// Deny what a task's agent asks to do
    #[arg(long, value_name = "TASK", group = "steer")]
    deny: Option<String>,

    /// End the pause at a usage limit now
    #[arg(long, group = "steer")]
    go_on: bool,
}

/// The one that was named, or else the project's only one that is running.
fn meant(store: &Store, named: Option<&str>, cli: &Cli) -> Result<Runs> {
    let own = views::list_workflows(store, &cli.person(), None, false)?;
    let mut live = live_runs(store.folder());
    live.retain(|run| named.is_none() && own.iter().any(|it| it.workflow_id == run.workflow_id));
    let workflow = match &live[..] {
        [] => cli.workflow_id(store, named)?,
        [only] => only.workflow_id.clone(),
        _ => {
            let ids = workflow_base::wording::list(live.iter().map(|it| &it.workflow_id));
            return Err(Error::new(
                Code::Ambiguous,
                format!("Several workflows are being run. Name one: {ids}."),
            )
            .into());
        }
    };
    Ok(Runs::of_person(store, &cli.person(), &workflow)?)
}

impl Steering {
    /// `None` if the command is to start a run.
    pub(super) fn run(
        &self,
        store: &mut Store,
        named: Option<&str>,
        cli: &Cli,
    ) -> Result<Option<Printout>> {
        let tasks = [&self.transcript, &self.allow, &self.deny].map(Option::as_ref);
        let others =
            [self.stop.as_ref().and_then(Option::as_ref), self.tell.as_ref().map(|it| &it[0])];
        let task = tasks.into_iter().chain(others).flatten().next();
        if task.is_none() && !(self.status || self.go_on || self.stop.is_some()) {
            return Ok(None);
        }
        // In `run --stop Login`, the word is no task.
        let workflow = task
            .filter(|it| self.stop.is_some() && named.is_none() && cli.names_workflow(store, it));
        let runs = meant(store, workflow.map(String::as_str).or(named), cli)?;
        let Some(task) = task.filter(|_| workflow.is_none()) else {
            return self.on_run(&runs, store, cli).map(Some);
        };
        let task = views::task_panel(store, runs.workflow_id(), task)?.task.id;
        self.on_task(&runs, task, store, cli).map(Some)
    }

    fn on_run(&self, runs: &Runs, store: &Store, cli: &Cli) -> Result<Printout> {
        if self.go_on {
            runs.send(&RunRequest::GoOn).map_err(Error::from)?;
            return Ok(said("It goes on now.".to_owned()));
        }
        if self.stop.is_some() {
            runs.stop().map_err(Error::from)?;
        }
        let never = || {
            Error::new(
                Code::NotFound,
                format!("The workflow has not been run. Start with `{}`.", cli.suggest("run")),
            )
        };
        let outcome = runs.outcome(store, runs.as_it_stands(store)?.ok_or_else(never)?)?;
        Ok(Printout::new(summary(&outcome, runs, store, cli), outcome))
    }

    fn on_task(&self, runs: &Runs, task: TaskId, store: &mut Store, cli: &Cli) -> Result<Printout> {
        let workflow = runs.workflow_id();
        if self.transcript.is_some() {
            let entries = runs.transcript(task, 0).entries;
            return Ok(Printout::new(
                transcript(task, &entries),
                object! { task_id: task, entries },
            ));
        }
        if let Some([_, text]) = self.tell.as_deref() {
            ops::leave_note(store, workflow, task, text)?;
            return Ok(said(format!("It goes to the agent of {task}, now or when that starts.")));
        }
        if self.stop.is_some() {
            let hold =
                CardMove { tasks: vec![task], column: Some(Column::You), ..CardMove::default() };
            ops::move_cards(store, workflow, &hold)?;
            let answer = cli.suggest(&format!("answer {workflow} {task} TEXT"));
            return Ok(said(format!(
                "{task} is on hold, and its work is kept. It goes on at `{answer}`."
            )));
        }
        let run =
            runs.current().filter(|_| runs.is_running()).ok_or(Error::from(Problem::NotRunning))?;
        let none =
            || Error::new(Code::NotFound, format!("The agent of {task} asks for no permission."));
        let asked = run.task(task).and_then(|it| it.permission.clone()).ok_or_else(none)?;
        let (decision, verb) = match (&self.allow, self.always) {
            (None, _) => (Decision::Denied, "Denied"),
            (_, false) => (Decision::Once, "Allowed once"),
            (_, true) => (Decision::ForRun, "Allowed for this run"),
        };
        runs.send(&RunRequest::Decide { permission: asked.id, decision }).map_err(Error::from)?;
        Ok(said(format!("{verb}: {}", act(&asked.act))))
    }
}

fn said(message: String) -> Printout {
    Printout::of_change(Text::from_iter([&message]), object! { message })
}
