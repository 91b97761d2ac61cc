//! Sixteen real sidecars on one plan.

use std::collections::BTreeSet;
use std::sync::{Barrier, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, number};

const SIDECARS: usize = 16;
const TASKS: usize = 1_000;

fn together<T: Send>(scratch: &Scratch, work: impl Fn(usize, Sidecar) -> T + Sync) -> Vec<T> {
    let start = Barrier::new(SIDECARS);
    thread::scope(|scope| {
        let (start, work) = (&start, &work);
        let spawn = |worker| {
            scope.spawn(move || {
                start.wait();
                work(worker, scratch.in_project("shop"))
            })
        };
        let workers: Vec<_> = (0..SIDECARS).map(spawn).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect()
    })
}

#[test]
fn all_succeed_when_they_start_together_on_no_store() {
    for _round in 0..3 {
        let scratch = Scratch::new();
        let handles = together(&scratch, |worker, mut sidecar| {
            let name = format!("Plan {worker}");
            sidecar.call("create", json!({ "feature_name": name, "tasks": [name] }));
            let claim = sidecar.call("claim_task", json!({ "workflow_id": name }));
            assert_eq!(claim["task"]["name"], name);
            claim["agent"].to_string()
        });
        assert_eq!(handles.iter().collect::<BTreeSet<_>>().len(), SIDECARS);
        assert_eq!(scratch.in_project("shop").workflow_names().as_array().unwrap().len(), SIDECARS);
    }
}

/// Up to three of the sixty tasks before it, so that the graph is both wide and deep.
fn dependencies_of(task: usize) -> BTreeSet<usize> {
    let scattered = |salt: usize| (task * 2_654_435_761 + salt * 40_503) / 7 % 60 + 1;
    (0..task % 4).filter_map(|salt| task.checked_sub(scattered(salt))).filter(|n| *n > 0).collect()
}

#[test]
fn they_drain_a_graph_with_each_task_done_once_and_none_before_its_dependencies() {
    let scratch = Scratch::new();
    let task = |n: usize| {
        json!({
            "name": n.to_string(),
            "dependencies": dependencies_of(n),
            "group": format!("Area {}", n % 9),
            "files": [format!("src/{}.rs", n % 40)],
            "priority": (["low", "medium", "high"][n % 3]),
        })
    };
    let tasks: Value = (1..=TASKS).map(task).collect();
    scratch.in_project("shop").call("create", json!({ "feature_name": "Graph", "tasks": tasks }));

    // A task counts as finished from just before its completion is sent.
    let finished = Mutex::new(BTreeSet::new());
    let shares = together(&scratch, |worker, mut sidecar| {
        let mut share = 0;
        let mut claim = sidecar.call("claim_task", json!({ "wait_seconds": 50 }));
        while claim["message"] != "All tasks are finished." {
            let agent = claim["agent"].take();
            let Some(name) = claim["task"]["name"].as_str() else {
                claim = sidecar.call("claim_task", json!({ "agent": agent, "wait_seconds": 50 }));
                continue;
            };
            let task: usize = name.parse().unwrap();
            {
                let mut finished = finished.lock().unwrap();
                assert!(dependencies_of(task).is_subset(&finished), "{task} came too early");
                assert!(finished.insert(task), "{task} was given out twice");
            }
            share += 1;
            let completion = json!({ "task_id": task, "agent": agent, "notes": format!("By {worker}."), "claim_next": true });
            let mut done = sidecar.call("complete_task", completion);
            assert!(!done["warnings"].to_string().contains("out of order"), "{done}");
            claim = done["next"].take();
        }
        share
    });
    assert_eq!(shares.iter().sum::<usize>(), TASKS);
    assert!(shares.iter().filter(|share| **share > 0).count() > SIDECARS / 2, "{shares:?}");

    let count = |sql| number(&scratch.connect(), sql) as usize;
    assert_eq!(count("SELECT count(*) FROM tasks WHERE status = 'completed'"), TASKS);
    assert_eq!(count("SELECT count(*) FROM history WHERE action = 'complete_task'"), TASKS);
}

#[test]
fn one_killed_among_its_checkpoints_loses_none_that_it_was_told_were_saved() {
    let scratch = Scratch::new();
    let plan = json!({ "feature_name": "Plan", "tasks": vec!["Task"; SIDECARS] });
    scratch.in_project("shop").call("create", plan);
    let all_claimed = Barrier::new(SIDECARS);
    let saved = together(&scratch, |worker, mut sidecar| {
        let task = sidecar.call("claim_task", json!({}))["task"]["id"].take();
        all_claimed.wait();
        let checkpoint = |step: usize| json!({ "task_id": task, "note": format!("Step {step}") });
        (0..=worker).for_each(|step| drop(sidecar.call("update_progress", checkpoint(step))));
        // The kill lands while further checkpoints are being written.
        (1..20)
            .for_each(|more| _ = sidecar.begin_call("update_progress", checkpoint(worker + more)));
        sidecar.reply();
        (task, worker + 2)
    });

    let mut heir = scratch.in_project("shop");
    for _ in 0..SIDECARS {
        let claim = heir.call("claim_task", json!({}));
        let (_, acknowledged) =
            saved.iter().find(|(task, _)| *task == claim["task"]["id"]).unwrap();
        let checkpoints = claim["checkpoints"].as_array().unwrap();
        assert!(checkpoints.len() >= *acknowledged, "{claim}");
        assert!(checkpoints.iter().enumerate().all(|(step, note)| *note == format!("Step {step}")));
    }
}
