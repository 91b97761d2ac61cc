//! The changes to a table's indexes, relations and checks.

use serde_json::Value;

use super::change::{ColumnSpec, IndexSpec, Relation, TableChange};
use super::column::{Definition, PRIMARY_KEY, UNIQUE};
use super::rows::{SchemaRow, TYPE, is_same};
use super::table::Table;
use super::{Result, SkipReason};

const COLUMNS: &str = "columns";
const CONSTRAINT: &str = "constraint";
const REFERENCES: &str = "references";
const CHECK: &str = "check";
const WHERE: &str = "where";

/// A new name, which the relations of other tables must follow.
pub(super) enum Renaming {
    Table { from: String, to: String },
    ColumnSpec { table: String, from: String, to: String },
}

impl Renaming {
    pub(crate) fn of_columns(table: &str, changes: &[TableChange]) -> Vec<Self> {
        let renaming = |change: &TableChange| match change {
            TableChange::RenameColumn { from, to }
            | TableChange::ReplaceColumn { name: from, column: ColumnSpec { name: to, .. } }
                if from != to =>
            {
                Some(Self::ColumnSpec {
                    table: table.to_owned(),
                    from: from.clone(),
                    to: to.clone(),
                })
            }
            _ => None,
        };
        changes.iter().filter_map(renaming).collect()
    }
}

impl Table {
    /// The name that PostgreSQL gives a constraint, which therefore need not be stored.
    fn default_name(&self, columns: &str, suffix: &str) -> String {
        let table = self.name.rsplit('.').next().unwrap_or_default();
        format!("{table}_{}_{suffix}", columns.replace(", ", "_"))
    }

    pub(crate) fn add_index(&mut self, index: IndexSpec) -> Result<()> {
        let columns = index.columns.join(", ");
        let is_unnamed = |name: &String| *name == self.default_name(&columns, "key");
        let is_plain_unique = index.is_unique
            && index.condition.is_none()
            && index.name.as_ref().is_none_or(is_unnamed);
        if let [column] = &index.columns[..]
            && (index.is_primary || is_plain_unique)
        {
            let key = if index.is_primary { PRIMARY_KEY } else { UNIQUE };
            if self.redefine(column, |definition| definition.add(key.to_owned())).is_ok() {
                return Ok(());
            }
        }
        let mut row = SchemaRow::new(match index.name {
            _ if index.is_primary => PRIMARY_KEY.to_owned(),
            name => name.unwrap_or_default(),
        });
        row.cells.insert(COLUMNS.to_owned(), index.columns.into());
        if index.is_unique {
            row.cells.insert(UNIQUE.to_owned(), true.into());
        }
        row.set("using", &index.method.unwrap_or_default());
        row.set(WHERE, &index.condition.unwrap_or_default());
        let new = row.clone();
        self.indexes.put(row, |old| {
            is_same(&old.name, &new.name) && (!new.name.is_empty() || old.cells == new.cells)
        })
    }

    pub(crate) fn add_relation(&mut self, relation: Relation) -> Result<()> {
        let columns = relation.columns.join(", ");
        let usual = self.default_name(&columns, "fkey");
        let mut row = SchemaRow::new(columns.clone());
        row.set(REFERENCES, &relation.references);
        row.set(CONSTRAINT, &relation.constraint.filter(|name| *name != usual).unwrap_or_default());
        let target = target_of(&relation.references);
        self.relations.put(row, |old| {
            is_same(&old.name, &columns) && is_same(target_of(old.text(REFERENCES)), target)
        })
    }

    pub(crate) fn add_check(&mut self, name: Option<String>, rule: &str) -> Result<()> {
        let mut row = SchemaRow::new(name.unwrap_or_default());
        row.set(CHECK, rule);
        self.checks.put(row, |old| old.text(CHECK) == rule)
    }

    pub(crate) fn rename_constraint(&mut self, from: &str, to: String) -> Result<()> {
        if let Ok(row) = self.indexes.named(from).or_else(|_| self.checks.named(from)) {
            row.name = to;
            return Ok(());
        }
        let position = self.relation_named(from).ok_or(SkipReason::UnknownPart)?;
        self.relations.rows[position].set(CONSTRAINT, &to);
        Ok(())
    }

    fn relation_named(&self, name: &str) -> Option<usize> {
        self.relations.rows.iter().position(|row| {
            is_same(row.text(CONSTRAINT), name)
                || is_same(&self.default_name(&row.name, "fkey"), name)
        })
    }

    /// Whether there was one of that name, given or default.
    pub(crate) fn drop_constraint(&mut self, name: &str) -> bool {
        if let Some(position) = self.relation_named(name) {
            self.relations.rows.remove(position);
            return true;
        }
        let is_named = |row: &SchemaRow| is_same(&row.name, name);
        if self.indexes.remove(is_named) || self.checks.remove(is_named) {
            return true;
        }
        let lower = name.to_lowercase();
        if lower == "primary" || lower.ends_with("_pkey") || lower.starts_with("pk_") {
            return self.drop_primary_key();
        }
        let is_default = |columns: &str, suffix| is_same(&self.default_name(columns, suffix), name);
        let unnamed_index = self.indexes.rows.iter().position(|row| {
            let columns = columns_of(row).join(", ");
            row.name.is_empty() && (is_default(&columns, "key") || is_default(&columns, "idx"))
        });
        if let Some(position) = unnamed_index {
            self.indexes.rows.remove(position);
            return true;
        }
        let folded = self.columns.rows.iter().find_map(|row| match &*row.name {
            // MySQL names a key after its column.
            column if is_same(column, name) || is_default(column, "key") => Some((column, UNIQUE)),
            column => is_default(column, CHECK).then_some((column, CHECK)),
        });
        let folded = folded.map(|(column, kind)| (column.to_owned(), kind));
        folded.is_some_and(|(column, kind)| self.unfold(&column, kind))
    }

