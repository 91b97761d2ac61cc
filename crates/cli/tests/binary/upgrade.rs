//! Stores that earlier releases wrote.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_mentions, by_id, number, pluck};

/// A dump of each earlier format, and what its release read from it.
const EARLIER: [(u32, &str, &str); 5] = [
    (1, include_str!("stores/format-1.sql"), include_str!("stores/format-1.json")),
    (2, include_str!("stores/format-2.sql"), include_str!("stores/format-2.json")),
    (3, include_str!("stores/format-3.sql"), include_str!("stores/format-3.json")),
    (4, include_str!("stores/format-4.sql"), include_str!("stores/format-4.json")),
    (5, include_str!("stores/format-5.sql"), include_str!("stores/format-5.json")),
];

fn with_store(dump: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.folder(".workflow-manager");
    scratch.connect().execute_batch(dump).unwrap();
    scratch
}

#[test]
fn an_earlier_store_reads_as_it_did_and_is_backed_up_first() {
    EARLIER.into_iter().for_each(check_upgrade);
}

fn check_upgrade((format, dump, replies): (u32, &str, &str)) {
    let scratch = with_store(dump);
    let entries = number(&scratch.connect(), "SELECT count(*) FROM history");
    let mut sidecar = scratch.without_project();
    let then: Value = serde_json::from_str(replies).unwrap();
    for (tool, reply) in then.as_object().unwrap() {
        let mut now = sidecar.call(tool, json!({ "workflow_id": "Shop" }));
        now.as_object_mut().unwrap().shift_remove("project");
        now.get_mut("tasks").into_iter().for_each(|tasks| *tasks = by_id(tasks.take()));
        assert_eq!(&now, reply, "{tool}");
    }
    assert_eq!(number(&scratch.connect(), "SELECT count(*) FROM history"), entries);

    let mut backups = std::fs::read_dir(scratch.folder(".workflow-manager/backups")).unwrap();
    let backup = backups.find_map(|file| {
        Some(file.ok()?.path()).filter(|path| path.to_string_lossy().contains("before-format"))
    });
    let backup = rusqlite::Connection::open(backup.unwrap()).unwrap();
    assert_eq!(number(&backup, "PRAGMA user_version"), format);
    assert_eq!(number(&backup, "SELECT count(*) FROM history"), entries);
}

/// Whether `now` says all that `then` did. Later releases may add fields.
fn says_all(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().all(|(field, then)| says_all(&now[field], then))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| says_all(now, then))
        }
        _ => now == then,
    }
}

/// Opens the file as its release wrote it, and compares with what that release printed from it.
fn opened_whole(store: &[u8], reads: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.folder(".workflow-manager");
    std::fs::write(scratch.store(), store).unwrap();
    let shell = scratch.shell_in(".");
    for mut read in serde_json::from_str::<Vec<Value>>(reads).unwrap() {
        let mut then = read["printed"].take();
        then.as_object_mut().unwrap().shift_remove("version");
        let words = read["command"].as_array().unwrap().iter().filter_map(Value::as_str);
        let mut now = shell.json(&words.collect::<Vec<_>>());
        now.get_mut("tasks").into_iter().for_each(|tasks| *tasks = by_id(tasks.take()));
        assert!(says_all(&now, &then), "{}: {now:#}", read["command"]);
    }
    assert_eq!(shell.json(&["check"])["health"], "sound");
    scratch
}

/// It has a task that was checked, and one that was sent back with a comment on a line.
#[test]
fn a_store_of_format_9_opens_whole_with_its_evidence() {
    let scratch =
        opened_whole(include_bytes!("stores/format-9.db"), include_str!("stores/format-9.json"));
    let claim = scratch.without_project().call("claim_task", json!({ "workflow_id": "Shop" }));
    assert_eq!(
        claim["comments"],
        json!([{ "path": "tax.js", "line": 1, "quote": "rate = 0.2", "text": "Read it from the settings." }])
    );
}

/// The two hold the same.
#[test]
fn a_store_of_format_7_or_8_opens_whole_with_what_its_agent_has_yet_to_hear() {
    for store in [&include_bytes!("stores/format-7.db")[..], include_bytes!("stores/format-8.db")] {
        let scratch = opened_whole(store, include_str!("stores/format-7.json"));
        let claim = scratch.without_project().call("claim_task", json!({ "agent": "ape-1" }));
        assert_eq!(claim["task"]["name"], "Currency");
        assert_mentions(claim, &["Keep to UTC", "Euros"]);
    }
}

