//! The arguments and replies of the tools for cached context, and the budget of a briefing.

use std::fs;

use serde_json::json;

use crate::support::{assert_mentions, keys, tokens, with_plan};

const USER: &str = "import java.util.List;\nclass User {\n  String name = \"hunter2\";\n  void rename(String to) { name = to; }\n}\n";

#[test]
fn a_briefing_keeps_to_its_budget_and_names_the_rest() {
    let mut tasks = vec![json!("Step"); 30];
    tasks.push(json!({ "name": "Last", "files": ["User.java"], "dependencies": (1..=30).collect::<Vec<_>>() }));
    let (scratch, mut sidecar) = with_plan(json!(tasks));
    scratch.write("shop/User.java", USER);
    for id in 1..=30 {
        sidecar.call(
            "complete_task",
            json!({ "task_id": id, "notes": "Wrote the handler and its tests. ".repeat(8) }),
        );
    }
    let given = json!({ "name": "Style", "content": "Name things well. ".repeat(900) });
    sidecar.call("add_code_standard", given);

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
    assert_mentions(&bare["more"], &["30 in all", r#""workflow_get_file_summary":["User.java"]"#]);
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
        all.push(sidecar.call("get_file_summary", json!({ "file_path": "User.java" })));
        assert!(all.iter().all(|one| *one == all[0]), "{all:?}");
        let found = sidecar.call("search", json!({ "query": "void" }))["results"][0].take();
        assert_mentions(&found["snippet"], &[all[0]["methods"][1].as_str().unwrap()]);
        assert_eq!((&found["stale"], &found["missing"]), (&all[0]["stale"], &all[0]["missing"]));
        all.remove(0)
    };
    let expected = ["file_path", "description", "fields", "methods", "dependencies"];
    assert_eq!(keys(&everywhere()), expected);

    // The same size and time, as on a file system whose times move in long steps.
    let time = file.metadata().unwrap().modified().unwrap();
    fs::write(&file, USER.replace("rename", "rebind")).unwrap();
    fs::File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
    let changed = everywhere();
    assert_eq!(changed["stale"], json!(true));
    assert_eq!(changed["methods"], json!(["User:", "void rebind(String to)"]));

    fs::remove_file(&file).unwrap();
    assert_eq!(everywhere()["missing"], true);
}

#[test]
fn what_is_saved_is_named_in_the_reply_and_among_the_references() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    scratch.write("shop/src/a.rs", "");
    let saved = sidecar.call("add_file_summary", json!({ "file_path": "a.rs" }));
    assert_eq!(saved["file_path"], "src/a.rs");
    let mut ddl = |ddl| sidecar.call("add_db_schema", json!({ "ddl": ddl }));
    let made = ddl("CREATE TABLE users (id INT); CREATE TABLE old (id INT);");
    assert_eq!(made, json!({ "status": "success", "tables": ["users", "old"] }));
    let dropped = ddl("DROP TABLE old;\nINSERT INTO a VALUES (1);\nINSERT INTO a VALUES (2);");
    assert_eq!(dropped["dropped"], json!(["old"]));
    assert_mentions(&dropped["warnings"], &["INSERT INTO a"]);
    let standard = json!({ "name": "Style", "content": "PEP 8", "applies_to": "python" });
    let reply = sidecar.call("add_code_standard", standard);
    assert_mentions(&reply["warnings"], &["applies_to", "'python'"]);

    sidecar.call("edit", json!({ "remove": "standard:Style" }));
    let names = sidecar.call("get_context_references", json!({}));
    let names = ["files", "schemas", "standards"].map(|it| &names[format!("available_{it}")]);
    assert_eq!(json!(names), json!([["src/a.rs"], ["users"], []]));
    assert_eq!(keys(&sidecar.call("get_context", json!({}))["db_schemas"]), ["users"]);
}
