//! Adds tasks, all or nothing.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::Timestamp;

use crate::caller::Caller;
use crate::db::{Outcome, Rows, Store, Writer};
use crate::model::{
    Action, At, Counted, Entity, Entry, Invalid, Notice, Result, Status, Task, TaskId, Warning,
    Workflow, limits,
};
use crate::project::KeptPaths;
use crate::rules::{
    Batch, Linker, TaskFields, assign, check_link_count, describe_dependencies, digest_of,
    earlier_attempt, find_cycle, find_cycle_anywhere, find_cycle_past, find_or_create_group,
    gather_paths, is_untouched, lineage, open_workflow, record_hold, warn_if_parent_is_finished,
    warn_of_oversights,
};

const DESCRIBED_TASKS: usize = 5;

/// `task`, `tasks`, or both, in that order.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NewTasks {
    pub task: Option<TaskFields>,
    pub tasks: Vec<TaskFields>,
}

#[derive(Debug, Clone)]
pub struct Added {
    pub task_ids: Vec<TaskId>,
    /// What the first few tasks wait for, in words.
    pub dependencies: Vec<Notice>,
}

pub fn add_tasks(
    store: &mut Store,
    caller: &Caller,
    workflow: Option<&str>,
    new: &NewTasks,
) -> Result<Outcome<Added>> {
    let paths = gather_paths(store, caller, workflow, new.task.iter().chain(&new.tasks))?;
    let digest = digest_of(new)?;
    store.write(caller, Action::AddTasks, |writer| {
        let workflow = open_workflow(writer, caller, workflow)?;
        let request = &(workflow.uuid, digest);
        let earlier = earlier_attempt(writer, caller, Action::AddTasks, request)?;
        let tasks = match replay(writer, earlier.as_ref())? {
            Some(tasks) => tasks,
            None if new.task.is_none() && new.tasks.is_empty() => {
                return Err(Invalid::NoTasksToAdd).at("task");
            }
            None => {
                let given = (new.task.as_ref(), &new.tasks[..]);
                let tasks =
                    insert_tasks(writer, caller, &workflow, given, &paths, Numbering::Continues)?;
                warn_of_oversights(writer, &tasks)?;
                tasks
            }
        };
        let described =
            tasks.iter().filter_map(|t| describe_dependencies(writer.rows(), t).transpose());
        let mut dependencies = described.take(DESCRIBED_TASKS + 1).collect::<Result<Vec<_>>>()?;
        if let Some(rest) = dependencies.get_mut(DESCRIBED_TASKS) {
            *rest = Notice::AndSoOn(tasks.len());
        }
        Ok(Added { task_ids: tasks.iter().map(|task| task.id).collect(), dependencies })
    })
}

/// The tasks of an earlier, identical request, if this one is only its retry.
pub(super) fn replay(writer: &mut Writer, earlier: Option<&Entry>) -> Result<Option<Vec<Task>>> {
    let Some(entry) = earlier else { return Ok(None) };
    if !is_untouched(writer.rows(), entry)? {
        return Ok(None);
    }
    writer.warn(Warning::Retried { workflow_id: entry.workflow_id() });
    entry.made(Entity::Task).map(Some)
}

#[derive(PartialEq)]
pub(super) enum Numbering {
    /// The workflow is new, so a number is a position in the list.
    Starts,
    Continues,
}

struct NewTask<'a> {
    fields: &'a TaskFields,
    argument: String,
    nested_in: Option<usize>,
}

/// Nested subtasks come after all top-level tasks, which so keep their positions.
fn flatten<'a>(single: Option<&'a TaskFields>, list: &'a [TaskFields]) -> Result<Vec<NewTask<'a>>> {
    let listed = list.iter().enumerate().map(|(index, fields)| (fields, format!("tasks[{index}]")));
    let top_level = single.map(|fields| (fields, "task".to_owned())).into_iter().chain(listed);
    let mut drafts: Vec<NewTask> =
        top_level.map(|(fields, argument)| NewTask { fields, argument, nested_in: None }).collect();
    let mut next = 0;
    while let Some(NewTask { fields, argument, .. }) = drafts.get(next) {
        let (fields, argument) = (*fields, argument.clone());
        drafts.extend(fields.subtasks.iter().enumerate().map(|(index, fields)| NewTask {
            fields,
            argument: format!("{argument}.subtasks[{index}]"),
            nested_in: Some(next),
        }));
        next += 1;
    }
    limits::check(Counted::TasksInCall, drafts.len()).at("tasks")?;
    Ok(drafts)
}

