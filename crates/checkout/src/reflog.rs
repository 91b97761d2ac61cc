//! Tells the work that was done in a checkout from the commits that were brought into it. Only the
//! reflog knows: a commit that was pulled looks like any other.

use std::collections::HashSet;

use crate::delta::{Raw, reversed};
use crate::objects::as_lines;
use crate::{Change, Checkout, Delta, Result, Snapshot};

/// A task that moves `HEAD` more often than this is taken to have made all that changed.
const MOST_MOVES: usize = 1_000;

/// The author's time and address, and the subject. A rebase or a cherry-pick keeps them.
const SIGNATURE: &str = "%at %ae %s";

const BRINGS_IN: [&str; 8] =
    ["merge", "pull", "rebase", "checkout", "reset", "cherry-pick", "branch", "clone"];
/// The steps of a rebase at which someone edits.
const EDITS: [&str; 4] = ["(continue)", "(reword)", "(squash)", "(fixup)"];

#[derive(Debug, Default)]
pub struct Work {
    pub delta: Delta,
    /// Whether any file differs, by whatever means.
    pub has_any_change: bool,
    /// A branch with commits that were made meanwhile, and that the checkout has since left.
    pub left_on: Option<String>,
}

struct Move<'a> {
    commit: &'a str,
    action: &'a str,
    signature: &'a str,
}

impl<'a> Move<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let [commit, _, message, signature] = Vec::from_iter(line.splitn(4, '\u{1}'))[..] else {
            return None;
        };
        Some(Self { commit, action: message.split(": ").next()?, signature })
    }

    fn made_its_commit(&self) -> bool {
        !BRINGS_IN.iter().any(|verb| self.action.to_lowercase().starts_with(verb))
            || EDITS.iter().any(|step| self.action.ends_with(step))
    }
}

/// What two ends of a history do not share, oldest first: each commit with its signature.
#[derive(Default)]
struct Divergence {
    dropped: Vec<(String, String)>,
    gained: Vec<(String, String)>,
}

