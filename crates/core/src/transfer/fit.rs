//! Brings a plan's texts within the limits. What does not fit one field goes to another.

use std::mem::take;

use workflow_base::Timestamp;

use super::plan::{Plan, PlanNote, PlanTask};
use crate::model::limits::{NAME_CHARACTERS, TEXT_BYTES};
use crate::model::{Finding, FindingKind, GroupId, TIMES};

fn fit_time(time: &mut Option<Timestamp>) {
    time.take_if(|time| !TIMES.contains(time));
}

pub(super) fn shortened(text: &str, limit: usize) -> String {
    let text = text.trim();
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit - 1).collect::<String>().trim_end().to_owned() + "…"
}

pub(super) fn name(text: &str) -> String {
    shortened(text, NAME_CHARACTERS)
}

/// A name spelled like a group's id would be taken for one.
pub(super) fn group_name(text: &str) -> String {
    let name = name(text);
    let is_an_id = GroupId::parse_plain(&name).is_some_and(|id| id.to_string() == name);
    if is_an_id { name.replace("group-", "Group ") } else { name }
}

/// Cuts `text` to the limit, and returns the rest.
fn overflow(text: &mut String) -> String {
    text.split_off(text.floor_char_boundary(TEXT_BYTES))
}

/// The same for a list, with one item a line.
fn list_overflow(items: &mut Vec<String>) -> String {
    items.retain(|item| !item.trim().is_empty());
    let mut bytes = 0;
    let fitting = items.iter().take_while(|item| {
        bytes += item.len();
        bytes <= TEXT_BYTES
    });
    let count = fitting.count();
    items.split_off(count).join("\n")
}

fn in_parts(note: PlanNote) -> impl Iterator<Item = PlanNote> {
    let mut next = Some(note);
    std::iter::from_fn(move || {
        let mut note = next.take()?;
        let text = overflow(&mut note.text);
        next = (!text.is_empty()).then(|| PlanNote {
            text,
            author: note.author.clone(),
            comments: Vec::new(),
            ..note
        });
        Some(note)
    })
}

fn fit_task(task: &mut PlanTask, findings: &mut Vec<Finding>) {
    let mut too_long = Vec::new();
    task.id = task.id.as_deref().map(name).filter(|id| !id.is_empty());
    task.assignee = task.assignee.as_deref().map(name).filter(|name| !name.is_empty());
    task.group = task.group.as_deref().map(group_name).filter(|group| !group.is_empty());
    if task.name.trim().is_empty() {
        task.name_after_description();
    }
    let mut whole = Vec::new();
    let names =
        [("name", Some(&mut task.name)), ("type", task.kind.as_mut()), ("key", task.key.as_mut())];
    for (field, text) in names.into_iter().filter_map(|(field, text)| Some((field, text?))) {
        let written = std::mem::replace(text, name(text));
        if written.trim() != text {
            too_long.push(field);
            whole.push(written);
        }
    }
    whole.iter().for_each(|text| task.describe(text));
    task.kind.take_if(|kind| kind.is_empty());
    task.key.take_if(|key| key.is_empty());

    let mut rests = vec![
        ("description", overflow(&mut task.description)),
        ("acceptance", list_overflow(&mut task.acceptance)),
        ("list of files", list_overflow(&mut task.files)),
    ];
    if let Some(output) = &mut task.output {
        rests.push(("output", overflow(&mut output.notes)));
        rests.extend(output.summary.as_mut().map(|summary| ("summary", overflow(summary))));
        for list in [&mut output.decisions, &mut output.created_files, &mut output.modified_files] {
            rests.push(("output", list_overflow(list)));
        }
    }
    for (field, text) in rests.into_iter().filter(|(_, rest)| !rest.is_empty()) {
        too_long.push(field);
        task.notes.push(PlanNote { text, ..PlanNote::default() });
    }
    task.notes = take(&mut task.notes).into_iter().flat_map(in_parts).collect();
    for note in &mut task.notes {
        note.author = note.author.as_deref().map(name);
        fit_time(&mut note.at);
    }
    let own =
        [&mut task.created_at, &mut task.started_at, &mut task.claimed_at, &mut task.finished_at];
    let paused = task.pauses.iter_mut().flat_map(|pause| [&mut pause.start, &mut pause.end]);
    own.into_iter().chain(paused).for_each(fit_time);
    let finding = |field| Finding::new(FindingKind::TooLong, &task.label(), field);
    findings.extend(too_long.into_iter().map(finding));
}

/// Work is neither begun nor finished later than it is imported.
pub(super) fn times(plan: &mut Plan, now: Timestamp) {
    for task in &mut plan.tasks {
        for time in [&mut task.started_at, &mut task.finished_at].into_iter().flatten() {
            time.0 = time.0.min(now.0);
        }
    }
}

/// A task with nothing to name it by is left with an empty name.
pub(super) fn fit(plan: &mut Plan) {
    plan.tasks.iter_mut().for_each(|task| fit_task(task, &mut plan.findings));
    plan.feature_name = name(&plan.feature_name);
    fit_time(&mut plan.created_at);
    let mut rests = vec![(plan.feature_name.clone(), overflow(&mut plan.description))];
    for group in &mut plan.groups {
        group.name = group_name(&group.name);
        rests.push((group.name.clone(), overflow(&mut group.description)));
    }
    plan.groups.retain(|group| !group.name.is_empty());
    // Only tasks have notes.
    for (owner, text) in rests.into_iter().filter(|(_, rest)| !rest.is_empty()) {
        plan.note(FindingKind::TooLong, &Finding::label(None, &owner), "description");
        if let Some(first) = plan.tasks.first_mut() {
            first.notes.extend(in_parts(PlanNote { text, ..PlanNote::default() }));
        }
    }
    for agent in &mut plan.agents {
        agent.name = agent.name.as_deref().map(name);
        agent.client = agent.client.as_deref().map(name);
    }
}
