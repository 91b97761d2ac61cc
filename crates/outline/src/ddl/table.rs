//! A table's schema while it is being changed, and the changes to its columns.

use serde_json::{Value, json};

use super::SkipReason::{AlreadyExists, UnfamiliarSchema, UnknownPart, Unparsed};
use super::change::{ColumnEdit, ColumnSpec, Position, TableChange};
use super::column::{self, Definition, NOT_NULL, PRIMARY_KEY, UNIQUE};
use super::rows::{SchemaRow, SchemaRows, TYPE};
use super::script::is_among;
use super::{Result, Schema};

const DESCRIPTION: &str = "description";
const TABLE_NOTES: &str = "description comment note notes";
const USUAL_HEADINGS: &str =
    "name table description comment indexes relations checks inherits using";
/// Cells in which a model says what we fold into `type`. Changing one would contradict the other.
const RIVALS_OF_TYPE: &str = "nullable null notnull not_null required default defaultvalue \
    default_value length size constraints datatype data_type";
/// PostgreSQL allows 1,600 and MySQL 4,096.
const MAX_COLUMNS: usize = 4096;

#[derive(Clone)]
pub(super) struct Table {
    pub name: String,
    schema: Schema,
    columns_heading: &'static str,
    pub columns: SchemaRows,
    pub indexes: SchemaRows,
    pub relations: SchemaRows,
    pub checks: SchemaRows,
}

impl Table {
    pub fn of(name: String, schema: Schema) -> Self {
        let heading = ["columns", "fields"].into_iter().find(|key| schema.contains_key(*key));
        let columns_heading = heading.unwrap_or("columns");
        let [mut columns, indexes, relations, checks] =
            [columns_heading, "indexes", "relations", "checks"]
                .map(|h| SchemaRows::read(schema.get(h)));
        let are_elsewhere =
            heading.is_none() && !schema.keys().all(|k| is_among(k, USUAL_HEADINGS));
        if are_elsewhere || columns.rows.iter().any(|column| column.name.is_empty()) {
            columns = SchemaRows::unreadable();
        }
        Self { name, schema, columns_heading, columns, indexes, relations, checks }
    }

    pub fn into_schema(mut self) -> Schema {
        self.columns.write(self.columns_heading, &mut self.schema);
        self.indexes.write("indexes", &mut self.schema);
        self.relations.write("relations", &mut self.schema);
        self.checks.write("checks", &mut self.schema);
        self.schema
    }

    /// All of it but the notes.
    pub fn shape(&self) -> Value {
        let columns = self.columns.rows.iter().map(|row| (&row.name, row.cells.get(TYPE)));
        let keys = [&self.indexes, &self.relations, &self.checks]
            .map(|keys| keys.rows.iter().map(|row| (&row.name, &row.cells)).collect::<Vec<_>>());
        json!([columns.collect::<Vec<_>>(), keys])
    }

