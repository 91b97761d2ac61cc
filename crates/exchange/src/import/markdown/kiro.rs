//! Kiro's `tasks.md`, and those of the tools that follow it.

use std::collections::HashMap;
use std::path::Path;

use workflow_base::wording::quote;
use workflow_core::model::limits::DEPENDENCIES_PER_TASK;
use workflow_core::model::{FindingKind, Priority, SourceFormat, Status};
use workflow_core::transfer::{Plan, PlanTask, Reference};

use super::order::{Order, OrderHint, WorkBlock};
use super::outline::{ListItem, Outline};
use super::tasks::{self, numbered};
use super::{numbering, pattern};
use crate::import::object::{self, Object};

/// Numbers alone do not tell it from any other list, which is not to be put in order.
pub(super) fn is_plan(outline: &Outline, file: &Path) -> bool {
    // In italics, the label may be translated.
    let requirements = pattern!(
        r"^\W*[_*][^:：]+[:：]\s*[0-9][0-9., ，、-]*[_*]\s*$",
        r"|^[\W_]*(Requirements|需求)[*_]*[:：][*_ ]*[0-9]+\.[0-9]"
    );
    let has_sign = |item: &ListItem| {
        is_optional(item) || item.details.iter().any(|line| requirements.is_match(line))
    };
    let title = pattern!("(?i)^(implementation plan|实[施现]计划)");
    let is_titled = |at: usize| title.is_match(outline.sections[at].heading);
    outline.is_mostly(|text| numbered(text).is_some())
        && (file.iter().any(|folder| folder == ".kiro")
            || outline.items.iter().any(has_sign)
            || waves_block(outline).is_some()
            || (tasks::title_section(outline).is_some_and(is_titled)
                && numbering::of(outline).contains(&true)))
}

pub(super) fn read(outline: &Outline, infers_order: bool) -> Plan {
    let mut plan = tasks::begin(outline, SourceFormat::Kiro);
    let groups = tasks::groups_by_heading(outline);
    let mut places = Vec::new();
    for item in &outline.items {
        let (id, text) = numbered(&item.text).unzip();
        let text = text.as_deref().unwrap_or(&item.text);
        let parallel = text.strip_prefix("(P)").or(text.strip_suffix("(P)"));
        let status = (item.checkbox.mark == "-").then_some(Status::InProgress);
        let task = tasks::add(&mut plan, item, id, parallel.unwrap_or(text), status);
        task.group = groups[item.section].clone();
        task.dependencies = item.details.iter().flat_map(|line| stated(line)).collect();
        let is_optional = is_optional(item);
        if is_optional {
            task.priority = Some(Priority::Low);
            task.describe("Optional.");
        }
        places.push(OrderHint { parallel_in: parallel.map(|_| item.section), is_optional });
    }
    tasks::nest_by_number(&mut plan, outline);
    resolve_headings(&mut plan.tasks);
    tasks::describe_sections(&mut plan, outline, &groups);
    if infers_order {
        let waves = waves(outline, &mut plan);
        infer_order(&mut plan, &places, waves);
    }
    plan
}

/// The star belongs after the box, and is also put after the number.
fn is_optional(item: &ListItem) -> bool {
    item.checkbox.is_starred || pattern!(r"^[0-9.]+\*\s").is_match(&item.text)
}

/// From a line such as `_Depends: 1.2, 2.1_`. The numbers of a requirements line are no tasks.
fn stated(line: &str) -> Vec<Reference> {
    let label = pattern!(r"(?i)^[\W_]*(?:depends(?: on)?|dependencies)[*_]*:[*_ ]*(?:tasks? )?");
    let Some(label) = label.find(line) else { return Vec::new() };
    let listed = line[label.end()..].split(',').map(|part| part.trim_matches(['_', '*', ' ', '.']));
    let ids = listed.filter(|id| pattern!(r"^[0-9]+(\.[0-9]+)*[a-z]?$").is_match(id));
    ids.map(|id| Reference::Id(id.to_owned())).collect()
}

