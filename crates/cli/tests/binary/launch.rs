//! Which store and which project a sidecar takes from the way that it was started.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::protocol::modern;
use crate::support::{Scratch, Sidecar, assert_mentions, body, pluck};

/// The project that a new workflow lands in.
fn project_of(command: &mut Command) -> Value {
    let mut sidecar = Sidecar::start(command);
    let id = sidecar.call("create", json!({ "feature_name": "Where" }))["workflow_id"].take();
    sidecar.call("get_detail", json!({ "workflow_id": id }))["project"].take()
}

#[test]
fn each_way_of_naming_the_data_folder_works() {
    let scratch = Scratch::new();
    let shop = scratch.folder("shop");
    let mut commands: [(Command, &str); 5] =
        ["a", "shop/b", "c", "shop/d", "e"].map(|folder| (scratch.command(), folder));
    commands[0].0.args(["--data-dir", "~/a"]);
    commands[1].0.arg("-data-dir=b").current_dir(&shop);
    commands[2].0.env("WORKFLOW_DATA_DIR", scratch.home.join("c"));
    commands[3].0.args(["-data-dir", "${workspaceFolder}/d"]).env("CLAUDE_PROJECT_DIR", &shop);
    commands[4].0.args(["-data-dir", "~/e"]).env("WORKFLOW_DATA_DIR", "~/loses");
    for (command, folder) in &mut commands {
        Sidecar::start(command).call("list", json!({}));
        assert!(scratch.home.join(&folder).join("workflow.db").is_file(), "{folder}");
        assert_eq!(
            fs::read_to_string(scratch.home.join(folder).join(".gitignore")).unwrap(),
            "*\n"
        );
    }
    assert!(!scratch.store().exists());
    assert_eq!(workflow_base::Home::new(&scratch.home).stores().len(), 1 + commands.len());
}

#[test]
fn a_folder_that_was_already_there_gets_no_gitignore() {
    let scratch = Scratch::new();
    Sidecar::start(scratch.command().arg("-data-dir").arg(scratch.folder("mine")))
        .call("list", json!({}));
    assert!(!scratch.home.join("mine/.gitignore").exists());
}

#[test]
fn what_cannot_be_resolved_is_refused_and_never_becomes_a_folder() {
    let scratch = Scratch::new();
    let cases = [
        (["-data-dir", "${workspaceFolder}/.workflow"], "variable"),
        (["-data-dir", "a/${env:X}"], "variable"),
        (["-data-dir", "~other/x"], "variable"),
        (["--project", "absent"], "not a folder"),
        (["--project", "~"], "home folder"),
        (["--project", ".."], "home folder"),
        (["--no-such", "x"], "--no-such"),
    ];
    for (arguments, cause) in cases {
        assert_mentions(scratch.shell_in(".").refused(&arguments, 2), &[cause]);
    }
    assert_eq!(fs::read_dir(&scratch.home).unwrap().count(), 0);
}

#[test]
fn an_unwritable_list_of_stores_stops_nothing() {
    let scratch = Scratch::new();
    fs::write(scratch.home.join(".workflow-manager"), "a file in the way").unwrap();
    let mut sidecar =
        Sidecar::start(scratch.command().args(["-data-dir", "~/data"]).env("LOG_LEVEL", "error"));
    assert_eq!(sidecar.call("create", json!({ "feature_name": "X" }))["status"], "success");
}

#[test]
fn the_project_comes_from_the_option_the_data_folder_the_variable_or_the_working_directory() {
    let scratch = Scratch::new();
    let [option, data, variable, working] =
        ["option", "data", "variable", "working"].map(|name| scratch.folder(name));
    let mut command = scratch.command();
    assert_eq!(project_of(&mut command), json!(null));
    assert_eq!(project_of(command.current_dir(&working)), json!(working));
    assert_eq!(project_of(command.env("CLAUDE_PROJECT_DIR", &variable)), json!(variable));
    assert_eq!(project_of(command.arg("-data-dir").arg(data.join(".workflow"))), json!(data));
    assert_eq!(project_of(command.args(["--project", "../option"])), json!(option));
}

