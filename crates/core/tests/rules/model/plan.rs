//! Everything that is derived from a plan, worked out the slow and obvious way.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use workflow_core::context::TaskView;
use workflow_core::model::{Priority, TaskId};
use workflow_core::views::{Card, Column};

use crate::support::*;

#[derive(Clone)]
pub struct Plan(pub BTreeMap<TaskId, TaskView>);

fn is_open(task: &TaskView) -> bool {
    !task.status.is_finished()
}

impl Plan {
    pub fn read(store: &Store) -> Self {
        let tasks = views::detail(store, &Caller::person(None), PLAN, None, None).unwrap().tasks;
        Self(tasks.into_iter().map(|task| (task.id, task)).collect())
    }

    fn lineage<'a>(&'a self, task: &'a TaskView) -> impl Iterator<Item = &'a TaskView> {
        std::iter::successors(Some(task), |task| self.0.get(&task.parent?)).take(self.0.len())
    }

    fn subtasks(&self, task: &TaskView) -> impl Iterator<Item = &TaskView> {
        self.0.values().filter(|other| other.parent == Some(task.id))
    }

    /// The dependencies of it and of everything above it.
    fn dependencies<'a>(&'a self, task: &'a TaskView) -> impl Iterator<Item = &'a TaskView> {
        self.lineage(task).flat_map(|holder| &holder.dependencies).map(|id| &self.0[id])
    }

    /// Everything that `task` waits for at any distance, through tasks that pass `through`.
    fn upstream(&self, task: &TaskView, through: fn(&TaskView) -> bool) -> BTreeSet<TaskId> {
        let (mut seen, mut open) = (BTreeSet::new(), vec![task]);
        while let Some(next) = open.pop() {
            let awaited = self.subtasks(next).chain(self.dependencies(next));
            open.extend(awaited.filter(|t| through(t) && seen.insert(t.id)));
        }
        seen
    }

    /// A task, and all beneath it.
    pub fn family(&self, top: TaskId) -> Vec<&TaskView> {
        self.0.values().filter(|task| self.lineage(task).any(|above| above.id == top)).collect()
    }

    /// The open tasks outside `gone` that wait directly for one in it.
    pub fn waiting_for(&self, gone: &BTreeSet<TaskId>) -> Vec<&TaskView> {
        let waits = |task: &TaskView| {
            let mut awaited = self.subtasks(task).map(|it| &it.id).chain(&task.dependencies);
            awaited.any(|id| gone.contains(id))
        };
        self.0.values().filter(|it| is_open(it) && !gone.contains(&it.id) && waits(it)).collect()
    }

    pub fn awaits_any(&self, task: &TaskView, reviews: &BTreeSet<TaskId>) -> bool {
        !self.upstream(task, is_open).is_disjoint(reviews)
    }

    /// Whether any task would stop waiting for one of `reviews`, were the tasks in `gone` finished.
    pub fn would_free(&self, gone: &BTreeSet<TaskId>, reviews: &BTreeSet<TaskId>) -> bool {
        let mut then = self.clone();
        gone.iter().for_each(|id| then.0.get_mut(id).unwrap().status = Status::Cancelled);
        let awaited = |plan: &Self, task| &(&plan.upstream(task, is_open) & reviews) - gone;
        self.waiting_for(gone).into_iter().any(|task| awaited(self, task) != awaited(&then, task))
    }

    fn is_waiting(&self, task: &TaskView) -> bool {
        self.dependencies(task).any(is_open)
            || self
                .lineage(task)
                .skip(1)
                .any(|it| matches!(it.status, Status::Blocked | Status::Deferred))
    }

    pub fn has_open_subtasks(&self, task: &TaskView) -> bool {
        self.subtasks(task).any(is_open)
    }

    pub fn is_free(&self, task: &TaskView) -> bool {
        !self.is_waiting(task) && !self.has_open_subtasks(task)
    }

    pub fn ready(&self) -> BTreeSet<TaskId> {
        let is_ready = |task: &&TaskView| task.status == Status::Pending && self.is_free(task);
        self.0.values().filter(is_ready).map(|task| task.id).collect()
    }

