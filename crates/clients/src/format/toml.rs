//! TOML, as Codex has it.

use serde_json::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, TomlError};

use super::SyntaxError;
use crate::SERVER_NAME;

pub(super) const KEY: &str = "mcp_servers";

fn document(text: &str) -> Result<DocumentMut, SyntaxError> {
    text.parse().map_err(|error: TomlError| SyntaxError {
        line: 1 + text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))]
            .matches('\n')
            .count(),
        detail: error.message().replace('\n', ", "),
    })
}

pub(super) fn parse(text: &str) -> Result<Value, SyntaxError> {
    let document = document(text)?;
    // As JSON, a date would pass for a table.
    if document.get(KEY).is_some_and(|servers| !servers.is_table_like()) {
        return Err(SyntaxError::in_part(text, KEY, "a set of named servers"));
    }
    toml_edit::de::from_document(document)
        .map_err(|error| SyntaxError { line: 1, detail: error.message().to_owned() })
}

/// The library writes every line end as LF, even inside a string, where that changes the value.
fn edit(text: &str, change: impl FnOnce(&mut Table)) -> Result<String, SyntaxError> {
    let plain = text.replace("\r\n", "\n");
    let ends: &[&str] = if plain == text { &["\n"] } else { &["\r\n", "\n"] };
    let values = parse(text)?;
    let keeps_values = |end: &&&str| parse(&plain.replace('\n', end)).is_ok_and(|v| v == values);
    let end = ends.iter().find(keeps_values).ok_or_else(|| SyntaxError {
        line: 1 + text.split_inclusive('\n').take_while(|line| line.ends_with("\r\n")).count(),
        detail: "its strings hold both kinds of line end, LF and CRLF".to_owned(),
    })?;
    let mut document = document(&plain)?;
    change(document.as_table_mut());
    Ok(document.to_string().replace('\n', end))
}

fn table_in<'a>(parent: &'a mut dyn TableLike, name: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.get(name).is_some_and(Item::is_table_like) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(name, Item::Table(table));
    }
    parent.get_mut(name)?.as_table_like_mut()
}

fn value_of(value: &Value) -> toml_edit::Value {
    match value {
        Value::Array(items) => items.iter().map(value_of).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| (name, value_of(value)))
            .collect::<InlineTable>()
            .into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into)
        }
        other => other.as_str().unwrap_or_default().into(),
    }
}

pub(super) fn with_entry(
    text: &str,
    changes: &[(&str, Value)],
    unwanted: &[&str],
) -> Result<String, SyntaxError> {
    edit(text, |root| {
        let Some(ours) = table_in(root, KEY).and_then(|servers| table_in(servers, SERVER_NAME))
        else {
            return;
        };
        for (name, value) in changes {
            let mut value = value_of(value);
            // In place, so that the comments around it stay.
            match ours.get_mut(name).and_then(Item::as_value_mut) {
                Some(old) => {
                    *value.decor_mut() = old.decor().clone();
                    *old = value;
                }
                None => drop(ours.insert(name, Item::Value(value))),
            }
        }
        unwanted.iter().for_each(|name| drop(ours.remove(name)));
    })
}

/// The library drops the comments above a heading with it, and they may be about something else.
/// So a heading that has any is renamed and emptied, and its line then taken out of the text.
pub(super) fn without_entry(text: &str, keeps_list: bool) -> Result<String, SyntaxError> {
    let mut stand_in = "removed".to_owned();
    while text.contains(&stand_in) {
        stand_in.push('_');
    }
    let has_comments = |table: &Table| {
        table
            .decor()
            .prefix()
            .and_then(|above| above.as_str())
            .is_some_and(|above| above.contains('#'))
    };
    let text = edit(text, |root| {
        let Some(servers) = table_in(root, KEY) else { return };
        if let Some(Item::Table(mut ours)) = servers.remove(SERVER_NAME)
            && has_comments(&ours)
        {
            ours.clear();
            servers.insert(&stand_in, Item::Table(ours));
        }
        if !keeps_list && servers.is_empty() {
            root.remove(KEY);
        }
    })?;
    Ok(text.split_inclusive('\n').filter(|line| !line.contains(&stand_in)).collect())
}

pub(super) fn show(entry: &Value) -> String {
    let fields = entry.as_object().into_iter().flatten();
    let lines = fields.map(|(name, value)| format!("\n{name} = {}", value_of(value)));
    format!("[{KEY}.{SERVER_NAME}]{}", lines.collect::<String>())
}
