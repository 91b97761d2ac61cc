//! Questions, holds and reviews, with the person at the command line.

use serde_json::{Value, json};
use workflow_core::Store;
use workflow_core::model::{Status, TaskId};
use workflow_core::ops::{self, TaskChange};
use workflow_core::rules::TaskFields;

use crate::support::{Sidecar, assert_mentions, with_plan};

fn update(sidecar: &mut Sidecar, status: Option<&str>, note: &str) -> Value {
    sidecar.call("update_progress", json!({ "task_id": 1, "status": status, "note": note }))
}

#[test]
fn the_lease_is_a_setting_that_running_sidecars_follow() {
    let (scratch, mut sidecar) = with_plan(json!(["A", "B"]));
    sidecar.call("claim_task", json!({}));
    scratch.connect().execute("UPDATE agents SET seen = seen - 10 * 60000", []).unwrap();
    assert_eq!(
        (scratch.run(&["config"]), sidecar.next_id()),
        ("lease_minutes = 60\nbackups_kept = 10\nsync_seconds = 30\n".into(), json!("task-2"))
    );
    assert_eq!(scratch.run(&["config", "lease-minutes", "5", "--json"]), "{\"lease_minutes\":5}\n");
    assert_eq!(sidecar.next_id(), "task-1");
}

#[test]
fn an_answer_says_where_its_task_went() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    assert_eq!(update(&mut sidecar, Some("blocked"), "Which port?")["task_status"], "blocked");
    assert_mentions(scratch.run(&["answer", "Plan", "A", "8080"]), &["task-1", "pending"]);
    update(&mut sidecar, Some("blocked"), "Which host?");
    let relayed = sidecar.call("update_progress", json!({ "task_id": 1, "answer": "Ours." }));
    assert_eq!(relayed["task_status"], "pending");
}

#[test]
fn the_commands_for_a_review_run_as_given() {
    let tasks =
        json!([{ "name": "A", "needs_review": true }, { "name": "B", "dependencies": [1] }]);
    let (scratch, mut sidecar) = with_plan(tasks);
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    let hand_in_and_read = |sidecar: &mut Sidecar, command| {
        let done = sidecar.call("complete_task", json!({ "task_id": 1, "notes": command }));
        assert_eq!([&done["task_status"], &done["progress"]], ["review", "0/2"]);
        assert_mentions(&done["message"], &["No tool can approve it"]);
        let quoted = done["message"].as_str().unwrap().split('`').find(|it| it.contains(command));
        quoted.unwrap().to_owned()
    };
    let command = hand_in_and_read(&mut sidecar, "send-back");
    let words = command.split(' ').skip(1).map(|it| if it == "COMMENT" { "- Half up" } else { it });
    assert_mentions(scratch.run(&Vec::from_iter(words)), &["in_progress"]);
    let again = sidecar.call("claim_task", json!({ "agent": agent }));
    assert_eq!(again["earlier_output"]["summary"], "send-back");

    let command = hand_in_and_read(&mut sidecar, "approve");
    let approved = scratch.shell_in("shop").json(&Vec::from_iter(command.split(' ').skip(1)));
    let expected = json!(["completed", ["task-2"]]);
    assert_eq!(json!([approved["task_status"], approved["unblocked"]]), expected);
    let briefing = sidecar.call("claim_task", json!({}));
    assert_eq!(briefing["dependency_outputs"][0]["reworked_for"], "- Half up");
}

#[test]
fn a_hold_is_told_in_a_refusal_and_lifted_by_the_command_that_it_names() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let agent = holder.call("claim_task", json!({}))["agent"].take();
    let mut store = Store::open(scratch.store().parent().unwrap()).unwrap();
    let task = TaskId::parse("1").unwrap();
    let hold = TaskFields { status: Some(Status::Blocked), ..Default::default() };
    ops::change_tasks(&mut store, "Plan", &[task], &TaskChange::from(hold), None).unwrap();
    assert_eq!(holder.call("get_current_task", json!({}))["in_flight"][0]["on_hold"], true);
    let word = json!({ "task_id": 1, "agent": agent, "answer": "Go on." });
    let refusal = holder.refused("update_progress", word, "conflict");
    let command: Vec<_> = refusal.split('`').nth(1).unwrap().split(' ').skip(1).collect();
    scratch.shell_in("shop").run(&command);
    assert_eq!(holder.call("complete_task", json!({ "task_id": 1 }))["progress"], "1/1");
}

#[test]
fn words_with_an_approval_are_in_the_agents_next_reply_whatever_it_is() {
    let calls = [
        ("claim_task", json!({}), "warnings"),
        ("claim_task", json!({ "task_id": 3, "wait_seconds": 1 }), "warnings"),
        ("update_progress", json!({ "task_id": 2, "note": "Going on." }), "warnings"),
        ("complete_task", json!({ "task_id": 2 }), "warnings"),
        ("get_current_task", json!({}), "warnings"),
        ("search", json!({ "query": "unrelated" }), "warnings"),
        ("get_task_output", json!({ "task_id": 9 }), "message"),
    ];
    for (at, (tool, mut arguments, field)) in calls.into_iter().enumerate() {
        let waiting = json!({ "name": "C", "dependencies": [2] });
        let (scratch, mut sidecar) =
            with_plan(json!([{ "name": "A", "needs_review": true }, "B", waiting]));
        let agent = sidecar.call("claim_task", json!({}))["agent"].take();
        sidecar.call("complete_task", json!({ "task_id": 1, "claim_next": true }));
        scratch.shell_in("shop").run(&["approve", "1", "Keep to UTC."]);
        arguments["agent"] = if at % 2 == 0 { agent.clone() } else { Value::Null };
        assert_mentions(&sidecar.attempt(tool, arguments)[field], &["Keep to UTC."]);
        let next = sidecar.call("get_current_task", json!({ "agent": agent }));
        assert_eq!(next["warnings"].is_null(), at != 1, "{tool}: {next}");
    }
}
