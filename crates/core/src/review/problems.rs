//! Finds tasks that are there twice, too large, too vague to start on, or stuck.

use std::collections::HashMap;

use super::lexicon::{Cue, WordClass, words};
use super::profile::{Profile, Profiles};
use super::results::PlanProblem;
use super::stage::WorkStage;
use super::{RuleOutput, deferred, shared_files};
use crate::model::{Granularity, WorkKind};
use crate::project::ProjectFiles;

pub(super) fn find(
    profiles: &Profiles,
    files: &ProjectFiles,
    granularity: Granularity,
) -> RuleOutput<PlanProblem> {
    let whole_tasks = || profiles.pending().filter(|task| task.node.subtasks.is_empty());
    let on_same_files = shared_files::find(profiles, files);
    let mut problems = deferred::problems(profiles);
    problems.extend(duplicates(profiles));
    problems.extend(whole_tasks().filter_map(|task| oversized(task, granularity)));
    problems.extend(on_same_files.items);
    let vague = whole_tasks().filter(|task| is_vague(task));
    problems.extend(vague.map(|vague| PlanProblem::Vague { task: vague.task.id }));
    RuleOutput::first_of(problems, on_same_files.is_capped)
}

/// The same words in any order, for the same kind of work on the same files, under one parent.
fn duplicates(profiles: &Profiles) -> Vec<PlanProblem> {
    let (mut firsts, mut twins) = (HashMap::new(), HashMap::new());
    let mut problems = Vec::new();
    for task in &profiles.all {
        let telling = words(&task.task.name).into_iter();
        let mut stems: Vec<_> =
            telling.filter(|word| word.class != WordClass::Filler).map(|word| word.stem).collect();
        stems.sort();
        if stems.is_empty() {
            stems.push(task.task.name.clone());
        }
        // Each group may well have its own "Write tests".
        let group = task.node.group.filter(|_| task.subjects.is_empty());
        let first: &Profile = firsts.entry((stems, task.node.parent, group)).or_insert(task);
        // Two may be the same as each other, though not as the first of their name.
        let twin: &Profile = twins.entry((first.at, task.kind, &task.task.files)).or_insert(task);
        let first = if are_told_apart(first, task) { twin } else { first };
        let is_open = !first.task.status.is_finished() || !task.task.status.is_finished();
        if first.at != task.at && is_open {
            problems.push(PlanProblem::Duplicate { task: task.task.id, of: first.task.id });
        }
    }
    problems
}

fn are_told_apart(one: &Profile, other: &Profile) -> bool {
    let (files, other_files) = (&one.task.files, &other.task.files);
    (one.kind != other.kind && one.kind != WorkKind::Other && other.kind != WorkKind::Other)
        || (!files.is_empty() && !other_files.is_empty() && files != other_files)
}

fn oversized(profile: &Profile, granularity: Granularity) -> Option<PlanProblem> {
    let (task, (_, usual_minutes)) = (profile.task, granularity.minutes());
    if let Some(minutes) = task.estimated_minutes.filter(|minutes| *minutes > 2 * usual_minutes) {
        return Some(PlanProblem::Oversized { task: task.id, minutes, usual_minutes });
    }
    let most_items = match granularity {
        Granularity::Coarse => 20,
        Granularity::Medium => 10,
        Granularity::Fine => 6,
    };
    let (files, criteria) = (task.files.len() as u32, task.acceptance.len() as u32);
    (files.max(criteria) > most_items).then_some(PlanProblem::TooBroad {
        task: task.id,
        files,
        criteria,
    })
}

/// Nothing in it has a subject. An ordinary step such as "Write the docs" or "Code review" needs
/// none, and a subtask has its parent's.
fn is_vague(profile: &Profile) -> bool {
    use WorkKind::*;
    matches!(profile.kind, Other | Fix | Refactor | Research | Backend | Frontend)
        && profile.stage != WorkStage::Review
        && !profile.has(Cue::Opening)
        && profile.subjects.is_empty()
        && profile.node.parent.is_none()
        && profile.task.files.is_empty()
        && profile.task.acceptance.is_empty()
        && words(profile.description()).iter().all(|word| word.class != WordClass::Subject)
}
