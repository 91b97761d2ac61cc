//! No text steers a terminal, whichever command prints it and wherever it came from.
//! Windows allows no such file names.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::json;

use crate::shell::commands_in_help;
use crate::support::{BINARY, Scratch, Sidecar, assert_mentions};

/// A title (OSC), a colour (CSI in both forms), overwriting, and marks that reorder or break text.
const ODD: &str =
    "odd\u{1b}]0;t\u{7}\u{1b}[31m\u{9b}0m\u{9d}\r\u{8}\u{7f}\u{202e}\u{2066}\u{200f}\u{2028}x";

struct Terminal {
    scratch: Scratch,
    commands_run: BTreeSet<String>,
}

impl Terminal {
    /// In a project whose folder is odd too.
    fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.scratch.program(program);
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.current_dir(self.scratch.folder(ODD)).args(arguments);
        command
    }

    /// All that a command prints, which must be safe. `ODD` in a word of `line` is the text.
    #[track_caller]
    fn attempt(&mut self, line: &str) -> (bool, String) {
        let words: Vec<String> =
            line.split_whitespace().map(|word| word.replace("ODD", ODD)).collect();
        let output = self.program(BINARY, &[]).args(&words).output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_safe(&shown);
        if output.status.success() {
            self.commands_run.insert(words[0].clone());
        }
        (output.status.success(), shown)
    }

    #[track_caller]
    fn run(&mut self, line: &str) -> String {
        let (has_succeeded, shown) = self.attempt(line);
        assert!(has_succeeded, "{line}: {shown}");
        shown
    }
}

#[track_caller]
fn assert_safe(shown: &str) {
    let steers = |c: char| c != '\n' && (c.is_control() || (!c.is_ascii() && ODD.contains(c)));
    assert!(!shown.contains(steers), "{shown:?}");
}

fn terminal_with_odd_plan() -> Terminal {
    let terminal = Terminal { scratch: Scratch::new(), commands_run: BTreeSet::new() };
    let remote = format!("../{ODD}.git");
    for git in [
        &["init", "--quiet"][..],
        &["init", "--quiet", "--bare", &remote],
        &["remote", "add", "origin", &remote],
        &["config", "user.name", ODD],
        &["config", "user.email", "odd@example.com"],
    ] {
        assert!(terminal.program("git", git).output().unwrap().status.success());
    }
    let tags = json!({ format!("tag{ODD}"): { "tasks": [{ "id": 1, "title": ODD, "status": ODD, "dependencies": [ODD] }] } });
    terminal.scratch.write(&format!("{ODD}/{ODD}.json"), &tags.to_string());

    let mut sidecar = Sidecar::spawn(&mut terminal.program(BINARY, &[]));
    sidecar.initialize_as(ODD, "2025-11-25", json!({}));
    let task = json!({ "name": ODD, "description": ODD, "group": ODD, "type": ODD, "acceptance": ODD, "files": ODD });
    sidecar
        .call("create", json!({ "feature_name": ODD, "description": ODD, "tasks": vec![task; 5] }));
    for (task, status) in [(1, "blocked"), (2, "review"), (3, "review")] {
        sidecar.call("claim_task", json!({ "task_id": task, "agent": ODD }));
        terminal.scratch.write(&format!("{ODD}/{task}{ODD}.txt"), ODD);
        sidecar.call("update_progress", json!({ "task_id": task, "status": status, "note": ODD }));
    }
    sidecar.call("add_file_summary", json!({ "file_path": ODD, "description": ODD }));
    sidecar.call("add_db_schema", json!({ "table_name": ODD, "schema": { "columns": [ODD] } }));
    sidecar.call("add_code_standard", json!({ "name": ODD, "content": ODD }));
    sidecar.close();
    terminal
}

