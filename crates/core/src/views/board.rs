//! A workflow as a person sees it: cards in columns, in one lane for each group.

use serde::{Deserialize, Serialize};
use workflow_base::Timestamp;

use super::in_flight::ClaimView;
use crate::db::{Rows, Store};
use crate::model::{GroupId, Priority, Progress, Result, Status, TaskId, Workflow, WorkflowStatus};
use crate::rules::{Estimates, Leases, Node, Snapshot, first_offered, read_in};

/// How many dependencies of a task above it a card lists.
const MOST_INHERITED: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Column {
    /// For other tasks, or deferred.
    Waiting,
    Ready,
    InProgress,
    /// Blocked or in review: only the person can move it on.
    You,
    Done,
}

impl Column {
    pub(crate) fn of(status: Status, ready: bool) -> Self {
        match status {
            Status::Pending if ready => Self::Ready,
            Status::Pending | Status::Deferred => Self::Waiting,
            Status::InProgress => Self::InProgress,
            Status::Blocked | Status::Review => Self::You,
            Status::Completed | Status::Cancelled => Self::Done,
        }
    }
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct WorkflowCard {
    pub id: String,
    pub name: String,
    pub status: WorkflowStatus,
    pub progress: Progress,
    pub project_name: Option<String>,
    pub project_folder: Option<String>,
    /// The folder is not there, so the project needs relinking.
    pub project_is_lost: bool,
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Board {
    pub workflow: WorkflowCard,
    pub description: String,
    /// The work that is left, as the forecast counts it.
    pub remaining_minutes: u64,
    /// Whether some unfinished task has no estimate, so that one was computed for it.
    pub lacks_estimates: bool,
    pub next: Option<TaskId>,
    /// The id and name of each group, in order, then a lane for tasks that have none.
    pub lanes: Vec<Lane>,
    /// In the order in which tasks are offered, with the deferred last.
    pub cards: Vec<Card>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Lane {
    pub group: Option<GroupId>,
    pub name: Option<String>,
    pub description: String,
    pub progress: Progress,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Card {
    pub id: TaskId,
    pub name: String,
    pub status: Status,
    pub column: Column,
    pub group: Option<GroupId>,
    pub parent: Option<TaskId>,
    pub priority: Option<Priority>,
    #[serde(skip)]
    pub order: Option<i64>,
    pub kind: Option<String>,
    pub estimated_minutes: Option<u32>,
    /// The unfinished tasks that a waiting card waits for.
    pub waits_for: Vec<TaskId>,
    pub started_at: Option<Timestamp>,
    /// Who has an unfinished task.
    pub claim: Option<ClaimView>,
    pub assignee: Option<String>,
}

fn workflow_card(rows: Rows, workflow: &Workflow) -> Result<WorkflowCard> {
    let counts = rows.counts(workflow.uuid)?;
    let project = rows.project(workflow.project)?;
    Ok(WorkflowCard {
        id: workflow.id(),
        name: workflow.name.clone(),
        status: counts.workflow_status(workflow),
        progress: counts.progress(),
        project_folder: project.as_ref().and_then(|project| project.folders.first().cloned()),
        project_is_lost: project.as_ref().is_some_and(|project| project.has_moved()),
        project_name: project.map(|project| project.name),
        updated_at: rows.updated_at(workflow.uuid)?,
    })
}

/// Every workflow of every project, the archived too, newest first.
pub fn workflow_cards(store: &Store) -> Result<Vec<WorkflowCard>> {
    store.read(|rows| rows.all_workflows()?.iter().map(|w| workflow_card(rows, w)).collect())
}

pub fn board(store: &Store, workflow: &str) -> Result<Board> {
    read_in(store, workflow, |rows, workflow| {
        let plan = Snapshot::in_brief(rows, &workflow)?;
        let estimates = Estimates::of(rows, &workflow, &plan)?;
        Board::of(rows, workflow, &plan, &estimates)
    })
}

impl Board {
    pub(super) fn of(
        rows: Rows,
        workflow: Workflow,
        plan: &Snapshot,
        estimates: &Estimates,
    ) -> Result<Self> {
        let card = workflow_card(rows, &workflow)?;

        let mut lanes = Vec::new();
        let mut ungrouped = card.progress;
        for group in &plan.groups {
            let progress = rows.counts(group.uuid)?.progress();
            ungrouped = Progress {
                done: ungrouped.done - progress.done,
                total: ungrouped.total - progress.total,
            };
            lanes.push(Lane {
                group: Some(group.id),
                name: Some(group.name.clone()),
                description: group.description.clone(),
                progress,
            });
        }
        if plan.nodes.iter().any(|node| node.group.is_none()) {
            lanes.push(Lane { progress: ungrouped, ..Lane::default() });
        }

        let mut order: Vec<usize> = (0..plan.nodes.len()).collect();
        order.sort_by_cached_key(|&at| {
            let Node { task, urgency, .. } = &plan.nodes[at];
            (task.status == Status::Deferred, task.offer_order(*urgency))
        });
        let mut unfinished = plan.nodes.iter().filter(|node| !node.task.status.is_finished());
        let next = first_offered(rows, &workflow)?;
        let (mut leases, obstacles) = (Leases::new(rows), plan.nearest_obstacles());
        let with_claim = |at: usize| {
            let task = &plan.nodes[at].task;
            let claim = match task.status.is_finished() {
                true => None,
                false => ClaimView::of(rows, &mut leases, task)?,
            };
            Ok(plan.card(at, obstacles[at], claim))
        };
        Ok(Board {
            workflow: card,
            description: workflow.description,
            lacks_estimates: unfinished.any(|node| node.task.estimated_minutes.is_none()),
            remaining_minutes: estimates.minutes_left().into(),
            next: next.map(|next| next.task.id),
            lanes,
            cards: order.into_iter().map(with_claim).collect::<Result<_>>()?,
        })
    }
}

impl Snapshot {
    fn card(&self, at: usize, obstacle: Option<usize>, claim: Option<ClaimView>) -> Card {
        let (node, task) = (&self.nodes[at], &self.nodes[at].task);
        let column = Column::of(task.status, node.ready);
        Card {
            id: task.id,
            name: task.name.clone(),
            assignee: task.assignee.clone(),
            status: task.status,
            column,
            group: node.group.map(|group| self.groups[group].id),
            parent: node.parent.map(|parent| self.nodes[parent].task.id),
            priority: task.priority,
            order: task.order,
            kind: task.kind.clone(),
            estimated_minutes: task.estimated_minutes,
            waits_for: if column == Column::Waiting && task.status == Status::Pending {
                self.ids(&self.blockers(at, obstacle))
            } else {
                Vec::new()
            },
            started_at: task.started_at,
            claim,
        }
    }

    /// For each node, the nearest at or above it that is blocked or deferred, or has unmet dependencies.
    fn nearest_obstacles(&self) -> Vec<Option<usize>> {
        let mut nearest = vec![None; self.nodes.len()];
        let tops = (0..self.nodes.len()).filter(|&at| self.nodes[at].parent.is_none());
        let mut due: Vec<usize> = tops.collect();
        while let Some(at) = due.pop() {
            let node = &self.nodes[at];
            let is_obstacle = node.task.status.pauses_subtasks()
                || node.dependencies.iter().any(|&awaited| self.is_unfinished(awaited));
            nearest[at] = if is_obstacle { Some(at) } else { node.parent.and_then(|p| nearest[p]) };
            due.extend(&node.subtasks);
        }
        nearest
    }

    /// What the nearest `obstacle` stands for, then the task's open subtasks. Every card beneath
    /// an obstacle would repeat its dependencies, so in place of many they name the obstacle.
    fn blockers(&self, at: usize, obstacle: Option<usize>) -> Vec<usize> {
        let unfinished = |nodes: &[usize], most: usize| -> Vec<usize> {
            nodes.iter().copied().filter(|&other| self.is_unfinished(other)).take(most).collect()
        };
        let unmet = obstacle.map(|holder| {
            let node = &self.nodes[holder];
            let most = if holder == at { usize::MAX } else { MOST_INHERITED + 1 };
            match unfinished(&node.dependencies, most) {
                unmet if !node.task.status.pauses_subtasks() && unmet.len() < most => unmet,
                _ => vec![holder],
            }
        });
        [unmet.unwrap_or_default(), unfinished(&self.nodes[at].subtasks, usize::MAX)].concat()
    }
}
