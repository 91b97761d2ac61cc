//! A project's script as what it does to each table, so that one table can be traced alone.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::change::{Statement, TableChange};
use super::keys::Renaming;
use super::table::Table;
use super::{Result, Schema, Script, SkipReason, SkippedStatement, statement, statements_of};

const CACHED_SCRIPTS: usize = 10_000;

pub(super) struct ScriptStep {
    /// In lower case. Without one, it may concern any table.
    pub table: Option<String>,
    pub effect: TableEffect,
}

pub(super) enum TableEffect {
    Make(Box<Table>),
    /// With the statement's text.
    Alter(Vec<TableChange>, String),
    /// `IF EXISTS` is how a dump or a fixture starts, and says nothing of an earlier table.
    Drop {
        if_exists: bool,
    },
    /// The index's name, since the statement does not give its table.
    AlterIndex(String, TableChange),
    Repoint(Renaming),
    /// A text that may do anything to the tables that its first `head` bytes name. In lower case.
    Unread {
        text: String,
        head: usize,
    },
}

#[derive(Default)]
pub(super) struct ScriptSteps(pub Vec<ScriptStep>);

impl ScriptSteps {
    /// A project's scripts are read for every briefing that has a table, and seldom change.
    pub fn of(script: &Script) -> Arc<Self> {
        static READ: LazyLock<Mutex<HashMap<u64, Arc<ScriptSteps>>>> =
            LazyLock::new(Mutex::default);
        let read = || READ.lock().unwrap_or_else(PoisonError::into_inner);
        let mut hasher = DefaultHasher::new();
        (&script.path, &script.text).hash(&mut hasher);
        let key = hasher.finish();
        if let Some(known) = read().get(&key) {
            return known.clone();
        }
        let steps = Arc::new(Self::read(script));
        let mut read = read();
        if read.len() >= CACHED_SCRIPTS {
            read.clear();
        }
        read.insert(key, steps.clone());
        steps
    }

    fn read(script: &Script) -> Self {
        let mut steps = Self::default();
        if !script.path.to_lowercase().ends_with(".sql") {
            steps.add_unread(&script.text.replace('\r', ""), &[]);
            return steps;
        }
        let (pieces, dialect) = statements_of(&script.text);
        for piece in pieces {
            let read = statement::read(&piece, dialect);
            if let Err(reason) = read.and_then(|read| steps.add(read, &piece.sql, false))
                && !SkippedStatement::new(piece.line, String::new(), reason).is_harmless
            {
                // What is created may be copied from other tables, which stay as they are.
                let creates =
                    piece.sql.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("create"));
                steps
                    .add_unread(&piece.sql, if creates { &["(", "select", " like "] } else { &[] });
            }
        }
        // A table that is set aside and made anew keeps the references to it.
        let is_set_aside = |step: &ScriptStep| match &step.effect {
            TableEffect::Repoint(Renaming::Table { from, .. }) => steps.made_table(from).is_some(),
            _ => false,
        };
        let mut are_set_aside = steps.0.iter().map(is_set_aside).collect::<Vec<_>>().into_iter();
        steps.0.retain(|_| are_set_aside.next() == Some(false));
        steps
    }

    fn add_unread(&mut self, text: &str, ends_of_head: &[&str]) {
        let text = text.to_lowercase();
        let head = ends_of_head.iter().filter_map(|end| text.find(end)).min().unwrap_or(text.len());
        self.push(None, TableEffect::Unread { text, head });
    }

    fn push(&mut self, table: Option<&str>, effect: TableEffect) {
        self.0.push(ScriptStep { table: table.map(str::to_lowercase), effect });
    }

    fn add(&mut self, statement: Statement, sql: &str, if_exists: bool) -> Result<()> {
        match statement {
            Statement::Create { like: Some(_), .. } => return Err(SkipReason::ColumnsFromQuery),
            Statement::Create { table: name, changes, .. } => {
                let mut table = Table::of(name.clone(), Schema::new());
                changes.into_iter().try_for_each(|change| table.apply(change))?;
                self.push(Some(&name), TableEffect::Make(table.into()));
            }
            Statement::Alter { table, mut changes } => {
                let is_rename =
                    |change: &mut TableChange| matches!(change, TableChange::RenameTable(_));
                let rename = changes.extract_if(.., is_rename).last();
                for renaming in Renaming::of_columns(&table, &changes) {
                    self.push(None, TableEffect::Repoint(renaming));
                }
                self.push(Some(&table), TableEffect::Alter(changes, sql.to_owned()));
                if let Some(TableChange::RenameTable(to)) = rename {
                    self.rename(table, to)?;
                }
            }
            Statement::Rename(pairs) => {
                pairs.into_iter().try_for_each(|(from, to)| self.rename(from, to))?;
            }
            Statement::Drop(tables) => {
                tables
                    .iter()
                    .for_each(|table| self.push(Some(table), TableEffect::Drop { if_exists }));
            }
            Statement::Optional(inner) => self.add(*inner, sql, true)?,
            Statement::Repeatable(inner) => self.add(*inner, sql, if_exists)?,
            Statement::AlterIndexes(changes) => {
                for (path, change) in changes {
                    let index = path.rsplit('.').next().unwrap_or_default().to_owned();
                    self.push(None, TableEffect::AlterIndex(index, change));
                }
            }
        }
        Ok(())
    }

    /// SQLite changes a table by making another, and giving it the name of the first.
    fn rename(&mut self, from: String, to: String) -> Result<()> {
        let made = self.made_table(&from);
        self.push(Some(&from), TableEffect::Drop { if_exists: false });
        let is_made = made.is_some();
        let mut table = made.unwrap_or_else(|| Table::of(from.clone(), Schema::new()));
        table.apply(TableChange::RenameTable(to))?;
        let to = table.name.clone();
        if is_made {
            self.push(Some(&to), TableEffect::Make(table.into()));
        }
        self.push(None, TableEffect::Repoint(Renaming::Table { from, to }));
        Ok(())
    }

    /// The table as the steps so far leave it, if they make it.
    fn made_table(&self, name: &str) -> Option<Table> {
        let name = name.to_lowercase();
        let own = self.0.iter().filter(|step| step.table.as_ref() == Some(&name));
        own.fold(None, |table, step| match &step.effect {
            TableEffect::Make(made) => Some((**made).clone()),
            TableEffect::Alter(changes, _) => {
                let mut table = table?;
                table.catch_up(changes).ok().map(|()| table)
            }
            _ => None,
        })
    }
}
