//! Entries that have gone wrong since the install.

use std::fs;

use serde_json::{Value, json};
use workflow_clients::{Client, Problem, System, statuses};

use crate::support::Scratch;

fn problems(scratch: &Scratch) -> Vec<Problem> {
    statuses(&scratch.machine, None).into_iter().filter_map(|status| status.problem).collect()
}

#[test]
fn an_entry_that_vanished_or_points_nowhere_is_noticed_and_an_install_repairs_it() {
    let scratch = Scratch::on(System::Linux);
    for target in scratch.targets() {
        let file = scratch.file_of(&target);
        scratch.add(&target, None).unwrap();
        assert_eq!(problems(&scratch), []);

        fs::remove_file(scratch.machine.installed_sidecar()).unwrap();
        assert!(matches!(problems(&scratch)[..], [Problem::PointsNowhere { .. }]));
        scratch.add(&target, None).unwrap();
        scratch.write(&file, "");
        assert_eq!(problems(&scratch), [Problem::Vanished { file: file.display().to_string() }]);
        scratch.add(&target, None).unwrap();
        assert_eq!(problems(&scratch), []);

        fs::remove_file(&file).unwrap();
        scratch.remove(&target).unwrap();
        assert_eq!(problems(&scratch), []);
    }
}

#[test]
fn what_a_repair_replaced_does_not_come_back_with_the_removal() {
    let scratch = Scratch::on(System::Linux);
    let broken = ["/gone/workflow-manager", "/gone/other", "workflow-manager"];
    for (target, command) in scratch.targets().iter().flat_map(|it| broken.map(|to| (it, to))) {
        for repairs in [true, false] {
            let file = scratch.file_of(target);
            scratch.add(target, None).unwrap();
            let ours = scratch.machine.installed_sidecar().display().to_string();
            let text = scratch.text(&file).replace(&ours.replace('\\', r"\\"), command);
            scratch.write(&file, text.replace(&ours, command));
            assert!(matches!(problems(&scratch)[..], [Problem::PointsNowhere { .. }]));
            if repairs {
                scratch.add(target, None).unwrap();
            }
            scratch.remove(target).unwrap();
            assert!(!file.exists(), "{}", scratch.text(&file));
            assert_eq!(problems(&scratch), []);
        }
    }
}

#[test]
fn nor_does_a_dead_entry_that_no_install_made() {
    let (scratch, target) = (Scratch::on(System::Linux), Client::CURSOR.for_user());
    let dead =
        r#"{ "mcpServers": { "workflow-manager": { "command": "/gone/workflow-manager" } } }"#;
    for repairs in [true, false] {
        scratch.write(".cursor/mcp.json", dead);
        if repairs {
            scratch.add(&target, None).unwrap();
        }
        scratch.remove(&target).unwrap();
        assert!(!scratch.text(".cursor/mcp.json").contains("workflow-manager"));
    }
}

#[test]
fn a_return_to_the_go_server_since_the_install_does_come_back() {
    let (scratch, target) = (Scratch::on(System::Linux), Client::CURSOR.for_user());
    scratch.add(&target, None).unwrap();
    scratch.write("go/workflow-manager", "");
    let entry = json!({ "command": scratch.path("go/workflow-manager") });
    let go = json!({ "mcpServers": { "workflow-manager": entry } }).to_string();
    scratch.write(".cursor/mcp.json", &go);
    scratch.add(&target, None).unwrap();
    scratch.remove(&target).unwrap();
    assert_eq!(scratch.text(".cursor/mcp.json"), go);
}

#[test]
fn a_remote_server_under_our_name_outlasts_a_removal() {
    let (scratch, target) = (Scratch::on(System::Linux), Client::CLAUDE_CODE.for_user());
    let entry = json!({ "type": "http", "url": "http://a", "headers": { "Key": "b" } });
    let file = scratch.file_of(&target);
    let read = || serde_json::from_str::<Value>(&scratch.text(&file)).unwrap();
    for is_taken_over in [false, true] {
        scratch.add(&target, None).unwrap();
        scratch.write(&file, json!({ "mcpServers": { "workflow-manager": entry } }).to_string());
        if is_taken_over {
            scratch.add(&target, None).unwrap();
            scratch.write(&file, scratch.text(&file).replacen('{', r#"{"later":1,"#, 1));
            let command = scratch.machine.installed_sidecar();
            let ours = json!({ "type": "stdio", "command": command, "args": [] });
            assert_eq!(read()["mcpServers"]["workflow-manager"], ours);
        }
        scratch.remove(&target).unwrap();
        assert_eq!(read()["mcpServers"]["workflow-manager"], entry);
        assert_eq!(problems(&scratch), []);
    }
}

#[test]
fn an_entry_that_was_switched_off_is_switched_on_by_an_install() {
    let (scratch, target) = (Scratch::on(System::Linux), Client::CODEX.for_user());
    scratch.add(&target, None).unwrap();
    scratch.write(".codex/config.toml", scratch.text(".codex/config.toml") + "enabled = false\n");
    assert!(matches!(problems(&scratch)[..], [Problem::Disabled { .. }]));
    scratch.add(&target, None).unwrap();
    assert_eq!(problems(&scratch), []);
}

#[test]
fn an_entry_from_a_release_without_receipts_can_be_missed_and_removed() {
    let (scratch, target) = (Scratch::on(System::Linux), Client::CLAUDE_DESKTOP.for_user());
    let file = scratch.file_of(&target);
    scratch.write(&file, r#"{ "a": 1 }"#);
    scratch.add(&target, None).unwrap();
    fs::remove_dir_all(scratch.path(".workflow-manager/clients")).unwrap();
    let installed = scratch.text(&file);

    target.adopt(&scratch.machine);
    scratch.write(&file, "{}");
    assert!(matches!(problems(&scratch)[..], [Problem::Vanished { .. }]));
    scratch.write(&file, installed);
    scratch.remove(&target).unwrap();
    let left: serde_json::Value = serde_json::from_str(&scratch.text(&file)).unwrap();
    assert_eq!(left, serde_json::json!({ "a": 1, "mcpServers": {} }));
}
