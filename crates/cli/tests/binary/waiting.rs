//! `wait_seconds`, and requests that are cancelled.

use std::fs;

use serde_json::{Value, json};
use workflow_core::model::TaskId;
use workflow_core::{Store, ops};

use crate::stall::Stall;
use crate::support::{Scratch, Sidecar, assert_mentions, eventually, pluck, with_plan};

/// Only its log tells when a call that gets no reply has ended.
fn logging_sidecar(scratch: &Scratch) -> Sidecar {
    let log = fs::File::create(scratch.home.join("log")).unwrap();
    let mut command = scratch.command();
    Sidecar::start(
        command.current_dir(scratch.folder("shop")).env("LOG_LEVEL", "debug").stderr(log),
    )
}

fn calls_ended(scratch: &Scratch, tool: &str) -> usize {
    let log = fs::read(scratch.home.join("log")).unwrap();
    String::from_utf8_lossy(&log).matches(&format!("Called. tool=\"workflow_{tool}\"")).count()
}

/// The first sidecar holds A, for which B waits.
fn with_nothing_ready() -> (Scratch, Sidecar, Sidecar) {
    let (scratch, mut worker) = with_plan(json!(["A", { "name": "B", "dependencies": [1] }]));
    worker.call("claim_task", json!({}));
    let idle = logging_sidecar(&scratch);
    (scratch, worker, idle)
}

/// The claim is waiting once its agent has checked in, and a later write is answered before it.
fn begin_waiting(scratch: &Scratch, sidecar: &mut Sidecar, mut claim: Value) -> u64 {
    let store = scratch.connect();
    let watch = "CREATE TABLE check_ins (handle);
        CREATE TRIGGER watch BEFORE INSERT ON agents
        BEGIN INSERT INTO check_ins VALUES (new.handle); END";
    store.execute_batch(watch).unwrap();
    claim["wait_seconds"] = 50.into();
    let request = sidecar.begin_call("claim_task", claim);
    eventually("the claim's first look", || {
        store.prepare("SELECT * FROM check_ins").unwrap().exists([]).unwrap()
    });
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
    let (scratch, mut worker, mut idle) = with_nothing_ready();
    begin_waiting(&scratch, &mut idle, json!({ "agent": "second" }));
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
    let (scratch, mut worker, _idle) = with_nothing_ready();
    let waiting = begin_waiting(&scratch, &mut worker, json!({ "task_id": "B" }));
    worker.begin_call("complete_task", json!({ "task_id": 1 }));
    let replies = [worker.receive(), worker.receive()];
    let claim = crate::support::body(replies.iter().find(|reply| reply["id"] == waiting).unwrap());
    assert_eq!(claim["task"]["name"], "B");
}

#[test]
fn so_does_an_agents_death() {
    let (scratch, worker, mut idle) = with_nothing_ready();
    begin_waiting(&scratch, &mut idle, json!({}));
    drop(worker);
    assert_eq!(idle.reply()["task"]["name"], "A");
}

#[test]
fn so_does_the_end_of_the_plan() {
    let (scratch, mut worker, mut idle) = with_nothing_ready();
    begin_waiting(&scratch, &mut idle, json!({}));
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
    begin_waiting(&scratch, &mut sidecar, json!({ "agent": agent }));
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
    let (scratch, mut worker, mut idle) = with_nothing_ready();
    let request = begin_waiting(&scratch, &mut idle, json!({}));
    cancel(&mut idle, request);
    worker.call("complete_task", json!({ "task_id": 1 }));
    eventually("the end of the claim", || calls_ended(&scratch, "claim_task") == 1);
    assert_eq!(pluck(&idle.tasks(), "status"), json!(["completed", "pending"]));
}

#[test]
fn a_request_that_is_cancelled_behind_the_write_lock_claims_nothing() {
    let (scratch, _) = with_plan(json!(["A", "B", "C"]));
    let mut sidecar = logging_sidecar(&scratch);
    assert_eq!(sidecar.next_id(), "task-1");
    let holder = scratch.connect();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    for (tool, arguments) in
        [("claim_task", json!({})), ("complete_task", json!({ "task_id": 3, "claim_next": true }))]
    {
        let request = sidecar.begin_call(tool, arguments);
        assert_eq!(sidecar.next_id(), "task-1", "a read overtakes it");
        cancel(&mut sidecar, request);
    }
    let ended = || ["claim_task", "complete_task"].map(|tool| calls_ended(&scratch, tool));
    assert_eq!(ended(), [0, 0]);
    holder.execute_batch("COMMIT").unwrap();
    sidecar.call("edit", json!({ "description": "Runs after both." }));
    eventually("the end of both", || ended() == [1, 1]);
    assert_eq!(pluck(&sidecar.tasks(), "status"), json!(["pending", "pending", "completed"]));
}

#[test]
fn closing_the_input_ends_a_wait_with_an_answer() {
    let (scratch, _worker, mut idle) = with_nothing_ready();
    begin_waiting(&scratch, &mut idle, json!({}));
    drop(idle.child.stdin.take());
    assert_eq!(idle.reply()["task"], json!(null));
    idle.close();
}

/// An agent holds A, has a note to hear, and claims B. Its cancellation is sent while the server is
/// inside the write `event`. Returns whether the claim was answered, and the last thing recorded.
fn cancel_during(event: &str) -> (bool, String) {
    // A stall that ended too soon is made longer.
    for steps in (0..5).map(|round| 1_000_000 << (2 * round)) {
        let (scratch, _) = with_plan(json!(["A", "B"]));
        let mut sidecar = logging_sidecar(&scratch);
        let agent = sidecar.call("claim_task", json!({}))["agent"].take();
        let mut store = Store::open(scratch.store().parent().unwrap()).unwrap();
        ops::leave_note(&mut store, "Plan", TaskId::parse("1").unwrap(), "Use blue.").unwrap();
        let stall = Stall::after(&scratch, event, steps);

        let request = sidecar.begin_call("claim_task", json!({ "agent": agent, "task_id": "B" }));
        stall.await_writer();
        sidecar.send(cancellation(request));
        let has_overlapped = stall.is_uncommitted();

        eventually("the end of both claims", || calls_ended(&scratch, "claim_task") == 2);
        let later = sidecar.begin_call("list", json!({}));
        let is_answered = sidecar.receive()["id"] != later;
        stall.remove();
        let status = if is_answered { "in_progress" } else { "pending" };
        assert_eq!(scratch.in_project("shop").tasks()[1]["status"], status);
        if has_overlapped {
            let sql = "SELECT action FROM history ORDER BY position DESC";
            return (is_answered, scratch.connect().query_row(sql, [], |row| row.get(0)).unwrap());
        }
    }
    panic!("the cancellation never came during {event}");
}

#[test]
fn a_claim_that_is_cancelled_while_it_is_written_is_withdrawn_and_not_answered() {
    let written = "INSERT ON history WHEN new.action = 'claim_task'";
    assert_eq!(cancel_during(written), (false, "withdraw_claim".into()));
}

/// Messages are fetched for the reply once the claim is committed.
#[test]
fn a_claim_that_is_cancelled_too_late_to_be_withdrawn_is_answered() {
    assert_eq!(cancel_during("UPDATE OF told ON inbox"), (true, "claim_task".into()));
}
