//! Clients keep a sidecar's log in a file, which must not become a copy of the plan.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions};

const PRIVATE: &str = "Private words";

fn filled(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap() {
        "array" => json!([filled(&schema["items"])]),
        "object" => {
            let properties = schema["properties"].as_object().unwrap().iter();
            properties.map(|(name, property)| (name.clone(), filled(property))).collect()
        }
        _ => json!(PRIVATE),
    }
}

/// The log of sidecars that are sent the text in every place, and that meet it in what is broken.
fn log_at(level: &str) -> String {
    let scratch = Scratch::new();
    let log = scratch.write("logs/sidecar.log", "");
    let spawn = || {
        let mut command = scratch.shell_in("shop").command(&[]);
        Sidecar::spawn(
            command
                .env("LOG_LEVEL", level)
                .stderr(File::options().append(true).open(&log).unwrap()),
        )
    };
    let mut sidecar = spawn();
    sidecar.initialize("2025-11-25", json!({}));
    let task =
        json!({ "name": PRIVATE, "description": PRIVATE, "group": PRIVATE, "files": PRIVATE });
    sidecar.call("create", json!({ "feature_name": PRIVATE, "tasks": [task] }));
    sidecar.call("claim_task", json!({ "agent": PRIVATE }));
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": PRIVATE }));

    scratch.write(".workflow-manager/workflow.db.search", &PRIVATE.repeat(100));
    for tool in sidecar.tools() {
        let (all, schema) = (filled(&tool["inputSchema"]), &tool["inputSchema"]);
        let required =
            schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let least: Value = required.map(|name| (name, all[name].clone())).collect();
        for arguments in [least, all, json!({ PRIVATE: PRIVATE }), json!(PRIVATE)] {
            sidecar.request("tools/call", json!({ "name": tool["name"], "arguments": arguments }));
        }
    }
    let broken = json!({ "tasks": PRIVATE }).to_string();
    scratch.write(&format!(".workflow-manager/templates/{PRIVATE}.json"), &broken);
    for (method, params) in [
        ("resources/list", json!({})),
        ("resources/list", json!({ "cursor": PRIVATE })),
        ("resources/read", json!({ "uri": format!("workflow://templates/{PRIVATE}") })),
        ("resources/read", json!({ "uri": PRIVATE })),
        ("prompts/get", json!({ "name": "expand_task", "arguments": { "task_id": PRIVATE } })),
        ("tools/call", json!({ "name": PRIVATE })),
        ("tools/call", json!({ "name": [PRIVATE] })),
        (PRIVATE, json!({})),
    ] {
        sidecar.request(method, params);
    }
    let cancelled = json!({ "requestId": 1, "reason": PRIVATE });
    sidecar.send(
        json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": cancelled }),
    );
    for line in [
        PRIVATE.to_owned(),
        json!(PRIVATE).to_string(),
        json!({ "id": 1, "jsonrpc": PRIVATE }).to_string(),
    ] {
        sidecar.send_bytes(line.as_bytes());
        sidecar.receive();
    }

    // The error of an unreadable record quotes it.
    scratch.connect().execute("UPDATE workflows SET origin = json_quote(name)", []).unwrap();
    sidecar.request("resources/list", json!({}));
    assert_mentions(sidecar.refused("list", json!({}), "storage"), &[PRIVATE]);
    sidecar.close();

    let mut unasked = spawn();
    unasked.send(json!({ "jsonrpc": "2.0", "id": 1, "result": { "text": PRIVATE } }));
    drop(unasked.child.stdin.take());
    unasked.child.wait().unwrap();
    fs::read_to_string(log).unwrap()
}

#[test]
fn only_the_debug_level_holds_the_users_text() {
    let info = log_at("info");
    assert_mentions(&info, &["Serving", "A template in", "No report is listed"]);
    assert!(!info.contains("Private"), "{info}");
    assert_mentions(log_at("debug"), &[PRIVATE]);
}
