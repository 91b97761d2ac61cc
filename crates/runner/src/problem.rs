//! What keeps a run from starting, going on or being merged.

use serde::{Deserialize, Serialize};
use workflow_agents::Unready;
use workflow_base::wording::list;
use workflow_core::{Code, Error};

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename = "RunProblem", tag = "kind", rename_all = "snake_case")]
pub enum Problem {
    #[error("The workflow has no project folder on this machine. Link it to one first.")]
    NoProject,
    #[error("{folder} is in no git repository with a commit. Run `git init` there, and commit.")]
    NoRepository { folder: String },
    #[error("A run needs git 2.38 or later, and this is {version}. Upgrade it.")]
    OldGit { version: String },
    #[error("Git does not know who you are. Set `user.name` and `user.email` with `git config`.")]
    NoIdentity,
    #[error("The workflow is archived. Bring it back first.")]
    Archived,
    #[error("No task is left to run.")]
    NothingToRun,
    #[error("The workflow is being run already.")]
    AlreadyRunning,
    #[error("The workflow is not being run.")]
    NotRunning,
    #[error("From 1 to {most} agents can work at once.")]
    BadAgentCount { most: u32 },
    #[error("The budget must be more than the ${spent_usd:.2} that the run has spent. Raise it.")]
    BudgetSpent { spent_usd: f64 },
    #[error("{agent} {why}")]
    Agent { agent: String, why: Unready },
    #[error("The set-up command failed. Mend it, then run again.\n$ {command}\n{output}")]
    SetUpFailed { command: String, output: String },
    #[error("The set-up command made {}, which git does not ignore, so every task would commit it. \
             Ignore it in .git/info/exclude, then run again.", list(paths))]
    SetUpNotIgnored { paths: Vec<String> },
    #[error("{branch} is checked out in {folder}, so nothing can land on it. Switch that to another branch.")]
    BranchCheckedOut { branch: String, folder: String },
    #[error("Nothing has landed that your branch lacks.")]
    NothingToMerge,
    #[error("Your branch and {branch} conflict in {}. Nothing was changed. Run `git merge {branch}`, and \
             settle them.", list(paths))]
    MergeConflict { branch: String, paths: Vec<String> },
    #[error("The run needs code from {from}, which conflicts with {branch} in {}. Check out {branch}, merge \
             {from} into it, and switch back.", list(paths))]
    IntakeConflict { branch: String, from: String, paths: Vec<String> },
    #[error("Merging would overwrite uncommitted work, so nothing was changed. Commit or stash it first. \
             Git said: {detail}")]
    Uncommitted { detail: String },
    #[error("A pull request needs GitHub's `gh`, which is not on the PATH. Install it and run `gh auth login`.")]
    NoGh,
    #[error("No pull request was opened: {detail}")]
    PullRequestFailed { detail: String },
    #[error("Git failed: {detail}.")]
    Git { detail: String },
    /// The store's or the disk's own words.
    #[error("{detail}")]
    Other { detail: String },
}

impl From<workflow_git::Error> for Problem {
    fn from(error: workflow_git::Error) -> Self {
        Self::Git { detail: error.to_string() }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::Other { detail: format!("The run's files cannot be used: {error}.") }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::Other { detail: error.to_string() }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let code = match problem {
            Problem::BadAgentCount { .. } | Problem::BudgetSpent { .. } => Code::InvalidArgument,
            Problem::NoProject | Problem::NotRunning | Problem::NoGh => Code::NotFound,
            _ => Code::Conflict,
        };
        Self::new(code, problem.to_string())
    }
}
