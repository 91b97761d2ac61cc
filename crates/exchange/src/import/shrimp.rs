//! Shrimp Task Manager's `tasks.json`.

use std::collections::HashSet;

use serde_json::Value;
use workflow_core::model::SourceFormat;
use workflow_core::transfer::{Plan, PlanTask, Reference};

use super::object::{Object, field, has_any};
use super::values::TaskFiller;

/// The types of file that a task changes. Early versions wrote them in Chinese.
const CHANGED: [&str; 4] = ["TO_MODIFY", "CREATE", "待修改", "待建立"];

/// Its layout is that of Task Master without tags, and of the Go server.
pub(super) fn is_plan(document: &Value) -> bool {
    let is_task = |task: &Value| {
        let mut links = field(task, "dependencies").and_then(Value::as_array).into_iter().flatten();
        let has_uuid = field(task, "id").and_then(Value::as_str).is_some_and(|id| id.len() == 36);
        has_any(task, &["name"])
            && (has_uuid
                || has_any(task, &["implementationGuide", "relatedFiles", "analysisResult"])
                || links.any(|link| has_any(link, &["taskId"])))
    };
    field(document, "tasks").and_then(Value::as_array).is_some_and(|t| t.iter().any(is_task))
}

pub(super) fn read(document: Value) -> Plan {
    let mut plan = Plan::from_tool(SourceFormat::Shrimp, "");
    let (mut analyses, mut seen) = (Vec::new(), HashSet::new());
    for record in Object::of(document, "tasks").items(&["tasks"]) {
        let mut fields = Object::of(record, "name");
        let mut task = fields.begin_task();
        // Each task of a plan repeats it.
        analyses.extend(fields.optional(&["analysisResult"]).filter(|t| seen.insert(t.clone())));
        task.describe_as("Implementation guide", &fields.text(&["implementationGuide"]));
        task.describe_as("Notes", &fields.text(&["notes"]));
        task.acceptance = fields.texts(&["verificationCriteria"]);
        add_files(&mut task, fields.items(&["relatedFiles"]));
        let links = fields.items(&["dependencies"]).into_iter();
        let ids = links.filter_map(|link| Object::of(link, "taskId").optional(&["taskId"]));
        task.dependencies = ids.map(Reference::Id).collect();

        let mut values = TaskFiller { task: &mut task, findings: &mut plan.findings };
        values.status(&fields.status());
        values.summary(&fields.text(&["summary"]));
        values.task.created_at = values.time("Created", &fields.text(&["createdAt"]));
        values.task.finished_at = values.time("Completed", &fields.text(&["completedAt"]));
        values.updated(&fields.text(&["updatedAt"]));
        fields.describe_rest(&mut task);
        plan.tasks.push(task);
    }
    plan.description = analyses.join("\n\n");
    plan
}

fn add_files(task: &mut PlanTask, related: Vec<Value>) {
    let mut lines = String::new();
    for mut file in related.into_iter().map(|file| Object::of(file, "path")) {
        let [path, kind, about, first, last] =
            ["path", "type", "description", "lineStart", "lineEnd"].map(|name| file.text(&[name]));
        let span = if first.is_empty() { first } else { format!(":{first}-{last}") };
        let kind_shown = kind.to_lowercase().replace('_', " ");
        lines += format!("- `{path}{span}` ({kind_shown}) {about}").trim_end();
        lines.push('\n');
        if CHANGED.contains(&kind.to_uppercase().as_str()) {
            task.files.push(path);
        }
    }
    if !lines.is_empty() {
        task.describe(&format!("Related files:\n\n{lines}"));
    }
}
