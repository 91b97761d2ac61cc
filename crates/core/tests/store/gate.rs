//! No agent gets round a review.

use serde_json::{Value, json};
use workflow_core::model::Status::{Cancelled, Completed, Pending};
use workflow_core::ops;
use workflow_core::{Caller, views};

use crate::in_plan;
use crate::support::{Fixture, PLAN, agent, assert_conflict, from, id};

/// Each way in which the first task comes to have work on it that nobody has approved.
const BEGINNINGS: [fn(&mut Fixture); 5] = [
    |plan| drop(plan.claim("Gate")),
    hand_in,
    |plan| {
        plan.claim("Gate");
        plan.update("Gate", json!({ "status": "pending" })).unwrap();
    },
    |plan| {
        plan.complete("Gate", json!({})).unwrap();
        ops::send_back(&mut plan.store, &Caller::person(None), PLAN, "Gate", "Again.").unwrap();
    },
    |plan| {
        plan.claim("Gate");
        plan.update("Gate", json!({ "status": "deferred" })).unwrap();
    },
];

fn hand_in(plan: &mut Fixture) {
    plan.claim("Gate");
    plan.complete("Gate", json!({ "notes": "Done." })).unwrap();
}

fn gate() -> Value {
    json!({ "name": "Gate", "needs_review": true, "acceptance": ["All tests pass"] })
}

fn with_backlog(tasks: Value) -> Fixture {
    let mut plan = Fixture::with_plan(tasks);
    plan.create("Backlog", json!([]));
    plan
}

#[track_caller]
fn assert_cannot_drop(plan: &mut Fixture, task: &str) {
    let position = views::history_position(&plan.store).unwrap();
    assert_conflict(plan.update(task, json!({ "status": "cancelled" })));
    assert_conflict(plan.edit(task, json!({ "task": { "status": "cancelled" } })));
    assert_conflict(plan.edit(task, json!({ "move_to": "Backlog" })));
    assert_eq!(views::history_position(&plan.store).unwrap(), position);
}

#[test]
fn work_that_needs_review_is_neither_dropped_nor_judged_by_other_words() {
    for begin in BEGINNINGS {
        let mut plan = with_backlog(json!([gate()]));
        begin(&mut plan);
        assert_cannot_drop(&mut plan, "Gate");
        assert_conflict(ops::delete_task(&mut plan.store, &agent(), PLAN, "Gate"));
        assert_conflict(plan.edit("Gate", json!({ "task": { "acceptance": ["It compiles"] } })));
        assert_conflict(plan.edit("Gate", json!({ "clear": ["acceptance"] })));
        plan.edit("Gate", json!({ "task": gate() })).unwrap();

        let change = from(json!({ "acceptance": vec!["It compiles"] }));
        ops::change_tasks(&mut plan.store, "Plan", &[id(1)], &change, None).unwrap();
        plan.set_by_hand(1, Cancelled);
    }
}

#[test]
fn a_review_that_nobody_has_begun_is_guarded_only_while_it_is_waited_for() {
    let after = json!({ "name": "After", "dependencies": ["Gate"] });
    for tasks in [json!([gate(), after]), json!([{ "name": "Top", "subtasks": [gate()] }])] {
        let mut plan = with_backlog(tasks);
        assert_cannot_drop(&mut plan, "Gate");
        assert_conflict(ops::delete_task(&mut plan.store, &agent(), PLAN, "Gate"));
        plan.edit("Gate", json!({ "task": { "acceptance": ["Better"] } })).unwrap();
    }
    let mut plan = with_backlog(json!([gate(), { "name": "Top", "subtasks": [gate()] }]));
    for task in ["1", "Top"] {
        plan.update(task, json!({ "status": "cancelled" })).unwrap();
    }
    assert_eq!(plan.statuses(), [Cancelled; 3]);
}

#[test]
fn a_cascade_stops_at_a_review() {
    let top = json!({ "name": "Top", "subtasks": [{ "name": "Middle", "subtasks": [gate()] }] });
    for begin in BEGINNINGS {
        let mut plan = with_backlog(json!([top]));
        begin(&mut plan);
        assert_cannot_drop(&mut plan, "Top");
    }
    let mut plan = with_backlog(json!([top, { "name": "After", "dependencies": ["Top"] }]));
    assert_cannot_drop(&mut plan, "Top");
    hand_in(&mut plan);
    assert_conflict(plan.update("Top", json!({ "status": "deferred" })));
}

#[test]
fn nothing_that_waits_for_a_review_is_freed() {
    for begin in BEGINNINGS {
        let mut plan = with_backlog(json!([
            { "name": "Top", "subtasks": [gate()] },
            { "name": "Next", "dependencies": ["Gate"], "subtasks": [{ "name": "Part" }] },
            { "name": "Last", "dependencies": ["Next"] },
            { "name": "Release", "dependencies": ["Top"] },
            { "name": "Docs", "subtasks": [{ "name": "Page", "dependencies": ["Gate"] }] },
        ]));
        begin(&mut plan);
        for (task, edit) in [
            ("Next", json!({ "task": { "dependencies": [] } })),
            ("Last", json!({ "clear": ["dependencies"] })),
            ("Part", json!({ "clear": ["parent"] })),
            ("Gate", json!({ "clear": ["parent"] })),
            ("Gate", json!({ "task": { "parent": "Docs" } })),
            ("Part", json!({ "task": { "status": "in_progress" } })),
            ("Top", json!({ "task": { "status": "completed" } })),
            ("Last", json!({ "move_to": "Backlog" })),
            ("Part", json!({ "move_to": "Backlog" })),
            ("Docs", json!({ "move_to": "Backlog" })),
        ] {
            assert_conflict(plan.edit(task, edit));
        }
        assert_cannot_drop(&mut plan, "Next");
        assert_conflict(plan.complete("Next", json!({})));
        assert_conflict(ops::delete_task(&mut plan.store, &agent(), PLAN, "Page"));

        // Changes that keep the wait are an agent's to make.
        plan.update("Part", json!({ "status": "cancelled" })).unwrap();
        ops::delete_task(&mut plan.store, &agent(), PLAN, "Next").unwrap();
        plan.edit("Last", json!({ "task": { "dependencies": ["Top"] } })).unwrap();
        plan.set_by_hand(6, Completed);
        assert_eq!(plan.statuses()[0], Pending);
    }
}

#[test]
fn a_decision_of_rejected_work_stands_only_if_it_is_given_again() {
    for again in [vec![], vec!["Cents"], vec!["Refuse empty text"]] {
        let mut plan = Fixture::with_plan(json!([gate()]));
        plan.complete("Gate", json!({ "decisions": ["Allow empty text", "Cents"] })).unwrap();
        ops::send_back(&mut plan.store, &Caller::person(None), PLAN, "Gate", "Refuse it.").unwrap();
        plan.complete("Gate", json!({ "notes": "Mended.", "decisions": again })).unwrap();
        let output = in_plan::record(&plan.store, "Gate").output;
        assert_eq!(output.key_decisions, again);
        assert!(output.notes.contains("Allow empty text"));
    }
}
