use serde_json::{Value, json};
use workflow_core::model::FindingKind::*;

use crate::support::{Desk, column, imported, links, refusal};

#[test]
fn task_masters_ids_are_read_in_every_spelling() {
    let (plan, findings) = imported(
        r#"{ "tasks": [
            { "id": 8, "title": "A", "status": "in-progress", "priority": "high", "subtasks": [
                { "id": 8.1, "title": "B", "status": "done", "parentId": "undefined" },
                { "id": 8.10, "title": "C", "status": "todo", "dependencies": [1] },
                { "id": "8-2", "title": "D", "status": "review", "dependencies": ["8.10"] }
            ] },
            { "id": "9", "title": "E", "dependencies": ["8.1, 8.2"], "details": "Use a queue",
              "testStrategy": "Load it", "complexity": 7 },
        ] }"#,
    );
    assert_eq!(findings, []);
    assert_eq!(links(&plan, "parent"), ["B>A", "C>A", "D>A"]);
    assert_eq!(links(&plan, "dependencies"), ["C>B", "D>C", "E>B", "E>D"]);
    let last = plan["tasks"].as_array().unwrap().iter().find(|task| task["name"] == "E").unwrap();
    assert_eq!(last["description"], "Details: Use a queue\n\nComplexity: 7");
    assert_eq!(last["acceptance"], json!(["Load it"]));
}

#[test]
fn a_subtasks_bare_number_is_a_sibling_before_it_is_a_task() {
    let subtasks = json!([
        { "id": 1, "title": "D" },
        { "id": 3, "title": "E", "dependencies": [1, 2] },
    ]);
    let tasks = json!([
        { "id": 1, "title": "A" }, { "id": 2, "title": "B" },
        { "id": 3, "title": "C", "subtasks": subtasks },
    ]);
    let (plan, findings) = imported(json!({ "tasks": tasks }).to_string());
    assert_eq!(links(&plan, "dependencies"), ["E>B", "E>D"]);
    assert_eq!(findings, [Ambiguous, ReadAsSiblings]);
}

#[test]
fn open_subtasks_of_a_finished_task_are_not_offered() {
    let subtasks = json!([{ "id": 1, "title": "B", "status": "pending" }]);
    let tasks = json!([{ "id": 1, "title": "A", "status": "done", "subtasks": subtasks }]);
    let (plan, findings) = imported(json!({ "tasks": tasks }).to_string());
    assert_eq!(column(&plan, "status"), json!(["completed", "cancelled"]));
    assert_eq!(findings, [LeftOver]);
}

#[test]
fn each_tag_becomes_a_workflow_with_ids_of_its_own() {
    let tag = |name| json!({ "tasks": [{ "id": 1, "title": name }], "metadata": {} });
    let tags = json!({ "api": tag("A"), "empty": { "tasks": [] }, "web": tag("B") });
    let mut desk = Desk::new();
    desk.write("tasks.json", tags.to_string());
    assert_eq!(desk.import("tasks.json").unwrap().findings[0].kind, NoTasks);
    let names = ["api", "web"].map(|tag| column(&desk.workflow(tag), "name"));
    assert_eq!(names, [json!(["A"]), json!(["B"])]);
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\r\n\r\n")).collect()
}

#[test]
fn beads_links_point_the_way_that_beads_means_them() {
    let link = |other, kind| json!({ "depends_on_id": other, "type": kind });
    let (plan, findings) = imported(lines(&[
        json!({ "id": "b-a", "title": "A", "priority": 0, "status": "hooked" }),
        json!({ "id": "b-a.1", "title": "B", "priority": 4 }),
        json!({ "id": "b-c", "title": "C", "dependencies": [link("b-a", "parent-child"), link("b-a.1", "blocks")] }),
        json!({ "id": "b-d", "title": "D", "dependencies": [link("b-a", "related"), link("b-gone", "blocks")] }),
        json!({ "id": "b-e", "title": "E", "dependencies": [link("b-d", "conditional-blocks")] }),
    ]));
    assert_eq!(links(&plan, "parent"), ["B>A", "C>A"]);
    assert_eq!(links(&plan, "dependencies"), ["C>B", "E>D"]);
    assert_eq!(column(&plan, "priority"), json!(["critical", "low", null, null, null]));
    assert_eq!(
        plan["tasks"][3]["description"],
        "Related: b-a\n\nDependency in the source: 'b-gone'"
    );
    assert_eq!(findings, [Conditional, Dangling]);
}

