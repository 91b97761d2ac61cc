//! Both eras of the protocol, and what happens to messages that fit neither.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, body};

pub fn modern(mut params: Value, version: &str) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": { "name": "modern", "version": "1" },
    });
    params
}

#[test]
fn initialize_echoes_each_version_that_it_knows() {
    let scratch = Scratch::new();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let server = Sidecar::spawn(&mut scratch.command()).initialize(version, json!({}));
        assert_eq!(server["protocolVersion"], json!(version));
        assert_eq!(server["serverInfo"]["name"], json!("workflow-manager"));
    }
}

#[test]
fn the_newest_protocol_needs_no_handshake() {
    let scratch = Scratch::new();
    let mut sidecar = Sidecar::spawn(&mut scratch.command());
    assert_eq!(
        sidecar.request("tools/list", modern(json!({}), "2099-01-01"))["error"]["code"],
        -32022
    );
    let mut ask = |method, params| sidecar.request(method, modern(params, "2026-07-28"));
    let parts = ["2026-07-28", "workflow_create"];
    assert_mentions(&ask("server/discover", json!({}))["result"], &parts);
    for method in ["tools/list", "prompts/list"] {
        let list = &ask(method, json!({}))["result"];
        assert!(
            list["resultType"] == "complete"
                && list["ttlMs"].is_number()
                && list["cacheScope"].is_string(),
            "{method}"
        );
    }
    for (arguments, status) in
        [(json!({ "feature_name": "X" }), "success"), (json!({}), "error"), (json!(7), "error")]
    {
        let reply = ask("tools/call", json!({ "name": "workflow_create", "arguments": arguments }));
        assert_eq!(body(&reply)["status"], json!(status));
        assert_eq!(reply["result"]["resultType"], json!("complete"));
    }
}

#[test]
fn a_client_may_discover_and_then_fall_back_to_initialize() {
    let scratch = Scratch::new();
    let mut sidecar = Sidecar::spawn(&mut scratch.command());
    sidecar.request("server/discover", modern(json!({}), "2026-07-28"));
    assert_eq!(sidecar.initialize("2025-06-18", json!({}))["protocolVersion"], "2025-06-18");
    assert_eq!(sidecar.workflow_names(), json!([]));
}

#[test]
fn a_probe_leaves_no_trace() {
    let scratch = Scratch::new();
    Sidecar::spawn(&mut scratch.command()).close();
    let mut sidecar = scratch.without_project();
    sidecar.request("tools/list", json!({}));
    sidecar.close();
    assert_eq!(std::fs::read_dir(&scratch.home).unwrap().count(), 0);
}

#[test]
fn a_garbled_line_is_answered_and_the_next_call_works() {
    let scratch = Scratch::new();
    let mut sidecar = Sidecar::start(scratch.command().stderr(Stdio::null()));
    for (line, code) in [("{not json", -32700), ("[]", -32600), (r#"{"id":7}"#, -32600)] {
        sidecar.send_bytes(line.as_bytes());
        assert_eq!(sidecar.receive()["error"]["code"], code, "{line}");
    }
    sidecar.send_bytes(
        "\r\n\u{feff}{\"jsonrpc\":\"2.0\",\"id\":\"p\",\"method\":\"ping\"}\r".as_bytes(),
    );
    assert_eq!(sidecar.receive()["id"], "p");

    let unknown = sidecar.request("tools/call", json!({ "name": "workflow_lsit" }));
    assert_mentions(&unknown["error"], &["-32602", "workflow_list"]);
    assert_eq!(sidecar.call("list", Value::Null), json!({ "workflows": [] }));
}

#[test]
fn a_call_sent_just_before_the_input_closes_is_still_answered() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.without_project();
    sidecar.begin_call("create", json!({ "feature_name": "Last" }));
    drop(sidecar.child.stdin.take());
    assert_eq!(body(&sidecar.receive())["status"], "success");
    sidecar.close();
}

