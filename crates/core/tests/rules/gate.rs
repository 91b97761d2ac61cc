//! No agent gets round a review.

use workflow_core::model::Status::{Cancelled, Completed, Pending};

use crate::support::*;

/// Each way in which the first task comes to have work on it that nobody has approved.
const BEGINNINGS: [fn(&mut Fixture); 5] = [
    |plan| drop(plan.take("Gate")),
    hand_in,
    |plan| {
        plan.take("Gate");
        plan.update("Gate", json!({ "status": "pending" }));
    },
    |plan| {
        plan.complete("Gate", json!({}));
        crate::support::send_back(plan, &Caller::person(None), PLAN, "Gate", "Again.").unwrap();
    },
    |plan| {
        plan.take("Gate");
        plan.update("Gate", json!({ "status": "deferred" }));
    },
];

fn hand_in(plan: &mut Fixture) {
    plan.take("Gate");
    plan.complete("Gate", json!({ "notes": "Done." }));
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
    let position = views::history_position(plan).unwrap();
    assert_conflict(plan.try_update(task, json!({ "status": "cancelled" })));
    assert_conflict(plan.try_edit(task, json!({ "task": { "status": "cancelled" } })));
    assert_conflict(plan.try_edit(task, json!({ "move_to": "Backlog" })));
    assert_eq!(views::history_position(plan).unwrap(), position);
}

#[test]
fn work_that_needs_review_is_neither_dropped_nor_judged_by_other_words() {
    for begin in BEGINNINGS {
        let mut plan = with_backlog(json!([gate()]));
        begin(&mut plan);
        assert_cannot_drop(&mut plan, "Gate");
        assert_conflict(plan.delete("Gate"));
        assert_conflict(
            plan.try_edit("Gate", json!({ "task": { "acceptance": ["It compiles"] } })),
        );
        assert_conflict(plan.try_edit("Gate", json!({ "clear": ["acceptance"] })));
        plan.edit("Gate", json!({ "task": gate() }));

        let change = from(json!({ "acceptance": vec!["It compiles"] }));
        ops::change_tasks(&mut plan, "Plan", &[id(1)], &change, None).unwrap();
        plan.set_by_hand(1, Cancelled);
    }
}

#[test]
fn a_review_that_nobody_has_begun_is_guarded_only_while_it_is_waited_for() {
    let after = json!({ "name": "After", "dependencies": ["Gate"] });
    for tasks in [json!([gate(), after]), json!([{ "name": "Top", "subtasks": [gate()] }])] {
        let mut plan = with_backlog(tasks);
        assert_cannot_drop(&mut plan, "Gate");
        assert_conflict(plan.delete("Gate"));
        plan.edit("Gate", json!({ "task": { "acceptance": ["Better"] } }));
    }
    let mut plan = with_backlog(json!([gate(), { "name": "Top", "subtasks": [gate()] }]));
    for task in ["1", "Top"] {
        plan.update(task, json!({ "status": "cancelled" }));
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
    assert_conflict(plan.try_update("Top", json!({ "status": "deferred" })));
}

#[test]
fn nothing_that_waits_for_a_review_is_freed() {
    for begin in BEGINNINGS {
        let mut plan = with_backlog(json!([
            { "name": "Top", "subtasks": [gate()] },
            { "name": "Next", "dependencies": ["Gate"], "subtasks": ["Part"] },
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
            assert_conflict(plan.try_edit(task, edit));
        }
        assert_cannot_drop(&mut plan, "Next");
        assert_conflict(plan.try_complete("Next", json!({})));
        assert_conflict(plan.delete("Page"));

        // Changes that keep the wait are an agent's to make.
        plan.update("Part", json!({ "status": "cancelled" }));
        plan.delete("Next").unwrap();
        plan.edit("Last", json!({ "task": { "dependencies": ["Top"] } }));
        plan.set_by_hand(6, Completed);
        assert_eq!(plan.statuses()[0], Pending);
    }
}

#[test]
fn a_decision_of_rejected_work_stands_only_if_it_is_given_again() {
    for again in [vec![], vec!["Cents"], vec!["Refuse empty text"]] {
        let mut plan = Fixture::with_plan(json!([gate()]));
        plan.complete("Gate", json!({ "decisions": ["Allow empty text", "Cents"] }));
        crate::support::send_back(&mut plan, &Caller::person(None), PLAN, "Gate", "Refuse it.")
            .unwrap();
        plan.complete("Gate", json!({ "notes": "Mended.", "decisions": again }));
        let output = plan.record("Gate").output;
        assert_eq!(output.key_decisions, again);
        assert!(output.notes.contains("Allow empty text"));
    }
}
