//! The runner's loop: it starts what can start, hears the person, and ends the run.

use std::collections::HashSet;
use std::thread::Scope;
use std::time::{Duration, Instant};

use workflow_base::Timestamp;
use workflow_core::Store;
use workflow_core::model::{Status, TaskId};
use workflow_core::run::{Tenure, Workload};
use workflow_sync::Background;

use crate::job;
use crate::problem::Result;
use crate::record::{Record, Step};
use crate::runner::{Runner, State};
use crate::state::{Phase, Run, RunRequest};

/// Well within the shortest lease.
const RENEW_EVERY: Duration = Duration::from_secs(20);
/// While a task is held, for the commit that frees it.
const SURVEY_EVERY: Duration = Duration::from_secs(3);

pub(crate) struct Scheduler<'scope, 'run> {
    runner: &'run Runner<'run>,
    scope: &'scope Scope<'scope, 'run>,
    store: &'scope mut Store,
    syncs: Option<Background>,
    surveyed: Option<Instant>,
    /// The branch and the store as they were when held tasks were last looked at.
    held_at: Option<(String, i64)>,
    to_look_at: HashSet<TaskId>,
}

impl<'scope, 'run> Scheduler<'scope, 'run> {
    pub(crate) fn new(
        runner: &'run Runner<'run>,
        scope: &'scope Scope<'scope, 'run>,
        store: &'scope mut Store,
    ) -> Self {
        let (syncs, to_look_at) = (Background::start(store.folder()), HashSet::new());
        Self { runner, scope, store, syncs, surveyed: None, held_at: None, to_look_at }
    }

    pub(crate) fn run(&mut self, show: &mut dyn FnMut(&Run)) -> Result<()> {
        let runner = self.runner;
        runner.open()?;
        let (mut version, mut renewed) = (None, None::<Instant>);
        loop {
            self.hear();
            if renewed.is_none_or(|it| it.elapsed() > RENEW_EVERY) {
                let handles = Vec::from_iter(
                    runner.lock().record.jobs.values().filter_map(|job| job.agent.handle.clone()),
                );
                runner.claims.renew(self.store, &handles)?;
                // Another agent's claim lapses with no write to the store.
                (renewed, version) = (Some(Instant::now()), None);
            }
            let now = Some(self.store.data_version()?);
            let has_news = std::mem::take(&mut runner.lock().has_news)
                | (std::mem::replace(&mut version, now) != now);
            if !runner.is_ending() && (self.survey()? | has_news) {
                self.schedule()?;
            }
            let mut state = runner.lock();
            let is_over = state.ending.is_some() && state.active.is_empty();
            if std::mem::take(&mut state.is_unsaved) {
                runner.runs.save(&state.record)?;
                let run = state.record.run.clone();
                drop(state);
                show(&run);
            } else {
                drop(state);
            }
            if is_over {
                return Ok(());
            }
            runner.wait_until(|state| state.has_news);
        }
    }

    fn hear(&mut self) {
        let (requests, mut state) = (self.runner.runs.take_requests(), self.runner.lock());
        let has_waited =
            state.record.run.paused_until.is_some_and(|until| until <= Timestamp::now());
        for request in requests.into_iter().chain(has_waited.then_some(RunRequest::GoOn)) {
            match request {
                RunRequest::Stop => state.end(Phase::Stopped, None),
                RunRequest::GoOn => state.record.run.paused_until = None,
                RunRequest::Decide { permission, decision } => {
                    state.decisions.entry(permission).or_insert(decision);
                }
            }
            (state.has_news, state.is_unsaved) = (true, true);
        }
    }

