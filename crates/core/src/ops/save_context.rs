//! Saves a file summary, a table's schema or a standard.

use serde_json::{Map, Value};

use crate::caller::Caller;
use crate::context::{
    Sources, checked_item, path_to_save, sources_with_scripts, warn_if_kept_back,
};
use crate::db::{Outcome, Store};
use crate::model::{
    Action, Body, FileSummary, Item, Result, Standard, StoredSchema, StoredSummary, Warning,
};
use crate::rules::open_workflow;

/// Replaces the summary of a path. What it leaves empty is filled from the file's outline.
/// Returns the path as stored.
pub fn save_file_summary(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    path: &str,
    summary: &FileSummary,
) -> Result<Outcome<String>> {
    save_item(store, caller, workflow, path, &Body::File(StoredSummary::of(summary.clone())))
}

/// Replaces a table's schema, which is kept as given. Returns the table's name.
pub fn save_schema(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    table: &str,
    schema: &Map<String, Value>,
) -> Result<Outcome<String>> {
    let mut stored = StoredSchema::from(schema.clone());
    if let Some(sources) = sources_with_scripts(store, caller, workflow) {
        sources.stamp_table(table.trim(), &mut stored);
    }
    save_item(store, caller, workflow, table, &Body::Table(stored))
}

/// Replaces the standard of that name. Returns the name.
pub fn save_standard(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    name: &str,
    standard: &Standard,
) -> Result<Outcome<String>> {
    save_item(store, caller, workflow, name, &Body::Standard(standard.clone()))
}

fn save_item(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    name: &str,
    body: &Body,
) -> Result<Outcome<String>> {
    let (name, body) = checked_item(name, body)?;
    store.write(caller, Action::SaveContext, |writer| {
        let workflow = open_workflow(writer, caller, workflow)?;
        let sources = Sources::of(writer.rows(), caller, &workflow)?;
        let sources = sources.in_worktree_of([name.as_str()]);
        let (name, body) = match body {
            Body::File(written) => {
                let path = path_to_save(writer, &workflow, &sources, &name)?;
                let stored = sources.summarise(&path, written.summary);
                (path, Body::File(stored))
            }
            body => (name, body),
        };
        let owner = workflow.context_owner();
        let before = writer.context_item(owner, body.kind(), &name)?;
        let item = Item::over(before.as_ref(), owner, name, body);
        warn_if_kept_back(writer, &workflow, before.as_ref(), &item)?;
        writer.put(before.as_ref(), &item)?;
        if let Body::Standard(standard) = &item.body {
            let idle = standard.idle_scopes(writer.rows(), &workflow, &sources.files)?;
            if !idle.is_empty() {
                writer.warn(Warning::IdleScopes { scopes: idle });
            }
        }
        Ok(item.name)
    })
}