#[test]
fn the_disk_and_a_clients_own_folder_are_no_projects() {
    let scratch = Scratch::new();
    scratch.write("Programs/editor/resources/app.asar", "");
    let root = scratch.home.ancestors().last().unwrap().to_owned();
    for folder in
        [root, scratch.folder("Programs/editor"), scratch.folder("Claude.app/Contents/MacOS")]
    {
        assert_eq!(project_of(scratch.command().current_dir(&folder)), json!(null), "{folder:?}");
    }
    let mut sidecar = scratch.without_project();
    let reply = sidecar.call("create", json!({ "feature_name": "Where" }));
    assert_mentions(&reply["next_steps"], &["project folder"]);
    let refusal = sidecar.refused("add_task", json!({ "task": "A" }), "invalid_argument");
    assert_mentions(refusal, &["workflow_id:", "'Where'"]);
}

pub fn uri_of(folder: &std::path::Path) -> String {
    let path = folder.display().to_string().replace(' ', "%20").replace('\\', "/");
    format!("file:///{}", path.trim_start_matches('/'))
}

#[test]
fn in_the_newest_protocol_each_call_is_asked_for_its_roots_once() {
    let scratch = Scratch::new();
    let mut sidecar = Sidecar::spawn(scratch.command().current_dir(scratch.folder("elsewhere")));
    let mut call = |tool: &str, arguments, root: Option<&str>| {
        let mut call = modern(json!({ "name": tool, "arguments": arguments }), "2026-07-28");
        call["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({ "roots": {} });
        let question = sidecar.request("tools/call", call.clone())["result"].take();
        assert_eq!(question["resultType"], "input_required");
        let (key, asked) = question["inputRequests"].as_object().unwrap().iter().next().unwrap();
        assert_eq!(asked["method"], "roots/list");
        call["requestState"] = question["requestState"].clone();
        if let Some(root) = root {
            call["inputResponses"] =
                json!({ key: { "roots": [{ "uri": uri_of(&scratch.folder(root)) }] } });
        }
        body(&sidecar.request("tools/call", call))
    };
    for (name, root) in [("Cart", Some("my shop")), ("Posts", Some("blog")), ("Loose", None)] {
        call("workflow_create", json!({ "feature_name": name }), root);
    }
    for (project, name) in [("my shop", "Cart"), ("blog", "Posts"), ("elsewhere", "Loose")] {
        assert_eq!(scratch.in_project(project).workflow_names(), json!([name]));
    }
}

#[test]
fn a_clients_roots_name_the_project() {
    let scratch = Scratch::new();
    let uri = uri_of(&scratch.folder("my shop"));
    let mut sidecar = Sidecar::spawn(scratch.command().current_dir(scratch.folder("elsewhere")));
    sidecar.initialize("2025-11-25", json!({ "roots": {} }));
    sidecar.answer_roots(&[]);
    sidecar.begin_call("create", json!({ "feature_name": "X" }));
    sidecar.answer_roots(&[uri]);
    assert!(body(&sidecar.receive())["message"].as_str().unwrap().ends_with("my shop"));
}

/// The files that `git worktree add` leaves.
fn link_worktree(scratch: &Scratch, git_folder: &str, worktree: &str) {
    let common = scratch.write(&format!("{git_folder}/worktrees/{worktree}/commondir"), "../..\n");
    let link = scratch.write(
        &format!("{worktree}/.git"),
        &format!("gitdir: {}\n", common.parent().map(Path::display).unwrap()),
    );
    fs::write(common.with_file_name("gitdir"), format!("{}\n", link.display())).unwrap();
}

#[test]
fn a_repository_is_one_project_from_any_subfolder_or_worktree() {
    let scratch = Scratch::new();
    scratch.folder(".git");
    link_worktree(&scratch, "repo/.git", "feature");
    scratch.in_project("repo/src").call("create", json!({ "feature_name": "Shared" }));
    for (folder, names) in
        [("repo", json!(["Shared"])), ("feature/docs", json!(["Shared"])), ("other", json!([]))]
    {
        assert_eq!(scratch.in_project(folder).workflow_names(), names, "{folder}");
    }
    let everywhere = scratch.in_project("other").call("list", json!({ "all_projects": true }));
    assert_eq!(everywhere["workflows"][0]["feature_name"], "Shared");

    link_worktree(&scratch, "bare.git", "one");
    link_worktree(&scratch, "bare.git", "two");
    scratch.in_project("one").call("create", json!({ "feature_name": "Bare" }));
    assert_eq!(scratch.in_project("two").workflow_names(), json!(["Bare"]));
}

#[test]
fn a_moved_project_is_relinked_with_all_its_workflows() {
    let scratch = Scratch::new();
    let mut desktop = scratch.without_project();
    for name in ["One", "Two"] {
        desktop.call("create", json!({ "feature_name": name, "project": scratch.folder("old") }));
    }
    fs::rename(scratch.home.join("old"), scratch.home.join("new")).unwrap();
    let refusal = scratch.in_project("new").refused("get_current_task", json!({}), "not_found");
    assert_mentions(refusal, &["was moved here", "workflow_edit"]);
    desktop.call("edit", json!({ "workflow_id": "One", "project": "~/new" }));
    assert_eq!(scratch.in_project("new").workflow_names(), json!(["Two", "One"]));
}

#[test]
fn a_store_inside_its_project_moves_with_it() {
    let scratch = Scratch::new();
    let start = |data: &str| {
        Sidecar::start(scratch.command().args(["-data-dir", data, "--tools", "standard"]))
    };
    scratch.folder("old");
    let mut sidecar = start("~/old/.workflow");
    sidecar.call("create", json!({ "feature_name": "Kept" }));
    sidecar.close();
    fs::rename(scratch.home.join("old"), scratch.home.join("new")).unwrap();
    let expected = json!(scratch.home.join("new"));
    assert_eq!(start("~/new/.workflow").call("get_detail", json!({}))["project"], expected);
}

#[test]
fn a_path_in_any_worktree_is_the_projects_path() {
    let scratch = Scratch::new();
    link_worktree(&scratch, "repo/.git", "feature");
    let (in_main, in_worktree) =
        (scratch.home.join("repo/a.rs"), scratch.write("feature/a.rs", ""));
    let mut main = scratch.in_project("repo");
    main.call("create", json!({ "feature_name": "Shared" }));
    let saved = main.call("add_file_summary", json!({ "file_path": in_worktree }));
    assert_eq!(saved, json!({ "status": "success", "file_path": "a.rs" }));
    assert_eq!(
        scratch.in_project("feature").call("get_file_summary", json!({ "file_path": in_main }))["file_path"],
        "a.rs"
    );
}

#[test]
fn an_agent_that_names_its_working_directory_stays_in_its_own_project() {
    let scratch = Scratch::new();
    scratch.folder("repo/.git");
    let inner = scratch.folder("repo/web");
    let in_repository = scratch.in_project("repo/web");
    let in_subfolder = Sidecar::start(scratch.command().arg("--project").arg(&inner));
    for mut sidecar in [in_repository, in_subfolder] {
        sidecar.call("create", json!({ "feature_name": "Mine", "project": inner }));
        assert_eq!(sidecar.workflow_names(), json!(["Mine"]));
    }
}

#[test]
fn the_store_and_the_project_in_use_are_named() {
    let scratch = Scratch::new();
    let created = scratch.in_project("shop").call("create", json!({ "feature_name": "Plan" }));
    assert_eq!(
        created["message"],
        format!("Saved in the project {}", scratch.folder("shop").display())
    );
    let folder = scratch.folder(".workflow-manager").display().to_string();
    for command in ["check", "doctor"] {
        assert_mentions(scratch.run(&[command]), &[&folder]);
    }
}

#[test]
fn a_sidecar_with_no_project_lists_the_projects_that_are_known() {
    let scratch = Scratch::new();
    for name in ["shop", "blog"] {
        scratch.in_project(name).call("create", json!({ "feature_name": name }));
    }
    let mut desktop = scratch.without_project();
    let listed = desktop.call("list", json!({}))["workflows"].take();
    assert_eq!(pluck(&listed, "project"), json!([scratch.folder("blog"), scratch.folder("shop")]));
    let current = desktop.call("get_current_task", json!({}));
    assert_eq!(current["feature_name"], "blog");
    assert_eq!(pluck(&current["other_workflows"], "feature_name"), json!(["shop"]));
}

#[test]
fn roots_that_never_come_are_cancelled_and_the_working_directory_serves() {
    let scratch = Scratch::new();
    let mut sidecar = Sidecar::spawn(scratch.command().current_dir(scratch.folder("shop")));
    sidecar.initialize("2025-11-25", json!({ "roots": {} }));
    sidecar.answer_roots(&[]);
    sidecar.begin_call("create", json!({ "feature_name": "X" }));
    let question = sidecar.receive();
    let mut next = [sidecar.receive(), sidecar.receive()];
    next.sort_by_key(|message| message.get("result").is_some());
    assert_eq!(next[0]["method"], json!("notifications/cancelled"));
    assert_eq!(next[0]["params"]["requestId"], question["id"]);
    assert!(body(&next[1])["message"].as_str().unwrap().ends_with("shop"));
}
