//! Sidecars on several machines.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{eventually, sync_in_turn, team};
use crate::support::{Sidecar, assert_mentions, pluck};

#[test]
fn a_claim_is_on_the_remote_before_its_reply_and_the_loser_gets_the_next_task() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["One", "Two", "Three", "Four", "Five"]));
    // So that only claims fetch.
    for person in [&ann, &bo] {
        person.run(&["config", "sync_seconds", "86400"]);
    }
    let (mut hers, mut his) = (ann.sidecar(), bo.sidecar());
    assert_eq!(hers.call("claim_task", json!({ "agent": "api" }))["task"]["name"], "One");
    assert_eq!(host.entries().pop().unwrap()["by"]["label"], "api");

    let claim = his.call("claim_task", json!({}));
    assert_eq!(json!([claim["task"]["name"], claim["warnings"]]), json!(["Two", null]));
    assert_eq!(hers.call("claim_task", json!({}))["task"]["name"], "Three");
    let done =
        json!({ "task_id": 2, "notes": "Done", "agent": claim["agent"], "claim_next": true });
    let done = his.call("complete_task", done);
    assert_eq!(json!([done["task_id"], done["next"]["task"]["name"]]), json!(["task-2", "Four"]));
    assert_eq!(
        json!([done["next"]["agent"], done["next"]["status"]]),
        json!([claim["agent"], null])
    );

    let refusal = hers.refused("claim_task", json!({ "task_id": "Four" }), "conflict");
    assert_mentions(refusal, &["the teammate 'Bo'", "takeover"]);
    let in_flight = his.call("get_current_task", json!({}))["in_flight"].take();
    assert_eq!(json!([in_flight[0]["label"], in_flight[0]["agent"]]), json!(["api · Ann", null]));
}

#[test]
fn offline_a_claim_is_granted_with_a_warning() {
    let (host, [ann]) =
        team(["Ann"], json!([{ "name": "One", "description": "长句。".repeat(25_000) }, "Two"]));
    let mut sidecar = ann.sidecar();
    host.while_away(|| {
        // Beside a huge task, the warning about these leaves no room for another.
        let unknown = ('a'..'k').map(|name| (format!("{name}{}", "长".repeat(60)), json!(1)));
        let claim = sidecar.call("claim_task", unknown.collect());
        assert_mentions(&claim["warnings"], &["warnings in all"]);
        assert_mentions(&claim["warnings"], &["a teammate may start task-1", "cannot be reached"]);
        let done = sidecar.call("complete_task", json!({ "task_id": 1, "claim_next": true }));
        assert_eq!(done["next"]["task"]["name"], "Two");
        assert_mentions(&done["warnings"], &["a teammate may start task-2"]);
    });
    ann.run(&["config", "sync_seconds", "1"]);
    eventually("the claims go out", || ann.status()["state"] == "synced");
    assert_eq!(host.entries().pop().unwrap()["action"], "complete_task");
}

#[test]
fn sidecars_sync_by_themselves_and_a_waiting_agent_hears_of_a_teammates_work() {
    let (_host, [ann, bo]) =
        team(["Ann", "Bo"], json!(["One", { "name": "Two", "dependencies": [1] }]));
    let (mut hers, mut his) = (ann.sidecar(), bo.sidecar());
    hers.call("claim_task", json!({}));
    assert_eq!(his.call("claim_task", json!({}))["task"], json!(null));
    his.begin_call("claim_task", json!({ "wait_seconds": 50 }));
    hers.call("complete_task", json!({ "task_id": 1, "notes": "Use cookies." }));
    assert_mentions(his.reply(), &["\"Two\"", "Use cookies."]);

    // A workflow that is shared later is found too.
    bo.run(&["config", "sync_seconds", "1"]);
    ann.run(&["create", "Later", "Three"]);
    ann.run(&["share", "Later", "--yes"]);
    eventually("the new workflow", || his.workflow_names() == json!(["Later", "Plan"]));

    hers.call("add_task", json!({ "workflow_id": "Plan", "task": "Just before the end" }));
    hers.close();
    eventually("the last change", || bo.names()[2] == "Just before the end");
}

fn first_claim(mut sidecar: Sidecar) -> (Sidecar, Value) {
    let mut claim = json!({});
    while claim["task"].is_null() {
        claim = sidecar.call("claim_task", json!({ "agent": claim["agent"] }));
        assert_eq!(claim["warnings"], json!(null));
    }
    (sidecar, claim)
}

