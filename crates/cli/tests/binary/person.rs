//! Questions, review and reopening, with the person at the command line.

use serde_json::{Value, json};

use crate::support::{Sidecar, assert_mentions, last_checkpoint, pluck, with_plan};

fn update(sidecar: &mut Sidecar, status: Option<&str>, note: &str) -> Value {
    sidecar.call("update_progress", json!({ "task_id": 1, "status": status, "note": note }))
}

fn relay(sidecar: &mut Sidecar, answer: &str) -> Value {
    sidecar.call("update_progress", json!({ "task_id": 1, "answer": answer }))
}

#[test]
fn an_agent_passes_on_an_answer() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    let unasked = json!({ "task_id": 1, "status": "blocked" });
    assert_mentions(
        sidecar.refused("update_progress", unasked, "invalid_argument"),
        &["note:", "question"],
    );
    assert_eq!(update(&mut sidecar, Some("blocked"), "哪个端口？")["task_status"], "blocked");
    for _retry in 0..2 {
        assert_eq!(relay(&mut sidecar, "8080")["task_status"], "in_progress");
    }
    let claim = sidecar.call("claim_task", json!({ "agent": agent }));
    assert_eq!(
        claim["answers"],
        json!([{ "question": "哪个端口？", "answer": "8080", "relayed_by": agent }])
    );
    assert_eq!(claim["checkpoints"], json!(null));
}

#[test]
fn a_question_outlives_its_agent_and_the_answer_goes_to_the_next() {
    for is_passed_on in [false, true] {
        let (scratch, mut asker) = with_plan(json!(["A"]));
        asker.call("claim_task", json!({}));
        update(&mut asker, Some("blocked"), "Which port?");
        drop(asker);

        let mut heir = scratch.in_project("shop");
        assert_mentions(&heir.call("claim_task", json!({}))["message"], &["1 to answer"]);
        if is_passed_on {
            assert_eq!(relay(&mut heir, "8080")["task_status"], "pending");
        } else {
            assert_mentions(
                scratch.run(&["answer", "Plan", "A", "8080"]),
                &["task-1 is now pending"],
            );
        }
        assert_eq!(heir.call("claim_task", json!({}))["answers"][0]["answer"], "8080");
    }
}

#[test]
fn a_task_that_needs_review_is_completed_only_by_the_person() {
    let (scratch, mut sidecar) = with_plan(
        json!([{ "name": "A", "needs_review": true }, { "name": "B", "dependencies": [1] }]),
    );
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    let done = sidecar
        .call("complete_task", json!({ "task_id": 1, "notes": "First try.", "claim_next": true }));
    assert_eq!((&done["task_status"], &done["progress"]), (&json!("review"), &json!("0/2")));
    assert_eq!(done["next"]["task"], json!(null));

    assert_mentions(scratch.run(&["send-back", "Plan", "1", "- Add a test."]), &["in_progress"]);
    let claim = sidecar.call("claim_task", json!({ "agent": agent }));
    assert_eq!(claim["answers"], json!([{ "sent_back": true, "answer": "- Add a test." }]));
    assert_eq!(claim["earlier_output"]["summary"], "First try.");

    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "Added it." }));
    let approved: Value =
        serde_json::from_str(&scratch.run(&["approve", "Plan", "1", "--json"])).unwrap();
    assert_eq!(
        (&approved["task_status"], &approved["unblocked"]),
        (&json!("completed"), &json!(["task-2"]))
    );
    assert_eq!(
        sidecar.call("get_task_output", json!({ "task_id": 1 }))["notes"],
        "First try.\n\nAdded it."
    );
}

#[test]
fn no_tool_leaves_review_or_clears_the_need_for_it() {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "Asked for", "needs_review": true, "status": "done" },
        "Offered",
        { "name": "Edited", "needs_review": true },
    ]));
    sidecar.call("update_progress", json!({ "task_id": 2, "status": "review" }));
    sidecar.refused("edit_task", json!({ "task_id": 3, "needs_review": false }), "conflict");
    sidecar.refused("edit_task", json!({ "task_id": 3, "clear": ["needs_review"] }), "conflict");
    let edited = sidecar.call("edit_task", json!({ "task_id": 3, "status": "completed" }));
    assert_mentions(&edited["warnings"], &["in review"]);

    let before = scratch.dump();
    for task in 1..=3 {
        for status in ["pending", "in_progress", "blocked", "cancelled"] {
            let moved = json!({ "task_id": task, "status": status });
            assert_mentions(
                sidecar.refused("update_progress", moved.clone(), "conflict"),
                &["only the user"],
            );
            sidecar.refused("edit_task", moved, "conflict");
        }
        sidecar.attempt("edit_task", json!({ "task_id": task, "status": "completed" }));
        sidecar.refused("delete_task", json!({ "task_id": task }), "conflict");
        sidecar.refused("claim_task", json!({ "task_id": task, "takeover": true }), "conflict");
    }
    assert_eq!(scratch.dump(), before);
    for task in 1..=3 {
        sidecar.call("complete_task", json!({ "task_id": task, "notes": "More." }));
    }
    assert_eq!(pluck(&sidecar.tasks(), "status"), json!(vec!["review"; 3]));
}

