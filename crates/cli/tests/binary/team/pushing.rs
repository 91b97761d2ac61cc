//! Where pushes go, how many there are and how large.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::{Host, eventually, sync_in_turn, team, write_script};
use crate::support::assert_mentions;

#[test]
fn the_log_is_kept_where_the_remote_fetches_from_whatever_a_persons_own_pushes_do() {
    for way in ["fork", "mirror", "rewritten", "address"] {
        let (host, fork) = (Host::new(), Host::new());
        let [own, other] = [&host, &fork].map(|it| it.remote.to_str().unwrap());
        let [ann, bo] = ["Ann", "Bo"].map(|name| host.person(name));
        for person in [&ann, &bo] {
            match way {
                "fork" => person.git(&["remote", "set-url", "--push", "origin", other]),
                "mirror" => person.git(&["remote", "set-url", "--add", "origin", other]),
                _ => person.git(&["config", &format!("url.{other}.pushInsteadOf"), own]),
            };
        }
        ann.run(&["create", "Plan", "First"]);
        let remote = if way == "address" { own } else { "origin" };
        let shared = ann.json(&["share", "Plan", "--remote", remote, "--yes"]);
        assert_eq!(shared["preview"]["address"], own, "{way}");
        bo.sync();
        bo.run(&["add", "Plan", "Second"]);
        sync_in_turn([&bo, &ann]);
        assert_eq!((ann.names(), fork.refs()), (json!(["First", "Second"]), String::new()));
    }
}

#[test]
fn a_first_push_that_fails_by_chance_makes_no_branch() {
    // The connection ends before the verdict, the host is busy, or it says no only once.
    let mishaps =
        [("kill -9 $PPID", 1), ("kill -9 $PPID", 9), ("echo cannot lock ref", 9), ("", 1)];
    for (mishap, times) in mishaps {
        let host = Host::new();
        let ann = host.person("Ann");
        let hook = host.remote.join("hooks/pre-receive");
        let script =
            format!("echo >> calls; [ $(wc -l < calls) -gt {times} ] && exit 0\n{mishap}\nexit 1");
        write_script(&hook, &script);
        ann.run(&["create", "Plan", "First"]);
        assert_eq!(ann.attempt(&["share", "Plan", "--yes"]).status.success(), times == 1);
        fs::remove_file(hook).unwrap();
        ann.sync();
        assert!(host.refs().starts_with("refs/workflow-manager/"), "{mishap}: {}", host.refs());
    }
}

#[test]
fn changes_are_batched_and_a_claim_takes_them_along_at_once() {
    let (host, [ann]) = team(["Ann"], json!(["First"]));
    let commits = || host.git(&["rev-list", "--count", &host.refs()]).parse::<usize>().unwrap();
    let marks = fs::read_dir(ann.scratch.home.join(".workflow-manager/sync")).unwrap();
    let pushed =
        marks.flatten().map(|it| it.path()).find(|it| it.extension() == Some("pushed".as_ref()));
    let pushed = fs::File::options().write(true).open(pushed.unwrap()).unwrap();
    // However slow this machine is, the last push has only just been.
    let hold_clock = || pushed.set_modified(SystemTime::now()).unwrap();
    ann.run(&["config", "sync_seconds", "86400"]);
    hold_clock();
    let (before, mut sidecar) = (commits(), ann.sidecar());
    for number in 0..7 {
        hold_clock();
        sidecar.call("add_task", json!({ "task": format!("Task {number}") }));
        std::thread::sleep(Duration::from_millis(300));
    }
    assert_eq!(commits(), before);
    sidecar.call("claim_task", json!({}));
    assert_eq!(json!([commits() - before, ann.status()["pending"]]), json!([1, 0]));

    sidecar.call("add_task", json!({ "task": "Last" }));
    pushed.set_modified(SystemTime::now() - Duration::from_secs(10)).unwrap();
    eventually("the batch", || commits() == before + 2);
}

#[test]
fn a_large_entry_is_cut_into_files_that_any_host_takes() {
    const MOST_BYTES: usize = 32 * 1024 * 1024;
    let host = Host::new();
    let [ann, bo] = ["Ann", "Bo"].map(|name| host.person(name));
    // Each of these takes six bytes in the log.
    let text = format!("a{}z", "\u{1}".repeat(240_000));
    let mut sidecar = ann.sidecar();
    sidecar.call("create", json!({ "feature_name": "Plan" }));
    for number in 0..24 {
        sidecar.call("add_task", json!({ "name": format!("Task {number}"), "description": text }));
    }
    sidecar.close();
    ann.run(&["share", "Plan", "--yes"]);
    let files = host.git(&["ls-tree", "--long", &host.refs()]);
    let sizes = files.lines().map(|line| line.split_whitespace().nth(3).unwrap().parse().unwrap());
    let sizes: Vec<usize> = sizes.collect();
    assert!(sizes.len() == 2 && sizes.iter().all(|size| *size <= MOST_BYTES), "{files}");

    assert_mentions(bo.sync(), &["joined"]);
    assert_eq!(host.git(&["ls-tree", "--name-only", &host.refs()]), "changes.jsonl");
    let plan: Value = serde_json::from_str(&bo.run(&["export", "--format", "json"])).unwrap();
    let tasks = plan["workflows"][0]["tasks"].as_array().unwrap();
    assert_eq!(tasks.iter().filter(|task| task["description"] == text).count(), 24);
}
