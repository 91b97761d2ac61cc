//! A project's script as what it does to each table, so that one table can be traced alone.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::change::{Statement, TableChange};
use super::keys::Renaming;
use super::limits::work;
use super::script::is_in_word;
use super::table::Table;
use super::{Result, Schema, Script, SkipReason, SkippedStatement, statement, statements_of};

const CACHED_SCRIPTS: usize = 10_000;
/// A longer text that cannot be read is quoted by its hash, as it may concern every table.
const MAX_QUOTED_BYTES: usize = 4096;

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
    /// A text that may do anything to the tables that its `head` names. In lower case.
    Unread {
        head: String,
        quote: String,
    },
}

impl TableEffect {
    /// What it may add to `Table::mentions`.
    pub fn mentions(&self) -> Vec<&str> {
        match self {
            Self::Make(table) => table.mentions().collect(),
            Self::Alter(changes, _) => changes.iter().filter_map(TableChange::mention).collect(),
            Self::AlterIndex(_, change) => change.mention().into_iter().collect(),
            Self::Repoint(renaming) => vec![renaming.new_target()],
            Self::Drop { .. } | Self::Unread { .. } => Vec::new(),
        }
    }
}

/// What a step is looked up by.
#[derive(Hash)]
pub(super) enum Key {
    Table,
    /// One of `Table::mentions`.
    Mention,
    /// The start of an index's name, which may be its table's.
    IndexStart,
    /// A word in a text that cannot be read.
    Word,
}

impl Key {
    pub fn of(self, name: &str) -> u64 {
        work::spend(50 + name.len());
        let mut hasher = DefaultHasher::new();
        (self, name.to_lowercase()).hash(&mut hasher);
        hasher.finish()
    }
}

#[derive(Default)]
pub(super) struct ScriptSteps {
    pub all: Vec<ScriptStep>,
    /// Each with the position of its step.
    pub keys: Vec<(u64, usize)>,
    /// While it is being read: the tables that it makes, as the steps so far leave them.
    made: HashMap<String, Table>,
}

impl ScriptSteps {
    /// A project's scripts are read for every briefing that has a table, and seldom change.
    /// Only the last version of each is kept.
    pub fn of(script: &Script) -> Arc<Self> {
        type ByPath = HashMap<String, (u64, Arc<ScriptSteps>)>;
        static READ: LazyLock<Mutex<ByPath>> = LazyLock::new(Mutex::default);
        let read = || READ.lock().unwrap_or_else(PoisonError::into_inner);
        let mut hasher = DefaultHasher::new();
        script.text.hash(&mut hasher);
        let version = hasher.finish();
        if let Some((_, known)) = read().get(&script.path).filter(|it| it.0 == version) {
            return known.clone();
        }
        let steps = Arc::new(Self::read(script));
        let mut read = read();
        if read.len() >= CACHED_SCRIPTS {
            read.clear();
        }
        read.insert(script.path.clone(), (version, steps.clone()));
        steps
    }

    /// A script that takes too many steps is like one in another language.
    fn read(script: &Script) -> Self {
        let is_sql = script.path.to_lowercase().ends_with(".sql");
        let mut steps = is_sql.then(|| Self::read_sql(script)).flatten().unwrap_or_else(|| {
            let mut steps = Self::default();
            steps.add_unread(&script.text.replace('\r', ""), &[]);
            steps
        });
        for (at, step) in steps.all.iter().enumerate() {
            steps.keys.extend(step.keys().into_iter().map(|key| (key, at)));
        }
        steps.keys.sort_unstable();
        steps
    }

    fn read_sql(script: &Script) -> Option<Self> {
        // Less for a short script, or many would add up. Here it changes only the tables it makes.
        let bytes = script.text.len();
        work::start(work::for_script(bytes).min(work::for_bytes(2 * bytes + 1000)));
        let mut steps = Self::default();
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
            work::check().ok()?;
        }
        // A table that is set aside and made anew keeps the references to it.
        let made = std::mem::take(&mut steps.made);
        steps.all.retain(|step| {
            !matches!(&step.effect, TableEffect::Repoint(Renaming::Table { from, .. })
                if made.contains_key(&from.to_lowercase()))
        });
        Some(steps)
    }

    fn add_unread(&mut self, text: &str, ends_of_head: &[&str]) {
        let text = text.to_lowercase();
        let end = ends_of_head.iter().filter_map(|end| text.find(end)).min().unwrap_or(text.len());
        let head = text[..end].to_owned();
        let quote = if text.len() > MAX_QUOTED_BYTES { lasting_hash(&text) } else { text };
        self.push(None, TableEffect::Unread { head, quote });
    }

    fn push(&mut self, table: Option<&str>, effect: TableEffect) {
        let table = table.map(str::to_lowercase);
        if let Some(name) = &table {
            let made = match (&effect, self.made.remove(name)) {
                (TableEffect::Make(made), _) => Some((**made).clone()),
                (TableEffect::Alter(changes, _), Some(mut made)) => {
                    made.catch_up(changes).ok().map(|()| made)
                }
                _ => None,
            };
            self.made.extend(made.map(|made| (name.clone(), made)));
        }
        self.all.push(ScriptStep { table, effect });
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
        let made = self.made.remove(&from.to_lowercase());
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
}

impl ScriptStep {
    fn keys(&self) -> Vec<u64> {
        match (&self.table, &self.effect) {
            (_, TableEffect::Repoint(renaming)) => vec![Key::Mention.of(renaming.target())],
            (_, TableEffect::AlterIndex(index, _)) => {
                let starts = index.match_indices('_').map(|(at, _)| &index[..at]);
                starts.map(|it| Key::IndexStart.of(it)).chain([Key::Mention.of(index)]).collect()
            }
            (_, TableEffect::Unread { head, .. }) => {
                let words: HashSet<_> = head.split(|c| !is_in_word(c)).chain([""]).collect();
                words.into_iter().map(|word| Key::Word.of(word)).collect()
            }
            (table, _) => table.iter().map(|table| Key::Table.of(table)).collect(),
        }
    }
}

/// FNV-1a. It ends up stored, and the standard library's may change with its version.
fn lasting_hash(text: &str) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}
