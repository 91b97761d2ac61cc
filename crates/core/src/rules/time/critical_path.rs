//! The longest chain of work that is left, by estimated time.

use super::estimates::Estimates;
use crate::model::{Event, Status};
use crate::rules::Snapshot;

/// The longest way to reach an event, and the event before it on that way.
#[derive(Clone, Copy, Default)]
struct Way {
    seconds: u64,
    previous: Option<Event<usize>>,
}

impl Snapshot {
    /// Indexes of unfinished tasks, first to last. A deferred one is there only if it is waited for.
    pub(crate) fn critical_path(&self, estimates: &Estimates) -> Vec<usize> {
        let mut ways = vec![Way::default(); 2 * self.nodes.len()];
        for event in self.events_in_order() {
            let previous = longest_of(self.unmet_before(event), &ways);
            let before = previous.map_or(0, |event| ways[event.slot()].seconds);
            let own = match event {
                Event::Start(_) => 0,
                Event::Finish(at) => estimates.left[at],
            };
            ways[event.slot()] = Way { seconds: before + own, previous };
        }

        let unfinished =
            (0..self.nodes.len()).filter(|&at| self.is_unfinished(at)).map(Event::Finish);
        let is_wanted = |end: &Event<usize>| self.nodes[end.task()].task.status != Status::Deferred;
        let last = longest_of(unfinished.filter(is_wanted), &ways);
        let events = std::iter::successors(last, |event| ways[event.slot()].previous);
        let mut path: Vec<usize> =
            events.filter(|event| matches!(event, Event::Finish(_))).map(Event::task).collect();
        path.reverse();
        path
    }

    /// For each node, the seconds of the longest chain of work that starts with its own.
    pub(crate) fn chains_ahead(&self, estimates: &Estimates) -> Vec<u64> {
        let mut ahead = vec![0; 2 * self.nodes.len()];
        for event in self.events_in_order().into_iter().rev() {
            if let Event::Finish(at) = event {
                ahead[event.slot()] += estimates.left[at];
            }
            for before in self.unmet_before(event) {
                ahead[before.slot()] = ahead[before.slot()].max(ahead[event.slot()]);
            }
        }
        (0..self.nodes.len()).map(|at| ahead[Event::Finish(at).slot()]).collect()
    }
}

/// The first of the events with the longest way.
fn longest_of(events: impl Iterator<Item = Event<usize>>, ways: &[Way]) -> Option<Event<usize>> {
    events.min_by_key(|event| std::cmp::Reverse(ways[event.slot()].seconds))
}
