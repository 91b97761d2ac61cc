//! Replies that keep a model from going on under a wrong belief.

use serde_json::json;

use crate::support::{Scratch, Sidecar, assert_mentions, pluck, with_plan};

#[test]
fn an_edit_that_changes_nothing_or_less_than_it_says_names_the_cause() {
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "description": "Kept." }]));
    for (tool, arguments) in [
        ("edit_task", json!({ "task_id": 1, "prio": "high" })),
        ("edit_task", json!({ "task_id": 1, "task": { "prio": "high" } })),
        ("edit", json!({ "prio": "high" })),
    ] {
        assert_mentions(sidecar.refused(tool, arguments, "invalid_argument"), &["'prio'"]);
    }
    for (tool, arguments) in [
        ("edit_task", json!({ "task_id": 1, "description": "", "priority": "high" })),
        ("edit_task", json!({ "task_id": 1, "task": { "description": "", "priority": "low" } })),
        ("edit", json!({ "description": "", "feature_name": "Renamed" })),
    ] {
        assert_mentions(&sidecar.call(tool, arguments)["warnings"], &["description: "]);
    }
    let alone = json!({ "task_id": 1, "description": "" });
    assert_mentions(sidecar.refused("edit_task", alone, "invalid_argument"), &["description: "]);
    assert_eq!(sidecar.tasks()[0]["description"], "Kept.");
}

#[test]
fn rewording_a_held_task_is_told_to_the_editor_and_once_to_its_holder() {
    let (scratch, mut holder) = with_plan(json!(["A"]));
    let agent = holder.call("claim_task", json!({}))["agent"].take();
    let mut editor = scratch.in_project("shop");
    let mut edit = |task| editor.call("edit_task", json!({ "task_id": 1, "task": task }));
    let step = json!({ "task_id": 1, "agent": agent, "note": "Under way." });

    assert!(edit(json!({ "priority": "high" }))["warnings"].is_null());
    assert!(holder.call("update_progress", step.clone())["warnings"].is_null());
    assert_mentions(&edit(json!({ "description": "Another way." }))["warnings"], &["at work"]);
    assert_mentions(&holder.call("update_progress", step.clone())["warnings"], &["reworded"]);
    assert!(holder.call("update_progress", step.clone())["warnings"].is_null());
    edit(json!({ "acceptance": ["It is fast."] }));
    assert_mentions(&holder.call("complete_task", step)["warnings"], &["reworded", "reopen"]);
}

#[test]
fn completing_a_blocked_task_names_both_ways_on_and_each_works() {
    for way in [json!({ "answer": "This." }), json!({ "status": "in_progress" })] {
        let (_scratch, mut sidecar) = with_plan(json!(["A"]));
        sidecar.call("claim_task", json!({}));
        let question = json!({ "task_id": 1, "status": "blocked", "note": "Which?" });
        sidecar.call("update_progress", question);
        let completion = json!({ "task_id": 1, "notes": "Did it." });
        let refusal = sidecar.refused("complete_task", completion.clone(), "conflict");
        assert_mentions(refusal, &["Which?", "as answer", "status in_progress", "checkpoint"]);
        let mut update = way;
        update["task_id"] = json!(1);
        sidecar.call("update_progress", update);
        assert_eq!(sidecar.call("complete_task", completion)["progress"], "1/1");
    }
}

#[test]
fn a_briefing_names_a_dependency_that_was_cancelled() {
    let (_scratch, mut sidecar) =
        with_plan(json!(["A", "B", { "name": "C", "dependencies": [1, 2] }]));
    sidecar.call("complete_task", json!({ "task_id": 1 }));
    sidecar.call("update_progress", json!({ "task_id": 2, "status": "cancelled" }));
    assert_eq!(sidecar.call("claim_task", json!({}))["cancelled_dependencies"], json!(["task-2"]));
}

#[test]
fn a_second_active_workflow_comes_with_the_advice_to_name_it() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let mut create = |name: &str| {
        sidecar.call("create", json!({ "feature_name": name, "tasks": ["B"] }))["next_steps"].take()
    };
    assert_mentions(create("Second"), &["Pass workflow_id"]);
    let (_scratch, mut sidecar) = with_plan(json!([{ "name": "A", "status": "completed" }]));
    let alone = sidecar.call("create", json!({ "feature_name": "Next", "tasks": ["B"] }));
    assert!(!alone["next_steps"].to_string().contains("Pass workflow_id"));
}

