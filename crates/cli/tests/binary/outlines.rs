//! Outlines of a project's real files: when they are made, and that they never lie.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, keys, with_plan};

const USER: &str = "import java.util.List;\nclass User {\n  String name = \"hunter2\";\n  void rename(String to) { name = to; }\n}\n";

fn summary(sidecar: &mut Sidecar, path: &str) -> Value {
    sidecar.call("get_file_summary", json!({ "file_path": path }))
}

fn briefed_files(sidecar: &mut Sidecar, task: &str) -> Vec<String> {
    let briefing = sidecar.call("get_task_context", json!({ "task_id": task }));
    keys(&briefing["file_summaries"]).into_iter().map(str::to_owned).collect()
}

fn class(scratch: &Scratch, path: &str) {
    scratch.write(&format!("shop/{path}"), "class A { void run() {} }");
}

#[test]
fn any_file_of_the_project_is_answered_and_nothing_is_stored() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let file = scratch.write("shop/src/model/AdminUser.java", USER);
    let before = scratch.dump();
    for path in
        ["src/model/AdminUser.java", "model\\AdminUser.java", "User.java", file.to_str().unwrap()]
    {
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
    assert_eq!((&changed["fields"], &changed["methods"]), (&json!(["int age"]), &json!([])));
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
        let found = sidecar.call("search", json!({ "query": "rename" }))["results"][0].take();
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
        (&json!(true), &json!(["void rebind(String to)"]))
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
        json!(["void later()"])
    );
}

#[test]
fn a_briefing_outlines_the_files_that_bear_on_its_task() {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "Planned", "files": ["Planned.java"] },
        { "name": "Listed", "files": ["Listed.java", "ToBeMade.java", "few", "many/*.java"] },
        { "name": "Named", "description": "修改Named.java和b/Twice.java, as in Node.js. Not Twice.java." },
        { "name": "Dependent", "dependencies": [1] },
        { "name": "Class", "description": "Call OrderService for the order." },
    ]));
    let many = (0..7).map(|at| format!("many/M{at}.java"));
    let named = [
        "Planned.java",
        "Listed.java",
        "few/One.java",
        "deep/Named.java",
        "a/Twice.java",
        "b/Twice.java",
        "OrderService.java",
        "Order.java",
    ];
    many.chain(named.map(str::to_owned)).for_each(|path| class(&scratch, &path));
    assert_eq!(briefed_files(&mut sidecar, "Named"), ["b/Twice.java", "deep/Named.java"]);
    for path in ["many/M3.java", "OrderService.java", "Order.java"] {
        sidecar.call("add_file_summary", json!({ "file_path": path }));
    }
    assert_eq!(
        briefed_files(&mut sidecar, "Listed"),
        ["Listed.java", "few/One.java", "many/M3.java"]
    );
    assert_eq!(briefed_files(&mut sidecar, "Dependent"), ["Planned.java"]);
    assert_eq!(briefed_files(&mut sidecar, "Class"), ["OrderService.java"]);
}

#[test]
fn a_tight_briefing_keeps_the_tasks_own_file_and_its_table() {
    let (scratch, mut sidecar) = with_plan(
        json!(["Base", { "name": "Fill orders", "files": ["Z.java"], "dependencies": [1] }]),
    );
    let members: String = (0..40).map(|at| format!("void step{at}(String input) {{}}\n")).collect();
    for path in ["shop/A.java", "shop/Z.java"] {
        scratch.write(path, &format!("class Steps {{ {members} }}"));
    }
    sidecar.call("add_db_schema", json!({ "ddl": "CREATE TABLE orders (id int)" }));
    sidecar.call("complete_task", json!({ "task_id": 1, "created_files": ["A.java"] }));
    let briefing = sidecar.call("get_task_context", json!({ "task_id": 2, "max_tokens": 700 }));
    assert_eq!(
        (keys(&briefing["file_summaries"]), keys(&briefing["db_schemas"])),
        (vec!["Z.java"], vec!["orders"])
    );
    assert_eq!(briefing["more"], json!({ "workflow_get_file_summary": ["A.java"] }));
}

#[test]
fn an_agent_is_not_sent_the_outline_of_what_it_has_just_written() {
    let (scratch, mut sidecar) = with_plan(json!(["Make", { "name": "Use", "dependencies": [1] }]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    class(&scratch, "Made.java");
    let completion =
        json!({ "task_id": 1, "agent": agent, "created_files": ["Made.java"], "claim_next": true });
    let next = sidecar.call("complete_task", completion)["next"].take();
    assert_eq!(
        (&next["file_summaries"], &next["already_sent"]),
        (&json!(null), &json!(["task-1", "Made.java"]))
    );
}

#[test]
fn a_standard_applies_where_its_glob_could_meet_the_tasks() {
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "Style", "files": ["web/**/*.css"] }]));
    for scope in ["*.css", "web/**", "api/**", "*.rs", "backend"] {
        sidecar.call(
            "add_code_standard",
            json!({ "name": scope, "content": "Rule", "applies_to": scope }),
        );
    }
    assert_eq!(
        keys(&sidecar.call("get_current_task", json!({}))["code_standards"]),
        ["*.css", "web/**"]
    );
}
