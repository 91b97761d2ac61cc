//! The rules of a plan, as an agent meets them.

use serde_json::json;

use crate::support::{Scratch, assert_mentions, pluck, with_plan};

#[test]
fn the_next_task_goes_by_inherited_priority_then_order_then_age() {
    let (_scratch, mut sidecar) = with_plan(json!([
        "Oldest",
        "Newer",
        { "name": "Ordered", "order": 5 },
        { "name": "Lifted", "priority": "low" },
        { "name": "Urgent", "priority": "critical", "dependencies": ["Lifted"] },
    ]));
    let expected = [
        ("Lifted", "critical, inherited"),
        ("Urgent", "Highest priority among the ready tasks: critical."),
        ("Ordered", "Lowest order"),
        ("Oldest", "Oldest"),
        ("Newer", "The only ready task"),
    ];
    for (name, reason) in expected {
        let current = sidecar.call("get_current_task", json!({}));
        assert_eq!(current["task"]["name"], name);
        assert_mentions(&current["reason"], &[reason]);
        sidecar.call("complete_task", json!({ "task_id": name }));
    }
    assert_mentions(
        sidecar.refused("add_task", json!({ "task": "More" }), "not_found"),
        &["'Plan' (5/5 done)"],
    );
    let end = sidecar.call("get_current_task", json!({}));
    assert_eq!(
        (&end["task"], &end["progress"], &end["message"]),
        (&json!(null), &json!("5/5"), &json!("All tasks are finished."))
    );
}

#[test]
fn a_new_conversation_resumes_with_no_arguments() {
    let scratch = Scratch::new();
    let mut today = scratch.without_project();
    let tasks = json!(["Schema", { "name": "API", "dependencies": [1] }, { "name": "Page", "dependencies": [1] }]);
    let id = today.call(
        "create",
        json!({ "feature_name": "Login", "tasks": tasks, "project": scratch.folder("shop") }),
    )["workflow_id"]
        .take();
    let done = today.call(
        "complete_task",
        json!({ "workflow_id": id, "task_id": 1, "notes": "Added users. Decided on UUID keys." }),
    );
    assert_eq!(done["unblocked"], json!(["task-2", "task-3"]));
    today.call(
        "edit_task",
        json!({ "workflow_id": id, "task_id": 2, "task": { "status": "in_progress" } }),
    );
    drop(today);

    for mut tomorrow in [scratch.without_project(), scratch.in_project("shop")] {
        let current = tomorrow.call("get_current_task", json!({}));
        assert_eq!((&current["workflow_id"], &current["task"]["id"]), (&id, &json!("task-3")));
        assert_eq!(pluck(&current["in_flight"], "name"), json!(["API"]));
        assert_eq!(current["dependency_outputs"][0]["decisions"], json!(["Decided on UUID keys."]));
    }
}

#[test]
fn a_subtask_inherits_and_its_parent_comes_last() {
    let (_scratch, mut sidecar) = with_plan(
        json!(["Schema", { "name": "API", "group": "Backend", "dependencies": [1], "subtasks": ["Read"] }]),
    );
    let added = sidecar.call("add_task", json!({ "task": { "name": "Write", "parent": "API", "dependencies": ["API"], "priority": "critical" } }));
    assert_mentions(&added["warnings"], &["Dropped the dependency of task-4 on task-2"]);
    assert_eq!(pluck(&sidecar.tasks(), "group"), json!([null, "group-1", "group-1", "group-1"]));

    for id in ["task-1", "task-4", "task-3"] {
        assert_eq!(sidecar.next_id(), id);
        sidecar.call("complete_task", json!({ "task_id": id, "notes": id }));
    }
    let last = sidecar.call("get_current_task", json!({}));
    assert_eq!(last["task"]["id"], "task-2");
    assert_eq!(pluck(&last["dependency_outputs"], "id"), json!(["task-3", "task-4", "task-1"]));
}

