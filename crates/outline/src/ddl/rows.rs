//! One section of a schema, such as its columns, as rows. A model may have saved it as a list of
//! objects, a list of texts or a map by name; it is written back the same way.

use std::sync::Arc;

use serde_json::Value;

use super::limits::work;
use super::{Result, Schema, SkipReason};

const NAME: &str = "name";
pub(super) const TYPE: &str = "type";

#[derive(Default)]
pub(super) struct SchemaRows {
    /// Shared with the copies of the table. Only `replace` changes them.
    rows: Vec<Arc<SchemaRow>>,
    /// Of the rows' names, which are far slower to search.
    hashes: Vec<u32>,
    bytes: usize,
    /// While a statement is being applied, what would take back each of its changes.
    undo: Option<Vec<Replacement>>,
    is_map: bool,
    /// Whether new rows should be texts, like the others.
    has_texts: bool,
    is_unreadable: bool,
}

struct Replacement {
    at: usize,
    removes: bool,
    row: Option<Arc<SchemaRow>>,
}

#[derive(Clone, Default)]
pub(super) struct SchemaRow {
    pub name: String,
    /// All but the name. What follows the name in a text is under `type`.
    pub cells: Schema,
    pub is_text: bool,
    /// As it was saved, with the name and cells that it was read as.
    saved: Option<Arc<(Value, String, Schema)>>,
    /// About what it takes as JSON.
    bytes: usize,
}

pub(super) fn is_same(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
}

fn hash_of(name: &str) -> u32 {
    name.bytes().fold(0, |hash, byte| hash.wrapping_mul(131) ^ u32::from(byte.to_ascii_lowercase()))
}

fn bytes_of(cells: &Schema) -> usize {
    fn of(value: &Value) -> usize {
        3 + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(of).sum(),
            Value::Object(cells) => bytes_of(cells),
            _ => 2,
        }
    }
    cells.iter().map(|(heading, value)| heading.len() + 3 + of(value)).sum()
}

impl SchemaRow {
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    fn shared(mut self) -> Arc<Self> {
        self.bytes = r#"{"name":""},"#.len() + self.name.len() + bytes_of(&self.cells);
        work::spend(300 + 4 * self.bytes);
        Arc::new(self)
    }

    pub fn text(&self, heading: &str) -> &str {
        // A row has too few cells for hashing to pay.
        let cell = self.cells.iter().find(|(own, _)| *own == heading);
        cell.and_then(|(_, cell)| cell.as_str()).unwrap_or_default()
    }

    /// An empty text removes the cell.
    pub fn set(&mut self, heading: &str, text: &str) {
        match text {
            "" => self.cells.shift_remove(heading),
            _ => self.cells.insert(heading.to_owned(), text.into()),
        };
    }

    fn read(key: Option<&String>, saved: &Value) -> Option<Self> {
        let mut row = Self::new(key.cloned().unwrap_or_default());
        match saved {
            Value::Object(cells) => {
                row.cells = cells.clone();
                if key.is_none()
                    && let Some(name) = row.cells.shift_remove(NAME)
                {
                    row.name = name.as_str()?.to_owned();
                }
            }
            Value::String(text) if key.is_some() => row.set(TYPE, text),
            Value::String(text) => {
                let end = text.find([' ', ':', '：', '(', '（']).unwrap_or(text.len());
                row.name = text[..end].trim_matches(['`', '"']).to_owned();
                row.set(TYPE, text[end..].trim_start_matches([' ', ':', '：']));
            }
            _ => return None,
        }
        row.is_text = saved.is_string();
        row.saved = Some(Arc::new((saved.clone(), row.name.clone(), row.cells.clone())));
        Some(row)
    }

    fn value(&self, is_in_map: bool, prefers_text: bool) -> Value {
        let is_text = if self.saved.is_some() { self.is_text } else { prefers_text };
        let fits_text = self.cells.keys().all(|heading| heading == TYPE)
            && (is_in_map || !self.name.contains(' '));
        match self.saved.as_deref() {
            Some((saved, name, cells)) if *name == self.name && *cells == self.cells => {
                saved.clone()
            }
            _ if is_text && fits_text && is_in_map => self.text(TYPE).into(),
            _ if is_text && fits_text => format!("{} {}", self.name, self.text(TYPE)).trim().into(),
            _ if is_in_map || self.name.is_empty() => self.cells.clone().into(),
            _ => {
                let name = (NAME.to_owned(), Value::from(&*self.name));
                [name].into_iter().chain(self.cells.clone()).collect()
            }
        }
    }
}

impl Clone for SchemaRows {
    fn clone(&self) -> Self {
        work::spend(50 + 25 * self.rows.len());
        Self { rows: self.rows.clone(), hashes: self.hashes.clone(), undo: None, ..*self }
    }
}

impl std::ops::Index<usize> for SchemaRows {
    type Output = SchemaRow;

    fn index(&self, at: usize) -> &SchemaRow {
        let row = &self.rows[at];
        work::spend(25 + row.bytes / 4);
        row
    }
}

