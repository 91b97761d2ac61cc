//! What a task really did, and what its "done" rests on.

use workflow_base::wording::list;
use workflow_core::model::{
    ChangedFile, CheckVerdict, Evidence, FileChangeKind, FileContent, Trust,
};
use workflow_core::views::TaskMark;

use crate::output::{Line, Text, Tone, counted, in_words};

/// Such as "checked, changed tests".
pub(crate) fn mark(mark: &TaskMark) -> String {
    let facts = [
        (mark.has_failed_check, "checks failed"),
        (mark.changed_tests, "changed tests"),
        (mark.changed_build, "changed build files"),
        (!mark.is_measured && mark.trust == Trust::Checked, "not measured"),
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
    for (title, paths) in
        [("Not reported", &evidence.unreported), ("No one task's", &evidence.unattributed)]
    {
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
