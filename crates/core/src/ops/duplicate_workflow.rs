//! Copies a plan, to be worked again from the start.

use std::collections::HashMap;

use uuid::Uuid;

use super::create_workflow::unused_uuid;
use crate::caller::Caller;
use crate::db::{Outcome, Store};
use crate::model::{Action, At, Dependency, Group, Item, Result, Status, Task, Workflow, limits};
use crate::rules::workflow_to_read;

/// Every task of the copy is pending, with no output or notes. Returns the copy's id.
pub fn duplicate_workflow(
    store: &mut Store,
    workflow: &str,
    name: &str,
) -> Result<Outcome<String>> {
    let person = &Caller::person(None);
    store.write(person, Action::DuplicateWorkflow, |writer| {
        let rows = writer.rows();
        let original = workflow_to_read(rows, person, Some(workflow))?;
        let copy = Workflow {
            uuid: unused_uuid(rows)?,
            name: limits::name(name).at("name")?,
            archived: false,
            sample: false,
            created_at: rows.now,
            origin: None,
            ..original.clone()
        };
        let workflow = copy.uuid;
        writer.workflow = workflow;
        writer.insert(&copy)?;

        let mut twins = HashMap::new();
        let mut twin = |original: Uuid| *twins.entry(original).or_insert_with(Uuid::now_v7);
        for group in rows.groups(original.uuid)? {
            let (uuid, id) = (twin(group.uuid), writer.reserve_group_id(workflow)?);
            writer.insert(&Group { uuid, workflow, id, position: None, ..group })?;
        }
        let tasks = rows.all_scheduled(original.uuid)?;
        let ids = writer.reserve_task_ids(workflow, tasks.len() as u32)?;
        for (mut task, id) in tasks.into_iter().map(|scheduled| scheduled.task).zip(ids) {
            task.move_to(Status::Pending, rows.now);
            writer.insert(&Task {
                uuid: twin(task.uuid),
                workflow,
                id,
                group: task.group.map(&mut twin),
                parent: task.parent.map(&mut twin),
                created_at: rows.now,
                origin: None,
                ..task
            })?;
        }
        for Dependency { task, depends_on } in rows.all_dependencies(original.uuid)? {
            writer.insert(&Dependency { task: twin(task), depends_on: twin(depends_on) })?;
        }
        // A project's context is shared already.
        for item in rows.context_items(original.uuid)? {
            writer.insert(&Item { uuid: Uuid::now_v7(), owner: workflow, ..item })?;
        }
        Ok(copy.id())
    })
}
