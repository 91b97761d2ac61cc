//! When each task was worked on, and by whom.

use std::collections::HashMap;

use serde::Serialize;
use uuid::Uuid;
use workflow_base::Timestamp;

use crate::db::Rows;
use crate::model::{Agent, Result, Status, Task, Timing, Workflow, without_tag};
use crate::rules::{Snapshot, Wait, pauses_in};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Worker {
    Agent {
        handle: String,
        label: Option<String>,
    },
    Person,
    /// In person, by git name.
    Teammate {
        name: String,
    },
    /// The task was never claimed.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Period {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Period {
    pub(super) fn milliseconds(self) -> u64 {
        (self.end.0 - self.start.0).max(0) as u64
    }
}

pub(super) struct WorkLog<'a> {
    pub plan: &'a Snapshot,
    /// By node, in order of time.
    pub periods: Vec<Vec<Period>>,
    pauses: HashMap<Uuid, Vec<Wait>>,
    workers: HashMap<&'a str, Worker>,
}

impl<'a> WorkLog<'a> {
    pub(super) fn of(rows: Rows, workflow: &Workflow, plan: &'a Snapshot) -> Result<Self> {
        let pauses = pauses_in(rows, workflow, plan)?;
        let periods_of = |at: usize| {
            let pauses = pauses.get(&plan.nodes[at].task.uuid).map_or(&[][..], Vec::as_slice);
            held(plan, at, rows.now).map_or(Vec::new(), |held| without_pauses(held, pauses))
        };
        let periods = (0..plan.nodes.len()).map(periods_of).collect();
        let mut workers = HashMap::new();
        for handle in plan.nodes.iter().filter_map(|node| node.task.holder.as_deref()) {
            if !workers.contains_key(handle) {
                let worker = match rows.agent(handle)? {
                    Some(agent) if agent.is_the_user() => Worker::Person,
                    Some(Agent { client: None, person: Some(name), .. }) => {
                        Worker::Teammate { name }
                    }
                    agent => {
                        let label = agent.and_then(|agent| agent.full_label());
                        Worker::Agent { handle: without_tag(handle).to_owned(), label }
                    }
                };
                workers.insert(handle, worker);
            }
        }
        Ok(Self { plan, periods, pauses, workers })
    }

    pub(super) fn task(&self, at: usize) -> &'a Task {
        &self.plan.nodes[at].task
    }

    pub(super) fn completed(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.plan.nodes.len()).filter(|&at| self.task(at).status == Status::Completed)
    }

    pub(super) fn worker(&self, at: usize) -> &Worker {
        self.task(at).holder.as_deref().map_or(&Worker::Unknown, |handle| &self.workers[handle])
    }

    /// `None` for a task that was never started, or claimed only to be marked as done.
    pub(super) fn seconds(&self, at: usize) -> Option<u64> {
        let worked: u64 = self.periods[at].iter().map(|period| period.milliseconds()).sum();
        (worked >= Timing::SHORTEST_MILLISECONDS as u64).then_some((worked + 500) / 1000)
    }

    pub(super) fn paused_since(&self, at: usize) -> Option<Timestamp> {
        let last = self.pauses.get(&self.task(at).uuid)?.last()?;
        last.end.is_none().then_some(last.start)
    }
}

/// From the last claim, since nobody knows when an earlier holder stopped. Until a parent's last
/// subtask is finished, the time is theirs.
fn held(plan: &Snapshot, at: usize, now: Timestamp) -> Option<Period> {
    let node = &plan.nodes[at];
    let claimed = node.task.started_at?.max(node.task.claimed_at.unwrap_or(Timestamp(i64::MIN)));
    let subtasks = node.subtasks.iter().map(|&at| plan.nodes[at].task.finished_at.unwrap_or(now));
    let start = subtasks.fold(claimed, Timestamp::max);
    Some(Period { start, end: node.task.finished_at.unwrap_or(now) })
}

fn without_pauses(Period { mut start, end }: Period, pauses: &[Wait]) -> Vec<Period> {
    let mut periods = Vec::new();
    for pause in pauses {
        periods.push(Period { start, end: pause.start.min(end) });
        start = start.max(pause.end.unwrap_or(end));
    }
    periods.push(Period { start, end });
    periods.retain(|period| period.start < period.end);
    periods
}