#[test]
fn a_task_is_given_back_cancelled_and_reopened_with_its_output_kept() {
    let waiting = |name| json!({ "name": name, "dependencies": [1] });
    let (_scratch, mut sidecar) = with_plan(json!(["A", waiting("B"), waiting("C")]));
    sidecar.call("claim_task", json!({}));
    update(&mut sidecar, Some("pending"), "Ran out of time.");
    assert_eq!(sidecar.call("claim_task", json!({}))["checkpoints"], json!(["Ran out of time."]));
    assert_eq!(
        update(&mut sidecar, Some("cancelled"), "")["unblocked"],
        json!(["task-2", "task-3"])
    );
    let late = json!({ "task_id": 1, "notes": "Did it anyway." });
    assert_mentions(
        sidecar.refused("complete_task", late.clone(), "conflict"),
        &["cancelled", "checkpoint"],
    );

    update(&mut sidecar, Some("pending"), "");
    sidecar.call("complete_task", late);
    sidecar.call("claim_task", json!({}));
    sidecar.refused("update_progress", json!({ "task_id": 1, "note": "More." }), "conflict");
    assert_mentions(
        &update(&mut sidecar, Some("pending"), "")["warnings"],
        &["keep their status: task-2."],
    );
    assert_eq!(pluck(&sidecar.tasks(), "status"), json!(["pending", "in_progress", "pending"]));
    let claim = sidecar.call("claim_task", json!({}));
    assert_eq!(
        (&claim["task"]["name"], &claim["earlier_output"]["summary"]),
        (&json!("A"), &json!("Did it anyway."))
    );
    sidecar.call("delete_task", json!({ "task_id": 1 }));
}

#[test]
fn progress_neither_starts_nor_completes_a_task() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    for (status, code, fix) in [
        ("in_progress", "conflict", "Claim it"),
        ("done", "invalid_argument", "workflow_complete_task"),
    ] {
        assert_mentions(
            sidecar.refused("update_progress", json!({ "task_id": 1, "status": status }), code),
            &[fix],
        );
    }
}

#[test]
fn a_command_that_does_not_fit_says_why_and_changes_nothing() {
    let (scratch, _sidecar) = with_plan(json!(["A", { "name": "B", "status": "review" }]));
    let before = scratch.dump();
    for (arguments, message) in [
        (&["answer", "Plan", "1", "Yes"][..], "task-1 is pending, so it waits for no answer"),
        (&["approve", "Plan", "1"], "cannot be approved"),
        (&["approve", "Plam", "2"], "Nearest:"),
        (&["send-back", "Plan", "2", " "], "Say what has to change"),
        (&["config", "lease"], "Use: lease_minutes"),
        (&["config", "lease_minutes", "0"], "from 1 to 10080"),
    ] {
        let output = scratch.command().args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_mentions(String::from_utf8_lossy(&output.stderr), &[message]);
    }
    assert_eq!(scratch.dump(), before);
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
fn a_retried_question_gets_its_answer_and_is_not_asked_again() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.call("claim_task", json!({}));
    update(&mut sidecar, Some("blocked"), "Which port?");
    scratch.run(&["answer", "Plan", "1", "8080"]);
    let retry = update(&mut sidecar, Some("blocked"), "Which port?");
    assert_eq!(retry["task_status"], "in_progress");
    assert_mentions(&retry["warnings"], &["8080"]);
}

#[test]
fn the_last_answer_and_checkpoint_are_briefed_under_any_budget() {
    for words in [0, 1_400, 30_000] {
        let (scratch, mut sidecar) =
            with_plan(json!([{ "name": "A", "description": "word ".repeat(words) }]));
        let agent = sidecar.call("claim_task", json!({}))["agent"].take();
        for step in 0..9 {
            update(
                &mut sidecar,
                None,
                &format!("{step} {}", "Refactored marshalling. ".repeat(200)),
            );
        }
        update(&mut sidecar, Some("blocked"), "Which?");
        scratch.run(&["answer", "Plan", "1", "Cookies."]);
        for budget in [1, 1_500, 6_000, 100_000] {
            let claim = sidecar.call("claim_task", json!({ "agent": agent, "max_tokens": budget }));
            assert_eq!(claim["answers"][0]["answer"], "Cookies.", "{words} {budget}");
            assert_eq!(claim["more"]["workflow_get_task_output"], json!(["task-1"]));
            if words == 0 && budget >= 6_000 {
                assert!(last_checkpoint(&claim).starts_with('8'));
            }
        }
    }
}

#[test]
fn later_tasks_are_briefed_with_the_work_that_was_approved() {
    let (scratch, mut sidecar) = with_plan(
        json!(["Shown", { "name": "Redone", "needs_review": true }, { "name": "After", "dependencies": [1, 2] }]),
    );
    update(&mut sidecar, Some("review"), "Please look at the form.");
    sidecar.call("complete_task", json!({ "task_id": 2, "notes": "Used MD5. ".repeat(30) }));
    scratch.run(&["send-back", "Plan", "2", "Not MD5."]);
    sidecar.call("complete_task", json!({ "task_id": 2, "notes": "Now Argon2." }));
    for task in ["1", "2"] {
        scratch.run(&["approve", "Plan", task]);
    }
    let outputs = sidecar.call("claim_task", json!({}))["dependency_outputs"].take();
    assert_eq!(pluck(&outputs, "summary"), json!(["Please look at the form.", "Now Argon2."]));
}

#[test]
fn a_retried_completion_does_not_undo_a_send_back_that_its_agent_has_not_seen() {
    let (scratch, mut sidecar) = with_plan(json!([{ "name": "A", "needs_review": true }]));
    sidecar.call("claim_task", json!({}));
    let completion = json!({ "task_id": 1, "notes": "Done." });
    sidecar.call("complete_task", completion.clone());
    scratch.run(&["send-back", "Plan", "1", "Add a test."]);
    let retry = sidecar.call("complete_task", completion.clone());
    assert_eq!(retry["task_status"], "in_progress");
    assert_mentions(&retry["warnings"], &["Add a test."]);
    assert_eq!(sidecar.call("complete_task", completion)["task_status"], "review");
}
