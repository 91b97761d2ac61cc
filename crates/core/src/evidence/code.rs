//! One task's changes, held against the files and the history of one checkout.

use std::collections::HashSet;

use workflow_checkout::{Ancestry, Checkout, Presence, Version, presence};

use super::kept::{Kept, Part};
use super::site::Site;
use crate::model::{ChangedFile, Evidence, FileChangeKind};
use crate::project::{ProjectFiles, leads_outside};

/// Of a task's files, as many stand for all.
const FILES_COMPARED: usize = 50;
/// Of each file, how many of its oldest versions since the task began are read.
const VERSIONS_READ: usize = 4;

pub(super) struct Code {
    pub evidence: Evidence,
    pub kept: Option<Kept>,
    patch: Vec<u8>,
    /// For each file that is compared. `None` where nothing tells.
    found: Vec<Option<Presence>>,
    /// Where the checkout has an earlier round of the task: the files that lack the rework.
    behind: Vec<String>,
    /// One of those is a change that the rework took back whole. No merge would undo a copy of it.
    pub has_withdrawn: bool,
}

/// How a checkout gets the code.
pub(super) enum Way {
    Merge(String),
    Command(String),
}

fn presence_in(
    files: &ProjectFiles,
    checkout: &Checkout,
    change: &ChangedFile,
    patch: &[u8],
) -> Option<Presence> {
    use FileChangeKind::*;
    // A teammate's evidence may name any path.
    if leads_outside(&change.path) {
        return None;
    }
    match (change.kind, checkout.root().join(&change.path).symlink_metadata().is_ok()) {
        (Deleted, true) | (Added | Renamed, false) => Some(Presence::Absent),
        (Deleted, false) => Some(Presence::Present),
        (Modified, false) => Some(Presence::Rewritten),
        (kind, true) => {
            let by_lines = files.content(&change.path).and_then(|now| presence(patch, &now));
            by_lines.or((kind != Modified).then_some(Presence::Present))
        }
    }
}

impl Code {
    pub(super) fn of(site: &Site, checkout: &Checkout, evidence: Evidence) -> Self {
        let kept = Kept::of(&site.records, evidence.id);
        let patch = kept.as_ref().map(|kept| kept.patch(Part::Whole)).unwrap_or_default();
        let mut code = Self {
            evidence,
            kept,
            patch,
            found: Vec::new(),
            behind: Vec::new(),
            has_withdrawn: false,
        };
        let files = ProjectFiles::at(&site.disk, Some(checkout.root().to_owned()));
        let mut found = Vec::from_iter(
            code.files().iter().map(|(it, patch)| presence_in(&files, checkout, it, patch)),
        );
        if let Some(kept) = code.kept.as_ref().filter(|kept| kept.has(Part::Since)) {
            let (rework, mut has_earlier) = (kept.patch(Part::Since), false);
            for (change, patch) in kept.files(Part::Since, &rework).take(FILES_COMPARED) {
                if presence_in(&files, checkout, change, patch) != Some(Presence::Absent) {
                    continue;
                }
                let place = kept.files(Part::Whole, &[]).position(|(it, _)| it.path == change.path);
                let whole = place.and_then(|at| found.get_mut(at)?.replace(Presence::Absent));
                code.has_withdrawn |= place.is_none();
                has_earlier |= place.is_none() || whole > Some(Presence::Absent);
                code.behind.push(change.path.clone());
            }
            has_earlier |= found.contains(&Some(Presence::Present));
            code.behind.retain(|_| has_earlier);
        }
        Self { found, ..code }
    }

    fn files(&self) -> Vec<(&ChangedFile, &[u8])> {
        let all = match &self.kept {
            Some(kept) => Vec::from_iter(kept.files(Part::Whole, &self.patch)),
            None => self.evidence.changes.iter().map(|change| (change, &[][..])).collect(),
        };
        all.into_iter().take(FILES_COMPARED).collect()
    }

    /// Uncommitted work stays where it was done, however later tasks rewrite it, unless all is gone.
    pub(super) fn is_plainly_in(&self, checkout: &Checkout) -> bool {
        let is_at_home = self.kept.as_ref().is_some_and(|kept| kept.worktree == checkout.root());
        let is_gone = self.found.iter().flatten().max() == Some(&Presence::Absent);
        let is_whole = self.found.iter().all(|it| *it == Some(Presence::Present));
        !self.has_withdrawn && (is_whole || (is_at_home && self.evidence.uncommitted && !is_gone))
    }

