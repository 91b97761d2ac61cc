//! Deferred work, and subtasks that follow their parent.

use workflow_core::model::Status::{Cancelled, Completed, Deferred, InProgress, Pending};
use workflow_core::model::TaskId;
use workflow_core::views::Column;

use crate::support::*;

/// What a new agent gets, and whether it would do well to wait.
fn offered(plan: &mut Fixture) -> (Option<TaskId>, bool) {
    let claimed = plan.claim().value;
    (claimed.briefing.map(|briefing| briefing.task.id), claimed.is_worth_waiting)
}

#[test]
fn a_deferred_task_is_offered_to_nobody_and_holds_up_what_waits_for_it() {
    let mut plan = Fixture::with_plan(json!(["A", { "name": "B", "dependencies": ["A"] }]));
    let worker = plan.take("1");
    plan.update("1", json!({ "agent": worker, "status": "deferred", "note": "Later." }));
    assert_eq!(offered(&mut plan), (None, false));
    assert!(views::needs(&plan).unwrap().is_empty());
    assert!(plan.current().in_flight.is_empty());
    let cards = views::board(&plan, "Plan").unwrap().cards;
    let shown: Vec<_> = cards.iter().map(|it| (it.id, it.column, it.claim.is_some())).collect();
    assert_eq!(shown, [(id(2), Column::Waiting, false), (id(1), Column::Waiting, false)]);

    assert_conflict(plan.try_claim(json!({ "task_id": "1", "takeover": true })));
    assert_conflict(plan.try_complete("1", json!({ "agent": worker, "notes": "Did it anyway." })));
    for status in ["in_progress", "blocked", "review"] {
        assert_conflict(plan.try_update("1", json!({ "status": status, "note": "Now?" })));
        assert_conflict(plan.try_edit("1", json!({ "task": { "status": status } })));
    }
    assert_eq!(plan.statuses(), [Deferred, Pending]);

    plan.update("1", json!({ "status": "pending" }));
    let briefing = plan.claim().value.briefing;
    assert_eq!(briefing.unwrap().thread.checkpoints, ["Later.", "Did it anyway."]);
}

#[test]
fn open_subtasks_go_with_their_parent_in_one_change_and_come_back_with_it() {
    let ways: [fn(&mut Fixture, _); 3] = [
        |plan, status| drop(plan.update("1", json!({ "status": status }))),
        |plan, status| drop(plan.edit("1", json!({ "task": { "status": status } }))),
        |plan, status| _ = plan.set_by_hand(1, status),
    ];
    for (way, aside) in (0..3).flat_map(|way| [(way, Cancelled), (way, Deferred)]) {
        let mut plan = Fixture::with_plan(json!([{ "name": "Top", "subtasks": [
            { "name": "Done", "status": "completed" },
            "Dropped before",
            { "name": "Middle", "subtasks": ["Leaf"] },
        ] }]));
        plan.set_by_hand(3, aside);
        plan.take("Leaf");
        let before = views::history_position(&plan).unwrap();
        ways[way](&mut plan, aside);
        assert_eq!(plan.statuses(), [aside, Completed, aside, aside, aside]);
        ops::undo(&mut plan, before + 1).unwrap();
        assert_eq!(plan.statuses(), [Pending, Completed, aside, Pending, InProgress]);
        ops::redo(&mut plan, before + 1).unwrap();
        assert_eq!(offered(&mut plan), (None, false));

        // No edit reopens a finished task.
        ways[if aside == Cancelled { 0 } else { way }](&mut plan, Pending);
        assert_eq!(plan.statuses(), [Pending, Completed, aside, Pending, Pending]);
    }
}

#[test]
fn work_that_is_added_under_a_parked_task_stays_parked() {
    let part = json!([{ "name": "Part", "subtasks": ["Leaf"] }]);
    let mut plan = Fixture::with_plan(json!([
        { "name": "Parked", "status": "deferred", "subtasks": part },
        { "name": "Dropped", "status": "cancelled", "subtasks": part },
    ]));
    assert_eq!(plan.statuses(), [Deferred, Cancelled].repeat(3));
    plan.add(json!({ "name": "Late", "parent": "Parked" }));
    assert_eq!(offered(&mut plan), (None, false));
}

#[test]
fn a_deferred_task_is_on_the_critical_path_only_while_it_is_waited_for() {
    let mut plan = Fixture::with_plan(json!([
        "A", { "name": "B", "dependencies": ["A"] }, { "name": "C", "dependencies": ["B"] },
    ]));
    let mut path_after = |task, status| {
        plan.set_by_hand(task, status);
        views::forecasts(&plan, &agent(), PLAN, [None]).unwrap().remove(0).critical_path
    };
    assert_eq!(path_after(2, Deferred), [id(1), id(2), id(3)]);
    assert_eq!(path_after(3, Deferred), [id(1)]);
    assert_eq!(path_after(1, Completed), []);
}
