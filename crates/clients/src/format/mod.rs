//! Reads and edits the text of a client's configuration, and leaves the rest of it as it is.

pub(crate) mod json;
mod toml;

use serde_json::Value;

pub(crate) use json::{JsonFormat, Syntax};

use crate::ServerEntry;

pub(crate) const ADDRESSES: [&str; 3] = ["url", "serverUrl", "httpUrl"];
/// The fields that an install may write.
const OWN_FIELDS: [&str; 6] = ["type", "command", "args", "env", "cwd", "env_vars"];

/// What would keep a client from starting `entry` as a program. Codex refuses a remote server's
/// other settings beside a command.
fn obstacles_in(entry: &Value) -> Vec<&str> {
    let is_remote = ServerEntry::read(entry).is_remote;
    let names = entry.as_object().into_iter().flat_map(|fields| fields.keys());
    let is_obstacle = |name: &&str| match is_remote {
        true => !OWN_FIELDS.contains(name),
        false => ADDRESSES.contains(name) || ["disabled", "enabled"].contains(name),
    };
    names.map(String::as_str).filter(is_obstacle).collect()
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum ConfigFormat {
    Json(JsonFormat),
    Toml,
}

/// Where a text cannot be read, and why.
#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub line: usize,
    pub detail: String,
}

impl SyntaxError {
    /// For a part that is not the kind of value that it must be.
    pub(crate) fn in_part(text: &str, name: &str, wanted: &str) -> Self {
        let line = text.lines().position(|line| line.contains(name)).map_or(1, |at| at + 1);
        Self { line, detail: format!("{name} must be {wanted}") }
    }
}

impl ConfigFormat {
    /// The name under which servers are listed.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Json(json) => json.key,
            Self::Toml => toml::KEY,
        }
    }

    pub(crate) fn parse(self, text: &str) -> Result<Value, SyntaxError> {
        let root = match self {
            Self::Json(json) => json::parse(text, json.syntax)?,
            Self::Toml => toml::parse(text)?,
        };
        match root[self.key()] {
            Value::Null | Value::Object(_) => Ok(root),
            _ => Err(SyntaxError::in_part(text, self.key(), "a set of named servers")),
        }
    }

    /// `old` is our entry as the text has it.
    pub(crate) fn with_entry(
        self,
        text: &str,
        old: &Value,
        entry: &ServerEntry,
    ) -> Result<String, SyntaxError> {
        let is_harmless = |name: &str| {
            matches!(
                (name, old[name].as_bool()),
                ("disabled", Some(false)) | ("enabled", Some(true))
            )
        };
        let unwanted = obstacles_in(old).into_iter().filter(|name| !is_harmless(name));
        let unwanted: Vec<&str> = unwanted.collect();
        self.with_changes(text, old, &entry.changes_to(old), &unwanted)
    }

    /// Puts back an entry that an install took over, switched off again if it was.
    pub(crate) fn with_earlier_entry(
        self,
        text: &str,
        ours: &Value,
        earlier: &Value,
    ) -> Result<String, SyntaxError> {
        let mut changes = ServerEntry::read(earlier).changes_to(ours);
        let replaced = obstacles_in(earlier).into_iter().chain(["type"]);
        changes.extend(replaced.filter_map(|name| Some((name, earlier.get(name)?.clone()))));
        let added = ["command", "args", "env_vars", "type"].into_iter();
        let added = added.filter(|name| earlier.get(name).is_none());
        self.with_changes(text, ours, &changes, &Vec::from_iter(added))
    }

    fn with_changes(
        self,
        text: &str,
        old: &Value,
        changes: &[(&str, Value)],
        unwanted: &[&str],
    ) -> Result<String, SyntaxError> {
        match self {
            Self::Json(json) => json.with_entry(text, old, changes, unwanted),
            Self::Toml => toml::with_entry(text, changes, unwanted),
        }
    }

    /// The list of servers goes too if it is then empty, unless it is to be kept.
    pub(crate) fn without_entry(self, text: &str, keeps_list: bool) -> Result<String, SyntaxError> {
        match self {
            Self::Json(json) => json.without_entry(text, keeps_list),
            Self::Toml => toml::without_entry(text, keeps_list),
        }
    }

    /// An entry as the client writes it, without the values of its environment, which hold keys.
    pub(crate) fn show(self, entry: &Value) -> String {
        let mut shown = entry.clone();
        for hidden in ["env", "headers"] {
            let values = shown.get_mut(hidden).and_then(Value::as_object_mut);
            values
                .into_iter()
                .flat_map(|all| all.values_mut())
                .for_each(|value| *value = "…".into());
        }
        match self {
            Self::Json(_) => json::show(crate::SERVER_NAME, &shown),
            Self::Toml => toml::show(&shown),
        }
    }
}
