//! A table's schema while it is being changed, and the changes to its columns.

use std::sync::Arc;

use super::SkipReason::{AlreadyExists, OverLimit, UnfamiliarSchema, UnknownPart};
use super::change::{ColumnEdit, ColumnSpec, Position, TableChange};
use super::column::{self, Definition, NOT_NULL, PRIMARY_KEY, UNIQUE};
use super::limits::{DdlLimit, MAX_COLUMNS, work};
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

#[derive(Clone)]
pub(super) struct Table {
    pub name: String,
    schema: Arc<Schema>,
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
        if are_elsewhere || columns.iter().any(|column| column.name.is_empty()) {
            columns = SchemaRows::unreadable();
        }
        Self { name, schema: schema.into(), columns_heading, columns, indexes, relations, checks }
    }

    pub fn into_schema(self) -> Schema {
        let mut schema = Arc::unwrap_or_clone(self.schema);
        self.columns.write(self.columns_heading, &mut schema);
        self.indexes.write("indexes", &mut schema);
        self.relations.write("relations", &mut schema);
        self.checks.write("checks", &mut schema);
        schema
    }

    fn sections(&self) -> [&SchemaRows; 4] {
        [&self.columns, &self.indexes, &self.relations, &self.checks]
    }

    fn sections_mut(&mut self) -> [&mut SchemaRows; 4] {
        [&mut self.columns, &mut self.indexes, &mut self.relations, &mut self.checks]
    }

    /// About what its name and rows take as JSON.
    pub fn bytes(&self) -> usize {
        self.name.len() + self.sections().map(SchemaRows::bytes).iter().sum::<usize>()
    }

    /// Whether they differ in nothing but the notes.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let (own, others) = (self.sections(), other.sections());
        let pairs = |section: usize| own[section].iter().zip(others[section].iter());
        own.map(SchemaRows::len) == others.map(SchemaRows::len)
            && pairs(0).all(|(a, b)| a.name == b.name && a.cells.get(TYPE) == b.cells.get(TYPE))
            && (1..own.len()).flat_map(pairs).all(|(a, b)| a.name == b.name && a.cells == b.cells)
    }

    /// Takes from an earlier version what was written of the table and of each column that stays.
    pub(crate) fn keep_notes_of(&mut self, earlier: &Self) {
        fn keep(cells: &mut Schema, earlier: &Schema, is_note: impl Fn(&str) -> bool) {
            for (heading, note) in earlier {
                work::spend(100 + note.as_str().map_or(0, str::len));
                if note.is_string() && is_note(heading) {
                    cells.entry(heading).or_insert_with(|| note.clone());
                }
            }
        }
        keep(Arc::make_mut(&mut self.schema), &earlier.schema, |it| is_among(it, TABLE_NOTES));
        for old in earlier.columns.iter().filter(|old| old.cells.keys().any(|it| it != TYPE)) {
            let Ok(at) = self.columns.named(&old.name) else { continue };
            let is_note = |heading: &str| heading != TYPE && !is_among(heading, RIVALS_OF_TYPE);
            self.columns.edit(at, |column| keep(&mut column.cells, &old.cells, is_note));
        }
    }

    /// Makes all of the changes or none.
    pub fn apply_all(&mut self, mut changes: Vec<TableChange>) -> Result<()> {
        // Notes cannot be taken back, but nor can they fail.
        changes.sort_by_key(|change| matches!(change, TableChange::Note { .. }));
        let name = self.name.clone();
        self.sections_mut().into_iter().for_each(SchemaRows::begin);
        let applied = changes.into_iter().try_for_each(|change| self.apply(change));
        self.sections_mut().into_iter().for_each(|rows| rows.end(applied.is_ok()));
        applied.inspect_err(|_| self.name = name)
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
            work::check()?;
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
                        self.columns.remove_at(position);
                        self.drop_keys_on(&name, narrows_indexes);
                    }
                    None if if_exists => {}
                    None => return Err(UnknownPart),
                }
            }
            TableChange::DescribeColumn { name, text } => self.describe_column(&name, &text)?,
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
                Arc::make_mut(&mut self.schema).shift_remove(heading);
            }
            TableChange::Note { heading, text } => {
                drop(Arc::make_mut(&mut self.schema).insert(heading.into(), text.into()))
            }
            // A table stays in its schema.
            TableChange::RenameTable(name) => match self.name.split_once('.') {
                Some((schema, _)) if !name.contains('.') => self.name = format!("{schema}.{name}"),
                _ => self.name = name,
            },
        }
        work::check()
    }

    fn add_column(&mut self, column: ColumnSpec, if_absent: bool) -> Result<()> {
        match self.columns.position(&column.name)? {
            Some(_) if if_absent => return Ok(()),
            Some(position) if self.columns[position].name == column.name => {
                return Err(AlreadyExists);
            }
            _ if self.columns.len() >= MAX_COLUMNS => return Err(OverLimit(DdlLimit::Columns)),
            _ => {}
        }
        let mut row = SchemaRow::new(column.name);
        row.set(TYPE, &column.definition.text());
        describe(&mut row, &column.description.unwrap_or_default());
        self.columns.insert(self.columns.len(), row);
        self.move_column(self.columns.len() - 1, column.position)
    }

    fn describe_column(&mut self, name: &str, text: &str) -> Result<()> {
        self.columns.edit(self.columns.named(name)?, |column| describe(column, text));
        Ok(())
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
            self.describe_column(name, &text)?;
        }
        let position = self.columns.named(name)?;
        self.rename_column(name, &column.name)?;
        self.move_column(position, column.position)
    }

    fn move_column(&mut self, from: usize, position: Option<Position>) -> Result<()> {
        let Some(position) = position else { return Ok(()) };
        let row = self.columns[from].clone();
        self.columns.remove_at(from);
        let to = match position {
            Position::First => 0,
            Position::After(name) => self.columns.position(&name)?.map_or(from, |at| at + 1),
        };
        self.columns.insert(to, row);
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
        let at = self.columns.named(name)?;
        let row = &self.columns[at];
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
        self.columns.edit(at, |row| row.set(TYPE, &definition.text()));
        Ok(())
    }

    fn rename_column(&mut self, from: &str, to: &str) -> Result<()> {
        let position = self.columns.named(from)?;
        if self.columns.position(to)?.is_some_and(|other| other != position) {
            return Err(AlreadyExists);
        }
        self.columns.edit(position, |column| column.name = to.to_owned());
        self.rename_in_keys(from, to);
        Ok(())
    }
}

fn describe(column: &mut SchemaRow, text: &str) {
    let heading = if column.cells.contains_key("comment") { "comment" } else { DESCRIPTION };
    column.set(heading, text.trim());
}
