//! Outlines of a project's real files: when they are made, and that they never lie.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, keys, pluck, with_plan};

const USER: &str = "import java.util.List;\nclass User {\n  String name = \"hunter2\";\n  void rename(String to) { name = to; }\n}\n";

pub fn summary(sidecar: &mut Sidecar, path: &str) -> Value {
    sidecar.call("get_file_summary", json!({ "file_path": path }))
}

pub fn briefed_files(sidecar: &mut Sidecar, task: &str) -> Vec<String> {
    let briefing = sidecar.call("get_task_context", json!({ "task_id": task }));
    keys(&briefing["file_summaries"]).into_iter().map(str::to_owned).collect()
}

pub fn class(scratch: &Scratch, path: &str) {
    scratch.write(&format!("shop/{path}"), "class A { void run() {} }");
}

#[test]
fn any_file_of_the_project_is_answered_and_nothing_is_stored() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let file = scratch.write("shop/src/model/AdminUser.java", USER);
    let before = scratch.dump();
    for path in [
        "src/model/AdminUser.java",
        "model\\AdminUser.java",
        "AdminUser.java",
        file.to_str().unwrap(),
    ] {
        let outline = summary(&mut sidecar, path);
        assert_eq!(outline["file_path"], "src/model/AdminUser.java");
        assert_mentions(&outline["description"], &["User"]);
        assert_mentions(&outline["fields"], &["String name"]);
        assert_mentions(&outline["methods"], &["void rename(String to)"]);
        assert_mentions(&outline["dependencies"], &["java.util.List"]);
        assert!(!outline.to_string().contains("hunter2"));
    }
    assert_eq!(scratch.dump(), before);
}

#[test]
fn a_file_that_has_no_outline_gets_a_plain_answer() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    scratch.write("shop/.env", "KEY=hunter2\n");
    scratch.write("shop/huge.js", &"function a() {}\n".repeat(140_000));
    fs::write(scratch.home.join("shop/logo.png"), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01")
        .unwrap();
    for (path, word) in [(".env", "Text"), ("huge.js", "2 MiB"), ("logo.png", "Binary")] {
        let answer = summary(&mut sidecar, path);
        assert_mentions(&answer["description"], &[word]);
        assert_eq!((&answer["fields"], &answer["methods"]), (&json!([]), &json!([])));
        assert!(!answer.to_string().contains("hunter2"));
    }
}

#[test]
fn a_path_that_names_no_one_file_is_refused_with_the_way_on() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    scratch.write("shop/.gitignore", "\u{feff}/build\r\n");
    for path in
        ["a/Cart.java", "b/Cart.java", "a/Only.java", "build/Only.java", "node_modules/Only.java"]
    {
        class(&scratch, path);
    }
    assert_eq!(summary(&mut sidecar, "Only.java")["file_path"], "a/Only.java");
    assert_eq!(summary(&mut sidecar, "build/Only.java")["file_path"], "build/Only.java");
    for (path, code, parts) in [
        ("Cart.java", "ambiguous", &["a/Cart.java", "b/Cart.java"][..]),
        ("a/Onyl.java", "not_found", &["Nearest: 'a/Only.java'"]),
        ("a", "not_found", &["folder"]),
    ] {
        assert_mentions(
            sidecar.refused("get_file_summary", json!({ "file_path": path }), code),
            parts,
        );
    }
    let mut desktop = scratch.without_project();
    desktop.call("create", json!({ "feature_name": "Loose" }));
    let loose = json!({ "workflow_id": "Loose", "file_path": "a/Only.java" });
    assert_mentions(
        desktop.refused("get_file_summary", loose, "not_found"),
        &["no project folder"],
    );
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_project_is_opened_nor_is_a_pipe() {
    let paths =
        ["../elsewhere/Secret.java", "link.java", "linked/Secret.java", "pipe.java", "zero.java"];
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "First", "files": paths },
        { "name": "Secret.java, pipe.java", "files": ["linked/*", "../elsewhere/*", "**/*.java"], "dependencies": [1] },
    ]));
    let secret = scratch.write("elsewhere/Secret.java", "class Hidden { int leaked; }");
    let shop = scratch.folder("shop");
    for (target, name) in [
        (&secret, "link.java"),
        (&scratch.folder("elsewhere"), "linked"),
        (&"/dev/zero".into(), "zero.java"),
    ] {
        std::os::unix::fs::symlink(target, shop.join(name)).unwrap();
    }
    // Opening a pipe would wait for ever for its writer.
    let made = std::process::Command::new("mkfifo")
        .current_dir(&shop)
        .args(["pipe.java", ".gitignore"])
        .status();
    assert!(made.unwrap().success());

    for path in paths.into_iter().chain([secret.to_str().unwrap(), "Secret.java"]) {
        sidecar.refused("get_file_summary", json!({ "file_path": path }), "not_found");
    }
    sidecar.call("complete_task", json!({ "task_id": 1, "created_files": paths }));
    assert!(briefed_files(&mut sidecar, "2").is_empty());
    for path in paths {
        sidecar.call("add_file_summary", json!({ "file_path": path }));
    }
    assert!(!sidecar.call("get_context", json!({})).to_string().contains("leaked"));
}

