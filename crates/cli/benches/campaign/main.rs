//! The long fault campaign, which `npm run faults` starts in a mount namespace of its own.

#![cfg(target_os = "linux")]

mod clock;
mod disks;
#[path = "../../tests/binary/faults/kills.rs"]
mod kills;
#[path = "../../tests/binary/faults/ledger.rs"]
mod ledger;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../tests/binary/shell.rs"]
mod shell;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../tests/binary/support.rs"]
mod support;
#[path = "../../tests/binary/faults/workload.rs"]
mod workload;

use std::time::Duration;

use serde_json::json;

fn seed() -> u64 {
    let seed = std::env::var("FAULT_SEED").map_or(fastrand::u64(..), |seed| seed.parse().unwrap());
    println!("FAULT_SEED={seed}");
    seed
}

#[test]
fn a_thousand_kills_among_eight_writers() {
    let tally = kills::among_writers(seed(), 1_000);
    println!("{} kills, nothing lost: {tally:?}", tally.kills());
    assert!([tally.writes, tally.imports, tally.backups, tally.upgrades].iter().all(|n| *n >= 25));
}

#[test]
fn a_hundred_kills_of_a_restore() {
    kills::during_restores(seed(), 100);
}

/// A kill cannot show this, since the system keeps what a dead process wrote.
#[test]
fn every_reply_follows_a_sync_of_the_log() {
    let (scratch, _first) = support::with_plan(json!([]));
    let trace = scratch.home.join("trace");
    let mut traced = scratch.program("strace");
    traced.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    traced.args(["-f", "-y", "-e", "trace=write,pwrite64,fsync,fdatasync", "-o"]).arg(&trace);
    let mut sidecar =
        support::Sidecar::start(traced.arg(support::binary()).current_dir(scratch.folder("shop")));
    for n in 0..100 {
        let task = json!({ "workflow_id": "Plan", "task": format!("T{n}") });
        let id = sidecar.call("add_task", task)["task_id"].take();
        let agent = sidecar.call("claim_task", json!({}))["agent"].take();
        sidecar.call("complete_task", json!({ "task_id": id, "agent": agent }));
    }
    sidecar.close();

    let (mut is_synced, mut synced_replies) = (false, 0);
    for line in std::fs::read_to_string(trace).unwrap().lines() {
        if line.contains("workflow.db-wal>") {
            is_synced = line.contains("sync(");
        } else if line.contains(" write(1<") {
            synced_replies += usize::from(std::mem::take(&mut is_synced));
        }
    }
    assert_eq!(synced_replies, 300);
}

#[test]
fn a_lock_held_for_a_minute() {
    let (scratch, mut sidecar) = support::with_plan(json!(["A"]));
    let (holder, shell) = (scratch.connect(), scratch.shell_in("shop"));
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    sidecar.begin_call("add_task", json!({ "task": "B" }));
    for _ in 0..6 {
        assert_eq!(support::pluck(&sidecar.tasks(), "name"), json!(["A"]));
        assert_eq!(shell.tasks("Plan"), "A");
        std::thread::sleep(Duration::from_secs(11));
    }
    // By now a client has given up, and its model sends the call again.
    sidecar.begin_call("add_task", json!({ "task": "B" }));
    holder.execute_batch("COMMIT").unwrap();
    assert_eq!([(); 2].map(|()| sidecar.reply()["task_id"].take()), ["task-2", "task-2"]);
    assert_eq!(shell.tasks("Plan"), "AB");
}

/// SQLite starts the log over only at a moment when nobody is using it.
#[test]
fn eight_writers_that_never_pause() {
    let (scratch, _first) = support::with_plan(json!([]));
    let write = |writer: usize| {
        let mut sidecar = scratch.in_project("shop");
        let log_after = |n| {
            sidecar.call("add_task", json!({ "task": format!("{writer}/{n}") }));
            sidecar.next_id();
            workload::log_bytes(&scratch)
        };
        (0..5_000).map(log_after).max().unwrap()
    };
    let largest = std::thread::scope(|scope| {
        let writers: Vec<_> = (0..8).map(|writer| scope.spawn(move || write(writer))).collect();
        writers.into_iter().map(|writer| writer.join().unwrap()).max().unwrap()
    });
    println!("The log's largest size was {largest} bytes");
    assert!(largest <= 4 * workload::LOG_LIMIT);
}

#[test]
fn a_million_calls() {
    let samples = workload::run(1_000_000, 10);
    samples.iter().for_each(|sample| println!("{sample:?}"));
    workload::assert_store_grows_in_step(&samples, 1.1);
    assert!(samples.iter().all(|sample| sample.log_bytes <= 2 * workload::LOG_LIMIT));
    // By the third sample, SQLite's caches are full.
    assert!((1..=samples[2].heap_kib * 11 / 10).contains(&samples[9].heap_kib));
}
