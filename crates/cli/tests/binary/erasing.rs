//! `purge`: what it says first, and what it leaves in the store's files.

use std::fs;

use serde_json::json;

use crate::isolation::files_in;
use crate::moving::{clone, git, remote};
use crate::support::{Scratch, Sidecar, assert_mentions, pluck, with_plan};

const SECRET: &str = "zyzzyva";

/// Those in the data folder, apart from its backups.
fn files_holding(scratch: &Scratch, word: &str) -> Vec<String> {
    let mut files = files_in(scratch.store().parent().unwrap());
    files.retain(|path, bytes| {
        !path.iter().any(|part| part == "backups")
            && String::from_utf8_lossy(bytes).to_lowercase().contains(word)
    });
    files.keys().map(|path| path.display().to_string()).collect()
}

fn write_secrets(sidecar: &mut Sidecar) -> String {
    let long = format!("{SECRET} ").repeat(900);
    let task =
        |at| json!({ "name": format!("{SECRET} {at}"), "description": long, "group": SECRET });
    let tasks: Vec<_> = (0..6).map(task).collect();
    sidecar
        .call("create", json!({ "feature_name": "Secret", "description": long, "tasks": tasks }));
    let mut call = |tool, mut arguments: serde_json::Value| {
        arguments["workflow_id"] = "Secret".into();
        sidecar.call(tool, arguments)
    };
    let agent = call("claim_task", json!({ "agent": format!("{SECRET} worker") }))["agent"].take();
    call("update_progress", json!({ "task_id": 1, "agent": agent, "note": SECRET }));
    call("complete_task", json!({ "task_id": 1, "agent": agent, "notes": long }));
    call("update_progress", json!({ "task_id": 2, "status": "blocked", "note": SECRET }));
    call("edit_task", json!({ "task_id": 3, "description": "Shorter" }));
    call("delete_task", json!({ "task_id": 4 }));
    call("search", json!({ "query": SECRET }));
    call("delete", json!({}));
    agent.as_str().unwrap().to_owned()
}

#[test]
fn no_word_is_left_in_any_file_while_other_sidecars_work_on() {
    let (scratch, mut first) = with_plan(json!(["A", "B"]));
    let (mut second, shell) = (scratch.in_project("shop"), scratch.shell_in("shop"));
    let handle = write_secrets(&mut second);
    first.call("search", json!({ "query": "A" }));
    let (before, plan) = (shell.json(&["export", "Plan"]), shell.json(&["history", "Plan"]));
    scratch.await_daily_backup();
    assert!(files_holding(&scratch, SECRET).len() >= 2);

    shell.run(&["purge", "Secret", "--yes"]);
    assert_eq!(files_holding(&scratch, SECRET), [""; 0]);
    assert_eq!((shell.json(&["export", "Plan"]), shell.json(&["history", "Plan"])), (before, plan));

    // The erased workflow's handle leads to no other, and is not given out again.
    let completion = json!({ "task_id": 1, "notes": "Done", "agent": handle });
    second.refused("complete_task", completion, "not_found");
    for sidecar in [&mut first, &mut second] {
        let agent = sidecar.call("claim_task", json!({ "workflow_id": "Plan" }))["agent"].take();
        assert!(handle.ends_with("-1") && !agent.as_str().unwrap().ends_with("-1"), "{agent}");
        let found = sidecar.call("search", json!({ "query": "B" }));
        assert_eq!(pluck(&found["results"], "ref"), json!(["task-2"]));
    }
    assert_eq!(files_holding(&scratch, SECRET), [""; 0]);
    assert_eq!(shell.json(&["check"])["health"], "sound");
    assert!(!shell.run(&["backup", "--list"]).contains("rescued"));
}

#[test]
fn it_waits_for_a_reader_that_could_still_see_the_workflow() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    write_secrets(&mut sidecar);
    scratch.await_daily_backup();
    let (shell, reader) = (scratch.shell_in("shop"), scratch.connect());
    reader.execute_batch("BEGIN; SELECT count(*) FROM tasks;").unwrap();
    let mut purge = shell.command(&["purge", "Secret", "--yes", "--json"]);
    let purging = std::thread::spawn(move || purge.output().unwrap().status.success());
    for task in 0..20 {
        sidecar.call("add_task", json!({ "workflow_id": "Plan", "task": format!("Task {task}") }));
    }
    assert!(!purging.is_finished());
    drop(reader);
    assert!(purging.join().unwrap());
    assert_eq!(files_holding(&scratch, SECRET), [""; 0]);
}

#[test]
fn it_needs_consent_and_names_the_backups_that_hold_the_workflow() {
    let scratch = Scratch::new();
    let shell = scratch.shell_in("shop");
    shell.run(&["create", "Plan", "A"]);
    shell.run(&["create", "Secret", "B"]);
    let holding = shell.json(&["backup"])["file"].take();
    shell.run(&["archive", "Secret"]);

    let before = scratch.dump();
    assert_mentions(shell.refused(&["purge", "Secret"], 1), &["--yes", holding.as_str().unwrap()]);
    assert_eq!(scratch.dump(), before);
    assert_eq!(shell.json(&["purge", "Secret", "--yes"])["backups"], json!([holding]));
}

#[test]
fn unsent_changes_are_named_first_and_go_with_the_conflicts_and_the_teammates() {
    let (scratch, teammate) = (Scratch::new(), Scratch::new());
    let origin = remote(&scratch, "shop");
    let (ann, bo) = (clone(&scratch, &origin, "shop"), clone(&teammate, &origin, "shop"));
    git(&bo, &format!("config user.name {SECRET}"));
    ann.run(&["create", "Plan", "Sent", "Second"]);
    ann.run(&["share", "Plan", "--yes"]);
    bo.run(&["sync"]);
    let mut his = teammate.in_project("shop");
    his.call("claim_task", json!({ "agent": format!("{SECRET} worker") }));
    his.close();
    for (shell, other) in [(&bo, "his"), (&ann, "hers")] {
        shell.run(&["done", "Plan", "2", "--notes", &format!("{SECRET} {other}")]);
        shell.run(&["sync"]);
    }
    assert_mentions(ann.run(&["conflicts", "Plan"]), &[SECRET]);
    fs::rename(&origin, origin.with_extension("away")).unwrap();
    ann.run(&["add", "Plan", &format!("{SECRET} in the outbox")]);
    ann.command(&["sync"]).output().unwrap();
    ann.run(&["add", "Plan", "Never synced"]);
    ann.run(&["archive", "Plan"]);

    let told = ann.refused(&["purge", "Plan"], 1);
    assert_mentions(&told, &["2 changes", "in the outbox", "Never synced"]);
    assert_mentions(ann.refused(&["purge", "Plan", "--json"], 1), &["Never synced"]);
    assert_eq!(ann.json(&["purge", "Plan", "--yes"])["unsent_count"], 2);
    assert_eq!(files_holding(&scratch, SECRET), [""; 0]);

    fs::rename(origin.with_extension("away"), &origin).unwrap();
    ann.run(&["sync", "--rejoin"]);
    ann.run(&["archive", "Plan"]);
    assert_eq!(ann.json(&["purge", "Plan", "--yes"]).get("unsent"), None);
}
