//! Each bad input gets its code, names its argument and leaves every row as it was.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, body, with_plan};

fn fixture() -> (Scratch, Sidecar) {
    let (scratch, mut sidecar) = with_plan(json!(["Twin", "Twin"]));
    sidecar.call("create_task_group", json!({ "name": "Empty", "task_ids": [] }));
    sidecar.call("create", json!({ "feature_name": "Old" }));
    sidecar.call("delete", json!({ "workflow_id": "Old" }));
    (scratch, sidecar)
}

fn assert_refused(code: &str, cases: &[(&str, Value, &[&str])]) {
    let (scratch, mut sidecar) = fixture();
    let before = scratch.dump();
    for (tool, arguments, parts) in cases {
        assert_mentions(sidecar.refused(tool, arguments.clone(), code), parts);
        assert!(scratch.dump() == before, "{tool} changed the store on {parts:?}");
    }
}

fn plan(tasks: Value) -> Value {
    json!({ "feature_name": "New", "tasks": tasks })
}

#[test]
fn an_invalid_argument_is_named() {
    #[rustfmt::skip]
    assert_refused("invalid_argument", &[
        ("create", json!({}), &["feature_name: is required"]),
        ("create", json!({ "feature_name": "  " }), &["feature_name: must not be empty"]),
        ("create", json!({ "feature_name": { "a": 1 } }), &["feature_name:", "a string"]),
        ("create", json!({ "feature_name": "X", "granularity": "tiny" }), &["granularity:", "coarse, medium, fine"]),
        ("create", json!({ "feature_name": "X", "goal": "make it fast" }), &["'goal'", "would be lost"]),
        ("create", json!({ "feature_name": "X", "project": "relative/path" }), &["project:", "absolute"]),
        ("create", json!({ "feature_name": "X", "project": "~" }), &["project:", "home folder"]),
        ("create", json!({ "feature_name": "X", "project": "~/absent" }), &["project:", "not a folder"]),
        ("create", json!({ "feature_name": "X", "template": "crud", "variables": ["Order"] }), &["[0]", "name=value"]),
        ("create", json!({ "feature_name": "X", "template": "crud", "language": "fr" }), &["language", "en or zh"]),
        ("create", json!("not an object"), &["arguments:", "an object"]),
        ("create", json!([1]), &["arguments:", "a list"]),
        ("create", plan(json!(["A", { "description": "No name" }])), &["tasks[1].name:"]),
        ("create", plan(json!(["A", null, "B"])), &["tasks[1]:", "a task"]),
        ("create", plan(json!("[{\"name\": \"A\"")), &["tasks:", "broken JSON"]),
        ("create", plan(json!(["A", { "name": "B", "priority": "soon" }])), &["tasks[1].priority:", "high"]),
        ("create", plan(json!([{ "name": "A", "status": "maybe" }])), &["tasks[0].status:", "completed"]),
        ("create", plan(json!([{ "name": "A", "needs_review": "maybe" }])), &["tasks[0].needs_review:"]),
        ("create", plan(json!([{ "name": "A", "order": "first" }])), &["tasks[0].order:", "whole number"]),
        ("create", plan(json!([{ "name": "A", "estimated_minutes": -5 }])), &["tasks[0].estimated_minutes:", "2h"]),
        ("create", plan(json!([{ "name": "A", "estimated_minutes": "a while" }])), &["tasks[0].estimated_minutes:"]),
        ("create", plan(json!([{ "name": "A", "dependencies": [{}] }])), &["tasks[0].dependencies[0]:"]),
        ("create", plan(json!([{ "name": "A", "key": "k" }, { "name": "B", "key": "k" }])), &["tasks[1].key:", "tasks[0]"]),
        ("create", plan(json!([{ "name": "A", "subtasks": [{}] }])), &["tasks[0].subtasks[0].name:"]),
        ("add_task", json!({ "tasks": [{ "name": "A", "description": "Own" }], "description": "For them all" }), &["would be lost"]),
        ("add_task", json!({}), &["task:", "nothing to add"]),
        ("add_task", json!({ "task": { "name": "A", "dependencies": ["Empty"] } }), &["task.dependencies[0]:", "'Empty'"]),
        ("edit_task", json!({ "task_id": 2 }), &["task:", "nothing to change"]),
        ("edit_task", json!({ "task_id": 2, "clear": ["name"] }), &["clear[0]:", "description"]),
        ("edit_task", json!({ "task": { "name": "A" } }), &["task_id: is required"]),
        ("complete_task", json!({ "notes": "Done." }), &["task_id: is required"]),
        ("delete", json!({}), &["workflow_id: is required"]),
        ("edit", json!({}), &["Nothing to change"]),
        ("list", json!({ "status": "old" }), &["status:", "archived"]),
        ("list", json!({ "all_projects": "perhaps" }), &["all_projects:", "true or false"]),
        ("get_detail", json!({ "cursor": "nonsense" }), &["cursor:", "start again"]),
        ("get_detail", json!({ "cursor": "p3-abc" }), &["cursor:"]),
        ("get_task_context", json!({ "task_id": 2, "max_tokens": 0 }), &["max_tokens:", "at least 1"]),
        ("show_dependency_graph", json!({ "format": "png" }), &["format:", "mermaid"]),
        ("create_task_group", json!({ "name": "G" }), &["task_ids: is required"]),
        ("add_file_summary", json!({ "description": "No path" }), &["file_path: is required"]),
        ("add_db_schema", json!({}), &["table_name", "ddl"]),
        ("add_db_schema", json!({ "ddl": "SELECT 1;" }), &["ddl:", "CREATE TABLE", "SELECT"]),
        ("add_db_schema", json!({ "ddl": "CREATE TABLE a (b INT)", "schema": { "columns": ["c"] } }), &["one of the two"]),
        ("add_db_schema", json!({ "table_name": "t" }), &["schema: is required", "columns"]),
        ("add_db_schema", json!({ "table_name": "t", "schema": {} }), &["schema: is empty"]),
        ("add_db_schema", json!({ "table_name": "t", "schema": "id int" }), &["schema:", "an object"]),
        ("add_code_standard", json!({ "name": "N", "content": " " }), &["content:"]),
    ]);
}

