//! A client that gave up waiting sends the call again, often to a new sidecar.

use serde_json::json;

use crate::support::{assert_mentions, with_plan};

#[test]
fn a_repeated_create_or_add_returns_the_first_ids_and_changes_nothing() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let calls = [
        (
            "add_task",
            json!({ "workflow_id": "Plan", "tasks": ["B", { "name": "C", "dependencies": ["B"], "group": "G" }] }),
        ),
        ("create", json!({ "feature_name": "Second", "tasks": ["X", "Y"] })),
    ];
    let firsts = calls.clone().map(|(tool, arguments)| sidecar.call(tool, arguments));
    let before = scratch.dump();

    let mut restarted = scratch.in_project("shop");
    for ((tool, arguments), first) in calls.into_iter().zip(firsts) {
        let mut again = restarted.call(tool, arguments);
        assert_mentions(again.as_object_mut().unwrap().remove("warnings").unwrap(), &["same call"]);
        assert_eq!(again, first);
    }
    assert!(scratch.dump() == before);
}

#[test]
fn a_repeat_is_new_work_once_the_first_result_has_changed() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let changes = [
        ("edit_task", json!({ "task_id": 2, "priority": "low" })),
        ("edit_task", json!({ "task_id": 3, "dependencies": [1] })),
        ("complete_task", json!({ "task_id": 4 })),
        ("delete_task", json!({ "task_id": 5 })),
        ("list", json!({})),
    ];
    for (number, (tool, arguments)) in (2..).zip(changes) {
        assert_eq!(
            sidecar.call("add_task", json!({ "task": "Test" }))["task_id"],
            format!("task-{number}")
        );
        sidecar.call(tool, arguments);
    }
}

#[test]
fn the_same_plan_in_another_project_or_after_archiving_is_no_retry() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let plan = json!({ "feature_name": "Plan", "tasks": ["A"] });
    assert!(scratch.in_project("blog").call("create", plan.clone()).get("warnings").is_none());
    sidecar.call("delete", json!({ "workflow_id": "Plan" }));
    assert!(sidecar.call("create", plan).get("warnings").is_none());
}

#[test]
fn a_repeated_completion_changes_nothing_even_when_it_ended_the_workflow() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let completion =
        json!({ "task_id": 1, "notes": "Decided to stop.", "modified_files": ["a.rs"] });
    sidecar.call("complete_task", completion.clone());
    let before = scratch.dump();

    assert_eq!(
        scratch.in_project("shop").call("complete_task", completion.clone())["progress"],
        "1/1"
    );
    let mut named = completion;
    named["workflow_id"] = json!("Plan");
    sidecar.call("complete_task", named);
    assert!(scratch.dump() == before);
}
