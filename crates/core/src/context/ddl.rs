//! Schemas from SQL.

use serde::Serialize;
use workflow_outline::{Ddl, SkippedStatement, read_ddl};

use super::sources::Sources;
use super::tables::CurrentTable;
use crate::db::Rows;
use crate::model::{At, Body, Item, Kind, Result, limits};

/// What some DDL does to a project's tables.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct DdlEffect {
    pub tables: Vec<String>,
    pub dropped: Vec<String>,
    pub skipped: Vec<SkippedStatement>,
}

impl From<Ddl> for DdlEffect {
    fn from(Ddl { tables, dropped, skipped }: Ddl) -> Self {
        Self { tables: tables.into_iter().map(|(name, _)| name).collect(), dropped, skipped }
    }
}

/// The tables that a project has saved, each with the version that DDL is to change.
pub(crate) struct Tables {
    all: Vec<(Item, CurrentTable)>,
}

impl Tables {
    pub(crate) fn of(rows: Rows, owner: uuid::Uuid, sources: &Sources) -> Result<Self> {
        let mut all = Vec::new();
        for name in rows.context_names(owner, Kind::Table)? {
            if let Some(item) = rows.context_item(owner, Kind::Table, &name)?
                && let Body::Table(stored) = &item.body
            {
                let current = sources.table(&name, stored.clone());
                all.push((item, current));
            }
        }
        Ok(Self { all })
    }

    /// SQL writes one name in any letter case.
    pub(crate) fn named(&self, name: &str) -> Option<&(Item, CurrentTable)> {
        let alike = || self.all.iter().find(|(item, _)| item.name.eq_ignore_ascii_case(name));
        self.all.iter().find(|(item, _)| item.name == name).or_else(alike)
    }

    /// DDL is written for the tables as they are shown. But it may be the very migration that
    /// they have followed, which fits them only as they were saved.
    pub(crate) fn read(&mut self, ddl: &str) -> Result<Ddl> {
        let problems = |read: &Ddl| read.skipped.iter().filter(|one| !one.is_harmless).count();
        let read = Self::parse(ddl, &self.all)?;
        if problems(&read) == 0 {
            return Ok(read);
        }
        let mut as_saved = self.all.clone();
        for (item, current) in &mut as_saved {
            if let Body::Table(stored) = &item.body
                && *stored != current.stored
            {
                *current = CurrentTable { stored: stored.clone(), stale: true };
            }
        }
        let again = Self::parse(ddl, &as_saved)?;
        if problems(&again) >= problems(&read) {
            return Ok(read);
        }
        self.all = as_saved;
        Ok(again)
    }

    pub(crate) fn parse(ddl: &str, tables: &[(Item, CurrentTable)]) -> Result<Ddl> {
        limits::check_ddl_size(ddl.len()).at("ddl")?;
        let saved = tables.iter().map(|(item, it)| (item.name.clone(), it.stored.schema.clone()));
        Ok(read_ddl(ddl, &saved.collect::<Vec<_>>()))
    }
}
