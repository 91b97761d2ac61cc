//! What an agent is told of things that it did not see happen.

use serde_json::{Value, json};
use workflow_core::model::{Status, TaskId};
use workflow_core::ops;
use workflow_core::rules::TaskFields;
use workflow_core::{Store, views};

use crate::support::{Scratch, assert_mentions, with_plan};

/// The store as the window has it, and its first task.
fn by_hand(scratch: &Scratch) -> (Store, TaskId) {
    (Store::open(scratch.store().parent().unwrap()).unwrap(), TaskId::parse("1").unwrap())
}

#[test]
fn the_holder_hears_once_of_an_answer_that_was_given_elsewhere() {
    for tool in ["update_progress", "complete_task"] {
        let (scratch, mut holder) = with_plan(json!(["A"]));
        let agent = holder.call("claim_task", json!({}))["agent"].take();
        let question =
            json!({ "task_id": 1, "agent": agent, "status": "blocked", "note": "Which?" });
        holder.call("update_progress", question);

        let mut other = scratch.in_project("shop");
        other.call("update_progress", json!({ "task_id": 1, "answer": "2.0" }));

        let step = json!({ "task_id": 1, "agent": agent, "note": "Still waiting." });
        assert_mentions(&holder.call(tool, step.clone())["warnings"], &["passed on", "2.0"]);
        assert!(holder.call("complete_task", step)["warnings"].is_null());
    }
}

#[test]
fn the_holder_is_not_told_of_an_answer_that_it_passed_on_or_was_briefed_with() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let agent = holder.call("claim_task", json!({}))["agent"].take();
    let ask = |note| json!({ "task_id": 1, "agent": agent, "status": "blocked", "note": note });
    holder.call("update_progress", ask("Which?"));
    holder.call("update_progress", json!({ "task_id": 1, "agent": agent, "answer": "This one." }));
    assert!(holder.call("update_progress", ask("When?"))["warnings"].is_null());
    scratch.shell_in("shop").run(&["answer", "Plan", "1", "Now."]);
    holder.call("claim_task", json!({ "agent": agent }));
    assert!(
        holder.call("complete_task", json!({ "task_id": 1, "agent": agent }))["warnings"].is_null()
    );
}

#[test]
fn the_holder_hears_once_of_a_note_that_the_person_left() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let agent = holder.call("claim_task", json!({}))["agent"].take();
    let (mut store, task) = by_hand(&scratch);
    ops::leave_note(&mut store, "Plan", task, "Use the blue one.").unwrap();
    let step = json!({ "task_id": 1, "agent": agent, "note": "Under way." });
    let told = holder.call("update_progress", step.clone());
    assert_mentions(&told["warnings"], &["left a note", "Use the blue one."]);
    assert!(holder.call("complete_task", step)["warnings"].is_null());
}

#[test]
fn the_commands_for_a_review_run_as_given_and_its_comment_reaches_later_tasks() {
    let tasks =
        json!([{ "name": "A", "needs_review": true }, { "name": "B", "dependencies": [1] }]);
    let (scratch, mut sidecar) = with_plan(tasks);
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    for (decision, command) in [("Round down", "send-back"), ("Round half up", "approve")] {
        let completion = json!({ "task_id": 1, "agent": agent, "decisions": [decision] });
        let message = sidecar.call("complete_task", completion)["message"].take();
        let quoted = message.as_str().unwrap().split('`').find(|part| part.contains(command));
        let words =
            quoted.unwrap().split(' ').skip(1).map(|word| word.replace("COMMENT", "Half up"));
        let words = Vec::from_iter(words);
        scratch.shell_in("shop").run(&Vec::from_iter(words.iter().map(String::as_str)));
    }
    let briefing = sidecar.call("claim_task", json!({}));
    assert_eq!(briefing["dependency_outputs"][0]["reworked_for"], "Half up");
    assert_eq!(briefing["dependency_outputs"][0]["decisions"], json!(["Round half up"]));
    assert_mentions(
        &sidecar.call("get_task_output", json!({ "task_id": 1 }))["notes"],
        &["Round down"],
    );
}

#[test]
fn a_subtask_is_briefed_with_its_parents_acceptance_and_tables() {
    let parent = json!({ "name": "A", "description": "Use the coupons table.", "acceptance": ["Single use"], "subtasks": ["B"] });
    let (_scratch, mut sidecar) = with_plan(json!([parent]));
    let ddl = "CREATE TABLE coupons (code text); CREATE TABLE orders (id int);";
    sidecar.call("add_db_schema", json!({ "ddl": ddl }));
    let briefing = sidecar.call("claim_task", json!({}));
    assert_eq!(briefing["parent_task"]["acceptance"], json!(["Single use"]));
    assert_eq!(crate::support::keys(&briefing["db_schemas"]), ["coupons"]);
}