#[test]
fn what_a_summary_leaves_out_is_filled_and_what_it_says_is_kept() {
    let (scratch, mut sidecar) = with_plan(json!(["Edit"]));
    scratch.write("shop/User.java", USER);
    let written = json!({ "file_path": "User.java", "description": "A person", "fields": ["name: shown to others"] });
    sidecar.call("add_file_summary", written);
    let saved = summary(&mut sidecar, "User.java");
    assert_eq!(
        (&saved["description"], &saved["fields"]),
        (&json!("A person"), &json!(["name: shown to others"]))
    );
    assert_mentions(&saved["methods"], &["rename"]);

    scratch.write("shop/User.java", "class User { int age; }");
    sidecar.call("complete_task", json!({ "task_id": 1, "modified_files": ["User.java"] }));
    let changed = summary(&mut sidecar, "User.java");
    assert_eq!((&changed["stale"], &changed["description"]), (&json!(true), &json!("A person")));
    assert_eq!(
        (&changed["fields"], &changed["methods"]),
        (&json!(["User:", "int age"]), &json!([]))
    );
    assert_eq!(changed["written_before_change"], json!(["name: shown to others"]));

    scratch.write("shop/User.java", USER);
    assert_eq!(summary(&mut sidecar, "User.java"), saved);
}

#[test]
fn every_reply_with_a_summary_says_when_its_file_has_changed_or_gone() {
    let (scratch, mut sidecar) = with_plan(json!(["Make", { "name": "Use", "dependencies": [1] }]));
    let file = scratch.write("shop/User.java", USER);
    sidecar.call("complete_task", json!({ "task_id": 1, "created_files": [&file] }));
    let mut everywhere = || {
        let holders = [
            ("get_context", json!({})),
            ("get_current_task", json!({})),
            ("get_task_context", json!({ "task_id": 2 })),
        ];
        let mut all = holders
            .map(|(tool, given)| sidecar.call(tool, given)["file_summaries"]["User.java"].take())
            .to_vec();
        all.push(sidecar.call("claim_task", json!({}))["file_summaries"]["User.java"].take());
        sidecar.call("update_progress", json!({ "task_id": 2, "status": "pending" }));
        all.push(summary(&mut sidecar, "User.java"));
        assert!(all.iter().all(|one| *one == all[0]), "{all:?}");
        let found = sidecar.call("search", json!({ "query": "void" }))["results"][0].take();
        assert_mentions(&found["snippet"], &[all[0]["methods"][1].as_str().unwrap()]);
        assert_eq!((&found["stale"], &found["missing"]), (&all[0]["stale"], &all[0]["missing"]));
        all.remove(0)
    };
    assert_eq!(
        keys(&everywhere()),
        ["file_path", "description", "fields", "methods", "dependencies"]
    );

    // The same size and time, as on a file system whose times move in long steps.
    let time = file.metadata().unwrap().modified().unwrap();
    fs::write(&file, USER.replace("rename", "rebind")).unwrap();
    fs::File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
    let changed = everywhere();
    assert_eq!(
        (&changed["stale"], &changed["methods"]),
        (&json!(true), &json!(["User:", "void rebind(String to)"]))
    );

    fs::remove_file(&file).unwrap();
    assert_eq!(everywhere()["missing"], true);
}

