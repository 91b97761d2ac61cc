//! Saves the tables that some SQL makes or alters.

use std::collections::HashSet;

use uuid::Uuid;
use workflow_outline::{SkipReason, SkippedStatement};

use super::change_tasks::{changed_meanwhile, is_changed_meanwhile};
use crate::caller::Caller;
use crate::context::{DdlEffect, Sources, Tables, checked_item, warn_if_kept_back};
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{
    Action, At, Body, Error, Framework, Invalid, Item, Kind, Result, StoredSchema, TooLarge,
    Warning, Workflow,
};
use crate::project::Disk;
use crate::rules::{open_workflow, workflow_to_change};

/// What gives away a schema in a framework's own language.
const NOT_SQL: [(&[&str], Framework); 5] = [
    (&["create_table", "ActiveRecord::", "add_column "], Framework::Rails),
    (&["model ", "datasource ", "generator "], Framework::Prisma),
    (&["migrations."], Framework::Django),
    (&["op."], Framework::Alembic),
    (&["Schema::"], Framework::Laravel),
];

/// Saves the tables that `ddl` makes or alters, and removes those that it drops.
pub fn save_ddl(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    ddl: &str,
) -> Result<Outcome<DdlEffect>> {
    let disk = Disk::beside(store);
    loop {
        let (draft, effect) = store.read(|rows| gather(rows, &disk, caller, workflow, ddl))?;
        let outcome = store.write(caller, Action::SaveContext, |writer| {
            let workflow = open_workflow(writer, caller, workflow)?;
            draft.save(writer, &workflow)
        });
        // The SQL is then read again, for the tables as they have become.
        if !outcome.as_ref().is_err_and(is_changed_meanwhile) {
            return Ok(outcome?.map(|()| effect));
        }
    }
}

/// What some DDL does to the tables that were read.
struct Draft {
    owner: Uuid,
    /// Each table's name, and its item before and after.
    tables: Vec<(String, Option<Item>, Option<Item>)>,
    warnings: Vec<Warning>,
}

fn gather(
    rows: Rows,
    disk: &Disk,
    caller: &Caller,
    named: Option<&str>,
    ddl: &str,
) -> Result<(Draft, DdlEffect)> {
    let workflow = workflow_to_change(rows, caller, named)?;
    let (sources, owner) = (Sources::of(rows, disk, caller, &workflow)?, workflow.context_owner());
    let mut known = Tables::of(rows, owner, &sources)?;
    let read = known.read(ddl)?;
    let warnings = describe(&read.skipped);
    if read.tables.is_empty() && read.dropped.is_empty() {
        for skipped in &read.skipped {
            if let SkipReason::OverLimit(limit) = skipped.reason {
                return Err(TooLarge::DdlOverLimit { limit }).at("ddl");
            }
        }
        return Err(no_tables(ddl, warnings).at("ddl"));
    }
    let dropped = read.dropped.iter().filter_map(|name| known.named(name));
    let mut tables: Vec<_> =
        dropped.map(|(item, _)| (item.name.clone(), Some(item.clone()), None)).collect();
    let made = Tables::parse(ddl, &[])?.tables.into_iter();
    let made: HashSet<String> = made.map(|(name, _)| name.to_ascii_lowercase()).collect();
    for (name, schema) in read.tables.iter().cloned() {
        let (before, current) = known.named(&name).map(|it| (&it.0, &it.1)).unzip();
        let old = current.map_or_else(StoredSchema::default, |it| it.stored.clone());
        let is_made = made.contains(&name.to_ascii_lowercase());
        let mut table =
            if is_made { old.replaced_by_sql(schema) } else { old.changed_by_sql(schema) };
        // Altering a stale table does not vouch for the rest of it.
        if is_made || current.is_none_or(|current| !current.stale) {
            sources.stamp_table(&name, &mut table);
        }
        let (name, body) = checked_item(&name, &Body::Table(table)).at("ddl")?;
        let item = Item::over(before, owner, name, body);
        tables.push((before.unwrap_or(&item).name.clone(), before.cloned(), Some(item)));
    }
    Ok((Draft { owner, tables, warnings }, read.into()))
}

impl Draft {
    fn save(self, writer: &mut Writer, workflow: &Workflow) -> Result<()> {
        for (name, before, _) in &self.tables {
            if workflow.context_owner() != self.owner
                || writer.context_item(self.owner, Kind::Table, name)? != *before
            {
                return Err(changed_meanwhile(name));
            }
        }
        for (_, before, after) in &self.tables {
            if let Some(after) = after {
                warn_if_kept_back(writer, workflow, before.as_ref(), after)?;
            }
            writer.replace(before.as_ref(), after.as_ref())?;
        }
        self.warnings.into_iter().for_each(|warning| writer.warn(warning));
        Ok(())
    }
}

fn no_tables(ddl: &str, warnings: Vec<Warning>) -> Error {
    let starts_line = |sign: &&str| ddl.lines().any(|line| line.trim_start().starts_with(sign));
    let is_sql = ddl.contains("CREATE TABLE") || ddl.contains("create table");
    match NOT_SQL.iter().find(|(signs, _)| !is_sql && signs.iter().any(starts_line)) {
        Some((_, framework)) => Invalid::NotSql { framework: framework.clone() }.into(),
        None => warnings.into_iter().take(3).fold(Invalid::NoTables.into(), Error::followed_by),
    }
}

fn describe(skipped: &[SkippedStatement]) -> Vec<Warning> {
    let (harmless, others): (Vec<_>, Vec<_>) =
        skipped.iter().cloned().partition(|it| it.is_harmless);
    let others = others.into_iter().map(|skipped| Warning::StatementSkipped { skipped });
    others
        .chain((!harmless.is_empty()).then_some(Warning::HarmlessSkipped { skipped: harmless }))
        .collect()
}
