//! What a branch's history holds.

use std::collections::{HashMap, HashSet};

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

    /// Each content that one of `paths` has been given after `base`, newest first, as the commit,
    /// the path and the id. The id is empty where it was deleted. No `branch` means `HEAD`.
    pub fn versions(
        &self,
        branch: Option<&str>,
        base: Option<&str>,
        paths: &[&str],
    ) -> Result<Vec<[String; 3]>> {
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
        let version = |it: Raw| [it.commit, it.path, it.after.map(|it| it.id).unwrap_or_default()];
        Ok(Raw::all_in(&self.ask(&arguments, &[])?).into_iter().map(version).collect())
    }
}
