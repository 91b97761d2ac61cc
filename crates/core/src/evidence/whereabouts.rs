//! Whether a finished task's code is in a checkout, and how to get it there.
//!
//! Ancestry settles it where it can. Otherwise content does, so that a squash or a rebase counts.

use std::collections::{BTreeSet, HashSet, VecDeque};

use serde::Serialize;
use uuid::Uuid;
use workflow_checkout::{Ancestry, Checkout, Delta, Presence, presence};

use super::kept::{Kept, Part};
use super::site::Site;
use crate::caller::Caller;
use crate::db::Rows;
use crate::model::{ChangedFile, Evidence, FileChangeKind, Result, Status, Task, TaskId, Workflow};
use crate::project::{Disk, ProjectFiles};
use crate::rules::awaited_by;

/// Of a task's files, as many stand for all.
const FILES_COMPARED: usize = 50;
/// How far a briefing looks through what its task waits for, and how much it lists.
const TASKS_SEARCHED: usize = 64;
const TASKS_LISTED: usize = 8;
/// Of each file, how many of its oldest versions since the task began are read.
const VERSIONS_READ: usize = 4;

const SHORT_COMMIT: usize = 12;

/// A task whose code is not in a checkout.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Unmerged {
    pub task_id: TaskId,
    pub branch: Option<String>,
    /// Where it was done, if that is still there.
    pub worktree: Option<String>,
    /// Run in that checkout, it brings the code in. `None` if this machine does not have it.
    pub command: Option<String>,
    #[serde(skip)]
    pub(crate) evidence: Uuid,
}

impl Unmerged {
    /// The command, or else what has to happen first.
    pub fn fix(&self) -> String {
        self.command.clone().unwrap_or_else(|| match self.worktree {
            Some(_) => "Commit it in that worktree, then merge that commit.".to_owned(),
            None => {
                "Its commit is not in this repository. Have it pushed, then fetch and merge it."
                    .to_owned()
            }
        })
    }
}

/// A task's changes, held against the files of one checkout.
struct Code {
    evidence: Evidence,
    kept: Option<Kept>,
    patch: Vec<u8>,
    /// For each file that is compared. `None` where nothing tells.
    found: Vec<Option<Presence>>,
}

fn is_there(found: &[Option<Presence>]) -> bool {
    found.iter().flatten().min() == Some(&Presence::Present)
}

impl Code {
    fn of(site: &Site, checkout: &Checkout, evidence: Evidence) -> Self {
        let kept = Kept::of(&site.records, evidence.id);
        let patch = kept.as_ref().map(|kept| kept.patch(Part::Whole)).unwrap_or_default();
        let mut code = Self { evidence, kept, patch, found: Vec::new() };
        let files = ProjectFiles::at(&site.disk, Some(checkout.root().to_owned()));
        let of_file = |(change, patch): (&ChangedFile, &[u8])| {
            let exists = checkout.root().join(&change.path).symlink_metadata().is_ok();
            match (change.kind, exists) {
                (FileChangeKind::Deleted, true)
                | (FileChangeKind::Added | FileChangeKind::Renamed, false) => {
                    Some(Presence::Absent)
                }
                (FileChangeKind::Deleted, false) => Some(Presence::Present),
                (_, false) => Some(Presence::Rewritten),
                (kind, true) => (files.content(&change.path).and_then(|now| presence(patch, &now)))
                    .or((kind != FileChangeKind::Modified).then_some(Presence::Present)),
            }
        };
        code.found = code.files().into_iter().map(of_file).collect();
        code
    }

    fn files(&self) -> Vec<(&ChangedFile, &[u8])> {
        let all = match &self.kept {
            Some(kept) => Vec::from_iter(kept.files(Part::Whole, &self.patch)),
            None => self.evidence.changes.iter().map(|change| (change, &[][..])).collect(),
        };
        all.into_iter().take(FILES_COMPARED).collect()
    }

    /// Uncommitted work stays where it was done, however later tasks rewrite it, unless all is gone.
    fn is_plainly_in(&self, checkout: &Checkout) -> bool {
        let is_at_home = self.kept.as_ref().is_some_and(|kept| kept.worktree == checkout.root());
        self.found.iter().all(|it| *it == Some(Presence::Present))
            || (is_at_home
                && self.evidence.uncommitted
                && self.found.iter().flatten().max() != Some(&Presence::Absent))
    }

