//! The arguments and replies of the tools that shape a plan.

use serde_json::json;

use crate::support::{assert_mentions, pluck, with_plan};

#[test]
fn tasks_are_listed_by_their_order_and_then_by_id() {
    let tasks = json!(["D", { "name": "B", "order": 2 }, { "name": "A", "order": -1 }, { "name": "C", "order": 2 }]);
    let (scratch, mut sidecar) = with_plan(tasks);
    let listed = sidecar.call("get_detail", json!({}))["tasks"].take();
    assert_eq!(pluck(&listed, "name"), json!(["A", "B", "C", "D"]));
    let shown = scratch.shell_in("shop").run(&["show"]);
    let ids: Vec<_> = shown.split_whitespace().filter(|word| word.starts_with("task-")).collect();
    assert_eq!(ids, ["task-3", "task-2", "task-4", "task-1"]);
}

#[test]
fn the_graph_follows_estimates_and_can_show_one_neighbourhood() {
    let (_scratch, mut sidecar) = with_plan(json!([
        { "name": "A", "estimated_minutes": 10 },
        { "name": "Short", "estimated_minutes": 5, "dependencies": [1] },
        { "name": "Shorter", "estimated_minutes": 5, "dependencies": [2] },
        { "name": "Long", "dependencies": [1], "estimated_minutes": 1, "subtasks": [{ "name": "Part", "estimated_minutes": 60 }] },
    ]));
    let around =
        sidecar.call("show_dependency_graph", json!({ "task_id": "Shorter", "format": "Mermaid" }));
    assert_eq!(around["critical_path"], json!(["task-1", "task-5", "task-4"]));
    assert_mentions(&around["graph"], &["task-2 --> task-3"]);
    assert!(!around["graph"].as_str().unwrap().contains("task-1"));
}

#[test]
fn a_whole_group_waits_for_another() {
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "A", "group": "Build" }, { "name": "B", "group": "Build" }]));
    let added = sidecar.call(
        "add_task",
        json!({ "tasks": ["C", "D"], "group": "Ship", "depends_on": "Build", "priority": "high" }),
    );
    assert_eq!(
        added["message"],
        "task-3 waits for task-1, task-2; task-4 waits for task-1, task-2"
    );
    assert_eq!(sidecar.call("complete_task", json!({ "task_id": "A" }))["unblocked"], json!(null));
}

#[test]
fn each_change_to_a_plan_says_what_followed_from_it() {
    let after = |name, other| json!({ "name": name, "dependencies": [other] });
    let (scratch, mut sidecar) =
        with_plan(json!(["A", after("B", 1), after("C", 2), after("D", 3)]));
    let group = sidecar.call("create_task_group", json!({ "name": "G", "task_ids": "2, 3" }));
    assert_eq!(group["group_id"], "group-1");
    for (tool, task, freed) in [("edit_task", 1, "task-2"), ("update_progress", 2, "task-3")] {
        let cancelled = sidecar.call(tool, json!({ "task_id": task, "status": "cancelled" }));
        assert_eq!(cancelled["unblocked"], json!([freed]));
    }
    let deleted = sidecar.call("delete_task", json!({ "task_id": "C" }));
    assert_eq!(deleted["rewired"], json!(["task-4"]));
    assert_mentions(scratch.shell_in("shop").run(&["undo"]), &["deleted task-3"]);
    let grouped = sidecar.call("get_detail", json!({ "group_id": "G" }));
    assert_eq!(pluck(&grouped["tasks"], "name"), json!(["B", "C"]));
    assert_eq!(sidecar.call("get_task_groups", json!({}))["groups"][0]["status"], "pending");

    sidecar.call("delete", json!({ "workflow_id": "Plan" }));
    let archived = sidecar.call("list", json!({ "status": "archived" }));
    assert_eq!(pluck(&archived["workflows"], "feature_name"), json!(["Plan"]));
    sidecar.call(
        "edit",
        json!({ "workflow_id": "Plan", "unarchive": "true", "feature_name": "Back" }),
    );
    assert_eq!(sidecar.workflow_names(), json!(["Back"]));
}
