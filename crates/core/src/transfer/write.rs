//! Stores what an import adds to one workflow.

use std::collections::HashMap;

use super::import::Prepared;
use super::place::Destination;
use super::plan::{PlanAgent, PlanProject};
use super::report::ImportProgress;
use crate::db::{Record, Writer};
use crate::model::{Agent, Item, Result, Workflow};
use crate::project::Project;
use crate::rules::find_or_create_project;

const RECORDS_BETWEEN_REPORTS: usize = 2_000;

/// Counts records as they are saved, over all of an import's workflows.
pub(super) struct Saving<'a> {
    pub step: ImportProgress,
    pub report: &'a mut (dyn FnMut(ImportProgress) + Send),
}

impl Saving<'_> {
    fn insert_all<R: Record>(&mut self, writer: &mut Writer, records: Vec<R>) -> Result<()> {
        for record in records {
            writer.insert(&record)?;
            self.step.done += 1;
            if self.step.done.is_multiple_of(RECORDS_BETWEEN_REPORTS) {
                (self.report)(self.step);
            }
        }
        Ok(())
    }
}

impl Prepared {
    pub(super) fn record_count(&self) -> usize {
        let added = &self.additions;
        added.groups.len()
            + added.tasks.len()
            + added.dependencies.len()
            + added.notes.len()
            + added.outputs.len()
    }

    pub(super) fn write(self, writer: &mut Writer, saving: &mut Saving) -> Result<()> {
        let Self { stored, mut workflow, destination, mut additions, agents, context, .. } = self;
        writer.begin_entry_for(workflow.uuid);
        if stored.is_none() {
            workflow.project = project_for(writer, destination)?;
        }
        writer.put::<Workflow>(stored.as_ref(), &workflow)?;
        writer.raise_counters(workflow.uuid, additions.last_task, additions.last_group)?;

        let mut handles = Handles { agents, issued: HashMap::new() };
        for task in &mut additions.tasks {
            task.holder = handles.of(writer, task.holder.as_deref())?;
        }
        for note in &mut additions.notes {
            note.agent = handles.of(writer, note.agent.as_deref())?.or(note.agent.take());
        }
        saving.insert_all(writer, additions.groups)?;
        saving.insert_all(writer, additions.tasks)?;
        saving.insert_all(writer, additions.dependencies)?;
        saving.insert_all(writer, additions.notes)?;
        saving.insert_all(writer, additions.outputs)?;
        for edge in additions.dismissed {
            writer.set_dismissed(workflow.uuid, (edge.task, edge.depends_on), true)?;
        }
        let owner = workflow.context_owner();
        for item in context {
            // Another plan of this import may have brought it.
            if writer.context_item(owner, item.body.kind(), &item.name)?.is_none() {
                writer.insert(&Item::over(None, owner, item.name, item.body))?;
            }
        }
        Ok(())
    }
}

fn project_for(writer: &mut Writer, destination: Destination) -> Result<Option<uuid::Uuid>> {
    Ok(match destination {
        Destination::NoProject => None,
        Destination::Folder(folder) => Some(find_or_create_project(writer, &folder)?),
        Destination::Elsewhere(PlanProject { name, folder }) => match writer.project_at(&folder)? {
            Some(known) => Some(known),
            None => {
                let uuid = uuid::Uuid::now_v7();
                writer.insert(&Project { uuid, name, folders: vec![folder] })?;
                Some(uuid)
            }
        },
    })
}

/// Gives each of a plan's agents a handle in this store, when it is first named.
struct Handles {
    agents: HashMap<String, PlanAgent>,
    issued: HashMap<String, String>,
}

impl Handles {
    fn of(&mut self, writer: &mut Writer, id: Option<&str>) -> Result<Option<String>> {
        let Some(id) = id else { return Ok(None) };
        if let Some(listed) = self.agents.remove(id) {
            let agent = Agent::from_elsewhere(writer, listed.name, listed.client)?;
            self.issued.insert(id.to_owned(), agent.handle);
        }
        Ok(self.issued.get(id).cloned())
    }
}
