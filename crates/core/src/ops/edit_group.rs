//! What the person does to a group itself: make, rename, move or dissolve it.

use super::change_tasks::Described;
use crate::db::{Outcome, Rows, Store};
use crate::model::{Action, At, Group, GroupId, Result, Workflow, limits};
use crate::rules::{
    dissolve, find_group, find_or_create_group, name_taken, reserved_name, spelled_group_id,
    write_in,
};

/// Unlike [`Store::group_tasks`], it refuses a name that is in use.
pub fn create_group(
    store: &mut Store,
    workflow: &str,
    name: &str,
    description: &str,
) -> Result<Outcome<GroupId>> {
    write_in(store, workflow, Action::GroupTasks, |writer, workflow| {
        let name = free_name(writer.rows(), workflow, name, None).at("name")?;
        let group = find_or_create_group(writer, workflow, &name)?;
        let description = limits::text(description).at("description")?;
        writer.update(&group, &Group { description, ..group.clone() })?;
        Ok(group.id)
    })
}

/// What is left out stays as it is.
pub fn edit_group(
    store: &mut Store,
    workflow: &str,
    group: GroupId,
    name: Option<&str>,
    description: Option<&str>,
    base: Option<&Described>,
) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::EditGroup, |writer, workflow| {
        let before = find_group(writer.rows(), workflow, &group.to_string())?;
        if let Some(base) = base {
            base.check(
                (&before.name, name.is_some()),
                (&before.description, description.is_some()),
            )?;
        }
        let mut after = before.clone();
        if let Some(name) = name {
            after.name = free_name(writer.rows(), workflow, name, Some(group)).at("name")?;
        }
        if let Some(description) = description {
            after.description = limits::text(description).at("description")?;
        }
        writer.update(&before, &after)
    })
}

/// Puts `group` in front of `before`, or last.
pub fn move_group(
    store: &mut Store,
    workflow: &str,
    group: GroupId,
    before: Option<GroupId>,
) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::EditGroup, |writer, workflow| {
        let stored = writer.groups(workflow.uuid)?;
        let index_of = |id: GroupId| -> Result<usize> {
            let found = find_group(writer.rows(), workflow, &id.to_string())?;
            Ok(stored.iter().take_while(|other| **other != found).count())
        };
        let (from, to) = (index_of(group)?, before.map_or(Ok(stored.len()), index_of)?);
        let mut order: Vec<&Group> = stored.iter().collect();
        let moved = order.remove(from);
        order.insert(if to > from { to - 1 } else { to }, moved);
        if order.iter().copied().eq(&stored) {
            return Ok(());
        }
        // No position passes the number of groups, so a new group's number puts it last.
        for (position, group) in (1..).map(Some).zip(order) {
            writer.update(group, &Group { position, ..group.clone() })?;
        }
        Ok(())
    })
}

/// Removes a group and keeps its tasks.
pub fn dissolve_group(store: &mut Store, workflow: &str, group: GroupId) -> Result<Outcome<()>> {
    write_in(store, workflow, Action::EditGroup, |writer, workflow| {
        let group = find_group(writer.rows(), workflow, &group.to_string())?;
        dissolve(writer, &group)
    })
}

fn free_name(
    rows: Rows,
    workflow: &Workflow,
    written: &str,
    owner: Option<GroupId>,
) -> Result<String> {
    let name = limits::name(written)?;
    if spelled_group_id(&name).is_some_and(|id| id.to_string() == name) {
        return Err(reserved_name(&name));
    }
    match rows.group_with_name(workflow.uuid, &name)? {
        Some(other) if Some(other.id) != owner => Err(name_taken(&other.name)),
        _ => Ok(name),
    }
}
