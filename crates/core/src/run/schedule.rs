//! Chooses the tasks that a run starts.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::claims::is_left_to_run;
use super::plan::RunPlan;
use crate::caller::Caller;
use crate::db::Store;
use crate::model::{GroupId, Result, TaskId};
use crate::project::Disk;
use crate::rules::{Estimates, FilesInUse, Snapshot, files_of, refuse_archived};

#[derive(Debug, Clone, PartialEq)]
pub struct ReadyTask {
    pub id: TaskId,
    pub name: String,
    pub group: Option<GroupId>,
}

/// What the run has in hand.
#[derive(Debug, Default)]
pub struct Workload {
    /// How many more may start.
    pub room: usize,
    /// No task starts that lists one of their files.
    pub under_way: Vec<TaskId>,
    /// Those that it has begun or found held.
    pub passed_over: HashSet<TaskId>,
    /// Those with a conversation that can go on.
    pub open_groups: Vec<GroupId>,
}

impl RunPlan {
    /// By priority, then by the longest chain of work that waits, then by a group whose context is
    /// paid for, then in the plan's order.
    pub fn next_tasks(&self, store: &Store, load: &Workload) -> Result<Vec<ReadyTask>> {
        self.read(store, |rows, workflow| {
            refuse_archived(&workflow)?;
            let mut lapsed = Vec::new();
            for link in rows
                .tasks_in_flight(workflow.uuid)?
                .iter()
                .filter(|it| !load.passed_over.contains(&it.id))
            {
                lapsed.extend(is_left_to_run(rows, &rows.task(link.uuid)?)?.then_some(link.uuid));
            }
            if load.room == 0 || (lapsed.is_empty() && !rows.has_ready_task(workflow.uuid)?) {
                return Ok(Vec::new());
            }
            let plan = Snapshot::in_brief(rows, &workflow)?;
            let ahead = plan.chains_ahead(&Estimates::of(rows, &workflow, &plan)?);
            let person = Caller::person(self.folder.clone());
            let mut in_use =
                FilesInUse::new(files_of(rows, &Disk::beside(store), &person, &workflow)?);
            let mut ready = Vec::new();
            for (node, ahead) in plan.nodes.iter().zip(ahead) {
                let task = &node.task;
                if load.under_way.contains(&task.id) {
                    in_use.add(&rows.files_of_task(task.uuid)?);
                } else if !load.passed_over.contains(&task.id)
                    && (node.ready || (lapsed.contains(&task.uuid) && rows.is_free(task.uuid)?))
                    && rows.other_assignee(task)?.is_none()
                {
                    let group = node.group.map(|at| plan.groups[at].id);
                    let goes_on = group.is_some_and(|it| load.open_groups.contains(&it));
                    let rank = Reverse((node.urgency, ahead, goes_on));
                    ready.push(((rank, task.offer_order(node.urgency)), task, group));
                }
            }
            ready.sort_by(|a, b| a.0.cmp(&b.0));
            let mut chosen = Vec::new();
            for (_, task, group) in ready {
                let files = rows.files_of_task(task.uuid)?;
                if !in_use.has_any_of(&files) {
                    in_use.add(&files);
                    chosen.push(ReadyTask { id: task.id, name: task.name.clone(), group });
                }
                if chosen.len() == load.room {
                    break;
                }
            }
            Ok(chosen)
        })
    }
}
