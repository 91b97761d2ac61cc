//! What a stored task waits for, by itself and through the tasks above it.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::ancestry::{lineage, unknown_lineage};
use crate::db::Rows;
use crate::model::{Result, TaskLink};

/// Blockers are named to be dealt with, so those of the nearest levels are enough.
const MOST_OBSTACLES: usize = 16;

/// A task's own and inherited dependencies, each with the nearest task that names it.
pub(crate) fn all_dependencies_of(rows: Rows, task: Uuid) -> Result<Vec<(Uuid, TaskLink)>> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for holder in lineage(rows, task)? {
        let new = rows.dependencies_of(holder)?.into_iter().filter(|t| seen.insert(t.uuid));
        all.extend(new.map(|dependency| (holder, dependency)));
    }
    Ok(all)
}

/// All that a task waits for directly, finished or not: its subtasks, then its dependencies.
pub(crate) fn awaited_by(rows: Rows, task: Uuid) -> Result<Vec<TaskLink>> {
    let dependencies = all_dependencies_of(rows, task)?.into_iter().map(|(_, awaited)| awaited);
    Ok(rows.subtasks(task)?.into_iter().chain(dependencies).collect())
}

/// The unfinished tasks that a task waits for, and any blocked or deferred task above it.
pub(crate) fn blockers_of(rows: Rows, task: Uuid) -> Result<Vec<TaskLink>> {
    Blockers::default().of(rows, task)
}

/// [`blockers_of`] for many tasks, which reads what lies above them once.
#[derive(Default)]
pub(crate) struct Blockers {
    /// For each task that was read, the nearest obstacle at or above it.
    nearest: HashMap<Uuid, Option<usize>>,
    obstacles: Vec<StuckTask>,
}

/// A task that holds up all beneath it: it is blocked or deferred, or has unmet dependencies.
struct StuckTask {
    task: TaskLink,
    unmet: Vec<TaskLink>,
    above: Option<usize>,
}

impl Blockers {
    pub(crate) fn of(&mut self, rows: Rows, task: Uuid) -> Result<Vec<TaskLink>> {
        let nearest = self.read(rows, task)?;
        let obstacles = std::iter::successors(nearest, |at| self.obstacles[*at].above)
            .map(|at| &self.obstacles[at])
            .take(MOST_OBSTACLES);
        let mut seen = HashSet::new();
        let unmet = obstacles.clone().flat_map(|o| &o.unmet).filter(|t| seen.insert(t.uuid));
        let blocked =
            obstacles.map(|o| &o.task).filter(|t| t.uuid != task && t.status.pauses_subtasks());

        let mut blockers = unfinished(rows.subtasks(task)?);
        blockers.extend(unmet.chain(blocked).cloned());
        Ok(blockers)
    }

    fn read(&mut self, rows: Rows, task: Uuid) -> Result<Option<usize>> {
        let (unread, known) = unknown_lineage(rows, task, &self.nearest)?;
        let mut above = known.flatten();
        for uuid in unread.into_iter().rev() {
            let (task, unmet) = (rows.task_link(uuid)?, unfinished(rows.dependencies_of(uuid)?));
            if task.status.pauses_subtasks() || !unmet.is_empty() {
                self.obstacles.push(StuckTask { task, unmet, above });
                above = Some(self.obstacles.len() - 1);
            }
            self.nearest.insert(uuid, above);
        }
        Ok(above)
    }
}

fn unfinished(mut tasks: Vec<TaskLink>) -> Vec<TaskLink> {
    tasks.retain(|task| !task.status.is_finished());
    tasks
}
