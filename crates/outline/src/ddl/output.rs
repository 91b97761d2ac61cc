//! What reading a script gives.

use serde::Serialize;
use serde_json::{Map, Value};

use super::DdlLimit;

pub type Schema = Map<String, Value>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ddl {
    /// Those that it makes or changes.
    pub tables: Vec<(String, Schema)>,
    /// Known tables that it drops or renames.
    pub dropped: Vec<String>,
    pub skipped: Vec<SkippedStatement>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct SkippedStatement {
    pub line: usize,
    /// Its first words, without literal values.
    pub statement: String,
    pub reason: SkipReason,
    /// Any dump or migration is expected to hold such statements.
    pub is_harmless: bool,
}

impl SkippedStatement {
    pub(super) fn new(line: usize, statement: String, reason: SkipReason) -> Self {
        use SkipReason::{Absent, NotAboutShape, Rollback};
        let is_harmless = matches!(reason, NotAboutShape | Rollback | Absent);
        Self { line, statement, reason, is_harmless }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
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
    OverLimit(DdlLimit),
}
