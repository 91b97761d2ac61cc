//! Overwrites whatever the store's file holds beside its rows. SQLite leaves old text in free
//! pages and between the rows of others, and zeroing it as it goes would slow every write.
//!
//! `VACUUM` cannot be part of a transaction, and shortens the file, which other processes would
//! take for damage.

use rusqlite::params;

use super::migrations::table_names;
use super::store::Rows;
use crate::db::first_column;
use crate::model::Result;

/// To be run around the transaction. Only with foreign keys off does SQLite empty a table by
/// wiping its pages whole. The copy of a table may not fit in memory.
pub(crate) const BEFORE: &str =
    "PRAGMA secure_delete = ON; PRAGMA foreign_keys = OFF; PRAGMA temp_store = FILE;";

pub(crate) const AFTER: &str =
    "PRAGMA secure_delete = OFF; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;";

const FILLER_BYTES: i64 = 256 * 1024;

/// The old text is gone once the log has been emptied into the file.
pub(crate) fn rewrite(rows: Rows) -> Result<()> {
    zero_free_pages(rows)?;
    table_names(rows.connection)?.iter().try_for_each(|table| {
        Ok(rows.connection.execute_batch(&format!(
            "CREATE TEMP TABLE kept AS SELECT * FROM main.\"{table}\" NOT INDEXED;
             DELETE FROM main.\"{table}\";
             INSERT INTO main.\"{table}\" SELECT * FROM kept;
             DROP TABLE kept;"
        ))?)
    })
}

/// A page is zeroed as it is freed, so those that are free already are first taken again.
fn zero_free_pages(rows: Rows) -> Result<()> {
    let sql = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size";
    for number in 0.. {
        let free: i64 = rows.one(sql, [], first_column)?;
        if free == 0 {
            break;
        }
        let filler = params![number, free.min(FILLER_BYTES)];
        rows.execute("INSERT INTO meta VALUES ('filler ' || ?1, zeroblob(?2))", filler)?;
    }
    rows.execute("DELETE FROM meta WHERE name LIKE 'filler %'", [])
}
