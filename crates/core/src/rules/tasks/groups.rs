//! Makes groups, and moves tasks among them.

use uuid::Uuid;

use crate::db::Writer;
use crate::model::{Group, Remark, Result, Task, Workflow, limits};
use crate::rules::lookup::{find_group, group_called, spelled_group_id};

pub(crate) fn find_or_create_group(
    writer: &mut Writer,
    workflow: &Workflow,
    reference: &str,
) -> Result<Group> {
    let name = limits::name(reference)?;
    if spelled_group_id(&name).is_some_and(|id| id.to_string() == name) {
        return find_group(writer.rows(), workflow, &name)
            .map_err(|error| error.followed_by(Remark::NameNewGroup));
    }
    if let Some(group) = group_called(writer.rows(), workflow, &name)? {
        return Ok(group);
    }
    let id = writer.reserve_group_id(workflow.uuid)?;
    let group =
        Group { uuid: Uuid::now_v7(), workflow: workflow.uuid, id, name, ..Group::default() };
    writer.insert(&group)?;
    Ok(group)
}

/// Subtasks that shared the task's group go with it.
pub(crate) fn move_to_group(writer: &mut Writer, task: Uuid, group: Option<Uuid>) -> Result<()> {
    let old_group = writer.task(task)?.group;
    let mut moving = vec![task];
    while let Some(uuid) = moving.pop() {
        let task = writer.task(uuid)?;
        if task.group == old_group && task.group != group {
            writer.update(&task, &Task { group, ..task.clone() })?;
            moving.extend(writer.subtasks(uuid)?.iter().map(|subtask| subtask.uuid));
        }
    }
    Ok(())
}

/// Removes a group and keeps its tasks.
pub(crate) fn dissolve(writer: &mut Writer, group: &Group) -> Result<()> {
    for member in writer.tasks_in_group(group.uuid)? {
        move_to_group(writer, member.uuid, None)?;
    }
    writer.delete(group)
}
