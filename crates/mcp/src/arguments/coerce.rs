//! Turns a value as a model sent it into its declared type.

use serde_json::{Map, Value};
use workflow_base::wording::quote;
use workflow_core::model::{TaskId, parse_minutes};
use workflow_core::{Error, Result};

/// Clients fill unused options with these. They never mean "clear".
pub(super) fn is_absent(value: &Value) -> bool {
    value.is_null() || value == ""
}

/// Outside free text, `"null"` and blanks are absent too.
pub(super) fn is_absent_word(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| matches!(text.trim(), "" | "null"))
}

/// An empty list or object gives way to another spelling of its field that holds something.
pub(super) fn is_hollow(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Map::is_empty)
}

fn mismatch(value: &Value, expected: &str) -> Error {
    let got = match value {
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        Value::String(text) => quote(text),
        other => other.to_string(),
    };
    Error::invalid(format!("got {got}, but needs {expected}."))
}

pub(super) fn as_line(value: Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        other => Err(mismatch(&other, "a string")),
    }
}

/// A list of strings is taken as lines.
pub(super) fn as_text(value: Value) -> Result<String> {
    match value {
        Value::Array(lines) if lines.iter().all(Value::is_string) => {
            Ok(lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"))
        }
        other => as_line(other),
    }
}

pub(super) fn as_integer(value: Value, least: i64) -> Result<i64> {
    /// Beyond this, JavaScript clients round.
    const LARGEST: f64 = 9_007_199_254_740_991.0;
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    match number.filter(|number| number.fract() == 0.0 && number.abs() <= LARGEST) {
        Some(number) if number as i64 >= least => Ok(number as i64),
        Some(_) => Err(mismatch(&value, &format!("a whole number of at least {least}"))),
        None => Err(mismatch(&value, "a whole number, such as 2")),
    }
}

pub(super) fn as_minutes(value: Value) -> Result<u32> {
    parse_minutes(&as_line(value)?)
}

pub(super) fn as_flag(value: Value) -> Result<bool> {
    match as_line(value.clone()).unwrap_or_default().trim().to_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err(mismatch(&value, "true or false")),
    }
}

fn broken_json(error: &serde_json::Error) -> Error {
    Error::invalid(format!("is a string of broken JSON ({error}). Send the JSON value itself."))
}

/// Whether text was meant as a JSON list or object, rather than merely starting with a
/// bracket as `[WIP] Login` and `[id].tsx` do.
fn is_meant_as_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('['), Some('{' | '"' | '\'')) | (Some('{'), Some('"' | '\''))
    )
}

/// With `is_structured`, text that looks like JSON must be JSON. Otherwise it is one item.
pub(super) fn as_list(value: Value, is_structured: bool) -> Result<Vec<Value>> {
    match value {
        Value::Array(items) => Ok(items),
        Value::String(text) => match serde_json::from_str(&text) {
            Ok(Value::Array(items)) => Ok(items),
            Err(error) if is_structured && is_meant_as_json(&text) => Err(broken_json(&error)),
            _ => Ok(vec![text.into()]),
        },
        single => Ok(vec![single]),
    }
}

/// `"task-1, task-2"` is two ids, while any other text with a comma is one name.
pub(super) fn split_ids(name: String) -> Vec<String> {
    let parts = || name.split([',', '，']).map(str::trim);
    match parts().all(|part| TaskId::parse(part).is_some()) {
        true => parts().map(str::to_owned).collect(),
        false => vec![name],
    }
}

pub(crate) fn as_object(value: Value) -> Result<Map<String, Value>> {
    match value {
        Value::Object(fields) => Ok(fields),
        absent if is_absent_word(&absent) => Ok(Map::new()),
        Value::String(text) => match serde_json::from_str(&text) {
            Ok(Value::Object(fields)) => Ok(fields),
            Err(error) if is_meant_as_json(&text) => Err(broken_json(&error)),
            _ => Err(mismatch(&text.into(), "an object of named fields")),
        },
        other => Err(mismatch(&other, "an object of named fields")),
    }
}

/// A bare string is a task's name.
pub(super) fn as_task(value: Value) -> Result<Map<String, Value>> {
    match value {
        Value::String(name) if !is_meant_as_json(&name) && name.trim() != "{}" => {
            Ok(Map::from_iter([("name".to_owned(), name.into())]))
        }
        Value::String(_) | Value::Object(_) => as_object(value),
        other => Err(mismatch(&other, "a task, such as {\"name\": \"Add login\"}")),
    }
}

/// Kept as given, but for the three lists that a client may have turned into strings.
pub(super) fn as_table_schema(value: Value) -> Result<Map<String, Value>> {
    let mut schema = as_object(value)?;
    for list in ["columns", "indexes", "relations"] {
        let text = schema.get(list).and_then(Value::as_str);
        if let Some(Ok(items)) = text.map(serde_json::from_str::<Vec<Value>>) {
            schema.insert(list.to_owned(), items.into());
        }
    }
    Ok(schema)
}
