//! Moves tasks into a group: those that are best done in one conversation.

use serde::Deserialize;

use crate::caller::Caller;
use crate::db::{Outcome, Store};
use crate::model::{Action, At, Counted, Group, GroupId, Result, limits};
use crate::rules::{find_or_create_group, move_to_group, only_task, open_workflow};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct NewGroup {
    pub name: String,
    pub description: Option<String>,
    pub task_ids: Vec<String>,
}

/// Moves tasks into the named group, which is made if it is new.
pub fn group_tasks(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    new: &NewGroup,
) -> Result<Outcome<GroupId>> {
    store.write(caller, Action::GroupTasks, |writer| {
        let rows = writer.rows();
        let workflow = open_workflow(writer, caller, workflow)?;
        limits::check(Counted::TasksInCall, new.task_ids.len()).at("task_ids")?;
        let group = find_or_create_group(writer, &workflow, &new.name).at("name")?;
        if let Some(description) = &new.description {
            let description = limits::text(description).at("description")?;
            writer.update(&group, &Group { description, ..group.clone() })?;
        }
        for (index, reference) in new.task_ids.iter().enumerate() {
            let task =
                only_task(rows, &workflow, reference).at(format_args!("task_ids[{index}]"))?;
            move_to_group(writer, task, Some(group.uuid))?;
        }
        Ok(group.id)
    })
}
