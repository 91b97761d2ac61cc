//! Keeps the values that scheduling reads, at a cost in step with what changes.
//!
//! Each value of a task follows from its direct neighbours alone:
//! - `waiting`: a dependency of its own is unfinished, or its parent is `waiting`, blocked or
//!   deferred;
//! - `open_subtasks`: a direct subtask is unfinished;
//! - `urgency`: 0 once finished, else the highest of its own priority, its parent's
//!   `urgency` and its dependents' `subtree_urgency`;
//! - `subtree_urgency`: the highest `urgency` of it and all beneath it, since subtasks
//!   wait for their ancestors' dependencies too.
//!
//! A change queues the tasks that it touches. Settling recomputes each one, and queues its
//! neighbours only when a value moved.

use std::collections::{HashSet, VecDeque};

use rusqlite::params;
use uuid::Uuid;

use super::columns::first_column;
use crate::db::{Rows, Writer};
use crate::model::{Counts, Priority, Result, Status, Task, TaskId};

const DEPENDENTS: &str = "SELECT task FROM dependencies WHERE depends_on = ?1";

#[derive(Default)]
pub(crate) struct Unsettled {
    queue: VecDeque<Uuid>,
    queued: HashSet<Uuid>,
}

impl Unsettled {
    pub(super) fn add(&mut self, tasks: impl IntoIterator<Item = Uuid>) {
        self.queue.extend(tasks.into_iter().filter(|task| self.queued.insert(*task)));
    }

