//! Whether a finished task's code is in a checkout, and how to get it there.
//!
//! Ancestry settles it where it can. Otherwise content does, so that a squash or a rebase counts.

use std::collections::{BTreeSet, HashSet, VecDeque};

use serde::Serialize;
use uuid::Uuid;
use workflow_checkout::{Ancestry, Delta};

use super::code::{Code, Way};
use super::kept::Kept;
use super::ledger::Measured;
use super::site::Site;
use crate::caller::Caller;
use crate::db::Rows;
use crate::model::{Evidence, Notice, Result, Status, Task, TaskId, Workflow};
use crate::project::Disk;
use crate::rules::awaited_by;

/// How far a briefing looks through what its task waits for, and how much it lists.
const TASKS_SEARCHED: usize = 64;
const TASKS_LISTED: usize = 8;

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
        let is_reworked = |it: &Evidence| Kept::has_rework(&site.records, it.id);
        tasks.retain(|(_, it)| {
            ancestry.next().flatten() != Some(Ancestry::Merged) || is_reworked(it)
        });
    }
    let read = tasks.into_iter().map(|(task, evidence)| (task, Code::of(site, checkout, evidence)));
    let unsure = Vec::from_iter(read.filter(|(_, code)| !code.is_plainly_in(checkout)));
    let ancestry = ancestry_of(&Vec::from_iter(unsure.iter().map(|(_, code)| &code.evidence)));
    let judged =
        unsure.into_iter().zip(ancestry).map(|((task, code), ancestry)| (task, code, ancestry));
    judged
        .filter(|(_, code, ancestry)| code.has_withdrawn || *ancestry != Some(Ancestry::Merged))
        .collect()
}

fn absent(site: &Site, tasks: Vec<(TaskId, Evidence)>) -> Vec<Unmerged> {
    let Some(checkout) = &site.checkout else { return Vec::new() };
    let suspects = suspects(site, tasks);
    // A run leaves many, and git is asked about each whose files have a history.
    let bases: Option<Vec<&str>> =
        suspects.iter().map(|(_, code, _)| code.evidence.base.as_deref()).collect();
    let touched =
        bases.filter(|it| it.len() > TASKS_LISTED).and_then(|it| checkout.touched_since(&it));
    let lacking =
        suspects.into_iter().filter(|(_, code, _)| !code.was_ever_in(checkout, touched.as_ref()));
    let ways = Vec::from_iter(
        lacking.map(|(task, code, ancestry)| (task, code.way_in(checkout, ancestry), code)),
    );
    let commits = ways.iter().filter_map(|(_, way, _)| match way {
        Some(Way::Merge(commit)) => Some(commit.as_str()),
        _ => None,
    });
    let covering = checkout.covering(&Vec::from_iter(commits));
    let told = |(task_id, way, code): (TaskId, Option<Way>, Code)| {
        // A commit is named by its id: its branch may have moved on, and its name is anyone's text.
        let command = match way {
            Some(Way::Merge(commit)) => {
                let tip = covering.as_ref().map_or(Some(&commit), |tips| tips.get(&commit))?;
                Some(format!("git merge --no-edit {tip:.SHORT_COMMIT$}"))
            }
            Some(Way::Command(command)) => Some(command),
            None => None,
        };
        let worktree =
            code.kept.filter(|it| it.worktree.is_dir()).map(|it| it.worktree.display().to_string());
        Some(Unmerged {
            task_id,
            command,
            worktree,
            branch: code.evidence.branch,
            evidence: code.evidence.id,
        })
    };
    ways.into_iter().filter_map(told).collect()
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

/// Takes out of a task's `work` the code of those `hand_ins` that it has fetched, and forgets them.
pub(super) fn leave_out_fetched(
    site: &Site,
    hand_ins: &mut BTreeSet<Uuid>,
    work: &mut Delta,
) -> Measured<()> {
    let Some(checkout) = &site.checkout else { return Ok(()) };
    for id in hand_ins.clone() {
        let code = Code::of(site, checkout, Evidence { id, ..Evidence::default() });
        let Some(kept) = code.kept.as_ref().filter(|_| code.has_come()) else { continue };
        // Where it had the earlier round, it has fetched only the rework.
        let mut rework = kept.rework.clone();
        rework.retain(|path, it| work.get(path).is_some_and(|own| own.before == it.before));
        checkout.leave_out(work, &kept.delta.clone().into_iter().chain(rework).collect())?;
        hand_ins.remove(&id);
    }
    Ok(())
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

/// For an agent that finds a workflow complete.
pub(crate) fn notice_of_unmerged(
    rows: Rows,
    disk: &Disk,
    workflow: &Workflow,
) -> Result<Option<Notice>> {
    let unmerged =
        Vec::from_iter(unmerged_in(rows, disk, workflow)?.iter().map(|it| (it.task_id, it.fix())));
    Ok((!unmerged.is_empty()).then_some(Notice::Unmerged(unmerged)))
}
