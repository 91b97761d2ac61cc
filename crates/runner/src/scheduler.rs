//! The runner's loop: it starts what can start, hears the person, and ends the run.

use std::collections::HashSet;
use std::fs;
use std::sync::{Condvar, Mutex};
use std::thread::Scope;
use std::time::{Duration, Instant};

use serde::Serialize;
use workflow_base::{Timestamp, private};
use workflow_core::Store;
use workflow_core::model::{Status, TaskId};
use workflow_core::run::{ReadyTask, RunClaims, Tenure, Workload};
use workflow_sync::Background;

use crate::git::Repository;
use crate::guard::{Guard, marker_of_git};
use crate::job::{self, TRIES};
use crate::machine::Machine;
use crate::problem::Result;
use crate::record::{Job, Record, Step};
use crate::runner::{Runner, State};
use crate::runs::Runs;
use crate::state::{Phase, Run, RunOptions, RunRequest, Stage};

/// Well within the shortest lease.
const RENEW_EVERY: Duration = Duration::from_secs(20);
/// While a task is held, for the commit that frees it.
const SURVEY_EVERY: Duration = Duration::from_secs(3);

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
        let record = self.take_up(&repository, options, &marker)?;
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
            let (syncs, surveyed) = (Background::start(store.folder()), None);
            let mut scheduler = Scheduler {
                runner: &runner,
                scope,
                store,
                syncs,
                surveyed,
                held_at: None,
                to_look_at: HashSet::new(),
            };
            if let Err(problem) = scheduler.run(show) {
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
        for task in run.tasks.iter_mut().filter(|task| task.stage.is_active()) {
            task.reach(Stage::Interrupted);
        }
        Ok(Record { run, marker: marker.to_owned(), base, jobs, worktrees })
    }
}

struct Scheduler<'scope, 'run> {
    runner: &'run Runner<'run>,
    scope: &'scope Scope<'scope, 'run>,
    store: &'scope mut Store,
    syncs: Option<Background>,
    surveyed: Option<Instant>,
    /// The branch and the store as they were when held tasks were last looked at.
    held_at: Option<(String, i64)>,
    to_look_at: HashSet<TaskId>,
}

impl Scheduler<'_, '_> {
    fn run(&mut self, show: &mut dyn FnMut(&Run)) -> Result<()> {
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
        let runner = self.runner;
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
        self.end_if_idle()
    }

    fn start(&self, task: TaskId, has_agent: bool) {
        let runner = self.runner;
        runner.lock().active.insert(task);
        self.scope.spawn(move || job::run(runner, task, has_agent));
    }

    fn end_if_idle(&mut self) -> Result<()> {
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

impl Runner<'_> {
    fn open(&self) -> Result<()> {
        private::create_folder(&self.runs.worktrees_folder())?;
        let numbers = Vec::from_iter(self.lock().record.worktrees.keys().copied());
        for git in numbers.into_iter().map(|it| self.repository.worktree(&self.worktree(it))) {
            ["index.lock", "HEAD.lock"]
                .iter()
                .filter(|_| git.is_checkout())
                .for_each(|it| git.remove_stale_lock(it));
        }
        self.repository.open_branch()
    }

    /// A folder that is there and unknown may hold somebody's work.
    pub(crate) fn new_worktree(&self, record: &mut Record) -> u32 {
        let is_unused = |number: &u32| {
            !record.worktrees.contains_key(number) && !self.worktree(*number).exists()
        };
        let number = (1..).find(is_unused).unwrap_or_default();
        record.worktrees.insert(number, Default::default());
        number
    }

    /// Gives each a worktree: first to those whose group has a conversation in one.
    fn begin(&self, tasks: &[ReadyTask]) -> Result<()> {
        let begin = |record: &mut Record| {
            for (task, goes_on) in
                [true, false].into_iter().flat_map(|it| tasks.iter().map(move |task| (task, it)))
            {
                let mut free = record
                    .free_worktrees()
                    .map(|(number, slot)| (slot.idle.as_ref().map(|it| it.0), number));
                let found = match goes_on {
                    _ if record.jobs.contains_key(&task.id) => continue,
                    true => free.find(|(group, _)| group.is_some() && *group == task.group),
                    false => free.by_ref().min(),
                };
                drop(free);
                let worktree = match found {
                    Some((_, number)) => number,
                    None if goes_on => continue,
                    None => self.new_worktree(record),
                };
                let idle = record.worktrees.entry(worktree).or_default().idle.take();
                let agent = idle.filter(|_| goes_on).map(|(_, agent)| agent).unwrap_or_default();
                let (name, group) = (task.name.clone(), task.group);
                record.jobs.insert(task.id, Job { name, group, worktree, agent, ..Job::default() });
            }
        };
        if tasks.is_empty() { Ok(()) } else { self.save(begin) }
    }

    /// Shows why a task that has no thread is not going on.
    fn park(&self, task: TaskId, job: &Job, tenure: Tenure) -> Result<()> {
        if !job.has_begun {
            return self.save(|record| record.forget(task));
        }
        let has_failed = self.lock().record.task(task).tries > TRIES;
        self.reach(
            task,
            match (tenure, &job.step) {
                (Tenure::Completed, Step::Complete { commit, is_empty, .. })
                    if self.repository.is_ancestor(commit, &self.repository.reference()) =>
                {
                    return self.note_landed(task, (!is_empty).then_some(commit));
                }
                (Tenure::Asking, _) if has_failed => Stage::Failed,
                (Tenure::Asking | Tenure::OnHold, _) => Stage::Blocked,
                (Tenure::InReview, _) => {
                    self.lock().record.job(task).step = Step::Review;
                    Stage::Review
                }
                (Tenure::Completed | Tenure::Lost, _) => Stage::Dropped,
                (Tenure::Own { .. } | Tenure::Free | Tenure::Waiting, _) => Stage::Interrupted,
            },
        );
        Ok(())
    }

    /// Removes each worktree that is proved to hold nothing but what has landed.
    fn tidy(&self, store: &Store) -> Result<Run> {
        let (jobs, tip) = (self.lock().record.jobs.clone(), self.repository.reference());
        for (task, job) in &jobs {
            let tenure = self
                .claims
                .tenure(store, *task, job.agent.handle.as_deref())
                .unwrap_or(Tenure::Waiting);
            self.park(*task, job, tenure)?;
            let git = self.repository.worktree(&self.worktree(job.worktree));
            if matches!(tenure, Tenure::Completed | Tenure::Lost)
                && (!git.top.exists() || git.is_within(&tip))
            {
                self.save(|record| record.forget(*task))?;
            }
        }
        let free = Vec::from_iter(self.lock().record.free_worktrees().map(|(number, _)| number));
        for number in free {
            self.save(|record| record.worktrees.insert(number, Default::default()))?;
            match self.repository.remove_worktree(&self.worktree(number)) {
                Ok(()) => drop(self.lock().record.worktrees.remove(&number)),
                Err(problem) => tracing::warn!("A worktree stays until the next run. {problem}"),
            }
        }
        let phase = self.lock().ending.unwrap_or(Phase::Stopped);
        self.save(|Record { run, .. }| {
            (run.phase, run.ended_at, run.paused_until) = (phase, Some(Timestamp::now()), None);
            run.clone()
        })
    }
}
