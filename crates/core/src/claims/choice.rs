//! Chooses the task that a claim gets.

use uuid::Uuid;

use super::{Agent, Footprint, Watch};
use crate::plan::{Priority, Task, TaskId};
use crate::schedule::Scheduled;
use crate::store::Rows;
use crate::wording::quote;
use crate::{Result, limits};

/// How many ready tasks a claim looks through for one whose files are free.
const LOOKAHEAD: u32 = 50;

/// A task that a claim can have.
pub(super) struct Choice {
    pub task: Task,
    /// A warning, if it shares files with a task that another agent has in progress.
    pub overlap: Option<String>,
}

impl Choice {
    pub(super) fn of(rows: Rows, task: Task, agent: Option<&Agent>) -> Result<Self> {
        let reach = Reach::of(rows, task)?;
        let busy = in_progress_beside(rows, &reach, agent)?;
        Ok(Self::among(reach, &busy))
    }

    fn among(reach: Reach, busy: &[Reach]) -> Self {
        // The parts of one task are meant to run side by side.
        let busy = footprint(busy.iter().filter(|other| other.source != reach.source));
        let mut files = reach.files.iter().take(limits::COMPARED_FILES);
        let overlap = files.find_map(|file| busy.overlap_with(file)).map(|(other, path)| {
            format!(
                "{other} is in progress and also touches {}. Read such a file again before each edit.",
                quote(path)
            )
        });
        Self { task: reach.task, overlap }
    }
}

/// The files that work on a task touches: its own, or else those of its parent.
struct Reach {
    task: Task,
    files: Vec<String>,
    /// The task that lists them.
    source: Uuid,
}

impl Reach {
    fn of(rows: Rows, task: Task) -> Result<Self> {
        let (source, files) = match task.parent.filter(|_| task.files.is_empty()) {
            Some(parent) => (parent, rows.files_of_task(parent)?),
            None => (task.uuid, task.files.clone()),
        };
        Ok(Self { task, files, source })
    }
}

/// First a task that the agent holds, then one whose agent has gone, then a ready one.
pub(super) fn choose(
    rows: Rows,
    workflow: Uuid,
    agent: Option<&Agent>,
    group: Option<Uuid>,
) -> Result<Option<Choice>> {
    if let Some(agent) = agent {
        // An agent that has split its task goes on to the parts.
        let mut held = rows.tasks_held_by(workflow, &agent.handle)?.into_iter();
        if let Some(own) = held.find(|held| !held.has_open_subtasks) {
            return Ok(Some(Choice { task: own.task, overlap: None }));
        }
    }
    if let Some(lapsed) = first_lapsed(rows, workflow, group)? {
        return Choice::of(rows, lapsed.task, agent).map(Some);
    }

    let Some(first) = candidates(rows, workflow, agent, group, 1)?.into_iter().next() else {
        return Ok(None);
    };
    let first = Reach::of(rows, first)?;
    let busy = in_progress_beside(rows, &first, agent)?;
    // A parent's files may or may not be this part's, which is worth a warning and no more.
    let listed = footprint(busy.iter().filter(|other| other.source == other.task.uuid));
    let is_clear = |task: &Task| {
        task.files
            .iter()
            .take(limits::COMPARED_FILES)
            .all(|file| listed.overlap_with(file).is_none())
    };
    let clear = match is_clear(&first.task) {
        true => None,
        false => {
            candidates(rows, workflow, agent, group, LOOKAHEAD + 1)?.into_iter().find(is_clear)
        }
    };
    let chosen = clear.map_or(Ok(first), |task| Reach::of(rows, task))?;
    Ok(Some(Choice::among(chosen, &busy)))
}

/// The most urgent lapsed task that nothing has come to hold up since it was claimed.
pub(crate) fn first_lapsed(
    rows: Rows,
    workflow: Uuid,
    group: Option<Uuid>,
) -> Result<Option<Scheduled>> {
    let lapsed = Watch::new(rows).lapsed_tasks(workflow)?;
    let mut open = Vec::new();
    for task in lapsed {
        let held = rows.scheduled(task)?;
        if rows.other_assignee(&held.task)?.is_none() {
            open.push(held);
        }
    }
    Ok(open
        .into_iter()
        .filter(|held| held.is_free() && (group.is_none() || held.task.group == group))
        .min_by_key(|held| held.task.offer_order(held.urgency)))
}

/// The ready tasks in the order that this claim likes them. The agent's own group comes
/// first, where its context is already paid for, but nothing keeps a critical task waiting.
fn candidates(
    rows: Rows,
    workflow: Uuid,
    agent: Option<&Agent>,
    group: Option<Uuid>,
    limit: u32,
) -> Result<Vec<Task>> {
    let mut ready = match group {
        Some(group) => rows.ready_in_group(group, limit)?,
        None => rows.ready_tasks(workflow, limit)?,
    };
    let own_group = agent.filter(|agent| agent.workflow == workflow).and_then(|agent| agent.group);
    if let (None, Some(own_group)) = (group, own_group) {
        ready.splice(..0, rows.ready_in_group(own_group, limit)?);
        ready.sort_by_key(|ready| ready.urgency != Some(Priority::Critical));
    }
    Ok(ready.into_iter().map(|ready| ready.task).collect())
}

/// Other agents' tasks that a task could share files with.
fn in_progress_beside(rows: Rows, reach: &Reach, agent: Option<&Agent>) -> Result<Vec<Reach>> {
    if reach.files.is_empty() {
        return Ok(Vec::new());
    }
    let is_own = |other: &Task| agent.is_some_and(|agent| other.is_held_by(&agent.handle));
    let mut tasks = rows.tasks_in_progress_with_files(reach.task.workflow)?;
    tasks.retain(|other| other.uuid != reach.task.uuid && !is_own(other));
    tasks.into_iter().map(|task| Reach::of(rows, task)).collect()
}

type Busy<'a> = Footprint<(TaskId, &'a str)>;

fn footprint<'a>(tasks: impl IntoIterator<Item = &'a Reach>) -> Busy<'a> {
    let files = tasks.into_iter().flat_map(|reach| {
        reach.files.iter().map(|file| (file.as_str(), (reach.task.id, file.as_str())))
    });
    Footprint::of(files)
}