#[test]
fn beads_keeps_comments_and_dates_and_lists_each_line_passed_over() {
    let comment =
        json!({ "id": 1, "author": "bot", "text": "Seen", "created_at": "2026-01-02T00:00:00Z" });
    let text = lines(&[
        json!({ "id": "b-a", "title": "A", "status": "closed", "close_reason": "Fixed", "comments": [comment],
            "created_at": "2026-01-01T08:00:00+08:00", "closed_at": "2026-01-03T00:00:00.5Z" }),
        json!({ "id": "b-b", "title": "B", "status": "tombstone" }),
        json!({ "id": "b-c", "title": "C", "issue_type": "message" }),
        json!({ "_type": "memory", "key": "style", "value": "terse" }),
    ]);
    let (plan, findings) = imported(text + "<<<<<<< HEAD\n");
    assert_eq!(findings, [Deleted, NotWork, NotWork, Unreadable]);
    let [task] = &plan["tasks"].as_array().unwrap()[..] else { panic!("{plan}") };
    assert_eq!(task["output"]["summary"], "Fixed");
    assert_eq!(task["notes"][0]["text"], "Seen");
    assert_eq!(task["created_at"], "2026-01-01T00:00:00.000Z");
    assert_eq!(task["finished_at"], "2026-01-03T00:00:00.500Z");
}

#[test]
fn shrimps_analysis_is_kept_once_and_its_chinese_words_are_understood() {
    let files = json!([
        { "path": "a.rs", "type": "待修改" },
        { "path": "b.rs", "type": "REFERENCE", "lineStart": 1, "lineEnd": 9 },
    ]);
    let tasks = json!([
        { "id": "x", "name": "A", "status": "已完成", "summary": "Built", "analysisResult": "Why", "relatedFiles": files },
        { "id": "y", "name": "A", "status": "待處理", "analysisResult": "Why", "dependencies": [{ "taskId": "x" }] },
    ]);
    let (plan, findings) = imported(json!({ "tasks": tasks }).to_string());
    assert_eq!(
        (&plan["source"]["format"], &plan["description"]),
        (&json!("shrimp"), &json!("Why"))
    );
    assert_eq!(column(&plan, "status"), json!(["completed", "pending"]));
    assert_eq!(column(&plan, "dependencies"), json!([null, ["task-1"]]));
    assert_eq!(plan["tasks"][0]["files"], json!(["a.rs"]));
    assert!(plan["tasks"][0]["description"].as_str().unwrap().contains("`b.rs:1-9` (reference)"));
    assert_eq!(findings, []);
}

#[test]
fn the_go_servers_fields_are_found_by_name_in_lists_or_maps() {
    let tasks = [
        json!({ "id": "task-1", "name": "建表", "status": "completed", "completed_at": "2025-05-01T00:00:00Z" }),
        json!({ "id": "task-2", "name": "接口", "dependencies": ["task-1"], "completed_at": "0001-01-01T00:00:00Z" }),
    ];
    let output = json!({ "task_id": "task-1", "summary": "好", "key_decisions": ["用 UUID"] });
    let group = json!({ "id": "g1", "name": "后端", "task_ids": ["task-2"] });
    let in_lists = json!({ "feature_name": "订单", "tasks": tasks, "task_outputs": [output], "task_groups": [group],
        "file_summaries": [{ "file_path": "a.go", "description": "入口" }] });
    let in_maps = json!({ "workflows": { "w": { "FeatureName": "订单", "Tasks": { "task-1": tasks[0], "task-2": tasks[1] },
        "context": { "taskOutputs": { "task-1": output }, "task_groups": { "g1": group }, "file_summaries": { "a.go": { "description": "入口" } } } } } });
    for document in [in_lists, in_maps] {
        let (plan, findings) = imported(document.to_string());
        assert_eq!((&plan["feature_name"], findings), (&json!("订单"), vec![]));
        assert_eq!(links(&plan, "dependencies"), ["接口>建表"]);
        assert_eq!(column(&plan, "group"), json!([null, "后端"]));
        assert_eq!(column(&plan, "finished_at"), json!(["2025-05-01T00:00:00.000Z", null]));
        assert_eq!(plan["tasks"][0]["output"]["decisions"], json!(["用 UUID"]));
        assert_eq!(plan["context"][0]["name"], "a.go");
    }
}

#[test]
fn another_tools_list_keeps_its_finished_work() {
    let issues = json!([
        { "number": 7, "title": "A", "state": "CLOSED", "body": "Text" },
        { "number": 8, "title": "B", "state": "OPEN" },
        { "number": 9, "title": "C", "state": "CLOSED", "stateReason": "NOT_PLANNED" },
    ]);
    let (plan, findings) = imported(issues.to_string());
    assert_eq!((&plan["source"]["format"], findings), (&json!("unknown"), vec![]));
    assert_eq!(column(&plan, "status"), json!(["completed", "pending", "cancelled"]));
    assert_eq!([&plan["tasks"][0]["id"], &plan["tasks"][0]["description"]], ["task-7", "Text"]);
    for name in ["title", "name"] {
        let todos = json!([
            { "id": 1, name: "A", "completed": true },
            { "id": 2, name: "B", "done": true },
            { "id": 3, name: "C", "done": false },
        ]);
        let statuses = column(&imported(todos.to_string()).0, "status");
        assert_eq!(statuses, json!(["completed", "completed", "pending"]));
    }
}

