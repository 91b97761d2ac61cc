//! What models really send is read as they meant it.

use serde_json::{Value, json};

use crate::support::{assert_mentions, pluck, with_plan};

#[test]
fn every_spelling_of_a_task_reads_the_same() {
    let clean = json!({ "name": "Login", "priority": "high", "order": 2, "estimated_minutes": 90, "dependencies": ["task-1"], "files": ["a.ts"] });
    let calls = [
        json!({ "task": clean }),
        json!({ "task": clean.to_string() }),
        json!({ "tasks": json!([clean]).to_string() }),
        json!({ "tasks": [clean.to_string()] }),
        json!({ "tasks": clean }),
        json!({ "task": [clean] }),
        json!({ "task": {}, "tasks": [clean] }),
        json!({ "task": "Login", "tasks": [], "priority": "high", "order": 2, "minutes": 90, "dependencies": [1], "files": ["a.ts"] }),
        json!({ "task": clean, "tasks": null, "workflow_id": "null" }),
        json!(json!({ "task": clean }).to_string()),
        clean.clone(),
        json!({ "task": "Login", "priority": "P1", "order": "2", "estimate": "1h 30m", "depends_on": 1, "files": "a.ts" }),
        json!({ "tasks": ["Login"], "priority": "HIGH", "order": 2.0, "minutes": "90", "deps": "#1", "files": "[\"a.ts\"]" }),
        json!({ "workflowId": "plan", "task": {
            "title": "Login", "priority": "高", "order": 2, "estimatedMinutes": "1.5小时", "dependsOn": "[\"task1\", \"1.0\"]",
            "files": [".\\a.ts"], "type": "null", "group": "", "parent": null, "acceptance": ["null"], "status": "TODO",
        } }),
    ];
    for arguments in calls {
        let (scratch, mut sidecar) = with_plan(json!(["First"]));
        scratch.write("shop/a.ts", "");
        let reply = sidecar.call("add_task", arguments.clone());
        assert_eq!(
            reply,
            json!({ "status": "success", "task_id": "task-2", "task_ids": ["task-2"], "message": "task-2 waits for task-1" }),
            "{arguments}"
        );
        let mut expected = clean.clone();
        (expected["id"], expected["status"]) = (json!("task-2"), json!("pending"));
        assert_eq!(sidecar.tasks()[1], expected, "{arguments}");
    }
}

#[test]
fn statuses_and_estimates_are_read_in_other_words() {
    let statuses = ["已完成", "Done", "in-progress", "In Progress", "canceled", "待办"];
    let estimates = [
        json!("2h"),
        json!("45 min"),
        json!("半小时"),
        json!("1-2 hours"),
        json!("1d"),
        json!(7.0),
    ];
    let tasks: Value = statuses.iter().zip(estimates).map(|(status, estimate)| json!({ "name": "T", "status": status, "estimated_minutes": estimate })).collect();
    let tasks = with_plan(tasks).1.tasks();
    assert_eq!(
        pluck(&tasks, "status"),
        json!(["completed", "completed", "in_progress", "in_progress", "cancelled", "pending"])
    );
    assert_eq!(pluck(&tasks, "estimated_minutes"), json!([120, 45, 30, 120, 480, 7]));
}

#[test]
fn text_that_looks_like_json_stays_text() {
    let (_scratch, mut sidecar) = with_plan(json!([
        { "name": "null", "description": "{\"a\": [1]}", "files": "[id].tsx" },
        "[WIP] Login",
        { "name": 2024, "description": "null" },
    ]));
    let tasks = sidecar.tasks();
    assert_eq!(pluck(&tasks, "name"), json!(["null", "[WIP] Login", "2024"]));
    assert_eq!(pluck(&tasks, "description"), json!(["{\"a\": [1]}", null, "null"]));
    assert_eq!(tasks[0]["files"], json!(["[id].tsx"]));
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "[1, 2]" }));
    assert_eq!(sidecar.call("get_task_output", json!({ "task_id": 1 }))["notes"], "[1, 2]");
}

