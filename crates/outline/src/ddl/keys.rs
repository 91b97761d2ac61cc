//! The changes to a table's indexes, relations and checks.

use serde_json::Value;

use super::change::{ColumnSpec, IndexSpec, Relation, TableChange};
use super::column::{Definition, PRIMARY_KEY, UNIQUE};
use super::limits::work;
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
        let spend = |_: &Self| work::spend(10 * table.len());
        changes.iter().filter_map(renaming).inspect(spend).collect()
    }

    /// The table to which a relation must point to be concerned.
    pub fn target(&self) -> &str {
        match self {
            Self::Table { from: table, .. } | Self::ColumnSpec { table, .. } => table,
        }
    }

    /// Where such a relation points afterwards.
    pub fn new_target(&self) -> &str {
        match self {
            Self::Table { to: table, .. } | Self::ColumnSpec { table, .. } => target_of(table),
        }
    }
}

impl TableChange {
    /// What it may add to `Table::mentions`.
    pub fn mention(&self) -> Option<&str> {
        match self {
            Self::AddIndex(index) if index.is_primary => Some(PRIMARY_KEY),
            Self::AddIndex(index) => index.name.as_deref(),
            Self::RenameConstraint { to, .. } => Some(to),
            Self::AddRelation(relation) => Some(target_of(&relation.references)),
            _ => None,
        }
    }
}

impl Table {
    /// The names by which a statement can reach it without naming it: those of its indexes, and
    /// of the tables that it refers to.
    pub fn mentions(&self) -> impl Iterator<Item = &str> {
        let targets = self.relations.iter().map(|row| target_of(row.text(REFERENCES)));
        self.indexes.iter().map(|row| &*row.name).chain(targets).inspect(|_| work::spend(100))
    }

    /// The name that PostgreSQL gives a constraint, which therefore need not be stored.
    fn default_name(&self, columns: &str, suffix: &str) -> String {
        let table = self.name.rsplit('.').next().unwrap_or_default();
        work::spend(120 + self.name.len() + columns.len());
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
        let is_it = |at: &usize| !row.name.is_empty() || self.indexes[*at].cells == row.cells;
        let old = self.indexes.alike(&row.name).find(is_it);
        self.indexes.put(row, old)
    }

    pub(crate) fn add_relation(&mut self, relation: Relation) -> Result<()> {
        let columns = relation.columns.join(", ");
        let usual = self.default_name(&columns, "fkey");
        let mut row = SchemaRow::new(columns.clone());
        row.set(REFERENCES, &relation.references);
        row.set(CONSTRAINT, &relation.constraint.filter(|name| *name != usual).unwrap_or_default());
        let target = target_of(&relation.references);
        let is_it = |at: &usize| is_same(target_of(self.relations[*at].text(REFERENCES)), target);
        let old = self.relations.alike(&columns).find(is_it);
        self.relations.put(row, old)
    }

    pub(crate) fn add_check(&mut self, name: Option<String>, rule: &str) -> Result<()> {
        let mut row = SchemaRow::new(name.unwrap_or_default());
        row.set(CHECK, rule);
        let old = self.checks.iter().position(|old| old.text(CHECK) == rule);
        self.checks.put(row, old)
    }

    pub(crate) fn rename_constraint(&mut self, from: &str, to: String) -> Result<()> {
        for rows in [&mut self.indexes, &mut self.checks] {
            if let Ok(at) = rows.named(from) {
                rows.edit(at, |row| row.name = to);
                return Ok(());
            }
        }
        let position = self.relation_named(from).ok_or(SkipReason::UnknownPart)?;
        self.relations.edit(position, |row| row.set(CONSTRAINT, &to));
        Ok(())
    }

    fn relation_named(&self, name: &str) -> Option<usize> {
        self.relations.iter().position(|row| {
            is_same(row.text(CONSTRAINT), name)
                || is_same(&self.default_name(&row.name, "fkey"), name)
        })
    }

