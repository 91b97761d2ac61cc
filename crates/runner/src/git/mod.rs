//! What a run does in git. No text of a plan is ever an argument: a message goes in as input.

mod repository;
mod worktree;

use std::path::PathBuf;

use workflow_git::Output;

pub(crate) use self::repository::*;
use crate::problem::Result;

const SETTINGS: [&str; 4] = [
    // Evidence reads the reflog.
    "core.logAllRefUpdates=true",
    // Work is on the disk before the plan says that it has landed.
    "core.fsync=committed,reference",
    "merge.autoStash=false",
    "submodule.recurse=false",
];

/// Git in one checkout.
#[derive(Debug, Clone)]
pub(crate) struct Git {
    pub top: PathBuf,
    /// On its processes.
    pub marker: Option<String>,
}

/// The files of two commits together. Where they conflict, `tree` has git's markers.
pub(crate) struct MergedTree {
    pub tree: String,
    pub conflicts: Vec<String>,
    pub messages: String,
    pub is_clean: bool,
}

fn fields(printed: &str) -> impl Iterator<Item = String> {
    printed.split('\0').filter(|it| !it.is_empty()).map(str::to_owned)
}

impl Git {
    fn attempt(
        &self,
        variables: &[(&str, &str)],
        arguments: &[&str],
        input: &str,
    ) -> Result<Output> {
        let marker = self.marker.as_deref().map(|marker| (marker, "1"));
        let variables = Vec::from_iter(variables.iter().copied().chain(marker));
        let arguments = [SETTINGS.map(|it| ["-c", it]).as_flattened(), arguments].concat();
        Ok(workflow_git::change(&self.top, &variables, &arguments, input.as_bytes())?)
    }

    fn feed(&self, arguments: &[&str], input: &str) -> Result<String> {
        Ok(self
            .attempt(&[], arguments, input)?
            .checked()?
            .text()?
            .trim_end_matches('\n')
            .to_owned())
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Result<String> {
        self.feed(arguments, "")
    }

    pub(crate) fn commit_of(&self, name: &str) -> Result<String> {
        self.run(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    pub(crate) fn tree_of(&self, commit: &str) -> Result<String> {
        self.run(&["rev-parse", &format!("{commit}^{{tree}}")])
    }

    pub(crate) fn is_ancestor(&self, earlier: &str, later: &str) -> bool {
        self.run(&["merge-base", "--is-ancestor", earlier, later]).is_ok()
    }

    pub(crate) fn commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let parents = parents.iter().flat_map(|parent| ["-p", parent]);
        self.feed(&Vec::from_iter(["commit-tree", tree].into_iter().chain(parents)), message)
    }

    /// It touches no checkout.
    pub(crate) fn merge_trees(&self, ours: &str, theirs: &str) -> Result<MergedTree> {
        let arguments = ["merge-tree", "--write-tree", "--name-only", "-z", ours, theirs];
        let output = self.attempt(&[], &arguments, "")?;
        let (is_clean, detail) = (output.succeeded, output.message.clone());
        let printed = output.text()?;
        let (listed, told) = printed.split_once("\0\0").unwrap_or((&printed, ""));
        let mut listed = fields(listed);
        let tree = listed.next().ok_or(crate::Problem::Git { detail })?;
        let messages = fields(told).filter(|it| it.starts_with("CONFLICT") && it.ends_with('\n'));
        Ok(MergedTree { tree, conflicts: listed.collect(), messages: messages.collect(), is_clean })
    }
}
