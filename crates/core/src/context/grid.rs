//! A schema as tables of text, and back. Agents store any JSON, so whatever the person leaves
//! alone must come back as it was.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::plan::name_taken;
use crate::wording::plain;
use crate::{Result, limits};

/// The heading of a row that is only a text.
const NAME: &str = "name";

const USUAL_SECTIONS: [(&str, &[&str]); 3] = [
    ("columns", &[NAME, "type", "description"]),
    ("indexes", &[NAME, "columns"]),
    ("relations", &[NAME, "references"]),
];

/// One field of a schema, such as its columns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct Grid {
    pub name: String,
    pub headings: Vec<String>,
    pub rows: Vec<GridRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct GridRow {
    /// Its place in the stored schema; `None` for a new row.
    pub origin: Option<u32>,
    pub cells: Vec<String>,
}

pub(super) fn grids_of(schema: &Map<String, Value>) -> Vec<Grid> {
    let usual = USUAL_SECTIONS.map(|(name, _)| name);
    let others = schema.keys().map(String::as_str).filter(|name| !usual.contains(name));
    usual.into_iter().chain(others).map(|name| Grid::of(name, schema.get(name))).collect()
}

pub(super) fn schema_of(grids: &[Grid], stored: &Map<String, Value>) -> Result<Map<String, Value>> {
    let mut schema = stored.clone();
    for grid in grids.iter().filter(|grid| **grid != Grid::of(&grid.name, stored.get(&grid.name))) {
        match grid.value(stored.get(&grid.name))? {
            Some(value) => schema.insert(grid.name.clone(), value),
            None => schema.shift_remove(&grid.name),
        };
    }
    schema.retain(|name, _| grids.iter().any(|grid| grid.name == *name));
    Ok(schema)
}

/// A section's rows, whether it is a list, a map by name or a single value.
fn records(section: Option<&Value>) -> Vec<Map<String, Value>> {
    let named = |value: Value| Map::from_iter([(NAME.to_owned(), value)]);
    let of_item = |item: &Value| item.as_object().cloned().unwrap_or_else(|| named(item.clone()));
    let of_entry = |(name, value): (&String, &Value)| {
        let rest = value.as_object().cloned();
        let rest = rest.unwrap_or_else(|| Map::from_iter([("type".to_owned(), value.clone())]));
        let mut heading = NAME.to_owned();
        while rest.contains_key(&heading) {
            heading.insert(0, '_');
        }
        [(heading, Value::from(name.as_str()))].into_iter().chain(rest).collect()
    };
    match section {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::Array(items)) => items.iter().map(of_item).collect(),
        Some(Value::Object(entries)) => entries.iter().map(of_entry).collect(),
        Some(single) => vec![named(single.clone())],
    }
}

impl Grid {
    fn of(name: &str, section: Option<&Value>) -> Self {
        let records = records(section);
        let mut seen = HashSet::new();
        let keys = records.iter().flat_map(Map::keys);
        let mut headings: Vec<String> = keys.filter(|key| seen.insert(*key)).cloned().collect();
        if headings.iter().all(|heading| heading == NAME) {
            let usual = USUAL_SECTIONS.iter().find(|(section, _)| *section == name);
            let usual = usual.map_or(&[NAME][..], |(_, headings)| headings);
            headings = usual.iter().map(|heading| (*heading).to_owned()).collect();
        }
        let row = |(origin, record): (u32, &Map<String, Value>)| GridRow {
            origin: Some(origin),
            cells: headings.iter().map(|h| record.get(h).map(plain).unwrap_or_default()).collect(),
        };
        let rows = (0..).zip(&records).map(row).collect();
        Self { name: name.to_owned(), headings, rows }
    }

    /// `None` when no row is left.
    fn value(&self, stored: Option<&Value>) -> Result<Option<Value>> {
        let mut seen = HashSet::new();
        for heading in &self.headings {
            limits::optional_name(Some(heading))?;
            if !seen.insert(heading) {
                return Err(name_taken(heading));
            }
        }
        let originals = records(stored);
        let is_bare = |record: &Map<String, Value>| record.keys().eq([NAME]);
        let keeps_texts = match stored {
            Some(Value::Array(items)) => items.iter().any(|item| !item.is_object()),
            other => other.is_some_and(|single| !single.is_object()),
        };
        let mut items = Vec::new();
        for row in self.rows.iter().filter(|row| row.cells.iter().any(|c| !c.trim().is_empty())) {
            let mut record = self.record(row, &originals);
            items.push(if keeps_texts && is_bare(&record) {
                record[NAME].take()
            } else {
                record.into()
            });
        }
        let was_single = stored.is_some_and(|value| !value.is_array() && !value.is_object());
        Ok(match &items[..] {
            [] => None,
            [single] if was_single && !single.is_object() => Some(single.clone()),
            _ => Some(items.into()),
        })
    }

    fn record(&self, row: &GridRow, originals: &[Map<String, Value>]) -> Map<String, Value> {
        let original = row.origin.and_then(|at| originals.get(at as usize));
        let field = |(heading, text): (&String, &String)| {
            let own = original.and_then(|record| record.get(heading));
            let value = match own {
                Some(value) if plain(value) == *text => value.clone(),
                _ if text.trim().is_empty() => return None,
                _ => {
                    typed_like(own.or_else(|| originals.iter().find_map(|r| r.get(heading))), text)
                }
            };
            Some((heading.clone(), value))
        };
        self.headings.iter().zip(&row.cells).filter_map(field).collect()
    }
}

/// A cell among lists, flags or numbers is read as one, if it can be.
fn typed_like(sample: Option<&Value>, text: &str) -> Value {
    let text = text.trim();
    match sample {
        None | Some(Value::String(_) | Value::Null) => text.into(),
        Some(Value::Array(_)) if !text.starts_with('[') => {
            text.split([',', '，']).map(str::trim).filter(|item| !item.is_empty()).collect()
        }
        Some(_) => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}
