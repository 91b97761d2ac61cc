//! The tables and columns of a script, for the outline of its file. It holds no values.

use std::collections::{HashMap, HashSet};

use super::catalog::Catalog;
use super::change::{Statement, TableChange};
use super::column::Definition;
use super::limits::{DdlLimit, MAX_RESULT_BYTES, work};
use super::rows::{SchemaRow, TYPE};
use super::script::is_among;
use super::table::Table;
use super::{SkipReason, statement, statements_of};

/// The words that may follow the first in a type. Any other could be a stray value.
const TYPE_WORDS: &str = "precision varying unsigned signed zerofill with without local time zone";

#[derive(Default)]
pub(crate) struct Overview {
    pub tables: Vec<TableOverview>,
    /// Those that neither make a table nor change its columns.
    pub other_statements: usize,
    /// Why tables or columns may be missing.
    pub gap: Option<String>,
}

pub(crate) struct TableOverview {
    pub name: String,
    /// It was made elsewhere, and these are the columns that the script adds.
    pub is_altered: bool,
    pub columns: Vec<String>,
}

pub(crate) fn overview(text: &str) -> Overview {
    work::start(work::for_script(text.len()));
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
        let line = piece.line;
        let fits = work::check().and(DdlLimit::Size.check(catalog.bytes(), MAX_RESULT_BYTES));
        if let Err(SkipReason::OverLimit(limit)) = fits {
            overview.gap = Some(format!("stopped at line {line}, as {}", limit.text()));
            break;
        }
        overview.gap = overview.gap.or_else(|| match shown {
            Err(SkipReason::Unparsed) => Some(format!("unread statement at line {line}")),
            Err(SkipReason::OverLimit(limit)) => {
                Some(format!("unread statement at line {line}, as {}", limit.text()))
            }
            _ => None,
        });
    }
    // Most columns are of a few types.
    let mut types = HashMap::new();
    for Table { name, columns, .. } in catalog.finish().0 {
        let shown = |column: &SchemaRow| {
            let written = column.text(TYPE);
            let short = types.entry(written.to_owned()).or_insert_with(|| short_type(written));
            format!("{} {short}", column.name).trim_end().to_owned()
        };
        let columns = columns.iter().map(shown).collect();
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
fn short_type(written: &str) -> String {
    let data_type = Definition::of_text(written).unwrap_or_default().data_type;
    let end = data_type.find([' ', '(', '\'']).unwrap_or(data_type.len());
    let (base, mut rest) = data_type.split_at(end);
    let mut text = base.to_owned();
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
    text
}