#[test]
fn a_dependency_on_a_group_stands_for_the_tasks_now_in_it() {
    let (_scratch, mut sidecar) = with_plan(json!([
        { "name": "Ship", "dependencies": ["Build"] }, { "name": "A", "group": "Build" }, { "name": "B", "group": "build" },
    ]));
    sidecar.call("add_task", json!({ "task": { "name": "Later", "group": "group-1" } }));
    assert_eq!(sidecar.tasks()[0]["dependencies"], json!(["task-2", "task-3"]));
    assert_eq!(
        pluck(&sidecar.call("get_detail", json!({ "group_id": "Build" }))["tasks"], "name"),
        json!(["A", "B", "Later"])
    );

    sidecar.call("create_task_group", json!({ "name": "Other", "task_ids": "2, 3" }));
    sidecar.call("edit", json!({ "remove": ["Build"] }));
    assert_eq!(pluck(&sidecar.tasks(), "group"), json!([null, "group-2", "group-2", null]));
    assert_eq!(
        sidecar.call("create_task_group", json!({ "name": "Build", "task_ids": [] }))["group_id"],
        "group-3"
    );
    assert_eq!(
        pluck(&sidecar.call("get_task_groups", json!({}))["groups"], "status"),
        json!(["pending", "pending"])
    );
}

#[test]
fn deleting_a_task_keeps_the_order_and_retires_its_id() {
    let (_scratch, mut sidecar) = with_plan(json!([
        "A", { "name": "C", "dependencies": ["B"] }, { "name": "Part", "parent": "B" }, { "name": "B", "dependencies": ["A"] },
    ]));
    assert_eq!(
        sidecar.call("delete_task", json!({ "task_id": "B" }))["rewired"],
        json!(["task-2"])
    );
    assert_eq!(
        pluck(&sidecar.tasks(), "dependencies"),
        json!([[], ["task-1", "task-3"], ["task-1"]])
    );
    assert_eq!(sidecar.call("add_task", json!({ "task": "D" }))["task_id"], "task-5");
}

#[test]
fn a_completion_is_accepted_out_of_order_and_can_be_added_to() {
    let (scratch, mut sidecar) = with_plan(json!(["A", { "name": "B", "dependencies": [1] }]));
    let real = scratch.write("shop/src/real.ts", "");
    let first = sidecar.call(
        "complete_task",
        json!({ "task_id": 2, "notes": "One.", "created_files": [real, "src/absent.ts"] }),
    );
    assert_mentions(&first["warnings"][0], &["out of order", "task-1"]);
    assert_mentions(&first["warnings"][1], &["project: 'src/absent.ts'."]);

    sidecar.call("complete_task", json!({ "task_id": 2, "notes": "Important: two.", "summary": "Both", "decisions": "Mine", "modified_files": "a.ts" }));
    assert_eq!(
        sidecar.call("get_task_output", json!({ "task_id": 2 })),
        json!({
            "task_id": "task-2", "summary": "Both", "key_decisions": ["Mine"], "notes": "One.\n\nImportant: two.",
            "created_files": ["src/real.ts", "src/absent.ts"], "modified_files": ["a.ts"],
        }),
    );
}

#[test]
fn a_cancelled_task_frees_those_that_wait_and_leaves_the_count() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", { "name": "B", "dependencies": [1] }]));
    assert_eq!(
        sidecar.call("edit_task", json!({ "task_id": 1, "status": "cancelled" }))["unblocked"],
        json!(["task-2"])
    );
    assert_eq!(sidecar.call("complete_task", json!({ "task_id": 2 }))["progress"], "1/1");
}