    /// Takes from an earlier version what was written of the table and of each column that stays.
    pub(crate) fn keep_notes_of(&mut self, earlier: &Self) {
        fn keep<'a>(cells: &mut Schema, notes: impl Iterator<Item = (&'a String, &'a Value)>) {
            for (heading, note) in notes.filter(|(_, note)| note.is_string()) {
                cells.entry(heading).or_insert_with(|| note.clone());
            }
        }
        keep(&mut self.schema, earlier.schema.iter().filter(|(it, _)| is_among(it, TABLE_NOTES)));
        for old in earlier.columns.rows.iter().filter(|old| old.cells.keys().any(|it| it != TYPE)) {
            let Ok(column) = self.columns.named(&old.name) else { continue };
            let is_note = |heading: &str| heading != TYPE && !is_among(heading, RIVALS_OF_TYPE);
            keep(&mut column.cells, old.cells.iter().filter(|(heading, _)| is_note(heading)));
        }
    }

    /// Makes the changes of a migration, but those that have been made already.
    pub fn catch_up(&mut self, changes: &[TableChange]) -> Result<()> {
        for change in changes {
            let has = |name: &str| self.columns.position(name).map(|at| at.is_some());
            let is_made = match change {
                TableChange::AddColumn { column, .. } => has(&column.name)?,
                TableChange::DropColumn { name, .. } => !has(name)?,
                TableChange::RenameColumn { from, to }
                | TableChange::ReplaceColumn { name: from, column: ColumnSpec { name: to, .. } } => {
                    !has(from)? && has(to)?
                }
                _ => false,
            };
            if !is_made {
                self.apply(change.clone())?;
            }
        }
        Ok(())
    }

    pub fn apply(&mut self, change: TableChange) -> Result<()> {
        match change {
            TableChange::AddColumn { column, if_absent } => self.add_column(column, if_absent)?,
            TableChange::ReplaceColumn { name, column } => self.replace_column(&name, column)?,
            TableChange::AlterColumn { name, edit } => self.alter_column(&name, edit)?,
            TableChange::RenameColumn { from, to } => self.rename_column(&from, &to)?,
            TableChange::DropColumn { name, if_exists, narrows_indexes } => {
                match self.columns.position(&name)? {
                    Some(position) => {
                        self.columns.rows.remove(position);
                        self.drop_keys_on(&name, narrows_indexes);
                    }
                    None if if_exists => {}
                    None => return Err(UnknownPart),
                }
            }
            TableChange::DescribeColumn { name, text } => {
                describe(self.columns.named(&name)?, &text)
            }
            TableChange::AddIndex(index) => self.add_index(index)?,
            TableChange::AddRelation(relation) => self.add_relation(relation)?,
            TableChange::AddCheck { name, rule } => self.add_check(name, &rule)?,
            TableChange::RenameConstraint { from, to } => self.rename_constraint(&from, to)?,
            TableChange::DropConstraint { name, if_exists } => {
                if !self.drop_constraint(&name) && !if_exists {
                    return Err(UnknownPart);
                }
            }
            TableChange::DropPrimaryKey => {
                self.drop_primary_key().then_some(()).ok_or(UnknownPart)?
            }
            TableChange::Note { heading, text } if text.is_empty() => {
                self.schema.shift_remove(heading);
            }
            TableChange::Note { heading, text } => {
                drop(self.schema.insert(heading.into(), text.into()))
            }
            // A table stays in its schema.
            TableChange::RenameTable(name) => match self.name.split_once('.') {
                Some((schema, _)) if !name.contains('.') => self.name = format!("{schema}.{name}"),
                _ => self.name = name,
            },
        }
        Ok(())
    }

    fn add_column(&mut self, column: ColumnSpec, if_absent: bool) -> Result<()> {
        match self.columns.position(&column.name)? {
            Some(_) if if_absent => return Ok(()),
            Some(position) if self.columns.rows[position].name == column.name => {
                return Err(AlreadyExists);
            }
            _ if self.columns.rows.len() >= MAX_COLUMNS => return Err(Unparsed),
            _ => {}
        }
        let mut row = SchemaRow::new(column.name);
        row.set(TYPE, &column.definition.text());
        describe(&mut row, &column.description.unwrap_or_default());
        self.columns.rows.push(row);
        self.move_column(self.columns.rows.len() - 1, column.position)
    }

    /// The keys on the column stay, as they do in MySQL, and so does its description.
    fn replace_column(&mut self, name: &str, column: ColumnSpec) -> Result<()> {
        let mut new = column.definition;
        self.redefine(name, |old| {
            [PRIMARY_KEY, UNIQUE]
                .iter()
                .filter(|key| old.has(key))
                .for_each(|k| new.add(k.to_string()));
            *old = new;
        })?;
        if let Some(text) = column.description {
            describe(self.columns.named(name)?, &text);
        }
        let position = self.columns.position(name)?.ok_or(UnknownPart)?;
        self.rename_column(name, &column.name)?;
        self.move_column(position, column.position)
    }

    fn move_column(&mut self, from: usize, position: Option<Position>) -> Result<()> {
        let Some(position) = position else { return Ok(()) };
        let row = self.columns.rows.remove(from);
        let to = match position {
            Position::First => 0,
            Position::After(name) => self.columns.position(&name)?.map_or(from, |at| at + 1),
        };
        self.columns.rows.insert(to, row);
        Ok(())
    }

    fn alter_column(&mut self, name: &str, edit: ColumnEdit) -> Result<()> {
        self.redefine(name, |definition| match edit {
            ColumnEdit::Type(data_type) => definition.data_type = data_type,
            ColumnEdit::Add(constraint) => definition.add(constraint),
            ColumnEdit::Remove(kind) => _ = definition.remove(kind),
            ColumnEdit::Default(value) => {
                definition.remove("default");
                // pg_dump spells a serial column out as an integer with a sequence of its own.
                let is_serial =
                    value.starts_with("nextval(") && value.ends_with(&format!("_{name}_seq')"));
                match &*definition.data_type {
                    "integer" if is_serial => definition.data_type = "serial".to_owned(),
                    "bigint" if is_serial => definition.data_type = "bigserial".to_owned(),
                    _ => definition.add(format!("default {value}")),
                }
            }
        })
    }

    pub(crate) fn redefine(
        &mut self,
        name: &str,
        edit: impl FnOnce(&mut Definition),
    ) -> Result<()> {
        let row = self.columns.named(name)?;
        let has_rival = row.cells.keys().any(|heading| is_among(heading, RIVALS_OF_TYPE));
        let is_structured = row.cells.get(TYPE).is_some_and(|value| !value.is_string());
        if has_rival || is_structured || (row.is_text && !column::is_sql(row.text(TYPE))) {
            return Err(UnfamiliarSchema);
        }
        let mut definition = Definition::of_text(row.text(TYPE))?;
        let was_key = definition.has(PRIMARY_KEY);
        let was_required = definition.has(NOT_NULL);
        edit(&mut definition);
        // The key implied it, and it outlives the key.
        if was_key && !was_required {
            definition.add(NOT_NULL.to_owned());
        }
        row.set(TYPE, &definition.text());
        Ok(())
    }

    fn rename_column(&mut self, from: &str, to: &str) -> Result<()> {
        let position = self.columns.position(from)?.ok_or(UnknownPart)?;
        if self.columns.position(to)?.is_some_and(|other| other != position) {
            return Err(AlreadyExists);
        }
        self.columns.rows[position].name = to.to_owned();
        self.rename_in_keys(from, to);
        Ok(())
    }
}

fn describe(column: &mut SchemaRow, text: &str) {
    let heading = if column.cells.contains_key("comment") { "comment" } else { DESCRIPTION };
    column.set(heading, text.trim());
}
