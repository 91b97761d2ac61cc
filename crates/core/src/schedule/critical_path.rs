//! The longest chain of work that is left, by estimated time.

use super::{Event, Snapshot};

/// What a task without an estimate counts for.
const ASSUMED_MINUTES: u64 = 30;

/// The longest way to reach an event, and the event before it on that way.
#[derive(Clone, Copy)]
struct Way {
    minutes: u64,
    previous: Option<Event<usize>>,
}

fn slot(event: Event<usize>) -> usize {
    match event {
        Event::Start(task) => 2 * task,
        Event::Finish(task) => 2 * task + 1,
    }
}

impl Snapshot {
    /// Indexes of unfinished tasks, first to last.
    pub(super) fn critical_path(&self) -> Vec<usize> {
        let mut ways: Vec<Option<Way>> = vec![None; 2 * self.nodes.len()];
        let mut entered = vec![false; ways.len()];
        let unfinished =
            || (0..self.nodes.len()).filter(|&at| self.is_unfinished(at)).map(Event::Finish);
        let mut stack: Vec<Event<usize>> = unfinished().rev().collect();
        while let Some(&event) = stack.last() {
            if !std::mem::replace(&mut entered[slot(event)], true) {
                stack.extend(self.awaited(event).filter(|other| !entered[slot(*other)]));
                continue;
            }
            stack.pop();
            if ways[slot(event)].is_none() {
                let longest = longest_of(self.awaited(event), &ways);
                let before =
                    longest.and_then(|event| ways[slot(event)]).map_or(0, |way| way.minutes);
                ways[slot(event)] =
                    Some(Way { minutes: before + self.minutes(event), previous: longest });
            }
        }

        let last = longest_of(unfinished(), &ways);
        let events = std::iter::successors(last, |event| ways[slot(*event)]?.previous);
        let mut path: Vec<usize> =
            events.filter(|event| matches!(event, Event::Finish(_))).map(Event::task).collect();
        path.reverse();
        path
    }

    fn awaited(&self, event: Event<usize>) -> impl Iterator<Item = Event<usize>> {
        let (finishes, start) = match event {
            Event::Start(at) => (&self.nodes[at].dependencies, self.nodes[at].parent),
            Event::Finish(at) => (&self.nodes[at].subtasks, Some(at)),
        };
        let finishes = finishes.iter().copied().filter(|&at| self.is_unfinished(at));
        finishes.map(Event::Finish).chain(start.map(Event::Start))
    }

    fn minutes(&self, event: Event<usize>) -> u64 {
        match event {
            Event::Start(_) => 0,
            Event::Finish(at) => self.nodes[at]
                .task
                .estimated_minutes
                .map_or(ASSUMED_MINUTES, |m| u64::from(m).max(1)),
        }
    }
}

/// The first of the events with the longest way.
fn longest_of(
    events: impl Iterator<Item = Event<usize>>,
    ways: &[Option<Way>],
) -> Option<Event<usize>> {
    events.min_by_key(|event| std::cmp::Reverse(ways[slot(*event)].map_or(0, |way| way.minutes)))
}
