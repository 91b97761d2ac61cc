//! The person's repository, and the run's branch in it.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use workflow_core::project::ProjectFolder;

use super::{Git, fields};
use crate::problem::{Problem, Result};
use crate::runs::Runs;

/// The first with `merge-tree --write-tree`.
const OLDEST_GIT: [u32; 2] = [2, 38];
const INCLUDE_FILE: &str = ".worktreeinclude";

pub(crate) struct Repository {
    /// In the person's own checkout.
    pub git: Git,
    pub project: ProjectFolder,
    pub branch: String,
}

impl Deref for Repository {
    type Target = Git;

    fn deref(&self) -> &Git {
        &self.git
    }
}

impl Runs {
    pub(crate) fn repository(&self) -> Result<Repository> {
        let project = self.plan.folder.clone().ok_or(Problem::NoProject)?;
        let none = || Problem::NoRepository { folder: project.root().display().to_string() };
        let git = Git { top: project.checkout().ok_or_else(none)?.to_owned(), marker: None };
        let version = git.run(&["version"])?.trim_start_matches("git version ").to_owned();
        if Vec::from_iter(version.split('.').map_while(|it| it.parse::<u32>().ok()))[..]
            < OLDEST_GIT[..]
        {
            return Err(Problem::OldGit { version });
        }
        git.commit_of("HEAD").map_err(|_| none())?;
        Ok(Repository { git, project, branch: self.branch() })
    }
}

/// As a person writes a branch or a commit.
pub(crate) fn short(reference: &str) -> String {
    reference.strip_prefix("refs/heads/").map_or_else(|| format!("{reference:.12}"), str::to_owned)
}

impl Repository {
    pub(crate) fn reference(&self) -> String {
        format!("refs/heads/{}", self.branch)
    }

    pub(crate) fn tip(&self) -> Result<String> {
        self.commit_of(&self.reference())
    }

    /// The person's branch, or else their commit.
    pub(crate) fn head(&self) -> Result<String> {
        self.run(&["symbolic-ref", "HEAD"]).or_else(|_| self.commit_of("HEAD"))
    }

    pub(crate) fn require_identity(&self) -> Result<()> {
        self.run(&["var", "GIT_COMMITTER_IDENT"]).map(drop).or(Err(Problem::NoIdentity))
    }

    pub(crate) fn count_uncommitted(&self) -> Result<u32> {
        let listed =
            self.run(&["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames"])?;
        Ok(fields(&listed).count() as u32)
    }

    /// Moving it would leave that checkout's files behind.
    pub(crate) fn refuse_if_checked_out(&self) -> Result<()> {
        let folder = self.run(&["for-each-ref", "--format=%(worktreepath)", &self.reference()])?;
        match folder.is_empty() {
            true => Ok(()),
            false => Err(Problem::BranchCheckedOut { branch: self.branch.clone(), folder }),
        }
    }

    /// Returns false if it was no longer at `from`. An empty one says that it must not exist.
    pub(crate) fn advance(&self, from: &str, to: &str) -> Result<bool> {
        match self.run(&["update-ref", "-m", "run", &self.reference(), to, from]) {
            Err(_) if self.tip().unwrap_or_default() != from => Ok(false),
            moved => moved.map(|_| true),
        }
    }

    /// Whether `head` has all that `tip` does, even by a squash or a rebase.
    pub(crate) fn has_all_of(&self, head: &str, tip: &str) -> Result<bool> {
        if self.is_ancestor(tip, head) {
            return Ok(true);
        }
        let merged = self.merge_trees(head, tip)?;
        Ok(merged.is_clean && merged.tree == self.tree_of(head)?)
    }

    /// Makes the branch. One that has nothing of its own starts again from the person's commit, and
    /// this is then true.
    pub(crate) fn open_branch(&self) -> Result<bool> {
        self.remove_stale_lock(&format!("{}.lock", self.reference()));
        let (head, tip) = (self.commit_of("HEAD")?, self.tip().unwrap_or_default());
        Ok((tip.is_empty() || self.has_all_of(&head, &tip)?) && self.advance(&tip, &head)?)
    }

    /// Merges the person's new commits into the branch.
    pub(crate) fn take_in(&self, base: &str) -> Result<()> {
        let (Ok(theirs), tip) = (self.commit_of(base), self.tip()?) else { return Ok(()) };
        if self.is_ancestor(&theirs, &tip) {
            return Ok(());
        }
        self.refuse_if_checked_out()?;
        let (branch, from) = (self.branch.clone(), short(base));
        match self.join(&tip, &theirs, &format!("Merge {from} into {branch}"))? {
            Ok(commit) => self.advance(&tip, &commit).map(drop),
            Err(paths) => Err(Problem::IntakeConflict { branch, from, paths }),
        }
    }

    /// A commit that has both, or else the files in which they conflict.
    pub(crate) fn join(
        &self,
        ours: &str,
        theirs: &str,
        message: &str,
    ) -> Result<Result<String, Vec<String>>> {
        if self.is_ancestor(ours, theirs) {
            return Ok(Ok(theirs.to_owned()));
        }
        let merged = self.merge_trees(ours, theirs)?;
        match merged.is_clean {
            true => self.commit(&merged.tree, &[ours, theirs], message).map(Ok),
            false => Ok(Err(merged.conflicts)),
        }
    }

    /// It changes nothing if an uncommitted or ignored file is in the way.
    pub(crate) fn fast_forward(&self, commit: &str) -> Result<()> {
        let merge =
            ["merge", "--ff-only", "--no-overwrite-ignore", "--no-verify-signatures", commit];
        let output = self.attempt(&[], &merge, "")?;
        match output.message {
            _ if output.succeeded => Ok(()),
            detail if detail.contains("overwritten") => {
                let facts = detail.split(". Please").next().unwrap_or_default();
                Err(Problem::Uncommitted { detail: facts.replace(":.", ":") })
            }
            detail => Err(Problem::Git { detail }),
        }
    }

    /// With the person's own hooks, which may upload large files or look for secrets.
    pub(crate) fn push(&self, base: &str) -> Result<()> {
        let remote = self.run(&["config", &format!("branch.{}.remote", short(base))]);
        let remote = remote.ok().filter(|it| it != ".").unwrap_or_else(|| "origin".to_owned());
        let set = self.run(&["config", "--show-scope", "--get-all", "core.hooksPath"])?;
        let own = set.lines().filter_map(|it| it.split_once('\t')).rfind(|it| it.0 != "command");
        let usual =
            self.run(&["rev-parse", "--path-format=absolute", "--git-common-dir"])? + "/hooks";
        let hooks = format!("core.hooksPath={}", own.map_or(usual.as_str(), |it| it.1));
        self.run(&["-c", &hooks, "push", "--set-upstream", "--", &remote, &self.reference()])
            .map(drop)
    }

    /// The ignored files that `.worktreeinclude` names.
    pub(crate) fn included_files(&self) -> Result<Vec<String>> {
        if !self.top.join(INCLUDE_FILE).is_file() {
            return Ok(Vec::new());
        }
        let named = self.run(&["ls-files", "-z", "--others", "--ignored", "-X", INCLUDE_FILE])?;
        let ignored = self.attempt(&[], &["check-ignore", "-z", "--stdin"], &named)?.text()?;
        Ok(fields(&ignored).collect())
    }

    /// The project's folder in another checkout.
    pub(crate) fn project_in(&self, top: &Path) -> PathBuf {
        let inside = self.project.root().strip_prefix(&self.top).into_iter().flatten();
        top.iter().chain(inside).collect()
    }
}
