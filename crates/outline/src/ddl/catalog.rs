//! The tables as a script leaves them, laid over those saved earlier.

use std::collections::{HashMap, HashSet};

use super::SkipReason::{Absent, AlreadyExists, UnknownPart, UnknownTable};
use super::change::{Statement, TableChange};
use super::keys::Renaming;
use super::table::Table;
use super::{Result, Schema};

/// Longer names of indexes are not searched for a table's name to the end.
const MAX_NAME_WORDS: usize = 12;

#[derive(Default)]
pub(super) struct Catalog {
    saved: Vec<Table>,
    /// Each name that the script has touched, in order, with its table unless that is gone.
    slots: Vec<(String, Option<Table>)>,
    /// By name in lower case, as are the two below.
    positions: HashMap<String, usize>,
    /// What each table was when it was last dropped or renamed.
    former: HashMap<String, Table>,
    /// Tables that are gone only because the statement to make them anew was skipped.
    spared: HashSet<String>,
    /// Tables that the script makes, and whose later columns may have saved notes too.
    remade: HashSet<String>,
    renamings: Vec<Renaming>,
}

impl Catalog {
    pub fn new(saved: &[(String, Schema)]) -> Self {
        let saved = saved.iter().map(|(name, schema)| Table::of(name.clone(), schema.clone()));
        Self { saved: saved.collect(), ..Self::default() }
    }

    pub fn finish(mut self) -> (Vec<(String, Schema)>, Vec<String>) {
        self.repoint_saved_tables();
        let (mut tables, mut dropped) = (Vec::new(), Vec::new());
        for (name, table) in &self.slots {
            let saved_name = self.saved(name).map(|saved| saved.name.clone());
            let key = name.to_lowercase();
            let is_spared = self.spared.contains(&key);
            let former = self.former.get(&key).filter(|_| is_spared && saved_name.is_none());
            match table.as_ref().or(former).cloned() {
                Some(mut table) => {
                    if self.remade.contains(&key) {
                        self.keep_notes(&mut table);
                    }
                    tables.push((saved_name.unwrap_or(table.name.clone()), table.into_schema()));
                }
                None if is_spared => {}
                None => dropped.extend(saved_name),
            }
        }
        (tables, dropped)
    }

    /// Those that the script has not touched. A table that was made anew keeps the references to it.
    fn repoint_saved_tables(&mut self) {
        let mut renamings = std::mem::take(&mut self.renamings);
        renamings
            .retain(|it| !matches!(it, Renaming::Table { from, .. } if self.table(from).is_ok()));
        let untouched = self.saved.iter().filter(|it| self.slot(&it.name).is_none());
        let untouched: Vec<Table> = untouched.filter(|_| !renamings.is_empty()).cloned().collect();
        for mut table in untouched {
            if renamings.iter().filter(|renaming| table.follow(renaming)).count() > 0 {
                self.set(table.name.clone(), Some(table));
            }
        }
    }

    /// Those of these tables that the script has removed so far stay as they were.
    pub fn spare(&mut self, names: Vec<String>) {
        for name in names {
            if self.slot(&name).is_some_and(Option::is_none) {
                self.spared.insert(name.to_lowercase());
            }
        }
    }

    /// Makes an empty table if the name is unknown, and says whether it did.
    pub(crate) fn assume(&mut self, name: &str) -> bool {
        let is_unknown = self.slot(name).is_none();
        if is_unknown {
            self.set(name.to_owned(), Some(Table::of(name.to_owned(), Schema::new())));
        }
        is_unknown
    }

