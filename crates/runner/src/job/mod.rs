//! One task's way from a worktree to the run's branch, on a thread of its own. The thread ends
//! whenever the task has to wait, so a waiting task costs nothing.

mod land;
mod permissions;
mod prepare;
mod turn;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Instant;

use workflow_core::Store;
use workflow_core::context::Briefing;
use workflow_core::model::{Delivery, NoteKind, TaskId};
use workflow_core::run::Tenure;
use workflow_sync::{Verdict, confirm_claim};

use crate::git::Git;
use crate::problem::{Problem, Result};
use crate::prompts;
use crate::record::{self, Step};
use crate::runner::Runner;
use crate::state::{Phase, Setback, TranscriptEntry};

/// Whether the thread goes on to the task's next step.
#[derive(PartialEq)]
enum Flow {
    GoOn,
    Leave,
}

struct Job<'a> {
    runner: &'a Runner<'a>,
    id: TaskId,
    store: Store,
    git: Git,
    /// The project's folder in its worktree.
    folder: PathBuf,
    /// Whether it counts among the agents at work.
    has_agent: bool,
    /// Its conversation is sure to have the briefing.
    is_briefed: bool,
    /// From a claim, and not yet sent.
    briefing: Option<Briefing>,
    /// What its agent was told of the last request that was denied in this turn.
    refusal: Cell<Option<&'static str>>,
    /// It is worked out again when the store's version has moved.
    tenure: Cell<Option<(i64, Tenure)>>,
}

pub(crate) fn run(runner: &Runner, id: TaskId, has_agent: bool) {
    let attempt = || -> Result<()> {
        let mut job = Job::new(runner, id, has_agent)?;
        match job.run() {
            // Whoever moved the task meanwhile has had the last word.
            Err(_) if !matches!(job.fresh_tenure()?, Tenure::Own { .. } | Tenure::Free) => Ok(()),
            ended => ended,
        }
    };
    let broke = |_| Err(Problem::Other { detail: format!("The runner broke down on {id}.") });
    let ended = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(broke);
    runner.note(|state| {
        if let Err(problem) = ended {
            state.end(Phase::Failed, Some(problem));
        }
        state.queue.retain(|task| *task != id);
        state.active.remove(&id);
        state.shares.remove(&id);
        state.has_news = true;
    });
    runner.changed.notify_all();
}

impl<'a> Job<'a> {
    fn new(runner: &'a Runner<'a>, id: TaskId, has_agent: bool) -> Result<Self> {
        let git =
            runner.repository.worktree(&runner.worktree(runner.lock().record.job(id).worktree));
        Ok(Self {
            runner,
            id,
            store: Store::open_existing(&runner.runs.plan.data_folder)?,
            folder: runner.repository.project_in(&git.top),
            git,
            has_agent,
            is_briefed: false,
            briefing: None,
            refusal: Cell::default(),
            tenure: Cell::default(),
        })
    }

    fn run(&mut self) -> Result<()> {
        let mut flow = self.prepare()?;
        while flow == Flow::GoOn && self.may_go_on() {
            self.restore()?;
            flow = match self.record().step {
                Step::Work => self.work()?,
                Step::Land { is_approved } => self.land(is_approved)?,
                Step::Complete { commit, is_empty, landing } => {
                    self.complete(commit, is_empty, landing)?
                }
                Step::Review { .. } => Flow::Leave,
            };
        }
        // The person may edit the files while the task waits.
        self.restore()
    }

    /// Blank once it has landed, or was found held.
    fn record(&self) -> record::Job {
        self.runner.lock().record.jobs.get(&self.id).cloned().unwrap_or_default()
    }

    fn save<T>(&self, change: impl FnOnce(&mut record::Job) -> T) -> Result<T> {
        self.runner.save(|record| change(record.job(self.id)))
    }

    fn log(&self, entry: TranscriptEntry) {
        self.runner.log(self.id, entry);
    }

    fn handle(&self) -> Option<String> {
        self.record().agent.handle
    }

    fn tenure(&self) -> Result<Tenure> {
        let version = self.store.data_version()?;
        if let Some((_, tenure)) = self.tenure.get().filter(|(seen, _)| *seen == version) {
            return Ok(tenure);
        }
        let tenure = self.runner.claims.tenure(&self.store, self.id, self.handle().as_deref())?;
        self.tenure.set(Some((version, tenure)));
        Ok(tenure)
    }

    /// Its own writes do not move the version.
    fn fresh_tenure(&self) -> Result<Tenure> {
        self.tenure.take();
        self.tenure()
    }

    fn may_go_on(&self) -> bool {
        !self.runner.is_ending() && matches!(self.tenure(), Ok(Tenure::Own { .. }))
    }

    /// In a shared workflow, a teammate may turn out to have been first.
    fn claim(&mut self) -> Result<()> {
        let (claims, agent, started) = (&self.runner.claims, self.record().agent, Instant::now());
        let goes_on = agent.conversation.is_some();
        let claimed = claims.claim(
            &mut self.store,
            self.id,
            agent.handle.as_deref(),
            &self.folder,
            goes_on,
        )?;
        self.tenure.take();
        self.save(|job| (job.agent.handle, job.has_begun) = (Some(claimed.agent.clone()), true))?;
        if claimed.is_provisional
            && let Verdict::Unconfirmed(task, trouble) =
                confirm_claim(&mut self.store, &claims.caller, &claimed, started, started)?
        {
            let text = workflow_replies::claims::unconfirmed(task, &trouble);
            self.log(TranscriptEntry::Output { text, failed: true });
        }
        self.briefing = claimed.briefing;
        Ok(())
    }

    /// Keeps what the person has written for the agent's next turn. Returns whether it asks for one.
    fn hear_person(&mut self) -> Result<bool> {
        let Some(handle) = self.handle() else { return Ok(false) };
        let mut messages = self.runner.claims.messages(&mut self.store, &handle)?;
        messages.retain(|Delivery { message, .. }| {
            message.task.id == self.id
                && !matches!(message.kind, NoteKind::Hold | NoteKind::Released | NoteKind::Approved)
        });
        for Delivery { message, .. } in messages.iter().filter(|it| it.message.stands) {
            self.log(TranscriptEntry::Told { text: message.text.clone() });
        }
        if !messages.is_empty() {
            self.save(|job| job.words.extend(messages.iter().map(Delivery::to_string)))?;
        }
        Ok(!messages.is_empty())
    }

    /// `also` is saved in the same step.
    fn set_back(&self, setback: Setback, also: impl FnOnce(&mut record::Job)) -> Result<Flow> {
        self.runner.save(|record| {
            let job = record.job(self.id);
            job.step = Step::Work;
            job.setback = Some(prompts::to_agent(&setback));
            also(job);
            let task = record.task(self.id);
            (task.tries, task.setback) = (task.tries + 1, Some(setback.clone()));
        })?;
        self.log(TranscriptEntry::Setback { setback });
        Ok(Flow::GoOn)
    }
}
