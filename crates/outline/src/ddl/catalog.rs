//! The tables as a script leaves them, laid over those saved earlier.

use std::collections::HashMap;

use super::SkipReason::{Absent, AlreadyExists, UnknownPart, UnknownTable};
use super::change::{Change, Statement};
use super::table::Table;
use super::{Result, Schema};

/// Longer names of indexes are not searched for a table's name to the end.
const MAX_NAME_WORDS: usize = 12;

pub(super) struct Catalog<'a> {
    known: &'a dyn Fn(&str) -> Option<Schema>,
    /// Each name that the script has touched, in order, with its table unless that is gone.
    slots: Vec<(String, Option<Table>)>,
    /// By name in lower case.
    positions: HashMap<String, usize>,
}

impl<'a> Catalog<'a> {
    pub fn new(known: &'a dyn Fn(&str) -> Option<Schema>) -> Self {
        Self { known, slots: Vec::new(), positions: HashMap::new() }
    }

    pub fn finish(self) -> (Vec<(String, Schema)>, Vec<String>) {
        let (mut tables, mut dropped) = (Vec::new(), Vec::new());
        for (name, table) in &self.slots {
            let saved_name = self.saved(name).map(|saved| saved.name);
            match table.clone() {
                Some(table) => {
                    tables.push((saved_name.unwrap_or(table.name.clone()), table.into_schema()));
                }
                None => dropped.extend(saved_name),
            }
        }
        (tables, dropped)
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
                renames.try_for_each(|(from, to)| self.alter(&from, vec![Change::RenameTable(to)]))
            }
            Statement::Optional(statement) => {
                self.apply(*statement).map_err(|reason| match reason {
                    UnknownTable | UnknownPart => Absent,
                    other => other,
                })
            }
            Statement::Drop(tables) => {
                let found: Vec<_> =
                    tables.iter().filter_map(|name| self.table(name).ok()).collect();
                if found.is_empty() {
                    return Err(UnknownTable);
                }
                found.into_iter().for_each(|table| self.set(table.name, None));
                Ok(())
            }
            Statement::AlterIndexes(changes) => {
                let owners = changes.iter().map(|(index, _)| self.owner_of(index));
                let owners: Vec<_> = owners.collect::<Option<_>>().ok_or(UnknownPart)?;
                let mut changes = owners.iter().zip(changes);
                changes.try_for_each(|(table, (_, change))| self.alter(table, vec![change]))
            }
        }
    }

    fn alter(&mut self, name: &str, changes: Vec<Change>) -> Result<()> {
        let mut table = self.table(name)?;
        let old_name = table.name.clone();
        changes.into_iter().try_for_each(|change| table.apply(change))?;
        let new_name = table.name.clone();
        self.set(old_name.clone(), None);
        self.set(new_name.clone(), Some(table));
        if new_name != old_name {
            let tables = self.slots.iter_mut().filter_map(|(_, table)| table.as_mut());
            tables.for_each(|table| table.follow_rename(&old_name, &new_name));
        }
        Ok(())
    }

    /// Saved tables cannot be listed, but an index is nearly always named after its table.
    fn owner_of(&self, index: &str) -> Option<String> {
        let has_index = |table: &Table| table.indexes.position(index).is_ok_and(|at| at.is_some());
        let mut touched = self.slots.iter().filter_map(|(_, table)| table.as_ref());
        if let Some(table) = touched.find(|table| has_index(table)) {
            return Some(table.name.clone());
        }
        let words: Vec<_> = index.split('_').take(MAX_NAME_WORDS).collect();
        let runs = (1..=words.len()).flat_map(|length| words.windows(length));
        runs.filter_map(|run| self.table(&run.join("_")).ok())
            .find_map(|mut table| table.drop_constraint(index).then_some(table.name))
    }

    /// A copy, so that a statement that fails half way changes nothing.
    fn table(&self, name: &str) -> Result<Table> {
        self.slot(name).map_or_else(|| self.saved(name), Clone::clone).ok_or(UnknownTable)
    }

    fn saved(&self, name: &str) -> Option<Table> {
        let mut spellings = vec![name.to_owned(), name.to_lowercase()];
        spellings.dedup();
        spellings.into_iter().find_map(|name| (self.known)(&name).map(|s| Table::of(name, s)))
    }

    fn slot(&self, name: &str) -> Option<&Option<Table>> {
        self.positions.get(&name.to_lowercase()).map(|position| &self.slots[*position].1)
    }

    fn set(&mut self, name: String, table: Option<Table>) {
        let position = *self.positions.entry(name.to_lowercase()).or_insert(self.slots.len());
        match self.slots.get_mut(position) {
            Some(slot) => slot.1 = table,
            None => self.slots.push((name, table)),
        }
    }
}
