//! The shape of every reply: one text block of compact JSON.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Map, Value, json};
use workflow_base::tokens::{surely_fits, worst_case_json};
use workflow_core::Error;

use crate::paging::PAGE_TOKENS;

/// What one list may take of a write's reply, when the whole does not fit.
const LIST_TOKENS: usize = PAGE_TOKENS / 4;
/// The same beside a briefing, which is already cut to a page.
const LIST_TOKENS_BESIDE_BRIEFING: usize = 200;

pub(crate) fn success(reply: &Value) -> CallToolResult {
    CallToolResult::success(vec![text_of(reply)])
}

pub(crate) fn failure(error: &Error) -> CallToolResult {
    let reply = json!({ "status": "error", "code": error.code(), "message": workflow_replies::advice::error(&error) });
    CallToolResult::error(vec![text_of(&reply)])
}

fn text_of(reply: &Value) -> ContentBlock {
    // Faster than `Display`, and a `Value` always serialises.
    ContentBlock::text(serde_json::to_string(reply).unwrap_or_default())
}

/// Drops the named fields of `reply` that are empty.
pub(crate) fn without_empty(mut reply: Value, optional: &[&str]) -> Value {
    if let Some(fields) = reply.as_object_mut() {
        fields.retain(|name, value| !optional.contains(&name.as_str()) || !is_empty(value));
    }
    reply
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

/// The fields of several objects, in order.
pub(crate) fn joined(parts: impl IntoIterator<Item = Value>) -> Value {
    let fields = parts.into_iter().flat_map(|part| match part {
        Value::Object(fields) => fields,
        _ => Map::new(),
    });
    Value::Object(fields.collect())
}

/// A write cannot be asked for a second page, so its long lists are shortened, and say so.
pub(crate) fn of_write(fields: Value, mut warnings: Vec<String>) -> Value {
    let mut reply = joined([json!({ "status": "success" }), fields]);
    if !surely_fits(&(&reply, &warnings), PAGE_TOKENS) {
        let has_briefing = reply.get("next").or(reply.get("task")).is_some();
        let room = if has_briefing { LIST_TOKENS_BESIDE_BRIEFING } else { LIST_TOKENS };
        let warning_count = warnings.len();
        if shorten(&mut warnings, room) {
            warnings.push(format!("… ({warning_count} warnings in all)"));
        }
        let mut counts = Map::new();
        let fields = reply.as_object_mut().filter(|fields| !fields.contains_key("task"));
        for (name, value) in fields.into_iter().flatten() {
            let Value::Array(items) = value else { continue };
            let count = items.len();
            if shorten(items, room) {
                warnings.push(shortened(name, items.len(), count));
                counts.insert(format!("{name}_count"), count.into());
            }
        }
        reply = joined([reply, counts.into()]);
    }
    with_warnings(reply, warnings)
}

pub(crate) fn shortened(list: &str, shown: usize, count: usize) -> String {
    format!("{list} shows the first {shown} of {count}. workflow_get_detail lists every task.")
}

pub(crate) fn with_warnings(mut reply: Value, warnings: Vec<String>) -> Value {
    if !warnings.is_empty() {
        reply["warnings"] = warnings.into();
    }
    reply
}

pub(crate) fn add_warning(reply: &mut Value, warning: impl Into<Value>) {
    match reply["warnings"].as_array_mut() {
        Some(warnings) => warnings.push(warning.into()),
        None => reply["warnings"] = vec![warning.into()].into(),
    }
}

fn shorten(items: &mut Vec<impl serde::Serialize>, room: usize) -> bool {
    let (count, mut tokens) = (items.len(), 0);
    items.retain(|item| {
        tokens += worst_case_json(item) + 1;
        tokens <= room
    });
    items.len() < count
}
