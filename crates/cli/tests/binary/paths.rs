//! One rule for what a path means, in summaries, briefings and overlap.

use std::fs;

use serde_json::{Value, json};

use crate::outlines::{briefed_files, class, summary};
use crate::support::{Scratch, assert_mentions, with_plan};

#[test]
fn the_summary_of_a_planned_file_replaces_no_other() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    scratch.write("shop/server/config.ts", "export const port = 1;");
    let mut save = |path: Value, description: &str| {
        let given = json!({ "file_path": path, "description": description });
        sidecar.call("add_file_summary", given)["file_path"].take()
    };
    assert_eq!(save(json!("config.ts"), "The server's"), "server/config.ts");
    for path in [json!("./config.ts"), json!(scratch.home.join("shop/config.ts"))] {
        assert_eq!(save(path, "Planned"), "config.ts");
    }
    assert_eq!(summary(&mut sidecar, "config.ts")["description"], "Planned");

    sidecar.call("edit", json!({ "remove": "./config.ts" }));
    sidecar.refused("edit", json!({ "remove": "./config.ts" }), "not_found");
    assert_eq!(summary(&mut sidecar, "config.ts")["description"], "The server's");
}

#[test]
fn a_path_never_means_a_file_that_merely_ends_like_it() {
    let scratch = Scratch::new();
    let real =
        ["src/admin-user.ts", "src/AdminUser.ts", "api/index.ts", "server/config.ts", "page.ts"];
    for path in real {
        scratch.write(&format!("shop/{path}"), "export function run() {}");
    }
    let absolute = |name: &str| scratch.home.join("shop").join(name).to_str().unwrap().to_owned();
    let (user, config) = (absolute("user.ts"), absolute("config.ts"));
    let planned = [
        "user.ts",
        "User.ts",
        &user,
        &config,
        "./config.ts",
        "packages/web/api/index.ts",
        "routes/+page.ts",
    ];

    let mut sidecar = scratch.in_project("shop");
    sidecar.call("create", json!({ "feature_name": "Plan" }));
    for is_summarised in [false, true] {
        for path in real.iter().filter(|_| is_summarised) {
            sidecar.call("add_file_summary", json!({ "file_path": path }));
        }
        for (at, path) in planned.iter().enumerate() {
            sidecar.refused("get_file_summary", json!({ "file_path": path }), "not_found");
            let names =
                ["Listed", "Told", "Later"].map(|name| format!("{name} {at} {is_summarised}"));
            let tasks = json!([
                { "name": names[0], "files": [path] },
                { "name": names[1], "description": format!("Write {path} now.") },
                { "name": names[2], "dependencies": [names[0]] },
            ]);
            sidecar.call("add_task", json!({ "tasks": tasks }));
            for name in names {
                assert_eq!(briefed_files(&mut sidecar, &name), [""; 0], "{name}: {path}");
            }
        }
    }
}

#[test]
fn an_ending_serves_in_a_parents_files_and_a_dependencys() {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "Whole", "files": ["db/User.java"], "subtasks": ["Part"] },
        { "name": "Later", "dependencies": ["Whole"] },
    ]));
    ["src/db/User.java", "src/mydb/User.java"].into_iter().for_each(|path| class(&scratch, path));
    for task in ["Whole", "Part", "Later"] {
        assert_eq!(briefed_files(&mut sidecar, task), ["src/db/User.java"]);
    }
}

#[test]
fn a_large_project_is_searched_to_its_end() {
    let (scratch, mut sidecar) = with_plan(json!([{ "name": "Edit", "files": ["Deep.java"] }]));
    for folder in 0..51 {
        let first = scratch.write(&format!("shop/assets/{folder}/0"), "");
        (1..1_000)
            .for_each(|at| fs::hard_link(&first, first.with_file_name(at.to_string())).unwrap());
    }
    for path in ["a/Twice.java", "z/z/z/Twice.java", "z/z/z/Deep.java"] {
        class(&scratch, path);
    }
    assert_eq!(briefed_files(&mut sidecar, "Edit"), ["z/z/z/Deep.java"]);
    assert_eq!(summary(&mut sidecar, "Deep.java")["file_path"], "z/z/z/Deep.java");
    sidecar.refused("get_file_summary", json!({ "file_path": "Twice.java" }), "ambiguous");
}

#[test]
fn a_completion_finds_its_files_by_their_endings() {
    let (scratch, mut sidecar) = with_plan(json!(["One", "Two"]));
    scratch.write("shop/src/api/cart.ts", "export function total() {}");
    let mut complete = |task: &str, file: &str| {
        sidecar.call("claim_task", json!({ "task_id": task }));
        let done = json!({ "task_id": task, "notes": "Done.", "created_files": [file] });
        sidecar.call("complete_task", done)["warnings"].take()
    };
    assert_eq!(complete("task-1", "cart.ts"), Value::Null);
    assert_mentions(&complete("task-2", "./cart.ts")[0], &["cart.ts"]);
    let found = sidecar.call("search", json!({ "query": "total" }));
    assert_eq!(found["results"][0]["ref"], "src/api/cart.ts");
}

