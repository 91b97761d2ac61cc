//! The prompts that read a task from the store.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, pluck, tokens, with_plan};

fn ask(sidecar: &mut Sidecar, name: &str, arguments: Value) -> Value {
    sidecar.request("prompts/get", json!({ "name": name, "arguments": arguments }))
}

fn prompt(sidecar: &mut Sidecar, name: &str, arguments: Value) -> String {
    let reply = ask(sidecar, name, arguments);
    let text = reply["result"]["messages"][0]["content"]["text"].as_str();
    text.unwrap_or_else(|| panic!("{reply}")).to_owned()
}

fn login_plan() -> (Scratch, Sidecar) {
    with_plan(json!([
        { "name": "Users table" },
        { "name": "Login", "description": "With passkeys", "acceptance": ["Locks after five tries"],
          "estimated_minutes": 240, "dependencies": [1] },
        { "name": "Logout", "dependencies": [2] },
    ]))
}

#[test]
fn expand_task_shows_the_real_task_and_a_call_that_splits_it() {
    let (_scratch, mut sidecar) = login_plan();
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "Added the accounts table." }));
    let workflow = sidecar.call("get_detail", json!({}))["workflow_id"].take();
    let text = prompt(&mut sidecar, "expand_task", json!({ "task_id": "Login", "count": "3" }));
    assert_mentions(&text, &["With passkeys", "five tries", "accounts table", "task-3 Logout"]);
    assert_mentions(&text, &["exactly 3", "at 240", "parent: \"task-2\"", "workflow_add_task"]);
    assert_mentions(&text, &[&format!("workflow_id {workflow}")]);

    let tasks = json!([{ "name": "Challenge", "parent": "task-2" }]);
    sidecar.call("add_task", json!({ "workflow_id": workflow, "tasks": tasks }));
    let again = prompt(&mut sidecar, "expand_task", json!({ "task_id": "2" }));
    assert_mentions(again, &["task-4 Challenge", "has subtasks already", "2 to 7"]);
}

#[test]
fn a_summary_written_by_the_model_replaces_the_automatic_one() {
    let (scratch, mut sidecar) = login_plan();
    let notes = "First I looked around for a while. Then I added the table.";
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": notes }));
    let briefed = |sidecar: &mut Sidecar| {
        sidecar.call("get_task_context", json!({ "task_id": 2 }))["dependency_outputs"][0].take()
    };
    assert_eq!(briefed(&mut sidecar)["summary"], notes);

    let text = prompt(&mut sidecar, "summarize_task", json!({ "task_id": "1" }));
    assert_mentions(&text, &[notes, "task-2 Login", "workflow_complete_task", "\"task-1\""]);
    assert!(!text.contains("completes it"), "{text}");

    let (summary, decisions) = ("`users` has id and email.", json!(["Emails are lower case."]));
    let mut another_conversation = scratch.in_project("shop");
    another_conversation
        .call("complete_task", json!({ "task_id": 1, "summary": summary, "decisions": decisions }));
    let output = sidecar.call("get_task_output", json!({ "task_id": 1 }));
    assert_eq!((&output["summary"], &output["notes"]), (&json!(summary), &json!(notes)));
    assert_eq!(output["key_decisions"], decisions);
    let briefing = briefed(&mut sidecar);
    assert_eq!((&briefing["summary"], &briefing["decisions"]), (&json!(summary), &decisions));
}

#[test]
fn summarizing_an_unfinished_task_warns_that_saving_completes_it() {
    let (_scratch, mut sidecar) = login_plan();
    sidecar.call("claim_task", json!({}));
    sidecar.call("update_progress", json!({ "task_id": 1, "note": "Half of the columns" }));
    let text = prompt(&mut sidecar, "summarize_task", json!({ "task_id": "1" }));
    assert_mentions(text, &["Half of the columns", "still in_progress", "completes it"]);
}

#[test]
fn a_task_that_does_not_suit_is_refused_with_the_reason() {
    let (_scratch, mut sidecar) = login_plan();
    sidecar.call("update_progress", json!({ "task_id": 3, "status": "cancelled" }));
    for (name, arguments, parts) in [
        ("expand_task", json!({}), ["task_id", "required"]),
        ("expand_task", json!({ "task_id": "Logn" }), ["no task", "task-2 'Login'"]),
        ("expand_task", json!({ "task_id": "3" }), ["cancelled", "Reopen"]),
        ("summarize_task", json!({ "task_id": "3" }), ["cancelled", "no summary"]),
        ("summarize_task", json!({ "task_id": "1", "workflow_id": "X" }), ["no workflow", "Plan"]),
    ] {
        let error = ask(&mut sidecar, name, arguments)["error"].take();
        assert_eq!(error["code"], -32602);
        assert_mentions(&error["message"], &parts);
    }
}

#[test]
fn a_huge_task_is_cut_to_the_cap_and_only_lean_tools_are_named() {
    let scratch = Scratch::new();
    let mut sidecar = crate::lean::start(&scratch);
    let long = "word ".repeat(40_000);
    let tasks = json!([{ "name": "Huge", "description": long }]);
    sidecar.call("create", json!({ "feature_name": "Plan", "tasks": tasks }));
    let listed = pluck(&sidecar.request("tools/list", json!({}))["result"]["tools"], "name");
    for name in ["expand_task", "summarize_task"] {
        let text = prompt(&mut sidecar, name, json!({ "task_id": "1" }));
        assert!(tokens(&text) <= 8_000 && text.contains("only the start"), "{name}");
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '_');
        for tool in words.filter(|word| word.starts_with("workflow_") && *word != "workflow_id") {
            assert!(listed.as_array().unwrap().contains(&json!(tool)), "{tool}");
        }
    }
}