impl Checkout {
    /// Newest first. Empty before the first commit, and where no reflog is kept.
    pub(crate) fn moves(&self, most: usize) -> Vec<String> {
        let format = format!("--format=%H%x01%gd%x01%gs%x01{SIGNATURE}");
        let arguments =
            ["log", "-g", "-n", &most.to_string(), "--date=unix", &format, "HEAD", "--"];
        self.ask_text(&arguments, &[]).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// What was done here from `start` to `end`.
    pub fn work(&self, start: &Snapshot, end: &Snapshot) -> Result<Work> {
        let all = self.changes(start, end)?;
        let mut work = Work { has_any_change: !all.is_empty(), ..Work::default() };
        match self.own_commits(start, end, &mut work.left_on)? {
            None => work.delta = all,
            Some((dropped, made)) => {
                self.append(&mut work.delta, reversed(&start.dirty))?;
                for files in self.files_of(&dropped)?.into_iter().rev() {
                    let plain = files.into_iter().filter(|file| file.before.len() == 1);
                    self.append(&mut work.delta, reversed(&plain.map(Raw::into_change).collect()))?;
                }
                for files in self.files_of(&made)? {
                    self.append(&mut work.delta, self.step_of(files)?)?;
                }
                self.append(&mut work.delta, end.dirty.clone())?;
                self.bring_up_to(&mut work.delta, end)?;
            }
        }
        // A file that has only come to be ignored is still there.
        let is_ignored_now = |path: &String, change: &Change| {
            change.after.is_none()
                && start.dirty.get(path).is_some_and(|then| then.before.is_none())
                && self.root.join(path).symlink_metadata().is_ok_and(|it| it.is_file())
        };
        work.delta
            .retain(|path, change| self.is_change(path, change) && !is_ignored_now(path, change));
        Ok(work)
    }

    /// The commits that were taken back here, and those that were made. `None` where none was
    /// brought in or left by a switch, or the reflog does not say.
    fn own_commits(
        &self,
        start: &Snapshot,
        end: &Snapshot,
        left_on: &mut Option<String>,
    ) -> Result<Option<(Vec<String>, Vec<String>)>> {
        let Some(head) = end.head.as_ref().filter(|_| start.last_move != end.last_move) else {
            return Ok(None);
        };
        let log = self.moves(MOST_MOVES);
        let first = log.iter().position(|line| *line == end.last_move);
        let last = match start.last_move.as_str() {
            "" => Some(log.len()),
            marker => log.iter().rposition(|line| line == marker),
        };
        let span = first.zip(last).and_then(|(first, last)| log.get(first..last));
        let moves: Vec<Move> =
            span.into_iter().flatten().filter_map(|line| Move::of(line)).collect();
        if moves.first().is_none_or(|it| it.commit != head)
            || moves.iter().all(|it| it.made_its_commit() && !it.action.ends_with("(merge)"))
        {
            return Ok(None);
        }
        let Divergence { mut dropped, mut gained } =
            self.divergence(start.head.as_deref(), head)?;
        let is_gained = |signature: &str| gained.iter().any(|(_, other)| other == signature);
        let before_switch = moves.iter().skip_while(|it| !it.action.starts_with("checkout"));
        if let Some(last) = before_switch.into_iter().find(|it| it.made_its_commit())
            && !is_gained(last.signature)
        {
            *left_on = self.branch_with(last.commit, head);
        }
        // A switch leaves commits where they are. A reset, an amend or a rebase rewrites them.
        let came_from =
            moves.iter().skip(1).map(|it| Some(it.commit)).chain([start.head.as_deref()]);
        let is_switch =
            |(it, from): (&Move, _)| it.action.starts_with("checkout") && Some(it.commit) != from;
        let has_stayed = (start.branch.is_some() && start.branch == end.branch)
            || !moves.iter().zip(came_from).any(is_switch);
        dropped.retain(|(_, signature)| has_stayed || is_gained(signature));
        let made = moves.iter().filter(|it| it.made_its_commit()).map(|it| it.signature);
        let own: HashSet<&str> = made.chain(dropped.iter().map(|it| it.1.as_str())).collect();
        gained.retain(|(_, signature)| own.contains(signature.as_str()));
        let ids = |commits: &[(String, String)]| commits.iter().map(|it| it.0.clone()).collect();
        Ok(Some((ids(&dropped), ids(&gained))))
    }

    fn divergence(&self, from: Option<&str>, to: &str) -> Result<Divergence> {
        let range = from.map_or(to.to_owned(), |from| format!("{from}...{to}"));
        let format = format!("--format=%m %H {SIGNATURE}");
        let arguments = ["log", "--left-right", "--topo-order", "--reverse", &format, &range, "--"];
        let mut sides = Divergence::default();
        for line in self.ask_text(&arguments, &[])?.lines() {
            if let [side, commit, signature] = Vec::from_iter(line.splitn(3, ' '))[..] {
                let side = if side == "<" { &mut sides.dropped } else { &mut sides.gained };
                side.push((commit.to_owned(), signature.to_owned()));
            }
        }
        Ok(sides)
    }

    fn branch_with(&self, commit: &str, head: &str) -> Option<String> {
        let format = "--format=%(refname:short)";
        let arguments =
            ["for-each-ref", format, "--contains", commit, "--no-merged", head, "refs/heads"];
        self.ask_text(&arguments, &[]).ok()?.lines().next().map(str::to_owned)
    }

    /// A merge that was finished by hand may hold any edit. What it did is what merging alone
    /// would not have.
    fn step_of(&self, mut files: Vec<Raw>) -> Result<Delta> {
        let merge = files.first().filter(|file| file.before.len() > 1).map(|it| it.commit.clone());
        files.iter_mut().for_each(|file| file.before.truncate(1));
        let mut step = files.into_iter().map(Raw::into_change).collect();
        if let Some(merge) = merge {
            let [ours, theirs] = ["1", "2"].map(|parent| format!("{merge}^{parent}"));
            // Unrelated histories have no base.
            let base = self.ask_text(&["merge-base", &ours, &theirs], &[]).ok();
            let base = Snapshot::at(base.as_deref().map(str::trim));
            let brought = self.changes(&base, &Snapshot::at(Some(&theirs)))?;
            self.leave_out(&mut step, &brought)?;
        }
        Ok(step)
    }

    /// For each commit that changes any. Of a merge, the files that are like no parent's.
    fn files_of(&self, commits: &[String]) -> Result<Vec<Vec<Raw>>> {
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        let arguments =
            ["diff-tree", "--stdin", "-r", "-z", "--root", "-c", "--ignore-submodules=none"];
        let printed = self.ask(&arguments, &as_lines(commits.iter().map(String::as_str)))?;
        let mut all: Vec<Vec<Raw>> = Vec::new();
        for file in Raw::all_in(&printed) {
            match all.last_mut().filter(|files| files[0].commit == file.commit) {
                Some(files) => files.push(file),
                None => all.push(vec![file]),
            }
        }
        Ok(all)
    }
}