    /// The newest commit of `branch` that was needed to find each file's change, and what was found.
    fn in_history(&self, checkout: &Checkout, branch: Option<&str>) -> (Option<String>, Vec<bool>) {
        let files = self.files();
        let paths = Vec::from_iter(files.iter().map(|(change, _)| change.path.as_str()));
        let mut versions =
            checkout.versions(branch, self.evidence.base.as_deref(), &paths).unwrap_or_default();
        versions.reverse();
        let of = |path: &str| {
            Vec::from_iter(versions.iter().enumerate().filter(|(_, it)| it[1] == path))
        };
        let is_same = |change: &ChangedFile, id: &str| {
            id.starts_with(&change.blob) && id.is_empty() == change.blob.is_empty()
        };
        let unsure = files
            .iter()
            .filter(|(change, _)| !of(&change.path).iter().any(|(_, it)| is_same(change, &it[2])));
        let to_read =
            unsure.flat_map(|(change, _)| of(&change.path).into_iter().take(VERSIONS_READ));
        let texts = checkout.texts(to_read.map(|(_, it)| it[2].as_str())).unwrap_or_default();
        let first_with = |(change, patch): &(&ChangedFile, &[u8])| {
            let has = |id: &String| {
                texts.get(id).and_then(|text| presence(patch, text)) == Some(Presence::Present)
            };
            of(&change.path)
                .into_iter()
                .find(|(_, it)| is_same(change, &it[2]) || has(&it[2]))
                .map(|(at, _)| at)
        };
        let found = Vec::from_iter(files.iter().map(first_with));
        let newest = found.iter().flatten().max().map(|at| versions[*at][0].clone());
        (newest, found.iter().map(Option::is_some).collect())
    }

    fn was_ever_in(&self, checkout: &Checkout) -> bool {
        let (_, had) = self.in_history(checkout, None);
        let best =
            |(now, had): (&Option<Presence>, bool)| had.then_some(Presence::Present).or(*now);
        is_there(&Vec::from_iter(self.found.iter().zip(had).map(best)))
    }

    /// A commit is named by its id: its branch may have moved on, and its name is anyone's text.
    fn command(&self, checkout: &Checkout, ancestry: Option<Ancestry>) -> Option<String> {
        let Evidence { branch, commit, uncommitted, .. } = &self.evidence;
        let merge =
            |commit: &str| Some(format!("git merge --no-edit {}", commit.get(..SHORT_COMMIT)?));
        if !uncommitted && ancestry == Some(Ancestry::Unmerged) {
            return merge(commit.as_ref()?);
        }
        // Agents often commit after they complete.
        let committed = branch.as_ref().map(|branch| self.in_history(checkout, Some(branch)));
        if let Some((Some(commit), _)) = committed.filter(|(_, had)| had.iter().all(|has| *has)) {
            return merge(&commit);
        }
        let kept = self.kept.as_ref()?;
        let file = kept.patch_file(Part::Whole).display().to_string();
        let file = if cfg!(windows) { file.replace('\\', "/") } else { file };
        let is_whole = kept.files(Part::Whole, &self.patch).all(|(_, text)| !text.is_empty());
        is_whole.then(|| format!("git apply '{}'", file.replace('\'', r"'\''")))
    }
}

/// Those of `tasks` whose code the site lacks, by what is quick to find out.
fn suspects<T>(site: &Site, tasks: Vec<(T, Evidence)>) -> Vec<(T, Code, Option<Ancestry>)> {
    let Some(checkout) = &site.checkout else { return Vec::new() };
    let ancestry_of = |tasks: &[&Evidence]| {
        let commits =
            tasks.iter().filter(|it| !it.uncommitted).filter_map(|it| it.commit.as_deref());
        let known = checkout.ancestry(&Vec::from_iter(commits)).unwrap_or_default();
        let of =
            |it: &&Evidence| known.get(it.commit.as_deref().filter(|_| !it.uncommitted)?).copied();
        Vec::from_iter(tasks.iter().map(of))
    };
    let mut tasks = Vec::from_iter(tasks.into_iter().filter(|(_, evidence)| evidence.has_code()));
    // Reading a few tasks' files is quicker than starting git, and reading many is not.
    if tasks.len() > TASKS_LISTED {
        let mut ancestry = ancestry_of(&Vec::from_iter(tasks.iter().map(|it| &it.1))).into_iter();
        tasks.retain(|_| ancestry.next().flatten() != Some(Ancestry::Merged));
    }
    let read = tasks.into_iter().map(|(task, evidence)| (task, Code::of(site, checkout, evidence)));
    let unsure = Vec::from_iter(read.filter(|(_, code)| !code.is_plainly_in(checkout)));
    let ancestry = ancestry_of(&Vec::from_iter(unsure.iter().map(|(_, code)| &code.evidence)));
    let judged =
        unsure.into_iter().zip(ancestry).map(|((task, code), ancestry)| (task, code, ancestry));
    judged.filter(|(_, _, ancestry)| *ancestry != Some(Ancestry::Merged)).collect()
}

