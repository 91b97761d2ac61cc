//! Any Markdown checklist, OpenSpec's `tasks.md` among them.

use std::collections::HashMap;

use workflow_core::model::{FindingKind, SourceFormat};
use workflow_core::transfer::{Plan, Reference};

use super::order::{Order, OrderHint};
use super::outline::Outline;
use super::tasks::{self, numbered};
use super::{numbering, pattern};

pub(super) fn read(outline: &Outline, infers_order: bool) -> Plan {
    let mut plan = tasks::begin(outline, SourceFormat::Checklist);
    let groups = tasks::groups_by_heading(outline);
    for (item, has_id) in outline.items.iter().zip(numbering::of(outline)) {
        let (id, text) = numbered(&item.text).filter(|_| has_id).unzip();
        let task = tasks::add(&mut plan, item, id, text.as_deref().unwrap_or(&item.text), None);
        task.group = groups[item.section].clone();
    }
    tasks::nest_by_number(&mut plan, outline);
    tasks::describe_sections(&mut plan, outline, &groups);
    link_by_name(&mut plan);
    for (line, text) in &outline.unboxed {
        plan.note(FindingKind::NoBox, &tasks::at_line(*line, text), "");
    }
    if infers_order {
        let places = vec![OrderHint::default(); plan.tasks.len()];
        Order::of(&mut plan.tasks, &places).outermost();
    }
    plan
}

/// `Refund (depends on Redeem)`. Only the whole name of one other task counts, since the remark is
/// as often about something outside the list.
fn link_by_name(plan: &mut Plan) {
    let remark = pattern!(
        r"(?i)^(?<name>.+?) ?[(（](?:depends on|blocked by|after|依赖于?)[:：]? ?(?<awaited>[^()（）]+)[)）]$"
    );
    let parts = |name: &str| match remark.captures(name) {
        Some(found) => (found["name"].to_lowercase(), Some(found["awaited"].to_lowercase())),
        None => (name.to_lowercase(), None),
    };
    let (names, awaited): (Vec<_>, Vec<_>) =
        plan.tasks.iter().map(|task| parts(&task.name)).unzip();
    let mut places = HashMap::new();
    for (at, name) in names.iter().enumerate() {
        places.entry(name.as_str()).and_modify(|place| *place = None).or_insert(Some(at));
    }
    for (task, awaited) in plan.tasks.iter_mut().zip(awaited) {
        let place =
            awaited.and_then(|name| *places.get(name.trim_matches([' ', '"', '\'', '`']))?);
        task.dependencies.extend(place.map(Reference::At));
    }
}