    pub fn apply(&mut self, statement: Statement) -> Result<()> {
        match statement {
            Statement::Create { table: name, like, if_absent, changes } => {
                // A saved table is replaced even so: the script is the newer account of it.
                if if_absent && self.slot(&name).is_some_and(Option::is_some) {
                    return Err(AlreadyExists);
                }
                let mut table = Table::of(name, Schema::new());
                if let Some(model) = like {
                    let model = self.table(&model)?;
                    (table.columns, table.indexes) = (model.columns, model.indexes);
                }
                changes.into_iter().try_for_each(|change| table.apply(change))?;
                self.keep_notes(&mut table);
                self.remade.insert(table.name.to_lowercase());
                self.set(table.name.clone(), Some(table));
                Ok(())
            }
            Statement::Alter { table, changes } => self.alter(&table, changes),
            Statement::Rename(pairs) => {
                for (position, (from, _)) in pairs.iter().enumerate() {
                    if !pairs[..position].iter().any(|(_, earlier)| earlier == from) {
                        self.table(from)?;
                    }
                }
                let mut renames = pairs.into_iter();
                renames.try_for_each(|(from, to)| {
                    self.alter(&from, vec![TableChange::RenameTable(to)])
                })
            }
            Statement::Optional(statement) => {
                let applied = match *statement {
                    Statement::AlterIndexes(mut changes) => {
                        changes.retain(|(index, _)| self.owner_of(index).is_some());
                        self.apply(Statement::AlterIndexes(changes))
                    }
                    other => self.apply(other),
                };
                applied.map_err(|reason| match reason {
                    UnknownTable | UnknownPart => Absent,
                    other => other,
                })
            }
            Statement::Repeatable(statement) => {
                let altered = match statement.plain() {
                    Statement::Alter { table, .. } => Some(table.clone()),
                    _ => None,
                };
                match (self.apply(*statement), altered) {
                    (Err(AlreadyExists), Some(table)) => self.alter(&table, Vec::new()),
                    (Err(UnknownPart), _) => Err(Absent),
                    (result, _) => result,
                }
            }
            Statement::Drop(tables) => {
                let mut is_any_found = false;
                for name in tables {
                    is_any_found |= self.spared.remove(&name.to_lowercase());
                    if let Ok(table) = self.table(&name) {
                        self.set(table.name, None);
                        is_any_found = true;
                    }
                }
                is_any_found.then_some(()).ok_or(UnknownTable)
            }
            Statement::AlterIndexes(changes) => {
                let owners = changes.iter().map(|(index, _)| self.owner_of(index));
                let owners: Option<Vec<_>> = owners.collect();
                let owners = owners.filter(|owners| !owners.is_empty()).ok_or(UnknownPart)?;
                let mut changes = owners.iter().zip(changes);
                changes.try_for_each(|(table, (_, change))| self.alter(table, vec![change]))
            }
        }
    }

    fn alter(&mut self, name: &str, changes: Vec<TableChange>) -> Result<()> {
        let mut table = self.table(name)?;
        let old_name = table.name.clone();
        let mut renamings = Renaming::of_columns(&old_name, &changes);
        changes.into_iter().try_for_each(|change| table.apply(change))?;
        if table.name != old_name {
            self.keep_notes(&mut table);
            renamings.push(Renaming::Table { from: old_name.clone(), to: table.name.clone() });
        }
        self.set(old_name, None);
        self.set(table.name.clone(), Some(table));
        for renaming in renamings {
            let tables = self.slots.iter_mut().filter_map(|(_, table)| table.as_mut());
            tables.for_each(|table| _ = table.follow(&renaming));
            self.renamings.push(renaming);
        }
        Ok(())
    }

    /// A table that takes the place of a saved one keeps what people wrote of that.
    fn keep_notes(&self, table: &mut Table) {
        if let Some(saved) = self.saved(&table.name) {
            table.keep_notes_of(saved);
        }
    }

    fn owner_of(&self, path: &str) -> Option<String> {
        let (schema, index) = path.rsplit_once('.').unwrap_or(("", path));
        let has_index = |table: &&Table| table.indexes.position(index).is_ok_and(|at| at.is_some());
        let touched = self.slots.iter().filter_map(|(_, table)| table.as_ref()).filter(has_index);
        let saved = self.saved.iter().filter(has_index).filter(|t| self.slot(&t.name).is_none());
        let is_elsewhere = |table: &&Table| {
            !table.name.rsplit_once('.').map_or("", |(own, _)| own).eq_ignore_ascii_case(schema)
        };
        if let Some(table) = touched.chain(saved).min_by_key(is_elsewhere) {
            return Some(table.name.clone());
        }
        // One that was given no name is called after its table.
        let words: Vec<_> = index.split('_').take(MAX_NAME_WORDS).collect();
        let runs = (1..=words.len()).flat_map(|length| words.windows(length));
        runs.filter_map(|run| self.table(&run.join("_")).ok())
            .find_map(|mut table| table.drop_constraint(index).then_some(table.name))
    }

    /// A copy, so that a statement that fails half way changes nothing.
    fn table(&self, name: &str) -> Result<Table> {
        self.slot(name).map_or_else(|| self.saved(name).cloned(), Clone::clone).ok_or(UnknownTable)
    }

    /// SQL writes one name in any letter case.
    fn saved(&self, name: &str) -> Option<&Table> {
        let alike = || self.saved.iter().find(|table| table.name.eq_ignore_ascii_case(name));
        self.saved.iter().find(|table| table.name == name).or_else(alike)
    }

    fn slot(&self, name: &str) -> Option<&Option<Table>> {
        self.positions.get(&name.to_lowercase()).map(|position| &self.slots[*position].1)
    }

    fn set(&mut self, name: String, table: Option<Table>) {
        let key = name.to_lowercase();
        self.spared.remove(&key);
        let position = *self.positions.entry(key.clone()).or_insert(self.slots.len());
        match self.slots.get_mut(position) {
            Some(slot) => {
                self.former.extend(std::mem::replace(&mut slot.1, table).map(|old| (key, old)))
            }
            None => self.slots.push((name, table)),
        }
    }
}
