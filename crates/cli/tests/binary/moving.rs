//! A project whose folder is renamed, or that is cloned anew.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::shell::Shell;
use crate::support::{Scratch, Sidecar, assert_mentions};

pub fn git(shell: &Shell, arguments: &str) {
    shell.scratch.git(&shell.folder, arguments);
}

fn repository<'a>(scratch: &'a Scratch, name: &str) -> Shell<'a> {
    let shell = scratch.shell_in(name);
    git(&shell, "init");
    git(&shell, &format!("commit --allow-empty -m {name}"));
    shell
}

pub fn remote(scratch: &Scratch, name: &str) -> PathBuf {
    git(&repository(scratch, &format!("host/{name}")), &format!("clone --bare . ../{name}.git"));
    scratch.home.join(format!("host/{name}.git"))
}

pub fn clone<'a>(scratch: &'a Scratch, remote: &Path, name: &str) -> Shell<'a> {
    let shell = scratch.shell_in(name);
    git(&shell, &format!("clone {} .", remote.display()));
    shell
}

fn rename(scratch: &Scratch, from: &str, to: &str) {
    fs::rename(scratch.home.join(from), scratch.home.join(to)).unwrap();
}

/// A workflow with a standard, a table and a summary, each under `word` as its name.
fn plan(mut sidecar: Sidecar, word: &str) {
    let created = sidecar.call("create", json!({ "feature_name": word, "tasks": ["A"] }));
    for (tool, mut item) in [
        ("add_code_standard", json!({ "name": word, "content": "Tabs" })),
        ("add_db_schema", json!({ "ddl": format!("CREATE TABLE {word} (id INT)") })),
        ("add_file_summary", json!({ "file_path": format!("{word}.rs"), "description": "Does" })),
    ] {
        item["workflow_id"] = created["workflow_id"].clone();
        sidecar.call(tool, item);
    }
    sidecar.close();
}

/// The names of the workflows that are seen in a folder, and of the newest one's context.
fn seen_in(scratch: &Scratch, folder: &str) -> Value {
    let mut names = scratch.in_project(folder).workflow_names().as_array().unwrap().clone();
    if let Some(newest) = names.first() {
        let export = scratch.shell_in(folder).json(&["export", newest.as_str().unwrap()]);
        let context = export["workflows"][0]["context"].as_array().cloned().unwrap_or_default();
        names.extend(context.iter().map(|item| item["name"].clone()));
    }
    names.into()
}

fn whole(word: &str) -> Value {
    json!([word, format!("{word}.rs"), word, word])
}

#[test]
fn a_renamed_repository_is_recognised_by_an_agent_a_command_or_a_named_folder() {
    let scratch = Scratch::new();
    repository(&scratch, "a");
    plan(scratch.in_project("a"), "old");
    rename(&scratch, "a", "b");
    assert_eq!(seen_in(&scratch, "b"), whole("old"));

    rename(&scratch, "b", "c");
    let shell = scratch.shell_in("c");
    shell.run(&["add", "old", "B"]);
    rename(&scratch, "c", "d");
    // The move is no change of the person's, to be undone in place of theirs.
    assert_mentions(scratch.shell_in("d").run(&["undo"]), &["task-2"]);

    rename(&scratch, "d", "e");
    scratch.without_project().call("create", json!({ "feature_name": "new", "project": "~/e" }));
    assert_eq!(seen_in(&scratch, "e"), json!(["new", "old", "old.rs", "old", "old"]));
}

/// Windows refuses to rename a folder that a process works in.
#[cfg(unix)]
#[test]
fn a_conversation_that_is_open_during_the_move_follows_it() {
    let scratch = Scratch::new();
    repository(&scratch, "a");
    plan(scratch.in_project("a"), "old");
    let mut inside = scratch.in_project("a");
    let mut told = Sidecar::start(scratch.command().args(["--project", "~/a"]));
    for sidecar in [&mut inside, &mut told] {
        assert_eq!(sidecar.workflow_names(), json!(["old"]));
    }
    rename(&scratch, "a", "b");
    assert_eq!(seen_in(&scratch, "b"), whole("old"));

    assert_eq!(told.workflow_names(), json!(["old"]));
    assert_eq!(inside.call("claim_task", json!({}))["task"]["name"], "A");
    inside.call("create", json!({ "feature_name": "new" }));
    assert_eq!(scratch.in_project("b").workflow_names(), json!(["new", "old"]));
}

