//! What the scheduler and the tasks' threads share.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use workflow_agents::Act;
use workflow_base::Timestamp;
use workflow_core::evidence::Checks;
use workflow_core::model::TaskId;
use workflow_core::run::RunClaims;

use crate::git::Repository;
use crate::machine::Machine;
use crate::problem::{Problem, Result};
use crate::record::Record;
use crate::runs::Runs;
use crate::state::{Decision, Phase, RunOptions, Stage, TranscriptEntry};

/// How soon a change in the store, or a request, is seen.
pub(crate) const TICK: Duration = Duration::from_millis(100);
/// Where an agent does not say when its limit ends. It doubles while the limit lasts.
const FIRST_PAUSE_SECONDS: i64 = 60;
const MOST_DOUBLINGS: u32 = 5;
/// The reply that passes a share is paid for and thrown away, so small ones would be wasteful.
const LEAST_SHARE_USD: f64 = 0.5;

pub(crate) struct Runner<'a> {
    pub runs: &'a Runs,
    pub repository: Repository,
    pub claims: RunClaims,
    pub checks: Checks,
    pub set_up: Checks,
    pub options: RunOptions,
    pub machine: &'a Machine,
    /// This program, which is also each agent's server.
    pub program: PathBuf,
    pub marker: String,
    /// Whether somebody is there to answer.
    pub waits: bool,
    pub adding_worktree: Mutex<()>,
    pub state: Mutex<State>,
    pub changed: Condvar,
}

pub(crate) struct State {
    pub record: Record,
    pub is_unsaved: bool,
    /// The tasks that have a thread.
    pub active: HashSet<TaskId>,
    /// The merge queue. The first is being checked.
    pub queue: Vec<TaskId>,
    /// Something has happened that may let a task start.
    pub has_news: bool,
    /// Once it is set, each thread ends.
    pub ending: Option<Phase>,
    pub decisions: HashMap<String, Decision>,
    pub allowed: Vec<Act>,
    pub pauses_in_a_row: u32,
    /// The last commit of the branch that is known to pass the checks.
    pub passed: Option<String>,
    /// Of the budget, what each agent at work may yet spend.
    pub shares: HashMap<TaskId, f64>,
}

impl State {
    pub(crate) fn of(record: Record) -> Self {
        let (active, queue, ending, decisions, allowed, pauses_in_a_row, shares) =
            Default::default();
        Self {
            record,
            is_unsaved: true,
            has_news: true,
            active,
            queue,
            ending,
            decisions,
            allowed,
            pauses_in_a_row,
            shares,
            passed: None,
        }
    }

    /// The first reason stands.
    pub(crate) fn end(&mut self, phase: Phase, problem: Option<Problem>) {
        if self.ending.is_none() {
            (self.ending, self.record.run.problem) = (Some(phase), problem);
        }
    }

    pub(crate) fn pause(&mut self, until: Option<Timestamp>) {
        let (now, run) = (Timestamp::now(), &mut self.record.run);
        let guess = Timestamp(now.0 + 1000 * (FIRST_PAUSE_SECONDS << self.pauses_in_a_row));
        let is_first = run.paused_until.is_none();
        run.paused_until = until.filter(|it| *it > now).max(run.paused_until).or(Some(guess));
        self.pauses_in_a_row = MOST_DOUBLINGS.min(self.pauses_in_a_row + u32::from(is_first));
    }

    /// Work that was handed in still lands.
    pub(crate) fn is_over_budget(&self) -> bool {
        self.budget_left().is_some_and(|left| left <= 0.0)
    }

    /// Whether another agent may start.
    pub(crate) fn may_spend(&self) -> bool {
        self.record.run.paused_until.is_none() && self.unshared().is_none_or(|it| it > 0.0)
    }

    /// Whether a task's agent may begin a turn. It says what it has spent only when that ends, so it
    /// is given a share of the budget to keep to.
    pub(crate) fn lets_spend(&mut self, task: TaskId) -> bool {
        self.shares.remove(&task);
        let may_spend = self.may_spend();
        if let Some(unshared) = self.unshared().filter(|_| may_spend) {
            let takers =
                (self.record.run.options.agents as usize).saturating_sub(self.shares.len());
            self.shares
                .insert(task, (unshared / takers.max(1) as f64).max(LEAST_SHARE_USD).min(unshared));
        }
        may_spend
    }

    fn budget_left(&self) -> Option<f64> {
        let run = &self.record.run;
        run.options.budget_usd.map(|budget| budget - run.usage.cost_usd.unwrap_or_default())
    }

    fn unshared(&self) -> Option<f64> {
        self.budget_left().map(|left| left - self.shares.values().sum::<f64>())
    }
}

impl Runner<'_> {
    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For what may be lost in a crash. It is saved at the next tick.
    pub(crate) fn note<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        state.is_unsaved = true;
        change(&mut state)
    }

    pub(crate) fn save<T>(&self, change: impl FnOnce(&mut Record) -> T) -> Result<T> {
        let mut state = self.lock();
        let value = change(&mut state.record);
        state.is_unsaved = true;
        self.runs.save(&state.record)?;
        Ok(value)
    }

    /// For at most a tick.
    pub(crate) fn wait_until(&self, holds: impl Fn(&State) -> bool) -> bool {
        let waited = self.changed.wait_timeout_while(self.lock(), TICK, |state| !holds(state));
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    pub(crate) fn is_ending(&self) -> bool {
        self.lock().ending.is_some()
    }

    pub(crate) fn worktree(&self, number: u32) -> PathBuf {
        self.runs.worktrees_folder().join(number.to_string())
    }

    pub(crate) fn log(&self, task: TaskId, entry: TranscriptEntry) {
        if let Err(error) = self.runs.append(task, entry) {
            tracing::warn!("A transcript lacks a line: {error}.");
        }
        self.note(|state| state.record.task(task).active_at = Timestamp::now());
    }

    pub(crate) fn reach(&self, task: TaskId, stage: Stage) {
        let is_new = self.lock().record.task(task).reach(stage);
        match stage {
            _ if !is_new => {}
            Stage::Preparing | Stage::Working | Stage::Checking => self.note(|_| ()),
            _ => self.log(task, TranscriptEntry::Reached { stage }),
        }
    }
}
