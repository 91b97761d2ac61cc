//! Plays the rest of a plan through, handing out tasks as claims do.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::estimates::Estimates;
use crate::model::{Event, Priority, Status};
use crate::rules::Snapshot;

/// What is the same for any number of agents. Events are known by their slots.
pub(super) struct Simulation<'a> {
    plan: &'a Snapshot,
    seconds: &'a [u64],
    followers: Vec<Vec<Event<usize>>>,
    awaited_counts: Vec<usize>,
    /// Tasks in the order in which they are offered, and each task's place in that order.
    in_order: Vec<usize>,
    places: Vec<usize>,
}

pub(super) struct Simulated {
    pub seconds: u64,
    pub most_at_once: usize,
}

/// Places of the tasks that could be claimed now.
struct Ready {
    all: BTreeSet<usize>,
    by_group: Vec<BTreeSet<usize>>,
    awaited_counts: Vec<usize>,
}

impl<'a> Simulation<'a> {
    pub(super) fn of(plan: &'a Snapshot, estimates: &'a Estimates) -> Self {
        let mut followers = vec![Vec::new(); 2 * plan.nodes.len()];
        let mut awaited_counts = vec![0; followers.len()];
        for event in plan.events() {
            for awaited in plan.unmet_before(event) {
                followers[awaited.slot()].push(event);
                awaited_counts[event.slot()] += 1;
            }
        }
        let mut in_order: Vec<usize> = (0..plan.nodes.len()).collect();
        in_order.sort_by_cached_key(|&at| {
            let node = &plan.nodes[at];
            (node.task.status == Status::Pending, node.task.offer_order(node.urgency))
        });
        let mut places = vec![0; in_order.len()];
        in_order.iter().enumerate().for_each(|(place, &at)| places[at] = place);
        Self { plan, seconds: &estimates.left, followers, awaited_counts, in_order, places }
    }

    pub(super) fn run(&self, agents: usize) -> Simulated {
        let last_group = self.plan.nodes.iter().filter_map(|node| node.group).max();
        let mut ready = Ready {
            all: BTreeSet::new(),
            by_group: vec![BTreeSet::new(); last_group.map_or(0, |last| last + 1)],
            awaited_counts: self.awaited_counts.clone(),
        };
        let first = self.plan.events().filter(|event| self.awaited_counts[event.slot()] == 0);
        self.pass(first.collect(), &mut ready);

        let mut run = Simulated { seconds: 0, most_at_once: 0 };
        let mut running = BinaryHeap::new();
        // The group of each idle agent's last task. Those who have just finished claim first.
        let mut idle: Vec<Option<usize>> = Vec::new();
        loop {
            while running.len() < agents
                && let Some(task) = self.claim(&mut ready, idle.last().copied().flatten())
            {
                idle.pop();
                running.push(Reverse((run.seconds + self.seconds[task], task)));
            }
            run.most_at_once = run.most_at_once.max(running.len());
            let Some(&Reverse((now, _))) = running.peek() else { return run };
            run.seconds = now;
            while let Some(&Reverse((end, task))) = running.peek()
                && end == now
            {
                running.pop();
                idle.push(self.plan.nodes[task].group);
                self.pass(vec![Event::Finish(task)], &mut ready);
            }
        }
    }

    /// Starts take no time. A finish with nothing left to wait for is a task that is ready.
    fn pass(&self, mut events: Vec<Event<usize>>, ready: &mut Ready) {
        while let Some(event) = events.pop() {
            for &follower in &self.followers[event.slot()] {
                ready.awaited_counts[follower.slot()] -= 1;
                match follower {
                    _ if ready.awaited_counts[follower.slot()] > 0 => {}
                    Event::Start(_) => events.push(follower),
                    Event::Finish(at) if self.plan.is_unfinished(at) => {
                        ready.all.insert(self.places[at]);
                        if let Some(group) = self.plan.nodes[at].group {
                            ready.by_group[group].insert(self.places[at]);
                        }
                    }
                    Event::Finish(_) => {}
                }
            }
        }
    }

    /// The agent's own group comes first, but not before a started or a critical task.
    fn claim(&self, ready: &mut Ready, own_group: Option<usize>) -> Option<usize> {
        let first = *ready.all.first()?;
        let node = &self.plan.nodes[self.in_order[first]];
        let can_wait =
            node.task.status == Status::Pending && node.urgency != Some(Priority::Critical);
        let in_group = own_group.filter(|_| can_wait).and_then(|at| ready.by_group[at].first());
        let place = in_group.copied().unwrap_or(first);
        let task = self.in_order[place];
        ready.all.remove(&place);
        if let Some(group) = self.plan.nodes[task].group {
            ready.by_group[group].remove(&place);
        }
        Some(task)
    }
}
