//! The fields of a task, and the places where models put them.

use heck::ToSnakeCase;
use serde_json::{Map, Value};
use workflow_core::Result;
use workflow_core::model::{Priority, Status};

use super::coerce::{as_list, as_task, is_absent, is_hollow};
use super::{Field, Kind, field, word};

pub(super) const TASK_FIELDS: &[Field] = &[
    field("name", Kind::Title).also(&["title", "task_name"]),
    field("description", Kind::Text).also(&["desc"]),
    field("dependencies", Kind::Names).also(&["depends_on", "deps", "blocked_by"]),
    field("key", Kind::Name).also(&["id"]),
    field("type", Kind::Name).also(&["task_type"]).not_in_lean(),
    field("priority", word!(Priority)),
    field("order", Kind::Integer).not_in_lean(),
    field("estimated_minutes", Kind::Minutes).also(&["estimate", "estimated_time", "minutes"]),
    field("files", Kind::Names),
    field("acceptance", Kind::Texts).also(&["acceptance_criteria"]),
    field("group", Kind::Name).also(&["group_id", "group_name"]),
    field("parent", Kind::Name).also(&["parent_id"]),
    field("needs_review", Kind::Flag),
    // Its words are listed once, as a filter, not in each copy of this schema.
    field("status", word!(Status, &[])).not_in_lean(),
    field("assignee", Kind::Name).unlisted(),
    field("subtasks", Kind::Tasks).unlisted(),
];

fn field_named(key: &str) -> Option<&'static str> {
    let key = key.to_snake_case();
    TASK_FIELDS.iter().find(|field| field.answers_to(&key)).map(|field| field.name)
}

/// Moves what a tool does not know itself, the `strays`, into its `task`. Beside a list of
/// `tasks` and with no name of their own, task fields are defaults for the whole list.
pub(super) fn gather(
    known: &mut Map<String, Value>,
    strays: &mut Map<String, Value>,
    takes_list: bool,
) -> Result<()> {
    if takes_list {
        known.retain(|_, value| !is_hollow(value));
    }
    if takes_list && !known.contains_key("tasks") && known.get("task").is_some_and(is_list) {
        let list = known.shift_remove("task").unwrap_or_default();
        known.insert("tasks".into(), list);
    }
    if strays.is_empty() {
        return Ok(());
    }
    let has_single =
        known.contains_key("task") || strays.keys().any(|key| field_named(key) == Some("name"));
    match known.get_mut("tasks").filter(|_| !has_single) {
        Some(tasks) => {
            let (defaults, others): (Map<_, _>, _) =
                std::mem::take(strays).into_iter().partition(|(key, _)| can_be_default(key));
            *strays = others;
            let mut list = as_list(tasks.take(), true).map_err(|error| error.at("tasks"))?;
            for task in &mut list {
                if let Ok(mut fields) = as_task(task.clone()) {
                    let given = fields.iter().filter(|(_, value)| !is_absent(value));
                    let own: Vec<_> = given.map(|(key, _)| field_named(key)).collect();
                    let defaults = defaults.clone().into_iter();
                    fields.extend(defaults.filter(|(key, _)| !own.contains(&field_named(key))));
                    *task = fields.into();
                }
            }
            *tasks = list.into();
        }
        None => {
            let given = known.get("task").cloned().map(as_task).transpose();
            let mut task = given.map_err(|error| error.at("task"))?.unwrap_or_default();
            for (key, value) in std::mem::take(strays) {
                match task.get(&key).filter(|own| !is_absent(own)) {
                    Some(own) if *own == value => {}
                    Some(_) => drop(task.insert(format!("{key} (top level)"), value)),
                    None => drop(task.insert(key, value)),
                }
            }
            known.insert("task".into(), task.into());
        }
    }
    Ok(())
}

/// Prose is never a default, since a task's own would silently displace it.
fn can_be_default(key: &str) -> bool {
    field_named(key).is_some_and(|name| !["description", "acceptance", "subtasks"].contains(&name))
}

fn is_list(value: &Value) -> bool {
    value.is_array()
        || value.as_str().is_some_and(|text| serde_json::from_str::<Vec<Value>>(text).is_ok())
}
