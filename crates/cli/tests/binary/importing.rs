//! Importing from a terminal, and through `workflow_create`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, body, pluck, tokens, with_plan};

const TABLE: &str = "ID,Name,Status,Depends on\n1,A,done,\n2,B,,\"1, 9\"\n";
const GO_WORKFLOW: &str = r#"{ "feature_name": "Orders", "tasks": [{ "name": "A" }] }"#;

#[test]
fn an_import_is_previewed_made_once_and_undone() {
    let scratch = Scratch::new();
    let (file, shell) = (scratch.write("shop/Sprint.csv", TABLE), scratch.shell_in("shop"));
    let preview = shell.run(&["import", "Sprint.csv", "--dry-run"]);
    let parts = ["Would import 'Sprint' from CSV", "2 tasks (1 completed)", "task-2"];
    assert_mentions(preview, &parts);
    assert!(!scratch.store().exists());

    let made = shell.json(&["import", "Sprint.csv"]);
    let workflow = &made["workflows"][0];
    let told = ["feature_name", "task_count", "dependency_count"].map(|field| &workflow[field]);
    assert_eq!(json!(told), json!(["Sprint", 2, 1]));
    assert_mentions(&made["warnings"][0], &["2 'B'", "9"]);
    assert_eq!(shell.tasks(workflow["workflow_id"].as_str().unwrap()), "AB");
    assert_eq!(fs::read_to_string(&file).unwrap(), TABLE);
    assert_mentions(shell.run(&["import", "Sprint.csv"]), &["Nothing is new", "--new"]);

    fs::write(&file, format!("{TABLE}3,C,,2\n")).unwrap();
    let printed = shell.run(&["import", "Sprint.csv"]);
    assert_mentions(printed, &["Added to", "1 task,", "2 tasks already"]);
    assert_eq!(shell.tasks("Sprint"), "ABC");
    assert_mentions(shell.run(&["undo"]), &["an import: took 1 task out of 'Sprint'."]);
    assert_eq!(shell.tasks("Sprint"), "AB");
    assert_mentions(shell.run(&["done", "Sprint", "A"]), &["task-1 was already completed."]);
}

#[test]
fn undoing_an_import_names_each_of_its_workflows() {
    let scratch = Scratch::new();
    scratch.write("shop/specs/cart/tasks.md", "- [x] A\n- [ ] ~~B~~\n- [ ] C\n");
    scratch.write("shop/specs/login/tasks.md", "- [ ] D\n");
    let shell = scratch.shell_in("shop");
    assert_mentions(shell.run(&["import", "."]), &["3 tasks (1 completed, 1 cancelled)"]);
    assert_mentions(shell.run(&["undo"]), &["archived 'cart', archived 'login'."]);
    assert_mentions(shell.run(&["redo"]), &["brought back 'cart', brought back 'login'."]);
}

#[test]
fn an_export_that_another_project_holds_says_which() {
    let scratch = Scratch::new();
    let (shop, site) = (scratch.shell_in("shop"), scratch.shell_in("site"));
    shop.pipe(TABLE, &["import", "-", "--name", "Sprint"]);
    scratch.write("site/plan.json", &shop.run(&["export", "Sprint", "--json"]));
    let told = site.run(&["import", "plan.json"]);
    assert_mentions(told, &["Nothing is new", "in the project", "shop.", "--new"]);
}

#[test]
fn an_agents_dry_run_saves_nothing() {
    let scratch = Scratch::new();
    scratch.write("shop/plan.csv", "Name\nA\n");
    let mut sidecar = scratch.in_project("shop");
    let preview = sidecar.call("create", json!({ "from_file": "plan.csv", "dry_run": true }));
    assert_eq!(preview["message"], "Would import 1 task from CSV as 'plan'");
    sidecar.refused("create", json!({ "feature_name": "B", "dry_run": true }), "invalid_argument");
    assert_eq!(sidecar.workflow_names(), json!([]));
}

#[test]
fn a_pipe_is_imported_and_a_refusal_makes_no_store() {
    let scratch = Scratch::new();
    let shell = scratch.shell_in("shop");
    scratch.write("shop/notes.txt", "Nothing yet.");
    assert_mentions(shell.refused(&["import", "notes.txt"], 1), &["No tasks were found", "- [ ]"]);
    assert_mentions(shell.refused(&["import", "gone.csv"], 1), &["gone.csv was not found"]);
    assert!(!scratch.store().exists());
    shell.pipe(TABLE, &["import", "-", "--name", "Piped"]);
    assert_eq!(shell.tasks("Piped"), "AB");
}

