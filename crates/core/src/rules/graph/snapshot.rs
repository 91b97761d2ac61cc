//! A whole workflow in memory, for the views that show all of it.

use std::collections::HashMap;
use std::mem::replace;

use uuid::Uuid;

use crate::db::Rows;
use crate::model::{Event, Group, Priority, Result, Scheduled, Task, TaskId, Workflow};

/// Nodes are in id order, and refer to each other and to groups by index.
pub(crate) struct Snapshot {
    pub nodes: Vec<Node>,
    pub groups: Vec<Group>,
}

pub(crate) struct Node {
    pub task: Task,
    pub ready: bool,
    pub urgency: Option<Priority>,
    pub group: Option<usize>,
    pub parent: Option<usize>,
    pub dependencies: Vec<usize>,
    pub subtasks: Vec<usize>,
}

fn index(uuids: impl Iterator<Item = Uuid>) -> HashMap<Uuid, usize> {
    uuids.enumerate().map(|(at, uuid)| (uuid, at)).collect()
}

impl Snapshot {
    pub(crate) fn load(rows: Rows, workflow: &Workflow) -> Result<Self> {
        Self::of(rows, workflow, rows.all_scheduled(workflow.uuid)?)
    }

    /// Its tasks lack their long texts.
    pub(crate) fn in_brief(rows: Rows, workflow: &Workflow) -> Result<Self> {
        Self::of(rows, workflow, rows.all_scheduled_in_brief(workflow.uuid)?)
    }

    fn of(rows: Rows, workflow: &Workflow, tasks: Vec<Scheduled>) -> Result<Self> {
        let groups = rows.groups(workflow.uuid)?;
        let task_at = index(tasks.iter().map(|scheduled| scheduled.task.uuid));
        let group_at = index(groups.iter().map(|group| group.uuid));
        let node = |scheduled: Scheduled| Node {
            ready: scheduled.is_ready(),
            group: scheduled.task.group.map(|group| group_at[&group]),
            parent: scheduled.task.parent.map(|parent| task_at[&parent]),
            dependencies: Vec::new(),
            subtasks: Vec::new(),
            urgency: scheduled.urgency,
            task: scheduled.task,
        };
        let mut nodes: Vec<Node> = tasks.into_iter().map(node).collect();
        for edge in rows.all_dependencies(workflow.uuid)? {
            nodes[task_at[&edge.task]].dependencies.push(task_at[&edge.depends_on]);
        }
        for at in 0..nodes.len() {
            nodes[at].dependencies.sort_unstable();
            if let Some(parent) = nodes[at].parent {
                nodes[parent].subtasks.push(at);
            }
        }
        Ok(Self { nodes, groups })
    }

    pub(crate) fn ids(&self, nodes: &[usize]) -> Vec<TaskId> {
        nodes.iter().map(|&at| self.nodes[at].task.id).collect()
    }

    /// A node, then its parent, and so on up.
    pub(crate) fn lineage(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&holder| self.nodes[holder].parent)
    }

    pub(crate) fn is_unfinished(&self, at: usize) -> bool {
        !self.nodes[at].task.status.is_finished()
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = Event<usize>> + use<> {
        (0..self.nodes.len()).flat_map(|at| [Event::Start(at), Event::Finish(at)])
    }

    /// Each after all that it waits for, and otherwise in id order.
    pub(crate) fn events_in_order(&self) -> Vec<Event<usize>> {
        let slots = 2 * self.nodes.len();
        let (mut is_entered, mut is_placed) = (vec![false; slots], vec![false; slots]);
        let mut stack: Vec<_> = (0..self.nodes.len()).rev().map(Event::Finish).collect();
        let mut order = Vec::with_capacity(slots);
        while let Some(&event) = stack.last() {
            if !replace(&mut is_entered[event.slot()], true) {
                stack.extend(self.before(event).filter(|before| !is_entered[before.slot()]));
            } else if stack.pop().is_some() && !replace(&mut is_placed[event.slot()], true) {
                order.push(event);
            }
        }
        order
    }

    /// The events that an event waits for directly.
    pub(crate) fn before(&self, event: Event<usize>) -> impl Iterator<Item = Event<usize>> {
        let (finishes, start) = match event {
            Event::Start(at) => (&self.nodes[at].dependencies, self.nodes[at].parent),
            Event::Finish(at) => (&self.nodes[at].subtasks, Some(at)),
        };
        finishes.iter().copied().map(Event::Finish).chain(start.map(Event::Start))
    }

    /// The same without the finishes that have happened.
    pub(crate) fn unmet_before(&self, event: Event<usize>) -> impl Iterator<Item = Event<usize>> {
        self.before(event).filter(|before| match *before {
            Event::Start(_) => true,
            Event::Finish(at) => self.is_unfinished(at),
        })
    }
}