#[test]
fn a_completed_tasks_files_are_outlined_for_the_projects_next_workflow() {
    let (scratch, mut sidecar) =
        with_plan(json!([{ "name": "Make", "files": ["Listed.java"] }, "Change"]));
    ["Listed.java", "Made.java", "README.md"].into_iter().for_each(|path| class(&scratch, path));
    let completion = json!({ "task_id": 1, "created_files": ["Made.java", "README.md"] });
    sidecar.call("complete_task", completion.clone());
    scratch.write("shop/Made.java", "class Made { void later() {} }");
    let before = scratch.dump();
    sidecar.call("complete_task", completion);
    assert_eq!(scratch.dump(), before);
    sidecar.call("complete_task", json!({ "task_id": 2, "modified_files": ["Made.java"] }));

    let mut next = scratch.in_project("shop");
    next.call("create", json!({ "feature_name": "Next", "tasks": ["Call Made.java"] }));
    let names = next.call("get_context_references", json!({}));
    assert_eq!(
        (&names["available_files"], &names["stale_files"]),
        (&json!(["Listed.java", "Made.java"]), &json!(null))
    );
    assert_eq!(
        next.call("claim_task", json!({}))["file_summaries"]["Made.java"]["methods"],
        json!(["Made:", "void later()"])
    );
}

#[test]
fn a_short_name_means_the_one_file_that_has_it_summarised_or_not() {
    let (scratch, mut sidecar) = with_plan(json!([{ "name": "Edit", "files": ["Only.java"] }]));
    ["a/Only.java", "a/Page.java", "b/Page.java"]
        .into_iter()
        .for_each(|path| class(&scratch, path));
    assert_eq!(briefed_files(&mut sidecar, "Edit"), ["a/Only.java"]);
    let saved = sidecar
        .call("add_file_summary", json!({ "file_path": "Only.java", "description": "Mine" }));
    assert_eq!(saved["file_path"], "a/Only.java");
    sidecar.call("add_file_summary", json!({ "file_path": "a/Page.java" }));
    sidecar.refused("get_file_summary", json!({ "file_path": "Page.java" }), "ambiguous");
    assert_mentions(
        &sidecar.call("add_file_summary", json!({ "file_path": "a" }))["warnings"],
        &["never opened"],
    );
}

#[test]
fn a_path_into_another_worktree_is_read_there() {
    let (scratch, mut sidecar) = with_plan(json!(["Make"]));
    class(&scratch, "Pay.java");
    let copy = scratch.write("side/Pay.java", "class Pay { void onTheSide() {} }");
    let link = scratch.write("side/.git", "gitdir: ../shop/.git/worktrees/side");
    scratch.write("shop/.git/worktrees/side/gitdir", link.to_str().unwrap());
    assert_eq!(
        summary(&mut sidecar, copy.to_str().unwrap())["methods"],
        json!(["Pay:", "void onTheSide()"])
    );

    sidecar.call("complete_task", json!({ "task_id": 1, "modified_files": [&copy] }));
    assert_eq!(summary(&mut sidecar, "Pay.java")["stale"], true);
    fs::copy(copy, scratch.home.join("shop/Pay.java")).unwrap();
    assert_eq!(summary(&mut sidecar, "Pay.java")["stale"], json!(null));
}

#[test]
fn a_projects_context_needs_no_open_workflow() {
    let scratch = Scratch::new();
    class(&scratch, "Pay.java");
    let mut sidecar = scratch.in_project("shop");
    assert_eq!(summary(&mut sidecar, "Pay.java")["methods"], json!(["A:", "void run()"]));
    sidecar.call("create", json!({ "feature_name": "Old", "tasks": ["Charge"] }));
    sidecar.call("add_file_summary", json!({ "file_path": "Pay.java", "description": "Charge" }));
    sidecar.call("delete", json!({ "workflow_id": "Old" }));
    assert_eq!(summary(&mut sidecar, "Pay.java")["description"], "Charge");
    assert_eq!(
        pluck(&sidecar.call("search", json!({ "query": "charge" }))["results"], "ref"),
        json!(["Pay.java"])
    );
}