#[test]
fn an_agent_imports_a_large_file_for_few_tokens_and_a_retry_adds_nothing() {
    let scratch = Scratch::new();
    let rows: String = (1..=3_000).map(|row| format!("Step {row},nowhere\n")).collect();
    scratch.write("shop/docs/plan.csv", &format!("Name,Depends on\n{rows}"));
    let mut sidecar = scratch.in_project("shop");
    let made = sidecar.call("create", json!({ "from_file": "docs/plan.csv" }));
    assert_eq!(made["task_count"], 3_000);
    assert_mentions(&made["warnings"], &["3000 in all"]);
    assert!(tokens(&made.to_string()) <= 1_000, "{made}");

    let again = sidecar.call("create", json!({ "from_file": "docs/plan.csv" }));
    assert_eq!(again["workflow_id"], made["workflow_id"]);
    assert_eq!(sidecar.workflow_names(), json!(["plan"]));
    assert_eq!(sidecar.call("claim_task", json!({}))["task"]["name"], "Step 1");
}

#[test]
fn an_agent_reads_no_file_outside_its_project() {
    let scratch = Scratch::new();
    let outside = scratch.write("other/plan.csv", TABLE);
    let mut sidecar = scratch.in_project("shop");
    let paths = ["../other/plan.csv", "~/other/plan.csv", outside.to_str().unwrap()];
    #[cfg(unix)]
    let paths = {
        let link = |to, name| std::os::unix::fs::symlink(to, scratch.folder("shop").join(name));
        link(outside.clone(), "tasks.json").unwrap();
        link(scratch.folder("other"), "linked").unwrap();
        [paths, ["tasks.json", "linked/plan.csv", "."]].concat()
    };
    for path in paths {
        let error = sidecar.refused("create", json!({ "from_file": path }), "invalid_argument");
        assert_mentions(error, &["from_file", "outside the project"]);
    }
    let arguments = json!({ "from_file": outside });
    let error = scratch.without_project().refused("create", arguments, "invalid_argument");
    assert_mentions(error, &["Pass project too"]);
    assert_eq!(sidecar.workflow_names(), json!([]));
}

fn assert_progress_is_told(rows: usize, closes_input: bool) {
    let (scratch, mut sidecar) = with_plan(json!([]));
    scratch.write("shop/steps.csv", &format!("Name\n{}", "Step\n".repeat(rows)));
    let call = json!({ "name": "workflow_create", "arguments": { "from_file": "steps.csv" }, "_meta": { "progressToken": "p" } });
    sidecar.begin("tools/call", call);
    sidecar.child.stdin.take_if(|_| closes_input);
    let mut told = Vec::new();
    let reply = loop {
        let mut message = sidecar.receive();
        if message["method"] != "notifications/progress" {
            break body(&message);
        }
        told.push(message["params"].take());
    };
    assert_eq!(reply["task_count"], rows);
    assert!(told.iter().all(|news| news["progressToken"] == "p"));
    assert!(told.is_sorted_by(|a, b| a["progress"].as_f64() < b["progress"].as_f64()));
    let messages = pluck(&Value::from(told), "message");
    assert_mentions(&messages, &["Reading", "Finishing"]);
    assert!(closes_input || messages.to_string().contains("Saving"), "{messages}");
}

#[test]
fn a_client_that_asks_is_told_the_progress_even_after_closing_its_input() {
    assert_progress_is_told(3_000, false);
    // A call then has only five seconds, so this one has next to nothing to do.
    assert_progress_is_told(2, true);
}

#[test]
fn the_go_servers_files_are_offered_until_they_are_imported_and_the_store_stays_out_of_git() {
    let scratch = Scratch::new();
    let file = scratch.write("shop/.workflow/workflows/a1.json", GO_WORKFLOW);
    let (shell, flag) = (scratch.shell_in("shop"), ["-data-dir", ".workflow"]);
    assert_mentions(shell.run(&["list", "--data-dir", ".workflow"]), &["Go server", "import"]);
    let mut sidecar = Sidecar::start(&mut shell.command(&flag));
    for tool in ["list", "list_minimal"] {
        assert_mentions(&sidecar.call(tool, json!({}))["message"], &["Go server", "from_file"]);
    }
    for arguments in [json!({}), json!({ "workflow_id": "a1" })] {
        let error = sidecar.refused("get_current_task", arguments, "not_found");
        assert_mentions(error, &["Go server", "from_file"]);
    }
    let ignored = fs::read_to_string(shell.folder.join(".workflow/.gitignore")).unwrap();
    assert!(ignored.contains("/workflow.db*") && !ignored.lines().any(|line| line == "*"));
    assert_mentions(shell.run(&["list"]), &["a store of its own", "--data-dir"]);
    sidecar.call("create", json!({ "from_file": ".workflow" }));
    let listed = sidecar.call("list", json!({}));
    assert_eq!(pluck(&listed["workflows"], "feature_name"), json!(["Orders"]));
    assert_eq!(listed.get("message"), None);
    assert_eq!(fs::read_to_string(file).unwrap(), GO_WORKFLOW);
}
