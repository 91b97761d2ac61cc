//! Takes up a run in this process, and says what it leaves.

use std::fs;
use std::sync::{Condvar, Mutex};

use serde::Serialize;
use workflow_base::Timestamp;
use workflow_core::Store;
use workflow_core::model::TaskId;
use workflow_core::run::{RunClaims, Tenure};

use crate::git::Repository;
use crate::guard::{Guard, marker_of_git};
use crate::machine::Machine;
use crate::problem::Result;
use crate::record::{Record, Step};
use crate::runner::{Runner, State};
use crate::runs::Runs;
use crate::scheduler::Scheduler;
use crate::state::{Phase, Run, RunOptions, Stage};

/// A run, and what it leaves.
#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    pub completed: Vec<TaskId>,
    /// Every other task that is left, but for the deferred.
    pub waiting: Vec<TaskId>,
    pub failed: Vec<TaskId>,
    #[serde(flatten)]
    pub run: Run,
}

impl Runs {
    /// With what the person has done to its tasks while no runner was there to see it.
    pub fn as_it_stands(&self, store: &Store) -> workflow_core::Result<Option<Run>> {
        let Some((run, mut record)) = self.current().zip(self.record()) else { return Ok(None) };
        record.run = run;
        if record.run.phase != Phase::Running {
            self.catch_up(store, &mut record)?;
        }
        Ok(Some(record.run))
    }

    fn catch_up(
        &self,
        store: &Store,
        Record { run, jobs, .. }: &mut Record,
    ) -> workflow_core::Result<()> {
        let claims = RunClaims::new(&self.plan);
        for task in &mut run.tasks {
            let Some(job) = jobs.get(&task.task_id) else { continue };
            let stage = match claims.tenure(store, task.task_id, job.agent.handle.as_deref())? {
                Tenure::Completed if matches!(job.step, Step::Complete { .. }) => Stage::Landed,
                tenure => task.stage_while_idle(tenure),
            };
            (task.stage, task.act, task.permission) = (stage, None, None);
        }
        Ok(())
    }

    pub fn outcome(&self, store: &Store, run: Run) -> workflow_core::Result<Outcome> {
        let at = |stage| {
            Vec::from_iter(run.tasks.iter().filter(|it| it.stage == stage).map(|it| it.task_id))
        };
        let (mut waiting, failed) = (self.plan.remainder(store)?.tasks, at(Stage::Failed));
        waiting.retain(|task| !failed.contains(task));
        Ok(Outcome { completed: at(Stage::Landed), waiting, failed, run })
    }

    /// Works the plan in this process, until it ends. Unless it `waits`, nobody is there to answer.
    pub fn work(
        &self,
        store: &mut Store,
        machine: &Machine,
        options: &RunOptions,
        waits: bool,
        show: &mut dyn FnMut(&Run),
    ) -> Result<Run> {
        let (_lock, marker) = (self.lock()?, workflow_process::new_marker());
        self.take_requests();
        let mut repository = self.repository()?;
        repository.git.marker = Some(marker_of_git(&marker));
        let mut record = self.take_up(&repository, options, &marker)?;
        self.catch_up(store, &mut record)?;
        self.save(&record)?;
        let program = std::env::current_exe()?;
        let _guard = cfg!(unix).then(|| Guard::start(&program, &marker)).transpose()?;
        let runner = Runner {
            runs: self,
            repository,
            claims: RunClaims::new(&self.plan),
            checks: self.checks()?,
            set_up: self.checks()?.for_set_up(),
            options: options.clone(),
            machine,
            program,
            marker,
            waits,
            adding_worktree: Mutex::default(),
            state: Mutex::new(State::of(record)),
            changed: Condvar::new(),
        };
        std::thread::scope(|scope| {
            if let Err(problem) = Scheduler::new(&runner, scope, store).run(show) {
                runner.lock().end(Phase::Failed, Some(problem));
            }
        });
        runner.tidy(store)
    }

    /// After a merge it starts afresh, but for work that was kept.
    fn take_up(
        &self,
        repository: &Repository,
        options: &RunOptions,
        marker: &str,
    ) -> Result<Record> {
        let mut run = Run {
            workflow_id: self.plan.workflow_id.clone(),
            branch: self.branch(),
            options: options.clone(),
            phase: Phase::Running,
            problem: None,
            started_at: Timestamp::now(),
            ended_at: None,
            paused_until: None,
            tasks: Vec::new(),
            held: Vec::new(),
            usage: Default::default(),
        };
        let (mut base, mut jobs, mut worktrees) =
            (repository.head()?, Default::default(), Default::default());
        if let Some(earlier) = self.record() {
            (jobs, worktrees, run.tasks) = (earlier.jobs, earlier.worktrees, earlier.run.tasks);
            if earlier.run.phase == Phase::Merged {
                run.tasks.retain(|task| task.worktree.is_some());
                let _ = fs::remove_dir_all(self.transcripts_folder());
            } else {
                (base, run.started_at, run.usage) =
                    (earlier.base, earlier.run.started_at, earlier.run.usage);
            }
        }
        Ok(Record { run, marker: marker.to_owned(), base, jobs, worktrees })
    }
}
