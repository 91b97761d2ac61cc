//! Infers dependencies from the order of a plan, in a number that is in step with its tasks.

use std::mem::take;

use workflow_core::model::Status;
use workflow_core::transfer::{PlanTask, Reference};

/// Two stages are joined task by task while that takes at most so many edges for each task.
const EDGES_PER_TASK: usize = 3;

/// What the source says of a task's place among its siblings.
#[derive(Clone, Copy, Default)]
pub(super) struct OrderHint {
    /// Neighbours with the same one can run side by side.
    pub parallel_in: Option<usize>,
    /// Nothing waits for it.
    pub is_optional: bool,
}

/// Work as what comes before and after sees it.
#[derive(Default)]
pub(super) struct WorkBlock {
    /// These wait for the stage before.
    pub first: Vec<usize>,
    /// The next stage waits for these.
    pub last: Vec<usize>,
}

impl WorkBlock {
    /// Puts `other` side by side with it.
    pub(super) fn widen(&mut self, other: WorkBlock) {
        self.first.extend(other.first);
        self.last.extend(other.last);
    }
}

pub(super) struct Order<'a> {
    pub tasks: &'a mut [PlanTask],
    places: &'a [OrderHint],
    /// By task: what must be finished for it to count as done. That is itself, unless it would
    /// wait for an optional subtask.
    ends: Vec<Vec<usize>>,
}

impl<'a> Order<'a> {
    /// Puts the subtasks of each task in sequence. A parent must come before its subtasks.
    pub(super) fn of(tasks: &'a mut [PlanTask], places: &'a [OrderHint]) -> Self {
        let count = tasks.len();
        let mut order = Self { tasks, places, ends: vec![Vec::new(); count] };
        let (mut subtasks, mut holds_optional) = (vec![Vec::new(); count], vec![false; count]);
        for at in (0..count).rev() {
            subtasks[at].reverse();
            let inside = order.siblings(&take(&mut subtasks[at]));
            let is_open = order.is_open(at);
            // A blank item is passed over, and must not break the chain.
            let is_skipped = places[at].is_optional || !order.tasks[at].has_text();
            order.ends[at] = match (is_skipped, holds_optional[at] && is_open) {
                (true, _) => Vec::new(),
                (false, true) => inside.last,
                (false, false) => vec![at],
            };
            if let Some(parent) = order.tasks[at].parent_at() {
                subtasks[parent].push(at);
                holds_optional[parent] |= is_open && (places[at].is_optional || holds_optional[at]);
            }
        }
        order
    }

    fn is_open(&self, at: usize) -> bool {
        !self.tasks[at].status.is_some_and(Status::is_finished)
    }

    /// Puts the tasks that have no parent in sequence.
    pub(super) fn outermost(&mut self) {
        let all = 0..self.tasks.len();
        self.siblings(&all.filter(|at| self.tasks[*at].parent.is_none()).collect::<Vec<_>>());
    }

    /// Puts tasks in sequence, save those that can run side by side.
    pub(super) fn siblings(&mut self, siblings: &[usize]) -> WorkBlock {
        let run = |at: &usize| self.places[*at].parallel_in;
        let runs = siblings.chunk_by(|one, next| run(one).is_some() && run(one) == run(next));
        let stages: Vec<WorkBlock> = runs
            .map(|run| WorkBlock {
                first: run.to_vec(),
                last: run.iter().flat_map(|at| take(&mut self.ends[*at])).collect(),
            })
            .collect();
        self.sequence(stages)
    }

    /// Makes each stage wait for the one before, and gives the whole as a stage.
    pub(super) fn sequence(&mut self, stages: impl IntoIterator<Item = WorkBlock>) -> WorkBlock {
        let (mut whole, mut waiting) = (WorkBlock::default(), Vec::new());
        for stage in stages {
            waiting.extend(stage.first);
            // A block that nothing waits for shares its wait with the next.
            if !stage.last.is_empty() {
                self.follow(&mut whole, take(&mut waiting));
                whole.last = stage.last;
            }
        }
        self.follow(&mut whole, waiting);
        whole
    }

    /// Between two wide stages, one task waits for all of the earlier and its fellows for that
    /// one, so that none starts too soon.
    fn follow(&mut self, whole: &mut WorkBlock, waiting: Vec<usize>) {
        let before = whole.last.as_slice();
        if before.is_empty() {
            return whole.first.extend(waiting);
        }
        let is_wide =
            before.len() * waiting.len() > EDGES_PER_TASK * (before.len() + waiting.len());
        let can_lead = |at: &usize| self.is_open(*at) && !self.places[*at].is_optional;
        let leader = waiting.iter().copied().find(can_lead);
        for at in waiting {
            let awaited = match &leader {
                Some(leader) if is_wide && *leader != at => std::slice::from_ref(leader),
                None if is_wide => &before[before.len() - 1..],
                _ => before,
            };
            self.tasks[at].inferred_dependencies.extend(awaited.iter().copied().map(Reference::At));
        }
    }
}
