//! Erases a workflow. Alone among changes, it leaves nothing in the history to undo it by.

use std::path::PathBuf;

use rusqlite::params;
use serde::Serialize;
use uuid::Uuid;

use super::columns::first_column;
use super::history::IS_OWN;
use super::migrations::{refuse_newer, table_names};
use super::{Rows, Store, Writer, backup, connection, name_store, scrub};
use crate::history::{Action, Activity, Deed};
use crate::plan::{Workflow, workflow_to_read};
use crate::{Caller, Cause, Code, Error, Outcome, Result, sharing};

/// A row is the workflow `?1`'s by the first of these columns that its table has.
const OWNERS: [(&str, &str); 3] = [
    ("workflow", "?1"),
    ("owner", "SELECT ?1 UNION SELECT uuid FROM task_groups WHERE workflow = ?1"),
    ("task", "SELECT uuid FROM tasks WHERE workflow = ?1"),
];

/// Their rows outlast the workflow, with none of its text: see [`leave_tombstones`].
const TOMBSTONES: [&str; 3] = ["agents", "shares", "erased_counters"];

const MOST_UNSENT_NAMED: usize = 10;

/// What a person should know before erasing a workflow.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Erasure {
    pub workflow_id: String,
    pub name: String,
    /// Its remote keeps what was sent.
    pub was_shared: bool,
    /// How many of its changes the remote does not have, and the latest of them.
    pub unsent_count: u32,
    pub unsent: Vec<Activity>,
    /// The files in the data folder that would still hold it.
    pub backups: Vec<PathBuf>,
}

impl Store {
    /// It is refused where erasing would be.
    pub fn erasure(&self, caller: &Caller, workflow: &str) -> Result<Erasure> {
        let (workflow, own) = self.read(|rows| {
            let workflow = archived(rows, caller, workflow)?;
            Ok((workflow.clone(), unsent_positions(rows, workflow.uuid)?))
        })?;
        let mut unsent = Vec::new();
        for position in own.iter().flatten() {
            unsent.extend(self.activity(&workflow.id(), Some(position + 1), 1)?);
        }
        let own_affairs = [Deed::ArchivedWorkflow, Deed::RestoredWorkflow, Deed::LinkedProject];
        unsent.retain(|change| !own_affairs.contains(&change.story.deed));
        let unsent_count = unsent.len() as u32;
        unsent.truncate(MOST_UNSENT_NAMED);
        Ok(Erasure {
            workflow_id: workflow.id(),
            was_shared: own.is_some(),
            unsent_count,
            unsent,
            backups: backup::holding(&self.file, workflow.uuid),
            name: workflow.name,
        })
    }

    /// Erases an archived workflow with its history, from every byte of the store and its index.
    /// Its project's context stays. Returns the backups that still hold it.
    pub fn purge_workflow(
        &mut self,
        caller: &Caller,
        workflow: &str,
    ) -> Result<Outcome<Vec<PathBuf>>> {
        self.read(|rows| archived(rows, caller, workflow))?;
        // A program that would keep the text from being overwritten is met before anything is lost.
        connection::empty_log(&mut self.connection)
            .map_err(|error| name_store(error, &self.file))?;

        self.connection.execute_batch(scrub::BEFORE)?;
        let outcome = self.write(caller, Action::PurgeWorkflow, |writer| {
            refuse_newer(writer.connection)?;
            let workflow = archived(writer.rows(), caller, workflow)?.uuid;
            writer.workflow = workflow;
            writer.leave_landmark()?;
            sharing::stop(writer, workflow)?;
            erase(writer, workflow)?;
            scrub::rewrite(writer.rows()).map(|()| workflow)
        });
        self.connection.execute_batch(scrub::AFTER)?;
        let outcome = outcome?;

        let index = self.wipe_search_index();
        connection::empty_log(&mut self.connection).and(index).map_err(|error| {
            let reason = format!(
                "The workflow is erased, but its text is not yet overwritten in the store's files. \
                 That is made up for when another is erased. {error}"
            );
            name_store(Error::new(Code::Storage, reason), &self.file)
        })?;
        Ok(outcome.map(|workflow| backup::holding(&self.file, workflow)))
    }
}

fn archived(rows: Rows, caller: &Caller, workflow: &str) -> Result<Workflow> {
    let workflow = workflow_to_read(rows, caller, Some(workflow))?;
    if !workflow.archived {
        let reason = format!("{} is not archived. Archive it first.", workflow.label());
        return Err(Error::new(Code::Conflict, reason).because(Cause::NotArchived));
    }
    Ok(workflow)
}

/// Newest first. `None` if it was never shared.
fn unsent_positions(rows: Rows, workflow: Uuid) -> Result<Option<Vec<i64>>> {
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
        Store::open(folder.path()).unwrap().read(check).unwrap();
    }
}
