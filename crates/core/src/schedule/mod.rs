//! What waits for what, and what comes next.
//!
//! A task can start when its dependencies, and those of every task above it, are finished,
//! and no task above it is blocked or deferred. A parent also waits for its subtasks.
//! Nothing here recurses: a chain may be 100,000 long.

mod ancestry;
mod awaited;
mod board;
mod critical_path;
mod cycles;
mod diagram;
mod estimates;
mod forecast;
mod graph;
mod moves;
mod next;
mod pace;
mod panel;
mod rehearsal;
mod snapshot;
mod words;
mod work_kind;

use serde::Serialize;
use uuid::Uuid;
use workflow_base::wording::{list, quote};

pub use board::{Board, Card, Column, Lane, WorkflowCard};
pub use diagram::{Diagram, Link};
pub use forecast::{Forecast, MOST_AGENTS};
pub use graph::{Graph, GraphTask};
pub use moves::{CardMove, LaneId};
pub use next::{Current, Offer};
pub use panel::{Neighbour, StatusChoice, TaskPanel};
pub use work_kind::WorkKind;

pub(crate) use ancestry::{Ancestry, lineage};
pub(crate) use awaited::{Blockers, all_dependencies_of, awaited_by, blockers_of};
pub(crate) use cycles::{find_cycle, find_cycle_past};
pub(crate) use estimates::{Estimates, in_minutes};
pub(crate) use forecast::minutes_to_finish;
pub(crate) use next::{first_offered, why_nothing};
pub(crate) use pace::Timing;
pub(crate) use snapshot::{Node, Snapshot};
pub(crate) use words::{is_chinese, normalised, split_words, without_remarks};

use crate::plan::{Priority, Status, Task, TaskId};

/// A task with what the store derives about it.
pub(crate) struct Scheduled {
    pub task: Task,

    /// The highest priority of the task and all that wait for it; none once finished.
    pub urgency: Option<Priority>,
    /// A dependency is unfinished, or a task above it is blocked or deferred.
    pub is_waiting: bool,
    pub has_open_subtasks: bool,
}

impl Scheduled {
    /// Whether nothing holds it up, whatever its own status.
    pub(crate) fn is_free(&self) -> bool {
        !self.is_waiting && !self.has_open_subtasks
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.task.status == Status::Pending && self.is_free()
    }
}

/// Enough of a task to name it and show its state.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TaskLink {
    #[serde(skip)]
    pub(crate) uuid: Uuid,
    pub id: TaskId,
    pub name: String,
    pub status: Status,
}

impl TaskLink {
    pub(crate) fn list_ids(tasks: &[Self]) -> String {
        list(tasks.iter().map(|task| task.id.to_string()))
    }

    pub(crate) fn label(&self) -> String {
        format!("{} {}", self.id, quote(&self.name))
    }
}

/// Seen as a graph, a task is two events. Its finish waits for its start and for its
/// subtasks' finishes; its start waits for its parent's start and its dependencies' finishes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Event<T> {
    Start(T),
    Finish(T),
}

impl<T> Event<T> {
    fn task(self) -> T {
        let (Self::Start(task) | Self::Finish(task)) = self;
        task
    }
}

impl Event<usize> {
    /// Its place in a list that has two entries for each node.
    pub(crate) fn slot(self) -> usize {
        match self {
            Self::Start(task) => 2 * task,
            Self::Finish(task) => 2 * task + 1,
        }
    }
}
