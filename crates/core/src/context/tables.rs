//! Schemas from SQL, and saved ones held against a project's SQL files as they are now.

use std::collections::HashMap;

use serde::Serialize;
use workflow_base::text::decode;
use workflow_outline::{
    Ddl, Schema, Script, Scripts, SkippedStatement, TableMatch, TableTrace, is_script, read_ddl,
};

use super::sources::Sources;
use crate::db::Rows;
use crate::model::{At, Body, Counted, Item, Kind, Result, StoredSchema, limits, short_digest};

/// A saved table as it is to be shown.
#[derive(Clone)]
pub(crate) struct CurrentTable {
    pub stored: StoredSchema,
    /// The files contradict it, and cannot be followed.
    pub stale: bool,
}

impl CurrentTable {
    pub(crate) fn into_schema(self) -> Schema {
        self.stored.marked(self.stale)
    }
}

impl Sources {
    fn migrations(&self) -> Option<&Scripts> {
        let read = || {
            self.files.has_root().then_some(())?;
            let script = |path: String| {
                Some(Script { text: decode(&self.files.content(&path)?)?.into_owned(), path })
            };
            let paths = self.files.list_where("", is_script);
            Some(Scripts::read(paths.filter_map(script).collect()))
        };
        self.migrations.get_or_init(read).as_ref()
    }

    pub(crate) fn table(&self, name: &str, stored: StoredSchema) -> CurrentTable {
        let Some(migrations) = self.migrations() else {
            return CurrentTable { stored, stale: false };
        };
        let TableTrace { account, saved_is, latest, is_contradicted } =
            migrations.trace(name, &stored.schema);
        let origin = &stored.origin;
        let has_changed = account.as_deref().map(short_digest) != origin.files;
        let follows = saved_is == TableMatch::Earlier || (has_changed && origin.is_from_files);
        let is_gone = account.is_none() && origin.is_from_files;
        match latest.filter(|_| follows) {
            Some(latest) => CurrentTable { stored: stored.replaced_by_sql(latest), stale: false },
            None => CurrentTable { stale: has_changed && (is_contradicted || is_gone), stored },
        }
    }

    /// Notes what the files say of a table that is being saved, so that only what they say later
    /// can make it stale.
    pub(crate) fn stamp_table(&self, name: &str, stored: &mut StoredSchema) {
        if let Some(migrations) = self.migrations() {
            let trace = migrations.trace(name, &stored.schema);
            stored.origin.files = trace.account.as_deref().map(short_digest);
            stored.origin.is_from_files = trace.saved_is != TableMatch::None;
        }
    }
}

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
    by_lowercase: HashMap<String, Vec<usize>>,
}

impl Tables {
    pub(crate) fn of(rows: Rows, owner: uuid::Uuid, sources: &Sources) -> Result<Self> {
        let (mut all, mut by_lowercase) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for name in rows.context_names(owner, Kind::Table)? {
            if let Some(item) = rows.context_item(owner, Kind::Table, &name)?
                && let Body::Table(stored) = &item.body
            {
                let current = sources.table(&name, stored.clone());
                by_lowercase.entry(name.to_ascii_lowercase()).or_default().push(all.len());
                all.push((item, current));
            }
        }
        Ok(Self { all, by_lowercase })
    }

    /// SQL writes one name in any letter case.
    pub(crate) fn named(&self, name: &str) -> Option<&(Item, CurrentTable)> {
        let alike = self.by_lowercase.get(&name.to_ascii_lowercase())?.iter();
        alike.map(|at| &self.all[*at]).min_by_key(|(item, _)| item.name != name)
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
        limits::check(Counted::DdlBytes, ddl.len()).at("ddl")?;
        let saved = tables.iter().map(|(item, it)| (item.name.clone(), it.stored.schema.clone()));
        Ok(read_ddl(ddl, &saved.collect::<Vec<_>>()))
    }
}
