//! Tables from SQL dumps and migrations. A script is split into statements, each is read as
//! changes to one table, and the changes are made to schemas held as JSON.

mod alter;
mod catalog;
mod change;
mod clauses;
mod column;
mod dialect;
mod keys;
mod order;
mod output;
mod overview;
mod rows;
mod script;
mod statement;
mod steps;
mod table;
mod tokens;
mod trace;

use workflow_base::text::with_unix_newlines;

use catalog::Catalog;
use dialect::Dialect;
pub use order::is_script;
pub use output::{Ddl, Schema, SkipReason, SkippedStatement};
pub(crate) use overview::overview;
use script::RawStatement;
pub use trace::{Script, Scripts, TableMatch, TableTrace};

type Result<T> = std::result::Result<T, SkipReason>;

/// Reads a MySQL, PostgreSQL or SQLite script, which may alter the tables `saved` earlier. Each
/// statement takes effect whole or is skipped.
pub fn read_ddl(text: &str, saved: &[(String, Schema)]) -> Ddl {
    let (pieces, dialect) = statements_of(text);
    let mut catalog = Catalog::new(saved);
    let mut ddl = Ddl::default();
    for piece in pieces {
        if let Err(reason) = statement::read(&piece, dialect).and_then(|read| catalog.apply(read)) {
            catalog.spare(statement::tables_meant(&piece, dialect, reason));
            ddl.skipped.push(SkippedStatement::new(piece.line, piece.opening(), reason));
        }
    }
    (ddl.tables, ddl.dropped) = catalog.finish();
    ddl
}

fn statements_of(text: &str) -> (Vec<RawStatement>, Dialect) {
    let text = with_unix_newlines(text.trim_start_matches('\u{feff}'));
    let text = script::without_markdown(&text);
    let dialect = Dialect::of(&text);
    (script::with_blocks_opened(script::split(&text, dialect)), dialect)
}
