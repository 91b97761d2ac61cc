//! The tables and columns of a script, for the outline of its file. It holds no values.

use std::collections::HashSet;

use super::catalog::Catalog;
use super::change::{Statement, TableChange};
use super::column::Definition;
use super::rows::{SchemaRow, SchemaRows, TYPE};
use super::script::is_among;
use super::{SkipReason, statement, statements_of};

/// The words that may follow the first in a type. Any other could be a stray value.
const TYPE_WORDS: &str = "precision varying unsigned signed zerofill with without local time zone";

#[derive(Default)]
pub(crate) struct Overview {
    pub tables: Vec<TableOverview>,
    /// Those that neither make a table nor change its columns.
    pub other_statements: usize,
    pub first_unread_line: Option<usize>,
}

pub(crate) struct TableOverview {
    pub name: String,
    /// It was made elsewhere, and these are the columns that the script adds.
    pub is_altered: bool,
    pub columns: Vec<String>,
}

pub(crate) fn overview(text: &str) -> Overview {
    let (pieces, dialect) = statements_of(text);
    let (mut catalog, mut altered) = (Catalog::new(&[]), HashSet::new());
    let mut overview = Overview::default();
    for piece in pieces {
        let shown = statement::read(&piece, dialect).and_then(|read| {
            if let Statement::Alter { table, changes } = read.plain()
                && changes.iter().any(|change| matches!(change, TableChange::AddColumn { .. }))
                && catalog.assume(table)
            {
                altered.insert(table.clone());
            }
            let shows = shapes_columns(read.plain());
            catalog.apply(read).map(|()| shows)
        });
        overview.other_statements += usize::from(shown != Ok(true));
        if shown == Err(SkipReason::Unparsed) {
            overview.first_unread_line.get_or_insert(piece.line);
        }
    }
    for (name, schema) in catalog.finish().0 {
        let columns =
            SchemaRows::read(schema.get("columns")).rows.iter().map(name_and_type).collect();
        overview.tables.push(TableOverview { is_altered: altered.contains(&name), name, columns });
    }
    overview
}

fn shapes_columns(statement: &Statement) -> bool {
    use TableChange::{AddColumn, DropColumn, RenameColumn, ReplaceColumn};
    match statement {
        Statement::Alter { changes, .. } => changes.iter().any(|change| {
            matches!(
                change,
                AddColumn { .. } | DropColumn { .. } | RenameColumn { .. } | ReplaceColumn { .. }
            )
        }),
        other => matches!(other, Statement::Create { .. }),
    }
}

/// A type keeps its size, but not the members of an enum.
fn name_and_type(column: &SchemaRow) -> String {
    let data_type = Definition::of_text(column.text(TYPE)).unwrap_or_default().data_type;
    let end = data_type.find([' ', '(', '\'']).unwrap_or(data_type.len());
    let (base, mut rest) = data_type.split_at(end);
    let mut text = format!("{} {base}", column.name);
    while !rest.is_empty() {
        if let Some(inside) = rest.strip_prefix('(') {
            let size = inside
                .split_once(')')
                .filter(|(size, _)| size.chars().all(|c| c.is_ascii_digit() || ", ".contains(c)));
            let (size, after) = size.unwrap_or(("…", ""));
            text += &format!("({size})");
            rest = after;
        } else {
            let next = rest.trim_start();
            let (word, after) = next.split_at(next.find([' ', '(']).unwrap_or(next.len()));
            if word != "[]" && !is_among(word, TYPE_WORDS) {
                break;
            }
            text += &rest[..rest.len() - after.len()];
            rest = after;
        }
    }
    text.trim_end().to_owned()
}
