//! Claims across processes and worktrees, and the replies and advice that come with a claim.

use serde_json::{Value, json};

use crate::moving::git;
use crate::support::{Scratch, Sidecar, assert_mentions, keys, with_plan};

fn claimed_name(sidecar: &mut Sidecar, arguments: Value) -> Value {
    sidecar.call("claim_task", arguments)["task"]["name"].take()
}

#[cfg(unix)]
#[test]
fn a_handle_outlives_its_sidecar_and_a_lost_lock_is_taken_again() {
    let (scratch, mut before) = with_plan(json!(["A", "B"]));
    let agent = before.call("claim_task", json!({}))["agent"].take();
    before.close();
    let locks = scratch.folder(".workflow-manager/sidecars");
    let is_lock = |file: &std::fs::DirEntry| file.path().extension().is_some_and(|e| e == "lock");
    assert_eq!(std::fs::read_dir(&locks).unwrap().flatten().filter(is_lock).count(), 0);

    let (mut after, mut other) = (scratch.in_project("shop"), scratch.in_project("shop"));
    for is_replaced in [true, false, false] {
        assert_eq!(other.next_id(), "task-1");
        after.call("update_progress", json!({ "task_id": 1, "agent": agent }));
        assert_eq!(other.next_id(), "task-2");
        let lock = std::fs::read_dir(&locks).unwrap().flatten().find(is_lock).unwrap().path();
        std::fs::remove_dir_all(&locks).unwrap();
        if is_replaced {
            std::fs::create_dir(&locks).unwrap();
            std::fs::write(lock, "").unwrap();
        }
    }
}

#[test]
fn agents_in_different_worktrees_share_the_plan_and_its_claims() {
    let scratch = Scratch::new();
    for arguments in ["init", "commit --allow-empty -m Start", "worktree add ../feature"] {
        git(&scratch.shell_in("repo"), arguments);
    }

    let (mut main, mut feature) = (scratch.in_project("repo"), scratch.in_project("feature"));
    let tasks = json!([
        { "name": "A", "files": [scratch.home.join("repo/a.rs")] },
        { "name": "B", "files": [scratch.home.join("feature/a.rs")] },
        "C",
    ]);
    main.call("create", json!({ "feature_name": "Shared", "tasks": tasks }));
    assert_eq!(claimed_name(&mut main, json!({})), "A");
    assert_eq!(claimed_name(&mut feature, json!({})), "C");
}

#[test]
fn a_refusal_names_the_tool_or_the_argument_that_is_the_way_on() {
    let (_scratch, mut sidecar) = with_plan(json!(["Held", "Asked", "Free", "Shown"]));
    sidecar.call("claim_task", json!({ "agent": "api" }));
    sidecar.call("update_progress", json!({ "task_id": 2, "status": "blocked", "note": "Which?" }));
    sidecar.call("update_progress", json!({ "task_id": 4, "status": "review" }));
    let ways_on = ["Which?", "as answer", "status in_progress", "checkpoint"];
    for (tool, given, parts) in [
        ("claim_task", json!({ "task_id": 1 }), &["'api'", "takeover: true"][..]),
        ("claim_task", json!({ "task_id": 2 }), &["workflow_update_progress"]),
        ("complete_task", json!({ "task_id": 2, "notes": "Did it." }), &ways_on),
        ("delete_task", json!({ "task_id": 4 }), &["only the user", "workflow-manager approve"]),
    ] {
        assert_mentions(sidecar.refused(tool, given, "conflict"), parts);
    }
    let (done, invalid) = (json!({ "task_id": 3, "status": "done" }), "invalid_argument");
    assert_mentions(sidecar.refused("update_progress", done, invalid), &["workflow_complete_task"]);
    sidecar.refused("claim_task", json!({ "wait_seconds": -1 }), invalid);
}

#[test]
fn a_reply_with_no_task_says_why_and_a_finished_plan_at_once() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "status": "in_progress" }]));
    assert_mentions(&sidecar.call("claim_task", json!({}))["message"], &["task-1", "takeover"]);
    for reply in [
        sidecar.call("complete_task", json!({ "task_id": 1, "claim_next": true }))["next"].take(),
        sidecar.call("claim_task", json!({ "wait_seconds": 50 })),
        sidecar.call("get_current_task", json!({})),
    ] {
        let told = json!([reply["task"], reply["progress"], reply["message"]]);
        assert_eq!(told, json!([null, "1/1", "All tasks are finished."]));
    }
}

#[test]
fn a_claims_reply_has_its_notices_its_warnings_and_each_part_of_its_briefing() {
    let (scratch, mut sidecar) = with_plan(json!([
        "Made", { "name": "Dropped", "status": "cancelled" },
        { "name": "Whole", "dependencies": [1, 2], "subtasks": ["Part"] },
    ]));
    sidecar.call("edit", json!({ "description": "For 20 users." }));
    sidecar.call("add_code_standard", json!({ "name": "Style", "content": "Tabs." }));
    let first = sidecar.call("claim_task", json!({}));
    let done = json!({ "task_id": 1, "notes": "Made.", "claim_next": true });
    let next = sidecar.call("complete_task", done)["next"].take();
    assert_eq!([&next["agent"], &next["already_sent"][0]], [&first["agent"], &json!("task-1")]);
    sidecar.call("update_progress", json!({ "task_id": "Part", "note": "Half." }));

    let takeover = json!({ "task_id": "Part", "takeover": true, "agent": "owl-99" });
    let taken = scratch.in_project("shop").call("claim_task", takeover);
    assert_mentions(&taken["message"], &[first["agent"].as_str().unwrap()]);
    assert_mentions(&taken["warnings"], &["'owl-99'", taken["agent"].as_str().unwrap()]);
    assert_eq!(taken["parent_task"], json!({ "id": "task-3", "name": "Whole" }));
    let parts = "checkpoints parent_task dependency_outputs cancelled_dependencies code_standards workflow_description";
    assert_mentions(keys(&taken).join(" "), &[parts]);
}

#[test]
fn a_split_task_whose_agent_has_gone_is_not_offered_for_resuming() {
    let (scratch, mut splitter) = with_plan(json!(["Whole"]));
    splitter.call("claim_task", json!({}));
    splitter.call("add_task", json!({ "name": "Part", "parent": "Whole" }));
    drop(splitter);
    let current = scratch.in_project("shop").call("get_current_task", json!({}));
    let told = json!([current["in_flight"][0]["waits_for"], current["resume"], current["reason"]]);
    assert_eq!(told, json!(["task-2", null, "The only ready task."]));
}