    fn take(&mut self) -> Option<Uuid> {
        self.queue.pop_front().inspect(|task| {
            self.queued.remove(task);
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Derived {
    waiting: bool,
    open_subtasks: bool,
    urgency: u8,
    subtree_urgency: u8,
}

impl Derived {
    fn is_free(self) -> bool {
        !self.waiting && !self.open_subtasks
    }
}

struct Recomputed {
    id: TaskId,
    status: Status,
    parent: Option<Uuid>,
    stored: Derived,
    due: Derived,
}

impl Writer<'_> {
    /// Returns the tasks that became ready. The graph must be free of cycles by now.
    pub(crate) fn settle(&mut self) -> Result<Vec<TaskId>> {
        let mut became_ready = Vec::new();
        // Urgency runs from later tasks to earlier ones, so a new plan settles in one pass.
        self.unsettled.queue.make_contiguous().reverse();
        while let Some(uuid) = self.unsettled.take() {
            self.step();
            let Some(task) = self.recompute(uuid)? else { continue };
            if task.stored == task.due {
                continue;
            }
            if task.status == Status::Pending && task.due.is_free() && !task.stored.is_free() {
                became_ready.push(task.id);
            }
            self.store_and_spread(uuid, &task)?;
        }
        became_ready.sort();
        became_ready.dedup();
        Ok(became_ready)
    }

    fn store_and_spread(&mut self, uuid: Uuid, task: &Recomputed) -> Result<()> {
        let (rows, stored, due) = (self.rows(), task.stored, task.due);
        rows.execute(
            "UPDATE tasks SET waiting = ?2, open_subtasks = ?3, urgency = ?4, subtree_urgency = ?5
             WHERE uuid = ?1",
            params![uuid, due.waiting, due.open_subtasks, due.urgency, due.subtree_urgency],
        )?;
        if stored.waiting != due.waiting {
            self.unsettled.add(rows.beneath(uuid, Links::All)?);
        } else if stored.urgency != due.urgency && due.open_subtasks {
            self.unsettled.add(rows.beneath(uuid, Links::ToUnfinished)?);
        }
        if stored.subtree_urgency != due.subtree_urgency {
            let unmet = rows.awaited(uuid, Links::ToUnfinished)?;
            if !unmet.is_empty() {
                let sql = "UPDATE dependencies SET urgency = ?2 WHERE task = ?1 AND NOT met";
                rows.execute(sql, params![uuid, due.subtree_urgency])?;
            }
            self.unsettled.add(unmet.into_iter().chain(task.parent));
        }
        Ok(())
    }

    /// Queues what depends on a task that was added, changed or removed.
    pub(super) fn task_changed(
        &mut self,
        before: Option<&Task>,
        after: Option<&Task>,
    ) -> Result<()> {
        let counted = |task: &Task| (task.status, task.group);
        if before.map(counted) != after.map(counted) {
            for (task, step) in [(before, -1), (after, 1)] {
                let Some(task) = task else { continue };
                for owner in [Some(task.workflow), task.group].into_iter().flatten() {
                    self.add_to_tally(owner, task.status, step)?;
                }
            }
        }
        // A claim changes nothing that is derived, and neither do most edits.
        let bearing = |task: &Task| (task.status.is_finished(), task.priority, task.parent);
        if before.map(bearing) != after.map(bearing) {
            for task in [before, after].into_iter().flatten() {
                self.unsettled.add([task.uuid].into_iter().chain(task.parent));
            }
        }
        let (Some(before), Some(after)) = (before, after) else { return Ok(()) };
        if before.status.pauses_subtasks() != after.status.pauses_subtasks() {
            let subtasks = self.beneath(after.uuid, Links::All)?;
            self.unsettled.add(subtasks);
        }
        if before.status.is_finished() != after.status.is_finished() {
            // A finished task inherits nothing, so a met edge's urgency is left to go stale.
            let sql = match after.status.is_finished() {
                true => "UPDATE dependencies SET met = 1 WHERE depends_on = ?1",
                false => {
                    "UPDATE dependencies
                     SET met = 0, urgency = (SELECT subtree_urgency FROM tasks WHERE uuid = task)
                     WHERE depends_on = ?1"
                }
            };
            let dependents = self.all(DEPENDENTS, [after.uuid], first_column)?;
            if !dependents.is_empty() {
                self.execute(sql, [after.uuid])?;
            }

            self.unsettled.add(dependents);
        }
        Ok(())
    }
}

/// Which of a task's links a walk through the graph follows.
#[derive(Clone, Copy)]
pub(crate) enum Links {
    All,
    ToUnfinished,
}

impl Rows<'_> {
    /// A task's own dependencies. No task's row is read.
    pub(crate) fn awaited(self, task: Uuid, which: Links) -> Result<Vec<Uuid>> {
        let sql = match which {
            Links::All => "SELECT depends_on FROM dependencies WHERE task = ?1",
            Links::ToUnfinished => {
                "SELECT depends_on FROM dependencies WHERE task = ?1 AND NOT met"
            }
        };
        self.all(sql, [task], first_column)
    }

    pub(crate) fn beneath(self, task: Uuid, which: Links) -> Result<Vec<Uuid>> {
        let sql = match which {
            Links::All => "SELECT uuid FROM tasks WHERE parent = ?1",
            Links::ToUnfinished => {
                "SELECT uuid FROM tasks WHERE parent = ?1 AND finished_at IS NULL"
            }
        };
        self.all(sql, [task], first_column)
    }

    fn recompute(self, task: Uuid) -> Result<Option<Recomputed>> {
        self.optional(
            "SELECT t.number, t.status, t.parent, t.priority,
                    t.waiting, t.open_subtasks, t.urgency, t.subtree_urgency,
                    coalesce(p.waiting OR p.status IN ('blocked', 'deferred'), 0)
                        OR EXISTS (SELECT 1 FROM dependencies WHERE task = ?1 AND NOT met),
                    EXISTS (SELECT 1 FROM tasks WHERE parent = ?1 AND finished_at IS NULL),
                    max(coalesce(p.urgency, 0), coalesce(
                        (SELECT max(urgency) FROM dependencies WHERE depends_on = ?1), 0)),
                    coalesce((SELECT max(subtree_urgency) FROM tasks WHERE parent = ?1), 0)
             FROM tasks t LEFT JOIN tasks p ON p.uuid = t.parent WHERE t.uuid = ?1",
            [task],
            |row| {
                let status: Status = row.get(1)?;
                let own = row.get::<_, Option<Priority>>(3)?.unwrap_or_default().rank();
                let urgency = if status.is_finished() { 0 } else { own.max(row.get(10)?) };
                Ok(Recomputed {
                    id: row.get(0)?,
                    status,
                    parent: row.get(2)?,
                    stored: Derived {
                        waiting: row.get(4)?,
                        open_subtasks: row.get(5)?,
                        urgency: row.get(6)?,
                        subtree_urgency: row.get(7)?,
                    },
                    due: Derived {
                        waiting: row.get(8)?,
                        open_subtasks: row.get(9)?,
                        urgency,
                        subtree_urgency: urgency.max(row.get(11)?),
                    },
                })
            },
        )
    }

    fn add_to_tally(self, owner: Uuid, status: Status, step: i32) -> Result<()> {
        self.execute(
            "INSERT INTO tallies VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = count + ?3",
            params![owner, status, step],
        )
    }

    /// How many tasks of a workflow or a group have each status.
    pub(crate) fn counts(self, owner: Uuid) -> Result<Counts> {
        let sql = "SELECT status, count FROM tallies WHERE owner = ?1";
        Ok(self.all(sql, [owner], |row| <(Status, u32)>::try_from(row))?.into_iter().collect())
    }
}
