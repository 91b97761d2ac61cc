//! Warns of what a caller may have overlooked in the plan that new tasks join.

use std::collections::{BTreeMap, HashSet};

use uuid::Uuid;

use crate::db::{Rows, Writer};
use crate::model::{Dependency, Result, Task, Warning};

/// So many of a group stand for the whole, and no more dependents are looked at: an add must not grow
/// with the plan.
const MOST_READ: usize = 50;

pub(crate) fn warn_of_oversights(writer: &mut Writer, added: &[Task]) -> Result<()> {
    let open: Vec<&Task> = added.iter().filter(|task| !task.status.is_finished()).collect();
    let new: HashSet<Uuid> = added.iter().map(|task| task.uuid).collect();
    warn_of_namesakes(writer, &open, &new)?;

    let mut by_group: BTreeMap<Uuid, Vec<&Task>> = BTreeMap::new();
    // What waits for a parent waits for its subtasks.
    for task in open.into_iter().filter(|task| task.parent.is_none()) {
        task.group.into_iter().for_each(|group| by_group.entry(group).or_default().push(task));
    }
    for (group, joined) in by_group {
        warn_of_group_dependents(writer, group, &joined, &new)?;
    }
    Ok(())
}

/// A model that repeats an add in other words is not recognised as retrying.
fn warn_of_namesakes(writer: &mut Writer, tasks: &[&Task], new: &HashSet<Uuid>) -> Result<()> {
    let mut pairs = Vec::new();
    for task in tasks {
        let twin = writer.open_namesake(task)?.filter(|twin| !new.contains(&twin.uuid));
        pairs.extend(twin.map(|twin| (twin.label(), task.id)));
    }
    if !pairs.is_empty() {
        writer.warn(Warning::SameTaskName { pairs });
    }
    Ok(())
}

/// A dependency on a group is stored as one on each member, so it misses those that come later.
fn warn_of_group_dependents(
    writer: &mut Writer,
    group: Uuid,
    joined: &[&Task],
    new: &HashSet<Uuid>,
) -> Result<()> {
    let rows = writer.rows();
    let mut members = rows.first_in_group(group, MOST_READ)?;
    members.retain(|member| !new.contains(member));
    if members.len() < 2 {
        return Ok(());
    }
    let mut waiting = Vec::new();
    for other in rows.first_dependents_of(members[0], MOST_READ)? {
        if !other.status.is_finished()
            && !new.contains(&other.uuid)
            && waits_for_all(rows, other.uuid, &members)?
            && !is_awaited_by_any(rows, other.uuid, joined)?
        {
            waiting.push(other.id);
        }
    }
    if !waiting.is_empty() {
        let group = rows.group(Some(group))?.map(|group| group.name).unwrap_or_default();
        let joined = joined.iter().map(|task| task.id).collect();
        writer.warn(Warning::GroupGrew { group, waiting, joined });
    }
    Ok(())
}

fn waits_for_all(rows: Rows, task: Uuid, others: &[Uuid]) -> Result<bool> {
    for &depends_on in others {
        if !rows.has_dependency(Dependency { task, depends_on })? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_awaited_by_any(rows: Rows, depends_on: Uuid, tasks: &[&Task]) -> Result<bool> {
    for task in tasks {
        if rows.has_dependency(Dependency { task: task.uuid, depends_on })? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) fn warn_if_parent_is_finished(writer: &mut Writer, task: &Task) -> Result<()> {
    let Some(parent) = task.parent.filter(|_| !task.status.is_finished()) else { return Ok(()) };
    let parent = writer.task_link(parent)?;
    if parent.status.is_finished() {
        writer.warn(Warning::ParentFinished {
            parent: parent.id,
            status: parent.status,
            task: task.id,
        });
    }
    Ok(())
}
