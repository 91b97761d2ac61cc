//! Finds a cycle among the stored links, reading only what the changed tasks can reach.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use crate::db::{Links, Rows};
use crate::model::{Event, Refusal, Result, TaskId};

/// About two milliseconds of searching.
const FEW_STEPS: usize = 500;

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
    find_cycle_past(rows, starts, &[], in_scope)
}

/// A cycle through any of `starts`. It lies both among what they wait for and among what waits for
/// them, and one of the two is most often small.
pub(crate) fn find_cycle_anywhere(
    rows: Rows,
    starts: impl IntoIterator<Item = Uuid>,
) -> Result<Option<Vec<Uuid>>> {
    let (starts, steps) = (Vec::from_iter(starts), Cell::new(0));
    let is_near = |_| steps.replace(steps.get() + 1) < FEW_STEPS;
    let found = find_cycle(rows, starts.clone(), is_near)?;
    if found.is_some() || steps.get() <= FEW_STEPS {
        return Ok(found);
    }
    let later = few_after(rows, &starts)?;
    find_cycle(rows, starts, |task| later.as_ref().is_none_or(|later| later.contains(&task)))
}

/// These tasks and all that may wait for them, unless they are many.
fn few_after(rows: Rows, starts: &[Uuid]) -> Result<Option<HashSet<Uuid>>> {
    let mut unvisited = Vec::from_iter(starts.iter().copied().map(Event::Start));
    let mut seen = HashSet::new();
    while let Some(event) = unvisited.pop() {
        if seen.len() + unvisited.len() > FEW_STEPS {
            return Ok(None);
        }
        match event {
            _ if !seen.insert(event) => {}
            Event::Start(task) => {
                unvisited.push(Event::Finish(task));
                unvisited.extend(rows.beneath(task, Links::All)?.into_iter().map(Event::Start));
            }
            Event::Finish(task) => {
                unvisited.extend(rows.parent_of(task)?.map(Event::Finish));
                let dependents = rows.first_dependents_of(task, FEW_STEPS + 1)?;
                unvisited.extend(dependents.iter().map(|it| Event::Start(it.uuid)));
            }
        }
    }
    Ok(Some(seen.into_iter().map(Event::task).collect()))
}

/// Like [`find_cycle`], where no cycle can pass through the start of any task in `cleared`.
pub(crate) fn find_cycle_past(
    rows: Rows,
    starts: impl IntoIterator<Item = Uuid>,
    cleared: &[Uuid],
    in_scope: impl Fn(Uuid) -> bool,
) -> Result<Option<Vec<Uuid>>> {
    let mut visits: HashMap<_, _> =
        cleared.iter().map(|task| (Event::Start(*task), Visit::Done)).collect();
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
                let (tasks, start) = directly_before(rows, event, Links::All)?;
                let finishes = tasks.into_iter().map(Event::Finish);
                path.push((event, finishes.chain(start).collect()));
            }
            _ => {}
        }
    }
}

/// What must come before `event`: the finishing of these tasks, and perhaps the start of one.
pub(crate) fn directly_before(
    rows: Rows,
    event: Event<Uuid>,
    which: Links,
) -> Result<(Vec<Uuid>, Option<Event<Uuid>>)> {
    Ok(match event {
        Event::Start(task) => (rows.awaited(task, which)?, rows.parent_of(task)?.map(Event::Start)),
        Event::Finish(task) => (rows.beneath(task, which)?, Some(Event::Start(task))),
    })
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
    let Some(cycle) = find_cycle_anywhere(rows, tasks)? else { return Ok(()) };
    let tasks = ids_of(rows, &cycle)?;
    let path = tasks.iter().take(SHOWN_STEPS).map(TaskId::to_string).collect();
    Err(Refusal::Cycle { tasks, path }.into())
}

pub(super) fn ids_of(rows: Rows, tasks: &[Uuid]) -> Result<Vec<TaskId>> {
    tasks.iter().map(|task| Ok(rows.task_link(*task)?.id)).collect()
}

/// Of a cycle that is refused.
pub(super) const SHOWN_STEPS: usize = 10;
