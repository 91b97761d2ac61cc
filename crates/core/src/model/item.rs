//! A project's file summaries, schemas and standards.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::{StoredSchema, StoredSummary};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    File,
    Table,
    Standard,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::File, Self::Table, Self::Standard];

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Table => "table",
            Self::Standard => "standard",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub uuid: Uuid,
    /// A project, or a workflow that has none.
    pub owner: Uuid,
    /// The path, the table's name or the standard's.
    pub name: String,
    pub body: Body,
}

impl Item {
    /// One that takes the place of `before`, or else a new one.
    pub(crate) fn over(before: Option<&Self>, owner: Uuid, name: String, body: Body) -> Self {
        Self { uuid: before.map_or_else(Uuid::now_v7, |item| item.uuid), owner, name, body }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    File(StoredSummary),
    Table(StoredSchema),
    Standard(Standard),
}

impl Body {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::File(_) => Kind::File,
            Self::Table(_) => Kind::Table,
            Self::Standard(_) => Kind::Standard,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standard {
    pub content: String,
    /// Task types or file globs. With none, it applies to every task.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub applies_to: Vec<String>,
}

/// Field names are left out, or a search for "description" would find everything.
pub(crate) fn texts_in(value: &Value) -> String {
    let (mut texts, mut unread) = (Vec::new(), vec![value]);
    while let Some(value) = unread.pop() {
        match value {
            Value::String(text) => texts.push(text.as_str()),
            Value::Array(items) => unread.extend(items.iter().rev()),
            Value::Object(fields) => unread.extend(fields.values().rev()),
            _ => {}
        }
    }
    texts.join("\n")
}
