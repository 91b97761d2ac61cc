//! The tables as a script leaves them, laid over those saved earlier.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::SkipReason::{Absent, AlreadyExists, UnknownPart, UnknownTable};
use super::change::{Statement, TableChange};
use super::keys::Renaming;
use super::limits::work;
use super::table::Table;
use super::{Result, Schema};

/// Longer names of indexes are not searched for a table's name to the end.
const MAX_NAME_WORDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Slot(usize),
    Saved(usize),
}

#[derive(Default)]
pub(super) struct Catalog {
    saved: Vec<Table>,
    saved_positions: HashMap<String, Vec<usize>>,
    /// The tables that have, or once had, a name among their `Table::mentions`.
    mentions: HashMap<String, BTreeSet<Place>>,
    /// Of the tables that `finish` would give, as is their number.
    bytes: usize,
    count: usize,
    /// Each name that the script has touched, in order, with its table unless that is gone.
    slots: Vec<(String, Option<Table>)>,
    /// By name in lower case, as are the two below.
    positions: HashMap<String, usize>,
    /// What each table was when it was last dropped or renamed.
    former: HashMap<String, Table>,
    /// Tables that are gone only because the statement to make them anew was skipped, with
    /// their sizes.
    spared: HashMap<String, usize>,
    /// Tables that the script makes, and whose later columns may have saved notes too.
    remade: HashSet<String>,
    renamings: Vec<Renaming>,
}

