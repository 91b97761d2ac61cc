//! Tables from SQL dumps and migrations. A script is split into statements, each is read as
//! changes to one table, and the changes are made to schemas held as JSON.

mod alter;
mod catalog;
mod change;
mod clauses;
mod column;
mod dialect;
mod keys;
mod rows;
mod script;
mod statement;
mod table;
mod tokens;

use std::fmt;

use serde_json::{Map, Value};

use crate::text::with_unix_newlines;
use catalog::Catalog;
use dialect::Dialect;

type Schema = Map<String, Value>;
type Result<T> = std::result::Result<T, SkipReason>;

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Ddl {
    /// Those made or changed, in the order in which the script first touches them.
    pub tables: Vec<(String, Map<String, Value>)>,
    /// Known tables that the script drops or renames away.
    pub dropped: Vec<String>,
    pub skipped: Vec<Skipped>,
}

/// A statement that had no effect.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Counted from 1.
    pub line: usize,
    /// Its first few words, without literal values.
    pub statement: String,
    pub reason: SkipReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkipReason {
    NotAboutShape,
    /// It is in the "down" half of a migration.
    Rollback,
    /// It says `IF EXISTS` of something unknown.
    Absent,
    Unparsed,
    /// `CREATE TABLE … AS SELECT`.
    ColumnsFromQuery,
    UnknownTable,
    /// A column, index or constraint that the table does not have.
    UnknownPart,
    AlreadyExists,
    /// The saved schema is written so that the change would lose or contradict some of it.
    UnfamiliarSchema,
}

impl SkipReason {
    /// False for what any dump or migration is expected to hold, such as data and grants.
    pub fn is_problem(self) -> bool {
        !matches!(self, Self::NotAboutShape | Self::Rollback | Self::Absent)
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotAboutShape => "not about a table's shape",
            Self::Rollback => "undoes the migration",
            Self::Absent => "says IF EXISTS of something unknown",
            Self::Unparsed => "could not be parsed",
            Self::ColumnsFromQuery => "takes its columns from a query",
            Self::UnknownTable => "names an unknown table",
            Self::UnknownPart => "names an unknown column, index or constraint",
            Self::AlreadyExists => "the name is taken",
            Self::UnfamiliarSchema => "does not fit the way the saved schema is written",
        })
    }
}

/// Reads a MySQL, PostgreSQL or SQLite script. `known` gives a table saved earlier, for the script
/// to alter. Each statement takes effect whole or is skipped.
pub fn read_ddl(text: &str, known: &dyn Fn(&str) -> Option<Map<String, Value>>) -> Ddl {
    let text = with_unix_newlines(text.trim_start_matches('\u{feff}'));
    let text = script::without_markdown(&text);
    let dialect = Dialect::of(&text);
    let mut catalog = Catalog::new(known);
    let mut skipped = Vec::new();
    for piece in script::split(&text, dialect) {
        if let Err(reason) = statement::read(&piece, dialect).and_then(|read| catalog.apply(read)) {
            skipped.push(Skipped { line: piece.line, statement: piece.opening(), reason });
        }
    }
    let (tables, dropped) = catalog.finish();
    Ddl { tables, dropped, skipped }
}