/// Returns the ids of the tasks that it was given.
fn work((mut sidecar, mut claim): (Sidecar, Value)) -> Vec<Value> {
    let mut given = Vec::new();
    while !claim["message"].as_str().is_some_and(|why| why.contains("All tasks are finished")) {
        let (task, agent) = (claim["task"]["id"].clone(), claim["agent"].clone());
        let mut reply = match task.is_null() {
            true => sidecar.call("claim_task", json!({ "agent": agent, "wait_seconds": 20 })),
            false => {
                given.push(task.clone());
                let done =
                    json!({ "task_id": task, "notes": "Done", "agent": agent, "claim_next": true });
                sidecar.call("complete_task", done)
            }
        };
        assert_eq!(reply["warnings"], json!(null));
        claim = reply.get_mut("next").map(Value::take).unwrap_or(reply);
    }
    sidecar.close();
    given
}

fn all_at_once<T: Send + 'static, R: Send + 'static>(inputs: Vec<T>, job: fn(T) -> R) -> Vec<R> {
    let threads: Vec<_> =
        inputs.into_iter().map(|input| std::thread::spawn(move || job(input))).collect();
    threads.into_iter().map(|thread| thread.join().unwrap()).collect()
}

#[test]
fn four_copies_with_two_agents_each_drain_200_tasks_each_claimed_once() {
    let task = |at: usize| json!({ "name": format!("Task {at}"), "dependencies": Vec::from_iter(at.checked_sub(19).filter(|at| *at > 0)) });
    let (host, people) = team(["Ann", "Bo", "Cy", "Di"], (1..=200).map(task).collect());
    let sidecars: Vec<_> = people.iter().flat_map(|it| [it.sidecar(), it.sidecar()]).collect();
    // Agents that finish at once push without a gap, and could keep another copy out altogether.
    // So all eight first race for a task each, and only then for the rest.
    let given = all_at_once(all_at_once(sidecars, first_claim), work);
    let distinct: BTreeSet<String> = given.iter().flatten().map(Value::to_string).collect();
    assert_eq!((given.concat().len(), distinct.len()), (200, 200));

    sync_in_turn(people.iter().chain(&people));
    for person in &people {
        assert_eq!(pluck(&person.tasks(), "status"), json!(vec!["completed"; 200]));
        assert_eq!(person.status()["conflicts"], 0);
    }
    let changes =
        host.entries().into_iter().flat_map(|mut it| it["changes"].take().as_array().cloned());
    assert_eq!(changes.flatten().filter(|it| it["fields"]["status"] == "in_progress").count(), 200);
}

#[test]
fn a_backup_that_is_restored_into_an_empty_folder_catches_up_by_itself() {
    let (_host, [ann, bo]) = team(["Ann", "Bo"], json!(["One"]));
    bo.run(&["backup", "-o", "../plans.db"]);
    std::fs::remove_dir_all(bo.scratch.store().parent().unwrap()).unwrap();
    ann.run(&["add", "Plan", "Two"]);
    ann.sync();
    bo.run(&["restore", "../plans.db"]);
    let mut sidecar = bo.sidecar();
    eventually("her task", || pluck(&sidecar.tasks(), "name") == json!(["One", "Two"]));
}

#[test]
fn an_answer_that_the_claim_itself_fetches_comes_before_a_new_task() {
    let (_host, [ann, bo]) = team(["Ann", "Bo"], json!(["One", "Two"]));
    bo.run(&["config", "sync_seconds", "86400"]);
    let mut his = bo.sidecar();
    let agent = his.call("claim_task", json!({}))["agent"].take();
    his.call(
        "update_progress",
        json!({ "task_id": 1, "status": "blocked", "note": "Which?", "agent": agent }),
    );
    sync_in_turn([&bo, &ann]);
    ann.run(&["answer", "Plan", "1", "That one"]);
    ann.sync();
    let claim = his.call("claim_task", json!({ "agent": agent }));
    assert_eq!(
        json!([claim["task"]["name"], claim["answers"][0]["answer"]]),
        json!(["One", "That one"])
    );
    assert_eq!(
        ann.sidecar().call("claim_task", json!({ "wait_seconds": 50 }))["task"]["name"],
        "Two"
    );
}
