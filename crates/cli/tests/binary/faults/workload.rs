//! One sidecar at steady work, while a second reads beside it.

use std::fs;
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::support::{Scratch, Sidecar, with_plan};

pub const LOG_LIMIT: u64 = 4 << 20;
const CALLS_A_TASK: usize = 20;

#[derive(Debug)]
pub struct Sample {
    pub calls: usize,
    /// The largest since the sample before.
    pub log_bytes: u64,
    pub store_bytes: u64,
    #[allow(dead_code, reason = "only the long run lasts until the caches are full")]
    pub heap_kib: u64,
}

pub fn log_bytes(scratch: &Scratch) -> u64 {
    fs::metadata(scratch.store().with_extension("db-wal")).unwrap().len()
}

pub fn run(calls: usize, samples: usize) -> Vec<Sample> {
    let (scratch, mut sidecar) = with_plan(json!([]));
    scratch.await_daily_backup();
    let mut reader = scratch.in_project("shop");
    let tasks = calls / CALLS_A_TASK / samples;
    let sample = |index: usize| {
        let log_after = |task| {
            work_a_task(&mut sidecar, index * tasks + task);
            log_bytes(&scratch)
        };
        let log_bytes = (0..tasks).map(log_after).max().unwrap();
        let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        let store_bytes: u32 = scratch.connect().query_row(sql, [], |row| row.get(0)).unwrap();
        Sample {
            calls: (index + 1) * tasks * CALLS_A_TASK,
            log_bytes,
            store_bytes: store_bytes.into(),
            heap_kib: heap_kib(sidecar.child.id()),
        }
    };
    thread::scope(|scope| {
        let worker = scope.spawn(|| (0..samples).map(sample).collect());
        while !worker.is_finished() {
            reader.call("list_minimal", json!({}));
            thread::sleep(Duration::from_millis(20));
        }
        worker.join().unwrap()
    })
}

/// Four writes, fourteen reads and two refusals. None reads the whole plan, which costs in step
/// with it.
fn work_a_task(sidecar: &mut Sidecar, number: usize) {
    let task = json!({ "name": format!("Step s{number:07}"), "description": "What it is for." });
    let id =
        sidecar.call("add_task", json!({ "workflow_id": "Plan", "task": task }))["task_id"].take();
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    sidecar.call("update_progress", json!({ "task_id": id, "agent": agent, "note": "Half way." }));
    for _ in 0..2 {
        for tool in ["get_current_task", "get_current_task_minimal", "list_minimal", "list"] {
            sidecar.call(tool, json!({}));
        }
        sidecar.call("get_task_context", json!({ "task_id": id }));
        sidecar.call("get_task_context", json!({ "task_id": 1 }));
    }
    sidecar.call("search", json!({ "query": format!("s{number:07}") }));
    sidecar.refused("get_task_output", json!({ "workflow_id": "Gone", "task_id": 1 }), "not_found");
    sidecar.refused("add_task", json!({}), "invalid_argument");
    sidecar.call(
        "complete_task",
        json!({ "task_id": id, "agent": agent, "summary": "Done as planned." }),
    );
    sidecar.call("get_task_output", json!({ "workflow_id": "Plan", "task_id": id }));
}

/// Without the program's own pages, which Linux drops whenever it wants the room. 0 elsewhere.
fn heap_kib(process: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let told = status.split_once("RssAnon:").and_then(|(_, rest)| rest.split_whitespace().next());
    told.map_or(0, |kib| kib.parse().unwrap())
}

/// The last stretch of work adds about as much as the second did. The first has fixed costs.
pub fn assert_store_grows_in_step(samples: &[Sample], tolerance: f64) {
    let cost = |pair: &[Sample]| {
        (pair[1].store_bytes - pair[0].store_bytes) as f64 / (pair[1].calls - pair[0].calls) as f64
    };
    let costs: Vec<f64> = samples.windows(2).map(cost).collect();
    assert!(costs[costs.len() - 1] <= costs[0] * tolerance, "{samples:?}");
}