    /// Whether there was one of that name, given or default.
    pub(crate) fn drop_constraint(&mut self, name: &str) -> bool {
        if let Some(position) = self.relation_named(name) {
            self.relations.remove_at(position);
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
        let is_default = |columns: &str, suffix| {
            lower.ends_with(suffix) && is_same(&self.default_name(columns, suffix), name)
        };
        let unnamed_index = self.indexes.iter().position(|row| {
            work::spend(100);
            let columns = columns_of(row).join(", ");
            row.name.is_empty() && (is_default(&columns, "key") || is_default(&columns, "idx"))
        });
        if let Some(position) = unnamed_index {
            self.indexes.remove_at(position);
            return true;
        }
        let folded = self.columns.iter().find_map(|row| match &*row.name {
            // MySQL names a key after its column.
            column if is_same(column, name) || is_default(column, "key") => Some((column, UNIQUE)),
            column => is_default(column, CHECK).then_some((column, CHECK)),
        });
        let folded = folded.map(|(column, kind)| (column.to_owned(), kind));
        folded.is_some_and(|(column, kind)| self.unfold(&column, kind))
    }

    pub(crate) fn drop_primary_key(&mut self) -> bool {
        let is_key = |row: &&SchemaRow| {
            // The first test spares most columns the slow one.
            row.text(TYPE).to_ascii_lowercase().contains("primary")
                && Definition::of_text(row.text(TYPE)).is_ok_and(|d| d.has(PRIMARY_KEY))
        };
        let column = self.columns.iter().find(is_key).map(|row| row.name.clone());
        match column {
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
        let mentions =
            |text: &str| holds(text, column) && with_word_replaced(text, column, "") != text;
        let narrows =
            |row: &SchemaRow| narrows_indexes && columns_of(row).into_iter().any(mentions);
        self.indexes.edit_each(narrows, |row| {
            let others: Vec<_> =
                columns_of(row).into_iter().filter(|c| !mentions(c)).map(str::to_owned).collect();
            if !others.is_empty() {
                row.cells.insert(COLUMNS.to_owned(), others.into());
            }
        });
        self.indexes
            .remove(|row| columns_of(row).into_iter().any(mentions) || mentions(row.text(WHERE)));
        self.relations.remove(|row| !row.is_text && mentions(&row.name));
        self.checks.remove(|row| mentions(row.text(CHECK)));
    }

    pub(crate) fn rename_in_keys(&mut self, from: &str, to: &str) {
        let rename = |text: &mut String| *text = with_word_replaced(text, from, to);
        let may_name = |row: &SchemaRow| {
            let cells = [COLUMNS, WHERE, CHECK].into_iter().filter_map(|key| row.cells.get(key));
            let mut items =
                cells.flat_map(|cell| cell.as_array().map_or(std::slice::from_ref(cell), |it| it));
            items.any(|item| item.as_str().is_some_and(|text| holds(text, from)))
        };
        let rename_cells = |row: &mut SchemaRow| {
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
        };
        self.indexes.edit_each(may_name, rename_cells);
        self.checks.edit_each(may_name, rename_cells);
        self.relations.edit_each(|row| holds(&row.name, from), |row| rename(&mut row.name));
    }

    /// Returns whether any of its relations pointed at the old name.
    pub fn follow(&mut self, renaming: &Renaming) -> bool {
        let mut has_followed = false;
        for at in 0..self.relations.len() {
            let references = self.relations[at].text(REFERENCES);
            let (target, rest) = references.split_at(target_of(references).len());
            let renamed = match renaming {
                Renaming::Table { from, to } if is_same(target, from) => format!("{to}{rest}"),
                Renaming::ColumnSpec { table, from, to } if is_same(target, table) => {
                    let (columns, actions) = rest.split_at(rest.find(')').unwrap_or(0));
                    format!("{target}{}{actions}", with_word_replaced(columns, from, to))
                }
                _ => continue,
            };
            if renamed != references && work::check().is_ok() {
                self.relations.edit(at, |row| row.set(REFERENCES, &renamed));
                has_followed = true;
            }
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

/// In any letter case, and perhaps within a longer word.
fn holds(text: &str, word: &str) -> bool {
    work::spend(50 + 2 * (text.len() + word.len()));
    text.to_ascii_lowercase().contains(&word.to_ascii_lowercase())
}

/// Outside strings.
fn with_word_replaced(text: &str, word: &str, by: &str) -> String {
    if is_same(text, word) {
        return by.to_owned();
    }
    let is_break = |c: char| !c.is_alphanumeric() && c != '_';
    let mut is_in_string = false;
    let mut replaced = String::new();
    // A long name in place of a short one multiplies the text.
    for piece in text.split_inclusive(is_break).take_while(|_| work::check().is_ok()) {
        work::spend(20 + 10 * (piece.len() + by.len()));
        let (own, after) = piece.split_at(piece.trim_end_matches(is_break).len());
        replaced.extend([if is_same(own, word) && !is_in_string { by } else { own }, after]);
        is_in_string ^= after == "'";
    }
    replaced
}
