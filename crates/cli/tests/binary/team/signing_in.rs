//! Servers that a client starts with almost no environment, behind a stand-in for ssh.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::{Host, Person, eventually, printed, team, write_script};
use crate::support::{BINARY, Sidecar, assert_mentions};

/// Her remote lets in only an ssh for which the shell's `condition` holds.
fn behind_ssh(host: &Host, person: &Person, condition: &str) {
    let ssh = format!(
        r#"{condition} || {{ echo >> ~/turned-away; echo "Permission denied (publickey)." >&2; exit 255; }}
        for command; do :; done; exec sh -c "$command""#
    );
    write_script(&person.scratch.home.join("bin/ssh"), &ssh);
    let address = format!("ssh://example.invalid{}", host.remote.display());
    person.git(&["remote", "set-url", "origin", &address]);
}

const HAS_AGENT: &str = r#"[ -e "$SSH_AUTH_SOCK" ]"#;

/// A file stands in for the agent's socket.
fn log_in(person: &Person, session: &str) -> PathBuf {
    person.scratch.write(&format!("{session}/agent"), "")
}

fn with(
    person: &Person,
    name: &str,
    value: impl AsRef<std::ffi::OsStr>,
    words: &[&str],
) -> Command {
    let mut command = person.program(BINARY, words);
    command.env(name, value);
    command
}

fn remote_in_doctor(mut doctor: Command) -> (Value, bool) {
    let output = doctor.args(["doctor", "--json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    (report["remotes"][0]["trouble"]["kind"].clone(), output.status.success())
}

#[test]
fn a_server_signs_in_as_the_last_sync_did_and_doctor_says_when_it_cannot() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["One", "Two", "Three", "Four"]));
    behind_ssh(&host, &ann, HAS_AGENT);
    let (mut sidecar, mut teammate) = (ann.sidecar(), bo.sidecar());
    for (session, [hers, his]) in [("monday", ["One", "Two"]), ("tuesday", ["Three", "Four"])] {
        let agent = log_in(&ann, session);
        let doctor = || remote_in_doctor(with(&ann, "SSH_AUTH_SOCK", &agent, &[]));
        assert_eq!(doctor(), (json!("sign_in"), false));
        printed(with(&ann, "SSH_AUTH_SOCK", &agent, &["sync"]).output().unwrap());
        let refs = host.git(&["for-each-ref"]);
        assert_eq!((doctor(), host.git(&["for-each-ref"])), ((Value::Null, true), refs));

        let claim = sidecar.call("claim_task", json!({ "agent": session }));
        assert_eq!(json!([claim["task"]["name"], claim["warnings"]]), json!([hers, null]));
        assert_eq!(teammate.call("claim_task", json!({ "agent": session }))["task"]["name"], his);
        fs::remove_file(agent).unwrap();
    }
}

#[test]
fn codex_is_told_to_pass_the_agent_on_and_doctor_tries_with_that() {
    let (host, [ann]) = team(["Ann"], json!(["One"]));
    behind_ssh(&host, &ann, HAS_AGENT);
    let agent = log_in(&ann, "monday");
    let doctor = || remote_in_doctor(with(&ann, "SSH_AUTH_SOCK", &agent, &[])).0;
    ann.run(&["install", "codex"]);
    assert_eq!(doctor(), Value::Null);
    ann.run(&["install", "cursor"]);
    assert_eq!(doctor(), "sign_in");
}

#[test]
fn a_proxy_that_is_out_of_date_is_dropped_and_no_password_is_kept() {
    let (host, [ann]) = team(["Ann"], json!(["One"]));
    let kept = || -> String {
        let files = fs::read_dir(ann.scratch.home.join(".workflow-manager/sign-in")).unwrap();
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
    };
    behind_ssh(&host, &ann, r#"[ "$https_proxy" = "$(cat ~/proxy)" ]"#);
    for proxy in ["http://ann:s3cret@office.invalid", "http://office.invalid"] {
        fs::write(ann.scratch.home.join("proxy"), proxy).unwrap();
        printed(
            with(&ann, "https_proxy", proxy, &["sync"]).env("GH_TOKEN", "s3cret").output().unwrap(),
        );
        assert!(!kept().contains("s3cret"));
    }
    ann.sync();
    assert_mentions(kept(), &["office.invalid"]);
    fs::write(ann.scratch.home.join("proxy"), "").unwrap();
    ann.sync();
    assert!(!kept().contains("office.invalid"));
}

#[test]
fn a_process_that_cannot_sign_in_stops_no_other_and_has_its_claim_carried() {
    let (host, [ann]) = team(["Ann"], json!(["One"]));
    // So that a process which waits after a failure waits for good.
    ann.run(&["config", "sync_seconds", "86400"]);
    behind_ssh(&host, &ann, r#"[ -n "$TOKEN" ]"#);
    let mut bare = ann.sidecar();
    bare.call("add_task", json!({ "task": "Two" }));
    eventually("its failure", || ann.status()["trouble"]["kind"] == "sign_in");

    let mut able = Sidecar::start(&mut with(&ann, "TOKEN", "1", &[]));
    able.tasks();
    eventually("the other's push", || ann.status()["state"] == "synced");
    let claim = bare.call("claim_task", json!({ "agent": "bare" }));
    assert_eq!(claim["warnings"], Value::Null);
    assert_eq!(host.entries().pop().unwrap()["by"]["label"], "bare");
    assert_eq!(ann.status()["trouble"], Value::Null);

    able.close();
    let claim = bare.call("claim_task", json!({ "agent": "second" }));
    assert_mentions(&claim["warnings"], &["has not heard of this claim", "sign in"]);
}