/// Where parents are headings, to wait for `2` is to wait for `2.1`, `2.2` and so on.
fn resolve_headings(tasks: &mut [PlanTask]) {
    let mut under: HashMap<String, Vec<Reference>> = HashMap::new();
    for (at, task) in tasks.iter().enumerate().filter(|(_, task)| task.parent.is_none()) {
        if let Some((heading, _)) = task.id.as_ref().and_then(|id| id.rsplit_once('.')) {
            under.entry(heading.to_owned()).or_default().push(Reference::At(at));
        }
    }
    under.retain(|_, members| members.len() <= DEPENDENCIES_PER_TASK);
    for task in tasks {
        let resolved = |reference: Reference| match &reference {
            Reference::Id(id) if under.contains_key(id) => under[id].clone(),
            _ => vec![reference],
        };
        task.dependencies = task.dependencies.drain(..).flat_map(resolved).collect();
    }
}

fn waves_block(outline: &Outline) -> Option<String> {
    let has_waves = |block: &&Vec<&str>| block.iter().any(|line| line.contains("\"waves\""));
    outline.code_blocks.iter().rfind(has_waves).map(|block| block.join("\n"))
}

/// The tasks of each wave. A task counts in the first that lists it.
fn waves(outline: &Outline, plan: &mut Plan) -> Vec<Vec<usize>> {
    let document = match waves_block(outline).map(|block| object::parse(&block)) {
        Some(Ok(document)) => document,
        Some(Err(error)) => {
            let problem = format!("{}. The tasks are in sequence instead", error.kind());
            plan.note(FindingKind::Unreadable, "The block of waves", &problem);
            return Vec::new();
        }
        None => return Vec::new(),
    };
    let mut unlisted: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, task) in plan.tasks.iter().enumerate().rev() {
        unlisted.entry(task.id.clone().unwrap_or_default()).or_default().push(at);
    }
    let mut waves = Vec::new();
    for wave in Object::of(document, "waves").items(&["waves"]) {
        let mut fields = Object::of(wave, "tasks");
        let name = fields.optional(&["id", "wave"]).unwrap_or(waves.len().to_string());
        let mut members = Vec::new();
        for id in fields.texts(&["tasks"]) {
            match unlisted.get_mut(id.trim().trim_end_matches('.')) {
                Some(tasks) => members.extend(tasks.pop()),
                None => plan.note(FindingKind::Dangling, &format!("Wave {name}"), &quote(&id)),
            }
        }
        waves.push(members);
    }
    waves
}

/// Waves replace the sequence for the tasks that they list.
fn infer_order(plan: &mut Plan, places: &[OrderHint], waves: Vec<Vec<usize>>) {
    let mut order = Order::of(&mut plan.tasks, places);
    order.outermost();
    let mut wave_of = vec![None; places.len()];
    for (wave, members) in waves.iter().enumerate() {
        members.iter().for_each(|at| wave_of[*at] = Some(wave));
    }
    let mut is_in_waves: Vec<bool> = wave_of.iter().map(Option::is_some).collect();
    for (at, task) in order.tasks.iter_mut().enumerate().rev() {
        if is_in_waves[at] {
            task.inferred_dependencies.clear();
            task.parent_at().inspect(|parent| is_in_waves[*parent] = true);
        }
    }
    hold_checkpoints(order.tasks, places, &wave_of, &is_in_waves);
    order.sequence(waves.into_iter().map(|first| {
        let last = first.iter().copied().filter(|at| !places[*at].is_optional).collect();
        WorkBlock { first, last }
    }));
}

/// A task that the waves leave out, such as a checkpoint, waits for all that stands above it. It
/// has its neighbour already, and the latest wave among the rest stands for the earlier ones.
fn hold_checkpoints(
    tasks: &mut [PlanTask],
    places: &[OrderHint],
    wave_of: &[Option<usize>],
    is_in_waves: &[bool],
) {
    let (mut latest, mut members) = (None, Vec::new());
    let (mut neighbour, mut checkpoint) = (0, None);
    for (at, task) in tasks.iter_mut().enumerate().filter(|(at, _)| !places[*at].is_optional) {
        if task.parent.is_none() {
            if !is_in_waves[at] && latest.take().is_some() {
                let above = members.drain(..).chain(checkpoint).filter(|other| *other < neighbour);
                task.inferred_dependencies.extend(above.map(Reference::At));
            }
            checkpoint = if is_in_waves[at] { checkpoint } else { Some(at) };
            neighbour = at;
        }
        if wave_of[at] > latest {
            (latest, members) = (wave_of[at], vec![at]);
        } else if latest.is_some() && wave_of[at] == latest {
            members.push(at);
        }
    }
}
