//! Turns what a caller wrote into the task or group that was meant.

use uuid::Uuid;
use workflow_base::wording::{nearest, quote};

use crate::db::Rows;
use crate::model::{
    Ambiguous, At, Error, Group, GroupId, Letter, NotFound, Refusal, Result, Task, TaskId,
    TaskLink, Workflow,
};

/// On each side of a misspelt name, in the order of the alphabet. The write lock may be held meanwhile.
const NAMES_COMPARED: usize = 1_000;

pub(crate) fn find_task(rows: Rows, workflow: &Workflow, reference: &str) -> Result<Task> {
    if let Some(id) = TaskId::parse(reference)
        && let Some(task) = rows.whole_task_with_id(workflow.uuid, id)?
    {
        return Ok(task);
    }
    rows.task(only_task(rows, workflow, reference).at("task_id")?)
}

/// In id order, each once.
pub(crate) fn find_tasks(rows: Rows, workflow: &Workflow, ids: &[TaskId]) -> Result<Vec<Task>> {
    let ids: std::collections::BTreeSet<&TaskId> = ids.iter().collect();
    ids.iter().map(|id| find_task(rows, workflow, &id.to_string())).collect()
}

pub(crate) fn name_taken(name: &str) -> Error {
    Refusal::NameTaken { name: name.to_owned() }.into()
}

/// The tasks that `reference` could mean: by id, or else by key, or else by name.
pub(crate) fn task_matches(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
) -> Result<Vec<TaskLink>> {
    let mut found = task_by_id_or_key(rows, workflow, reference)?;
    if found.is_empty() {
        found = rows.tasks_with_name(workflow.uuid, reference.trim())?;
    }
    // `b1` for `task-b1`.
    if found.is_empty()
        && let Some(id) = TaskId::parse(&format!("task-{}", reference.trim()))
    {
        found.extend(rows.task_with_id(workflow.uuid, id)?);
    }
    Ok(found)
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

pub(crate) fn only_task(rows: Rows, workflow: &Workflow, reference: &str) -> Result<Uuid> {
    match &task_matches(rows, workflow, reference)?[..] {
        [task] => Ok(task.uuid),
        [] => Err(no_such_task(rows, workflow, reference, Vec::new())?),
        found => {
            let candidates = found.iter().map(TaskLink::label).collect();
            Err(Ambiguous::Tasks { written: reference.to_owned(), candidates }.into())
        }
    }
}

/// `also` holds further spellings to suggest, each with the label to show for it.
pub(crate) fn no_such_task(
    rows: Rows,
    workflow: &Workflow,
    reference: &str,
    also: Vec<(String, String)>,
) -> Result<Error> {
    let id = TaskId::parse(reference);
    let mut tasks = match id {
        Some(id) => rows.tasks_around("number", workflow.uuid, &id, 3)?,
        None => rows.tasks_around("name", workflow.uuid, &reference, NAMES_COMPARED)?,
    };
    let nearest = match id {
        Some(id) if !tasks.is_empty() => {
            let last = rows.last_task_id(workflow.uuid)?;
            if id.letter() == last.letter() && id.number() > 0 && id <= last && also.is_empty() {
                // Naming its neighbours would invite doing one of them in its place.
                return Ok(NotFound::DeletedTask { task: id }.into());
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
    Ok(NotFound::Task { written: reference.to_owned(), workflow: workflow.name.clone(), nearest }
        .into())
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
    let groups =
        groups.iter().map(|group| format!("{} {}", group.id, quote(&group.name))).collect();
    Err(NotFound::Group { written: reference.to_owned(), groups }.into())
}