    /// Takes in the person's commits for held tasks. Returns whether those are worth another look.
    fn survey(&mut self) -> Result<bool> {
        let runner = self.runner;
        let (base, held) = {
            let Record { base, run, .. } = &runner.lock().record;
            (base.clone(), Vec::from_iter(run.held.iter().map(|it| it.task_id)))
        };
        if held.is_empty() || self.surveyed.is_some_and(|it| it.elapsed() < SURVEY_EVERY) {
            return Ok(false);
        }
        self.surveyed = Some(Instant::now());
        let problem = runner.repository.take_in(&base).err();
        if runner.lock().record.run.problem != problem {
            runner.note(|state| state.record.run.problem = problem);
        }
        let now = Some((runner.repository.tip()?, self.store.data_version()?));
        if std::mem::replace(&mut self.held_at, now.clone()) == now {
            return Ok(false);
        }
        for task in held {
            match runner.claims.tenure(self.store, task, None)? {
                Tenure::Free => drop(self.to_look_at.insert(task)),
                _ => runner.note(|state| state.record.run.held.retain(|it| it.task_id != task)),
            }
        }
        Ok(true)
    }

    fn schedule(&mut self) -> Result<()> {
        let (runner, version) = (self.runner, self.store.data_version()?);
        let (jobs, active, may_spend) = {
            let state = runner.lock();
            (state.record.jobs.clone(), state.active.clone(), state.may_spend())
        };
        let agents = if may_spend { runner.options.agents as usize } else { 0 };
        let mut room = agents.saturating_sub(active.len());
        for (task, job) in jobs.iter().filter(|(task, _)| !active.contains(task)) {
            let tenure = runner.claims.tenure(self.store, *task, job.agent.handle.as_deref())?;
            let needs_agent = job.step.given(tenure) == Step::Work;
            if matches!(tenure, Tenure::Own { .. } | Tenure::Free) && (room > 0 || !needs_agent) {
                room = room.saturating_sub(1);
                self.start(*task, needs_agent);
            } else {
                runner.park(*task, job, tenure)?;
            }
        }
        let load = {
            let State { record, active, .. } = &*runner.lock();
            let held = record
                .run
                .held
                .iter()
                .map(|it| it.task_id)
                .filter(|it| !self.to_look_at.contains(it));
            Workload {
                room,
                under_way: active.iter().copied().collect(),
                passed_over: record.jobs.keys().copied().chain(held).collect(),
                open_groups: record
                    .free_worktrees()
                    .filter_map(|(_, it)| Some(it.idle.as_ref()?.0))
                    .collect(),
            }
        };
        let next = runner.runs.plan.next_tasks(self.store, &load)?;
        runner.begin(&next)?;
        for task in next {
            self.to_look_at.remove(&task.id);
            self.start(task.id, true);
        }
        self.end_if_idle(version)
    }

    fn start(&self, task: TaskId, has_agent: bool) {
        let runner = self.runner;
        runner.lock().active.insert(task);
        self.scope.spawn(move || job::run(runner, task, has_agent));
    }

    /// Unless the store has moved on from `version`, as when a task has just been added.
    fn end_if_idle(&mut self, version: i64) -> Result<()> {
        let runner = self.runner;
        let (is_paused, has_held) = {
            let state = runner.lock();
            if !state.active.is_empty() || state.has_news {
                return Ok(());
            }
            (state.record.run.paused_until.is_some(), !state.record.run.held.is_empty())
        };
        let counts = runner.runs.plan.counts(self.store)?;
        let awaits =
            has_held || counts.has_work_in_flight() || runner.runs.plan.is_shared(self.store)?;
        let phase = match counts.progress() {
            _ if self.store.data_version()? != version => return Ok(()),
            progress if progress.done + counts.of(Status::Deferred) == progress.total => {
                Phase::Finished
            }
            _ if runner.lock().is_over_budget() => Phase::OverBudget,
            _ if is_paused || (awaits && runner.waits) => {
                self.syncs.as_ref().inspect(|syncs| syncs.hurry());
                return Ok(());
            }
            _ => Phase::Waiting,
        };
        let mut state = runner.lock();
        let problem = state.record.run.problem.take();
        state.end(phase, problem);
        Ok(())
    }
}
