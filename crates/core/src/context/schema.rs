//! A table's schema as it is stored: what was saved, and what of it came from SQL.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use workflow_outline::Schema;

use super::grid::records;

const ORIGIN: &str = "$origin";
const STALE: &str = "stale";
const DESCRIPTION: &str = "description";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredSchema {
    #[serde(flatten)]
    pub schema: Schema,
    #[serde(rename = "$origin", default, skip_serializing_if = "Origin::is_unknown")]
    pub(super) origin: Origin,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Origin {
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

impl Origin {
    fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

impl From<Schema> for StoredSchema {
    /// Without the marks that are ours to set, which a model may send back as it got them.
    fn from(mut schema: Schema) -> Self {
        schema.retain(|name, value| name != ORIGIN && !(name == STALE && value.is_boolean()));
        Self { schema, origin: Origin::default() }
    }
}

impl StoredSchema {
    /// As an agent is sent it.
    pub(super) fn marked(mut self, is_stale: bool) -> Schema {
        if is_stale {
            self.schema.shift_insert(0, STALE.to_owned(), true.into());
        }
        self.schema
    }

    /// `schema` is what SQL has made of this one, so each new description in it is a comment.
    pub(super) fn changed_by_sql(&self, schema: Schema) -> Self {
        let before: Vec<String> = descriptions(&self.schema).map(|(_, text)| text).collect();
        let mut comments: Vec<String> = descriptions(&schema).map(|(_, text)| text).collect();
        comments.retain(|text| self.is_comment(text) || !before.contains(text));
        let comments = comments.iter().map(|text| digest(text)).collect();
        Self { schema, origin: Origin { comments, ..self.origin.clone() } }
    }

    /// Likewise for a table that SQL has made anew, in which no comment replaces a note.
    pub(super) fn replaced_by_sql(&self, mut schema: Schema) -> Self {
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
    pub(super) fn has_columns_of(&self, other: &Self) -> bool {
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
        self.origin.comments.contains(&digest(text))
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

pub(super) fn digest(text: &str) -> String {
    format!("{:.12x}", Sha256::digest(text))
}
