//! The merge queue: one task at a time is merged with the run's branch, checked, and put on it.

use workflow_core::evidence::output_of_failed;
use workflow_core::model::{CheckRun, CheckVerdict, Landing, Status, TaskId};
use workflow_core::run::Tenure;

use super::{Flow, Job};
use crate::problem::{Problem, Result};
use crate::prompts;
use crate::record::Step;
use crate::runner::{Runner, TICK};
use crate::state::{Setback, Stage};

/// What has passed the checks.
struct Candidate {
    tip: String,
    commit: String,
    checks: Vec<CheckRun>,
}

fn failed_of(checks: &[CheckRun]) -> Vec<String> {
    checks.iter().filter(|it| !it.verdict.passed).map(|it| it.verdict.name.clone()).collect()
}

impl Job<'_> {
    pub(super) fn land(&mut self, is_approved: bool) -> Result<Flow> {
        let (runner, id, job) = (self.runner, self.id, self.record());
        let paths = self.git.with_markers(&job.conflicted, &runner.repository.reference());
        if !paths.is_empty() {
            let detail = "Git's markers are still there.".to_owned();
            return self.set_back(Setback::Conflict { paths, detail }, |_| ());
        }
        let message =
            prompts::commit_message(runner.runs.workflow_id(), id, &job.name, &job.summary);
        let included =
            runner.lock().record.worktrees.entry(job.worktree).or_default().included.clone();
        let (base, work) = match self.git.seal(&runner.repository.reference(), &message, &included)
        {
            Ok(sealed) => sealed,
            // What git cannot commit is for the agent to put right.
            Err(problem) => {
                return self.set_back(Setback::AgentFailed { output: problem.to_string() }, |_| ());
            }
        };
        runner.lock().queue.push(id);
        runner.reach(id, Stage::Queued);
        while self.may_go_on() && !runner.wait_until(|state| state.queue.first() == Some(&id)) {}
        let flow = match self.check(&base, &work, &message)? {
            Some(candidate) => self.put_on_branch(candidate, is_approved)?,
            None => Flow::GoOn,
        };
        runner.lock().queue.retain(|task| *task != id);
        runner.changed.notify_all();
        Ok(flow)
    }

    /// `None` if it was sent back or interrupted.
    fn check(&self, base: &str, work: &str, message: &str) -> Result<Option<Candidate>> {
        let (runner, git) = (self.runner, &self.git);
        if !self.may_go_on() {
            return Ok(None);
        }
        runner.reach(self.id, Stage::Checking);
        let (tip, mut commit) = (runner.repository.tip()?, work.to_owned());
        if tip != base {
            // By their names, which label the markers.
            let merged = git.merge_trees("HEAD", &runner.repository.reference())?;
            if runner.repository.tip()? != tip {
                return Ok(None);
            }
            commit = git.commit(&merged.tree, &[&tip], message)?;
            if !merged.is_clean {
                let landed = git.subjects_touching(base, &tip, &merged.conflicts)?;
                let (paths, detail) =
                    (merged.conflicts, format!("{}Landed there:\n{landed}", merged.messages));
                let setback = Setback::Conflict { paths: paths.clone(), detail };
                self.set_back(setback, |job| {
                    (job.conflicted, job.restore) = (paths, Some(commit))
                })?;
                return Ok(None);
            }
        }
        // Whatever the checks leave behind is no part of the work.
        self.save(|job| job.restore = Some(commit.clone()))?;
        self.reset_to(&commit)?;
        // What has changed nothing is only reported, as outside a run.
        if git.tree_of(&commit)? == git.tree_of(&tip)? {
            return Ok(Some(Candidate { commit: tip.clone(), tip, checks: Vec::new() }));
        }
        let checks = self.run_checks()?;
        let (names, output) = (failed_of(&checks), output_of_failed(&checks));
        if names.is_empty() {
            return Ok(self.may_go_on().then_some(Candidate { tip, commit, checks }));
        }
        let was_failing = self.may_go_on() && self.fails_already(&tip, &names)?;
        if self.may_go_on() {
            self.set_back(Setback::CheckFailed { names, output, was_failing }, |_| ())?;
        }
        Ok(None)
    }

    /// A set-up that fails now counts as a check, since it has worked before.
    fn run_checks(&self) -> Result<Vec<CheckRun>> {
        let runner = self.runner;
        match self.set_up() {
            Err(problem @ (Problem::SetUpFailed { .. } | Problem::SetUpNotIgnored { .. })) => {
                let verdict = CheckVerdict {
                    name: "set-up".to_owned(),
                    passed: false,
                    milliseconds: 0,
                    timed_out: false,
                };
                Ok(vec![CheckRun {
                    verdict,
                    command: runner.set_up.commands()?.concat(),
                    output: problem.to_string(),
                }])
            }
            done => done.and_then(|()| {
                Ok(runner.checks.run_in(&self.folder, &runner.marker, &|| !self.may_go_on())?)
            }),
        }
    }

    /// Only a commit that no check has seen can: the one that the run began from, or one that it took in.
    fn fails_already(&self, tip: &str, names: &[String]) -> Result<bool> {
        if self.runner.lock().passed.as_deref() == Some(tip) {
            return Ok(false);
        }
        self.reset_to(tip)?;
        let failing = failed_of(&self.run_checks()?);
        if failing.is_empty() {
            self.runner.lock().passed = Some(tip.to_owned());
        }
        Ok(names.iter().all(|name| failing.contains(name)))
    }

    fn put_on_branch(
        &mut self,
        Candidate { tip, commit, checks }: Candidate,
        was_approved: bool,
    ) -> Result<Flow> {
        let (repository, is_empty) = (&self.runner.repository, commit == tip);
        self.save(|job| job.restore = Some(commit.clone()))?;
        self.wait_for_branch()?;
        if self.hear_person()? {
            return self.save(|job| job.step = Step::Work).map(|()| Flow::GoOn);
        }
        let Tenure::Own { needs_review, is_approved } = self.tenure()? else {
            return Ok(Flow::Leave);
        };
        let (is_approved, mut landing) =
            (is_approved && was_approved, Landing { checks, ..Landing::default() });
        if self.runner.is_ending() {
            return Ok(Flow::Leave);
        }
        if needs_review && !is_approved {
            return self.hand_in(landing).map(|_| Flow::Leave);
        }
        (landing.branch, landing.is_approved) = (Some(repository.branch.clone()), is_approved);
        self.save(|job| job.step = Step::Complete { commit: commit.clone(), is_empty, landing })?;
        if !is_empty {
            self.runner.lock().passed = Some(commit.clone());
        }
        // If the branch has moved meanwhile, the next step finds that it has not landed.
        repository.advance(&tip, &commit).map(|_| Flow::GoOn)
    }

    fn wait_for_branch(&self) -> Result<()> {
        let (runner, mut has_waited) = (self.runner, false);
        while let Err(problem) = runner.repository.refuse_if_checked_out() {
            if !runner.waits || !matches!(problem, Problem::BranchCheckedOut { .. }) {
                return Err(problem);
            }
            if !self.may_go_on() {
                break;
            }
            if !std::mem::replace(&mut has_waited, true) {
                runner.note(|state| state.record.run.problem = Some(problem));
            }
            std::thread::sleep(10 * TICK);
        }
        if has_waited && !runner.is_ending() {
            runner.note(|state| state.record.run.problem = None);
        }
        Ok(())
    }

    pub(super) fn complete(
        &mut self,
        commit: String,
        is_empty: bool,
        landing: Landing,
    ) -> Result<Flow> {
        let repository = &self.runner.repository;
        if !repository.is_ancestor(&commit, &repository.reference()) {
            return self
                .save(|job| job.step = Step::Land { is_approved: landing.is_approved })
                .map(|()| Flow::GoOn);
        }
        if self.hand_in(landing)? == Status::Completed {
            self.runner.note_landed(self.id, (!is_empty).then_some(&commit))?;
        }
        Ok(Flow::Leave)
    }

    fn hand_in(&mut self, landing: Landing) -> Result<Status> {
        self.restore()?;
        let (job, claims) = (self.record(), &self.runner.claims);
        let handle = job.agent.handle.unwrap_or_default();
        let status = claims.complete(&mut self.store, self.id, &handle, &job.said, landing)?;
        if status == Status::Review {
            let shown = self.git.commit_of("HEAD")?;
            self.save(|job| (job.step, job.said) = (Step::Review { shown }, Default::default()))?;
        }
        Ok(status)
    }
}

impl Runner<'_> {
    /// Frees its worktree, and its conversation for another task of its group.
    pub(crate) fn note_landed(&self, task: TaskId, commit: Option<&String>) -> Result<()> {
        self.reach(task, Stage::Landed);
        self.save(|record| {
            let mut job = record.job(task).clone();
            job.agent.tasks_landed += 1;
            let group = job.group.filter(|_| job.agent.has_room());
            record.worktrees.entry(job.worktree).or_default().idle = group.zip(Some(job.agent));
            record.task(task).commit = commit.cloned();
            record.forget(task);
        })
    }
}
