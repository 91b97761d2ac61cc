//! What a branch's history holds.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::checkout::fields;
use crate::delta::{PATHS_PER_COMMAND, Raw};
use crate::objects::{as_lines, is_id};
use crate::{Checkout, Result};

/// Of those that touch a task's files since it began.
const MOST_COMMITS: &str = "200";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ancestry {
    Merged,
    Unmerged,
    /// The repository does not have the commit.
    Unknown,
}

/// What one commit made of one file.
#[derive(Debug, Clone)]
pub struct Version {
    pub commit: String,
    pub path: String,
    /// Empty where it was deleted.
    pub blob: String,
}

impl Checkout {
    /// How each of `commits` stands to `HEAD`. They may come from anyone.
    pub fn ancestry<'a>(&self, commits: &[&'a str]) -> Result<HashMap<&'a str, Ancestry>> {
        let ids = Vec::from_iter(commits.iter().copied().filter(|commit| is_id(commit)));
        let (mut known, mut apart) = (String::new(), String::new());
        if !ids.is_empty() {
            let input = as_lines(ids);
            known =
                self.ask_text(&["rev-list", "--ignore-missing", "--no-walk", "--stdin"], &input)?;
            apart = self.ask_text(&["rev-list", "--ignore-missing", "--stdin", "^HEAD"], &input)?;
        }
        let [known, apart] = [&known, &apart].map(|list| HashSet::<&str>::from_iter(list.lines()));
        let of = |commit: &str| match (known.contains(commit), apart.contains(commit)) {
            (false, _) => Ancestry::Unknown,
            (true, true) => Ancestry::Unmerged,
            (true, false) => Ancestry::Merged,
        };
        Ok(commits.iter().map(|commit| (*commit, of(commit))).collect())
    }

    /// For each of `commits` that `HEAD` lacks, the newest of them that has it. Merging that one
    /// brings any conflict between them already settled.
    pub fn covering(&self, commits: &[&str]) -> Result<HashMap<String, String>> {
        let (mut covered, commits) = (HashMap::new(), BTreeSet::from_iter(commits.iter().copied()));
        if commits.is_empty() {
            return Ok(covered);
        }
        let arguments = ["rev-list", "--topo-order", "--parents", "--stdin", "^HEAD"];
        let mut tips = HashMap::<&str, &str>::new();
        let listed = self.ask_text(&arguments, &as_lines(commits))?;
        // Children come first, so a commit that none has named is a tip.
        for mut family in listed.lines().map(|line| line.split(' ')) {
            let commit = family.next().unwrap_or_default();
            let tip = *tips.entry(commit).or_insert(commit);
            family.for_each(|parent| _ = tips.entry(parent).or_insert(tip));
            covered.insert(commit.to_owned(), tip.to_owned());
        }
        Ok(covered)
    }

    /// The files that `HEAD` may have changed since any of `bases`. `None` if git cannot say.
    pub fn touched_since(&self, bases: &[&str]) -> Option<HashSet<String>> {
        let mut oldest = bases.first().filter(|_| bases.iter().all(|it| is_id(it)))?.to_string();
        for more in bases.chunks(PATHS_PER_COMMAND) {
            let arguments = [&["merge-base", "--octopus", &oldest], more].concat();
            oldest = self.ask_text(&arguments, &[]).ok()?.trim().to_owned();
        }
        let since = format!("{oldest}..HEAD");
        let arguments =
            ["log", "--name-only", "-z", "--no-renames", "--root", "--format=", &since, "--"];
        Some(
            fields(&self.ask(&arguments, &[]).ok()?)
                .map(|it| it.trim_start_matches('\n').to_owned())
                .collect(),
        )
    }

    /// Each content that one of `paths` has been given after `base`, oldest first. No `branch`
    /// means `HEAD`.
    pub fn versions(
        &self,
        branch: Option<&str>,
        base: Option<&str>,
        paths: &[&str],
    ) -> Result<Vec<Version>> {
        let tip = branch.map_or("HEAD".to_owned(), |branch| format!("refs/heads/{branch}"));
        let base = base.filter(|base| is_id(base)).map(|base| format!("^{base}"));
        let mut arguments = vec![
            "--literal-pathspecs",
            "log",
            "--ignore-missing",
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-renames",
        ];
        arguments.extend(["--root", "--full-history", "--format=%H", "-n", MOST_COMMITS, &tip]);
        arguments.extend(base.as_deref().into_iter().chain(["--"]));
        arguments.extend(paths.iter().take(PATHS_PER_COMMAND));
        let version = |Raw { commit, path, after, .. }| Version {
            commit,
            path,
            blob: after.map(|it| it.id).unwrap_or_default(),
        };
        Ok(Raw::all_in(&self.ask(&arguments, &[])?).into_iter().rev().map(version).collect())
    }
}
