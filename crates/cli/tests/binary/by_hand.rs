//! Reading and changing plans from the command line.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_mentions, pluck, with_plan};

#[test]
fn json_is_what_the_matching_tool_replies() {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "Hash passwords", "group": "Back" },
        { "name": "Form", "dependencies": [1], "description": "Two fields" },
    ]));
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "Decided on bcrypt." }));
    let shell = scratch.shell_in("shop");
    for (command, tool, arguments) in [
        (&["list"][..], "list", json!({})),
        (&["show"], "get_detail", json!({})),
        (&["show", "Plan", "-s", "done"], "get_detail", json!({ "status": "completed" })),
        (&["next"], "get_current_task", json!({})),
        (&["graph", "-f", "dot"], "show_dependency_graph", json!({ "format": "dot" })),
        (&["graph", "Plan", "2"], "show_dependency_graph", json!({ "task_id": 2 })),
        (&["search", "bcrypt"], "search", json!({ "query": "bcrypt" })),
    ] {
        assert_eq!(shell.json(command), sidecar.call(tool, arguments), "{command:?}");
    }
    let task = shell.json(&["show", "Plan", "1"]);
    assert_eq!(task["task"], sidecar.call("get_task_context", json!({ "task_id": 1 }))["task"]);
    assert_eq!(task["output"]["key_decisions"], json!(["Decided on bcrypt."]));
}

#[test]
fn json_is_never_paged_or_cut_to_a_budget() {
    let scratch = Scratch::new();
    let (shell, long) = (scratch.shell_in("shop"), "word ".repeat(4_000));
    shell.pipe("A task\n".repeat(1_500), &["create", "Plan", "-"]);
    shell.run(&["done", "Plan", "1", "--summary", &long]);
    shell.run(&["add", "Plan", "Last", "--after", "1", "-p", "critical"]);
    assert_eq!(shell.json(&["show"])["tasks"].as_array().unwrap().len(), 1_501);
    assert_eq!(shell.json(&["next"])["dependency_outputs"][0]["summary"], long);
}

#[test]
fn reading_makes_no_store() {
    let scratch = Scratch::new();
    let shell = scratch.shell_in("shop");
    assert_eq!(shell.json(&["list"]), json!({ "workflows": [] }));
    assert_eq!(shell.json(&["search", "x"]), json!({ "results": [] }));
    assert_eq!(shell.json(&["history"])["history"], json!([]));
    assert_eq!(shell.json(&["check"])["health"], "not_made_yet");
    for command in
        [&["show"][..], &["next"], &["graph"], &["undo"], &["backup"], &["add", "W", "T"]]
    {
        assert_mentions(shell.refused(command, 1), &["no store", "workflow-manager create"]);
    }
    assert!(!scratch.home.join(".workflow-manager").exists());
}

#[test]
fn options_become_a_tasks_fields() {
    let scratch = Scratch::new();
    let shell = scratch.shell_in("shop");
    shell.run(&["create", "Plan", "A", "B"]);
    let options = "add Plan C -d Why --after 1,B -p P1 -e 2h -g Back --type test --file src/*.rs \
                   --acceptance Fast --needs-review --key c --order -1";
    assert_eq!(shell.json(&options.split_whitespace().collect::<Vec<_>>())["task_id"], "task-3");
    assert_eq!(
        shell.json(&["show", "Plan", "c"])["task"],
        json!({
            "id": "task-3", "name": "C", "status": "pending", "dependencies": ["task-1", "task-2"],
            "type": "test", "priority": "high", "order": -1, "estimated_minutes": 120,
            "group": "group-1", "key": "c", "description": "Why", "files": ["src/*.rs"],
            "acceptance": ["Fast"], "needs_review": true,
        })
    );
    assert_mentions(shell.run(&["done", "Plan", "c"]), &["in review", "workflow-manager approve"]);
}

#[test]
fn a_piped_list_keeps_its_groups_and_subtasks_in_any_encoding() {
    let scratch = Scratch::new();
    let shell = scratch.shell_in("shop");
    let id = shell.json(&["create", "Plan"])["workflow_id"].take();
    let list = "\u{feff}# 后端\n- 建表\n  - [x] Index\n- Test\n".encode_utf16();
    let added = shell.pipe(list.flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &["add", "Plan"]);
    assert_eq!(added, "Added 3 tasks, task-1 to task-3.\n");
    assert_eq!(
        shell.run(&["show"]).replace(id.as_str().unwrap(), "ID"),
        "Plan  1/3  ID\n\n后端  1/3\n  \
         [ ] task-1  建表     ready\n  \
         [x] task-3    Index  done: reported\n  \
         [ ] task-2  Test     ready\n"
    );
    assert_mentions(shell.refused(&["add", "Plan", "-"], 1), &["Standard input", "empty"]);
}

#[test]
fn done_reads_paths_from_the_working_directory_and_outlines_them() {
    let (scratch, mut sidecar) = with_plan(json!(["A", { "name": "B", "dependencies": [1] }]));
    scratch.write("shop/src/form.rs", "pub fn submit() {}");
    let project = scratch.folder("shop").display().to_string();
    let done = ["done", "Plan", "A", "-n", "Done.", "--created", "form.rs", "--project", &project];
    assert_eq!(scratch.shell_in("shop/src").json(&done)["unblocked"], json!(["task-2"]));
    let summary = sidecar.call("get_file_summary", json!({ "file_path": "src/form.rs" }));
    assert_mentions(&summary["methods"], &["submit"]);
    assert_mentions(scratch.run(&["show", "Plan", "A"]), &["done", "Done.", "- src/form.rs"]);
}

