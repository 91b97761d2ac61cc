//! A schema as tables of text, and back. Agents store any JSON, so whatever the person leaves
//! alone must come back as it was.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use workflow_base::wording::plain;

use crate::model::{NAME, Result, TYPE, key_heading, limits, records};
use crate::rules::name_taken;

const USUAL_SECTIONS: [(&str, &[&str]); 3] = [
    ("columns", &[NAME, TYPE, "description"]),
    ("indexes", &[NAME, "columns"]),
    ("relations", &[NAME, "references"]),
];

/// One field of a schema, such as its columns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Grid {
    pub name: String,
    pub headings: Vec<String>,
    pub rows: Vec<GridRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct GridRow {
    /// Its place in the stored schema; `None` for a new row.
    pub origin: Option<u32>,
    pub cells: Vec<String>,
}

impl GridRow {
    fn original<'a, T>(&self, stored: &'a [T]) -> Option<&'a T> {
        stored.get(self.origin? as usize)
    }
}

fn cells_of(record: &Map<String, Value>, headings: &[String]) -> Vec<String> {
    headings.iter().map(|heading| record.get(heading).map(plain).unwrap_or_default()).collect()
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
            cells: cells_of(record, &headings),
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
        let is_blank = |row: &&GridRow| row.cells.iter().all(|cell| cell.trim().is_empty());
        let rows =
            self.rows.iter().filter(|row| !is_blank(row) || self.is_untouched(row, &originals));
        let value = match stored {
            Some(Value::Object(entries)) => self.as_map(rows, entries, &originals)?.into(),
            Some(Value::Array(items)) => self.as_list(rows, items, &originals).into(),
            None | Some(Value::Null) => self.as_list(rows, &[], &originals).into(),
            Some(single) => match &self.as_list(rows, std::slice::from_ref(single), &originals)[..]
            {
                [only] if !only.is_object() => only.clone(),
                several => several.into(),
            },
        };
        Ok(Some(value).filter(|value: &Value| !records(Some(value)).is_empty()))
    }

    fn is_untouched(&self, row: &GridRow, originals: &[Map<String, Value>]) -> bool {
        row.original(originals).is_some_and(|record| cells_of(record, &self.headings) == row.cells)
    }

    /// Among bare texts, a row with only a name is one too.
    fn as_list<'a>(
        &self,
        rows: impl Iterator<Item = &'a GridRow>,
        stored: &[Value],
        originals: &[Map<String, Value>],
    ) -> Vec<Value> {
        let keeps_texts = stored.iter().any(|item| !item.is_object());
        let item = |row: &GridRow| {
            let mut record = self.record(row, originals);
            match row.original(stored).filter(|_| self.is_untouched(row, originals)) {
                Some(item) => item.clone(),
                None if keeps_texts && record.keys().eq([NAME]) => record[NAME].take(),
                None => record.into(),
            }
        };
        rows.map(item).collect()
    }

    fn as_map<'a>(
        &self,
        rows: impl Iterator<Item = &'a GridRow>,
        stored: &Map<String, Value>,
        originals: &[Map<String, Value>],
    ) -> Result<Map<String, Value>> {
        let (heading, values) = (key_heading(stored), Vec::from_iter(stored.values()));
        let has_texts = values.iter().any(|value| !value.is_object());
        let mut entries = Map::new();
        for row in rows {
            let mut record = self.record(row, originals);
            let key = record
                .shift_remove(&heading)
                .ok_or_else(|| limits::empty("Name the row.").at(NAME))?;
            let is_text = row.original(&values).map_or(has_texts, |value| !value.is_object());
            let value = if is_text && record.keys().eq([TYPE]) {
                record[TYPE].take()
            } else {
                record.into()
            };
            if entries.insert(plain(&key), value).is_some() {
                return Err(name_taken(&plain(&key)));
            }
        }
        Ok(entries)
    }

    fn record(&self, row: &GridRow, originals: &[Map<String, Value>]) -> Map<String, Value> {
        let original = row.original(originals);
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