#[test]
fn a_task_in_review_is_not_said_to_be_in_work() {
    let (scratch, mut sidecar) = with_plan(json!([{ "name": "A", "needs_review": true }]));
    sidecar.call("claim_task", json!({}));
    sidecar.call("complete_task", json!({ "task_id": 1 }));
    let again =
        scratch.in_project("shop").call("complete_task", json!({ "task_id": 1, "notes": "More." }));
    assert_mentions(&again["message"], &["No tool can approve it"]);
    assert!(again["warnings"].is_null(), "{again}");
}

#[test]
fn an_agent_whose_task_was_ended_under_it_is_told_to_stop() {
    let (scratch, mut sidecar) = with_plan(json!(["A", "B", "C", "D", "E"]));
    let (shell, mut other) = (scratch.shell_in("shop"), scratch.in_project("shop"));
    let mut claim = |task: u32| {
        let agent = sidecar.call("claim_task", json!({ "task_id": task }))["agent"].take();
        json!({ "task_id": task, "agent": agent, "note": "Under way." })
    };
    let [cancelled, completed, deleted, archived, released] = [1, 2, 3, 4, 5].map(&mut claim);
    shell.run(&["undo"]);
    other.call("update_progress", json!({ "task_id": 1, "status": "cancelled" }));
    shell.run(&["done", "Plan", "2"]);
    other.call("delete_task", json!({ "task_id": 3 }));

    assert_mentions(&sidecar.call("update_progress", released)["warnings"], &["do not hold it"]);
    for (tool, step) in [
        ("update_progress", &cancelled),
        ("complete_task", &cancelled),
        ("update_progress", &completed),
    ] {
        assert_mentions(sidecar.refused(tool, step.clone(), "conflict"), &["stop work", "only if"]);
    }
    assert!(!sidecar.refused("complete_task", deleted, "not_found").contains("Nearest"));
    shell.run(&["archive", "Plan"]);
    assert_mentions(sidecar.refused("complete_task", archived, "conflict"), &["stop work"]);
}

#[test]
fn a_task_that_was_sent_back_says_so() {
    let (scratch, mut sidecar) = with_plan(json!([{ "name": "A", "needs_review": true }]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    sidecar.call("complete_task", json!({ "task_id": 1, "agent": agent }));
    scratch.shell_in("shop").run(&["send-back", "Plan", "1", "Add a test."]);
    let again = sidecar.call("claim_task", json!({ "agent": agent }));
    assert_mentions(&again["message"], &["sent this back"]);
}

#[test]
fn a_handle_stands_in_for_the_workflow_in_any_tool() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    let twin = sidecar.call("create", json!({ "feature_name": "plan", "tasks": ["X"] }));
    assert_mentions(&twin["warnings"], &["same name"]);
    sidecar.refused("add_task", json!({ "task": "B" }), "ambiguous");
    let added = sidecar.call("add_task", json!({ "agent": agent, "task": "B" }));
    assert!(added["warnings"].is_null(), "{added}");
    let detail = sidecar.call("get_detail", json!({ "agent": agent }));
    assert_eq!(pluck(&detail["tasks"], "name"), json!(["A", "B"]));
}

#[test]
fn resuming_beside_the_go_servers_files_offers_them_and_keeps_the_store_out_of_git() {
    let scratch = Scratch::new();
    let plan = r#"{ "feature_name": "Orders", "tasks": [{ "name": "A" }] }"#;
    scratch.write("shop/.workflow/workflows/a1.json", plan);
    let shell = scratch.shell_in("shop");
    let mut sidecar = Sidecar::start(&mut shell.command(&["-data-dir", ".workflow"]));
    for arguments in [json!({}), json!({ "workflow_id": "a1" })] {
        let error = sidecar.refused("get_current_task", arguments, "not_found");
        assert_mentions(error, &["Go server", "from_file"]);
    }
    let ignored = std::fs::read_to_string(shell.folder.join(".workflow/.gitignore")).unwrap();
    assert!(ignored.contains("/workflow.db*") && !ignored.lines().any(|line| line == "*"));
    assert_mentions(shell.run(&["list"]), &["a store of its own", "--data-dir"]);
}

#[test]
fn installing_one_projects_store_for_every_project_says_so() {
    let scratch = Scratch::new();
    scratch.folder(".cursor");
    let install = ["install", "cursor", "--data-dir", "${workspaceFolder}/.workflow"];
    assert_mentions(scratch.shell_in("shop").run(&install), &["Every project", "--scope project"]);
}

#[test]
fn importing_the_go_servers_folder_into_the_default_store_says_so() {
    let scratch = Scratch::new();
    let plan = r#"{ "feature_name": "Orders", "tasks": [{ "name": "A" }] }"#;
    scratch.write("shop/.workflow/workflows/a1.json", plan);
    scratch.write("shop/todo.md", "- [ ] B\n");
    let shell = scratch.shell_in("shop");
    let warnings = |arguments: &[&str]| shell.json(arguments)["warnings"].to_string();
    assert_mentions(warnings(&["import", ".workflow"]), &["default store", "--data-dir"]);
    assert_eq!(warnings(&["import", ".workflow", "--data-dir", ".workflow"]), "[]");
    assert_eq!(warnings(&["import", "todo.md"]), "[]");
    assert_mentions(shell.run(&["import", "todo.md"]), &["\n  1 task already here."]);
}

#[test]
fn a_handle_that_the_store_never_gave_out_is_said_to_start_a_new_agent() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B"]));
    let claim = sidecar.call("claim_task", json!({ "agent": "owl-99" }));
    assert_mentions(
        &claim["warnings"],
        &["'owl-99' is no handle", claim["agent"].as_str().unwrap()],
    );
    assert!(sidecar.call("claim_task", json!({ "agent": "tester-2" }))["warnings"].is_null());
}

