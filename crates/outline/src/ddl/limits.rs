//! What keeps the cost of a script in proportion to its length.

use serde::Serialize;

use super::{Result, SkipReason};

/// PostgreSQL allows 1,600 and MySQL 4,096.
pub(super) const MAX_COLUMNS: usize = 4096;
/// A name is copied to each place that refers to it.
pub(super) const MAX_NAME_BYTES: usize = 1000;
/// Its tokens take a hundred times as much.
pub(super) const MAX_STATEMENT_BYTES: usize = 512 * 1024;
pub(super) const MAX_TABLES: usize = 5000;
pub(super) const MAX_RESULT_BYTES: usize = 4 * 1024 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum DdlLimit {
    Columns,
    Name,
    Statement,
    Tables,
    Size,
    Work,
}

impl DdlLimit {
    pub fn text(self) -> &'static str {
        match self {
            Self::Columns => "a table can have at most 4,096 columns",
            Self::Name => "a name can have at most 1,000 bytes",
            Self::Statement => "a statement can have at most 512 KiB",
            Self::Tables => "a script can make or change at most 5,000 tables",
            Self::Size => "a script can give at most 4 MiB of tables and warnings",
            Self::Work => "a script can take at most 200 steps a byte to read, or 100 million",
        }
    }

    pub(super) fn check(self, count: usize, most: usize) -> Result<()> {
        if count <= most { Ok(()) } else { Err(SkipReason::OverLimit(self)) }
    }
}

/// The steps left to the reading that this thread is busy with. Whatever goes over text or rows,
/// and may do so again and again, spends some: about one for each nanosecond. They are counted
/// and not timed, so that a script gives the same result on every machine.
pub(super) mod work {
    use std::cell::Cell;

    use super::{DdlLimit, Result};

    const PER_BYTE: usize = 200;
    /// A short script may change large tables.
    const AT_LEAST: usize = 100_000_000;

    thread_local!(static LEFT: Cell<usize> = const { Cell::new(0) });

    pub fn for_bytes(bytes: usize) -> usize {
        bytes.saturating_mul(PER_BYTE)
    }

    pub fn for_script(bytes: usize) -> usize {
        for_bytes(bytes).max(AT_LEAST)
    }

    pub fn start(steps: usize) {
        LEFT.set(steps);
    }

    pub fn spend(steps: usize) {
        LEFT.set(left().saturating_sub(steps));
    }

    pub fn left() -> usize {
        LEFT.get()
    }

    pub fn check() -> Result<()> {
        DdlLimit::Work.check(1, left())
    }
}
