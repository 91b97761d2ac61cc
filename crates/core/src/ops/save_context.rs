//! Saves a file summary, a table's schema or a standard.

use serde_json::{Map, Value};

use crate::caller::Caller;
use crate::context::{Sources, checked_item, path_to_save, warn_if_kept_back};
use crate::db::{Outcome, Rows, Store};
use crate::model::{Action, Body, FileSummary, Item, Result, Standard, StoredSummary, Warning};
use crate::project::Disk;
use crate::rules::{open_workflow, workflow_to_change};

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
    save_item(store, caller, workflow, table, &Body::Table(schema.clone().into()))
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
    let (name, body, warnings) =
        store.read(|rows| gather(rows, &Disk::beside(store), caller, workflow, name, body))?;
    store.write(caller, Action::SaveContext, |writer| {
        let workflow = open_workflow(writer, caller, workflow)?;
        warnings.into_iter().for_each(|warning| writer.warn(warning));
        let owner = workflow.context_owner();
        let before = writer.context_item(owner, body.kind(), &name)?;
        let item = Item::over(before.as_ref(), owner, name, body);
        warn_if_kept_back(writer, &workflow, before.as_ref(), &item)?;
        writer.put(before.as_ref(), &item)?;
        Ok(item.name)
    })
}

/// Holds the item against the project's files, while no lock is held.
fn gather(
    rows: Rows,
    disk: &Disk,
    caller: &Caller,
    named: Option<&str>,
    name: String,
    body: Body,
) -> Result<(String, Body, Vec<Warning>)> {
    let workflow = workflow_to_change(rows, caller, named)?;
    let sources = Sources::of(rows, disk, caller, &workflow)?.in_worktree_of([name.as_str()]);
    Ok(match body {
        Body::File(written) => {
            let (path, warnings) = path_to_save(rows, &workflow, &sources, &name)?;
            let stored = sources.summarise(&path, written.summary);
            (path, Body::File(stored), warnings)
        }
        Body::Table(mut schema) => {
            sources.stamp_table(&name, &mut schema);
            (name, Body::Table(schema), Vec::new())
        }
        Body::Standard(standard) => {
            let scopes = standard.idle_scopes(rows, &workflow, &sources.files)?;
            let idle = (!scopes.is_empty()).then_some(Warning::IdleScopes { scopes });
            (name, Body::Standard(standard), Vec::from_iter(idle))
        }
    })
}
