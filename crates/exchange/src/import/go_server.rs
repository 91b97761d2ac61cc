//! JSON in the words of the Go server mcp-workflow-manager. The layout of its files is not
//! published, so fields are found by the names that its tools use, wherever they stand.

use std::collections::HashMap;

use serde_json::Value;
use workflow_core::model::{FileSummary, Finding, FindingKind, SourceFormat, Standard};
use workflow_core::transfer::{Plan, PlanContext, PlanGroup, PlanTask, Reference};

use super::object::{Object, field, has_any, items_of, text_of};
use super::times::time;
use super::values::{TaskFiller, criteria, items};

const ID: &[&str] = &["workflow_id", "id"];
const CONTEXT: [&str; 4] = ["file_summaries", "task_outputs", "db_schemas", "code_standards"];

fn is_workflow(value: &Value) -> bool {
    has_any(value, &["feature_name"])
        || (has_any(value, &["tasks"]) && has_any(value, &["task_outputs", "workflow_id"]))
}

/// A file of its own with the context of a workflow.
pub(super) fn is_context(value: &Value) -> bool {
    has_any(value, &CONTEXT) && !is_workflow(value)
}

/// Whether it is a workflow, or holds some in a list, by id or under a field.
pub(super) fn holds_workflows(value: &Value) -> bool {
    is_workflow(value)
        || match value {
            Value::Array(items) => items.iter().any(holds_workflows),
            Value::Object(fields) => fields.values().any(holds_workflows),
            _ => false,
        }
}

