//! `install`, `uninstall` and `doctor`, across the clients.

use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use workflow_clients::Client;

use crate::launch::uri_of;
use crate::protocol::modern;
use crate::shell::printed;
use crate::support::{BINARY, Scratch, Sidecar, assert_mentions, number, pluck, tokens};

/// The exit code must agree with the report.
fn doctor(scratch: &Scratch) -> Value {
    let output = scratch.command().args(["doctor", "--json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(i32::from(report["faults"] != 0)));
    report
}

/// Returns the installed copy.
fn install(scratch: &Scratch, client: &str) -> PathBuf {
    serde_json::from_value(scratch.json(&["install", client])["sidecar"].take()).unwrap()
}

/// Linux runs no file that a fork of this process still has open, so there another process makes it.
fn write_program(file: &Path, bytes: &[u8]) {
    let source = if cfg!(unix) { file.with_extension("source") } else { file.to_owned() };
    fs::write(&source, bytes).unwrap();
    if cfg!(unix) {
        assert!(Command::new("install").args([&source, file]).status().unwrap().success());
    }
}

fn cursor_with(scratch: &Scratch, entry: Value) -> Value {
    let servers = json!({ "mcpServers": { "workflow-manager": entry } });
    fs::write(scratch.home.join(".cursor/mcp.json"), servers.to_string()).unwrap();
    doctor(scratch)["clients"][2].take()
}

#[test]
fn every_client_is_installed_tried_and_removed() {
    let scratch = Scratch::new();
    assert_eq!(pluck(&doctor(&scratch)["clients"], "health"), json!(vec!["not_found"; 8]));
    assert!(!scratch.store().exists());
    for client in Client::ALL {
        let shown = scratch.run(&["install", client.id, "--tools", "lean"]);
        assert_mentions(shown, &["Registered in", "lean"]);
    }
    let report = doctor(&scratch);
    assert_eq!(pluck(&report["clients"], "health"), json!(vec!["waiting"; 8]));
    let greeting = &report["clients"][4]["greeting"];
    let listed = json!(crate::lean::start(&scratch).tools());
    let share = greeting["tool_tokens"].as_f64().unwrap() / tokens(&listed.to_string()) as f64;
    assert!(greeting["tool_count"] == 11 && (0.9..1.1).contains(&share), "{greeting}: {share}");
    assert_mentions(scratch.run(&["doctor"]), &["waiting        Codex: version", "No faults."]);
    for (client, diagnosis) in Client::ALL.iter().zip(report["clients"].as_array().unwrap()) {
        assert_eq!(diagnosis["is_found"], false, "{}", client.id);
    }
    assert_mentions(scratch.run(&["doctor"]), &["the client was not found on this machine"]);

    for client in Client::ALL {
        assert_mentions(scratch.run(&["uninstall", client.id, "--dry-run"]), &["Would remove"]);
        assert_mentions(scratch.run(&["uninstall", client.id]), &["Removed from"]);
        assert_mentions(scratch.run(&["uninstall", client.id]), &["Nothing to remove"]);
    }
    assert_eq!(pluck(&doctor(&scratch)["clients"], "health"), json!(vec!["not_found"; 8]));
}

#[test]
fn a_client_is_working_once_it_has_started_the_server_itself_in_either_era() {
    let scratch = Scratch::new();
    let program = install(&scratch, "claude-desktop");
    install(&scratch, "claude-code");
    let health = || pluck(&doctor(&scratch)["clients"], "health").as_array().unwrap()[..2].to_vec();
    Sidecar::start(&mut scratch.program(&program)).close();
    assert_eq!(health(), ["waiting", "waiting"]);

    let mut sidecar = Sidecar::spawn(&mut scratch.program(&program));
    sidecar.initialize_as("claude-ai", "2025-11-25", json!({}));
    sidecar.close();
    assert_eq!(health(), ["working", "waiting"]);

    let (mut sidecar, mut asked) =
        (Sidecar::spawn(&mut scratch.program(&program)), modern(json!({}), "2026-07-28"));
    asked["_meta"]["io.modelcontextprotocol/clientInfo"]["name"] = "claude-code".into();
    sidecar.request("tools/list", asked);
    sidecar.close();
    assert_eq!(health(), ["working", "working"]);
}

#[test]
fn a_projects_entry_is_working_once_the_clients_roots_name_the_project() {
    let scratch = Scratch::new();
    let (shop, program) = (scratch.folder("shop"), install(&scratch, "vscode"));
    scratch.shell_in("shop").run(&["install", "vscode", "--scope", "project"]);
    let mut sidecar = Sidecar::spawn(&mut scratch.program(&program));
    sidecar.initialize_as("Visual Studio Code", "2025-11-25", json!({ "roots": {} }));
    sidecar.answer_roots(&[uri_of(&shop)]);
    sidecar.request("tools/list", json!({}));
    sidecar.close();
    let own = doctor(&scratch)["clients"][4].take();
    let expected = json!([shop, "working", true]);
    assert_eq!(json!([own["project"], own["health"], own["is_found"]]), expected);
}

#[test]
fn the_installed_copy_is_upgraded_twice_under_servers_that_go_on() {
    let scratch = Scratch::new();
    let (program, mut servers) = (install(&scratch, "cursor"), Vec::new());
    for release in ["second", "third"] {
        servers.push(Sidecar::start(&mut scratch.program(&program)));
        let upgrade = scratch.folder(release).join(program.file_name().unwrap());
        let bytes = [fs::read(BINARY).unwrap(), release.into()].concat();
        write_program(&upgrade, &bytes);
        printed(scratch.program(&upgrade).args(["install", "cursor"]).output().unwrap());
        assert!(fs::read(&program).unwrap() == bytes);
    }
    servers.push(Sidecar::start(&mut scratch.program(&program)));
    for (number, mut server) in servers.into_iter().enumerate() {
        server.call("create", json!({ "feature_name": format!("Plan {number}") }));
        assert_eq!(server.workflow_names().as_array().unwrap().len(), number + 1);
        server.close();
    }
    install(&scratch, "cursor");
    assert_eq!(fs::read_dir(program.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_hook_that_is_started_without_its_arguments_briefs_from_its_own_store() {
    let scratch = Scratch::new();
    let (shop, store) = (scratch.folder("shop"), scratch.folder("data"));
    let with_store = ["--data-dir", store.to_str().unwrap()];
    scratch.run(&[&["install", "claude-code", "--hook"], &with_store[..]].concat());
    let said = |line_end: &str| {
        let input =
            json!({ "session_id": "1", "hook_event_name": "SessionStart", "source": "startup" });
        scratch.shell_in("shop").pipe(format!("{input}{line_end}"), &[])
    };
    assert_eq!(said("\n"), "");
    Sidecar::start(scratch.command().args(with_store).current_dir(&shop))
        .call("create", json!({ "feature_name": "Cart", "tasks": ["Totals"] }));
    for line_end in ["\n", ""] {
        let reply: Value = serde_json::from_str(&said(line_end)).unwrap();
        assert_eq!(reply["hookSpecificOutput"]["hookEventName"], "SessionStart");
        assert_mentions(&reply["hookSpecificOutput"]["additionalContext"], &["Cart", "Totals"]);
    }
}

#[test]
fn a_project_gets_its_own_entry_and_a_hook_that_briefs() {
    let scratch = Scratch::new();
    let install = ["install", "claude-code", "--scope", "project", "--hook"];
    let refused = scratch.command().args(install).output().unwrap();
    assert_mentions(String::from_utf8_lossy(&refused.stderr), &["not a project", "--project"]);

    let shop = scratch.folder("shop");
    scratch.run(&[&install[..], &["--project", shop.to_str().unwrap()]].concat());
    let own = doctor(&scratch)["clients"][2].take();
    assert_eq!(
        (&own["project"], &own["health"], &own["has_hook"]),
        (&json!(shop), &json!("waiting"), &json!(true))
    );

    scratch
        .in_project("shop")
        .call("create", json!({ "feature_name": "Cart", "tasks": ["Totals"] }));
    let settings: Value =
        serde_json::from_slice(&fs::read(shop.join(".claude/settings.local.json")).unwrap())
            .unwrap();
    let hook = &settings["hooks"]["SessionStart"][0]["hooks"][0];
    let mut brief = scratch.program(hook["command"].as_str().unwrap());
    brief.args(hook["args"].as_array().unwrap().iter().map(|argument| argument.as_str().unwrap()));
    let said = brief.env("CLAUDE_PROJECT_DIR", &shop).output().unwrap().stdout;
    assert_mentions(String::from_utf8_lossy(&said), &["Cart", "Totals"]);
}

#[test]
fn doctor_gives_the_cause_and_the_fix_of_each_fault() {
    let scratch = Scratch::new();
    let command = &install(&scratch, "cursor");
    let below_a_file = scratch.write("shop/plain", "").join("data");
    let cases = [
        (json!({ "command": "/gone/workflow-manager" }), "which is not there"),
        (json!({ "command": command, "disabled": true }), "switched off"),
        (json!({ "command": command, "args": ["--verbose"] }), "--verbose"),
        (json!({ "command": command, "args": ["--version"] }), "it said"),
        (json!({ "command": command, "args": ["--project", "/no/such"] }), "is not a folder"),
        (
            json!({ "command": command, "env": { "WORKFLOW_DATA_DIR": below_a_file } }),
            "Cannot write",
        ),
    ];
    for (entry, cause) in cases {
        let cursor = cursor_with(&scratch, entry);
        assert_eq!(cursor["health"], "broken");
        assert_mentions(&cursor["problem"], &[cause]);
        assert_mentions(&cursor["fix"], &["workflow-manager install cursor"]);
    }
    let per_project =
        json!({ "command": command, "args": ["-data-dir", "${workspaceFolder}/.workflow"] });
    assert_eq!(cursor_with(&scratch, per_project)["health"], "waiting");
}

#[test]
fn doctor_does_not_lend_an_entry_its_own_environment() {
    let scratch = Scratch::new();
    scratch.run(&["install", "cursor"]);
    let elsewhere = scratch.folder("elsewhere");
    printed(scratch.command().arg("doctor").env("WORKFLOW_DATA_DIR", &elsewhere).output().unwrap());
    assert_eq!(fs::read_dir(elsewhere).unwrap().count(), 0);
}

#[test]
fn doctor_finds_damage_that_a_handshake_passes_by() {
    let scratch = Scratch::new();
    scratch.run(&["install", "cursor"]);
    let mut sidecar = scratch.without_project();
    sidecar.call("create", json!({ "feature_name": "Cart", "tasks": ["Totals"] }));
    sidecar.close();
    assert_eq!(doctor(&scratch)["stores"][0]["health"], "sound");

    let store = scratch.connect();
    let sql = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'history'";
    let offset = number(&store, sql);
    store.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    drop(store);
    let mut file = fs::OpenOptions::new().write(true).open(scratch.store()).unwrap();
    file.seek(SeekFrom::Start(offset.into())).unwrap();
    file.write_all(&[0xFF; 64]).unwrap();
    assert_mentions(&doctor(&scratch)["stores"][0]["problem"], &["damaged", "Restore a backup"]);
}

#[cfg(unix)]
#[test]
fn doctor_runs_nothing_that_came_with_a_project() {
    let scratch = Scratch::new();
    let (shop, mark) = (scratch.folder("shop"), scratch.home.join("ran"));
    let entry = json!({ "command": "/bin/sh", "args": ["-c", format!(": > {}", mark.display())] });
    scratch.write(
        "shop/.mcp.json",
        &json!({ "mcpServers": { "workflow-manager": entry } }).to_string(),
    );
    let said = scratch.command().arg("doctor").current_dir(shop).output().unwrap().stdout;
    assert_mentions(String::from_utf8_lossy(&said), &["was not tried", "--scope project"]);
    assert!(!mark.exists());
}

#[test]
fn doctor_puts_no_empty_store_in_the_place_of_a_lost_one() {
    let scratch = Scratch::new();
    let drive = scratch.folder("drive");
    scratch.run(&["install", "cursor", "--data-dir", drive.to_str().unwrap()]);
    assert_eq!(doctor(&scratch)["faults"], 0);
    fs::remove_dir_all(&drive).unwrap();
    assert_mentions(&doctor(&scratch)["clients"][2]["fix"], &["Reconnect its drive"]);
    assert!(!drive.exists());

    scratch.run(&["uninstall", "cursor"]);
    assert_mentions(scratch.run(&["doctor"]), &["missing  ", "No faults."]);
}
