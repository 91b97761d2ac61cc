//! Chooses the task that a claim gets.

use std::cell::OnceCell;
use std::collections::HashSet;

use uuid::Uuid;

use super::lease::Leases;
use crate::caller::Caller;
use crate::db::Rows;
use crate::model::{Agent, Priority, Result, Scheduled, Task, Warning, limits};
use crate::project::{Footprint, ProjectFiles};
use crate::rules::files_of;

/// How many ready tasks a claim looks through for one whose files are free.
const LOOKAHEAD: u32 = 50;

/// A task that a claim can have.
pub(crate) struct Choice {
    pub task: Task,
    /// A warning, if it shares files with a task that another agent has in progress.
    pub overlap: Option<Warning>,
}

impl Choice {
    pub(super) fn of(rows: Rows, task: Task, agent: Option<&Agent>) -> Result<Self> {
        let own = TaskFiles::of(rows, task)?;
        let busy = Busy::beside(rows, &own, agent)?;
        Self::among(rows, own, busy.as_ref())
    }

    fn among(rows: Rows, own: TaskFiles, busy: Option<&Busy>) -> Result<Self> {
        // The parts of one task are meant to run side by side.
        let rivals = busy.map(|busy| busy.among(|other| other.source != own.source));
        let Some((other, path)) = rivals.and_then(|rivals| rivals.sharing(&own.files)) else {
            return Ok(Self { task: own.task, overlap: None });
        };
        let elsewhere = rows.workflow(other.workflow)?.filter(|it| it.uuid != own.task.workflow);
        let workflow = elsewhere.map(|workflow| workflow.name);
        let overlap = Warning::SharedFile { other: other.id, workflow, path: path.to_owned() };
        Ok(Self { task: own.task, overlap: Some(overlap) })
    }
}

/// The files that work on a task touches: its own, or else those of its parent.
struct TaskFiles {
    task: Task,
    files: Vec<String>,
    /// The task that lists them.
    source: Uuid,
}

impl TaskFiles {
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
        let mut held = rows.tasks_claimed_by(workflow, &agent.handle)?.into_iter();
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
    let first = TaskFiles::of(rows, first)?;
    let busy = Busy::beside(rows, &first, agent)?;
    // A parent's files may or may not be this part's, which is worth a warning and no more.
    let listed = busy.as_ref().map(|busy| busy.among(|other| other.source == other.task.uuid));
    let is_clear = |task: &Task| listed.as_ref().is_none_or(|it| it.sharing(&task.files).is_none());
    let clear = match is_clear(&first.task) {
        true => None,
        false => {
            candidates(rows, workflow, agent, group, LOOKAHEAD + 1)?.into_iter().find(is_clear)
        }
    };
    let chosen = clear.map_or(Ok(first), |task| TaskFiles::of(rows, task))?;
    Choice::among(rows, chosen, busy.as_ref()).map(Some)
}

/// The most urgent lapsed task that nothing has come to hold up since it was claimed.
pub(crate) fn first_lapsed(
    rows: Rows,
    workflow: Uuid,
    group: Option<Uuid>,
) -> Result<Option<Scheduled>> {
    let mut open = Vec::new();
    for task in Leases::new(rows).lapsed_tasks(workflow)? {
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

/// What other agents have in progress, in any workflow of the project.
struct Busy {
    tasks: Vec<TaskFiles>,
    files: ProjectFiles,
}

impl Busy {
    /// `None` where no file could be shared.
    fn beside(rows: Rows, own: &TaskFiles, agent: Option<&Agent>) -> Result<Option<Self>> {
        if own.files.is_empty() {
            return Ok(None);
        }
        let is_own = |other: &Task| agent.is_some_and(|agent| other.is_claimed_by(&agent.handle));
        let mut tasks = rows.tasks_in_progress_with_files(own.task.workflow)?;
        tasks.retain(|other| other.uuid != own.task.uuid && !is_own(other));
        if tasks.is_empty() {
            return Ok(None);
        }
        let Some(workflow) = rows.workflow(own.task.workflow)? else { return Ok(None) };
        Ok(Some(Self {
            tasks: tasks
                .into_iter()
                .map(|task| TaskFiles::of(rows, task))
                .collect::<Result<_>>()?,
            files: files_of(rows, &Caller::person(None), &workflow)?,
        }))
    }

    fn among(&self, counts: impl Fn(&TaskFiles) -> bool) -> Rivals<'_> {
        let tasks = self.tasks.iter().filter(|own| counts(own));
        let entries = tasks.flat_map(|own| own.files.iter().map(|file| (&own.task, &**file)));
        let entries: Vec<ListedPath> = entries.collect();
        let names = file_names(entries.iter().map(|(_, file)| *file));
        Rivals { files: &self.files, entries, names, resolved: OnceCell::new() }
    }
}

/// A path, folder or glob, with the task that lists it.
type ListedPath<'a> = (&'a Task, &'a str);

struct Rivals<'a> {
    files: &'a ProjectFiles,
    entries: Vec<ListedPath<'a>>,
    /// Of the files, if there is no folder or glob among them.
    names: Option<HashSet<String>>,
    resolved: OnceCell<Footprint<ListedPath<'a>>>,
}

impl<'a> Rivals<'a> {
    /// An entry that could name the same file as one of `own`.
    fn sharing(&self, own: &[String]) -> Option<ListedPath<'a>> {
        let own = own.iter().take(limits::COMPARED_FILES).map(String::as_str);
        // Files of other names differ wherever they lie, which spares most claims a look for them.
        let names = self.names.as_ref().zip(file_names(own.clone()));
        if self.entries.is_empty() || names.is_some_and(|(theirs, own)| theirs.is_disjoint(&own)) {
            return None;
        }
        let resolved = self.resolved.get_or_init(|| {
            let all: Vec<_> =
                self.entries.iter().map(|it| (self.files.resolve(it.1, &[]), *it)).collect();
            Footprint::of(all.iter().flat_map(|(paths, it)| paths.iter().map(|p| (&**p, *it))))
        });
        let mut paths = own.clone().flat_map(|file| self.files.resolve(file, &[]));
        let real = paths.find_map(|path| resolved.overlap_with(&path));
        real.or_else(|| own.into_iter().find_map(|file| self.planning(file)))
    }

    /// An entry of which `file` is the ending, or the other way round, where both are only planned.
    fn planning(&self, file: &str) -> Option<ListedPath<'a>> {
        let means = |ending: &str, path: &str| {
            let path = [self.files.normalise(path)];
            self.files.resolve(ending, &path) == path
        };
        let name = ProjectFiles::name_of(file);
        let mut namesakes = self.entries.iter().filter(|it| ProjectFiles::name_of(it.1) == name);
        namesakes.find(|(_, other)| means(file, other) || means(other, file)).copied()
    }
}

fn file_names<'a>(entries: impl Iterator<Item = &'a str>) -> Option<HashSet<String>> {
    Footprint::of(entries.map(|file| (file, ()))).file_names()
}
