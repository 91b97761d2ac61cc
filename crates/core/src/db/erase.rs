//! Removes every row of a workflow.

use rusqlite::params;
use uuid::Uuid;

use super::migrations::{refuse_newer, table_names};
use super::store::Rows;
use super::writer::Writer;
use super::{connection, scrub};
use crate::caller::Caller;
use crate::db::{IS_OWN, Outcome, Store, first_column, name_store, wipe_search_index};
use crate::model::{Action, Result, Storage};

/// A row is the workflow `?1`'s by the first of these columns that its table has.
const OWNERS: [(&str, &str); 3] = [
    ("workflow", "?1"),
    ("owner", "SELECT ?1 UNION SELECT uuid FROM task_groups WHERE workflow = ?1"),
    ("task", "SELECT uuid FROM tasks WHERE workflow = ?1"),
];

/// Their rows outlast the workflow, with none of its text: see [`leave_tombstones`].
const TOMBSTONES: [&str; 3] = ["agents", "shares", "erased_counters"];

/// Erases the workflow that `choose` gives, from every byte of the store and its index.
pub(crate) fn erase_for_good(
    store: &mut Store,
    caller: &Caller,
    choose: impl FnOnce(&mut Writer) -> Result<Uuid> + Send,
) -> Result<Outcome<Uuid>> {
    // A program that would keep the text from being overwritten is met before anything is lost.
    connection::empty_log(&mut store.connection).map_err(|error| name_store(error, &store.file))?;
    store.connection.execute_batch(scrub::BEFORE)?;
    let outcome = store.write(caller, Action::PurgeWorkflow, |writer| {
        refuse_newer(writer.connection)?;
        writer.workflow = choose(writer)?;
        writer.append_past_every_entry()?;
        erase(writer, writer.workflow)?;
        scrub::rewrite(writer.rows()).map(|()| writer.workflow)
    });
    store.connection.execute_batch(scrub::AFTER)?;
    let outcome = outcome?;
    let index = wipe_search_index(store);
    connection::empty_log(&mut store.connection)
        .and(index)
        .map_err(|problem| name_store(Storage::NotOverwritten { problem }.into(), &store.file))?;
    Ok(outcome)
}

/// Newest first. `None` if it was never shared.
pub(crate) fn unsent_positions(rows: Rows, workflow: Uuid) -> Result<Option<Vec<i64>>> {
    let Some(share) = rows.share(workflow)? else { return Ok(None) };
    let first = rows.outbox_extent(workflow)?.1.unwrap_or(share.progress.cursor + 1);
    let sql = format!(
        "SELECT position FROM history
         WHERE workflow = ?1 AND position >= ?2 AND changes <> '[]' AND {IS_OWN}
         ORDER BY position DESC"
    );
    rows.all(&sql, params![workflow, first], first_column).map(Some)
}

/// The place in [`OWNERS`] of the column that gives a table's rows to a workflow.
fn owner_of(rows: Rows, table: &str) -> Result<Option<usize>> {
    let columns: Vec<String> =
        rows.all("SELECT name FROM pragma_table_info(?1)", [table], first_column)?;
    Ok(OWNERS.iter().position(|(owner, _)| columns.iter().any(|column| column == owner)))
}

fn erase(writer: &Writer, workflow: Uuid) -> Result<()> {
    writer.execute(
        "REPLACE INTO erased_counters
         SELECT workflow, last_task, last_group FROM workflow_counters WHERE workflow = ?1",
        [workflow],
    )?;
    let mut owned = Vec::new();
    for table in table_names(writer.connection)? {
        if !TOMBSTONES.contains(&table.as_str()) {
            owned.extend(owner_of(writer.rows(), &table)?.map(|owner| (owner, table)));
        }
    }
    // Tasks and groups go last, since other rows are found through them.
    owned.sort();
    for (owner, table) in owned.iter().rev() {
        let (column, owners) = OWNERS[*owner];
        writer.execute(&format!("DELETE FROM {table} WHERE {column} IN ({owners})"), [workflow])?;
    }
    writer.execute("DELETE FROM workflows WHERE uuid = ?1", [workflow])?;
    leave_tombstones(writer, workflow)
}

/// A share's row keeps the workflow from being fetched again. An agent's keeps its handle from being
/// given out again, and from being taken for a label in another workflow.
fn leave_tombstones(writer: &Writer, workflow: Uuid) -> Result<()> {
    let sql = "UPDATE shares SET person = '', progress = '{}' WHERE workflow = ?1";
    writer.execute(sql, [workflow])?;
    // Whatever names an agent was written through the history, so that tells who is still needed.
    Ok(writer.connection.execute_batch(
        "CREATE TEMP TABLE unneeded AS SELECT handle FROM agents
             WHERE workflow NOT IN (SELECT uuid FROM workflows)
               AND (label IS NOT NULL OR person IS NOT NULL OR length(knows) > 0)
             EXCEPT SELECT handle FROM history;
         DELETE FROM unneeded WHERE handle IN (SELECT atom FROM history, json_tree(changes)
             WHERE atom IN (SELECT handle FROM unneeded));
         DELETE FROM agents WHERE handle IN unneeded AND person IS NOT NULL;
         UPDATE agents SET label = NULL, knows = x'' WHERE handle IN unneeded;
         DROP TABLE unneeded;",
    )?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// They hold nothing that was written in a workflow, apart from `workflows` itself.
    const OF_NO_WORKFLOW: [&str; 5] =
        ["meta", "projects", "project_folders", "project_fingerprints", "workflows"];

    #[test]
    fn every_table_says_which_workflow_its_rows_are_erased_with() {
        let folder = tempfile::tempdir().unwrap();
        let check = |rows: Rows| {
            for table in table_names(rows.connection)? {
                let owner = owner_of(rows, &table)?.map(|owner| OWNERS[owner].0);
                assert_eq!(
                    owner.is_none(),
                    OF_NO_WORKFLOW.contains(&table.as_str()),
                    "Give {table} one of the columns in OWNERS."
                );
                // Or else the rows of a deleted task would be found through no workflow.
                let sql = "SELECT EXISTS (SELECT 1 FROM pragma_foreign_key_list(?1)
                           WHERE \"from\" = 'task' AND \"table\" = 'tasks')";
                let has_key: bool = rows.one(sql, [&table], first_column)?;
                assert!(owner != Some("task") || has_key, "Make {table}.task a foreign key.");
            }
            Ok(())
        };
        crate::Store::open(folder.path()).unwrap().read(check).unwrap();
    }
}
