//! Whether one event of a plan waits for another, at a bounded cost for all questions together.

use std::collections::VecDeque;

use crate::model::Event;
use crate::rules::Snapshot;

/// Links that may be followed in all.
const MOST_STEPS: usize = 20_000_000;

/// The plan's graph, finished tasks included, and the dependencies that are being tried on it.
pub(super) struct Reachability<'a> {
    plan: &'a Snapshot,
    /// By the slot of the event that waits.
    tried: Vec<Vec<Event<usize>>>,
    /// The number of the search that last came to each event.
    visits: Vec<u32>,
    searches: u32,
    steps_left: usize,
}

impl<'a> Reachability<'a> {
    pub(super) fn of(plan: &'a Snapshot) -> Self {
        let slots = 2 * plan.nodes.len();
        let (tried, visits) = (vec![Vec::new(); slots], vec![0; slots]);
        Self { plan, tried, visits, searches: 0, steps_left: MOST_STEPS }
    }

    pub(super) fn link(&mut self, task: usize, depends_on: usize) {
        self.tried[Event::Start(task).slot()].push(Event::Finish(depends_on));
    }

    pub(super) fn unlink(&mut self, task: usize, depends_on: usize) {
        self.tried[Event::Start(task).slot()].retain(|event| *event != Event::Finish(depends_on));
    }

    pub(super) fn dependency_count(&self, task: usize) -> usize {
        self.plan.nodes[task].dependencies.len() + self.tried[Event::Start(task).slot()].len()
    }

    /// Directly or not, through events that `may_lead_there`. `None` once the steps are spent.
    pub(super) fn waits(
        &mut self,
        event: Event<usize>,
        awaited: Event<usize>,
        may_lead_there: impl Fn(Event<usize>) -> bool,
    ) -> Option<bool> {
        self.searches += 1;
        let mut queue = VecDeque::from([event]);
        while let Some(event) = queue.pop_front() {
            for before in self.plan.before(event).chain(self.tried[event.slot()].iter().copied()) {
                self.steps_left = self.steps_left.checked_sub(1)?;
                if before == awaited {
                    return Some(true);
                }
                let last_visit = std::mem::replace(&mut self.visits[before.slot()], self.searches);
                if last_visit != self.searches && may_lead_there(before) {
                    queue.push_back(before);
                }
            }
        }
        Some(false)
    }
}

/// By slot, each event's place in [`Snapshot::events_in_order`].
pub(super) fn ranks(plan: &Snapshot) -> Vec<usize> {
    let mut ranks = vec![0; 2 * plan.nodes.len()];
    for (rank, event) in plan.events_in_order().into_iter().enumerate() {
        ranks[event.slot()] = rank;
    }
    ranks
}