    pub fn urgency(&self, task: &TaskView) -> Option<Priority> {
        let waits_for_it =
            |t: &&TaskView| t.id == task.id || self.upstream(t, is_open).contains(&task.id);
        let waiting = self.0.values().filter(|t| is_open(task) && is_open(t)).filter(waits_for_it);
        waiting.map(|task| task.priority.unwrap_or_default()).max()
    }

    fn subtree_urgency(&self, task: &TaskView) -> Option<Priority> {
        self.family(task.id).into_iter().map(|task| self.urgency(task)).max().flatten()
    }

    pub fn in_offer_order(&self, tasks: impl IntoIterator<Item = TaskId>) -> Vec<&TaskView> {
        let mut tasks: Vec<_> = tasks.into_iter().map(|id| &self.0[&id]).collect();
        tasks.sort_by_cached_key(|t| (Reverse(self.urgency(t)), t.order.unwrap_or(i64::MAX), t.id));
        tasks
    }

    pub fn check(&self, fixture: &Fixture, columns: &rusqlite::Connection) {
        for task in self.0.values() {
            assert!(
                !self.upstream(task, |_| true).contains(&task.id),
                "{} waits for itself",
                task.id
            );
        }
        self.check_board(fixture);
        self.check_columns(columns);
    }

    fn check_board(&self, store: &Store) {
        let board = views::board(store, "Plan").unwrap();
        let ready = board.cards.iter().filter(|card| card.column == Column::Ready).map(|c| c.id);
        assert_eq!(ready.collect::<BTreeSet<_>>(), self.ready());
        let waits = |card: &Card| card.column == Column::Waiting && card.status == Status::Pending;
        assert!(board.cards.iter().all(|card| waits(card) != card.waits_for.is_empty()));
        for lane in &board.lanes {
            let statuses =
                || self.0.values().filter(|task| task.group == lane.group).map(|task| task.status);
            let done = statuses().filter(|status| *status == Status::Completed).count();
            let total = statuses().filter(|status| *status != Status::Cancelled).count();
            assert_eq!(lane.progress.to_string(), format!("{done}/{total}"));
        }
    }

    /// A wrong stored value may show nowhere until much later, so the rows are read as they are.
    fn check_columns(&self, columns: &rusqlite::Connection) {
        let rows = |sql: &str| -> Vec<Vec<u32>> {
            let mut statement = columns.prepare_cached(sql).unwrap();
            let width = statement.column_count();
            let rows = statement.query_map([], |row| (0..width).map(|at| row.get(at)).collect());
            rows.unwrap().map(Result::unwrap).collect()
        };
        let task = |number: u32| &self.0[&TaskId::parse(&number.to_string()).unwrap()];
        let rank = |urgency: Option<Priority>| urgency.map_or(0, |priority| priority as u32 + 1);

        let in_plan = "workflow = (SELECT uuid FROM workflows WHERE name = 'Plan')";
        for row in rows(&format!(
            "SELECT number, waiting, open_subtasks, urgency, subtree_urgency FROM tasks WHERE {in_plan}"
        )) {
            let task = task(row[0]);
            let flags = [self.is_waiting(task), self.has_open_subtasks(task)].map(u32::from);
            let ranks = [self.urgency(task), self.subtree_urgency(task)].map(rank);
            assert_eq!(row[1..], [flags, ranks].concat(), "{}", task.id);
        }
        for row in rows(&format!(
            "SELECT a.number, b.number, met, d.urgency FROM dependencies d
             JOIN tasks a ON a.uuid = task JOIN tasks b ON b.uuid = depends_on WHERE a.{in_plan}"
        )) {
            assert_eq!(row[2] == 0, is_open(task(row[1])), "{row:?}");
            assert!(row[2] == 1 || row[3] == rank(self.subtree_urgency(task(row[0]))), "{row:?}");
        }
        let counted = "SELECT count, (SELECT count(*) FROM tasks
                       WHERE owner IN (workflow, task_group) AND status = t.status) FROM tallies t";
        assert!(rows(counted).iter().all(|row| row[0] == row[1]));
    }
}
