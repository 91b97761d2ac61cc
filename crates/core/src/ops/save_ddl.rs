//! Saves the tables that some SQL makes or alters.

use workflow_outline::SkippedStatement;

use crate::caller::Caller;
use crate::context::{
    DdlEffect, Sources, Tables, checked_item, sources_with_scripts, warn_if_kept_back,
};
use crate::db::{Outcome, Store};
use crate::model::{
    Action, At, Body, Error, Framework, Invalid, Item, Result, StoredSchema, Warning,
};
use crate::rules::open_workflow;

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
    let sources = sources_with_scripts(store, caller, workflow);
    store.write(caller, Action::SaveContext, |writer| {
        let workflow = open_workflow(writer, caller, workflow)?;
        let sources = sources.map_or_else(|| Sources::of(writer.rows(), caller, &workflow), Ok)?;
        let owner = workflow.context_owner();
        let mut known = Tables::of(writer.rows(), owner, &sources)?;
        let read = known.read(ddl)?;
        let warnings = describe(&read.skipped);
        if read.tables.is_empty() && read.dropped.is_empty() {
            return Err(no_tables(ddl, warnings).at("ddl"));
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
            let (name, body) = checked_item(&name, &Body::Table(table)).at("ddl")?;
            let item = Item::over(before, owner, name, body);
            warn_if_kept_back(writer, &workflow, before, &item)?;
            writer.put(before, &item)?;
        }
        warnings.into_iter().for_each(|warning| writer.warn(warning));
        Ok(read.into())
    })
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
