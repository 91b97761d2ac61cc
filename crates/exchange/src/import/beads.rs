//! beads' `issues.jsonl`, one issue a line, and the lists that `bd` prints with `--json`.

use std::collections::HashSet;

use serde_json::Value;
use workflow_core::model::{FindingKind, SourceFormat, Status};
use workflow_core::transfer::{Plan, PlanNote, Reference};

use super::object::{self, Object, has_any, label_of};
use super::times::time;
use super::values::{TaskFiller, criteria};

const NOT_WORK: [&str; 6] = ["agent", "message", "gate", "molecule", "rig", "event"];

pub(super) fn is_issue(record: &Value) -> bool {
    has_any(record, &["_type", "issue_type"])
        || (has_any(record, &["id"])
            && has_any(record, &["title"])
            && !has_any(record, &["tasks", "subtasks", "testStrategy"]))
}

/// `None` unless the text begins like such a file. A merge may have left its marks in it.
pub(super) fn read_lines(text: &str) -> Option<Plan> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let is_record = |line: &str| {
        line.trim_end().ends_with('}') && object::parse(line).is_ok_and(|record| is_issue(&record))
    };
    if !lines.clone().take(3).any(|(_, line)| is_record(line)) {
        return None;
    }
    let mut plan = Plan::from_tool(SourceFormat::Beads, "");
    for (number, line) in lines {
        let problem = match object::parse(line) {
            Ok(record) if record.is_object() => {
                add(&mut plan, record);
                continue;
            }
            Ok(Value::Null) => continue,
            Ok(_) => "it is not an object".to_owned(),
            Err(error) => error.kind().to_string(),
        };
        plan.note(FindingKind::Unreadable, &format!("line {number}"), &problem);
    }
    Some(with_dotted_parents(plan))
}

pub(super) fn read(records: Vec<Value>) -> Plan {
    let mut plan = Plan::from_tool(SourceFormat::Beads, "");
    records.into_iter().for_each(|record| add(&mut plan, record));
    with_dotted_parents(plan)
}

/// In some files, `a.1` being under `a` is said by the id alone.
fn with_dotted_parents(mut plan: Plan) -> Plan {
    let ids: HashSet<String> = plan.tasks.iter().filter_map(|task| task.id.clone()).collect();
    for task in plan.tasks.iter_mut().filter(|task| task.parent.is_none()) {
        let above = task.id.as_deref().and_then(|id| Some(id.rsplit_once('.')?.0));
        task.parent = above.filter(|id| ids.contains(*id)).map(|id| Reference::Id(id.to_owned()));
    }
    plan
}

fn add(plan: &mut Plan, record: Value) {
    let mut fields = Object::of(record, "title");
    let mut task = fields.begin_task();
    task.kind = fields.optional(&["issue_type"]);
    let (status, kind) = (fields.text(&["status"]), task.kind.clone().unwrap_or_default());
    match fields.text(&["_type"]).as_str() {
        _ if status.eq_ignore_ascii_case("tombstone")
            || !fields.text(&["deleted_at"]).is_empty() =>
        {
            return plan.note(FindingKind::Deleted, &task.label(), "");
        }
        _ if fields.flag(&["is_template"]) => {
            return plan.note(FindingKind::NotWork, &task.label(), "template");
        }
        _ if NOT_WORK.contains(&kind.to_lowercase().as_str()) => {
            return plan.note(FindingKind::NotWork, &task.label(), &kind);
        }
        "" | "issue" => {}
        other => {
            let label = fields.optional(&["key"]).unwrap_or_else(|| task.label());
            return plan.note(FindingKind::NotWork, &label, other);
        }
    }
    task.describe_as("Design", &fields.text(&["design"]));
    task.acceptance = criteria(&fields.text(&["acceptance_criteria"]));
    task.notes = fields.items(&["comments"]).into_iter().map(comment).collect();

    let mut values = TaskFiller { task: &mut task, findings: &mut plan.findings };
    match status.as_str() {
        "hooked" => values.task.status = Some(Status::InProgress),
        other => values.status(other),
    }
    values.priority(&fields.text(&["priority"]));
    values.minutes(&fields.text(&["estimated_minutes"]));
    values.work_notes(&fields.text(&["notes"]));
    values.summary(&fields.text(&["close_reason"]));
    values.task.created_at = values.time("Created", &fields.text(&["created_at"]));
    values.task.started_at = values.time("Started", &fields.text(&["started_at"]));
    values.task.finished_at = values.time("Closed", &fields.text(&["closed_at"]));
    values.updated(&fields.text(&["updated_at"]));
    for link in fields.items(&["dependencies"]) {
        add_link(&mut values, Object::of(link, "depends_on_id"));
    }
    // These are beads' own bookkeeping.
    fields.ignore(&["content_hash", "dependency_count", "dependent_count", "comment_count"]);
    fields.0.retain(|name, value| name != "source_repo" || value != ".");
    fields.describe_rest(&mut task);
    plan.tasks.push(task);
}

fn comment(written: Value) -> PlanNote {
    let (mut fields, mut note) = (Object::of(written, "text"), PlanNote::default());
    note.author = fields.optional(&["author"]);
    note.at = time(&fields.text(&["created_at"]));
    note.text = fields.text(&["text"]);
    note
}

/// Despite its name, `blocks` says that this issue waits for the other.
fn add_link(values: &mut TaskFiller, mut link: Object) {
    let Some(other) = link.optional(&["depends_on_id", "id"]) else { return };
    match link.text(&["type", "dependency_type"]).as_str() {
        "" | "blocks" | "waits-for" => values.task.dependencies.push(Reference::Id(other)),
        "conditional-blocks" => {
            values.note(FindingKind::Conditional, &other);
            values.task.describe(&format!("Only if {other} fails."));
            values.task.dependencies.push(Reference::Id(other));
        }
        "parent-child" if values.task.parent.is_none() => {
            values.task.parent = Some(Reference::Id(other));
        }
        "parent-child" => values.task.describe_as("Also under", &other),
        kind => values.task.describe_as(&label_of(kind), &other),
    }
}
