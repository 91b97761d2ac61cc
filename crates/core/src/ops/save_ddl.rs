//! Saves the tables that some SQL makes or alters.

use workflow_base::wording::quote;
use workflow_outline::{SkipReason, SkippedStatement};

use crate::caller::Caller;
use crate::context::{
    DdlEffect, Sources, Tables, checked, sources_with_scripts, warn_if_kept_back,
};
use crate::db::{Outcome, Store};
use crate::model::{Action, At, Body, Cause, Error, Item, Result, StoredSchema};
use crate::rules::open_workflow;

const LISTED_KINDS: usize = 8;

/// What gives away a schema in a framework's own language, and where that framework has its SQL.
const NOT_SQL: [(&[&str], &str); 5] = [
    (&["create_table", "ActiveRecord::", "add_column "], "Rails: send db/structure.sql"),
    (
        &["model ", "datasource ", "generator "],
        "Prisma: send each migration.sql in prisma/migrations",
    ),
    (&["migrations."], "Django: send what manage.py sqlmigrate prints"),
    (&["op."], "Alembic: send what alembic upgrade head --sql prints"),
    (&["Schema::"], "Laravel: send the file that artisan schema:dump writes"),
];

/// Saves the tables that `ddl` makes or alters, and removes those that it drops.
pub fn save_ddl(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    ddl: &str,
) -> Result<Outcome<DdlEffect>> {
    let sources = sources_with_scripts(store, caller, workflow);
    store.write(caller, Action::SaveContext, |writer| {
        let workflow = open_workflow(writer, caller, workflow)?;
        let sources = sources.map_or_else(|| Sources::of(writer.rows(), caller, &workflow), Ok)?;
        let owner = workflow.context_owner();
        let mut known = Tables::of(writer.rows(), owner, &sources)?;
        let read = known.read(ddl)?;
        let warnings = describe(&read.skipped);
        if read.tables.is_empty() && read.dropped.is_empty() {
            let reason = why_no_tables(ddl, &warnings);
            return Err(Error::invalid(reason.trim_end()).because(Cause::NoTables).at("ddl"));
        }
        for (item, _) in read.dropped.iter().filter_map(|name| known.named(name)) {
            writer.delete(item)?;
        }
        let made = Tables::parse(ddl, &[])?.tables;
        for (name, schema) in read.tables.iter().cloned() {
            let (before, current) = known.named(&name).map(|it| (&it.0, &it.1)).unzip();
            let old = current.map_or_else(StoredSchema::default, |it| it.stored.clone());
            let is_made = made.iter().any(|(other, _)| other.eq_ignore_ascii_case(&name));
            let mut table =
                if is_made { old.replaced_by_sql(schema) } else { old.changed_by_sql(schema) };
            // Altering a stale table does not vouch for the rest of it.
            if is_made || current.is_none_or(|current| !current.stale) {
                sources.stamp_table(&name, &mut table);
            }
            let (name, body) = checked(&name, &Body::Table(table)).at("ddl")?;
            let item = Item::over(before, owner, name, body);
            warn_if_kept_back(writer, &workflow, before, &item)?;
            writer.put(before, &item)?;
        }
        warnings.into_iter().for_each(|warning| writer.warn(warning));
        Ok(read.into())
    })
}

fn why_no_tables(ddl: &str, warnings: &[String]) -> String {
    let starts_line = |sign: &&str| ddl.lines().any(|line| line.trim_start().starts_with(sign));
    let is_sql = ddl.contains("CREATE TABLE") || ddl.contains("create table");
    match NOT_SQL.iter().find(|(signs, _)| !is_sql && signs.iter().any(starts_line)) {
        Some((_, advice)) => format!("is not SQL. It looks like {advice}."),
        None => format!(
            "makes or alters no table. Send CREATE TABLE or ALTER TABLE statements. {}",
            warnings[..warnings.len().min(3)].join(" ")
        ),
    }
}

/// A dump is full of statements that are harmless to pass over, so those share one warning.
fn describe(skipped: &[SkippedStatement]) -> Vec<String> {
    let (mut warnings, mut harmless) = (Vec::new(), Vec::<(&str, usize, usize)>::new());
    for SkippedStatement { line, statement, reason, .. } in skipped {
        let why = match reason {
            SkipReason::Unparsed => {
                "it could not be parsed, or only running it would show its effect"
            }
            SkipReason::ColumnsFromQuery => "its columns come from a query. List them",
            SkipReason::UnknownTable => "its table is not known. Send the CREATE TABLE first",
            SkipReason::UnknownPart => "the column, index or constraint that it names is not known",
            SkipReason::AlreadyExists => "what it makes is there already",
            SkipReason::UnfamiliarSchema => {
                "it does not fit the saved schema. Send the whole CREATE TABLE"
            }
            SkipReason::NotAboutShape | SkipReason::Rollback | SkipReason::Absent => {
                match harmless.iter_mut().find(|(other, ..)| other == statement) {
                    Some((.., count)) => *count += 1,
                    None => harmless.push((statement, *line, 1)),
                }
                continue;
            }
        };
        warnings.push(format!("Skipped line {line}, {}: {why}.", quote(statement)));
    }
    if !harmless.is_empty() {
        let total: usize = harmless.iter().map(|(.., count)| count).sum();
        let kinds =
            harmless.iter().take(LISTED_KINDS).map(|(statement, line, count)| match count {
                1 => format!("{} (line {line})", quote(statement)),
                _ => format!("{} ×{count} (from line {line})", quote(statement)),
            });
        warnings.push(format!(
            "Skipped {total} that shape no table, or take a migration back: {}{}.",
            kinds.collect::<Vec<_>>().join(", "),
            if harmless.len() > LISTED_KINDS { ", and others" } else { "" }
        ));
    }
    warnings
}
