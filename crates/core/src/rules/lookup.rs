//! Turns what a caller wrote into the task or group that was meant.

use uuid::Uuid;
use workflow_base::wording::{list, nearest, quote};

use crate::db::Rows;
use crate::model::{
    At, Cause, Code, Error, Group, GroupId, Letter, Result, Task, TaskId, TaskLink, Workflow,
};

pub(crate) fn find_task(rows: Rows, workflow: &Workflow, reference: &str) -> Result<Task> {
    if let Some(id) = TaskId::parse(reference)
        && let Some(task) = rows.whole_task_with_id(workflow.uuid, id)?
    {
        return Ok(task);
    }
    let found = task_matches(rows, workflow, reference).at("task_id")?;
    rows.task(only_task(rows, workflow, reference, found).at("task_id")?)
}

/// In id order, each once.
pub(crate) fn find_tasks(rows: Rows, workflow: &Workflow, ids: &[TaskId]) -> Result<Vec<Task>> {
    let ids: std::collections::BTreeSet<&TaskId> = ids.iter().collect();
    ids.iter().map(|id| find_task(rows, workflow, &id.to_string())).collect()
}

pub(crate) fn name_taken(name: &str) -> Error {
    Error::new(Code::Conflict, format!("{} is in use. Choose another name.", quote(name)))
        .because(Cause::NameTaken { name: name.to_owned() })
}

pub(crate) fn reserved_name(name: &str) -> Error {
    Error::invalid(format!("{} would be taken for an id. Choose another name.", quote(name)))
        .because(Cause::ReservedName { name: name.to_owned() })
}

/// The tasks that `reference` could mean: by id, or else by key, or else by name.
pub(crate) fn task_matches(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
) -> Result<Vec<TaskLink>> {
    match task_by_id_or_key(rows, workflow, reference)? {
        found if !found.is_empty() => Ok(found),
        _ => match rows.tasks_with_name(workflow.uuid, reference.trim())? {
            // `b1` for `task-b1`.
            found if found.is_empty() => {
                let id = TaskId::parse(&format!("task-{}", reference.trim()));
                let task = id.map(|id| rows.task_with_id(workflow.uuid, id)).transpose()?;
                Ok(task.flatten().into_iter().collect())
            }
            found => Ok(found),
        },
    }
}

pub(crate) fn task_by_id_or_key(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
) -> Result<Vec<TaskLink>> {
    let by_id = TaskId::parse(reference).map(|id| rows.task_with_id(workflow.uuid, id));
    match by_id.transpose()?.flatten() {
        Some(task) => Ok(vec![task]),
        None => rows.tasks_with_key(workflow.uuid, reference.trim()),
    }
}

pub(crate) fn only_task(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
    found: Vec<TaskLink>,
) -> Result<Uuid> {
    match &found[..] {
        [task] => Ok(task.uuid),
        [] => Err(no_such_task(rows, workflow, reference, Vec::new())?),
        _ => Err(ambiguous(reference, "tasks", found.iter().map(TaskLink::label))),
    }
}

/// `also` holds further spellings to suggest, each with the label to show for it.
pub(crate) fn no_such_task(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
    also: Vec<(String, String)>,
) -> Result<Error> {
    let mut tasks = rows.task_links(workflow.uuid)?;
    let cause = format!("no task {} in the workflow {}.", quote(reference), quote(&workflow.name));
    let near = match TaskId::parse(reference) {
        Some(id) if !tasks.is_empty() => {
            let last = rows.last_task_id(workflow.uuid)?;
            if id.letter() == last.letter() && id.number() > 0 && id <= last && also.is_empty() {
                // Naming its neighbours would invite doing one of them in its place.
                let reason =
                    format!("{id} was deleted, or moved to another workflow. Go on without it.");
                return Ok(Error::new(Code::NotFound, reason));
            }
            tasks.sort_by_key(|task| {
                (task.id.letter() != id.letter(), task.id.number().abs_diff(id.number()))
            });
            tasks.iter().take(3).map(TaskLink::label).collect()
        }
        _ => {
            let stored = tasks.iter().map(|task| (task.name.clone(), task.label()));
            let near = nearest(reference, also.into_iter().chain(stored), |(text, _)| text);
            near.into_iter().map(|(_, label)| label).collect::<Vec<_>>()
        }
    };
    let fix = match near.is_empty() {
        true => "It has no tasks yet: add one first.".to_owned(),
        false => format!("Use a task's id, key or exact name. Nearest: {}.", list(near)),
    };
    Ok(Error::new(Code::NotFound, format!("{cause} {fix}")))
}

pub(crate) fn ambiguous(
    reference: &str,
    what: &str,
    labels: impl Iterator<Item = String>,
) -> Error {
    let reason =
        format!("{} fits several {what}: {}. Name one by its id.", quote(reference), list(labels));
    Error::new(Code::Ambiguous, reason)
}

/// A group id spelled with its word. A bare number is a task's id or a group's name.
pub(crate) fn spelled_group_id(reference: &str) -> Option<GroupId> {
    GroupId::parse_plain(reference).filter(|_| TaskId::parse(reference).is_none())
}

/// By its name, or by an id with a letter, which is an id only where such a group exists.
pub(crate) fn group_called(rows: Rows, workflow: &Workflow, name: &str) -> Result<Option<Group>> {
    let lettered = GroupId::parse(name).filter(|id| id.letter() != Letter::NONE);
    match lettered.map(|id| rows.group_with_id(workflow.uuid, id)).transpose()?.flatten() {
        Some(group) => Ok(Some(group)),
        None => rows.group_with_name(workflow.uuid, name),
    }
}

pub(crate) fn group_if_known(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
) -> Result<Option<Group>> {
    let by_name = group_called(rows, workflow, reference.trim())?;
    let Some(id) = spelled_group_id(reference) else { return Ok(by_name) };
    // "Group 2" can be a name that someone chose, while `group-2` is always the id.
    if by_name.is_some() && reference.trim() != id.to_string() {
        return Ok(by_name);
    }
    rows.group_with_id(workflow.uuid, id)
}

pub(crate) fn find_group(rows: Rows, workflow: &Workflow, reference: &str) -> Result<Group> {
    if let Some(group) = group_if_known(rows, workflow, reference)? {
        return Ok(group);
    }
    let groups = rows.groups(workflow.uuid)?;
    if let Some(group) = groups.iter().find(|group| GroupId::parse(reference) == Some(group.id)) {
        return Ok(group.clone());
    }
    let fix = match groups.is_empty() {
        true => "This workflow has no groups yet.".to_owned(),
        false => format!(
            "Its groups: {}.",
            list(groups.iter().map(|g| format!("{} {}", g.id, quote(&g.name))))
        ),
    };
    Err(Error::new(Code::NotFound, format!("no group {}. {fix}", quote(reference))))
}