    pub(crate) fn drop_primary_key(&mut self) -> bool {
        let is_key = |row: &&SchemaRow| {
            Definition::of_text(row.text(TYPE)).is_ok_and(|d| d.has(PRIMARY_KEY))
        };
        match self.columns.rows.iter().find(is_key).map(|row| row.name.clone()) {
            Some(column) => self.unfold(&column, PRIMARY_KEY),
            None => self.indexes.remove(|row| row.name == PRIMARY_KEY),
        }
    }

    fn unfold(&mut self, column: &str, kind: &str) -> bool {
        let mut was_there = false;
        self.redefine(column, |definition| was_there = definition.remove(kind)).is_ok() && was_there
    }

    /// MySQL takes the column out of an index; the others drop the whole index.
    pub(crate) fn drop_keys_on(&mut self, column: &str, narrows_indexes: bool) {
        let mentions = |text: &str| with_word_replaced(text, column, "") != text;
        for row in self.indexes.rows.iter_mut().filter(|_| narrows_indexes) {
            let others: Vec<_> =
                columns_of(row).into_iter().filter(|c| !mentions(c)).map(str::to_owned).collect();
            if !others.is_empty() && others.len() < columns_of(row).len() {
                row.cells.insert(COLUMNS.to_owned(), others.into());
            }
        }
        self.indexes
            .remove(|row| columns_of(row).into_iter().any(mentions) || mentions(row.text(WHERE)));
        self.relations.remove(|row| !row.is_text && mentions(&row.name));
        self.checks.remove(|row| mentions(row.text(CHECK)));
    }

    pub(crate) fn rename_in_keys(&mut self, from: &str, to: &str) {
        let rename = |text: &mut String| *text = with_word_replaced(text, from, to);
        for row in self.indexes.rows.iter_mut().chain(&mut self.checks.rows) {
            let cells = row
                .cells
                .iter_mut()
                .filter(|(key, _)| [COLUMNS, WHERE, CHECK].contains(&key.as_str()));
            for (_, cell) in cells {
                let items = match cell {
                    Value::Array(items) => &mut items[..],
                    single => std::slice::from_mut(single),
                };
                for item in items {
                    if let Value::String(text) = item {
                        rename(text);
                    }
                }
            }
        }
        self.relations.rows.iter_mut().for_each(|row| rename(&mut row.name));
    }

    /// Returns whether any of its relations pointed at the old name.
    pub fn follow(&mut self, renaming: &Renaming) -> bool {
        let mut has_followed = false;
        for row in &mut self.relations.rows {
            let references = row.text(REFERENCES);
            let (target, rest) = references.split_at(target_of(references).len());
            let renamed = match renaming {
                Renaming::Table { from, to } if is_same(target, from) => format!("{to}{rest}"),
                Renaming::ColumnSpec { table, from, to } if is_same(target, table) => {
                    let (columns, actions) = rest.split_at(rest.find(')').unwrap_or(0));
                    format!("{target}{}{actions}", with_word_replaced(columns, from, to))
                }
                _ => continue,
            };
            has_followed |= renamed != references;
            row.set(REFERENCES, &renamed);
        }
        has_followed
    }

    /// An index that was given no name is called after its table.
    pub(crate) fn may_own(&self, index: &str) -> bool {
        let table = self.name.rsplit('.').next().unwrap_or_default().to_lowercase();
        self.indexes.position(index).is_ok_and(|at| at.is_some())
            || index.to_lowercase().starts_with(&format!("{table}_"))
    }
}

fn target_of(references: &str) -> &str {
    references.split(['(', ' ']).next().unwrap_or_default()
}

fn columns_of(index: &SchemaRow) -> Vec<&str> {
    match index.cells.get(COLUMNS) {
        Some(Value::Array(columns)) => columns.iter().filter_map(Value::as_str).collect(),
        Some(Value::String(columns)) => columns.split(',').map(str::trim).collect(),
        _ => Vec::new(),
    }
}

/// Outside strings.
fn with_word_replaced(text: &str, word: &str, by: &str) -> String {
    if is_same(text, word) {
        return by.to_owned();
    }
    let is_break = |c: char| !c.is_alphanumeric() && c != '_';
    let mut is_in_string = false;
    let mut replaced = String::new();
    for piece in text.split_inclusive(is_break) {
        let (own, after) = piece.split_at(piece.trim_end_matches(is_break).len());
        replaced.extend([if is_same(own, word) && !is_in_string { by } else { own }, after]);
        is_in_string ^= after == "'";
    }
    replaced
}
