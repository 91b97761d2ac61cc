//! Cached context and briefings.

use std::fs;

use serde_json::json;

use crate::support::{Scratch, assert_mentions, keys, tokens, with_plan};

#[test]
fn a_briefing_holds_what_bears_on_the_task_and_nothing_else() {
    let (_scratch, mut sidecar) = with_plan(json!([
        "Base",
        "Unrelated",
        { "name": "查询orders表", "description": "See Cart.ts", "type": "backend", "files": ["api/*.rs"], "dependencies": [1] },
    ]));
    sidecar.call(
        "complete_task",
        json!({ "task_id": 1, "notes": "Made it.", "modified_files": ["base.rs"] }),
    );
    sidecar.call("complete_task", json!({ "task_id": 2, "notes": "Elsewhere." }));
    for path in ["api/main.rs", "base.rs", "web/Cart.ts", "web/Other.ts"] {
        sidecar.call("add_file_summary", json!({ "file_path": path }));
    }
    for table in ["orders", "order", "users"] {
        sidecar
            .call("add_db_schema", json!({ "table_name": table, "schema": { "columns": ["id"] } }));
    }
    for (name, scope) in [
        ("all", json!(null)),
        ("by type", json!("Backend")),
        ("by glob", json!("**/*.rs")),
        ("other", json!(["frontend", "*.css"])),
    ] {
        sidecar.call(
            "add_code_standard",
            json!({ "name": name, "content": "Rule", "applies_to": scope }),
        );
    }

    let briefing = sidecar.call("get_task_context", json!({ "task_id": 3 }));
    assert_eq!(
        briefing["dependency_outputs"],
        json!([{ "id": "task-1", "summary": "Made it.", "files": ["base.rs"] }])
    );
    assert_eq!(keys(&briefing["file_summaries"]), ["api/main.rs", "base.rs", "web/Cart.ts"]);
    assert_eq!(keys(&briefing["db_schemas"]), ["orders"]);
    assert_eq!(keys(&briefing["code_standards"]), ["all", "by glob", "by type"]);
}

#[test]
fn a_briefing_keeps_to_its_budget_and_names_the_rest() {
    let mut tasks = vec![json!("Step"); 30];
    tasks.push(json!({ "name": "Last", "dependencies": (1..=30).collect::<Vec<_>>() }));
    let (_scratch, mut sidecar) = with_plan(json!(tasks));
    for id in 1..=30 {
        sidecar.call(
            "complete_task",
            json!({ "task_id": id, "notes": "Wrote the handler and its tests. ".repeat(8) }),
        );
    }
    sidecar.call(
        "add_code_standard",
        json!({ "name": "Style", "content": "Name things well. ".repeat(900) }),
    );

    for budget in [500, 1_500] {
        let briefing =
            sidecar.call("get_task_context", json!({ "task_id": "Last", "max_tokens": budget }));
        assert!(tokens(&briefing.to_string()) <= budget);
        let sent = briefing["dependency_outputs"].as_array().unwrap().len();
        assert_eq!(briefing["more"]["workflow_get_task_output"][0], format!("task-{}", sent + 1));
        assert_eq!(briefing["more"]["workflow_get_context"], json!(["Style"]));
    }
    let bare = sidecar.call("get_task_context", json!({ "task_id": "Last", "max_tokens": 1 }));
    assert_eq!(keys(&bare), ["task", "more"]);
    assert_mentions(&bare["more"], &["30 in all"]);
}

#[test]
fn a_summary_is_found_by_any_spelling_of_its_path_and_replaced_whole() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let file = scratch.write("shop/src/web/Controller.java", "class Controller {}");
    sidecar.call(
        "add_file_summary",
        json!({ "file_path": file, "description": "Old", "fields": ["a"] }),
    );
    sidecar.call(
        "add_file_summary",
        json!({ "file_path": "./src/x/../web/Controller.java", "description": "New" }),
    );
    for path in [json!("Controller.java"), json!("web\\Controller.java"), json!(file)] {
        assert_eq!(
            sidecar.call("get_file_summary", json!({ "file_path": path })),
            json!({ "file_path": "src/web/Controller.java", "description": "New", "fields": [], "methods": [], "dependencies": [] }),
        );
    }
}