#[test]
fn completing_one_of_two_held_tasks_recalls_the_other() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B"]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    sidecar.call("claim_task", json!({ "agent": agent, "task_id": 2 }));
    let mut complete = |task: u32| {
        sidecar.call("complete_task", json!({ "agent": agent, "task_id": task }))["warnings"].take()
    };
    assert_mentions(complete(2), &["You also hold task-1"]);
    assert!(complete(1).is_null());
}

#[test]
fn ready_is_asked_for_like_a_status() {
    let tasks = json!(["A", { "name": "B", "dependencies": [1] }, "C", "D"]);
    let (_scratch, mut sidecar) = with_plan(tasks);
    sidecar.call("claim_task", json!({ "task_id": "C" }));
    for (status, names) in [("Ready", json!(["A", "D"])), ("todo", json!(["A", "B", "D"]))] {
        let detail = sidecar.call("get_detail", json!({ "status": status }));
        assert_eq!(pluck(&detail["tasks"], "name"), names);
    }
    sidecar.refused(
        "update_progress",
        json!({ "task_id": 3, "status": "ready" }),
        "invalid_argument",
    );
}

#[test]
fn a_project_with_no_plan_hears_how_a_shared_one_arrives() {
    let scratch = Scratch::new();
    let resume = |mut sidecar: Sidecar| sidecar.refused("get_current_task", json!({}), "not_found");
    assert_mentions(resume(scratch.in_project("shop")), &["workflow-manager sync"]);
    assert!(!resume(scratch.without_project()).contains("sync"));
}

#[test]
fn a_standard_for_a_word_that_reaches_no_task_says_so() {
    let (scratch, mut sidecar) = with_plan(json!([{ "name": "A", "type": "Billing" }]));
    scratch.write("shop/vendor/a.py", "");
    let mut save = |scopes| {
        let standard = json!({ "name": "Style", "content": "PEP 8", "applies_to": scopes });
        sidecar.call("add_code_standard", standard)["warnings"].take()
    };
    assert_mentions(save(json!(["python", "billing"])), &["the type 'python', and", "*.py"]);
    assert!(save(json!(["billing", "test", "vendor", "*.rs", ".go", "later/"])).is_null());
}

#[test]
fn the_history_of_a_rename_has_both_names_however_the_workflow_is_given() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.call("edit_task", json!({ "task_id": 1, "task": { "name": "B" } }));
    let shell = scratch.shell_in("shop");
    let history = shell.run(&["history", "--workflow", "Plan"]);
    assert_mentions(&history, &["name from 'A' to 'B'"]);
    assert_eq!(history, shell.run(&["history", "Plan"]));
}

#[test]
fn notes_that_land_on_a_task_that_another_has_finished_say_where_they_went() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B"]));
    let [first, second] = [1, 2].map(|_| sidecar.call("claim_task", json!({}))["agent"].take());
    let mut complete = |agent: &serde_json::Value, notes: &str| {
        let done = json!({ "task_id": 1, "agent": agent, "notes": notes });
        sidecar.call("complete_task", done)["warnings"].to_string()
    };
    assert_eq!([complete(&first, "Done."), complete(&first, "And more.")], ["null", "null"]);
    assert_mentions(complete(&second, "Mine."), &["task-1 'A' of the workflow 'Plan'", "already"]);
}

