//! What the core asks of a crate that reads source code and SQL. It depends on none, and a store
//! without parsers keeps only what people and agents write.

use serde::Serialize;
use serde_json::{Map, Value};

use super::FileSummary;

pub type Schema = Map<String, Value>;

pub trait Parsers: Sync {
    /// Whether a file of this name can have declarations.
    fn can_outline(&self, path: &str) -> bool;

    /// Any other file gets a description alone.
    fn outline(&self, path: &str, content: &[u8]) -> FileSummary;

    /// `saved` holds the project's tables by name, for the statements that alter them.
    fn read_ddl(&self, ddl: &str, saved: &[(String, Schema)]) -> Ddl;

    /// Whether a file of this name can make or change tables.
    fn is_script(&self, path: &str) -> bool;

    fn read_scripts(&self, scripts: Vec<Script>) -> Box<dyn Migrations>;
}

pub struct Script {
    pub path: String,
    pub text: String,
}

/// What a project's scripts do to its tables.
pub trait Migrations {
    fn trace(&self, table: &str, saved: &Schema) -> TableTrace;
}

#[derive(Debug)]
pub struct TableTrace {
    /// A text that changes whenever what the scripts say of the table does. `None` if they say
    /// nothing.
    pub account: Option<String>,
    pub saved_is: TableMatch,
    /// The table as they leave it, with the saved notes. `None` if they drop it, disagree on it,
    /// or do something to it that cannot be read.
    pub latest: Option<Schema>,
    /// They leave it with other columns than the saved ones, or may do.
    pub is_contradicted: bool,
}

/// Which of the versions that the scripts give a table is the saved one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TableMatch {
    Latest,
    Earlier,
    None,
}

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Ddl {
    /// Those that it makes or changes.
    pub tables: Vec<(String, Schema)>,
    /// Known tables that it drops or renames.
    pub dropped: Vec<String>,
    pub skipped: Vec<SkippedStatement>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct SkippedStatement {
    pub line: usize,
    /// Its first words, without literal values.
    pub statement: String,
    pub reason: SkipReason,
    /// Any dump or migration is expected to hold such statements.
    pub is_harmless: bool,
}

impl SkippedStatement {
    pub fn new(line: usize, statement: String, reason: SkipReason) -> Self {
        use SkipReason::{Absent, NotAboutShape, Rollback};
        let is_harmless = matches!(reason, NotAboutShape | Rollback | Absent);
        Self { line, statement, reason, is_harmless }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SkipReason {
    /// Data, a setting, a view or the like.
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
