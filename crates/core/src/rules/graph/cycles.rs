//! Finds a cycle among the stored links, reading only what the changed tasks can reach.

use std::collections::HashMap;

use uuid::Uuid;
use workflow_base::wording::list;

use crate::db::Rows;
use crate::model::{Cause, Code, Error, Event, Result, TaskId};

enum Visit {
    OnPath(usize),
    Done,
}

/// A cycle reachable from `starts` through tasks that are `in_scope`. Each task in it waits
/// for the next, and the last for the first.
pub(crate) fn find_cycle(
    rows: Rows,
    starts: impl IntoIterator<Item = Uuid>,
    in_scope: impl Fn(Uuid) -> bool,
) -> Result<Option<Vec<Uuid>>> {
    search(rows, starts, HashMap::new(), in_scope)
}

/// The same where no cycle can pass through the start of any task in `cleared`.
pub(crate) fn find_cycle_past(
    rows: Rows,
    starts: impl IntoIterator<Item = Uuid>,
    cleared: &[Uuid],
) -> Result<Option<Vec<Uuid>>> {
    let visits = cleared.iter().map(|task| (Event::Start(*task), Visit::Done)).collect();
    search(rows, starts, visits, |_| true)
}

fn search(
    rows: Rows,
    starts: impl IntoIterator<Item = Uuid>,
    mut visits: HashMap<Event<Uuid>, Visit>,
    in_scope: impl Fn(Uuid) -> bool,
) -> Result<Option<Vec<Uuid>>> {
    let mut unvisited: Vec<_> = starts.into_iter().map(Event::Finish).collect();
    // Each step of the path holds its event and the events that it has yet to follow.
    let mut path: Vec<(Event<Uuid>, Vec<Event<Uuid>>)> = Vec::new();
    loop {
        let Some(event) = path.last_mut().map_or(&mut unvisited, |(_, rest)| rest).pop() else {
            let Some((finished, _)) = path.pop() else { return Ok(None) };
            visits.insert(finished, Visit::Done);
            continue;
        };
        match visits.get(&event) {
            Some(Visit::OnPath(depth)) => return Ok(Some(tasks_of(&path[*depth..]))),
            None if in_scope(event.task()) => {
                visits.insert(event, Visit::OnPath(path.len()));
                path.push((event, awaited_events(rows, event)?));
            }
            _ => {}
        }
    }
}

fn awaited_events(rows: Rows, event: Event<Uuid>) -> Result<Vec<Event<Uuid>>> {
    let (finishes, start) = match event {
        Event::Start(task) => (rows.dependencies_of(task)?, rows.parent_of(task)?),
        Event::Finish(task) => (rows.subtasks(task)?, Some(task)),
    };
    Ok(finishes
        .iter()
        .map(|task| Event::Finish(task.uuid))
        .chain(start.map(Event::Start))
        .collect())
}

fn tasks_of<T>(path: &[(Event<Uuid>, T)]) -> Vec<Uuid> {
    let mut tasks: Vec<Uuid> = path.iter().map(|(event, _)| event.task()).collect();
    tasks.dedup();
    if tasks.len() > 1 && tasks.first() == tasks.last() {
        tasks.pop();
    }
    tasks
}

/// Fails if the links now stored make a cycle through any of `tasks`.
pub(crate) fn refuse_cycle(rows: Rows, tasks: impl IntoIterator<Item = Uuid>) -> Result<()> {
    let Some(cycle) = find_cycle(rows, tasks, |_| true)? else { return Ok(()) };
    let tasks = ids_of(rows, &cycle)?;
    let reason = format!(
        "This makes a cycle, where each task waits for the next: {}. Remove one of these links.",
        list(tasks.iter().map(TaskId::to_string))
    );
    Err(Error::new(Code::Cycle, reason).because(Cause::Cycle { tasks }))
}

pub(super) fn ids_of(rows: Rows, tasks: &[Uuid]) -> Result<Vec<TaskId>> {
    tasks.iter().map(|task| Ok(rows.task_link(*task)?.id)).collect()
}