#[test]
fn completing_anothers_task_recalls_ones_own() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", "B"]));
    let [agent, _] = [1, 2].map(|_| sidecar.call("claim_task", json!({}))["agent"].take());
    let error =
        sidecar.refused("complete_task", json!({ "task_id": 2, "agent": agent }), "conflict");
    assert_mentions(error, &["did you mean task-1"]);
}

#[test]
fn adding_an_open_task_again_in_other_words_says_so() {
    let done = json!({ "name": "Done", "status": "completed" });
    let (_scratch, mut sidecar) = with_plan(json!(["A", done, { "name": "Test", "parent": "A" }]));
    let mut add = |tasks| sidecar.call("add_task", json!({ "tasks": tasks }))["warnings"].take();
    assert_mentions(add(json!([{ "name": "A", "key": "a" }])), &["task-1 'A' and task-4"]);
    assert!(add(json!(["Done", "Test", { "name": "A", "group": "Later" }])).is_null());
}

#[test]
fn a_task_that_joins_an_awaited_group_is_said_not_to_be_awaited() {
    let member = |name: &str| json!({ "name": name, "group": "Logic" });
    let (_scratch, mut sidecar) = with_plan(json!([
        member("A"), member("B"),
        { "name": "Docs", "dependencies": ["Logic"] }, { "name": "Part", "dependencies": ["A"] },
    ]));
    let mut add = |task| {
        let mut added = sidecar.call("add_task", json!({ "task": task }));
        sidecar.call("delete_task", json!({ "task_id": added["task_id"] }));
        added["warnings"].take()
    };
    let warning = "task-3 will wait for the rest of the group 'Logic', but not for task-5.";
    assert!(add(member("C"))[0].as_str().unwrap().starts_with(warning));
    assert!(add(json!({ "name": "D", "parent": "A" })).is_null());
    assert!(add(json!({ "name": "E", "group": "Logic", "dependencies": ["Docs"] })).is_null());
}

#[test]
fn an_import_beside_an_active_workflow_comes_with_the_advice_to_name_it() {
    let scratch = Scratch::new();
    let mut steps = ["a", "b"].into_iter().map(|name| {
        scratch.write(&format!("shop/{name}.md"), &format!("- [ ] Task {name}\n"));
        let import = json!({ "from_file": format!("{name}.md") });
        scratch.in_project("shop").call("create", import)["next_steps"].to_string()
    });
    assert!(!steps.next().unwrap().contains("Pass workflow_id"));
    assert_mentions(steps.next().unwrap(), &["Pass workflow_id"]);
}

#[test]
fn a_task_with_no_name_is_refused_with_the_arguments_that_were_not_understood() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    for (name, value) in [("from_file", "todo.md"), ("content", "Write the tests")] {
        let error = sidecar.refused("add_task", json!({ name: value }), "invalid_argument");
        assert_mentions(error, &["task.name", &format!("Not arguments here: '{name}'")]);
    }
}

#[test]
fn the_terminal_takes_ready_names_a_setting_and_points_to_the_archive() {
    let (scratch, _sidecar) = with_plan(json!(["A", { "name": "B", "dependencies": [1] }]));
    let shell = scratch.shell_in("shop");
    assert_eq!(pluck(&shell.json(&["show", "--status", "ready"])["tasks"], "name"), json!(["A"]));
    let refusal = shell.command(&["config", "backups_kept", "366"]).output().unwrap().stderr;
    assert!(refusal.starts_with(b"error: backups_kept: "));
    shell.run(&["archive", "Plan"]);
    assert_mentions(shell.run(&["list"]), &["list --status archived"]);
}

#[test]
fn a_completions_files_are_pointed_to_the_two_lists() {
    let (_scratch, mut sidecar) = with_plan(json!(["A"]));
    let done = sidecar.call("complete_task", json!({ "task_id": 1, "files": ["web/c.css"] }));
    assert_mentions(&done["warnings"], &["'files'", "created_files", "modified_files"]);
}

#[test]
fn a_word_from_the_middle_of_a_name_suggests_that_task_first() {
    let (_scratch, mut sidecar) = with_plan(json!(["Admin page", "Write coupons migration"]));
    let task = json!({ "name": "Usage limit", "dependencies": ["migration"] });
    let refusal = sidecar.refused("add_task", json!({ "task": task }), "not_found");
    assert_mentions(refusal, &["Nearest: task-2"]);
}
