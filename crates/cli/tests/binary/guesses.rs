//! Calls and commands that name no workflow, in a project with a backlog beside a feature.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, pluck, with_plan};

/// The sidecar holds the first task of "Plan".
fn with_backlog() -> (Scratch, Sidecar) {
    let (scratch, mut sidecar) = with_plan(json!(["A", { "name": "B", "subtasks": ["Part"] }]));
    scratch.shell_in("shop").run(&["create", "Backlog", "Idea"]);
    sidecar.call("claim_task", json!({ "workflow_id": "Plan" }));
    (scratch, sidecar)
}

fn others(reply: &Value) -> Value {
    pluck(&reply["other_workflows"], "feature_name")
}

#[test]
fn a_new_conversation_and_the_terminal_resume_with_no_arguments() {
    let (scratch, mut sidecar) = with_backlog();
    sidecar.call("update_progress", json!({ "task_id": 1, "note": "Half way." }));
    let (mut fresh, shell) = (scratch.in_project("shop"), scratch.shell_in("shop"));
    let plan = shell.json(&["show", "Plan"])["workflow_id"].take();
    let tools = ["get_current_task", "get_current_task_minimal", "get_detail", "get_task_groups"];
    let replies = tools.map(|tool| fresh.call(tool, json!({})));
    let printed = [&["next"][..], &["show"], &["show", "1"], &["graph"]].map(|it| shell.json(it));
    for reply in replies.iter().chain(&printed) {
        assert_eq!((&reply["workflow_id"], others(reply)), (&plan, json!(["Backlog"])));
    }
    assert_eq!(replies[0]["in_flight"][0]["checkpoint"], "Half way.");
    assert!(
        fresh.call("get_detail", json!({ "workflow_id": "Plan" }))["other_workflows"].is_null()
    );
    assert_mentions(fresh.refused("claim_task", json!({}), "ambiguous"), &["'Plan'", "'Backlog'"]);
    let told = shell.command(&["next"]).output().unwrap().stderr;
    assert_mentions(String::from_utf8(told).unwrap(), &["'Backlog'"]);
}

#[test]
fn the_pages_of_a_read_stay_with_one_workflow() {
    let (_scratch, mut sidecar) = with_backlog();
    let tasks = vec![json!({ "name": "Long", "description": "word ".repeat(100) }); 100];
    sidecar.call("add_task", json!({ "workflow_id": "Plan", "tasks": tasks }));
    let cursor = sidecar.call("get_detail", json!({}))["next_cursor"].take();
    sidecar.call("claim_task", json!({ "workflow_id": "Backlog" }));
    let page = sidecar.call("get_detail", json!({ "cursor": cursor }));
    assert_eq!(page["feature_name"], json!("Plan"));
    assert_eq!(page["tasks"][1]["name"], json!("Long"));
}

#[test]
fn a_task_is_parked_in_the_backlog_and_the_reply_says_what_it_is_called_there() {
    let (scratch, mut sidecar) = with_backlog();
    let linked = json!({ "workflow_id": "Plan", "task_id": 2, "dependencies": [1] });
    sidecar.call("edit_task", linked);
    let parked =
        json!({ "workflow_id": "Plan", "task_id": 2, "move_to": "Backlog", "status": "deferred" });
    let moved = sidecar.call("edit_task", parked);
    assert_eq!(moved["cut_links"], json!(["task-2 waited for task-1"]));
    let there = json!({ "workflow_id": moved["workflow_id"], "task_id": moved["task_id"] });
    assert_eq!(sidecar.call("get_task_context", there)["task"]["name"], "B");
    let shell = scratch.shell_in("shop");
    let statuses = pluck(&shell.json(&["show", "back"])["tasks"], "status");
    assert_eq!(statuses, json!(["pending", "deferred", "deferred"]));
}

#[test]
fn a_command_leaves_out_its_workflow_while_only_one_is_active() {
    let reviewed = |name| json!({ "name": name, "status": "review" });
    let (scratch, mut sidecar) = with_plan(json!(["A", reviewed("B"), reviewed("C"), "D"]));
    sidecar.call("update_progress", json!({ "task_id": 4, "status": "blocked", "note": "Port?" }));
    let shell = scratch.shell_in("shop");
    for command in [
        &["done", "A", "-m", "Done."][..],
        &["approve", "2"],
        &["send-back", "C", "- Add a test"],
        &["answer", "D", "8080"],
        &["add", "E"],
        &["add", "pl", "F"],
    ] {
        shell.run(command);
    }
    shell.pipe("G\n", &["add"]);
    shell.pipe("H\n", &["add", "Plan"]);
    assert_eq!(shell.tasks("Plan"), "ABCDEFGH");
    assert_eq!(shell.json(&["show"])["counts"], json!({ "pending": 6, "completed": 2 }));
    shell.refused(&["done", "Plan"], 2);
    shell.refused(&["answer", "Plan", "4"], 2);

    shell.run(&["create", "Backlog", "Idea"]);
    let before = scratch.dump();
    for command in [&["done", "3"][..], &["add", "I"], &["approve", "3"]] {
        assert_mentions(shell.refused(command, 1), &["'Plan'", "'Backlog'"]);
    }
    assert_eq!(scratch.dump(), before);
}
