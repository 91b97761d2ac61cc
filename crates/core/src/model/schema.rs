//! A table's schema as it is stored: what was saved, and what of it came from SQL.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use workflow_outline::Schema;

const ORIGIN: &str = "$origin";

const STALE: &str = "stale";

const DESCRIPTION: &str = "description";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredSchema {
    #[serde(flatten)]
    pub schema: Schema,
    #[serde(rename = "$origin", default, skip_serializing_if = "SchemaOrigin::is_unknown")]
    pub(crate) origin: SchemaOrigin,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SchemaOrigin {
    /// A digest of what the project's files said of the table when it was saved, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// It was the table as those files made it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_from_files: bool,
    /// Digests of the descriptions that are comments in SQL. Any other is somebody's note.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<String>,
}

impl SchemaOrigin {
    fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

impl From<Schema> for StoredSchema {
    /// Without the marks that are ours to set, which a model may send back as it got them.
    fn from(mut schema: Schema) -> Self {
        schema.retain(|name, value| name != ORIGIN && !(name == STALE && value.is_boolean()));
        Self { schema, origin: SchemaOrigin::default() }
    }
}

impl StoredSchema {
    /// As an agent is sent it.
    pub(crate) fn marked(mut self, is_stale: bool) -> Schema {
        if is_stale {
            self.schema.shift_insert(0, STALE.to_owned(), true.into());
        }
        self.schema
    }

    /// `schema` is what SQL has made of this one, so each new description in it is a comment.
    pub(crate) fn changed_by_sql(&self, schema: Schema) -> Self {
        let before: Vec<String> = descriptions(&self.schema).map(|(_, text)| text).collect();
        let mut comments: Vec<String> = descriptions(&schema).map(|(_, text)| text).collect();
        comments.retain(|text| self.is_comment(text) || !before.contains(text));
        let comments = comments.iter().map(|text| short_digest(text)).collect();
        Self { schema, origin: SchemaOrigin { comments, ..self.origin.clone() } }
    }

    /// Likewise for a table that SQL has made anew, in which no comment replaces a note.
    pub(crate) fn replaced_by_sql(&self, mut schema: Schema) -> Self {
        for (column, note) in descriptions(&self.schema).filter(|(_, text)| !self.is_comment(text))
        {
            let described = match column {
                None => Some(&mut schema),
                Some(name) => column_named(&mut schema, &name),
            };
            if let Some(text) = described.and_then(|cells| cells.get_mut(DESCRIPTION)) {
                *text = note.into();
            }
        }
        self.changed_by_sql(schema)
    }

    /// By name and type.
    pub(crate) fn has_columns_of(&self, other: &Self) -> bool {
        let columns = |stored: &Self| {
            let columns = records(stored.schema.get("columns")).into_iter();
            columns.map(|mut cells| ["name", "type"].map(|it| cells.remove(it))).collect::<Vec<_>>()
        };
        columns(self) == columns(other)
    }

    /// Whether it has a description word for word as `other` has it, as SQL over a table leaves it.
    pub(crate) fn keeps_a_note_of(&self, other: &Self) -> bool {
        let notes: HashSet<_> = descriptions(&other.schema).collect();
        descriptions(&self.schema).any(|note| !note.1.is_empty() && notes.contains(&note))
    }

    fn is_comment(&self, text: &str) -> bool {
        self.origin.comments.contains(&short_digest(text))
    }
}

/// The table's own description, then each column's with the column's name.
fn descriptions(schema: &Schema) -> impl Iterator<Item = (Option<String>, String)> {
    let text = |cells: &Schema, heading| Some(cells.get(heading)?.as_str()?.to_owned());
    let columns = records(schema.get("columns")).into_iter();
    let columns = columns
        .filter_map(move |cells| Some((Some(text(&cells, "name")?), text(&cells, DESCRIPTION)?)));
    text(schema, DESCRIPTION).map(|own| (None, own)).into_iter().chain(columns)
}

fn column_named<'a>(schema: &'a mut Schema, name: &str) -> Option<&'a mut Schema> {
    let mut columns = schema.get_mut("columns")?.as_array_mut()?.iter_mut();
    let is_it = |own: &Value| own.as_str().is_some_and(|own| own.eq_ignore_ascii_case(name));
    columns.find(|column| is_it(&column["name"]))?.as_object_mut()
}

pub(crate) fn short_digest(text: &str) -> String {
    format!("{:.12x}", Sha256::digest(text))
}

/// The heading of a row that is only a text.
pub(crate) const NAME: &str = "name";

/// That of a map's value, where it is only a text.
pub(crate) const TYPE: &str = "type";

/// A section's rows, whether it is a list, a map by name or a single value.
pub(crate) fn records(section: Option<&Value>) -> Vec<Map<String, Value>> {
    let named = |value: Value| Map::from_iter([(NAME.to_owned(), value)]);
    let of_item = |item: &Value| item.as_object().cloned().unwrap_or_else(|| named(item.clone()));
    let of_entry = |heading: &str, name: &str, value: &Value| {
        let rest = value.as_object().cloned();
        let rest = rest.unwrap_or_else(|| Map::from_iter([(TYPE.to_owned(), value.clone())]));
        [(heading.to_owned(), Value::from(name))].into_iter().chain(rest).collect()
    };
    match section {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::Array(items)) => items.iter().map(of_item).collect(),
        Some(Value::Object(entries)) => {
            let heading = key_heading(entries);
            entries.iter().map(|(name, value)| of_entry(&heading, name, value)).collect()
        }
        Some(single) => vec![named(single.clone())],
    }
}

/// The heading for the keys of a map, which none of its values has among its own.
pub(crate) fn key_heading(entries: &Map<String, Value>) -> String {
    let mut heading = NAME.to_owned();
    while entries.values().any(|value| value.get(&heading).is_some()) {
        heading.insert(0, '_');
    }
    heading
}
