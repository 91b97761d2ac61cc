//! What a task really did, and what its "done" rests on.

use workflow_base::wording::list;
use workflow_core::model::{ChangedFile, CheckVerdict, Evidence, FileChangeKind, FileContent};
use workflow_core::views::{TaskChanges, TaskMark};

use crate::output::{Line, Text, Tone, counted, in_words};

const LINES_SHOWN: usize = 30;

/// Such as "checked, changed tests".
pub(crate) fn mark(mark: &TaskMark) -> String {
    let facts = [
        (mark.has_failed_check, "checks failed"),
        (mark.changed_tests, "changed tests"),
        (mark.changed_build, "changed build files"),
    ];
    let facts = facts.into_iter().filter(|(holds, _)| *holds).map(|(_, fact)| fact.to_owned());
    Vec::from_iter([in_words(mark.trust)].into_iter().chain(facts)).join(", ")
}

pub(crate) fn verdict(check: &CheckVerdict) -> Line {
    let word = match (check.passed, check.timed_out) {
        (true, _) => Tone::Good.of("passed"),
        (_, true) => Tone::Attention.of("ran out of time"),
        _ => Tone::Attention.of("failed"),
    };
    let seconds = f64::from(check.milliseconds) / 1000.0;
    Line::from(format!("{}: ", check.name))
        .and(word)
        .and(Tone::Faint.of(format!(" ({seconds:.1} s)")))
}

pub(crate) fn draw(text: &mut Text, evidence: &Evidence) {
    let Evidence { total, branch, commit, .. } = evidence;
    text.heading("Changes");
    match evidence.not_measured {
        Some(reason) => text.line(format!("  Not measured: {reason}.")),
        None => {
            let place = [
                branch.as_ref().map(|branch| format!("on {branch}")),
                commit.as_ref().map(|commit| format!("at {commit:.12}")),
                evidence.uncommitted.then(|| "not committed".to_owned()),
                evidence
                    .outside_git
                    .then(|| "outside git, so only the files that it named".to_owned()),
            ];
            let size = format!(
                "  {}, +{} -{}",
                counted(total.files as usize, "file"),
                total.added,
                total.removed
            );
            text.line(
                Vec::from_iter([size].into_iter().chain(place.into_iter().flatten())).join(", "),
            );
        }
    }
    evidence.changes.iter().for_each(|it| text.line(change(it)));
    for (title, paths) in [
        ("Not reported", &evidence.unreported),
        ("Changed while others were at work (see diff --unattributed)", &evidence.unattributed),
    ] {
        if !paths.is_empty() {
            text.line(Tone::Attention.of(format!("  {title}: {}", list(paths))));
        }
    }
    evidence
        .warnings
        .iter()
        .for_each(|warning| text.line(Tone::Attention.of(format!("  {warning}"))));
    evidence.checks.iter().for_each(|check| text.line(Line::from("  Check ").and(verdict(check))));
}

/// What only this machine knows: the worktree, and the end of what each failing check printed.
pub(crate) fn draw_kept(text: &mut Text, changes: &TaskChanges) {
    if let Some(worktree) =
        changes.worktree.as_ref().filter(|_| changes.evidence.iter().any(|it| it.in_worktree))
    {
        text.line(format!(
            "  In the worktree {worktree}{}",
            if changes.worktree_is_gone { ", which is gone" } else { "" }
        ));
    }
    let latest = if changes.failing.is_empty() { &changes.checks } else { &changes.failing };
    for run in latest.iter().filter(|run| !run.verdict.passed && !run.output.is_empty()) {
        let lines = Vec::from_iter(run.output.lines());
        text.heading(format!("The check {} failed", run.verdict.name));
        text.indented(&lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n"));
    }
}

fn change(change: &ChangedFile) -> Line {
    let facts = [
        change.from.as_ref().map(|from| format!("from {from}")),
        matches!(change.kind, FileChangeKind::Added | FileChangeKind::Deleted)
            .then(|| in_words(change.kind)),
        Some(match change.content {
            FileContent::Text => format!("+{} -{}", change.added, change.removed),
            other => in_words(other),
        }),
        change.role.map(|role| format!("{} file", in_words(role))),
    ];
    let facts = Vec::from_iter(facts.into_iter().flatten()).join(", ");
    Line::from(format!("  - {}  ", change.path)).and(Tone::Faint.of(facts))
}
