//! The subcommands.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};
use workflow_base::Home;
use workflow_clients::{Client, Machine};

use crate::shell::{commands_in_help, printed};
use crate::support::{BINARY, Scratch, Sidecar, assert_mentions};

const INSTALL: [&str; 2] = ["install", "claude-desktop"];

fn config_file(scratch: &Scratch, text: &str) -> PathBuf {
    let home = Home::new(&scratch.home);
    let machine = Machine::new(Machine::current(home.clone()).system, home, |_| None);
    let file = Client::CLAUDE_DESKTOP.config_files(&machine).remove(0);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, text).unwrap();
    file
}

fn entry_in(file: &PathBuf) -> Value {
    serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap()["mcpServers"]["workflow-manager"].take()
}

/// Any program that stays alive will do, at a path that marks Claude Desktop on each system.
fn start_claude_desktop(scratch: &Scratch) -> Sidecar {
    let path = match std::env::consts::OS {
        "windows" => "AnthropicClaude/claude.exe",
        "macos" => "Claude.app/Contents/MacOS/Claude",
        _ => "lib/claude-desktop",
    };
    let program = scratch.write(path, "");
    fs::remove_file(&program).unwrap();
    if fs::hard_link(BINARY, &program).is_err() {
        // A copy made by this process could be held open by another test's fork.
        printed(std::process::Command::new("cp").arg(BINARY).arg(&program).output().unwrap());
    }
    Sidecar::start(&mut scratch.program(program))
}

#[test]
fn install_writes_an_entry_that_serves_the_go_servers_folder() {
    let scratch = Scratch::new();
    let data = scratch.folder("shop").join(".workflow");
    let old = json!({ "command": "/old/workflow-manager", "args": ["-data-dir", data], "env": { "KEY": "secret" } });
    let file =
        config_file(&scratch, &json!({ "mcpServers": { "workflow-manager": old } }).to_string());

    let shown = scratch.run(&["install", "claude-desktop", "--json"]);
    assert_eq!(serde_json::from_str::<Value>(&shown).unwrap()["files"][0]["changed"], true);
    assert!(!shown.contains("secret"));
    let entry = entry_in(&file);
    assert_eq!((&entry["args"], &entry["env"]), (&old["args"], &old["env"]));

    let mut command = scratch.program(entry["command"].as_str().unwrap());
    assert!(
        PathBuf::from(command.get_program())
            .starts_with(scratch.home.join(".workflow-manager/bin"))
    );
    let mut running = Sidecar::start(command.arg("-data-dir").arg(&data));
    running.call("create", json!({ "feature_name": "X" }));
    assert!(data.join("workflow.db").exists());
    assert_mentions(scratch.run(&INSTALL), &["Already registered"]);
}

#[test]
fn install_passes_on_its_own_folder_options() {
    let scratch = Scratch::new();
    let file = config_file(
        &scratch,
        r#"{"mcpServers":{"workflow-manager":{"command":"go","args":["-data-dir=/old"]}}}"#,
    );
    printed(scratch.command().args(INSTALL).args(["-data-dir", "~/new"]).output().unwrap());
    assert_eq!(entry_in(&file)["args"], json!(["--data-dir", scratch.home.join("new")]));
}

#[test]
fn a_dry_run_and_a_refused_install_change_nothing() {
    let scratch = Scratch::new();
    let file = config_file(&scratch, "{}");
    assert_mentions(
        scratch.run(&["install", "claude-desktop", "--dry-run"]),
        &["Would register", "\"command\""],
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), "{}");

    config_file(&scratch, "{\n  \"a\": 1\n  \"b\": 2\n}");
    assert_mentions(scratch.shell_in(".").refused(&INSTALL, 1), &["line 3", "untouched"]);
    assert!(!scratch.home.join(".workflow-manager").exists());
    scratch.shell_in(".").refused(&["install", "notepad"], 2);
}

#[test]
fn install_asks_for_claude_to_be_quit_and_then_keeps_what_it_saved() {
    let scratch = Scratch::new();
    let file = config_file(&scratch, "{}");
    let claude = start_claude_desktop(&scratch);
    assert_mentions(scratch.shell_in(".").refused(&INSTALL, 1), &["is running", "Quit it"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "{}".to_owned());

    let mut install = scratch.shell_in(".").command(&INSTALL);
    let mut waiting =
        install.arg("--wait").stderr(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let request = BufReader::new(waiting.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert_mentions(request, &["Waiting"]);
    config_file(&scratch, r#"{"savedOnQuit":true}"#);
    claude.close();
    printed(waiting.wait_with_output().unwrap());
    assert!(entry_in(&file)["command"].is_string());
    assert_mentions(fs::read_to_string(&file).unwrap(), &["savedOnQuit"]);
}

#[test]
fn the_demo_is_kept_only_in_a_data_folder_that_was_named() {
    let scratch = Scratch::new();
    let parts = ["Sample: checkout  4/13", "waits for task-5", "Next: task-8"];
    assert_mentions(scratch.run(&["demo"]), &parts);
    assert_mentions(
        printed(scratch.command().arg("demo").env("LANG", "zh_CN.UTF-8").output().unwrap()),
        &["示例"],
    );
    assert_eq!(fs::read_dir(&scratch.home).unwrap().count(), 0);

    for _twice in 0..2 {
        assert_eq!(scratch.json(&["demo", "-data-dir", "~/data"])["task_count"], 13);
    }
    assert_eq!(
        Sidecar::start(scratch.command().args(["-data-dir", "~/data"])).workflow_names(),
        json!(["Sample: checkout"])
    );
}

#[test]
fn each_command_is_in_exactly_one_group_of_the_help() {
    let scratch = Scratch::new();
    let script = scratch.run(&["completions", "fish"]);
    let offered = script.lines().filter_map(|line| line.split_once(r#"needs_command" -f -a ""#));
    let names = offered.filter_map(|(_, rest)| rest.split('"').next());
    let mut all: Vec<_> = names.filter(|name| *name != "help").collect();
    let mut grouped = commands_in_help(&scratch);
    all.sort();
    grouped.sort();
    assert!(all.len() > 20, "{script}");
    assert_eq!(grouped, all);
}

#[test]
fn each_command_has_help_with_an_example() {
    let scratch = Scratch::new();
    assert_mentions(scratch.run(&["--help"]), &["Example:"]);
    for name in commands_in_help(&scratch) {
        let example = format!("Example:\n  workflow-manager {name}");
        assert_mentions(scratch.run(&[&name, "--help"]), &[&example, "--json", "--data-dir"]);
    }
}

#[test]
fn the_sample_never_stands_in_the_way_of_resuming_and_is_made_only_once() {
    let scratch = Scratch::new();
    let demo = || scratch.run(&["demo", "-data-dir", "~/.workflow-manager"]);
    let mut sidecar = scratch.without_project();
    sidecar.call("create", json!({ "feature_name": "Mine", "tasks": ["A"] }));
    demo();
    assert_eq!(sidecar.call("get_current_task", json!({}))["feature_name"], "Mine");

    sidecar.call("delete", json!({ "workflow_id": "Sample: checkout" }));
    demo();
    assert_eq!(sidecar.workflow_names(), json!(["Sample: checkout", "Mine"]));
    assert_eq!(sidecar.call("list", json!({ "status": "archived" }))["workflows"], json!([]));
}
