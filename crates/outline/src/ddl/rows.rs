//! One section of a schema, such as its columns, as rows. A model may have saved it as a list of
//! objects, a list of texts or a map by name; it is written back the same way.

use serde_json::Value;

use super::{Result, Schema, SkipReason};

const NAME: &str = "name";
pub(super) const TYPE: &str = "type";

#[derive(Clone, Default)]
pub(super) struct SchemaRows {
    pub rows: Vec<SchemaRow>,
    is_map: bool,
    /// Whether new rows should be texts, like the others.
    has_texts: bool,
    is_unreadable: bool,
}

#[derive(Clone, Default)]
pub(super) struct SchemaRow {
    pub name: String,
    /// All but the name. What follows the name in a text is under `type`.
    pub cells: Schema,
    pub is_text: bool,
    /// As it was saved, with the name and cells that it was read as.
    saved: Option<(Value, String, Schema)>,
}

pub(super) fn is_same(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
}

impl SchemaRow {
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn text(&self, heading: &str) -> &str {
        self.cells.get(heading).and_then(Value::as_str).unwrap_or_default()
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
        row.saved = Some((saved.clone(), row.name.clone(), row.cells.clone()));
        Some(row)
    }

    fn value(&self, is_in_map: bool, prefers_text: bool) -> Value {
        let is_text = if self.saved.is_some() { self.is_text } else { prefers_text };
        let fits_text = self.cells.keys().all(|heading| heading == TYPE)
            && (is_in_map || !self.name.contains(' '));
        match &self.saved {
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
        Self {
            rows,
            is_map: section.is_some_and(Value::is_object),
            has_texts,
            is_unreadable: false,
        }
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

    pub fn position(&self, name: &str) -> Result<Option<usize>> {
        if self.is_unreadable {
            return Err(SkipReason::UnfamiliarSchema);
        }
        let find = |is_it: &dyn Fn(&str) -> bool| self.rows.iter().position(|row| is_it(&row.name));
        Ok(find(&|own| own == name).or_else(|| find(&|own| is_same(own, name))))
    }

    pub fn named(&mut self, name: &str) -> Result<&mut SchemaRow> {
        let position = self.position(name)?.ok_or(SkipReason::UnknownPart)?;
        Ok(&mut self.rows[position])
    }

    /// Takes the place of the row that it `replaces`, keeping that one's other cells.
    pub fn put(&mut self, row: SchemaRow, replaces: impl Fn(&SchemaRow) -> bool) -> Result<()> {
        let is_taken = self.position(&row.name)?.is_some();
        match self.rows.iter_mut().find(|old| replaces(old)) {
            Some(old) => old.cells.extend(row.cells),
            None if self.is_map && is_taken => return Err(SkipReason::UnfamiliarSchema),
            None => self.rows.push(row),
        }
        Ok(())
    }

    /// Whether there was any such row.
    pub fn remove(&mut self, is_unwanted: impl Fn(&SchemaRow) -> bool) -> bool {
        let before = self.rows.len();
        self.rows.retain(|row| !is_unwanted(row));
        self.rows.len() < before
    }
}
