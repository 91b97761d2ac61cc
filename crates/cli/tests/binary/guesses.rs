//! Calls that name no workflow, in a project that has several.

use serde_json::json;

use crate::support::{assert_mentions, with_plan};

#[test]
fn a_guess_that_leaves_a_finished_plan_says_so_once() {
    let calls = [
        ("add_task", json!({ "task": "C" }), "warnings"),
        ("get_detail", json!({}), "warnings"),
        ("complete_task", json!({ "task_id": 1, "agent": "claude" }), "warnings"),
        ("claim_task", json!({ "task_id": 2, "wait_seconds": 1 }), "warnings"),
        ("get_task_output", json!({ "task_id": 1 }), "message"),
    ];
    for (tool, arguments, field) in calls {
        let (scratch, mut sidecar) = with_plan(json!(["A"]));
        scratch.shell_in("shop").run(&["create", "Other", "B"]);
        scratch.shell_in("shop").run(&["add", "Other", "Later", "--after", "1"]);
        sidecar.call("complete_task", json!({ "workflow_id": "Plan", "task_id": 1 }));
        assert!(sidecar.call("search", json!({ "query": "Later" }))["warnings"].is_null());
        let reply = sidecar.attempt(tool, arguments);
        assert_mentions(&reply[field], &["went to", "'Other'", "'Plan'", "pass its id"]);
        assert!(sidecar.call("get_detail", json!({}))["warnings"].is_null());
    }
}

#[test]
fn going_on_to_a_plan_of_ones_own_making_or_naming_needs_no_warning() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.call("complete_task", json!({ "task_id": 1 }));
    for (tool, arguments) in [
        ("create", json!({ "feature_name": "Next", "tasks": ["B"] })),
        ("get_detail", json!({})),
        ("get_detail", json!({ "workflow_id": "Plan" })),
        ("get_detail", json!({ "workflow_id": "Next" })),
    ] {
        assert!(sidecar.call(tool, arguments)["warnings"].is_null(), "{tool}");
    }
}

#[test]
fn a_completion_meant_for_a_plan_that_has_ended_does_not_finish_anothers_task() {
    for ending in [&["done", "Plan", "1"][..], &["archive", "Plan"]] {
        let (scratch, mut first) = with_plan(json!(["A"]));
        first.call("claim_task", json!({}));
        let mut second = scratch.in_project("shop");
        second.call("create", json!({ "feature_name": "Other", "tasks": ["B"] }));
        second.call("claim_task", json!({ "workflow_id": "Other" }));
        scratch.shell_in("shop").run(ending);

        let refusal = first.refused("complete_task", json!({ "task_id": 1 }), "ambiguous");
        assert_mentions(refusal, &["'Other'", "your claims were in", "'Plan'"]);
        assert_eq!(second.tasks()[0]["status"], "in_progress");
        first.call("complete_task", json!({ "workflow_id": "Other", "task_id": 1 }));
    }
}