#[test]
fn tasks_overlap_by_the_files_that_their_paths_mean() {
    let scratch = Scratch::new();
    scratch.write("shop/src/db/user.ts", "");
    for path in ["index.ts", "src/index.ts"] {
        scratch.write(&format!("shop/{path}"), "");
    }
    let mut sidecar = scratch.in_project("shop");
    for (one, two, overlaps) in [
        ("user.ts", "src/db/user.ts", true),
        ("db/user.ts", "user.ts", true),
        ("user.ts", "src/db", true),
        ("user.ts", "src/**/*.ts", true),
        ("planned.ts", "src/planned.ts", true),
        ("./planned.ts", "planned.ts", true),
        ("./planned.ts", "src/planned.ts", false),
        ("./user.ts", "src/db/user.ts", false),
        ("b/user.ts", "src/db/user.ts", false),
        ("index.ts", "src/index.ts", false),
    ] {
        for files in [[one, two], [two, one]] {
            let tasks = files.map(|file| json!({ "name": file, "files": [file] }));
            let plan = json!({ "feature_name": format!("{files:?}"), "tasks": [tasks[0], tasks[1], "Free"] });
            let id = sidecar.call("create", plan)["workflow_id"].take();
            let review = sidecar.call("review_plan", json!({ "workflow_id": id }));
            let mut problems = review["problems"].as_array().unwrap().iter();
            assert_eq!(problems.any(|it| it["kind"] == "same_files"), overlaps, "{files:?}");
            let mut claim =
                |agent| sidecar.call("claim_task", json!({ "workflow_id": id, "agent": agent }));
            let [_, second, third] = ["first", "second", "third"].map(&mut claim);
            assert_eq!(second["task"]["name"] == "Free", overlaps, "{files:?}");
            assert_eq!(third["warnings"].is_array(), overlaps, "{files:?}: {third}");
            sidecar.call("delete", json!({ "workflow_id": id }));
        }
    }
}

#[test]
fn overlap_counts_across_the_workflows_of_one_project() {
    let tasks = json!([{ "name": "Same", "files": ["src/user.ts"] }, "Free"]);
    let (scratch, mut first) = with_plan(tasks.clone());
    first.call("claim_task", json!({}));
    let claims = |project: &str| {
        let mut sidecar = scratch.in_project(project);
        let plan = json!({ "feature_name": "Backlog", "tasks": tasks });
        let id = sidecar.call("create", plan)["workflow_id"].take();
        ["a", "b"]
            .map(|agent| sidecar.call("claim_task", json!({ "workflow_id": id, "agent": agent })))
    };
    let [passed_over, warned] = claims("shop");
    assert_eq!(
        (&passed_over["task"]["name"], &warned["task"]["name"]),
        (&json!("Free"), &json!("Same"))
    );
    assert_mentions(&warned["warnings"], &["task-1", "Plan", "src/user.ts"]);

    let [elsewhere, _] = claims("blog");
    assert_eq!(
        (&elsewhere["task"]["name"], &elsewhere["warnings"]),
        (&json!("Same"), &Value::Null)
    );
}

#[test]
fn a_summary_of_a_name_that_several_files_have_is_refused() {
    let scratch = Scratch::new();
    for path in ["shop/api/index.ts", "shop/web/index.ts"] {
        scratch.write(path, "export function run() {}");
    }
    let mut sidecar = scratch.in_project("shop");
    sidecar.call("create", json!({ "feature_name": "Plan" }));
    for tool in ["add_file_summary", "get_file_summary"] {
        sidecar.refused(tool, json!({ "file_path": "index.ts" }), "ambiguous");
    }
    sidecar.call("add_file_summary", json!({ "file_path": "./index.ts", "description": "New" }));
    let found = sidecar.call("get_file_summary", json!({ "file_path": "./index.ts" }));
    assert_eq!(found["description"], "New");
}

#[test]
fn a_standard_for_an_extension_reaches_a_planned_folder_but_no_file_without_one() {
    let scratch = Scratch::new();
    scratch.write("shop/bin/serve", "#!/bin/sh");
    let mut sidecar = scratch.in_project("shop");
    let cases =
        [("Makefile", [""; 0].as_slice()), ("bin/serve", &["bin"]), ("payments", &["*.py"])];
    let tasks = cases.map(|(path, _)| json!({ "name": path, "files": [path] }));
    sidecar.call("create", json!({ "feature_name": "Plan", "tasks": tasks }));
    for scope in ["*.py", "bin"] {
        let standard = json!({ "name": scope, "content": "Rule", "applies_to": scope });
        sidecar.call("add_code_standard", standard);
    }
    for (path, expected) in cases {
        let briefing = sidecar.call("get_task_context", json!({ "task_id": path }));
        let standards = briefing["code_standards"].as_object().into_iter().flat_map(|it| it.keys());
        assert_eq!(Vec::from_iter(standards), expected, "{path}");
    }
}

#[test]
fn a_summary_that_is_saved_ahead_of_its_file_by_a_short_name_does_not_pass_for_fresh() {
    let scratch = Scratch::new();
    scratch.write("shop/api/index.ts", "export function run() {}");
    let mut sidecar = scratch.in_project("shop");
    let tasks = json!([{ "name": "One", "files": ["web/cart.ts"] }]);
    sidecar.call("create", json!({ "feature_name": "Plan", "tasks": tasks }));
    for (name, stored) in [("cart.ts", "web/cart.ts"), ("till.ts", "till.ts")] {
        sidecar.call("add_file_summary", json!({ "file_path": name, "description": "Planned" }));
        scratch.write(&format!("shop/web/{name}"), "export function run() {}");
        let found = summary(&mut sidecar, name);
        assert_eq!(json!([found["file_path"], found["stale"]]), json!([stored, true]));
    }
    sidecar.call("add_file_summary", json!({ "file_path": "./index.ts", "description": "New" }));
    assert_eq!(summary(&mut sidecar, "./index.ts")["stale"], json!(null));
}
