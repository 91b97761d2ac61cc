//! One of a run's worktrees. It is on no branch, and its work is one commit on top of the run's.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{Git, Repository, fields};
use crate::problem::{Problem, Result};

/// What the reflog says of a commit, by which evidence tells a task's own from those that landed.
const MADE: &str = "commit (merge)";
const BROUGHT_IN: &str = "reset";

impl Repository {
    pub(crate) fn worktree(&self, top: &Path) -> Git {
        Git { top: top.to_owned(), marker: self.marker.clone() }
    }

    /// It has no files yet. Git races if two are added at once.
    pub(crate) fn add_worktree(&self, top: &Path, commit: &str) -> Result<()> {
        let folder = top.to_string_lossy();
        self.run(&["worktree", "add", "-f", "-f", "--detach", "--no-checkout", &folder, commit])
            .map(drop)
    }

    pub(crate) fn remove_worktree(&self, top: &Path) -> Result<()> {
        if top.exists() {
            fs::remove_dir_all(top)?;
        }
        // It may never have been added.
        let _ = self.run(&["worktree", "remove", "-f", "-f", &top.to_string_lossy()]);
        Ok(())
    }
}

impl Git {
    pub(crate) fn is_checkout(&self) -> bool {
        self.top.join(".git").exists() && self.commit_of("HEAD").is_ok()
    }

    /// For the run's own files, once no git of an earlier runner is left.
    pub(crate) fn remove_stale_lock(&self, name: &str) {
        if let Ok(file) = self.run(&["rev-parse", "--path-format=absolute", "--git-path", name]) {
            let _ = fs::remove_file(file);
        }
    }

    /// Leaves only ignored files beside those of `commit`.
    pub(crate) fn restore(&self, commit: &str, branch: &str) -> Result<()> {
        self.run(&["read-tree", "-u", "--reset", commit])?;
        self.move_head(commit, if self.is_ancestor(commit, branch) { BROUGHT_IN } else { MADE })?;
        self.run(&["clean", "-ffdq"]).map(drop)
    }

    fn move_head(&self, commit: &str, why: &str) -> Result<()> {
        self.run(&["update-ref", "--no-deref", "-m", why, "HEAD", commit]).map(drop)
    }

    /// Makes all its work one commit, on the last of the branch that it has. Returns both.
    pub(crate) fn seal(
        &self,
        branch: &str,
        message: &str,
        never: &[String],
    ) -> Result<(String, String)> {
        let base = self.run(&["merge-base", "HEAD", branch])?;
        let added = self.attempt(&[], &["add", "--all"], "")?.checked()?;
        // Only its commit's id would land, and its files be removed with the worktree.
        if added.message.contains("embedded git repository") {
            self.run(&["reset", "--quiet"])?;
            return Err(Problem::Git {
                detail: format!("{}. Remove its .git folder", added.message),
            });
        }
        if !never.is_empty() {
            let reset = [
                "--literal-pathspecs",
                "reset",
                "-q",
                &base,
                "--pathspec-from-file=-",
                "--pathspec-file-nul",
            ];
            self.feed(&reset, &never.join("\0"))?;
        }
        let commit = self.commit(&self.run(&["write-tree"])?, &[&base], message)?;
        // An agent may have left a merge of its own half done.
        self.run(&["merge", "--quit"])?;
        self.move_head(&commit, MADE).map(|()| (base, commit))
    }

    pub(crate) fn changed_between(&self, from: &str, to: &str) -> Result<Vec<String>> {
        Ok(fields(&self.run(&["diff-tree", "-r", "-z", "--name-only", from, to])?).collect())
    }

    /// A folder stands for all that is in it.
    pub(crate) fn untracked(&self) -> Result<Vec<String>> {
        let others = [
            "ls-files",
            "-z",
            "--others",
            "--exclude-standard",
            "--directory",
            "--no-empty-directory",
        ];
        Ok(fields(&self.run(&others)?).collect())
    }

    pub(crate) fn was_edited_within(&self, time: Duration) -> bool {
        let dirty = self.run(&["ls-files", "-z", "--modified", "--others", "--exclude-standard"]);
        let age = |path: String| {
            self.top.join(path).symlink_metadata().ok()?.modified().ok()?.elapsed().ok()
        };
        fields(&dirty.unwrap_or_default()).filter_map(age).any(|age| age < time)
    }

    /// Whether all that is in it is proved to be in `commit`.
    pub(crate) fn is_within(&self, commit: &str) -> bool {
        let status = self.run(&["status", "--porcelain", "--untracked-files=normal"]);
        status.is_ok_and(|it| it.is_empty()) && self.is_ancestor("HEAD", commit)
    }

    pub(crate) fn subjects_touching(
        &self,
        from: &str,
        to: &str,
        paths: &[String],
    ) -> Result<String> {
        let wanted = format!("{from}..{to}\n--\n{}\n", paths.join("\n"));
        self.feed(
            &[
                "--literal-pathspecs",
                "log",
                "--stdin",
                "--no-show-signature",
                "-n10",
                "--format=%s",
            ],
            &wanted,
        )
    }

    /// Those of `paths` that still have a marker of a merge with `branch`.
    pub(crate) fn with_markers(&self, paths: &[String], branch: &str) -> Vec<String> {
        let markers = ["<<<<<<< HEAD".to_owned(), format!(">>>>>>> {branch}")];
        let is_marker = |line: &[u8]| markers.iter().any(|it| line.starts_with(it.as_bytes()));
        let has_marker = |path: &&String| {
            fs::read(self.top.join(path))
                .is_ok_and(|it| it.split(|byte| *byte == b'\n').any(is_marker))
        };
        paths.iter().filter(has_marker).cloned().collect()
    }
}