#[test]
fn a_repository_that_was_made_while_the_client_was_open_is_recognised() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("a");
    sidecar.call("create", json!({ "feature_name": "Plan" }));
    repository(&scratch, "a");
    sidecar.close();
    rename(&scratch, "a", "b");
    assert_eq!(seen_in(&scratch, "b"), json!(["Plan"]));
}

#[test]
fn a_new_clone_goes_on_sharing() {
    let (scratch, teammate) = (Scratch::new(), Scratch::new());
    let origin = remote(&scratch, "shop");
    let old = clone(&scratch, &origin, "a");
    plan(scratch.in_project("a"), "old");
    old.run(&["share", "old", "--yes"]);
    old.run(&["add", "old", "B"]);
    fs::remove_dir_all(&old.folder).unwrap();

    clone(&scratch, &origin, "b").run(&["sync"]);
    assert_eq!(seen_in(&scratch, "b"), whole("old"));
    let theirs = clone(&teammate, &origin, "shop");
    theirs.run(&["sync"]);
    assert_eq!(theirs.tasks("old"), "AB");
}

#[test]
fn the_usual_start_runs_no_git() {
    let scratch = Scratch::new();
    let shell = repository(&scratch, "shop");
    shell.run(&["create", "Plan", "A"]);
    repository(&scratch, "blog");
    let log = scratch.home.join("git.log");
    git(&shell, &format!("config --global trace2.normalTarget {}", log.display()));
    let ran_git = |folder: &str| {
        let _ = fs::remove_file(&log);
        let mut sidecar = scratch.in_project(folder);
        sidecar.workflow_names();
        sidecar.close();
        scratch.shell_in(folder).run(&["brief"]);
        log.exists()
    };
    assert_eq!((ran_git("shop"), ran_git("blog")), (false, false));
    git(&shell, "remote add origin /elsewhere");
    assert!(ran_git("shop"));
}

#[test]
fn a_link_to_a_second_clone_copies_the_context_and_publishes_none() {
    let scratch = Scratch::new();
    let origin = remote(&scratch, "shop");
    let [first, second] = ["a", "b"].map(|name| clone(&scratch, &origin, name));
    first.run(&["create", "Shared", "A"]);
    first.run(&["share", "Shared", "--yes"]);
    plan(scratch.in_project("a"), "old");
    second.run(&["link", "Shared"]);
    second.run(&["sync"]);
    assert_eq!(seen_in(&scratch, "a"), whole("old"));
    assert_eq!(seen_in(&scratch, "b"), json!(["Shared", "old.rs", "old", "old"]));

    let teammate = Scratch::new();
    clone(&teammate, &origin, "shop").run(&["sync"]);
    assert_eq!(seen_in(&teammate, "shop"), json!(["Shared"]));
}

#[test]
fn the_advice_in_a_moved_folder_brings_the_whole_project_and_link_needs_a_folder() {
    let scratch = Scratch::new();
    plan(scratch.in_project("a"), "old");
    let id = scratch.shell_in("a").json(&["list"])["workflows"][0]["workflow_id"].take();
    let id = id.as_str().unwrap();
    rename(&scratch, "a", "b");
    assert_mentions(scratch.shell_in("b").refused(&["next"], 1), &[&format!("link {id}")]);

    let mut sidecar = scratch.in_project("b");
    let advice = sidecar.refused("get_current_task", json!({}), "not_found");
    assert_mentions(advice, &[id, "workflow_edit"]);
    sidecar.call("edit", json!({ "workflow_id": id, "project": "~/b" }));
    assert_eq!(seen_in(&scratch, "b"), whole("old"));

    let (home, there, before) = (scratch.shell_in("."), scratch.shell_in("d"), scratch.dump());
    assert_mentions(home.refused(&["link", "old"], 2), &["folder"]);
    assert_mentions(home.refused(&["link", "old", "c"], 1), &["not a folder"]);
    assert_eq!(scratch.dump(), before);
    assert_mentions(&home.json(&["link", "old", "d"])["warnings"], &["'b'"]);
    assert_eq!(there.json(&["list"])["workflows"][0]["feature_name"], "old");
}