#[test]
fn each_class_of_refusal_has_its_code_and_names_its_argument() {
    let task = |name| json!({ "task_id": name });
    assert_refused("not_found", &[("complete_task", task("Twim"), &["task_id:", "task-1 'Twin'"])]);
    assert_refused("ambiguous", &[("complete_task", task("Twin"), &["task-1", "task-2"])]);
    let archived = json!({ "workflow_id": "Old", "task": "A" });
    assert_refused("conflict", &[("add_task", archived, &["workflow_id:", "unarchive"])]);
    let ring = |n| plan((1..=n).map(|at| json!({ "name": "A", "deps": [at % n + 1] })).collect());
    assert_refused("cycle", &[("create", ring(1), &["tasks[0] 'A' → tasks[0] 'A'"])]);
    assert_refused("cycle", &[("create", ring(3000), &["3000 tasks in all"])]);
}

#[test]
fn input_over_a_limit_is_named_with_the_limit() {
    let (name, text) = ("名".repeat(501), "x".repeat(256 * 1024 + 1));
    let subtasks = (0..40).fold(json!([]), |inner, _| json!([{ "name": "A", "subtasks": inner }]));
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
    #[rustfmt::skip]
    assert_refused("too_large", &[
        ("create", json!({ "feature_name": name }), &["feature_name:", "500"]),
        ("create", json!({ "feature_name": "X", "description": text }), &["description:", "256 KiB"]),
        ("create", plan(json!(subtasks.to_string())), &["subtasks", "64"]),
        ("create", plan(json!(["A", name])), &["tasks[1].name:", "500"]),
        ("create", plan(json!(vec!["A"; 5001])), &["tasks:", "5000"]),
        ("add_task", json!({ "task": { "name": "A", "dependencies": vec![1; 1001] } }), &["task.dependencies:", "1000"]),
        ("add_task", json!({ "task": { "name": "A", "acceptance": [text] } }), &["task.acceptance:"]),
        ("complete_task", json!({ "task_id": 2, "notes": text }), &["notes:", "256 KiB"]),
        ("complete_task", json!({ "task_id": 2, "summary": text }), &["summary:"]),
        ("create_task_group", json!({ "name": name, "task_ids": [2] }), &["name:", "500"]),
        ("add_file_summary", json!({ "file_path": "a", "fields": [text] }), &["fields:"]),
        ("add_code_standard", json!({ "name": "N", "content": text }), &["content:"]),
        ("add_db_schema", json!({ "table_name": "t", "schema": { "columns": [text] } }), &["schema:"]),
        ("add_db_schema", json!({ "table_name": "t", "schema": json!({ "columns": nested(70) }).to_string() }), &["schema:", "64"]),
        ("create", json!({ "feature_name": "X", "tasks": nested(62) }), &["65 levels", "64"]),
        ("create", json!({ "feature_name": "X", "description": "x".repeat(20 << 20) }), &["8 MiB"]),
    ]);
}

