//! Task Master's `tasks.json`: one list of tasks, or one for each tag.

use std::collections::HashMap;

use serde_json::Value;
use workflow_core::Timestamp;
use workflow_core::model::{FindingKind, SourceFormat};
use workflow_core::transfer::{Plan, Reference};

use super::object::{Object, field, has_any, items_of};
use super::times::time;
use super::values::{TaskFiller, criteria, items};

/// What Task Master calls the tasks of a file from before tags, once it has converted it.
const DEFAULT_TAG: &str = "master";

pub(super) fn is_legacy(document: &Value) -> bool {
    let tasks = field(document, "tasks").and_then(Value::as_array);
    tasks.is_some_and(|tasks| tasks.is_empty() || tasks.iter().any(|t| has_any(t, &["title"])))
}

pub(super) fn is_tagged(document: &Value) -> bool {
    let mut tags = document.as_object().into_iter().flat_map(|tags| tags.values());
    tags.any(is_legacy)
}

pub(super) fn read_legacy(document: Value) -> Plan {
    read_tag(DEFAULT_TAG, document)
}

/// A list from some other tool, such as `gh issue list`. Task Master and beads write a `status`.
pub(super) fn is_plain_list(records: &[Value]) -> bool {
    let is_known = |record| has_any(record, &["status", "testStrategy", "_type", "issue_type"]);
    records.iter().any(|record| has_any(record, &["title"])) && !records.iter().any(is_known)
}

pub(super) fn read_plain_list(records: Vec<Value>) -> Plan {
    let mut plan = read_legacy(records.into());
    if let Some(source) = &mut plan.source {
        source.format = SourceFormat::Unknown;
    }
    plan
}

pub(super) fn read_tagged(document: Value) -> Vec<Plan> {
    let tags = Object::of(document, DEFAULT_TAG).0.into_iter();
    let tags = tags.filter(|(_, tag)| has_any(tag, &["tasks"]));
    tags.map(|(name, tag)| read_tag(&name, tag)).collect()
}

fn read_tag(name: &str, tag: Value) -> Plan {
    let mut tag = Object::of(tag, "tasks");
    let mut about = Object::of(tag.take(&["metadata", "meta"]), "description");
    let mut plan = Plan::from_tool(SourceFormat::TaskMaster, &about.text(&["projectName"]));
    if let Some(source) = &mut plan.source {
        source.part = name.to_owned();
    }
    if name != DEFAULT_TAG {
        plan.feature_name = name.to_owned();
    }
    plan.description = about.text(&["description"]);
    plan.created_at = time(&about.text(&["created", "createdAt"]));
    let updated = time(&about.text(&["updated", "updatedAt", "lastModified"]));
    let mut reader = TagReader { plan, updated, sibling_count: 0 };
    for task in tag.items(&["tasks"]) {
        reader.add(task, None);
    }
    reader.resolve_bare_numbers();
    if reader.sibling_count > 0 {
        reader.plan.note(FindingKind::ReadAsSiblings, name, &reader.sibling_count.to_string());
    }
    reader.plan
}

struct TagReader {
    plan: Plan,
    /// Tasks mostly have no dates. This is the latest at which one can have been finished.
    updated: Option<Timestamp>,
    sibling_count: usize,
}

/// `16-1` is `16.1`.
fn dotted(id: &str) -> String {
    let is_numeric = id.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    if is_numeric { id.replace('-', ".") } else { id.to_owned() }
}

impl TagReader {
    /// The parser bounds the depth.
    fn add(&mut self, task: Value, parent: Option<usize>) {
        let mut fields = Object::of(task, "title");
        let mut task = fields.begin_task();
        task.id = task.id.or_else(|| fields.optional(&["number"]));
        let above = parent.and_then(|parent| self.plan.tasks[parent].id.as_ref());
        task.id = task.id.as_deref().map(dotted).map(|id| match above {
            Some(above) if !id.contains('.') => format!("{above}.{id}"),
            _ => id,
        });
        task.parent = parent.map(Reference::At);
        if task.name.is_empty() {
            task.name_after_description();
        }
        task.describe_as("Details", &fields.text(&["details"]));
        task.acceptance = fields.texts(&["testStrategy"]);
        for written in fields.texts(&["acceptanceCriteria"]) {
            task.acceptance.extend(criteria(&written));
        }
        for written in fields.texts(&["dependencies", "dependsOn"]) {
            task.dependencies.extend(items(&written).map(|id| Reference::Id(dotted(id))));
        }
        let mut values = TaskFiller { task: &mut task, findings: &mut self.plan.findings };
        values.status(&fields.status());
        values.priority(&fields.text(&["priority"]));
        values.task.created_at = values.time("Created", &fields.text(&["createdAt"]));
        values.task.finished_at =
            values.time("Completed", &fields.text(&["completedAt", "closedAt"]));
        values.updated(&fields.text(&["updatedAt"]));
        task.created_at = task.created_at.or(self.plan.created_at);
        task.finished_at = task.finished_at.or(self.updated);

        let subtasks = items_of(fields.take(&["subtasks"]));
        fields.ignore(&["parentId", "parentTaskId"]);
        fields.describe_rest(&mut task);
        self.plan.tasks.push(task);
        let at = self.plan.tasks.len() - 1;
        subtasks.into_iter().for_each(|subtask| self.add(subtask, Some(at)));
    }

    /// On a subtask, a bare number is a sibling's if there is one, and else a top-level task's.
    fn resolve_bare_numbers(&mut self) {
        let mut places: HashMap<(Option<usize>, String), usize> = HashMap::new();
        for (at, task) in self.plan.tasks.iter().enumerate() {
            let number = task.id.as_deref().and_then(|id| id.rsplit('.').next());
            let place = (task.parent_at(), number.unwrap_or_default().to_owned());
            places.entry(place).or_insert(at);
        }
        for at in 0..self.plan.tasks.len() {
            let Some(parent) = self.plan.tasks[at].parent_at() else { continue };
            let mut dependencies = std::mem::take(&mut self.plan.tasks[at].dependencies);
            for reference in &mut dependencies {
                let Reference::Id(id) = reference.clone() else { continue };
                let sibling = places.get(&(Some(parent), id.clone())).filter(|other| **other != at);
                match (sibling, places.get(&(None, id))) {
                    (Some(&sibling), top_level) => {
                        *reference = Reference::At(sibling);
                        self.sibling_count += usize::from(top_level.is_some());
                    }
                    (None, Some(&other)) if other != parent => {
                        let [own, other] = [at, other].map(|at| self.plan.tasks[at].label());
                        self.plan.note(FindingKind::Ambiguous, &own, &other);
                    }
                    (None, _) => {}
                }
            }
            self.plan.tasks[at].dependencies = dependencies;
        }
    }
}