impl Catalog {
    pub fn new(saved: &[(String, Schema)]) -> Self {
        let mut catalog = Self::default();
        for (at, (name, schema)) in saved.iter().enumerate() {
            let table = Table::of(name.clone(), schema.clone());
            catalog.saved_positions.entry(name.to_ascii_lowercase()).or_default().push(at);
            table.mentions().for_each(|name| catalog.note_mention(name, Place::Saved(at)));
            catalog.saved.push(table);
        }
        catalog
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The tables that the script makes or changes, and the saved ones that it removes.
    pub fn finish(mut self) -> (Vec<Table>, Vec<String>) {
        let (mut tables, mut dropped) = (Vec::new(), Vec::new());
        for (name, table) in std::mem::take(&mut self.slots) {
            let saved_name = self.saved(&name).map(|saved| saved.name.clone());
            let key = name.to_lowercase();
            let is_spared = self.spared.contains_key(&key);
            let former = self.former.remove(&key).filter(|_| is_spared && saved_name.is_none());
            match table.or(former) {
                Some(mut table) => {
                    if self.remade.contains(&key) {
                        self.keep_notes(&mut table);
                    }
                    table.name = saved_name.unwrap_or(table.name);
                    tables.push(table);
                }
                None if is_spared => {}
                None => dropped.extend(saved_name),
            }
        }
        (tables, dropped)
    }

    /// Those that the script has not touched. A table that was made anew keeps the references to it.
    pub fn repoint_saved_tables(&mut self) {
        let mut followers = BTreeSet::new();
        for renaming in std::mem::take(&mut self.renamings) {
            if matches!(&renaming, Renaming::Table { from, .. } if self.table(from).is_ok()) {
                continue;
            }
            for place in self.mentioning(renaming.target()) {
                if let Place::Saved(at) = place
                    && self.slot(&self.saved[at].name).is_none()
                    && self.saved[at].follow(&renaming)
                {
                    self.note_mention(renaming.new_target(), place);
                    followers.insert(at);
                }
            }
        }
        for at in followers {
            self.set(self.saved[at].name.clone(), Some(self.saved[at].clone()));
        }
    }

    /// Those of these tables that the script has removed so far stay as they were.
    pub fn spare(&mut self, names: Vec<String>) {
        for name in names {
            let key = name.to_lowercase();
            if self.slot(&name).is_some_and(Option::is_none) {
                let bytes = self.former.get(&key).map_or(0, Table::bytes);
                self.unspare(&key);
                (self.bytes, self.count) = (self.bytes + bytes, self.count + 1);
                self.spared.insert(key, bytes);
            }
        }
    }

    /// Whether it was spared.
    fn unspare(&mut self, key: &str) -> bool {
        let Some(bytes) = self.spared.remove(key) else { return false };
        (self.bytes, self.count) = (self.bytes - bytes, self.count - 1);
        true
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
                    (table.columns, table.indexes) = (model.columns.clone(), model.indexes.clone());
                }
                changes.into_iter().try_for_each(|change| table.apply(change))?;
                self.keep_notes(&mut table);
                self.remade.insert(table.name.to_lowercase());
                self.set(table.name.clone(), Some(table));
                Ok(())
            }
            Statement::Alter { table, changes } => self.alter(&table, changes),
            Statement::Rename(pairs) => {
                let mut new_names = HashSet::new();
                for (from, to) in &pairs {
                    if !new_names.contains(from) {
                        self.table(from)?;
                    }
                    new_names.insert(to);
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
                    is_any_found |= self.unspare(&name.to_lowercase());
                    if let Ok(table) = self.table(&name) {
                        self.set(table.name.clone(), None);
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
        let old_name = self.table(name)?.name.clone();
        let mut renamings = Renaming::of_columns(&old_name, &changes);
        let renames = changes.iter().any(|change| matches!(change, TableChange::RenameTable(_)));
        match self.positions.get(&name.to_lowercase()).copied() {
            Some(at) if !renames => {
                for name in changes.iter().filter_map(TableChange::mention) {
                    self.note_mention(name, Place::Slot(at));
                }
                self.in_place(at, |table| table.apply_all(changes)).ok_or(UnknownTable)??;
            }
            _ => {
                let mut table = self.table(name)?.clone();
                changes.into_iter().try_for_each(|change| table.apply(change))?;
                if table.name != old_name {
                    self.keep_notes(&mut table);
                    renamings
                        .push(Renaming::Table { from: old_name.clone(), to: table.name.clone() });
                }
                self.set(old_name, None);
                self.set(table.name.clone(), Some(table));
            }
        }
        for renaming in renamings {
            for place in self.mentioning(renaming.target()) {
                if let Place::Slot(at) = place
                    && self.in_place(at, |table| table.follow(&renaming)) == Some(true)
                {
                    self.note_mention(renaming.new_target(), place);
                }
            }
            self.renamings.push(renaming);
        }
        work::check()
    }

    fn in_place<T>(&mut self, at: usize, change: impl FnOnce(&mut Table) -> T) -> Option<T> {
        let table = self.slots[at].1.as_mut()?;
        self.bytes -= table.bytes();
        let result = change(table);
        self.bytes += table.bytes();
        Some(result)
    }

    fn note_mention(&mut self, name: &str, place: Place) {
        self.mentions.entry(name.to_ascii_lowercase()).or_default().insert(place);
    }

    /// None once the steps are used up, since one statement may ask many times.
    fn mentioning(&self, name: &str) -> Vec<Place> {
        let places = self.mentions.get(&name.to_ascii_lowercase()).into_iter().flatten().copied();
        places.take_while(|_| work::check().is_ok()).inspect(|_| work::spend(100)).collect()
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
        let table_at = |place| match place {
            Place::Slot(at) => self.slots[at].1.as_ref(),
            Place::Saved(at) => Some(&self.saved[at]).filter(|it| self.slot(&it.name).is_none()),
        };
        let owners = self.mentioning(index).into_iter().filter_map(table_at).filter(has_index);
        let is_elsewhere = |table: &&Table| {
            !table.name.rsplit_once('.').map_or("", |(own, _)| own).eq_ignore_ascii_case(schema)
        };
        if let Some(table) = owners.min_by_key(is_elsewhere) {
            return Some(table.name.clone());
        }
        // One that was given no name is called after its table.
        let words: Vec<_> = index.split('_').take(MAX_NAME_WORDS).collect();
        let runs = (1..=words.len()).flat_map(|length| words.windows(length));
        runs.take_while(|_| work::check().is_ok())
            .inspect(|_| work::spend(200))
            .filter_map(|run| self.table(&run.join("_")).ok().cloned())
            .find_map(|mut table| table.drop_constraint(index).then_some(table.name))
    }

    fn table(&self, name: &str) -> Result<&Table> {
        self.slot(name).map_or_else(|| self.saved(name), Option::as_ref).ok_or(UnknownTable)
    }

    /// SQL writes one name in any letter case.
    fn saved(&self, name: &str) -> Option<&Table> {
        let alike = self.saved_positions.get(&name.to_ascii_lowercase())?;
        alike.iter().map(|at| &self.saved[*at]).min_by_key(|table| table.name != name)
    }

    fn slot(&self, name: &str) -> Option<&Option<Table>> {
        self.positions.get(&name.to_lowercase()).map(|position| &self.slots[*position].1)
    }

    fn set(&mut self, name: String, table: Option<Table>) {
        let key = name.to_lowercase();
        self.unspare(&key);
        let position = *self.positions.entry(key.clone()).or_insert(self.slots.len());
        if position == self.slots.len() {
            self.slots.push((name, None));
        }
        if let Some(table) = &table {
            table.mentions().for_each(|name| self.note_mention(name, Place::Slot(position)));
            (self.bytes, self.count) = (self.bytes + table.bytes(), self.count + 1);
        }
        if let Some(old) = std::mem::replace(&mut self.slots[position].1, table) {
            (self.bytes, self.count) = (self.bytes - old.bytes(), self.count - 1);
            self.former.insert(key, old);
        }
    }
}
