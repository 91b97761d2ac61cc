//! What tasks really changed, as a person reviews it.

use serde::Serialize;
use workflow_base::text::decode;

use crate::caller::Caller;
use crate::db::Store;
use crate::evidence::{FileDiff, Kept, Part, Records, Site, Unmerged, unmerged_in};
use crate::model::{
    ChangeCount, ChangedFile, CheckRun, Evidence, NotFound, NotMeasured, Result, Status, TaskId,
    Trust,
};
use crate::project::Disk;
use crate::rules::{find_task, read_in};

/// For a task that is done. One with no mark is reported, and was not measured.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TaskMark {
    pub task_id: TaskId,
    pub trust: Trust,
    pub is_measured: bool,
    pub total: ChangeCount,
    pub changed_tests: bool,
    pub changed_build: bool,
    pub has_failed_check: bool,
    /// Something differs from its agent's report, or that agent was warned.
    pub has_findings: bool,
}

impl TaskMark {
    pub fn of(task_id: TaskId, trust: Trust, evidence: Option<&Evidence>) -> Self {
        let none = Evidence::unclaimed();
        let it = evidence.unwrap_or(&none);
        Self {
            task_id,
            trust,
            is_measured: it.not_measured.is_none(),
            total: it.total,
            changed_tests: it.changed_tests,
            changed_build: it.changed_build,
            has_failed_check: it.has_failed_check(),
            has_findings: !it.warnings.is_empty()
                || [&it.unreported, &it.unchanged, &it.unattributed]
                    .iter()
                    .any(|list| !list.is_empty()),
        }
    }
}

pub fn task_marks(store: &Store, workflow: &str) -> Result<Vec<TaskMark>> {
    read_in(store, workflow, |rows, workflow| {
        let marks = rows.marks(workflow.uuid)?.into_iter();
        Ok(marks
            .map(|(task, trust, evidence)| TaskMark::of(task, trust, evidence.as_ref()))
            .collect())
    })
}

/// It may run git. A merge writes nothing to the store, so no change there announces one.
pub fn unmerged(store: &Store, workflow: &str) -> Result<Vec<Unmerged>> {
    read_in(store, workflow, |rows, workflow| unmerged_in(rows, &Disk::beside(store), &workflow))
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TaskChanges {
    pub trust: Trust,
    /// `None` before its first hand-in, and for what `NotMeasured::NoClaim` says.
    pub evidence: Option<Box<Evidence>>,
    /// The patch is on this machine. That of a teammate's task, or an imported one, is not.
    pub is_kept: bool,
    pub worktree: Option<String>,
    pub worktree_is_gone: bool,
    pub files: Vec<FileDiff>,
    /// From the previous hand-in to this one. `None` in the first round.
    pub since: Option<Vec<FileDiff>>,
    pub unattributed: Vec<FileDiff>,
    pub checks: Vec<CheckRun>,
    /// Of a task in progress: how often its checks have refused it, and their last run.
    pub failures: u32,
    pub failing: Vec<CheckRun>,
}

pub fn task_changes(store: &Store, workflow: &str, task: &str) -> Result<TaskChanges> {
    let records = Records::beside(store.folder());
    let (task, output) = read_in(store, workflow, |rows, workflow| {
        let task = find_task(rows, &workflow, task)?;
        Ok((task.clone(), rows.output(task.uuid)?.unwrap_or_default()))
    })?;
    let mut changes =
        TaskChanges { trust: output.trust.unwrap_or_default(), ..TaskChanges::default() };
    if !task.is_done() && task.status != Status::Cancelled {
        (changes.failures, changes.failing) = records.failures_of(task.uuid);
    }
    let Some(evidence) = output.evidence else { return Ok(changes) };
    match Kept::for_review(&records, &evidence) {
        Some(kept) => {
            changes.files = kept.diffs(Part::Whole);
            changes.since = kept.has(Part::Since).then(|| kept.diffs(Part::Since));
            changes.unattributed = kept.diffs(Part::Unattributed);
            let worktree = Some(kept.worktree).filter(|it| !it.as_os_str().is_empty());
            changes.worktree_is_gone = worktree.as_ref().is_some_and(|it| !it.is_dir());
            changes.worktree = worktree.map(|it| it.display().to_string());
            (changes.is_kept, changes.checks) = (true, kept.checks);
        }
        None => {
            let bare = |change: &ChangedFile| FileDiff {
                change: change.clone(),
                patch: None,
                old_blob: None,
            };
            changes.files = evidence.changes.iter().map(bare).collect();
            let checks = evidence.checks.iter().cloned();
            changes.checks = checks
                .map(|verdict| CheckRun { verdict, command: String::new(), output: String::new() })
                .collect();
        }
    }
    Ok(TaskChanges { evidence: Some(evidence), ..changes })
}

/// A task's patch, for `git apply`.
#[derive(Debug, Clone)]
pub struct Patch {
    pub task_id: TaskId,
    pub evidence: Evidence,
    pub bytes: Vec<u8>,
    /// The changed files that it does not hold.
    pub left_out: Vec<String>,
}

pub fn task_patch(store: &Store, workflow: &str, task: &str, part: Part) -> Result<Patch> {
    read_in(store, workflow, |rows, workflow| {
        let task = find_task(rows, &workflow, task)?;
        let evidence = rows.evidence(task.uuid)?;
        let reason = evidence
            .as_ref()
            .map_or(task.is_done().then_some(NotMeasured::NoClaim), |it| it.not_measured);
        let Some(evidence) = evidence.filter(|_| reason.is_none()) else {
            return Err(NotFound::Changes { task: task.id, reason }.into());
        };
        let kept = Kept::for_review(&Records::beside(rows.folder), &evidence)
            .ok_or(NotFound::Patch { task: task.id })?;
        // In the first round, all is new.
        let part = if part == Part::Since && !kept.has(part) { Part::Whole } else { part };
        let bytes = kept.patch(part);
        let left_out = kept
            .files(part, &bytes)
            .filter(|(_, text)| text.is_empty())
            .map(|(it, _)| it.path.clone());
        Ok(Patch { task_id: task.id, left_out: left_out.collect(), bytes, evidence })
    })
}

/// The text that a diff's `old_blob` names. `None` once git no longer has it.
pub fn old_source(store: &Store, workflow: &str, blob: &str) -> Result<Option<String>> {
    let site = read_in(store, workflow, |rows, workflow| {
        Site::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)
    })?;
    Ok(site.and_then(|site| Some(decode(&site.text_of(blob)?)?.into_owned())))
}
