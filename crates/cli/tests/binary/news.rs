//! What an agent is told of things that it did not see happen.

use serde_json::json;

use crate::support::{assert_mentions, with_plan};

#[test]
fn a_guess_that_leaves_a_finished_plan_says_so_once() {
    let calls = [
        ("add_task", json!({ "task": "C" }), "warnings"),
        ("get_detail", json!({}), "warnings"),
        ("get_task_output", json!({ "task_id": 1 }), "message"),
    ];
    for (tool, arguments, field) in calls {
        let (scratch, mut sidecar) = with_plan(json!(["A"]));
        scratch.shell_in("shop").run(&["create", "Other", "B"]);
        sidecar.call("complete_task", json!({ "workflow_id": "Plan", "task_id": 1 }));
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
fn the_holder_hears_once_of_an_answer_that_was_given_elsewhere() {
    for tool in ["update_progress", "complete_task"] {
        let (scratch, mut holder) = with_plan(json!(["A"]));
        let agent = holder.call("claim_task", json!({}))["agent"].take();
        let question =
            json!({ "task_id": 1, "agent": agent, "status": "blocked", "note": "Which?" });
        holder.call("update_progress", question);

        let mut other = scratch.in_project("shop");
        let advice = other.call("get_current_task", json!({}))["resume"].take();
        assert_mentions(advice, &["status in_progress"]);
        let remark = other.call("update_progress", json!({ "task_id": 1, "note": "Asking" }));
        assert_mentions(&remark["message"], &["status in_progress"]);
        other.call(
            "update_progress",
            json!({ "task_id": 1, "status": "in_progress", "note": "2.0" }),
        );

        let step = json!({ "task_id": 1, "agent": agent, "note": "Still waiting." });
        assert_mentions(&holder.call(tool, step.clone())["warnings"], &["has answered", "2.0"]);
        assert!(holder.call("complete_task", step)["warnings"].is_null());
    }
}

#[test]
fn the_holder_is_not_told_of_an_answer_that_it_passed_on_or_was_briefed_with() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let agent = holder.call("claim_task", json!({}))["agent"].take();
    let ask = |note| json!({ "task_id": 1, "agent": agent, "status": "blocked", "note": note });
    holder.call("update_progress", ask("Which?"));
    holder.call("update_progress", json!({ "task_id": 1, "agent": agent, "note": "This one." }));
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
    let mut store = workflow_core::Store::open(scratch.store().parent().unwrap()).unwrap();
    let task = workflow_core::plan::TaskId::parse("1").unwrap();
    store.leave_note("Plan", task, "Use the blue one.").unwrap();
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
}

#[test]
fn a_subtask_is_briefed_with_the_tables_that_its_parent_names() {
    let parent = json!({ "name": "A", "description": "Use the coupons table.", "subtasks": ["B"] });
    let (_scratch, mut sidecar) = with_plan(json!([parent]));
    let ddl = "CREATE TABLE coupons (code text); CREATE TABLE orders (id int);";
    sidecar.call("add_db_schema", json!({ "ddl": ddl }));
    let briefing = sidecar.call("claim_task", json!({}));
    assert_eq!(briefing["task"]["name"], "B");
    assert_eq!(crate::support::keys(&briefing["db_schemas"]), ["coupons"]);
}