/// These print the text.
const ECHOING: &str = "
    list --all-projects
    show
    show ODD 1
    next
    brief
    graph
    graph --format mermaid
    graph --format dot
    search odd
    history
    done ODD 4 --notes ODD --decision ODD --created ODD
    show ODD 4
    show ODD 2
    verify --add ODD true
    verify --list
    verify
    undo
    redo
    create newODD --template bugfix --var ODD=ODD
    archive newODD
    unarchive newODD
    archive newODD
    purge newODD --yes
    link ODD
    import ODD.json --dry-run
    import ODD.json
    export ODD --output ODD.md
    backup --output ODD.db
    restore ODD.db
    check --data-dir ODD
    install cursor --data-dir ../ODD
    doctor --data-dir ODD
    uninstall cursor
    share ODD --yes
    sync --data-dir ../otherODD
    assign ODD 5 ODD --data-dir ../otherODD
    sync --data-dir ../otherODD
    assign ODD 5 againODD
    sync
    conflicts";

const SILENT: &str = "
    answer ODD 1 ODD
    approve ODD 2
    diff ODD 2 --unattributed
    reopen ODD 2 ODD
    send-back ODD 3 ODD
    add ODD ODD --key ODD
    config lease_minutes 5
    completions fish
    demo";

/// The agent prints its prompt, and writes it to a file.
const RUNNING: &str = "
    create ranODD ODD
    run ranODD --yes --command tee${IFS}'ranODD'
    run ranODD --status
    run ranODD --transcript 1
    merge ranODD";

/// Their errors repeat it.
const FAILING: &str = "
    ODD
    list --status ODD
    list --ODD
    list --project ODD
    list --data-dir ${ODD}
    show ODDs
    show ODD ODDs
    add ODD A --estimate ODD
    add ODD A --after ODDs
    create A --template ODD
    import ODDs
    export ODD --output ODD/ODD.json
    restore ODDs
    config ODD
    diff ODD ODDs
    verify --remove ODDs
    share ODD --remote ODDs
    settle ODD keep";

#[test]
fn every_command_keeps_escapes_as_text() {
    for form in ["", "--json"] {
        let mut terminal = terminal_with_odd_plan();
        let lines =
            |script: &'static str| script.trim().lines().map(|line| format!("{line} {form}"));
        for line in lines(ECHOING) {
            let shown = terminal.run(&line);
            assert!(shown.contains("odd") || !form.is_empty(), "{line}: {shown}");
        }
        lines(SILENT).for_each(|line| drop(terminal.run(&line)));
        let listed: serde_json::Value =
            serde_json::from_str(&terminal.run("show ODD --json")).unwrap();
        assert_eq!(listed["feature_name"], ODD, "JSON gives it back whole");
        let conflict = terminal.run("conflicts")[..8].to_owned();
        terminal.run(&format!("settle {conflict} take {form}"));
        terminal.run(&format!("unshare ODD {form}"));
        for line in lines(FAILING) {
            let (has_succeeded, shown) = terminal.attempt(&line);
            assert!(!has_succeeded && shown.contains("odd"), "{line}: {shown}");
        }
        for git in
            [&["checkout", "-qb", "odd\u{202e}"][..], &["commit", "--allow-empty", "-qmStart"]]
        {
            assert!(terminal.program("git", git).status().unwrap().success());
        }
        for line in lines(RUNNING) {
            assert_mentions(terminal.run(&line), &["odd"]);
        }

        assert_eq!(terminal.commands_run, BTreeSet::from_iter(commands_in_help(&terminal.scratch)));
    }
}

#[test]
fn so_does_the_log() {
    let terminal = terminal_with_odd_plan();
    for (level, echo) in
        [("info", "Serving the store"), ("debug", "Serving the store"), (ODD, "LOG_LEVEL")]
    {
        let mut sidecar = terminal.program(BINARY, &["--data-dir", ODD]);
        let log =
            String::from_utf8(sidecar.env("LOG_LEVEL", level).output().unwrap().stderr).unwrap();
        assert_mentions(&log, &[echo, "odd"]);
        assert_safe(&log);
    }
}
