//! JSON as other tools and their users write it, read field by field.

use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::{Map, Value};
use workflow_core::transfer::PlanTask;

use super::values::without_zero_fraction;

const DONE_FLAGS: [&str; 7] =
    ["completed", "done", "isCompleted", "isDone", "complete", "checked", "closed"];
/// Why GitHub closed an issue that was not done.
const DROPPED: [&str; 4] = ["NOT_PLANNED", "not_planned", "DUPLICATE", "duplicate"];

/// Comments and trailing commas are allowed. A number that would not be written back as it
/// stands becomes text, or the ids 8.1 and 8.10 would be one.
pub(super) fn parse(text: &str) -> Result<Value, ParseError> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)?;
    Ok(parsed.value.map_or(Value::Null, value_of))
}

fn value_of(node: ast::Value) -> Value {
    match node {
        ast::Value::StringLit(text) => text.value.into(),
        ast::Value::NumberLit(number) => {
            let written = without_zero_fraction(number.value);
            match written.parse::<serde_json::Number>() {
                Ok(parsed) if parsed.to_string() == written => parsed.into(),
                _ => written.into(),
            }
        }
        ast::Value::BooleanLit(flag) => flag.value.into(),
        ast::Value::Object(object) => {
            let field = |field: ast::ObjectProp| (field.name.into_string(), value_of(field.value));
            Value::Object(object.properties.into_iter().map(field).collect())
        }
        ast::Value::Array(array) => array.elements.into_iter().map(value_of).collect(),
        ast::Value::NullKeyword(_) => Value::Null,
    }
}

/// `createdAt`, `created_at` and `Created At` are one name.
fn is_named(key: &str, name: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(key).eq(letters(name))
}

pub(super) fn field<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    let found = value.as_object()?.iter().find(|(key, _)| is_named(key, name));
    found.map(|(_, value)| value)
}

pub(super) fn has_any(value: &Value, names: &[&str]) -> bool {
    names.iter().any(|name| field(value, name).is_some())
}

/// Any value as a person would read it.
pub(super) fn text_of(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => {
            let texts: Vec<_> = items.into_iter().map(text_of).filter(|t| !t.is_empty()).collect();
            let are_words = texts.iter().all(|text| !text.contains([',', '\n', ' ']));
            if are_words { texts.join(", ") } else { texts.join("\n") }
        }
        Value::Object(fields) => {
            let pairs = fields.into_iter().map(|(name, value)| (name, text_of(value)));
            let pairs = pairs.filter(|(_, text)| !text.is_empty());
            pairs.map(|(name, text)| format!("{name}: {text}")).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

/// One value serves where a list is due.
pub(super) fn items_of(value: Value) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items,
        other => vec![other],
    }
}

/// `testStrategy` and `test_strategy` as `Test strategy`.
pub(super) fn label_of(key: &str) -> String {
    let words = heck::AsSnakeCase(key).to_string().replace('_', " ");
    let mut letters = words.chars();
    letters.next().map_or(key.to_owned(), |first| first.to_uppercase().chain(letters).collect())
}

/// Reading a field takes it out, so that what is left is what has no field of ours.
#[derive(Default)]
pub(super) struct Object(pub Map<String, Value>);

impl Object {
    /// Anything else is taken for the `field` of one.
    pub(super) fn of(value: Value, field: &str) -> Self {
        match value {
            Value::Object(fields) => Self(fields),
            other => Self(Map::from_iter([(field.to_owned(), other)])),
        }
    }

    /// The first of `names` that has a value.
    pub(super) fn take(&mut self, names: &[&str]) -> Value {
        let is_set = |value: &Value| !value.is_null() && value != "";
        let found = names.iter().find_map(|name| {
            self.0.iter().position(|(key, value)| is_named(key, name) && is_set(value))
        });
        found.and_then(|at| self.0.values_mut().nth(at)).map(Value::take).unwrap_or_default()
    }

    pub(super) fn ignore(&mut self, names: &[&str]) {
        self.0.retain(|key, _| !names.iter().any(|name| is_named(key, name)));
    }

    pub(super) fn text(&mut self, names: &[&str]) -> String {
        text_of(self.take(names)).trim().to_owned()
    }

    pub(super) fn optional(&mut self, names: &[&str]) -> Option<String> {
        Some(self.text(names)).filter(|text| !text.is_empty())
    }

    pub(super) fn flag(&mut self, names: &[&str]) -> bool {
        matches!(self.text(names).to_lowercase().as_str(), "true" | "1" | "yes")
    }

    /// As a word, though trackers and to-do apps give a `state` or a flag.
    pub(super) fn status(&mut self) -> String {
        if let Some(status) = self.optional(&["status"]) {
            return status;
        }
        let has = |name: &str, wanted: Value| {
            self.0.iter().any(|(key, value)| is_named(key, name) && *value == wanted)
        };
        let is_dropped = DROPPED.iter().any(|reason| has("stateReason", (*reason).into()));
        let flag =
            DONE_FLAGS.into_iter().find(|name| has(name, true.into()) || has(name, 1.into()));
        let flag = flag.map(|name| self.take(&[name]));
        match self.optional(&["state"]) {
            _ if is_dropped => "cancelled".to_owned(),
            Some(state) if !state.eq_ignore_ascii_case("merged") => state,
            state if state.is_some() || flag.is_some() => "completed".to_owned(),
            _ => String::new(),
        }
    }

    pub(super) fn items(&mut self, names: &[&str]) -> Vec<Value> {
        items_of(self.take(names))
    }

    pub(super) fn texts(&mut self, names: &[&str]) -> Vec<String> {
        self.items(names).into_iter().map(text_of).filter(|text| !text.trim().is_empty()).collect()
    }

    /// Each field that is left, by its label.
    pub(super) fn rest(self) -> impl Iterator<Item = (String, String)> {
        let set = self.0.into_iter().filter(|(_, value)| *value != false);
        let texts = set.map(|(key, value)| (key, text_of(value)));
        texts.filter(|(_, text)| !text.trim().is_empty()).map(|(key, text)| (label_of(&key), text))
    }

    pub(super) fn describe_rest(self, task: &mut PlanTask) {
        self.rest().for_each(|(label, text)| task.describe_as(&label, &text));
    }

    /// A task with the three fields that all formats have.
    pub(super) fn begin_task(&mut self) -> PlanTask {
        PlanTask {
            id: self.optional(&["id", "task_id"]),
            name: self.text(&["title", "name"]),
            description: self.text(&["description", "body"]),
            ..PlanTask::default()
        }
    }
}