    /// Some of it is there, and none is plainly missing.
    pub(super) fn has_come(&self) -> bool {
        self.found.contains(&Some(Presence::Present))
            && !self.found.contains(&Some(Presence::Absent))
    }

    /// For each file, the first commit of `branch` that has its change at least so surely, with that
    /// commit's place in time.
    fn in_history(
        &self,
        checkout: &Checkout,
        branch: Option<&str>,
        least: Presence,
    ) -> Vec<Option<(usize, String)>> {
        let files = self.files();
        let paths = Vec::from_iter(files.iter().map(|(change, _)| change.path.as_str()));
        let versions =
            checkout.versions(branch, self.evidence.base.as_deref(), &paths).unwrap_or_default();
        let of = |path: &str| {
            Vec::from_iter(versions.iter().enumerate().filter(|(_, it)| it.path == path))
        };
        let is_same = |change: &ChangedFile, Version { blob, .. }: &Version| {
            blob.starts_with(&change.blob) && blob.is_empty() == change.blob.is_empty()
        };
        let unsure = files
            .iter()
            .filter(|(change, _)| !of(&change.path).iter().any(|(_, it)| is_same(change, it)));
        let to_read =
            unsure.flat_map(|(change, _)| of(&change.path).into_iter().take(VERSIONS_READ));
        let texts = checkout.texts(to_read.map(|(_, it)| it.blob.as_str())).unwrap_or_default();
        let first_with = |(change, patch): &(&ChangedFile, &[u8])| {
            // An earlier round has most of the same lines.
            let by_lines =
                |it: &Version| texts.get(&it.blob).filter(|_| !self.behind.contains(&change.path));
            let has = |it: &Version| {
                is_same(change, it)
                    || by_lines(it).and_then(|text| presence(patch, text)) >= Some(least)
            };
            of(&change.path)
                .into_iter()
                .find(|(_, it)| has(it))
                .map(|(at, it)| (at, it.commit.clone()))
        };
        files.iter().map(first_with).collect()
    }

    /// No file but those `touched` has a history worth reading.
    pub(super) fn was_ever_in(
        &self,
        checkout: &Checkout,
        touched: Option<&HashSet<String>>,
    ) -> bool {
        let is_touched =
            |all: &HashSet<String>| self.files().iter().any(|(it, _)| all.contains(&it.path));
        let had = match touched.is_none_or(is_touched) {
            true => self.in_history(checkout, None, Presence::Present),
            false => vec![None; self.found.len()],
        };
        let best = self
            .found
            .iter()
            .zip(had)
            .filter_map(|(now, had)| had.map(|_| Presence::Present).or(*now));
        !self.has_withdrawn && best.min() == Some(Presence::Present)
    }

    pub(super) fn way_in(&self, checkout: &Checkout, ancestry: Option<Ancestry>) -> Option<Way> {
        if !self.behind.is_empty() {
            return self.apply(Part::Since, &self.behind);
        }
        if ancestry == Some(Ancestry::Unmerged) {
            return self.evidence.commit.clone().map(Way::Merge);
        }
        // Agents often commit after they complete, and may have edited further by then.
        let branch = self.evidence.branch.as_ref();
        let committed = branch.map(|it| self.in_history(checkout, Some(it), Presence::Rewritten));
        let commits = committed.and_then(|files| files.into_iter().collect::<Option<Vec<_>>>());
        let newest = commits.into_iter().flatten().max().map(|(_, commit)| Way::Merge(commit));
        newest.or_else(|| self.apply(Part::Whole, &[]))
    }

    /// No paths in `only` means all.
    fn apply(&self, part: Part, only: &[String]) -> Option<Way> {
        let kept = self.kept.as_ref()?;
        let (patch, quoted) =
            (kept.patch(part), |text: &str| format!("'{}'", text.replace('\'', r"'\''")));
        let file = kept.patch_file(part).display().to_string();
        let file = if cfg!(windows) { file.replace('\\', "/") } else { file };
        let literal = |path: &String| {
            path.chars()
                .flat_map(|c| "\\*?[".contains(c).then_some('\\').into_iter().chain([c]))
                .collect::<String>()
        };
        let only = only.iter().filter(|_| only.len() < kept.files(part, &patch).count());
        let options: String =
            only.map(|path| format!("--include={} ", quoted(&literal(path)))).collect();
        let is_whole = kept.files(part, &patch).all(|(_, text)| !text.is_empty());
        is_whole.then(|| Way::Command(format!("git apply {options}{}", quoted(&file))))
    }
}
