//! The least that a durable write can cost: one small insert, committed with the store's
//! settings. `npm run bench` compares the sidecar's writes with it.
//!
//! Run as `bare_commit FILE`. Each line of input is a number of commits to make, and is answered
//! with a line of their times in nanoseconds, so the caller can do its own work in between.

use std::error::Error;
use std::io::stdin;
use std::time::Instant;

use rusqlite::Connection;

/// SQLite reuses its log after 1,000 pages. Until then each commit grows the file, which makes
/// the sync slower and would flatter whatever is compared with it.
const COMMITS_TO_WRAP_THE_LOG: usize = 1_200;

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).ok_or("Usage: bare_commit FILE")?;
    let connection = Connection::open(file)?;
    connection.execute_batch(
        "PRAGMA page_size = 2048;
         PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, text TEXT NOT NULL);",
    )?;
    for _ in 0..COMMITS_TO_WRAP_THE_LOG {
        commit(&connection)?;
    }

    for line in stdin().lines() {
        let count: usize = line?.trim().parse()?;
        let mut times = Vec::with_capacity(count);
        for _ in 0..count {
            let started = Instant::now();
            commit(&connection)?;
            times.push(started.elapsed().as_nanos());
        }
        println!("{times:?}");
    }
    Ok(())
}

fn commit(connection: &Connection) -> rusqlite::Result<()> {
    for statement in ["BEGIN IMMEDIATE", "INSERT INTO notes (text) VALUES ('A note')", "COMMIT"] {
        connection.prepare_cached(statement)?.execute([])?;
    }
    Ok(())
}