#[test]
fn a_hold_is_told_in_a_refusal_and_lifted_by_the_command_that_it_names() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let agent = holder.call("claim_task", json!({}))["agent"].take();
    let (mut store, task) = by_hand(&scratch);
    ops::change_tasks(
        &mut store,
        "Plan",
        &[task],
        &TaskFields { status: Some(Status::Blocked), ..TaskFields::default() }.into(),
        None,
    )
    .unwrap();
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

#[test]
fn after_rework_a_later_task_learns_that_there_is_more_and_what_the_user_added() {
    let tasks =
        json!([{ "name": "A", "needs_review": true }, { "name": "B", "dependencies": [1] }]);
    let (scratch, mut sidecar) = with_plan(tasks);
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    sidecar
        .call("complete_task", json!({ "task_id": 1, "agent": agent, "notes": "Made the table." }));
    scratch.shell_in("shop").run(&["send-back", "Plan", "1", "A typo."]);
    let again = sidecar.call("claim_task", json!({ "agent": agent }));
    assert_mentions(&again["message"], &["for the whole task"]);
    sidecar.call("complete_task", json!({ "task_id": 1, "agent": agent, "notes": "Fixed it." }));
    let (mut store, task) = by_hand(&scratch);
    ops::leave_note(&mut store, "Plan", task, "Leave max_uses alone.").unwrap();
    let approved = ops::change_tasks(
        &mut store,
        "Plan",
        &[task],
        &TaskFields { status: Some(Status::Completed), ..TaskFields::default() }.into(),
        None,
    );
    let summary =
        views::entry_summary(&store, approved.unwrap().position.unwrap()).unwrap().unwrap();
    assert_eq!(json!(summary.kind), "approved");

    let expected = json!([{
        "id": "task-1", "summary": "Fixed it.", "notes_continue": true,
        "reworked_for": "A typo.", "from_user": "Leave max_uses alone.",
    }]);
    assert_eq!(sidecar.call("claim_task", json!({}))["dependency_outputs"], expected);
}

#[test]
fn a_subtask_with_no_files_is_warned_of_by_its_parents_but_not_among_siblings() {
    let rename = json!({ "name": "Rename", "priority": "high", "files": ["web/cart.ts"] });
    let page = json!({
        "name": "Page", "priority": "high", "files": ["web/cart.ts"], "subtasks": ["Input", "Button"],
    });
    let (scratch, mut sidecar) = with_plan(json!([rename, page]));
    scratch.write("shop/web/cart.ts", "export function loadCart() {}\n");
    let mut claim = |task| sidecar.call("claim_task", json!({ "task_id": task }));
    let input = claim("Input");
    assert_mentions(&input["file_summaries"], &["loadCart"]);
    assert!(claim("Button")["warnings"].is_null());
    assert_mentions(&claim("Rename")["warnings"], &["in progress", "web/cart.ts"]);

    sidecar.call("update_progress", json!({ "task_id": "Input", "status": "pending" }));
    let again = sidecar.call("claim_task", json!({}));
    assert_mentions(&again["warnings"], &["task-1", "web/cart.ts"]);
}

#[test]
fn an_agent_whose_task_was_taken_over_is_not_pointed_to_its_other_one() {
    let (scratch, mut first) = with_plan(json!(["A", "B"]));
    let agent = first.call("claim_task", json!({}))["agent"].take();
    first.call("claim_task", json!({ "agent": agent, "task_id": 2 }));
    scratch.in_project("shop").call("claim_task", json!({ "task_id": 1, "takeover": true }));
    let refusal =
        first.refused("complete_task", json!({ "task_id": 1, "agent": agent }), "conflict");
    assert!(refusal.contains("Leave it") && !refusal.contains("did you mean"), "{refusal}");
}

#[test]
fn the_history_tells_of_dependencies_that_changed_along_with_a_field() {
    let (scratch, mut sidecar) = with_plan(json!(["A", "B", { "name": "C", "dependencies": [1] }]));
    sidecar.call("edit_task", json!({ "task_id": 3, "priority": "low", "dependencies": [2] }));
    let history = scratch.shell_in("shop").run(&["history", "-n", "1"]);
    assert_mentions(history, &["priority to low", "now waits for task-2 in place of task-1"]);
}

#[test]
fn a_file_that_was_created_and_then_modified_is_briefed_once() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", { "name": "B", "dependencies": [1] }]));
    let done = json!({ "task_id": 1, "created_files": ["a.sql"], "modified_files": ["a.sql"] });
    sidecar.call("complete_task", done);
    assert_eq!(
        sidecar.call("claim_task", json!({}))["dependency_outputs"][0]["files"],
        json!(["a.sql"])
    );
}