#[test]
fn absent_values_never_clear() {
    let (_scratch, mut sidecar) = with_plan(
        json!(["A", { "name": "B", "description": "Kept", "priority": "low", "dependencies": [1], "files": ["a"] }]),
    );
    let before = sidecar.tasks()[1].clone();
    let updates = json!({ "order": 3, "name": "", "description": "", "priority": "null", "dependencies": ["null"], "files": null });
    sidecar.call("edit_task", json!({ "task_id": 2, "updates": updates, "clear": "" }));
    let mut expected = before;
    expected["order"] = json!(3);
    assert_eq!(sidecar.tasks()[1], expected);

    sidecar.call("edit_task", json!({ "task_id": 2, "task": { "dependencies": [], "files": "[]" }, "clear": ["description", "priority", "order"] }));
    assert_eq!(
        sidecar.tasks()[1],
        json!({ "id": "task-2", "name": "B", "status": "pending", "dependencies": [] })
    );
}

#[test]
fn unknown_arguments_are_named_and_their_prose_is_kept() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "description": "Start." }]));
    let added = sidecar.call("add_task", json!({ "task": { "name": "B", "description": "Do it.", "testStrategy": "Run the suite", "owner": "x" } }));
    assert_mentions(
        &added["warnings"],
        &["'testStrategy' was added to the description", "Ignored the unknown argument 'owner'"],
    );
    for _retry in 0..2 {
        sidecar.call("edit_task", json!({ "task_id": 1, "details": "使用现有的表" }));
    }
    let expected =
        json!(["Start.\n\ndetails: 使用现有的表", "Do it.\n\ntestStrategy: Run the suite"]);
    assert_eq!(pluck(&sidecar.tasks(), "description"), expected);

    let given = json!({ "task_id": 1, "notes": "Done.", "result": "All tests pass" });
    sidecar.call("complete_task", given);
    let reply = sidecar.call("get_task_output", json!({ "task_id": 1 }));
    assert_eq!(reply["notes"], "Done.\n\nresult: All tests pass");
    assert_mentions(&sidecar.call("list", json!({ "verbose": true }))["warnings"], &["'verbose'"]);
}

#[test]
fn a_misspelt_argument_is_refused_and_nothing_is_saved() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let before = sidecar.tasks();
    for (tool, given, meant) in [
        ("add_task", json!({ "task": { "name": "B", "needs_reveiw": true } }), "needs_review"),
        ("add_task", json!({ "tasks": ["B"], "workflw_id": "other" }), "workflow_id"),
        ("add_task", json!({ "name": "B", "dependOn": [1] }), "dependencies"),
        ("complete_task", json!({ "task_id": 1, "modifed_files": ["a.ts"] }), "modified_files"),
    ] {
        assert_mentions(sidecar.refused(tool, given, "invalid_argument"), &[meant]);
    }
    assert_eq!(sidecar.tasks(), before);
}

#[test]
fn a_task_and_its_key_may_be_given_as_numbers() {
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "A", "dependencies": [7] }, { "id": 7, "name": "B" }]));
    for reference in [json!(1), json!(1.0), json!("1.0")] {
        let read = sidecar.call("get_task_context", json!({ "taskId": reference }));
        assert_eq!(read["task"]["dependencies"], json!(["task-2"]), "{reference}");
    }
}

#[test]
fn short_prose_and_links_are_kept_too() {
    for text in ["不要改", "修复了bug", "ทดสอบ", "https://example.com/spec"] {
        let tasks = with_plan(json!([{ "name": "A", "details": text }])).1.tasks();
        assert_eq!(tasks[0]["description"], format!("details: {text}"));
    }
}

#[test]
fn an_empty_field_gives_way_to_its_filled_alias() {
    let (_scratch, mut sidecar) =
        with_plan(json!(["A", { "name": "B", "dependencies": [], "depends_on": [1] }]));
    sidecar
        .call("edit_task", json!({ "task_id": 2, "task": {}, "updates": { "priority": "low" } }));
    let task = &sidecar.tasks()[1];
    assert_eq!((&task["dependencies"], &task["priority"]), (&json!(["task-1"]), &json!("low")));
}
