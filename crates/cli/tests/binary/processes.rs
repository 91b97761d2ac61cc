//! Several real processes on one store.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Scratch, body, pluck, with_plan};

#[test]
fn sidecars_that_start_together_on_no_store_lose_no_write_and_share_no_id() {
    let scratch = Scratch::new();
    let mut sidecars: Vec<_> = (0..8).map(|_| scratch.in_project("shop")).collect();
    for sidecar in &mut sidecars {
        sidecar.begin_call("create", json!({ "feature_name": "Race" }));
    }
    let workflows: BTreeSet<_> =
        sidecars.iter_mut().map(|s| s.reply()["workflow_id"].to_string()).collect();
    assert!(workflows.len() == 1 && !workflows.contains("null"), "{workflows:?}");

    let mut acknowledged = BTreeSet::new();
    for round in 0..15 {
        for (worker, sidecar) in sidecars.iter_mut().enumerate() {
            sidecar.begin_call("add_task", json!({ "task": format!("{worker}/{round}") }));
        }
        for (worker, sidecar) in sidecars.iter_mut().enumerate() {
            acknowledged.insert(
                json!([sidecar.reply()["task_id"], format!("{worker}/{round}")]).to_string(),
            );
        }
    }
    let tasks = sidecars[0].tasks();
    let stored =
        tasks.as_array().unwrap().iter().map(|task| json!([task["id"], task["name"]]).to_string());
    assert_eq!(stored.collect::<BTreeSet<_>>(), acknowledged);
}

#[test]
fn an_acknowledged_write_survives_a_kill() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.call("add_task", json!({ "task": "B" }));
    sidecar.child.kill().unwrap();
    assert_eq!(pluck(&scratch.in_project("shop").tasks(), "name"), json!(["A", "B"]));
}

#[test]
fn a_write_waits_for_the_lock_while_reads_go_on() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let holder = scratch.connect();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();

    let write = sidecar.begin_call("add_task", json!({ "task": "B" }));
    assert_eq!(sidecar.next_id(), "task-1");
    assert_eq!(scratch.in_project("shop").next_id(), "task-1");
    holder.execute_batch("COMMIT").unwrap();
    let reply = sidecar.receive();
    assert_eq!((&reply["id"], &body(&reply)["task_id"]), (&json!(write), &json!("task-2")));
}

#[test]
fn a_reply_does_not_wait_for_the_backup() {
    let scratch = Scratch::new();
    let lock =
        std::fs::File::create(scratch.folder(".workflow-manager/backups").join(".lock")).unwrap();
    lock.lock().unwrap();
    let backups =
        || std::fs::read_dir(scratch.folder(".workflow-manager/backups")).unwrap().count() - 1;

    let mut sidecar = scratch.without_project();
    sidecar.call("create", json!({ "feature_name": "X" }));
    assert_eq!(backups(), 0);
    drop(lock);
    sidecar.close();
    assert_eq!(backups(), 1);
}

#[cfg(unix)]
#[test]
fn no_write_is_acknowledged_into_a_store_that_was_removed() {
    use crate::support::Sidecar;

    let (scratch, sidecar) = with_plan(json!(["A"]));
    sidecar.close();
    let (folder, away) = (scratch.home.join("data"), scratch.home.join("away"));
    std::fs::rename(scratch.home.join(".workflow-manager"), &folder).unwrap();
    let mut command = scratch.command();
    command.current_dir(scratch.folder("shop")).arg("--data-dir").arg(&folder);
    let mut sidecar = Sidecar::start(&mut command);
    sidecar.call("add_task", json!({ "task": "B" }));
    std::fs::rename(&folder, &away).unwrap();

    let plan = json!({ "feature_name": "After" });
    assert!(
        sidecar.refused("create", plan.clone(), "storage").contains("deleted, moved or replaced")
    );
    assert!(sidecar.refused("list", json!({}), "storage").contains("move it back"));
    std::fs::rename(&away, &folder).unwrap();
    sidecar.call("create", plan);
    assert_eq!(Sidecar::start(&mut command).workflow_names(), json!(["After", "Plan"]));
}

#[test]
fn a_storage_failure_does_not_wait_for_the_backup_either() {
    let scratch = Scratch::new();
    let lock =
        std::fs::File::create(scratch.folder(".workflow-manager/backups").join(".lock")).unwrap();
    lock.lock().unwrap();
    let mut sidecar = scratch.without_project();
    sidecar.call("create", json!({ "feature_name": "X" }));

    scratch.connect().execute_batch("UPDATE meta SET value = 99").unwrap();
    sidecar.refused("create", json!({ "feature_name": "Y" }), "storage");
}

#[test]
fn no_tool_removes_the_log_of_a_store_that_was_emptied() {
    let (scratch, sidecar) = with_plan(json!(["A"]));
    sidecar.close();
    std::fs::write(scratch.store(), "").unwrap();
    let log = scratch.write(".workflow-manager/workflow.db-wal", "The only copy of recent work");
    for tool in ["get_current_task", "claim_task", "get_detail"] {
        scratch.in_project("shop").refused(tool, json!({}), "storage");
        assert!(log.exists(), "{tool}");
    }
}
