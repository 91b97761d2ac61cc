//! What a statement asks for, in terms that all dialects share.

use std::sync::Arc;

use super::column::Definition;

pub(super) enum Statement {
    Create {
        table: String,
        like: Option<String>,
        if_absent: bool,
        changes: Vec<TableChange>,
    },
    Alter {
        table: String,
        changes: Vec<TableChange>,
    },
    Rename(Vec<(String, String)>),
    Drop(Vec<String>),
    /// One that says `IF EXISTS`, for which a missing table or index is no fault.
    Optional(Box<Statement>),
    /// One whose script allows for its having been run before.
    Repeatable(Box<Statement>),
    /// PostgreSQL and SQLite name an index without its table, but perhaps with its schema.
    AlterIndexes(Vec<(String, TableChange)>),
}

impl Statement {
    /// Without its conditions.
    pub fn plain(&self) -> &Self {
        match self {
            Self::Optional(inner) | Self::Repeatable(inner) => inner.plain(),
            _ => self,
        }
    }

    pub(crate) fn optional_if(self, if_exists: bool) -> Self {
        if if_exists { Self::Optional(Box::new(self)) } else { self }
    }
}

#[derive(Clone)]
pub(super) enum TableChange {
    AddColumn {
        column: ColumnSpec,
        if_absent: bool,
    },
    /// MySQL's `MODIFY` and `CHANGE`.
    ReplaceColumn {
        name: String,
        column: ColumnSpec,
    },
    AlterColumn {
        name: String,
        edit: ColumnEdit,
    },
    RenameColumn {
        from: String,
        to: String,
    },
    DropColumn {
        name: String,
        if_exists: bool,
        narrows_indexes: bool,
    },
    AddIndex(IndexSpec),
    AddRelation(Relation),
    AddCheck {
        name: Option<String>,
        rule: String,
    },
    RenameConstraint {
        from: String,
        to: String,
    },
    /// Or an index.
    DropConstraint {
        name: String,
        if_exists: bool,
    },
    DropPrimaryKey,
    DescribeColumn {
        name: String,
        text: String,
    },
    /// A text about the whole table, such as its `description`. An empty one removes it.
    Note {
        heading: &'static str,
        text: String,
    },
    RenameTable(String),
}

#[derive(Clone)]
pub(super) enum ColumnEdit {
    Type(String),
    Default(String),
    Add(String),
    /// The constraints that start so.
    Remove(&'static str),
}

#[derive(Clone)]
pub(super) struct ColumnSpec {
    pub name: String,
    pub definition: Definition,
    /// Columns that are added together share one comment.
    pub description: Option<Arc<str>>,
    pub position: Option<Position>,
}

#[derive(Clone)]
pub(super) enum Position {
    First,
    After(String),
}

#[derive(Clone, Default)]
pub(super) struct IndexSpec {
    pub name: Option<String>,
    pub columns: Vec<String>,
    pub is_primary: bool,
    pub is_unique: bool,
    /// Any but the usual B-tree: `fulltext`, `gin`.
    pub method: Option<String>,
    pub condition: Option<String>,
}

#[derive(Clone)]
pub(super) struct Relation {
    pub constraint: Option<String>,
    pub columns: Vec<String>,
    /// `users(id) on delete cascade`
    pub references: String,
}
