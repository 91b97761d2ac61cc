//! After any run of edits, what the store derives step by step equals a plain recomputation.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};
use workflow_core::plan::{Priority, Status, TaskId, TaskView};
use workflow_core::schedule::{Column, Offer};
use workflow_core::{Caller, Code, Result, Store};

use crate::history::assert_history_tells_all;
use crate::support::{Fixture, PLAN, from};

#[derive(Debug, Clone)]
enum Step {
    Add(Vec<Value>),
    Edit(String, Value, Vec<String>),
    Complete(String),
    Delete(String),
}

fn id() -> impl Strategy<Value = String> {
    (1..11_u8).prop_map(|number| format!("task-{number}"))
}

fn fields() -> impl Strategy<Value = Value> {
    use proptest::option::weighted;
    use proptest::sample::select;
    (
        weighted(0.5, select(Priority::WORDS)),
        weighted(0.3, 0..3_i64),
        weighted(0.6, prop::collection::vec(id(), 0..3)),
        weighted(0.3, id()),
        weighted(0.3, select(&["a", "b"][..])),
        weighted(0.15, select(&["pending", "in_progress", "blocked", "completed", "cancelled"][..])),
    )
        .prop_map(|(priority, order, dependencies, parent, group, status)| {
            json!({ "name": "T", "priority": priority, "order": order, "dependencies": dependencies, "parent": parent, "group": group, "status": status })
        })
}

fn step() -> impl Strategy<Value = Step> {
    let clear =
        proptest::sample::subsequence(vec!["parent".to_owned(), "priority".to_owned()], 0..2);
    prop_oneof![
        2 => prop::collection::vec(fields(), 1..3).prop_map(Step::Add),
        8 => (id(), fields(), clear).prop_map(|(task, fields, clear)| Step::Edit(task, fields, clear)),
        1 => id().prop_map(Step::Complete),
        1 => id().prop_map(Step::Delete),
    ]
}

/// Returns the tasks reported as unblocked, by the steps that report them.
fn perform(store: &mut Store, step: &Step) -> Result<Option<Vec<TaskId>>> {
    let person = &Caller::person(None);
    Ok(match step {
        Step::Add(tasks) => {
            store.add_tasks(person, PLAN, &from(json!({ "tasks": tasks }))).map(|_| None)?
        }
        Step::Edit(task, fields, clear) => {
            store.edit_task(person, PLAN, task, &from(fields.clone()), clear).map(|_| None)?
        }
        Step::Complete(task) => {
            Some(store.complete_task(person, PLAN, task, &from(json!({})))?.value.unblocked)
        }
        Step::Delete(task) => store.delete_task(person, PLAN, task).map(|_| None)?,
    })
}

struct Model(BTreeMap<TaskId, TaskView>);

impl Model {
    fn read(store: &Store) -> Self {
        let tasks = store.detail(&Caller::person(None), PLAN, None, None).unwrap().tasks;
        Self(tasks.into_iter().map(|task| (task.id, task)).collect())
    }

    fn lineage<'a>(&'a self, task: &'a TaskView) -> impl Iterator<Item = &'a TaskView> {
        std::iter::successors(Some(task), |task| self.0.get(&task.parent?)).take(self.0.len())
    }

    /// Its subtasks, and the dependencies of it and of everything above it.
    fn awaited(&self, task: &TaskView) -> Vec<&TaskView> {
        let dependencies =
            self.lineage(task).flat_map(|holder| &holder.dependencies).map(|id| &self.0[id]);
        self.0.values().filter(|other| other.parent == Some(task.id)).chain(dependencies).collect()
    }

    /// Everything that `task` waits for at any distance, through tasks that pass `through`.
    fn upstream(&self, task: &TaskView, through: fn(&TaskView) -> bool) -> BTreeSet<TaskId> {
        let (mut seen, mut open) = (BTreeSet::new(), vec![task]);
        while let Some(next) = open.pop() {
            open.extend(self.awaited(next).into_iter().filter(|t| through(t) && seen.insert(t.id)));
        }
        seen
    }

    fn ready(&self) -> BTreeSet<TaskId> {
        let is_ready = |task: &&TaskView| {
            task.status == Status::Pending
                && self.lineage(task).all(|above| above.status != Status::Blocked)
                && self.awaited(task).iter().all(|t| t.status.is_finished())
        };
        self.0.values().filter(is_ready).map(|task| task.id).collect()
    }

    fn urgency(&self, id: TaskId) -> Priority {
        let is_open = |task: &TaskView| !task.status.is_finished();
        let waiting = self
            .0
            .values()
            .filter(|t| t.id == id || (is_open(t) && self.upstream(t, is_open).contains(&id)));
        waiting.map(|task| task.priority.unwrap_or_default()).max().unwrap()
    }

    fn check(&self, store: &Store) {
        for task in self.0.values() {
            assert!(
                !self.upstream(task, |_| true).contains(&task.id),
                "{} waits for itself",
                task.id
            );
            if !task.status.is_finished() {
                let panel = store.task_panel("Plan", &task.id.to_string()).unwrap();
                assert_eq!(
                    panel.inherited_priority.unwrap_or(panel.priority),
                    self.urgency(task.id),
                    "{}",
                    task.id
                );
            }
        }
        let board = store.board("Plan").unwrap();
        let ready =
            board.cards.iter().filter(|card| card.column == Column::Ready).map(|card| card.id);
        assert_eq!(ready.collect::<BTreeSet<_>>(), self.ready());
        assert!(
            board
                .cards
                .iter()
                .all(|card| (card.column == Column::Waiting) != card.waits_for.is_empty())
        );
        for lane in &board.lanes {
            let statuses =
                || self.0.values().filter(|task| task.group == lane.group).map(|task| task.status);
            let done = statuses().filter(|status| *status == Status::Completed).count();
            let total = statuses().filter(|status| *status != Status::Cancelled).count();
            assert_eq!(lane.progress.to_string(), format!("{done}/{total}"));
        }

        let rank = |id: &TaskId| {
            (std::cmp::Reverse(self.urgency(*id)), self.0[id].order.unwrap_or(i64::MAX), *id)
        };
        let offered = match store.current_task_alone(&Caller::person(None), PLAN).unwrap().offer {
            Offer::Next { task, .. } => Some(task.id),
            Offer::Nothing { .. } => None,
        };
        assert_eq!(offered, self.ready().into_iter().min_by_key(rank));
    }
}

#[test]
fn derived_values_and_the_history_follow_any_edits() {
    let config = Config { cases: 60, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let cycles_refused = std::cell::Cell::new(0);
    let result = runner.run(&prop::collection::vec(step(), 10..60), |steps| {
        let mut fixture = Fixture::with_plan(json!(vec![json!({ "name": "T" }); 8]));
        let store = &mut fixture.store;
        for step in &steps {
            let before = Model::read(store);
            let result = perform(store, step);
            let after = Model::read(store);
            match result {
                Ok(Some(unblocked)) => {
                    assert!(after.ready().difference(&before.ready()).eq(&unblocked))
                }
                Ok(None) => {}
                Err(error) => {
                    assert!(
                        matches!(error.code(), Code::Cycle | Code::NotFound | Code::Conflict),
                        "{error}"
                    );
                    assert_eq!(json!(before.0), json!(after.0));
                    cycles_refused
                        .set(cycles_refused.get() + usize::from(error.code() == Code::Cycle));
                }
            }
            after.check(store);
        }
        assert_history_tells_all(store, "Plan");
        Ok(())
    });
    result.unwrap();
    assert!(cycles_refused.get() > 50, "the steps must often try a cycle");
}
