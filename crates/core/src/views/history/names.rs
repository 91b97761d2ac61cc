//! Names the records that entries refer to by UUID, even those that are gone.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use uuid::Uuid;
use workflow_base::wording::quote;

use crate::db::Rows;
use crate::model::{Entity, Result, Setting, TaskId};

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Subject {
    /// Set for a task.
    pub task: Option<TaskId>,
    pub name: String,
    pub is_gone: bool,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.task {
            Some(id) => id.fmt(f),
            None => f.write_str(&quote(&self.name)),
        }
    }
}

pub(crate) struct Names<'a> {
    rows: Rows<'a>,
    workflow: Uuid,
    gone: HashMap<Uuid, Subject>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(rows: Rows<'a>, workflow: Uuid) -> Self {
        Self { rows, workflow, gone: HashMap::new() }
    }

    pub(crate) fn of(&mut self, entity: Entity, uuid: Uuid) -> Result<Subject> {
        let rows = self.rows;
        let found = match entity {
            Entity::Task | Entity::Dependency | Entity::Output => {
                rows.task_if_present(uuid)?.map(|task| (Some(task.id), task.name))
            }
            Entity::Group => rows.group(Some(uuid))?.map(|group| (None, group.name)),
            Entity::ContextItem => rows.context_item_with_uuid(uuid)?.map(|item| (None, item.name)),
            Entity::Workflow => rows.workflow(uuid)?.map(|workflow| (None, workflow.name)),
            Entity::Project => rows.project(Some(uuid))?.map(|project| (None, project.name)),
            Entity::Setting => Some((None, Setting::name_in_history(uuid))),
            Entity::SharedItem => rows.shared_item(uuid)?.map(|item| (None, item.name)),
            Entity::Conflict => rows.conflict(uuid)?.map(|found| (found.task_id, found.name)),
            Entity::Note | Entity::Unknown => None,
        };
        match found {
            Some((task, name)) => Ok(Subject { task, name, is_gone: false }),
            None => self.recall(uuid),
        }
    }

    /// The entry that removed a record holds it whole. One entry often removes many.
    fn recall(&mut self, uuid: Uuid) -> Result<Subject> {
        if !self.gone.contains_key(&uuid)
            && let Some(entry) = self.rows.last_entry_naming(self.workflow, uuid)?
        {
            for change in entry.changes {
                let Some(fields) = change.before.or(change.after) else { continue };
                let text = |field: &str| fields.get(field).and_then(|value| value.as_str());
                let Some(name) = text("name") else { continue };
                let task = text("id").filter(|_| change.entity == Entity::Task).or(text("task_id"));
                let (task, name) = (task.and_then(TaskId::parse), name.to_owned());
                self.gone.insert(change.uuid, Subject { task, name, is_gone: true });
            }
        }
        Ok(self.gone.entry(uuid).or_insert(Subject { is_gone: true, ..Subject::default() }).clone())
    }
}
