//! Breaks the cycles of a plan that is not yet stored, by dropping dependencies.

use std::collections::HashSet;

use crate::model::Event;

/// Each dropped edge costs a search, which in a huge tangle would take minutes.
const MOST_STEPS_TO_RESTORE: usize = 2_000_000;

/// A task among all of the workflow's, by index.
#[derive(Default)]
pub(super) struct TaskNode {
    pub parent: Option<usize>,
    pub subtasks: Vec<usize>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: usize,
    pub basis: Basis,
    pub is_dropped: bool,
}

/// In falling order of strength.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Basis {
    Stored,
    Stated,
    Inferred,
}

#[derive(Clone, Copy, PartialEq)]
enum VisitState {
    Due,
    OnPath,
    Done,
}

/// Parents must be free of cycles already. An inferred edge never costs a stated one its place.
pub(super) fn break_cycles(nodes: &mut [TaskNode]) {
    drop_weakest(nodes, Basis::Stated);
    restore_spared(nodes);
    drop_weakest(nodes, Basis::Inferred);
}

/// One drop may break the cycle for which an earlier edge was dropped too.
fn restore_spared(nodes: &mut [TaskNode]) {
    let mut steps_left = MOST_STEPS_TO_RESTORE;
    for task in 0..nodes.len() {
        for at in 0..nodes[task].edges.len() {
            let Edge { to, is_dropped, .. } = nodes[task].edges[at];
            nodes[task].edges[at].is_dropped =
                is_dropped && may_wait_for(nodes, to, task, &mut steps_left);
        }
    }
}

/// Whether `task` cannot finish before `other` starts. With no steps left, it is taken to be so.
fn may_wait_for(nodes: &[TaskNode], task: usize, other: usize, steps_left: &mut usize) -> bool {
    let (mut due, mut seen) = (vec![Event::Finish(task)], HashSet::new());
    while let Some(event) = due.pop() {
        if event == Event::Start(other) || *steps_left == 0 {
            return true;
        }
        for next in (0..).map_while(|at| awaited(nodes, event, at, Basis::Stated)) {
            *steps_left = steps_left.saturating_sub(1);
            due.extend(next.filter(|next| seen.insert(*next)));
        }
    }
    false
}

/// What `event` waits for in its place `at`: `Some(None)` for an edge that does not count.
fn awaited(
    nodes: &[TaskNode],
    event: Event<usize>,
    at: usize,
    weakest: Basis,
) -> Option<Option<Event<usize>>> {
    match (event, at.checked_sub(1)) {
        (Event::Start(task), None) => Some(nodes[task].parent.map(Event::Start)),
        (Event::Finish(task), None) => Some(Some(Event::Start(task))),
        (Event::Start(task), Some(at)) => nodes[task].edges.get(at).map(|edge| {
            (!edge.is_dropped && edge.basis <= weakest).then_some(Event::Finish(edge.to))
        }),
        (Event::Finish(task), Some(at)) => {
            nodes[task].subtasks.get(at).map(|subtask| Some(Event::Finish(*subtask)))
        }
    }
}

/// Stronger edges make no cycle by themselves, so each cycle has one of the `weakest`. Starting
/// from the last task, the edge that closes one is mostly the one that points ahead.
fn drop_weakest(nodes: &mut [TaskNode], weakest: Basis) {
    let mut visits = vec![VisitState::Due; 2 * nodes.len()];
    // How far each event has got through what it waits for.
    let mut cursors = vec![0; 2 * nodes.len()];
    for start in (0..nodes.len()).rev().map(Event::Finish) {
        let mut path = vec![start];
        while let Some(&event) = path.last() {
            visits[event.slot()] = VisitState::OnPath;
            let Some(next) = awaited(nodes, event, cursors[event.slot()], weakest) else {
                visits[event.slot()] = VisitState::Done;
                path.pop();
                continue;
            };
            match next.map(|next| (next, visits[next.slot()])) {
                None | Some((_, VisitState::Done)) => cursors[event.slot()] += 1,
                Some((next, VisitState::Due)) => path.push(next),
                Some((_, VisitState::OnPath)) => {
                    while let Some(&event) = path.last() {
                        if let (Event::Start(task), at @ 1..) = (event, cursors[event.slot()])
                            && nodes[task].edges[at - 1].basis == weakest
                        {
                            nodes[task].edges[at - 1].is_dropped = true;
                            break;
                        }
                        visits[event.slot()] = VisitState::Due;
                        path.pop();
                    }
                }
            }
        }
    }
}
