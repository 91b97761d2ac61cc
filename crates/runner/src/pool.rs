//! Gives tasks their worktrees, and takes those back.

use workflow_base::{Timestamp, private};
use workflow_core::Store;
use workflow_core::model::TaskId;
use workflow_core::run::{ReadyTask, Tenure};

use crate::problem::Result;
use crate::record::{Job, Record, Step};
use crate::runner::Runner;
use crate::state::{Phase, Run};

impl Runner<'_> {
    pub(crate) fn open(&self) -> Result<()> {
        private::create_folder(&self.runs.worktrees_folder())?;
        let numbers = Vec::from_iter(self.lock().record.worktrees.keys().copied());
        for git in numbers.into_iter().map(|it| self.repository.worktree(&self.worktree(it))) {
            ["index.lock", "HEAD.lock"]
                .iter()
                .filter(|_| git.is_checkout())
                .for_each(|it| git.remove_stale_lock(it));
        }
        if self.repository.open_branch()? {
            self.lock().record.base = self.repository.head()?;
        }
        Ok(())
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
    pub(crate) fn begin(&self, tasks: &[ReadyTask]) -> Result<()> {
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
    pub(crate) fn park(&self, task: TaskId, job: &Job, tenure: Tenure) -> Result<()> {
        if !job.has_begun {
            return self.save(|record| record.forget(task));
        }
        match (tenure, &job.step) {
            (Tenure::Completed, Step::Complete { commit, is_empty, .. })
                if self.repository.is_ancestor(commit, &self.repository.reference()) =>
            {
                return self.note_landed(task, (!is_empty).then_some(commit));
            }
            (Tenure::InReview, Step::Review { .. }) => {}
            // It was put there by hand, or just before a crash.
            (Tenure::InReview, _) => {
                let shown =
                    self.repository.worktree(&self.worktree(job.worktree)).commit_of("HEAD");
                self.save(|it| {
                    it.job(task).step = Step::Review { shown: shown.unwrap_or_default() }
                })?;
            }
            _ => {}
        }
        let stage = self.lock().record.task(task).stage_while_idle(tenure);
        self.lock().record.job(task).has_waited |=
            matches!(tenure, Tenure::Asking | Tenure::OnHold | Tenure::InReview);
        self.reach(task, stage);
        Ok(())
    }

    /// Removes each worktree that is proved to hold nothing but what has landed.
    pub(crate) fn tidy(&self, store: &Store) -> Result<Run> {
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