#[test]
fn workflows_are_listed_by_status_and_archiving_loses_nothing() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "status": "done" }]));
    for name in ["Empty", "Shelved"] {
        sidecar.call("create", json!({ "feature_name": name }));
    }
    sidecar.call("add_task", json!({ "workflow_id": "Shelved", "task": "Kept" }));
    sidecar.call("delete", json!({ "workflow_id": "Shelved" }));
    let cases = [
        (json!(null), json!(["Empty", "Plan"])),
        (json!("active"), json!(["Empty"])),
        (json!("completed"), json!(["Plan"])),
        (json!("archived"), json!(["Shelved"])),
        (json!("all"), json!(["Shelved", "Empty", "Plan"])),
    ];
    for (status, names) in cases {
        assert_eq!(
            pluck(&sidecar.call("list", json!({ "status": status }))["workflows"], "feature_name"),
            names
        );
    }
    sidecar.call(
        "edit",
        json!({ "workflow_id": "Shelved", "unarchive": "true", "feature_name": "Back" }),
    );
    assert_eq!(
        sidecar.call("get_current_task", json!({ "workflow_id": "Back" }))["task"]["name"],
        "Kept"
    );
    let refusal = sidecar.refused("add_task", json!({ "task": "X" }), "ambiguous");
    assert_mentions(refusal, &["'Back'", "'Empty'"]);
}

#[test]
fn tasks_are_listed_by_their_order_and_then_by_id() {
    let tasks = json!(["D", { "name": "B", "order": 2 }, { "name": "A", "order": -1 }, { "name": "C", "order": 2 }]);
    let (scratch, mut sidecar) = with_plan(tasks);
    let listed = sidecar.call("get_detail", json!({}))["tasks"].take();
    assert_eq!(pluck(&listed, "name"), json!(["A", "B", "C", "D"]));
    let shown = scratch.shell_in("shop").run(&["show"]);
    let ids: Vec<_> = shown.split_whitespace().filter(|word| word.starts_with("task-")).collect();
    assert_eq!(ids, ["task-3", "task-2", "task-4", "task-1"]);
}

#[test]
fn the_graph_follows_estimates_and_can_show_one_neighbourhood() {
    let (_scratch, mut sidecar) = with_plan(json!([
        { "name": "A", "estimated_minutes": 10 },
        { "name": "Short", "estimated_minutes": 5, "dependencies": [1] },
        { "name": "Shorter", "estimated_minutes": 5, "dependencies": [2] },
        { "name": "Long", "dependencies": [1], "estimated_minutes": 1, "subtasks": [{ "name": "Part", "estimated_minutes": 60 }] },
    ]));
    let around =
        sidecar.call("show_dependency_graph", json!({ "task_id": "Shorter", "format": "Mermaid" }));
    assert_eq!(around["critical_path"], json!(["task-1", "task-5", "task-4"]));
    assert_mentions(&around["graph"], &["task-2 --> task-3"]);
    assert!(!around["graph"].as_str().unwrap().contains("task-1"));
}

#[test]
fn the_subtasks_of_a_blocked_parent_wait_with_it() {
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "Parent", "status": "blocked", "subtasks": ["Part"] }]));
    assert_eq!(sidecar.next_id(), json!(null));
    let cancelled = sidecar.call("edit_task", json!({ "task_id": 1, "status": "cancelled" }));
    assert_mentions(&cancelled["warnings"], &["task-2"]);
    assert_eq!(pluck(&sidecar.tasks(), "status"), json!(["cancelled", "cancelled"]));
    let late =
        sidecar.call("add_task", json!({ "workflow_id": "Plan", "name": "Late", "parent": 1 }));
    assert_mentions(&late["warnings"], &["task-1 is already cancelled"]);
}

#[test]
fn a_whole_group_waits_for_another() {
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "A", "group": "Build" }, { "name": "B", "group": "Build" }]));
    let added = sidecar.call(
        "add_task",
        json!({ "tasks": ["C", "D"], "group": "Ship", "depends_on": "Build", "priority": "high" }),
    );
    assert_eq!(
        added["message"],
        "task-3 waits for task-1, task-2; task-4 waits for task-1, task-2"
    );
    assert_eq!(sidecar.call("complete_task", json!({ "task_id": "A" }))["unblocked"], json!(null));
    assert_eq!(
        sidecar.call("complete_task", json!({ "task_id": "B" }))["unblocked"],
        json!(["task-3", "task-4"])
    );
}