fn absent(site: &Site, tasks: Vec<(TaskId, Evidence)>) -> Vec<Unmerged> {
    let Some(checkout) = &site.checkout else { return Vec::new() };
    let told = |(task_id, code, ancestry): (TaskId, Code, _)| Unmerged {
        task_id,
        command: code.command(checkout, ancestry),
        worktree: code
            .kept
            .filter(|it| it.worktree.is_dir())
            .map(|it| it.worktree.display().to_string()),
        branch: code.evidence.branch,
        evidence: code.evidence.id,
    };
    suspects(site, tasks)
        .into_iter()
        .filter(|(_, code, _)| !code.was_ever_in(checkout))
        .map(told)
        .collect()
}

/// What `task` waits for, and its own earlier work, that the site lacks. The oldest comes first.
pub(crate) fn missing_code(rows: Rows, site: &Site, task: &Task) -> Result<Vec<Unmerged>> {
    let (mut missing, mut seen) = (Vec::new(), HashSet::from([task.uuid]));
    let mut ahead = VecDeque::from([rows.task_link(task.uuid)?]);
    while site.is_in_git() && !ahead.is_empty() {
        let mut with_code = Vec::new();
        for link in &ahead {
            let evidence = rows
                .evidence(link.uuid)?
                .filter(|it| it.has_code() && link.status != Status::Cancelled);
            with_code.extend(evidence.map(|evidence| (link.id, evidence)));
        }
        let had = HashSet::<TaskId>::from_iter(with_code.iter().map(|(id, _)| *id));
        let lacking = absent(site, with_code);
        // Code that is there was written on top of what its task waited for.
        for link in std::mem::take(&mut ahead) {
            if link.uuid == task.uuid
                || !had.contains(&link.id)
                || lacking.iter().any(|it| it.task_id == link.id)
            {
                let awaited =
                    awaited_by(rows, link.uuid)?.into_iter().filter(|it| it.status.is_finished());
                ahead.extend(
                    awaited.filter(|it| seen.len() < TASKS_SEARCHED && seen.insert(it.uuid)),
                );
            }
        }
        missing.splice(..0, lacking);
    }
    missing.truncate(TASKS_LISTED);
    Ok(missing)
}

/// Those of the tasks that `waiting` wait for whose code the site seems to lack.
pub(crate) fn lacking_for(rows: Rows, site: &Site, waiting: &[Uuid]) -> Result<HashSet<Uuid>> {
    let (mut seen, mut awaited) = (HashSet::new(), Vec::new());
    for task in waiting.iter().filter(|_| waiting.len() > 1) {
        for link in awaited_by(rows, *task)?.into_iter().filter(|it| it.status == Status::Completed)
        {
            if seen.len() < TASKS_SEARCHED && seen.insert(link.uuid) {
                awaited.extend(rows.evidence(link.uuid)?.map(|evidence| (link.uuid, evidence)));
            }
        }
    }
    Ok(suspects(site, awaited).into_iter().map(|(task, ..)| task).collect())
}

/// Takes out of `hand_ins` those whose lines have reached the site, and gives their changes.
pub(super) fn fetched(site: &Site, hand_ins: &mut BTreeSet<Uuid>) -> Vec<Delta> {
    let Some(checkout) = &site.checkout else { return Vec::new() };
    let mut deltas = Vec::new();
    hand_ins.retain(|id| {
        let code = Code::of(site, checkout, Evidence { id: *id, ..Evidence::default() });
        let has_come = code.found.contains(&Some(Presence::Present))
            && !code.found.contains(&Some(Presence::Absent));
        deltas.extend(code.kept.filter(|_| has_come).map(|kept| kept.delta));
        !has_come
    });
    deltas
}

/// The completed tasks whose code has not reached the project's main checkout.
pub(crate) fn unmerged_in(rows: Rows, disk: &Disk, workflow: &Workflow) -> Result<Vec<Unmerged>> {
    let elsewhere = rows.evidence_from_elsewhere(workflow.uuid)?;
    if elsewhere.is_empty() {
        return Ok(Vec::new());
    }
    let main = Site::of(rows, disk, &Caller::person(None), workflow)?;
    Ok(main.map(|main| absent(&main, elsewhere)).unwrap_or_default())
}
