//! `wait_seconds`, and requests that are cancelled.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, pluck, with_plan};

/// The first sidecar holds A, for which B waits.
fn with_nothing_ready() -> (Scratch, Sidecar, Sidecar) {
    let (scratch, mut worker) = with_plan(json!(["A", { "name": "B", "dependencies": [1] }]));
    worker.call("claim_task", json!({}));
    let idle = scratch.in_project("shop");
    (scratch, worker, idle)
}

/// Writes run in order, so once a later one is answered, the claim is waiting.
fn begin_waiting(sidecar: &mut Sidecar, mut claim: Value) -> u64 {
    claim["wait_seconds"] = 50.into();
    let request = sidecar.begin_call("claim_task", claim);
    sidecar.call("add_code_standard", json!({ "name": "Style", "content": "Be brief." }));
    request
}

fn cancellation(request: u64) -> Value {
    json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": request } })
}

fn cancel(sidecar: &mut Sidecar, request: u64) {
    sidecar.send(cancellation(request));
    sidecar.request("ping", json!({}));
}

#[test]
fn another_agents_work_wakes_a_claim_that_holds_up_no_other_call() {
    let (_scratch, mut worker, mut idle) = with_nothing_ready();
    begin_waiting(&mut idle, json!({ "agent": "second" }));
    assert_eq!(idle.next_id(), json!(null));
    worker.call("complete_task", json!({ "task_id": 1, "notes": "Made A." }));
    let claim = idle.reply();
    assert_eq!(
        (&claim["task"]["name"], &claim["dependency_outputs"][0]["summary"]),
        (&json!("B"), &json!("Made A."))
    );
    assert_eq!(worker.call("get_current_task", json!({}))["in_flight"][0]["label"], "second");
}

#[test]
fn so_does_work_through_the_same_sidecar_and_a_named_task_that_becomes_ready() {
    let (_scratch, mut worker, _idle) = with_nothing_ready();
    let waiting = begin_waiting(&mut worker, json!({ "task_id": "B" }));
    worker.begin_call("complete_task", json!({ "task_id": 1 }));
    let replies = [worker.receive(), worker.receive()];
    let claim = crate::support::body(replies.iter().find(|reply| reply["id"] == waiting).unwrap());
    assert_eq!(claim["task"]["name"], "B");
}

#[test]
fn so_does_an_agents_death() {
    let (_scratch, worker, mut idle) = with_nothing_ready();
    begin_waiting(&mut idle, json!({}));
    drop(worker);
    assert_eq!(idle.reply()["task"]["name"], "A");
}

#[test]
fn so_does_the_end_of_the_plan() {
    let (_scratch, mut worker, mut idle) = with_nothing_ready();
    begin_waiting(&mut idle, json!({}));
    worker.call("complete_task", json!({ "task_id": 2 }));
    worker.call("complete_task", json!({ "task_id": 1 }));
    assert_eq!(idle.reply()["message"], "All tasks are finished.");
}

#[test]
fn the_persons_answer_wakes_the_agent_that_asked_and_is_in_its_briefing() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    sidecar.call(
        "update_progress",
        json!({ "task_id": 1, "status": "blocked", "note": "JWT or cookies?" }),
    );
    begin_waiting(&mut sidecar, json!({ "agent": agent }));
    scratch.run(&["answer", "Plan", "1", "Cookies."]);
    let claim = sidecar.reply();
    assert_eq!((&claim["agent"], &claim["task"]["status"]), (&agent, &json!("in_progress")));
    assert_eq!(claim["answers"], json!([{ "question": "JWT or cookies?", "answer": "Cookies." }]));
}

#[test]
fn a_wait_that_runs_out_is_no_failure_and_one_over_the_limit_is_told_so() {
    let (_scratch, mut worker, mut idle) = with_nothing_ready();
    let claim = idle.call("claim_task", json!({ "wait_seconds": "1" }));
    assert_eq!(claim["task"], json!(null));
    assert_mentions(&claim["message"], &["wait for those in flight", "The wait ran out"]);

    worker.call("complete_task", json!({ "task_id": 1 }));
    let claim = idle.call("claim_task", json!({ "agent": claim["agent"], "wait_seconds": 600 }));
    assert_mentions(&claim["warnings"], &["at most 50"]);
}

#[test]
fn a_claim_that_is_cancelled_while_it_waits_claims_nothing() {
    let (_scratch, mut worker, mut idle) = with_nothing_ready();
    let request = begin_waiting(&mut idle, json!({}));
    cancel(&mut idle, request);
    worker.call("complete_task", json!({ "task_id": 1 }));
    // This wait outlasts many of the looks that the cancelled one would have taken.
    idle.call("create_task_group", json!({ "name": "Empty", "task_ids": [] }));
    idle.call("claim_task", json!({ "group_id": "Empty", "wait_seconds": 1 }));
    assert_eq!(pluck(&worker.tasks(), "status"), json!(["completed", "pending"]));
}

#[test]
fn a_request_that_is_cancelled_behind_the_write_lock_claims_nothing() {
    let (scratch, mut sidecar) = with_plan(json!(["A", "B", "C"]));
    let holder = scratch.connect();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    for (tool, arguments) in
        [("claim_task", json!({})), ("complete_task", json!({ "task_id": 3, "claim_next": true }))]
    {
        let request = sidecar.begin_call(tool, arguments);
        cancel(&mut sidecar, request);
    }
    holder.execute_batch("COMMIT").unwrap();
    sidecar.call("edit", json!({ "description": "Runs after both." }));
    assert_eq!(pluck(&sidecar.tasks(), "status"), json!(["pending", "pending", "completed"]));
}

#[test]
fn closing_the_input_ends_a_wait_with_an_answer() {
    let (_scratch, _worker, mut idle) = with_nothing_ready();
    begin_waiting(&mut idle, json!({}));
    drop(idle.child.stdin.take());
    assert_eq!(idle.reply()["task"], json!(null));
    idle.close();
}

/// A reply that crosses the cancellation is beyond any server's help, and counts as sent.
#[test]
fn whenever_a_cancellation_lands_a_task_is_claimed_only_if_the_reply_is_sent() {
    let (_scratch, mut sidecar) = with_plan(json!(vec!["Task"; 150]));
    let mut answered = 0;
    for delay in 0..150 {
        let request = sidecar.begin_call("claim_task", json!({}));
        std::thread::sleep(std::time::Duration::from_micros(delay * 30));
        sidecar.send(cancellation(request));
        let later = sidecar.begin_call("edit", json!({ "description": "Runs after it." }));
        while sidecar.receive()["id"] != later {
            answered += 1;
        }
    }
    assert_eq!(
        sidecar.call("list", json!({}))["workflows"][0]["counts"]["in_progress"]
            .as_u64()
            .unwrap_or(0),
        answered
    );
}
