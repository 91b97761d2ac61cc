//! JSON, with or without comments.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::{Map, Value, json};

use super::SyntaxError;
use crate::SERVER_NAME;

#[derive(Debug, Clone, Copy)]
pub(crate) struct JsonFormat {
    pub key: &'static str,
    pub syntax: Syntax,
    /// An entry says `"type": "stdio"`.
    pub names_type: bool,
}

/// What the client takes. A file that it would refuse is not ours to build on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    Strict,
    Comments,
    CommentsAndCommas,
}

impl From<ParseError> for SyntaxError {
    fn from(error: ParseError) -> Self {
        Self { line: error.line_display(), detail: error.kind().to_string().to_lowercase() }
    }
}

pub(crate) fn parse(text: &str, syntax: Syntax) -> Result<Value, SyntaxError> {
    if text.trim().is_empty() {
        return Ok(json!({}));
    }
    if syntax == Syntax::Strict {
        return parse_strictly(text);
    }
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: syntax == Syntax::CommentsAndCommas,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_extended_string_escapes: false,
        allow_non_finite_numbers: false,
    };
    match CstRootNode::parse(text, &options)?.value().map(|value| value.to_serde_value()) {
        None => Ok(json!({})),
        Some(Some(root)) if root.is_object() => Ok(root),
        Some(_) => Err(SyntaxError { line: 1, detail: "it must hold one object".to_owned() }),
    }
}

fn parse_strictly(text: &str) -> Result<Value, SyntaxError> {
    serde_json::from_str::<Map<String, Value>>(text).map(Value::Object).map_err(|error| {
        let message = error.to_string();
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let detail = match line.as_bytes().get(error.column().saturating_sub(1)) {
            Some(b'/' | b'#') => "comments are not allowed",
            _ => message.split(" at line ").next().unwrap_or_default(),
        };
        SyntaxError { line: error.line(), detail: detail.to_owned() }
    })
}

/// Gives `change` the root object, and returns the text as it then is.
pub(crate) fn edit(text: &str, change: impl FnOnce(&CstObject)) -> Result<String, SyntaxError> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    let root = CstRootNode::parse(text, &ParseOptions::default())?;
    change(&root.object_value_or_set());
    Ok(root.to_string())
}

fn all_named(object: &CstObject, name: &str) -> Vec<CstObjectProp> {
    let mut properties = object.properties();
    properties.retain(|property| property.decoded_name().as_deref() == Some(name));
    properties
}

/// Of two keys with one name, a client reads the last.
pub(crate) fn last_named(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    all_named(object, name).pop()
}

pub(crate) fn object_in(object: &CstObject, name: &str) -> CstObject {
    last_named(object, name)
        .map_or_else(|| object.object_value_or_set(name), |p| p.object_value_or_set())
}

pub(crate) fn list_in(object: &CstObject, name: &str) -> CstArray {
    last_named(object, name)
        .map_or_else(|| object.array_value_or_set(name), |p| p.array_value_or_set())
}

/// Whether `name` holds nothing, and hides no earlier key that its removal would bring to life.
pub(crate) fn is_spare(object: &CstObject, name: &str) -> bool {
    let [only] = &all_named(object, name)[..] else { return false };
    only.value().is_some_and(|value| is_bare(&value.to_string()))
}

pub(crate) fn remove_if_spare(object: &CstObject, name: &str) {
    if is_spare(object, name) {
        all_named(object, name).into_iter().for_each(CstObjectProp::remove);
    }
}

pub(crate) fn set(object: &CstObject, name: &str, value: &Value) {
    match last_named(object, name) {
        Some(property) => property.set_value(input(value)),
        None => drop(object.append(name, input(value))),
    }
}

pub(crate) fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(name, value)| (name.clone(), input(value))).collect(),
        ),
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Null => CstInputValue::Null,
    }
}

pub(crate) fn show(name: &str, value: &Value) -> String {
    format!("\"{name}\": {value:#}")
}

impl JsonFormat {
    /// The client drops the servers of the first, which their owner should hear of.
    fn refuse_two_lists(self, text: &str) -> Result<(), SyntaxError> {
        let root = CstRootNode::parse(text, &ParseOptions::default())?.object_value();
        if root.is_none_or(|root| all_named(&root, self.key).len() < 2) {
            return Ok(());
        }
        let above = &text[..text.rfind(self.key).unwrap_or_default()];
        Err(SyntaxError {
            line: 1 + above.matches('\n').count(),
            detail: format!("{} is there twice", self.key),
        })
    }

    pub(super) fn with_entry(
        self,
        text: &str,
        old: &Value,
        changes: &[(&str, Value)],
        unwanted: &[&str],
    ) -> Result<String, SyntaxError> {
        self.refuse_two_lists(text)?;
        edit(text, |root| {
            let ours = object_in(&object_in(root, self.key), SERVER_NAME);
            if old["type"] != "stdio" && (self.names_type || !old["type"].is_null()) {
                set(&ours, "type", &"stdio".into());
            }
            changes.iter().for_each(|(name, value)| set(&ours, name, value));
            unwanted.iter().flat_map(|name| all_named(&ours, name)).for_each(CstObjectProp::remove);
        })
    }

    pub(super) fn without_entry(self, text: &str, keeps_list: bool) -> Result<String, SyntaxError> {
        edit(text, |root| {
            let servers = object_in(root, self.key);
            all_named(&servers, SERVER_NAME).into_iter().for_each(CstObjectProp::remove);
            if !keeps_list {
                remove_if_spare(root, self.key);
            }
        })
    }
}

/// An object or a list with nothing in it, not even a comment.
fn is_bare(text: &str) -> bool {
    let inside = text.strip_prefix(['{', '[']).and_then(|rest| rest.strip_suffix(['}', ']']));
    inside.is_some_and(|inside| inside.trim().is_empty())
}
