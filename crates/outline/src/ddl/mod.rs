//! Tables from SQL dumps and migrations. A script is split into statements, each is read as
//! changes to one table, and the changes are made to schemas held as JSON.

mod alter;
mod catalog;
mod change;
mod clauses;
mod column;
mod dialect;
mod keys;
mod limits;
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
pub use limits::DdlLimit;
use limits::{MAX_RESULT_BYTES, MAX_TABLES, work};
pub use order::is_script;
pub use output::{Ddl, Schema, SkipReason, SkippedStatement};
pub(crate) use overview::overview;
use script::RawStatement;
pub use trace::{Script, Scripts, TableMatch, TableTrace};

type Result<T> = std::result::Result<T, SkipReason>;

/// About what a skipped statement takes as JSON.
const SKIPPED_BYTES: usize = 100;

/// Reads a MySQL, PostgreSQL or SQLite script, which may alter the tables `saved` earlier. Each
/// statement takes effect whole or is skipped. A script that passes a limit on all of it changes
/// nothing, and the statement at which it did so is the only one listed.
pub fn read_ddl(text: &str, saved: &[(String, Schema)]) -> Ddl {
    let mut catalog = Catalog::new(saved);
    work::start(work::for_script(text.len()));
    let (pieces, dialect) = statements_of(text);
    let mut skipped = Vec::new();
    for (position, piece) in pieces.iter().enumerate() {
        let skip = |reason| SkippedStatement::new(piece.line, piece.opening(), reason);
        if let Err(reason) = statement::read(piece, dialect).and_then(|read| catalog.apply(read)) {
            catalog.spare(statement::tables_meant(piece, dialect, reason));
            skipped.push(skip(reason));
        }
        if position + 1 == pieces.len() {
            catalog.repoint_saved_tables();
        }
        let bytes = catalog.bytes() + skipped.len() * SKIPPED_BYTES;
        let fits = work::check()
            .and(DdlLimit::Size.check(bytes, MAX_RESULT_BYTES))
            .and(DdlLimit::Tables.check(catalog.count(), MAX_TABLES));
        if let Err(reason) = fits {
            return Ddl { skipped: vec![skip(reason)], ..Ddl::default() };
        }
    }
    let (tables, dropped) = catalog.finish();
    let tables = tables.into_iter().map(|table| (table.name.clone(), table.into_schema()));
    Ddl { tables: tables.collect(), dropped, skipped }
}

fn statements_of(text: &str) -> (Vec<RawStatement>, Dialect) {
    let text = with_unix_newlines(text.trim_start_matches('\u{feff}'));
    let text = script::without_markdown(&text);
    let dialect = Dialect::of(&text);
    (script::with_blocks_opened(script::split(&text, dialect)), dialect)
}
