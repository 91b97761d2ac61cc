//! What installing and sharing leave on the disk, in the log and on the terminal.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Host, eventually, printed, team, write_script};
use crate::support::{BINARY, Sidecar, assert_mentions};

/// Everything at or below `path` that the group or others have any right to.
fn open_to_others(path: &Path) -> Vec<PathBuf> {
    let is_open = fs::metadata(path).unwrap().permissions().mode() & 0o077 != 0;
    let inside = fs::read_dir(path).into_iter().flatten();
    let inside = inside.flat_map(|entry| open_to_others(&entry.unwrap().path()));
    is_open.then(|| path.to_owned()).into_iter().chain(inside).collect()
}

#[test]
fn what_they_keep_in_a_data_folder_is_the_owners_alone_even_if_the_folder_is_not() {
    let host = Host::new();
    let ann = host.person("Ann");
    let data = ann.scratch.folder(".workflow-manager");
    fs::set_permissions(&data, fs::Permissions::from_mode(0o755)).unwrap();
    let servers = ann.scratch.write(
        "shop/.mcp.json",
        r#"{ "mcpServers": { "other": { "env": { "KEY": "secret" } } } }"#,
    );
    fs::set_permissions(servers, fs::Permissions::from_mode(0o644)).unwrap();
    let unmasked = |arguments: &[&str]| {
        ann.program("sh", &[&["-c", r#"umask 0; exec "$0" "$@""#, BINARY], arguments].concat())
    };
    for options in [&[][..], &["--data-dir", "../other"]] {
        let mut sidecar = Sidecar::start(&mut unmasked(options));
        sidecar.call("create", json!({ "feature_name": "Plan" }));
        sidecar.close();
    }
    for command in [
        &["share", "Plan", "--yes"][..],
        &["sync"],
        &["install", "claude-code", "--scope", "project"],
    ] {
        printed(unmasked(command).output().unwrap());
    }
    let own = ["sync", "sign-in", "clients", "stores", "last-call.json", "bin"];
    let open: Vec<PathBuf> = own.iter().flat_map(|name| open_to_others(&data.join(name))).collect();
    // The program is no secret, and its folder is closed.
    assert_eq!(open, [data.join("bin/workflow-manager")]);
    assert_eq!(fs::read_dir(data.join("clients")).unwrap().count(), 2, "a receipt and a backup");
}

#[test]
fn a_sync_that_works_and_one_that_fails_log_no_task_text() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["Hush one"]));
    bo.run(&["add", "Plan", "Hush two"]);
    bo.sync();
    let log = ann.scratch.home.join("log");
    let mut command = ann.program("sh", &["-c", r#"exec "$0" 2> ~/log"#, BINARY]);
    let mut sidecar = Sidecar::start(command.env("LOG_LEVEL", "info"));
    sidecar.call("claim_task", json!({}));
    assert_eq!(ann.names(), json!(["Hush one", "Hush two"]));
    write_script(&host.remote.join("hooks/update"), "git show $3:changes.jsonl | tail -1; exit 1");
    sidecar.call("add_task", json!({ "task": "Hush three" }));
    eventually("the refusal", || ann.status()["state"] == "failed");
    sidecar.close();
    let log = fs::read_to_string(log).unwrap();
    assert!(log.contains("Serving") && !log.contains("Hush"), "{log}");
}

#[test]
fn escapes_from_git_a_remote_a_teammate_or_a_server_stay_text() {
    const LOUD: &str = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}loud";
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["First"]));
    bo.git(&["config", "user.name", LOUD]);
    bo.run(&["add", "Plan", "Second"]);
    bo.sync();
    ann.git(&["remote", "add", "odd", &format!("/srv/{LOUD}")]);
    let say = format!("printf '%s\\n' '{LOUD}' >&2; exit 1");
    write_script(&host.remote.join("hooks/update"), &say);
    let server = ann.scratch.home.join("server");
    write_script(&server, &say);
    let servers = json!({ "mcpServers": { "workflow-manager": { "command": server } } });
    ann.scratch.write(".cursor/mcp.json", &servers.to_string());
    ann.run(&["add", "Plan", "Third"]);

    let commands: [&[&str]; 5] = [
        &["sync"],
        &["sync", "--status"],
        &["history"],
        &["share", "Plan", "--remote", "odd", "--dry-run"],
        &["doctor"],
    ];
    for command in commands {
        let output = ann.attempt(command);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_mentions(&said, &["loud"]);
        assert!(!said.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{command:?}: {said:?}");
    }
}
