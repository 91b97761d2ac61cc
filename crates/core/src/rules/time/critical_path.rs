//! The longest chain of work that is left, by estimated time.

use super::estimates::Estimates;
use crate::model::{Event, Status};
use crate::rules::Snapshot;

/// The longest way to reach an event, and the event before it on that way.
#[derive(Clone, Copy)]
struct Way {
    seconds: u64,
    previous: Option<Event<usize>>,
}

impl Snapshot {
    /// Indexes of unfinished tasks, first to last. A deferred one is there only if it is waited for.
    pub(crate) fn critical_path(&self, estimates: &Estimates) -> Vec<usize> {
        let mut ways: Vec<Option<Way>> = vec![None; 2 * self.nodes.len()];
        let mut entered = vec![false; ways.len()];
        let unfinished =
            || (0..self.nodes.len()).filter(|&at| self.is_unfinished(at)).map(Event::Finish);
        let mut stack: Vec<Event<usize>> = unfinished().rev().collect();
        while let Some(&event) = stack.last() {
            if !std::mem::replace(&mut entered[event.slot()], true) {
                stack.extend(self.unmet_before(event).filter(|other| !entered[other.slot()]));
                continue;
            }
            stack.pop();
            if ways[event.slot()].is_none() {
                let longest = longest_of(self.unmet_before(event), &ways);
                let before =
                    longest.and_then(|event| ways[event.slot()]).map_or(0, |way| way.seconds);
                let own = match event {
                    Event::Start(_) => 0,
                    Event::Finish(at) => estimates.left[at],
                };
                ways[event.slot()] = Some(Way { seconds: before + own, previous: longest });
            }
        }

        let is_wanted = |end: &Event<usize>| self.nodes[end.task()].task.status != Status::Deferred;
        let last = longest_of(unfinished().filter(is_wanted), &ways);
        let events = std::iter::successors(last, |event| ways[event.slot()]?.previous);
        let mut path: Vec<usize> =
            events.filter(|event| matches!(event, Event::Finish(_))).map(Event::task).collect();
        path.reverse();
        path
    }
}

/// The first of the events with the longest way.
fn longest_of(
    events: impl Iterator<Item = Event<usize>>,
    ways: &[Option<Way>],
) -> Option<Event<usize>> {
    events.min_by_key(|event| std::cmp::Reverse(ways[event.slot()].map_or(0, |way| way.seconds)))
}
