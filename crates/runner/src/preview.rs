//! What a run would do, and starting one in a process of its own.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Serialize;
use workflow_agents::{AgentChoice, AgentStatus, status_of};
use workflow_base::private;
use workflow_core::Store;
use workflow_core::evidence::{Checks, ProjectChecks};

use crate::git::short;
use crate::machine::Machine;
use crate::problem::{Problem, Result};
use crate::runs::Runs;
use crate::state::{DEFAULT_AGENTS, DEFAULT_STALL_SECONDS, MOST_AGENTS, Phase, RunOptions};

const SET_UP: &str = "set-up";
const SET_UP_SECONDS: u32 = 30 * 60;
/// Of the package managers that install into the project's folder.
const LOCK_FILES: [(&str, &str); 7] = [
    ("package-lock.json", "npm ci"),
    ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
    ("yarn.lock", "yarn install"),
    ("bun.lock", "bun install"),
    ("uv.lock", "uv sync"),
    ("poetry.lock", "poetry install"),
    ("composer.lock", "composer install"),
];

fn proposed_set_up(project: &Path) -> Option<String> {
    let found = LOCK_FILES.iter().filter(|(file, _)| project.join(file).is_file());
    found.map(|(_, command)| command.to_string()).reduce(|all, next| format!("{all} && {next}"))
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct RunPreview {
    pub name: String,
    pub folder: Option<String>,
    pub branch: String,
    /// The person's branch, or else their commit.
    pub from: Option<String>,
    /// It takes up an earlier run.
    pub resumes: bool,
    /// Those that are left, and how many of them need approval.
    pub tasks: u32,
    pub reviews: u32,
    pub checks: Option<ProjectChecks>,
    pub set_up: Option<String>,
    /// Where there is none: what the project's lock file suggests.
    pub proposed_set_up: Option<String>,
    /// Files in the person's checkout, which agents will not see.
    pub uncommitted: u32,
    /// Others have written some of what agents will be told to do.
    pub imported: bool,
    pub shared: bool,
    /// The last run's, or else the usual ones.
    pub options: RunOptions,
    pub spent_usd: Option<f64>,
    /// Why it cannot start.
    pub problem: Option<Problem>,
}

impl Runs {
    pub(crate) fn checks(&self) -> workflow_core::Result<Checks> {
        Checks::of(self.plan.folder.clone(), &self.plan.home)
    }

    pub fn preview(&self, store: &Store) -> workflow_core::Result<RunPreview> {
        let (left, last) = (self.plan.remainder(store)?, self.record());
        let usual = RunOptions {
            agent: AgentChoice::default(),
            agents: DEFAULT_AGENTS,
            budget_usd: None,
            stall_seconds: DEFAULT_STALL_SECONDS,
        };
        let options = last.as_ref().map_or(usual, |it| it.run.options.clone());
        let last = last.filter(|it| it.run.phase != Phase::Merged);
        let set_up = self.checks().ok().map(|it| it.for_set_up().commands()).transpose()?;
        let set_up = set_up.and_then(|mut commands| commands.pop());
        let mut preview = RunPreview {
            name: left.name,
            folder: self.plan.folder.as_ref().map(|it| it.root().display().to_string()),
            branch: self.branch(),
            from: None,
            resumes: last.is_some(),
            tasks: left.tasks.len() as u32,
            reviews: left.reviews,
            checks: self.checks().ok().map(|it| it.view()).transpose()?,
            proposed_set_up: self
                .plan
                .folder
                .as_ref()
                .filter(|_| set_up.is_none() && last.is_none())
                .and_then(|it| proposed_set_up(it.root())),
            set_up,
            uncommitted: 0,
            imported: left.is_imported,
            shared: left.is_shared,
            options,
            spent_usd: last.as_ref().and_then(|it| it.run.usage.cost_usd),
            problem: None,
        };
        let mut look = || {
            self.refuse_if_damaged()?;
            let repository = self.repository()?;
            preview.from = Some(short(
                &last.as_ref().map_or_else(|| repository.head(), |it| Ok(it.base.clone()))?,
            ));
            preview.uncommitted = repository.count_uncommitted()?;
            // One that was cut off at its very end has yet to tidy up.
            let is_untidy = last
                .as_ref()
                .is_some_and(|it| it.run.phase == Phase::Running || !it.jobs.is_empty());
            match () {
                () if self.is_running() => Err(Problem::AlreadyRunning),
                () if left.is_archived => Err(Problem::Archived),
                () if left.tasks.is_empty() && !is_untidy => Err(Problem::NothingToRun),
                () => {
                    repository.require_identity().and_then(|()| repository.refuse_if_checked_out())
                }
            }
        };
        let problem = look().err();
        Ok(RunPreview { problem, ..preview })
    }

    /// Fails with whatever would keep the run from starting.
    pub fn admit(
        &self,
        preview: &RunPreview,
        machine: &Machine,
        options: &RunOptions,
    ) -> Result<AgentStatus> {
        preview.problem.clone().map_or(Ok(()), Err)?;
        let spent_usd = preview.spent_usd.unwrap_or_default();
        if !(1..=MOST_AGENTS).contains(&options.agents) {
            return Err(Problem::BadAgentCount { most: MOST_AGENTS });
        }
        if options.budget_usd.is_some_and(|budget| !budget.is_finite() || budget <= spent_usd) {
            return Err(Problem::BudgetSpent { spent_usd });
        }
        let agent =
            status_of(&options.agent, &machine.path, self.plan.folder.as_ref().map(|it| it.root()));
        match agent.unready.clone() {
            Some(why) => Err(Problem::Agent { agent: agent.title, why }),
            None => Ok(agent),
        }
    }

    pub fn set_up_with(&self, command: &str, machine: &Machine) -> workflow_core::Result<()> {
        machine.keep_set_up(self.checks()?, command)
    }

    /// Returns once it is running. It outlives the caller.
    pub fn start(
        &self,
        store: &Store,
        machine: &Machine,
        sidecar: &Path,
        options: &RunOptions,
    ) -> Result<()> {
        let preview = self.preview(store)?;
        self.admit(&preview, machine, options)?;
        self.create_folders()?;
        let (log, before) = (self.file("runner.log"), self.record().map(|it| it.marker));
        let agent = match &options.agent {
            AgentChoice::Named(name) => format!("--agent={name}"),
            AgentChoice::Acp(line) => format!("--acp={line}"),
            AgentChoice::Command(line) => format!("--command={line}"),
        };
        let mut command = Command::new(sidecar);
        command.args(["run", self.workflow_id(), "--yes", "--json", &agent]);
        command.args([
            format!("--agents={}", options.agents),
            format!("--stall={}", options.stall_seconds),
        ]);
        command.arg(format!(
            "--budget={}",
            options.budget_usd.map_or("none".to_owned(), |it| it.to_string())
        ));
        command
            .arg("--data-dir")
            .arg(&self.plan.data_folder)
            .args(preview.folder.map(|it| format!("--project={it}")));
        command.envs(&machine.variables).current_dir(self.plan.home.folder());
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(private::file_options().truncate(true).open(&log)?);
        let mut runner = workflow_process::spawn_detached(command)?;
        loop {
            let has_ended = runner.try_wait()?.is_some();
            if self.record().map(|it| it.marker) != before {
                std::thread::spawn(move || runner.wait());
                return Ok(());
            }
            if has_ended {
                let said: serde_json::Value =
                    serde_json::from_reader(File::open(&log)?).unwrap_or_default();
                let detail = said["message"].as_str().unwrap_or("The runner ended as it started.");
                return Err(Problem::Other { detail: detail.to_owned() });
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Machine {
    /// Sets a project's command for a new worktree. A blank one removes it.
    pub fn keep_set_up(&self, project: Checks, command: &str) -> workflow_core::Result<()> {
        let set_up = project.for_set_up();
        match command.trim() {
            "" if set_up.commands()?.is_empty() => Ok(()),
            "" => set_up.remove(SET_UP),
            _ => set_up.add(SET_UP, command, Some(SET_UP_SECONDS), self.variables.clone()),
        }
    }
}
