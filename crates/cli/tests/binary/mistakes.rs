//! Replies that keep a model from going on under a wrong belief.

use serde_json::json;

use crate::support::{Scratch, Sidecar, assert_mentions, pluck, with_plan};

#[test]
fn an_edit_that_changes_nothing_or_less_than_it_says_names_the_cause() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "description": "Kept." }]));
    for (tool, arguments) in [
        ("edit_task", json!({ "task_id": 1, "prio": "high" })),
        ("edit_task", json!({ "task_id": 1, "task": { "prio": "high" } })),
        ("edit", json!({ "prio": "high" })),
    ] {
        assert_mentions(sidecar.refused(tool, arguments, "invalid_argument"), &["'prio'"]);
    }
    for (tool, arguments) in [
        ("edit_task", json!({ "task_id": 1, "description": "", "priority": "high" })),
        ("edit_task", json!({ "task_id": 1, "task": { "description": "", "priority": "low" } })),
        ("edit", json!({ "description": "", "feature_name": "Renamed" })),
    ] {
        assert_mentions(&sidecar.call(tool, arguments)["warnings"], &["description: "]);
    }
    let alone = json!({ "task_id": 1, "description": "" });
    assert_mentions(sidecar.refused("edit_task", alone, "invalid_argument"), &["description: "]);
    assert_eq!(sidecar.tasks()[0]["description"], "Kept.");
}

#[test]
fn a_handle_stands_in_for_the_workflow_in_any_tool() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    let alone = sidecar.call("create", json!({ "feature_name": "Plan", "tasks": ["A"] }));
    assert!(!alone["next_steps"].to_string().contains("workflow_id"));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    let twin = sidecar.call("create", json!({ "feature_name": "plan", "tasks": ["X"] }));
    assert_mentions(&twin["next_steps"], &["workflow_id"]);
    let added = sidecar.call("add_task", json!({ "agent": agent, "task": "B" }));
    assert!(added["warnings"].is_null(), "{added}");
    let detail = sidecar.call("get_detail", json!({ "agent": agent }));
    assert_eq!(pluck(&detail["tasks"], "name"), json!(["A", "B"]));
}

#[test]
fn installing_one_projects_store_for_every_project_says_so() {
    let scratch = Scratch::new();
    scratch.folder(".cursor");
    let install = ["install", "cursor", "--data-dir", "${workspaceFolder}/.workflow"];
    assert_mentions(scratch.shell_in("shop").run(&install), &["Every project", "--scope project"]);
}

#[test]
fn importing_the_go_servers_folder_into_the_default_store_says_so() {
    let scratch = Scratch::new();
    let plan = r#"{ "feature_name": "Orders", "tasks": [{ "name": "A" }] }"#;
    scratch.write("shop/.workflow/workflows/a1.json", plan);
    scratch.write("shop/todo.md", "- [ ] B\n");
    let shell = scratch.shell_in("shop");
    let warnings = |arguments: &[&str]| shell.json(arguments)["warnings"].to_string();
    assert_mentions(warnings(&["import", ".workflow"]), &["default store", "--data-dir"]);
    assert_eq!(warnings(&["import", ".workflow", "--data-dir", ".workflow"]), "[]");
    assert_eq!(warnings(&["import", "todo.md"]), "[]");
    assert_mentions(shell.run(&["import", "todo.md"]), &["\n  1 task already here."]);
}

#[test]
fn ready_is_asked_for_like_a_status() {
    let tasks = json!(["A", { "name": "B", "dependencies": [1] }, "C", "D"]);
    let (_scratch, mut sidecar) = with_plan(tasks);
    sidecar.call("claim_task", json!({ "task_id": "C" }));
    for (status, names) in [("Ready", json!(["A", "D"])), ("todo", json!(["A", "B", "D"]))] {
        let detail = sidecar.call("get_detail", json!({ "status": status }));
        assert_eq!(pluck(&detail["tasks"], "name"), names);
    }
    sidecar.refused(
        "update_progress",
        json!({ "task_id": 3, "status": "ready" }),
        "invalid_argument",
    );
}

#[test]
fn a_project_with_no_plan_hears_how_a_shared_one_arrives() {
    let scratch = Scratch::new();
    let resume = |mut sidecar: Sidecar| sidecar.refused("get_current_task", json!({}), "not_found");
    assert_mentions(resume(scratch.in_project("shop")), &["workflow-manager sync"]);
    assert!(!resume(scratch.without_project()).contains("sync"));
}

#[test]
fn the_history_of_a_rename_has_both_names_however_the_workflow_is_given() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.call("edit_task", json!({ "task_id": 1, "task": { "name": "B" } }));
    let shell = scratch.shell_in("shop");
    let history = shell.run(&["history", "--workflow", "Plan"]);
    assert_mentions(&history, &["name from 'A' to 'B'"]);
    assert_eq!(history, shell.run(&["history", "Plan"]));
}

#[test]
fn an_import_beside_an_active_workflow_comes_with_the_advice_to_name_it() {
    let scratch = Scratch::new();
    let mut steps = ["a", "b"].into_iter().map(|name| {
        scratch.write(&format!("shop/{name}.md"), &format!("- [ ] Task {name}\n"));
        let import = json!({ "from_file": format!("{name}.md") });
        scratch.in_project("shop").call("create", import)["next_steps"].to_string()
    });
    assert!(!steps.next().unwrap().contains("Pass workflow_id"));
    assert_mentions(steps.next().unwrap(), &["Pass workflow_id"]);
}

#[test]
fn a_task_with_no_name_is_refused_with_the_arguments_that_were_not_understood() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    for (name, value) in [("from_file", "todo.md"), ("content", "Write the tests")] {
        let error = sidecar.refused("add_task", json!({ name: value }), "invalid_argument");
        assert_mentions(error, &["task.name", &format!("Not arguments here: '{name}'")]);
    }
}

#[test]
fn the_terminal_takes_ready_names_a_setting_and_points_to_the_archive() {
    let (scratch, _sidecar) = with_plan(json!(["A", { "name": "B", "dependencies": [1] }]));
    let shell = scratch.shell_in("shop");
    assert_eq!(pluck(&shell.json(&["show", "--status", "ready"])["tasks"], "name"), json!(["A"]));
    let refusal = shell.command(&["config", "backups_kept", "366"]).output().unwrap().stderr;
    assert!(refusal.starts_with(b"error: backups_kept: "));
    shell.run(&["archive", "Plan"]);
    assert_mentions(shell.run(&["list"]), &["list --status archived"]);
}

#[test]
fn a_completions_files_are_pointed_to_the_two_lists() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let done = sidecar.call("complete_task", json!({ "task_id": 1, "files": ["web/c.css"] }));
    assert_mentions(&done["warnings"], &["'files'", "created_files", "modified_files"]);
}

#[test]
fn the_history_tells_of_dependencies_that_changed_along_with_a_field() {
    let (scratch, mut sidecar) = with_plan(json!(["A", "B", { "name": "C", "dependencies": [1] }]));
    sidecar.call("edit_task", json!({ "task_id": 3, "priority": "low", "dependencies": [2] }));
    let history = scratch.shell_in("shop").run(&["history", "-n", "1"]);
    assert_mentions(history, &["priority to low", "now waits for task-2 in place of task-1"]);
}
