//! Of the tasks that are ready or started, those that most others wait for.

use std::cmp::Reverse;

use serde::Serialize;

use crate::model::{Event, Status, TaskId};
use crate::rules::Snapshot;

const LISTED: usize = 5;

/// One bit for each task whose waiters are counted, so that one pass counts them all.
type Candidates = u128;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Bottleneck {
    pub id: TaskId,
    pub name: String,
    /// `pending` is ready.
    pub status: Status,
    /// The unfinished tasks that wait for it, directly or not.
    pub waiting: u32,
}

pub(super) fn find(plan: &Snapshot) -> Vec<Bottleneck> {
    let flow = Flow::of(plan);
    let candidates = flow.likeliest(plan);
    let mut awaited: Vec<Candidates> = vec![0; flow.after.len()];
    for (bit, &at) in candidates.iter().enumerate() {
        awaited[gate(plan, at)] |= 1 << bit;
    }
    for &slot in &flow.order {
        for &later in &flow.after[slot] {
            awaited[later] |= awaited[slot];
        }
    }
    let mut reached = vec![0; candidates.len()];
    for at in (0..plan.nodes.len()).filter(|&at| plan.is_unfinished(at)) {
        let mut bits = awaited[Event::Finish(at).slot()];
        while bits != 0 {
            reached[bits.trailing_zeros() as usize] += 1;
            bits &= bits - 1;
        }
    }
    let bottleneck = |(&at, reached): (&usize, u32)| {
        let task = &plan.nodes[at].task;
        // Each reaches itself.
        let waiting = reached - 1;
        Bottleneck { id: task.id, name: task.name.clone(), status: task.status, waiting }
    };
    let mut found: Vec<_> = candidates.iter().zip(reached).map(bottleneck).collect();
    found.retain(|bottleneck| bottleneck.waiting > 0);
    found.sort_by_key(|bottleneck| (Reverse(bottleneck.waiting), bottleneck.id));
    found.truncate(LISTED);
    found
}

/// The slot of the event that a task holds back. A blocked or deferred one holds back its subtasks too.
fn gate(plan: &Snapshot, at: usize) -> usize {
    match plan.nodes[at].task.status {
        status if status.pauses_subtasks() => Event::Start(at).slot(),
        _ => Event::Finish(at).slot(),
    }
}

/// The plan's events by slot, without the waits that are over.
struct Flow {
    after: Vec<Vec<usize>>,
    /// Each comes after all that it waits for.
    order: Vec<usize>,
}

impl Flow {
    fn of(plan: &Snapshot) -> Self {
        let mut after = vec![Vec::new(); 2 * plan.nodes.len()];
        for event in plan.events() {
            plan.unmet_before(event).for_each(|before| after[before.slot()].push(event.slot()));
        }
        Self { after, order: plan.events_in_order().into_iter().map(Event::slot).collect() }
    }

    /// Counting every task's waiters would cost the square of the plan. So where there are more
    /// candidates than bits, those from which most paths lead on are taken.
    fn likeliest(&self, plan: &Snapshot) -> Vec<usize> {
        let mut paths = vec![0.0_f64; self.after.len()];
        for &slot in self.order.iter().rev() {
            paths[slot] = self.after[slot].iter().map(|&later| 1.0 + paths[later]).sum();
        }
        let is_open = |&at: &usize| {
            let node = &plan.nodes[at];
            node.ready || (plan.is_unfinished(at) && node.task.status != Status::Pending)
        };
        let mut open: Vec<usize> = (0..plan.nodes.len()).filter(is_open).collect();
        open.sort_by(|&a, &b| paths[gate(plan, b)].total_cmp(&paths[gate(plan, a)]));
        open.truncate(Candidates::BITS as usize);
        open
    }
}
