//! Gets a task its worktree, with the project's set-up, and claims it.

use std::fs;
use std::sync::PoisonError;

use workflow_base::wording::end_of;
use workflow_core::evidence::is_build_file;
use workflow_core::run::Tenure;

use super::{Flow, Job};
use crate::git::short;
use crate::problem::{Problem, Result};
use crate::record::Step;
use crate::state::{HeldTask, Stage, TranscriptEntry};

const OUTPUT_CHARACTERS: usize = 2_000;

impl Job<'_> {
    pub(super) fn prepare(&mut self) -> Result<Flow> {
        let (runner, id) = (self.runner, self.id);
        if !self.git.is_checkout() {
            self.add_worktree()?;
        }
        let has_begun = self.record().has_begun;
        if !has_begun {
            self.reset_to(&runner.repository.tip()?)?;
            runner.runs.plan.forget_hand_in(id);
            if self.hold_if_code_is_missing()? {
                return Ok(Flow::Leave);
            }
        }
        let (tenure, worktree) = (self.tenure()?, self.git.top.display().to_string());
        let (base, had_failed) = {
            let record = &mut runner.lock().record;
            (record.base.clone(), record.job(id).has_waited && record.task(id).failure().is_some())
        };
        // The person may have committed what it needs. If that cannot be merged, the checks say again what is wrong.
        if had_failed && let Err(problem) = runner.repository.take_in(&base) {
            self.log(TranscriptEntry::Output { text: problem.to_string(), failed: true });
        }
        let job = self.record();
        let step = match (job.step.given(tenure), &job.step) {
            // An approval is of the files that were shown.
            (Step::Land { .. }, Step::Review { shown }) => Step::Land {
                is_approved: self.git.commit_of("HEAD")? == *shown && self.git.is_within(shown),
            },
            (step, _) => step,
        };
        runner.save(|record| {
            record.job(id).step = step;
            let has_waited = std::mem::take(&mut record.job(id).has_waited);
            let task = record.task(id);
            if !has_begun || has_waited {
                (task.tries, task.setback) = (0, None);
            }
            task.worktree = Some(worktree);
            task.reach(Stage::Preparing);
        })?;
        if !has_begun {
            self.set_up()?;
        }
        if !runner.is_ending() && (tenure == Tenure::Free || !has_begun) {
            // The briefing would count the person's words as told.
            self.hear_person()?;
            self.claim()?;
        }
        Ok(Flow::GoOn)
    }

    /// What is left of a broken one may be work, so that stays where it is.
    fn add_worktree(&mut self) -> Result<()> {
        let (runner, id, job) = (self.runner, self.id, self.record());
        let is_kept = job.has_begun && self.git.top.exists();
        let number = runner.save(|record| {
            record.worktrees.insert(job.worktree, Default::default());
            let number = if is_kept { runner.new_worktree(record) } else { job.worktree };
            record.worktrees.retain(|known, _| !is_kept || *known != job.worktree);
            let job = record.job(id);
            (job.worktree, job.has_begun, job.step, job.restore) =
                (number, false, Step::Work, None);
            (job.agent.conversation, job.setback) = (None, None);
            number
        })?;
        self.git = runner.repository.worktree(&runner.worktree(number));
        self.folder = runner.repository.project_in(&self.git.top);
        let _alone = runner.adding_worktree.lock().unwrap_or_else(PoisonError::into_inner);
        if self.git.top.exists() {
            runner.repository.remove_worktree(&self.git.top)?;
        }
        runner.repository.add_worktree(&self.git.top, &runner.repository.tip()?)
    }

    fn hold_if_code_is_missing(&self) -> Result<bool> {
        let (runner, plan) = (self.runner, &self.runner.runs.plan);
        // A project's folder may be in no commit yet.
        fs::create_dir_all(&self.folder)?;
        let missing = plan.missing_code(&self.store, self.id, Some(&self.folder))?;
        let lacks = Vec::from_iter(missing.iter().map(|it| it.task_id));
        let mut commands = Vec::new();
        if !lacks.is_empty() {
            let at_home = plan.missing_code(&self.store, self.id, None)?;
            commands.extend(
                at_home
                    .into_iter()
                    .filter(|it| lacks.contains(&it.task_id))
                    .filter_map(|it| it.command),
            );
            commands.dedup();
        }
        runner.save(|record| {
            let (name, branch) = (record.job(self.id).name.clone(), short(&record.base));
            record.run.held.retain(|it| it.task_id != self.id);
            let is_held = !lacks.is_empty();
            if is_held {
                record.run.held.push(HeldTask { task_id: self.id, name, lacks, branch, commands });
                record.run.held.sort_by_key(|it| it.task_id);
                record.forget(self.id);
            }
            is_held
        })
    }

    /// For a worktree that holds only a commit. It is done again once the build files or the command have changed.
    pub(super) fn set_up(&self) -> Result<()> {
        let (runner, number, head) =
            (self.runner, self.record().worktree, self.git.commit_of("HEAD")?);
        let last = runner.lock().record.worktrees.entry(number).or_default().set_up.clone();
        let commands = runner.set_up.commands()?;
        match &last {
            None => self.copy_included(number)?,
            Some(_) if commands.is_empty() => return Ok(()),
            Some((_, last)) if *last != commands => {}
            Some((last, _))
                if self.git.changed_between(last, &head)?.iter().any(|it| is_build_file(it)) => {}
            Some(_) => return Ok(()),
        }
        let runs = runner.set_up.run_in(&self.folder, &runner.marker, &|| runner.is_ending())?;
        if runner.is_ending() {
            return Ok(());
        }
        if let Some(failed) = runs.iter().find(|run| !run.verdict.passed) {
            let (command, output) =
                (failed.command.clone(), end_of(&failed.output, OUTPUT_CHARACTERS));
            return Err(Problem::SetUpFailed { command, output });
        }
        if !runs.is_empty() {
            let paths = self.git.untracked()?;
            if !paths.is_empty() {
                return Err(Problem::SetUpNotIgnored { paths });
            }
            // It may have rewritten a lock file.
            self.reset_to(&head)?;
        }
        runner.save(|record| {
            record.worktrees.entry(number).or_default().set_up = Some((head, commands))
        })
    }

    fn copy_included(&self, number: u32) -> Result<()> {
        let repository = &self.runner.repository;
        let mut included = repository.included_files()?;
        included.retain(|path| repository.top.join(path).is_file());
        self.runner.save(|record| {
            record.worktrees.entry(number).or_default().included.clone_from(&included)
        })?;
        for (from, to) in
            included.iter().map(|path| (repository.top.join(path), self.git.top.join(path)))
        {
            to.parent().map_or(Ok(()), fs::create_dir_all)?;
            let _ = fs::remove_file(&to);
            fs::copy(from, to)?;
        }
        Ok(())
    }

    pub(super) fn reset_to(&self, commit: &str) -> Result<()> {
        self.git.restore(commit, &self.runner.repository.reference())
    }

    pub(super) fn restore(&self) -> Result<()> {
        let Some(commit) = self.record().restore else { return Ok(()) };
        self.reset_to(&commit)?;
        self.save(|job| job.restore = None)
    }
}
