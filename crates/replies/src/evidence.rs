//! What a task really did, and its checks.

use serde::Serialize;
use workflow_base::object;
use workflow_base::wording::{counted, list};
use workflow_core::evidence::Unmerged;
use workflow_core::model::{
    ChangedFile, CheckVerdict, Evidence, FileChangeKind, FileContent, Status, TaskId,
};

use crate::sentences;

pub fn reply(evidence: &Evidence) -> impl Serialize + use<> {
    let Evidence { not_measured, outside_git, changes, total, checks, warnings, .. } =
        evidence.clone();
    let Evidence { branch, commit, uncommitted, unreported, unchanged, unattributed, .. } =
        evidence.clone();
    let is_cut = total.files as usize > changes.len();
    let in_git = not_measured.is_none() && !outside_git;
    object! {
        not_measured?: not_measured.map(|reason| reason.to_string()),
        outside_git?: outside_git.then_some(true),
        changes?: not_measured.is_none().then(|| Vec::from_iter(changes.into_iter().map(change))),
        changes_count?: is_cut.then_some(total.files),
        branch?, commit?, uncommitted?: in_git.then_some(uncommitted),
        unreported?, unchanged?, unattributed?,
        changed_tests?: evidence.changed_tests.then_some(true),
        changed_build?: evidence.changed_build.then_some(true),
        checks?: Vec::from_iter(checks.into_iter().map(check)),
        warnings?: sentences(&warnings),
    }
}

fn change(
    ChangedFile { path, kind, from, added, removed, content, .. }: ChangedFile,
) -> impl Serialize {
    object! {
        path, added, removed, from?,
        kind?: Some(kind).filter(|kind| *kind != FileChangeKind::Modified),
        content?: Some(content).filter(|content| *content != FileContent::Text),
    }
}

pub fn check(
    CheckVerdict { name, passed, milliseconds, timed_out }: CheckVerdict,
) -> impl Serialize {
    let seconds = f64::from(milliseconds.div_ceil(100)) / 10.0;
    object! { name, passed, seconds, timed_out?: timed_out.then_some(true) }
}

/// In place of the reply to a hand-in.
pub fn still_running(task_id: TaskId, message: String) -> impl Serialize {
    object! { task_id, task_status: Status::InProgress, checks: "running", message }
}

pub fn unmerged(it: &Unmerged) -> impl Serialize + use<> {
    object! { task_id: it.task_id, branch?: it.branch.clone(), worktree?: it.worktree.clone(), fix: it.fix() }
}

/// Such as "2 tasks not merged: task-1, task-4".
pub fn unmerged_in_words(unmerged: &[Unmerged]) -> String {
    let tasks = list(unmerged.iter().map(|it| it.task_id));
    format!("{} done but not in the main checkout: {tasks}", counted(unmerged.len(), "task"))
}
