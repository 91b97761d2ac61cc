//! Whether a client has started the server since the install.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use workflow_clients::{Client, InstallTarget, System};

use crate::support::Scratch;

fn has_started(scratch: &Scratch, target: &InstallTarget) -> bool {
    let status = target.status(&scratch.machine);
    assert_ne!(status.started_at.is_some(), status.silence.is_some());
    status.started_at.is_some()
}

#[test]
fn each_client_is_known_by_its_own_name_and_no_other_program_is() {
    let cases = [
        ("claude-ai", Some("claude-desktop")),
        ("local-agent-mode-workflow-manager", Some("claude-desktop")),
        ("claude-code", Some("claude-code")),
        ("cursor-vscode", Some("cursor")),
        ("Visual Studio Code - Insiders", Some("vscode")),
        ("codex-mcp-client", Some("codex")),
        ("gemini-cli-mcp-client", Some("gemini")),
        ("windsurf-client", Some("windsurf")),
        ("antigravity-client", Some("antigravity")),
        ("workflow-manager-check", None),
        ("mcp-inspector", None),
    ];
    for (name, id) in cases {
        assert_eq!(Client::calling_itself(name).map(|client| client.id), id, "{name}");
    }
}

#[test]
fn only_a_start_of_that_entry_by_that_client_since_its_last_change_counts() {
    let scratch = Scratch::on(System::Linux);
    let (machine, shop) = (&scratch.machine, scratch.path("shop"));
    let (user, project) = (Client::CURSOR.for_user(), Client::CURSOR.for_project(&shop).unwrap());
    let started = || [&user, &project].map(|target| has_started(&scratch, target));
    let copy = machine.installed_sidecar();
    for target in [&user, &project] {
        scratch.add(target, None).unwrap();
    }
    Client::CODEX.note_start(&copy, Some(&shop), machine).unwrap();
    Client::CURSOR.note_start(&scratch.path("bundled"), Some(&shop), machine).unwrap();
    assert_eq!(started(), [false, false]);
    Client::CURSOR.note_start(&copy, Some(&scratch.path("blog")), machine).unwrap();
    assert_eq!(started(), [true, false]);
    Client::CURSOR.note_start(&copy, Some(&shop), machine).unwrap();
    scratch.add(&user, None).unwrap();
    assert_eq!(started(), [true, true]);

    scratch.remove(&user).unwrap();
    scratch.add(&user, None).unwrap();
    assert_eq!(started(), [false, true]);
}

#[test]
fn after_a_while_there_is_the_log_and_an_entry_to_copy_that_holds_no_key() {
    let (scratch, target) = (Scratch::on(System::Windows), Client::CLAUDE_DESKTOP.for_user());
    let env = json!({ "TOKEN": "secret", "WORKFLOW_DATA_DIR": "/data" });
    let old = json!({ "mcpServers": { "workflow-manager": { "command": "go", "env": env } } });
    scratch.write(scratch.file_of(&target), old.to_string());
    scratch.write("AppData/Roaming/Claude/logs/main.log", "");
    scratch.add(&target, None).unwrap();
    let silence = || target.status(&scratch.machine).silence.unwrap();
    assert!(!silence().is_long);
    let log = scratch.path("AppData/Roaming/Claude/logs/mcp-server-workflow-manager.log");
    assert_eq!(std::path::Path::new(&silence().log), log);
    let command = scratch.machine.installed_sidecar();
    assert_eq!(
        serde_json::from_str::<Value>(&silence().entry).unwrap()["mcpServers"],
        json!({ "workflow-manager": { "command": command, "args": ["--data-dir", "/data"] } })
    );

    for receipt in fs::read_dir(scratch.path(".workflow-manager/clients")).unwrap() {
        let file = fs::File::options().write(true).open(receipt.unwrap().path()).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(121)).unwrap();
    }
    assert!(silence().is_long);
}
