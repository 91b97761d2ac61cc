//! Puts what a change did into English.

use workflow_base::wording::quote;
use workflow_core::history::{Activity, Deed, Direction, FieldEdit, Story, Subject};
use workflow_core::transfer::ImportPart;

use crate::output::{counted, joined};

/// Without its doer: "completed task-3 'Add the form'".
pub(crate) fn describe(activity: &Activity) -> String {
    let text = sentence(&activity.story);
    match activity.reverses {
        Some(Direction::Undo) => format!("undid: {text}"),
        Some(Direction::Redo) => format!("redid: {text}"),
        None => text,
    }
}

pub(crate) fn sentence(story: &Story) -> String {
    let subject = match story.count {
        ..=1 => name(&story.subject),
        count => format!("{} and {} more", name(&story.subject), count - 1),
    };
    let other = story.other.as_ref().map(name).unwrap_or_default();
    let mut text = match story.deed {
        Deed::CreatedWorkflow => format!("created the workflow {subject}"),
        Deed::EditedWorkflow => format!("edited the workflow {subject}"),
        Deed::ArchivedWorkflow => format!("archived {subject}"),
        Deed::RestoredWorkflow => format!("unarchived {subject}"),
        Deed::LinkedProject => format!("linked the project {subject}"),
        Deed::Added => format!("added {subject}"),
        Deed::Edited => format!("changed {subject}"),
        Deed::Reordered => "changed the order of tasks".to_owned(),
        Deed::Deleted => format!("deleted {subject}"),
        Deed::Linked => format!("made {subject} wait for {other}"),
        Deed::Unlinked => format!("removed the dependency of {subject} on {other}"),
        Deed::Claimed => format!("claimed {subject}"),
        Deed::Noted => format!("left a note on {subject}"),
        Deed::Asked => format!("asked about {subject}"),
        Deed::Answered => format!("answered the question about {subject}"),
        Deed::RelayedAnswer => format!("passed on an answer about {subject}"),
        Deed::WithdrewQuestion => format!("withdrew the question about {subject}"),
        Deed::MovedOut => format!("moved {subject} to another workflow"),
        Deed::MovedIn => format!("moved {subject} here from another workflow"),
        Deed::Completed => format!("completed {subject}"),
        Deed::Submitted => format!("handed in {subject} for review"),
        Deed::Approved => format!("approved {subject}"),
        Deed::SentBack => format!("sent back {subject}"),
        Deed::CreatedGroup => format!("created the group {subject}"),
        Deed::EditedGroup => format!("edited the group {subject}"),
        Deed::ReorderedGroups => "changed the order of groups".to_owned(),
        Deed::DissolvedGroup => format!("dissolved the group {subject}"),
        Deed::SavedContext => format!("saved {subject} to the context"),
        Deed::RemovedContext => format!("removed {subject} from the context"),
        Deed::EditedOutput => format!("wrote the output of {subject}"),
        Deed::RemovedOutput => format!("deleted the output of {subject}"),
        Deed::ChangedSetting => format!("changed the setting {subject}"),
        Deed::AppliedReview => format!("accepted suggestions for {subject}"),
        Deed::Imported => {
            format!("imported {} into {}", counted(story.count, "task"), name(&story.subject))
        }
        Deed::Shared => format!("shared {subject}"),
        Deed::StoppedSharing => format!("stopped sharing {subject}"),
        Deed::RepairedLog => format!("repaired the remote's copy of {subject}"),
        Deed::ErasedWorkflow => format!("erased an earlier copy of {subject}"),
        Deed::SettledConflict => format!("settled a conflict over {subject}, keeping the plan"),
        Deed::MetConflict => format!("had a change to {subject} set aside as a conflict"),
        Deed::TookVersion if story.other.is_some() => {
            format!("settled a conflict over {subject} by adding {other}")
        }
        Deed::TookVersion => format!("settled a conflict over {subject}, taking the other version"),
        _ => format!("made a change to {subject}"),
    };
    if matches!(story.deed, Deed::Completed | Deed::Submitted) && story.other.is_some() {
        text += &format!(", and claimed {other}");
    }
    if !story.edits.is_empty() {
        text += &format!(": {}", joined(&story.edits.iter().map(edit).collect::<Vec<_>>()));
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