#[test]
fn a_file_with_no_tasks_says_why() {
    let too_deep = "[".repeat(100_000);
    for (text, why) in [
        (" \n", "is empty"),
        (r#"{ "tasks": [] }"#, "has an empty list"),
        (r#"{ "name": "app", "version": 1 }"#, "lists no tasks"),
        (r#"{ "tasks": [{ "label": "build", "command": "make" }] }"#, "lists no tasks"),
        (r#"{ "tasks": [{ "name": "build", "command": "make" }] }"#, "lists no tasks"),
        (r#"{ "tasks": { "dev": "deno run", "build": { "dependsOn": [] } } }"#, "lists no tasks"),
        ("{ \"tasks\": [\n{ \"title\": \"A\"", "is not valid JSON"),
        (&too_deep, "is not valid JSON"),
        (r#"{ "id": "b-1", "title": "A", "status": "tombstone" }"#, "b-1 'A': passed over"),
        (r#"{ "format": "workflow-manager", "version": 99, "workflows": 0 }"#, "Update Workflow"),
        (r#"{ "format": "workflow-manager", "version": 1, "workflows": 0 }"#, "damaged export"),
        (r#"{ "format": "workflow-manager", "version": "1", "workflows": [] }"#, "damaged export"),
        ("Here it is:\n{\n  \"tasks\": [\n    { \"id\": 1 }\n  ]\n}", "has no checklist item"),
        ("Some thoughts.\nNo plan yet.", "has no checklist item"),
        ("PK\u{3}\u{4}\0\0\u{8}\0\0\0\u{1}\u{2}", "Save the sheet as CSV"),
    ] {
        let error = refusal(text).to_string();
        assert!(error.contains("plan.txt") || why.starts_with("Update"), "{error}");
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn whole_numbers_may_have_a_point_and_words_may_be_full_width() {
    let (plan, findings) = imported(
        r#"{ "tasks": [
            { "id": 1.0, "title": "A", "status": "ｄｏｎｅ" },
            { "id": 2.0, "title": "B", "dependencies": [1.0], "subtasks": [
                { "id": 3.0, "title": "C" }, { "id": 4.0, "title": "D", "dependencies": [3.0] }
            ] }
        ] }"#,
    );
    assert_eq!(findings, []);
    assert_eq!(links(&plan, "dependencies"), ["B>A", "D>C"]);
    assert_eq!(plan["tasks"][0]["status"], "completed");
}

#[test]
fn a_plan_copied_from_a_chat_may_keep_its_fence() {
    let shrimp = json!({ "tasks": [{ "name": "A", "relatedFiles": [] }] });
    let beads = json!({ "id": "b-a", "title": "A" });
    for text in [format!("{shrimp:#}"), beads.to_string(), "Name,Status\nA,done".to_owned()] {
        let (plan, findings) = imported(format!("```text\n{text}\n```\n"));
        assert_eq!((column(&plan, "name"), findings), (json!(["A"]), vec![]), "{text}");
    }
}

#[test]
fn a_time_that_an_export_could_not_hold_is_left_out() {
    let early = "-005000-01-01T00:00:00Z";
    let task = json!({ "name": "A", "status": "completed", "created_at": early, "started_at": early, "claimed_at": early,
        "finished_at": early, "notes": [{ "text": "B", "at": early }], "pauses": [{ "start": early, "end": early }] });
    let plan = json!({ "feature_name": "Plan", "created_at": early, "tasks": [task] });
    for text in [
        json!({ "format": "workflow-manager", "version": 1, "workflows": [plan] }).to_string(),
        json!({ "id": "a", "title": "A", "comments": [{ "text": "B", "created_at": early }] })
            .to_string(),
        json!({ "tasks": [{ "title": "A" }], "metadata": { "created": early } }).to_string(),
        format!("Name,Created\nA,{early}\n"),
    ] {
        let plan = imported(&text).0;
        assert!(serde_json::from_value::<workflow_core::transfer::Plan>(plan).is_ok(), "{text}");
    }
}

#[test]
fn a_damaged_export_is_refused_briefly_and_by_its_line() {
    let long = "x".repeat(100_000);
    for field in ["status", "priority", "uuid", "order", "files", "created_at"] {
        let plans = json!([{ "tasks": [{ field: long }] }]);
        let text = json!({ "format": "workflow-manager", "version": 1, "workflows": plans });
        for before in ["", "// Edited\n"] {
            let error = refusal(format!("{before}{text}")).to_string();
            assert!(error.len() < 1_000 && error.contains("at line 1"), "{field}: {}", error.len());
        }
    }
}
