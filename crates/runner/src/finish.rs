//! The end of a run: its whole diff, its report, and a merge or a pull request.

use std::process::Stdio;

use serde::Serialize;
use workflow_base::platform::command_without_window;
use workflow_base::private;
use workflow_core::evidence::FileDiff;
use workflow_core::model::ChangeCount;
use workflow_core::{Caller, Store, report};

use crate::git::{Repository, short};
use crate::machine::Machine;
use crate::problem::{Problem, Result};
use crate::runs::Runs;
use crate::state::{Phase, Stage};

/// GitHub takes 65,536 characters.
const REPORT_TOKENS: usize = 8_000;

/// What the run's branch has, and the person's lacks.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct RunChanges {
    pub files: Vec<FileDiff>,
    pub total: ChangeCount,
    pub commits: u32,
    pub into: String,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Merged {
    pub into: String,
    pub commit: String,
    /// False if the person's branch had moved on, so that no check has seen the two together.
    pub is_checked: bool,
}

impl Repository {
    /// The person's commit, and the run's.
    fn to_merge(&self) -> Result<(String, String)> {
        let (head, tip) = (self.commit_of("HEAD")?, self.tip().or(Err(Problem::NothingToMerge))?);
        if self.has_all_of(&head, &tip)? { Err(Problem::NothingToMerge) } else { Ok((head, tip)) }
    }
}

impl Runs {
    pub fn has_work_to_merge(&self) -> bool {
        self.current().is_some() && self.repository().and_then(|it| it.to_merge()).is_ok()
    }

    pub fn changes(&self, store: &Store) -> Result<RunChanges> {
        let repository = self.repository()?;
        let (head, tip) = repository.to_merge()?;
        let base = repository.run(&["merge-base", &head, &tip])?;
        let unread = || Problem::Git { detail: "it cannot compare the two branches".to_owned() };
        let files = self.plan.diff(store, &base, &tip)?.ok_or_else(unread)?;
        let sum = |count: fn(&FileDiff) -> u32| files.iter().map(count).sum();
        Ok(RunChanges {
            total: ChangeCount {
                files: sum(|_| 1),
                added: sum(|it| it.change.added),
                removed: sum(|it| it.change.removed),
            },
            commits: repository
                .run(&["rev-list", "--count", &format!("{head}..{tip}")])?
                .parse()
                .unwrap_or_default(),
            into: short(&repository.head()?),
            files,
        })
    }

    pub fn report(&self, store: &Store) -> Result<String> {
        let mut report = report::report(store, &Caller::person(None), Some(self.workflow_id()))?;
        // It goes with the very merge that brings them in.
        (report.unmerged, report.unmerged_count) = Default::default();
        let usage = self.current().map(|run| run.usage).unwrap_or_default();
        let markdown = workflow_exchange::report::markdown(&report, REPORT_TOKENS);
        Ok(format!(
            "{}\n\n---\n\n`{}`{}\n",
            markdown.trim_end(),
            self.branch(),
            usage.figures(" · ")
        ))
    }

    /// Into the branch that the person is on. It happens whole or not at all.
    pub fn merge(&self, store: &Store) -> Result<Merged> {
        let (repository, branch) = (self.repository()?, self.branch());
        let (head, tip) = repository.to_merge()?;
        let message = format!(
            "Merge {branch}: {}",
            workflow_base::wording::one_line(&self.plan.remainder(store)?.name, 60)
        );
        let commit = repository
            .join(&head, &tip, &message)?
            .map_err(|paths| Problem::MergeConflict { branch, paths })?;
        repository.fast_forward(&commit)?;
        self.close(&repository, &tip)?;
        Ok(Merged { into: short(&repository.head()?), is_checked: commit == tip, commit })
    }

    /// Removes the branch, unless more is to land on it.
    fn close(&self, repository: &Repository, tip: &str) -> Result<()> {
        let Ok(_lock) = self.lock() else { return Ok(()) };
        let Some(mut record) = self.record() else { return Ok(()) };
        let is_over =
            record.run.tasks.iter().all(|it| matches!(it.stage, Stage::Landed | Stage::Dropped));
        if is_over && repository.refuse_if_checked_out().is_ok() {
            repository.run(&["update-ref", "-d", &repository.reference(), tip])?;
            record.run.phase = Phase::Merged;
            self.save(&record)?;
        }
        Ok(())
    }

    /// Pushes the branch, and has the person's `gh` open one with the report. Returns its address.
    pub fn open_pull_request(&self, store: &Store, machine: &Machine) -> Result<String> {
        let repository = self.repository()?;
        repository.to_merge()?;
        let gh =
            which::which_in_global("gh", Some(&machine.path)).ok().and_then(|mut it| it.next());
        let mut command = command_without_window(gh.ok_or(Problem::NoGh)?);
        let (base, body) = (
            self.record().map_or_else(|| repository.head(), |it| Ok(it.base))?,
            self.file("report.md"),
        );
        self.create_folders()?;
        private::replace(&body, &self.report(store)?)?;
        repository.push(&base)?;
        let title = workflow_base::wording::one_line(&self.plan.remainder(store)?.name, 200);
        command.args([
            "pr",
            "create",
            &format!("--head={}", self.branch()),
            &format!("--title={title}"),
        ]);
        command.args(base.strip_prefix("refs/heads/").map(|branch| format!("--base={branch}")));
        command
            .arg("--body-file")
            .arg(&body)
            .current_dir(&repository.top)
            .env("PATH", &machine.path);
        let output = command.stdin(Stdio::null()).output()?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        match output.status.success() {
            true => Ok(text(&output.stdout).lines().last().unwrap_or_default().to_owned()),
            false => Err(Problem::PullRequestFailed { detail: text(&output.stderr) }),
        }
    }
}