#[test]
fn a_summary_says_when_its_file_has_changed_or_gone() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let file = scratch.write("shop/a.rs", "one");
    let outside = scratch.write("elsewhere/b.rs", "one");
    for path in [json!("a.rs"), json!("../elsewhere/b.rs"), json!(outside)] {
        sidecar.call("add_file_summary", json!({ "file_path": path }));
    }
    fs::write(&outside, "never read").unwrap();
    let mut flags = || {
        let summary = sidecar.call("get_file_summary", json!({ "file_path": "a.rs" }));
        let stale_files = sidecar.call("get_context_references", json!({}))["stale_files"].clone();
        json!([summary["stale"], summary["missing"], stale_files])
    };
    fs::write(&file, "one").unwrap();
    assert_eq!(flags(), json!([null, null, null]));
    fs::write(&file, "three").unwrap();
    assert_eq!(flags(), json!([true, null, ["a.rs"]]));
    fs::remove_file(&file).unwrap();
    assert_eq!(flags(), json!([null, true, ["a.rs"]]));
}

#[test]
fn context_belongs_to_the_project_and_a_workflow_brings_its_own_along() {
    let scratch = Scratch::new();
    let mut desktop = scratch.without_project();
    for name in ["First", "Loose"] {
        desktop.call("create", json!({ "feature_name": name }));
    }
    let file = scratch.write("shop/src/a.rs", "");
    desktop.call("add_file_summary", json!({ "workflow_id": "First", "file_path": file }));
    desktop.call(
        "add_code_standard",
        json!({ "workflow_id": "First", "name": "Tabs", "content": "No" }),
    );
    desktop.call("edit", json!({ "workflow_id": "First", "project": scratch.folder("shop") }));
    assert_eq!(
        desktop.call("get_context_references", json!({ "workflow_id": "Loose" }))["available_files"],
        json!([])
    );

    fs::write(file, "changed").unwrap();
    assert_eq!(
        desktop.call("get_file_summary", json!({ "workflow_id": "First", "file_path": "a.rs" }))["stale"],
        true
    );

    let mut code = scratch.in_project("shop");
    code.call("create", json!({ "feature_name": "Second" }));
    code.call("edit", json!({ "workflow_id": "Second", "remove": "standard:Tabs" }));
    let references = code.call("get_context_references", json!({ "workflow_id": "Second" }));
    assert_eq!(
        (&references["available_files"], &references["available_standards"]),
        (&json!(["src/a.rs"]), &json!([]))
    );
}

#[test]
fn a_briefing_tells_what_the_task_is_part_of_and_where_notes_go_on() {
    let (_scratch, mut sidecar) = with_plan(json!([
        "Base",
        { "name": "API", "description": "REST only.", "dependencies": [1], "subtasks": ["Read"] },
    ]));
    sidecar.call("edit", json!({ "description": "For 20 users." }));
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "x".repeat(201) }));
    let briefing = sidecar.call("get_task_context", json!({ "task_id": "Read" }));
    assert_eq!(
        briefing["parent_task"],
        json!({ "id": "task-2", "name": "API", "description": "REST only." })
    );
    assert_eq!(briefing["workflow_description"], "For 20 users.");
    assert_eq!(briefing["dependency_outputs"][0]["notes_continue"], true);
}

#[test]
fn a_name_serves_unless_it_is_a_real_files_path() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    sidecar.call("add_file_summary", json!({ "file_path": "src/Controller.java" }));
    let ending = json!({ "file_path": "Controller.java" });
    assert_eq!(
        sidecar.call("get_file_summary", ending.clone())["file_path"],
        "src/Controller.java"
    );
    scratch.write("shop/Controller.java", "");
    assert_eq!(sidecar.call("get_file_summary", ending)["file_path"], "Controller.java");
}

#[cfg(unix)]
#[test]
fn a_store_or_a_link_out_of_the_project_is_never_read() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let files =
        ["shop/.workflow/workflow.db", "elsewhere/secret"].map(|name| scratch.write(name, "one"));
    std::os::unix::fs::symlink(&files[1], scratch.home.join("shop/link")).unwrap();
    for path in [".workflow/workflow.db", "link"] {
        sidecar.call("add_file_summary", json!({ "file_path": path }));
    }
    files.iter().for_each(|file| fs::write(file, "changed").unwrap());
    assert_eq!(sidecar.call("get_context_references", json!({}))["stale_files"], json!(null));
}

#[test]
fn a_summary_written_ahead_of_its_file_goes_stale_when_the_file_appears() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let path = json!({ "file_path": "a.rs" });
    assert_mentions(&sidecar.call("add_file_summary", path.clone())["warnings"], &["not found"]);
    assert_eq!(sidecar.call("get_file_summary", path.clone())["missing"], json!(null));
    scratch.write("shop/a.rs", "");
    assert_eq!(sidecar.call("get_file_summary", path)["stale"], true);
}
