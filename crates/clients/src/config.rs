//! Reads and edits a client's JSON configuration, leaving the rest of its text as it is.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Entry, Problem, SERVER_NAME};

const SERVERS_KEY: &str = "mcpServers";

pub(crate) struct Config {
    pub file: PathBuf,
    /// The file as it is on disk; `None` if there is no file.
    pub bytes: Option<Vec<u8>>,
    text: String,
    servers: Map<String, Value>,
}

#[derive(Deserialize)]
struct Shape {
    #[serde(rename = "mcpServers")]
    servers: Option<Map<String, Value>>,
}

impl Config {
    pub(crate) fn read(file: &Path) -> Result<Self, Problem> {
        let bytes = match std::fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            result => Some(result.map_err(Problem::with(file))?),
        };
        let unreadable = |line: usize, detail: &str| Problem::UnreadableConfig {
            file: file.display().to_string(),
            line: line as u32,
            detail: detail.to_owned(),
        };
        let text = decode(bytes.as_deref().unwrap_or_default())
            .map_err(|line| unreadable(line, "it is not saved as UTF-8"))?;
        let text = if text.trim().is_empty() { "{}\n".to_owned() } else { text };

        // Strict JSON, as the client reads it: a comment would cost the user every server.
        let explain = |error: serde_json::Error| {
            let message = error.to_string();
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let detail = match line.as_bytes().get(error.column().saturating_sub(1)) {
                Some(b'/' | b'#') => "comments are not allowed",
                _ => message.split(" at line ").next().unwrap_or_default(),
            };
            unreadable(error.line(), detail)
        };
        serde_json::from_str::<Map<String, Value>>(&text).map_err(explain)?;
        let servers =
            serde_json::from_str::<Shape>(&text).map_err(explain)?.servers.unwrap_or_default();
        Ok(Self { file: file.to_owned(), bytes, text, servers })
    }

    pub(crate) fn our_entry(&self) -> Option<Entry> {
        self.servers.get(SERVER_NAME).map(Entry::read)
    }

    /// An entry of the Go server that goes by another name.
    pub(crate) fn predecessor(&self) -> Option<(&str, Entry)> {
        let mut entries =
            self.servers.iter().map(|(name, entry)| (name.as_str(), Entry::read(entry)));
        entries.find(|(_, entry)| entry.is_predecessor())
    }

    /// The file's text with `entry` as ours, in UTF-8 with no byte order mark.
    pub(crate) fn with_entry(&self, entry: &Entry) -> Result<String, Problem> {
        let root = CstRootNode::parse(&self.text, &ParseOptions::default()).map_err(|error| {
            Problem::UnreadableConfig {
                file: self.file.display().to_string(),
                line: error.line_display() as u32,
                detail: error.kind().to_string(),
            }
        })?;
        let servers = root.object_value_or_set().object_value_or_set(SERVERS_KEY);
        // Of two keys with one name, the client reads the last.
        let mut named = servers
            .properties()
            .into_iter()
            .filter(|p| p.decoded_name().as_deref() == Some(SERVER_NAME));
        let ours = named
            .next_back()
            .map_or_else(|| servers.object_value_or_set(SERVER_NAME), |p| p.object_value_or_set());

        let text = |text: &String| CstInputValue::String(text.clone());
        let old = self.our_entry();
        if old.as_ref().is_none_or(|old| old.command != entry.command) {
            set(&ours, "command", text(&entry.command));
        }
        if ours.get("args").is_none() || old.as_ref().is_none_or(|old| old.args != entry.args) {
            set(&ours, "args", CstInputValue::Array(entry.args.iter().map(text).collect()));
        }
        if old.unwrap_or_default().env != entry.env {
            let variables = entry.env.iter().map(|(name, value)| (name.clone(), text(value)));
            set(&ours, "env", CstInputValue::Object(variables.collect()));
        }
        Ok(root.to_string())
    }
}

fn set(object: &CstObject, name: &str, value: CstInputValue) {
    match object.get(name) {
        Some(property) => property.set_value(value),
        None => drop(object.append(name, value)),
    }
}

/// Notepad and PowerShell save with a byte order mark, or as UTF-16. An error is the line of
/// the first byte that is not text.
fn decode(bytes: &[u8]) -> Result<String, usize> {
    let utf16 = |units: &[u8], read: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = units.as_chunks().0.iter().copied().map(read).collect();
        String::from_utf16(&units).map_err(|_| 1)
    };
    match bytes {
        [0xFF, 0xFE, units @ ..] => utf16(units, u16::from_le_bytes),
        [0xFE, 0xFF, units @ ..] => utf16(units, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, text @ ..] | text => {
            str::from_utf8(text).map(str::to_owned).map_err(|error| {
                1 + text[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count()
            })
        }
    }
}