pub(super) fn insert_tasks(
    writer: &mut Writer,
    caller: &Caller,
    workflow: &Workflow,
    (single, list): (Option<&TaskFields>, &[TaskFields]),
    paths: &KeptPaths,
    numbering: Numbering,
) -> Result<Vec<Task>> {
    let rows = writer.rows();
    let drafts = flatten(single, list)?;
    let total = rows.counts(workflow.uuid)?.total() as usize + drafts.len();
    limits::check(Counted::TasksInWorkflow, total).at("tasks")?;

    let mut batch = Batch::default();
    let mut tasks = Vec::with_capacity(drafts.len());
    for (draft, id) in
        drafts.iter().zip(writer.reserve_task_ids(workflow.uuid, drafts.len() as u32)?)
    {
        let NewTask { fields, argument, nested_in } = draft;
        let mut task = Task::blank(workflow.uuid, id, writer.now);
        fields.apply(caller, &mut task, paths, writer.now).at(argument)?;
        batch.enter(&task, fields.key.as_deref(), argument).at(argument)?;
        if let Some(group) = &fields.group {
            task.group =
                Some(find_or_create_group(writer, workflow, group).at("group").at(argument)?.uuid);
        }
        if let Some(written) = &fields.assignee {
            assign(writer, caller, &mut task, written).at(argument)?;
        }
        if numbering == Numbering::Starts && nested_in.is_none() {
            batch.positions.push(task.uuid);
        }
        tasks.push(task);
    }

    // References are resolved before any task is stored, so that none hits a new task's id.
    let mut targets = Vec::with_capacity(drafts.len());
    for (index, NewTask { fields, argument, nested_in }) in drafts.iter().enumerate() {
        tasks[index].parent = match (nested_in, &fields.parent) {
            (Some(outer), _) => Some(tasks[*outer].uuid),
            (None, Some(parent)) => {
                Some(batch.task(rows, workflow, parent).at("parent").at(argument)?)
            }
            (None, None) => None,
        };
        let references = fields.dependencies.as_deref().unwrap_or_default();
        targets.push(batch.targets(rows, workflow, references).at(argument)?);
    }

    let index_of: HashMap<Uuid, usize> =
        tasks.iter().enumerate().map(|(at, t)| (t.uuid, at)).collect();
    inherit(writer, &mut tasks, &index_of, |task| &mut task.group)?;
    inherit(writer, &mut tasks, &index_of, |task| &mut task.assignee)?;
    follow_parents_aside(&mut tasks, &index_of, writer.now);
    tasks.iter().try_for_each(|task| writer.insert(task))?;
    for task in &tasks {
        if task.status == Status::Blocked {
            record_hold(writer, caller, task.uuid)?;
        }
        warn_if_parent_is_finished(writer, task)?;
    }
    check_link_count(rows, targets.iter().map(|targets| (1, &targets[..]))).at("tasks")?;
    let mut linker = Linker::default();
    for ((task, targets), draft) in tasks.iter().zip(&targets).zip(&drafts) {
        if !targets.is_empty() {
            linker.link(writer, task, targets).at(&draft.argument)?;
        }
    }

    let has_edges = targets.iter().any(|targets| !targets.is_empty());
    if let Some(cycle) = cycle_through(rows, &tasks, &index_of, has_edges)? {
        let argument_of = |task| index_of.get(&task).map(|&at| drafts[at].argument.clone());
        return Err(linker.refuse(rows, &cycle, &batch, argument_of)?);
    }
    Ok(tasks)
}

/// Pending subtasks of a task that is added as cancelled or deferred are so too.
fn follow_parents_aside(tasks: &mut [Task], index_of: &HashMap<Uuid, usize>, now: Timestamp) {
    let mut subtasks = vec![Vec::new(); tasks.len()];
    for (at, task) in tasks.iter().enumerate() {
        task.parent.and_then(|it| index_of.get(&it)).inspect(|parent| subtasks[**parent].push(at));
    }
    let mut aside = Vec::from_iter((0..tasks.len()).filter(|at| tasks[*at].status.is_set_aside()));
    while let Some(parent) = aside.pop() {
        let status = tasks[parent].status;
        for &at in &subtasks[parent] {
            if tasks[at].status == Status::Pending {
                tasks[at].move_to(status, now);
                aside.push(at);
            }
        }
    }
}

/// Reads no more of the old plan than a cycle through the `new` tasks could cross.
fn cycle_through(
    rows: Rows,
    new: &[Task],
    index_of: &HashMap<Uuid, usize>,
    has_edges: bool,
) -> Result<Option<Vec<Uuid>>> {
    let is_new = |task: Uuid| index_of.contains_key(&task);
    if !has_edges && !new.iter().any(|task| task.parent.is_some_and(is_new)) {
        return Ok(None);
    }
    // An old task can wait for a new one only as its parent.
    let old_parents: HashSet<Uuid> =
        new.iter().filter_map(|task| task.parent).filter(|parent| !is_new(*parent)).collect();
    let starts = new.iter().map(|task| task.uuid);
    let parent = match Vec::from_iter(old_parents)[..] {
        _ if !has_edges => return find_cycle(rows, starts, is_new),
        [] => return find_cycle(rows, starts, is_new),
        [parent] => parent,
        _ => return find_cycle_anywhere(rows, starts),
    };
    let above = lineage(rows, parent)?;
    for task in &above {
        if rows.has_dependents(*task)? {
            // The plan had no cycle, so nothing that the parent's start waits for leads back.
            return find_cycle_past(rows, starts, &above, |_| true);
        }
    }
    // Nothing depends on the parent or a task above it, so the old plan has no way back in.
    find_cycle(rows, starts, is_new)
}

/// Gives each subtask whose `field` is empty that of the nearest task above it.
fn inherit<T: Clone>(
    writer: &mut Writer,
    tasks: &mut [Task],
    index_of: &HashMap<Uuid, usize>,
    field: fn(&mut Task) -> &mut Option<T>,
) -> Result<()> {
    // Each is visited once, which also ends a walk round a cycle of parents, refused later.
    let mut is_visited = vec![false; tasks.len()];
    for first in 0..tasks.len() {
        let (mut at, mut heirs) = (first, Vec::new());
        let value = loop {
            let was_visited = std::mem::replace(&mut is_visited[at], true);
            let own = field(&mut tasks[at]).clone();
            let Some(parent) = tasks[at].parent.filter(|_| own.is_none() && !was_visited) else {
                break own;
            };
            heirs.push(at);
            match index_of.get(&parent) {
                Some(&above) => at = above,
                None => break field(&mut writer.task(parent)?).take(),
            }
        };
        heirs.into_iter().for_each(|heir| field(&mut tasks[heir]).clone_from(&value));
    }
    Ok(())
}