#[test]
fn text_that_is_not_unicode_is_a_tool_failure() {
    let (scratch, mut sidecar) = fixture();
    let before = scratch.dump();
    for name in [&br"\ud83d"[..], b"\xd6\xd0\xce\xc4"] {
        let head = br#"{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"workflow_create","arguments":{"feature_name":""#;
        sidecar.send_bytes(&[head, name, br#""}}}"#].concat());
        assert_eq!(body(&sidecar.receive())["code"], "invalid_argument");
    }
    assert!(scratch.dump() == before);
}

#[test]
fn a_store_that_cannot_be_used_is_refused_untouched() {
    let made = |sql: &str| {
        let (scratch, sidecar) = with_plan(json!(["A"]));
        sidecar.close();
        scratch.connect().execute_batch(sql).unwrap();
        scratch
    };
    let damaged = Scratch::new();
    damaged.write(".workflow-manager/workflow.db", &"This is no database. ".repeat(400));
    let emptied = made("");
    std::fs::write(emptied.store(), "").unwrap();
    let cases = [
        (damaged, "backups"),
        (emptied, "missing or empty"),
        (made("UPDATE meta SET value = 99; PRAGMA user_version = 99"), "Update Workflow Manager"),
        (made("PRAGMA application_id = 7; PRAGMA journal_mode = DELETE"), "another program"),
    ];
    for (scratch, advice) in cases {
        let before = std::fs::read(scratch.store()).unwrap();
        let mut sidecar = scratch.in_project("shop");
        assert_mentions(sidecar.refused("list", json!({}), "storage"), &[advice, "workflow.db"]);
        sidecar.refused("create", json!({ "feature_name": "X" }), "storage");
        sidecar.close();
        assert!(std::fs::read(scratch.store()).unwrap() == before, "{advice}");
    }
}

/// The call that is shown beside the error for these arguments.
fn shown_call(sidecar: &mut Sidecar, tool: &str, arguments: Value) -> Value {
    let message = sidecar.refused(tool, arguments, "invalid_argument");
    let (_, call) = message.split_once("A valid call: ").unwrap_or_else(|| panic!("{message}"));
    serde_json::from_str(call).unwrap()
}

#[test]
fn an_argument_that_cannot_be_read_comes_back_with_a_call_that_can() {
    let listed = Scratch::new().without_project().request("tools/list", json!({}));
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap().trim_start_matches("workflow_");
        let scratch = Scratch::new();
        let mut sidecar = scratch.in_project("shop");
        scratch.write("shop/src/form.ts", "");
        let own_name = if name == "create" { "Other" } else { "Login" };
        sidecar.call("create", json!({ "feature_name": own_name, "tasks": ["A", "B"] }));
        sidecar.call("update_progress", json!({ "task_id": 1, "note": "Begun" }));
        // Prose has a place in these, so only a wrong argument shows their call.
        let mut wrong = match name {
            "complete_task" | "add_task" | "edit_task" => json!({ "task_id": [[]], "tasks": [7] }),
            _ => json!({ "remark": "some prose" }),
        };
        let valid = shown_call(&mut sidecar, name, wrong);
        assert_eq!(sidecar.call(name, valid.clone()).get("warnings"), None, "{name}");

        for (field, schema) in tool["inputSchema"]["properties"].as_object().unwrap() {
            // Any value can be an item of a list of texts.
            if schema["items"]["type"] != "string" {
                wrong = valid.clone();
                wrong[field] = json!([[7]]);
                let shown = shown_call(&mut sidecar, name, wrong);
                assert!(shown.get(field).is_some(), "{name} {field}: {shown}");
                let reply = sidecar.attempt(name, shown);
                assert!(!reply.to_string().contains("A valid call"), "{name} {field}: {reply}");
            }
        }
    }
}