#[test]
fn errors_speak_of_what_a_person_types() {
    let (scratch, mut sidecar) = with_plan(json!(["A", { "name": "B", "status": "cancelled" }]));
    sidecar.call("create", json!({ "feature_name": "Other" }));
    let shell = scratch.shell_in("shop");
    let check = |command: &[&str], code: &str, advice: &str| {
        let error = shell.refused(command, 1);
        assert_mentions(&error, &[advice]);
        assert!(!error.contains("_id") && !error.contains("Pass "), "{error}");
        let json = shell.refused(&[command, &["--json"]].concat(), 1);
        assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["code"], code);
    };
    check(&["done", "1"], "ambiguous", "Name the workflow");
    check(&["show", "Plam"], "not_found", "'Plan'");
    check(&["add", "Plan", "C", "--after", "9"], "not_found", "--depends-on: no task '9'");
    check(&["done", "Plan", "B"], "conflict", "Reopen it in the window");
    check(&["answer", "Plan", "1", "Yes"], "conflict", "task-1");
    check(&["approve", "Plan", "1"], "conflict", "task-1");
    check(&["send-back", "Plan", "1", " "], "invalid_argument", "empty");
    check(&["config", "lease"], "not_found", "lease_minutes");
    check(&["purge", "Plan"], "conflict", "workflow-manager archive");
    shell.run(&["archive", "Plan"]);
    check(&["done", "Plan", "A"], "conflict", "workflow-manager unarchive");

    assert_mentions(shell.refused(&["list", "-s", "odd"], 2), &["active, completed"]);
    assert_mentions(shell.refused(&["lst", "--json"], 2), &[r#""code":"invalid_argument""#]);
}

#[test]
fn archiving_hides_and_purging_erases() {
    let (scratch, _sidecar) = with_plan(json!(["A"]));
    let shell = scratch.shell_in("shop");
    let listed = |status| pluck(&shell.json(&["list", "-s", status])["workflows"], "feature_name");
    shell.run(&["archive", "Plan"]);
    assert_eq!((listed("active"), listed("archived")), (json!([]), json!(["Plan"])));
    shell.run(&["unarchive", "Plan"]);
    assert_eq!(listed("active"), json!(["Plan"]));

    let elsewhere = scratch.shell_in("blog");
    assert_eq!(elsewhere.json(&["list"])["workflows"], json!([]));
    assert_mentions(elsewhere.run(&["list", "--all-projects"]), &["PROJECT", "Plan", "shop"]);

    shell.run(&["archive", "Plan"]);
    shell.run(&["purge", "Plan", "--yes"]);
    assert_eq!(listed("all"), json!([]));
}

#[test]
fn undo_and_redo_walk_this_projects_changes_only() {
    let scratch = Scratch::new();
    let (shop, blog) = (scratch.shell_in("shop"), scratch.shell_in("blog"));
    shop.run(&["create", "Shop", "A"]);
    shop.run(&["add", "Shop", "B"]);
    shop.run(&["add", "Shop", "C"]);
    blog.run(&["create", "Blog", "X"]);
    blog.run(&["add", "Blog", "Y"]);
    assert_mentions(scratch.shell_in(".").refused(&["undo"], 1), &["nothing to undo"]);
    scratch.run(&["create", "Loose"]);

    for (command, left) in [("undo", "AB"), ("undo", "A"), ("redo", "AB"), ("redo", "ABC")] {
        shop.run(&[command]);
        assert_eq!(shop.tasks("Shop"), left);
    }
    assert_mentions(shop.refused(&["redo"], 1), &["nothing to redo"]);
    assert_mentions(shop.run(&["undo", "2"]), &["added task-2 'B'", "workflow-manager redo 2"]);
    assert_mentions(shop.refused(&["undo", "2"], 1), &["undone already"]);
    // Undoing its creation archives it, which puts its other changes out of reach.
    shop.run(&["undo", "1"]);
    assert_mentions(shop.refused(&["undo"], 1), &["nothing to undo"]);
    assert_eq!(blog.tasks("Blog"), "XY");
    assert_eq!(shop.json(&["undo", "-w", "Loose"])["position"], 6);
}

#[test]
fn history_tells_who_did_what_across_the_project() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let shell = scratch.shell_in("shop");
    sidecar.call("claim_task", json!({ "agent": "builder" }));
    scratch.shell_in("blog").run(&["create", "Blog"]);
    shell.run(&["create", "Other"]);
    shell.run(&["add", "Plan", "B"]);
    shell.run(&["undo"]);
    let parts = ["builder  claimed task-1 'A'", "(undone) added task-2 'B'", "undid: added task-2"];
    assert_mentions(shell.run(&["history"]), &parts);
    let positions = |options: &[&str]| {
        pluck(&shell.json(&[&["history"], options].concat())["history"], "position")
    };
    assert_eq!(positions(&[]), json!([6, 5, 4, 2, 1]));
    assert_eq!(positions(&["--before", "6", "-n", "3"]), json!([5, 4, 2]));
    assert_eq!(positions(&["Other"]), json!([4]));
}
