//! Calls that give a label, a stale handle or nothing where their handle belongs.

use serde_json::{Value, json};

use crate::support::{Sidecar, assert_mentions, pluck, with_plan};

fn finish(sidecar: &mut Sidecar, agent: &Value, notes: &str) -> Value {
    let completion = json!({ "task_id": 1, "agent": agent, "notes": notes, "claim_next": true });
    sidecar.attempt("complete_task", completion)
}

#[test]
fn after_a_takeover_on_one_sidecar_the_two_agents_never_get_one_task() {
    for labels in [json!(["alice", "bob"]), json!(["claude", "claude"]), json!([null, null])] {
        let (_scratch, mut sidecar) = with_plan(json!(["A", "B", "C", "D"]));
        sidecar.call("claim_task", json!({ "agent": labels[0] }));
        let takeover = json!({ "task_id": 1, "takeover": true, "agent": labels[1] });
        let taker = sidecar.call("claim_task", takeover)["agent"].take();

        let late = finish(&mut sidecar, &labels[0], "By the first.");
        assert_eq!(late["code"] == "conflict", labels[0] != labels[1]);
        assert_mentions(&late, &[taker.as_str().unwrap()]);
        assert_eq!(finish(&mut sidecar, &labels[0], "By the first.")["next"], late["next"]);
        let own = finish(&mut sidecar, &taker, "By the second.");
        assert_eq!(own["next"]["agent"], taker);
        assert_ne!(own["next"]["task"]["id"], late["next"]["task"]["id"]);
    }
}

#[test]
fn adding_to_a_finished_task_takes_neither_its_agents_new_task_nor_its_knowledge() {
    for label in [json!("orchestrator"), json!(null)] {
        let (_scratch, mut sidecar) =
            with_plan(json!(["A", "B", "C", "Spare", { "name": "D", "dependencies": [1] }]));
        let worker = sidecar.call("claim_task", json!({}))["agent"].take();
        sidecar.call("complete_task", json!({ "task_id": 1, "agent": worker, "notes": "Made." }));
        assert_eq!(finish(&mut sidecar, &label, "Verified.")["next"]["task"]["name"], "B");
        assert_eq!(sidecar.call("claim_task", json!({ "agent": worker }))["task"]["name"], "C");
        assert_eq!(finish(&mut sidecar, &label, "")["next"]["task"]["name"], "Spare");
        let done = sidecar
            .call("complete_task", json!({ "task_id": 3, "agent": worker, "claim_next": true }));
        assert_eq!(
            pluck(&done["next"]["dependency_outputs"], "summary"),
            json!(["Made.\n\nVerified."])
        );
    }
}

#[test]
fn another_label_is_warned_off_a_held_task() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.call("claim_task", json!({ "agent": "worker" }));
    let released = sidecar
        .call("update_progress", json!({ "task_id": 1, "agent": "main", "status": "pending" }));
    assert_mentions(&released["warnings"], &["'worker'", "may still be at work"]);
}

#[test]
fn an_agent_that_gives_back_a_task_it_has_lost_does_not_reopen_it() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let loser = sidecar.call("claim_task", json!({}))["agent"].take();
    let taker =
        sidecar.call("claim_task", json!({ "task_id": 1, "takeover": true }))["agent"].take();
    finish(&mut sidecar, &taker, "Done.");
    sidecar.refused(
        "update_progress",
        json!({ "task_id": 1, "agent": loser, "status": "pending" }),
        "conflict",
    );
}

#[test]
fn a_handle_from_a_finished_workflow_is_told_of_the_active_one() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let agent = finish(&mut sidecar, &json!(null), "Done.")["next"]["agent"].take();
    sidecar.call("create", json!({ "feature_name": "Second", "tasks": ["X"] }));
    for reply in [
        sidecar.call("claim_task", json!({ "agent": agent })),
        finish(&mut sidecar, &agent, "For X."),
    ] {
        assert_mentions(&reply["warnings"], &["pass its id", "'Second'"]);
    }
}

#[test]
fn a_task_in_progress_with_no_claim_is_named_to_an_agent_that_would_wait_for_it() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "status": "in_progress" }]));
    assert_mentions(
        &sidecar.call("claim_task", json!({}))["message"],
        &["no claim: task-1", "takeover"],
    );
}

#[test]
fn a_dead_agents_handle_is_never_lent_to_a_call_without_one() {
    let (scratch, mut doomed) = with_plan(json!(["A", "B", "C"]));
    let dead = doomed.call("claim_task", json!({}))["agent"].take();
    drop(doomed);
    let mut other = scratch.in_project("shop");
    let noted = other.call("update_progress", json!({ "task_id": 1, "note": "Looked at it." }));
    assert_mentions(&noted["warnings"], &["has lapsed", "claim it"]);
    assert_eq!(other.next_id(), "task-1");
    assert_ne!(finish(&mut other, &json!(null), "Finished it.")["next"]["agent"], dead);
    assert_eq!(finish(&mut scratch.in_project("shop"), &dead, "Back again.")["code"], "conflict");
}

#[test]
fn another_agent_passes_on_an_answer_and_does_not_withdraw_the_question() {
    for has_handle in [false, true] {
        let (scratch, mut asker) = with_plan(json!(["A"]));
        asker.call("claim_task", json!({}));
        asker.call(
            "update_progress",
            json!({ "task_id": 1, "status": "blocked", "note": "Drop it?" }),
        );
        let mut other = scratch.in_project("shop");
        let agent = has_handle.then(|| other.call("claim_task", json!({}))["agent"].take());
        let note = json!({ "task_id": 1, "agent": agent, "status": "in_progress", "note": "No." });
        other.refused("update_progress", note, "conflict");
        other.call("update_progress", json!({ "task_id": 1, "agent": agent, "answer": "No." }));
        let task = asker.call("get_current_task", json!({}))["in_flight"][0].take();
        assert_eq!(task["answer"], "No.");
        assert_eq!(task["relayed_by"], agent.unwrap_or(json!("tests")));
    }
}

#[test]
fn an_agent_that_dropped_its_handle_is_told_where_the_answer_went() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let handle = sidecar.call("claim_task", json!({}))["agent"].take();
    sidecar.call("update_progress", json!({ "task_id": 1, "status": "blocked", "note": "Which?" }));
    scratch.run(&["answer", "Plan", "1", "This."]);
    let hint = format!("claim again with agent {}.", handle.as_str().unwrap());
    let is_told =
        |sidecar: &mut Sidecar| sidecar.call("claim_task", json!({})).to_string().contains(&hint);
    assert!(is_told(&mut sidecar) && !is_told(&mut scratch.in_project("shop")));
    sidecar.call("claim_task", json!({ "agent": handle }));
    assert!(!is_told(&mut sidecar));
}

#[test]
fn an_agent_that_has_gone_on_to_another_workflow_is_not_handed_its_answered_task() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    sidecar.call("update_progress", json!({ "task_id": 1, "status": "blocked", "note": "Which?" }));
    sidecar.call("create", json!({ "feature_name": "Second", "tasks": ["X"] }));
    sidecar.call("claim_task", json!({ "workflow_id": "Second", "agent": agent }));
    assert_mentions(scratch.run(&["answer", "Plan", "1", "This."]), &["now pending"]);
}

#[test]
fn a_held_task_that_has_gained_a_dependency_says_so() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "First"]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    sidecar.call("edit_task", json!({ "task_id": "A", "dependencies": ["First"] }));
    assert_mentions(
        &sidecar.call("claim_task", json!({ "agent": agent }))["warnings"],
        &["waits for task-2"],
    );
}