#[test]
fn logs_go_to_standard_error_at_the_level_asked_for() {
    let scratch = Scratch::new();
    let log = |level: &str| {
        let mut sidecar =
            Sidecar::start(scratch.command().env("LOG_LEVEL", level).stderr(Stdio::piped()));
        sidecar.call("create", json!({ "feature_name": "Private words" }));
        let mut stderr = sidecar.child.stderr.take().unwrap();
        sidecar.close();
        let mut log = String::new();
        stderr.read_to_string(&mut log).unwrap();
        log
    };
    assert_eq!(log("error"), "");
    let info = log("INFO");
    assert!(info.contains("Serving") && !info.contains("Private words"), "{info}");
    assert_mentions(log("Debug"), &["workflow_create"]);
}

#[test]
fn the_planning_prompt_follows_the_granularity() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.without_project();
    let listed = sidecar.request("prompts/list", json!({}));
    assert_eq!(listed["result"]["prompts"][0]["name"], "generate_tasks");
    let mut ask = |arguments| {
        sidecar.request("prompts/get", json!({ "name": "generate_tasks", "arguments": arguments }))
    };
    for (granularity, size) in [("coarse", "3 to 6"), ("", "6 to 15"), ("细", "15 to 30")] {
        let prompt = ask(
            json!({ "feature_name": "登录", "description": "With passkeys", "granularity": granularity }),
        );
        let parts = [
            size,
            "登录",
            "With passkeys",
            "dependencies",
            "estimated_minutes",
            "one workflow_create",
        ];
        assert_mentions(&prompt["result"]["messages"][0]["content"]["text"], &parts);
    }
    assert_mentions(&ask(json!({}))["error"]["message"], &["feature_name"]);
}

#[test]
fn unreadable_params_are_told_from_an_unknown_method() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.without_project();
    for method in ["tools/call", "prompts/get", "resources/read"] {
        let error = sidecar.request(method, json!({ "name": 7, "uri": 7 }))["error"].take();
        assert_eq!(error["code"], -32602, "{method}");
    }
    assert_eq!(sidecar.request("tools/cal", json!({}))["error"]["code"], -32601);
}

#[test]
fn without_a_handshake_every_result_names_the_server() {
    let scratch = Scratch::new();
    let (mut older, mut newest) =
        (scratch.without_project(), Sidecar::spawn(&mut scratch.command()));
    for (method, params) in [
        ("tools/list", json!({})),
        ("tools/call", json!({ "name": "workflow_list" })),
        ("prompts/list", json!({})),
        ("prompts/get", json!({ "name": "resume_work" })),
        ("resources/list", json!({})),
        ("resources/templates/list", json!({})),
        ("resources/read", json!({ "uri": "workflow://templates/crud" })),
    ] {
        assert_eq!(older.request(method, params.clone())["result"].get("_meta"), None);
        let meta = newest.request(method, modern(params, "2026-07-28"))["result"]["_meta"].take();
        assert_eq!(
            meta["io.modelcontextprotocol/serverInfo"]["name"], "workflow-manager",
            "{method}"
        );
    }
}

#[test]
fn a_stray_response_a_batch_and_a_sea_of_blanks_each_leave_the_sidecar_serving() {
    let scratch = Scratch::new();
    let mut sidecar = Sidecar::spawn(scratch.command().stderr(Stdio::null()));
    sidecar.send(json!({ "jsonrpc": "2.0", "id": 9, "result": {} }));
    sidecar.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
    sidecar.initialize("2025-11-25", json!({}));
    sidecar.send(json!([{ "jsonrpc": "2.0", "id": 7, "method": "ping" }]));
    assert_eq!(sidecar.receive()["error"]["code"], -32600);
    let padded = " ".repeat(9 << 20) + r#"{"jsonrpc":"2.0","id":8,"method":"ping"}"#;
    sidecar.send_bytes(padded.as_bytes());
    assert_eq!(sidecar.receive()["id"], 8);
    assert_eq!(sidecar.request("ping", json!({}))["result"], json!({}));
}