#[test]
fn a_store_of_format_6_opens_whole_and_can_be_worked() {
    let scratch =
        opened_whole(include_bytes!("stores/format-6.db"), include_str!("stores/format-6.json"));
    let shell = scratch.shell_in(".");
    assert_eq!(shell.json(&["sync", "--status"])["workflows"][0]["pending"], 1);

    let mut sidecar = scratch.without_project();
    let added = sidecar.call("add_task", json!({ "workflow_id": "Shop", "task": "New" }));
    assert_eq!(added["task_id"], "task-9");
    shell.run(&["undo", "--workflow", "Shop"]);
    shell.run(&["approve", "Shop", "结账页面"]);
    let claim = sidecar.call("claim_task", json!({ "workflow_id": "Shop" }));
    assert_eq!(claim["task"]["name"], "Totals");
    assert_mentions(claim, &["Amounts are whole cents."]);
}

#[test]
fn sidecars_that_meet_a_format_1_store_together_upgrade_it_and_work_it() {
    let scratch = with_store(EARLIER[0].1);
    let mut sidecars: Vec<_> = (0..4).map(|_| scratch.without_project()).collect();
    for sidecar in &mut sidecars {
        sidecar.begin_call("claim_task", json!({ "workflow_id": "Shop" }));
    }
    let claims: Value = sidecars.iter_mut().map(|sidecar| sidecar.reply()).collect();
    assert_eq!(pluck(&claims, "status"), json!(vec!["success"; 4]));
    let mut names: Vec<_> =
        claims.as_array().unwrap().iter().filter_map(|c| c["task"]["name"].as_str()).collect();
    names.sort();
    assert_eq!(names, ["Read", "Write"]);

    // A task that was set in progress before there were claims has no holder, and never lapses.
    let spike = json!({ "workflow_id": "Shop", "task_id": "Spike" });
    assert!(sidecars[0].refused("claim_task", spike, "conflict").contains("takeover"));
    let taken = json!({ "workflow_id": "Shop", "task_id": "Spike", "takeover": true });
    assert_eq!(sidecars[0].call("claim_task", taken)["task"]["name"], "Spike");
    let added = sidecars[0].call("add_task", json!({ "workflow_id": "Shop", "task": "New" }));
    assert_eq!(added["task_id"], "task-10");
}

#[test]
fn what_format_6_took_for_the_users_word_is_shown_as_an_agents() {
    let scratch = with_store(include_str!("stores/format-6-questions.sql"));
    let mut sidecar = scratch.without_project();
    let current = sidecar.call("get_current_task", json!({}));
    assert_eq!(pluck(&current["other_workflows"], "feature_name"), json!(["Backlog"]));
    let answer = json!({ "question": "May I drop the table?", "answer": "Meanwhile I wrote the script.", "relayed_by": "db" });
    assert_eq!(current["answers"], json!([answer]));
    assert_eq!(pluck(&current["in_flight"], "question"), json!(["Which port?", null]));

    let answer = |task| json!({ "workflow_id": "Shop", "task_id": task, "answer": "Go on." });
    assert_eq!(sidecar.call("update_progress", answer("Ask"))["task_status"], "pending");
    sidecar.refused("update_progress", answer("Held"), "conflict");
    let printed = scratch.shell_in(".").json(&["answer", "Shop", "Held", "Go"]);
    assert_eq!(printed["task_status"], "pending");
}

#[test]
fn an_export_of_version_1_is_imported_whole() {
    let reads: Value = serde_json::from_str(include_str!("stores/format-6.json")).unwrap();
    let (scratch, then) = (Scratch::new(), &reads[0]["printed"]);
    assert_eq!(then["version"], 1);
    let shell = scratch.shell_in(".");
    shell.run(&["import", scratch.write("old/plans.json", &then.to_string()).to_str().unwrap()]);
    let now = shell.json(&["export", "--all"]);
    assert!(says_all(&now["workflows"], &then["workflows"]), "{now:#}");
}