impl SchemaRows {
    pub fn read(section: Option<&Value>) -> Self {
        let rows: Option<Vec<_>> = match section {
            None | Some(Value::Null) => Some(Vec::new()),
            Some(Value::Array(items)) => {
                items.iter().map(|item| SchemaRow::read(None, item)).collect()
            }
            Some(Value::Object(map)) => {
                map.iter().map(|(k, v)| SchemaRow::read(Some(k), v)).collect()
            }
            Some(_) => None,
        };
        let Some(rows) = rows else { return Self::unreadable() };
        let has_texts = rows.iter().any(|row| row.is_text);
        let is_map = section.is_some_and(Value::is_object);
        let mut read = Self { is_map, has_texts, ..Self::default() };
        rows.into_iter().for_each(|row| read.insert(read.len(), row));
        read
    }

    /// A section that is left as it is.
    pub fn unreadable() -> Self {
        Self { is_unreadable: true, ..Self::default() }
    }

    pub fn write(&self, heading: &str, schema: &mut Schema) {
        if self.is_unreadable {
            return;
        }
        if self.rows.is_empty() {
            if !Self::read(schema.get(heading)).rows.is_empty() {
                schema.shift_remove(heading);
            }
            return;
        }
        let values =
            self.rows.iter().map(|row| (&row.name, row.value(self.is_map, self.has_texts)));
        let section = match self.is_map {
            true => values.map(|(name, value)| (name.clone(), value)).collect(),
            false => values.map(|(_, value)| value).collect(),
        };
        schema.insert(heading.to_owned(), section);
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn iter(&self) -> impl Iterator<Item = &SchemaRow> {
        (0..self.len()).map(|at| &self[at])
    }

    /// The positions of the rows of that name, in any letter case.
    pub fn alike(&self, name: &str) -> impl Iterator<Item = usize> {
        // `contains` compares many at once.
        const RUN: usize = 64;
        work::spend(self.len() / 8);
        let hash = hash_of(name);
        let runs = self.hashes.chunks(RUN).enumerate().filter(move |(_, run)| run.contains(&hash));
        runs.flat_map(|(number, run)| number * RUN..number * RUN + run.len())
            .filter(move |at| self.hashes[*at] == hash && is_same(&self[*at].name, name))
    }

    pub fn position(&self, name: &str) -> Result<Option<usize>> {
        if self.is_unreadable {
            return Err(SkipReason::UnfamiliarSchema);
        }
        Ok(self.alike(name).min_by_key(|at| self.rows[*at].name != name))
    }

    pub fn named(&self, name: &str) -> Result<usize> {
        self.position(name)?.ok_or(SkipReason::UnknownPart)
    }

    /// Takes the place of the row that it `replaces`, keeping that one's other cells.
    pub fn put(&mut self, row: SchemaRow, replaces: Option<usize>) -> Result<()> {
        let is_taken = self.position(&row.name)?.is_some();
        match replaces {
            Some(at) => self.edit(at, |old| old.cells.extend(row.cells)),
            None if self.is_map && is_taken => return Err(SkipReason::UnfamiliarSchema),
            None => self.insert(self.len(), row),
        }
        Ok(())
    }

    pub fn insert(&mut self, at: usize, row: SchemaRow) {
        self.replace(Replacement { at, removes: false, row: Some(row.shared()) });
    }

    pub fn edit(&mut self, at: usize, edit: impl FnOnce(&mut SchemaRow)) {
        let mut row = self[at].clone();
        edit(&mut row);
        self.replace(Replacement { at, removes: true, row: Some(row.shared()) });
    }

    pub fn edit_each(&mut self, needs: impl Fn(&SchemaRow) -> bool, edit: impl Fn(&mut SchemaRow)) {
        for at in 0..self.len() {
            if needs(&self[at]) {
                self.edit(at, &edit);
            }
        }
    }

    pub fn remove_at(&mut self, at: usize) {
        self.replace(Replacement { at, removes: true, row: None });
    }

    /// Whether there was any such row.
    pub fn remove(&mut self, is_unwanted: impl Fn(&SchemaRow) -> bool) -> bool {
        let unwanted: Vec<_> = (0..self.len()).filter(|at| is_unwanted(&self[*at])).collect();
        unwanted.iter().rev().for_each(|at| self.remove_at(*at));
        !unwanted.is_empty()
    }

    fn replace(&mut self, Replacement { at, removes, row }: Replacement) {
        let (range, adds) = (at..at + usize::from(removes), row.is_some());
        work::spend(if adds == removes { 0 } else { (self.len() - at) / 4 });
        self.bytes += row.as_ref().map_or(0, |row| row.bytes);
        self.hashes.splice(range.clone(), row.as_ref().map(|row| hash_of(&row.name)));
        let old = self.rows.splice(range, row).next();
        self.bytes -= old.as_ref().map_or(0, |row| row.bytes);
        if let Some(undo) = &mut self.undo {
            undo.push(Replacement { at, removes: adds, row: old });
        }
    }

    pub fn begin(&mut self) {
        self.undo = Some(Vec::new());
    }

    /// Keeps the changes since `begin`, or takes them back.
    pub fn end(&mut self, keeps: bool) {
        let undo = self.undo.take().filter(|_| !keeps).unwrap_or_default();
        undo.into_iter().rev().for_each(|replacement| self.replace(replacement));
    }
}
