//! Puts what a change did into English.

use workflow_base::wording::quote;
use workflow_core::model::Direction;
use workflow_core::transfer::ImportPart;
use workflow_core::views::{Activity, ChangeKind, ChangeSummary, FieldEdit, Subject};

use crate::output::{counted, joined};

/// Without its doer: "completed task-3 'Add the form'".
pub(crate) fn describe(activity: &Activity) -> String {
    let text = sentence(&activity.summary);
    match activity.reverses {
        Some(Direction::Undo) => format!("undid: {text}"),
        Some(Direction::Redo) => format!("redid: {text}"),
        None => text,
    }
}

pub(crate) fn sentence(summary: &ChangeSummary) -> String {
    let subject = match summary.count {
        ..=1 => name(&summary.subject),
        count => format!("{} and {} more", name(&summary.subject), count - 1),
    };
    let other = summary.other.as_ref().map(name).unwrap_or_default();
    let mut text = match summary.kind {
        ChangeKind::CreatedWorkflow => format!("created the workflow {subject}"),
        ChangeKind::EditedWorkflow => format!("edited the workflow {subject}"),
        ChangeKind::ArchivedWorkflow => format!("archived {subject}"),
        ChangeKind::RestoredWorkflow => format!("unarchived {subject}"),
        ChangeKind::LinkedProject => format!("linked the project {subject}"),
        ChangeKind::Added => format!("added {subject}"),
        ChangeKind::Edited => format!("changed {subject}"),
        ChangeKind::Reordered => "changed the order of tasks".to_owned(),
        ChangeKind::Deleted => format!("deleted {subject}"),
        ChangeKind::Linked => format!("made {subject} wait for {other}"),
        ChangeKind::Unlinked => format!("removed the dependency of {subject} on {other}"),
        ChangeKind::Claimed => format!("claimed {subject}"),
        ChangeKind::Noted => format!("left a note on {subject}"),
        ChangeKind::Asked => format!("asked about {subject}"),
        ChangeKind::Answered => format!("answered the question about {subject}"),
        ChangeKind::RelayedAnswer => format!("passed on an answer about {subject}"),
        ChangeKind::WithdrewQuestion => format!("withdrew the question about {subject}"),
        ChangeKind::MovedOut => format!("moved {subject} to another workflow"),
        ChangeKind::MovedIn => format!("moved {subject} here from another workflow"),
        ChangeKind::Completed => format!("completed {subject}"),
        ChangeKind::Submitted => format!("handed in {subject} for review"),
        ChangeKind::Approved => format!("approved {subject}"),
        ChangeKind::SentBack => format!("sent back {subject}"),
        ChangeKind::CreatedGroup => format!("created the group {subject}"),
        ChangeKind::EditedGroup => format!("edited the group {subject}"),
        ChangeKind::ReorderedGroups => "changed the order of groups".to_owned(),
        ChangeKind::DissolvedGroup => format!("dissolved the group {subject}"),
        ChangeKind::SavedContext => format!("saved {subject} to the context"),
        ChangeKind::RemovedContext => format!("removed {subject} from the context"),
        ChangeKind::EditedOutput => format!("wrote the output of {subject}"),
        ChangeKind::RemovedOutput => format!("deleted the output of {subject}"),
        ChangeKind::ChangedSetting => format!("changed the setting {subject}"),
        ChangeKind::AppliedReview => format!("accepted suggestions for {subject}"),
        ChangeKind::Imported => {
            format!("imported {} into {}", counted(summary.count, "task"), name(&summary.subject))
        }
        ChangeKind::Shared => format!("shared {subject}"),
        ChangeKind::StoppedSharing => format!("stopped sharing {subject}"),
        ChangeKind::RepairedLog => format!("repaired the remote's copy of {subject}"),
        ChangeKind::ErasedWorkflow => format!("erased an earlier copy of {subject}"),
        ChangeKind::SettledConflict => {
            format!("settled a conflict over {subject}, keeping the plan")
        }
        ChangeKind::MetConflict => format!("had a change to {subject} set aside as a conflict"),
        ChangeKind::TookVersion if summary.other.is_some() => {
            format!("settled a conflict over {subject} by adding {other}")
        }
        ChangeKind::TookVersion => {
            format!("settled a conflict over {subject}, taking the other version")
        }
        ChangeKind::Other => format!("made a change to {subject}"),
    };
    if matches!(summary.kind, ChangeKind::Completed | ChangeKind::Submitted)
        && summary.other.is_some()
    {
        text += &format!(", and claimed {other}");
    }
    if !summary.edits.is_empty() {
        text += &format!(": {}", joined(&summary.edits.iter().map(edit).collect::<Vec<_>>()));
    }
    text
}

fn name(subject: &Subject) -> String {
    match (subject.task, subject.name.as_str()) {
        (None, "") => "something since deleted".to_owned(),
        (None, name) => quote(name),
        (Some(task), name) => format!("{task} {}", quote(name)),
    }
}

fn edit(FieldEdit { field, before, after, .. }: &FieldEdit) -> String {
    let title = field.replace('_', " ");
    match (field.as_str(), after.as_str()) {
        ("dependencies", "") => format!("no longer waits for {before}"),
        ("dependencies", _) if before.is_empty() => format!("now waits for {after}"),
        ("dependencies", _) => format!("now waits for {after} in place of {before}"),
        (_, "") => format!("{title} cleared"),
        ("description" | "acceptance" | "files", _) => title,
        ("name", _) => format!("{title} from {} to {}", quote(before), quote(after)),
        ("group" | "parent", _) => format!("{title} to {}", quote(after)),
        _ => format!("{title} to {after}"),
    }
}

/// What undoing or redoing an import did to each of its workflows.
pub(crate) fn reversal(parts: &[ImportPart], direction: Direction) -> String {
    let text = parts.iter().map(|part| {
        let name = quote(&part.feature_name);
        let added = match part.task_count {
            0 => "what it added".to_owned(),
            count => counted(count, "task"),
        };
        match (direction, part.opened_workflow) {
            (Direction::Undo, true) => format!("archived {name}"),
            (Direction::Undo, false) => format!("took {added} out of {name}"),
            (Direction::Redo, true) => format!("brought back {name}"),
            (Direction::Redo, false) => format!("put {added} back into {name}"),
        }
    });
    joined(&text.collect::<Vec<_>>())
}