pub(super) fn workflows_in(value: Value) -> Vec<Value> {
    match value {
        workflow if is_workflow(&workflow) => vec![workflow],
        Value::Array(items) => items.into_iter().flat_map(workflows_in).collect(),
        Value::Object(fields) => fields.into_values().flat_map(workflows_in).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn id_of(workflow: &Value) -> String {
    ID.iter().find_map(|name| field(workflow, name)).cloned().map(text_of).unwrap_or_default()
}

/// A list of objects, or a map of them whose keys stand for the field `key`.
fn records(value: Value, key: &[&str], bare: &str) -> Vec<(Option<String>, Object)> {
    let named = |(name, value): (Option<String>, Value)| {
        let mut fields = Object::of(value, bare);
        (fields.optional(key).or(name), fields)
    };
    match value {
        Value::Object(map) => map.into_iter().map(|(key, item)| named((Some(key), item))).collect(),
        other => items_of(other).into_iter().map(|item| named((None, item))).collect(),
    }
}

/// `None` for one that was deleted.
pub(super) fn read(workflow: Value, findings: &mut Vec<Finding>) -> Option<Plan> {
    let mut fields = Object::of(workflow, "tasks");
    let id = fields.text(ID);
    let mut plan =
        Plan::from_tool(SourceFormat::GoServer, &fields.text(&["feature_name", "name", "title"]));
    let status = fields.text(&["status"]).to_lowercase();
    if status == "deleted" || fields.flag(&["deleted", "is_deleted"]) {
        findings.push(Finding::new(
            FindingKind::Deleted,
            &Finding::label(None, &plan.feature_name),
            "",
        ));
        return None;
    }
    if let Some(source) = &mut plan.source {
        source.part = id;
    }
    plan.archived = matches!(status.as_str(), "archived" | "已归档") | fields.flag(&["archived"]);
    plan.description = fields.text(&["description"]);
    plan.granularity = fields.text(&["granularity"]).parse().ok();
    plan.created_at = time(&fields.text(&["created_at"])).filter(|time| time.0 > 0);
    add_tasks(&mut plan, fields.take(&["tasks"]), None);

    if let Value::Object(context) = fields.take(&["context", "workflow_context", "shared_context"])
    {
        for (name, value) in context {
            fields.0.entry(name).or_insert(value);
        }
    }
    add_groups(&mut plan, fields.take(&["task_groups", "groups"]));
    add_outputs(&mut plan, fields.take(&["task_outputs"]));
    add_context(&mut plan, &mut fields);
    if !fields.items(&["history"]).is_empty() {
        plan.note(FindingKind::NotWork, "history", "log");
    }
    // These follow from the tasks.
    fields.ignore(&["updated_at", "task_count", "counts", "progress", "workflow_id", "id"]);
    let rest = fields.rest().map(|(label, text)| format!("\n\n{label}: {text}"));
    plan.description = (plan.description.clone() + &rest.collect::<String>()).trim().to_owned();
    Some(plan)
}

fn references(fields: &mut Object, names: &[&str]) -> Vec<Reference> {
    let mut references = Vec::new();
    for written in fields.texts(names) {
        // Anything but a run of ids may be a name, commas and all.
        match items(&written).all(|item| !item.contains(' ')) {
            true => references.extend(items(&written).map(|id| Reference::Id(id.to_owned()))),
            false => references.push(Reference::Id(written.clone())),
        }
    }
    references
}

fn add_tasks(plan: &mut Plan, tasks: Value, parent: Option<usize>) {
    for (id, mut fields) in records(tasks, &["id", "task_id"], "name") {
        let mut task = fields.begin_task();
        task.id = id;
        let status = fields.status();
        if status.eq_ignore_ascii_case("deleted") || fields.flag(&["deleted", "is_deleted"]) {
            plan.note(FindingKind::Deleted, &task.label(), "");
            continue;
        }
        task.key = fields.optional(&["key"]);
        task.kind = fields.optional(&["type"]);
        task.group = fields.optional(&["group", "group_id"]);
        let named_parent = fields.optional(&["parent", "parent_id"]).map(Reference::Id);
        task.parent = parent.map(Reference::At).or(named_parent);
        task.dependencies = references(&mut fields, &["dependencies", "depends_on"]);
        task.files = fields.texts(&["files"]);
        let acceptance = fields.texts(&["acceptance", "acceptance_criteria"]);
        task.acceptance = acceptance.iter().flat_map(|written| criteria(written)).collect();
        task.needs_review = fields.flag(&["needs_review"]);

        let mut values = TaskFiller { task: &mut task, findings: &mut plan.findings };
        values.status(&status);
        values.priority(&fields.text(&["priority"]));
        values.task.order = values.read("Order", &fields.text(&["order"]), |n| n.parse().ok());
        values.minutes(&fields.text(&["estimated_minutes"]));
        values.task.created_at = values.time("Created", &fields.text(&["created_at"]));
        values.task.started_at = values.time("Started", &fields.text(&["started_at"]));
        values.task.finished_at = values.time("Completed", &fields.text(&["completed_at"]));
        values.updated(&fields.text(&["updated_at"]));
        values.work_notes(&fields.text(&["notes"]));
        let mut output = Object::of(fields.take(&["output"]), "notes");
        add_output(&mut task, &mut fields);
        add_output(&mut task, &mut output);
        output.describe_rest(&mut task);

        let subtasks = fields.take(&["subtasks"]);
        fields.ignore(&["workflow_id"]);
        fields.describe_rest(&mut task);
        plan.tasks.push(task);
        add_tasks(plan, subtasks, Some(plan.tasks.len() - 1));
    }
}

/// The same output may stand on its task and among the workflow's.
fn add_output(task: &mut PlanTask, fields: &mut Object) {
    let mut output = task.output.take().unwrap_or_default();
    let notes = fields.text(&["notes"]);
    if notes.contains(&output.notes) {
        output.notes = notes;
    } else if !output.notes.contains(&notes) {
        output.notes = format!("{}\n\n{notes}", output.notes);
    }
    output.summary = fields.optional(&["summary"]).or(output.summary);
    for (list, names) in [
        (&mut output.decisions, &["key_decisions", "decisions"][..]),
        (&mut output.created_files, &["created_files"]),
        (&mut output.modified_files, &["modified_files"]),
    ] {
        let mut more = fields.texts(names);
        more.retain(|item| !list.contains(item));
        list.extend(more);
    }
    task.output = (output != Default::default()).then_some(output);
}

fn places(plan: &Plan) -> HashMap<String, usize> {
    let ids = plan.tasks.iter().enumerate().rev();
    ids.filter_map(|(at, task)| Some((task.id.clone()?, at))).collect()
}

fn add_outputs(plan: &mut Plan, outputs: Value) {
    let places = places(plan);
    for (id, mut fields) in records(outputs, &["task_id"], "notes") {
        let id = id.unwrap_or_default();
        let Some(task) = places.get(&id).map(|at| &mut plan.tasks[*at]) else {
            plan.note(
                FindingKind::Unreadable,
                &format!("task_outputs {id}"),
                "there is no such task",
            );
            continue;
        };
        add_output(task, &mut fields);
        let completed = time(&fields.text(&["completed_at", "created_at"]));
        task.finished_at = task.finished_at.or(completed.filter(|time| time.0 > 0));
        fields.ignore(&["task_name"]);
        fields.describe_rest(task);
    }
}

fn add_groups(plan: &mut Plan, groups: Value) {
    let (places, mut names) = (places(plan), HashMap::new());
    for (id, mut fields) in records(groups, &["id", "group_id"], "name") {
        let group = PlanGroup {
            name: fields.optional(&["name"]).or(id.clone()).unwrap_or_default(),
            description: fields.text(&["description"]),
            ..PlanGroup::default()
        };
        for member in fields.texts(&["task_ids", "tasks"]) {
            if let Some(&at) = places.get(&member) {
                plan.tasks[at].group.get_or_insert(group.name.clone());
            }
        }
        names.extend(id.map(|id| (id, group.name.clone())));
        plan.groups.push(group);
    }
    for group in plan.tasks.iter_mut().filter_map(|task| task.group.as_mut()) {
        if let Some(name) = names.get(group) {
            group.clone_from(name);
        }
    }
}

fn add_context(plan: &mut Plan, fields: &mut Object) {
    let summaries =
        records(fields.take(&["file_summaries"]), &["file_path", "path"], "description");
    for (path, mut fields) in summaries {
        let mut summary = FileSummary {
            file_type: fields.optional(&["file_type", "type"]),
            description: fields.text(&["description", "summary"]),
            fields: fields.texts(&["fields"]),
            methods: fields.texts(&["methods"]),
            dependencies: fields.texts(&["dependencies"]),
        };
        fields.ignore(&["created_at", "updated_at"]);
        summary.description.extend(fields.rest().map(|(label, text)| format!("\n{label}: {text}")));
        plan.context.push(PlanContext::file(path.unwrap_or_default(), summary));
    }
    for (table, mut fields) in records(fields.take(&["db_schemas"]), &["table_name"], "columns") {
        let schema = match fields.take(&["schema"]) {
            Value::Null => {
                fields.0.retain(|_, value| !value.is_null());
                fields
            }
            schema => Object::of(schema, "columns"),
        };
        plan.context.push(PlanContext::table(table.unwrap_or_default(), schema.0));
    }
    let standards = match fields.take(&["code_standards"]) {
        Value::Array(rules) if rules.iter().all(Value::is_string) => text_of(rules.into()).into(),
        other => other,
    };
    for (name, mut fields) in records(standards, &["name"], "content") {
        let mut standard = Standard {
            applies_to: fields.texts(&["applies_to"]),
            content: fields.text(&["content"]),
        };
        standard.content.extend(fields.rest().map(|(label, text)| format!("\n{label}: {text}")));
        if !standard.content.is_empty() {
            let name = name.unwrap_or_else(|| "Code standards".to_owned());
            plan.context.push(PlanContext::standard(name, standard));
        }
    }
}
