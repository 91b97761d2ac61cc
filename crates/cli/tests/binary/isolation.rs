//! A write changes what it names, and nothing else.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::moving::git;
use crate::support::{Scratch, Sidecar, assert_mentions, with_plan};

/// One call of each tool that writes, in an order in which all succeed.
fn every_write(sidecar: &mut Sidecar, workflow: &str) {
    let writes = [
        ("add_task", json!({ "name": "Test orders", "group": "Back" })),
        ("edit_task", json!({ "task_id": 2, "priority": "low" })),
        ("review_plan", json!({ "apply": true })),
        ("create_task_group", json!({ "name": "Back", "task_ids": [1, 2] })),
        ("claim_task", json!({})),
        ("update_progress", json!({ "task_id": 1, "note": "Half" })),
        ("complete_task", json!({ "task_id": 1, "notes": "Done", "modified_files": "a.rs" })),
        ("delete_task", json!({ "task_id": 2 })),
        ("add_file_summary", json!({ "file_path": "a.rs" })),
        ("add_db_schema", json!({ "ddl": "CREATE TABLE t (id INT)" })),
        ("add_code_standard", json!({ "name": "Style", "content": "Tabs" })),
        ("edit", json!({ "description": "New", "remove": "Back" })),
        ("delete", json!({})),
    ];
    let writers = sidecar.tools().into_iter().filter(|t| t["annotations"]["readOnlyHint"] != true);
    assert_eq!(writers.count(), writes.len() + 1);

    sidecar.call("create", json!({ "feature_name": workflow, "tasks": twin_tasks() }));
    for (tool, mut arguments) in writes {
        arguments["workflow_id"] = workflow.into();
        sidecar.call(tool, arguments);
    }
}

fn twin_tasks() -> Value {
    json!([{ "name": "Orders table", "group": "Back" }, "Orders API", { "name": "Page", "dependencies": [2] }])
}

#[test]
fn no_write_touches_another_workflow_with_the_same_ids_and_names() {
    let (scratch, mut sidecar) = with_plan(twin_tasks());
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "Kept" }));
    let shell = scratch.shell_in("shop");
    let state = || {
        let mut plan = shell.json(&["export", "Plan"])["workflows"][0].take();
        // Context is the project's.
        plan.as_object_mut().unwrap().shift_remove("context");
        (plan, shell.json(&["history", "Plan"]))
    };
    let before = state();
    every_write(&mut sidecar, "Twin");
    shell.run(&["undo", "--workflow", "Twin"]);
    shell.run(&["redo", "--workflow", "Twin"]);
    shell.run(&["purge", "Twin", "--yes"]);
    shell.pipe("- [ ] Orders table\n- [ ] Other\n", &["import", "-", "--name", "Twin"]);
    assert_eq!(state(), before);
}

#[test]
fn adding_only_adds_whatever_mode_a_model_asks_for() {
    let (_scratch, mut sidecar) = with_plan(twin_tasks());
    let (id, before) =
        (sidecar.call("get_detail", json!({}))["workflow_id"].take(), sidecar.tasks());
    let added = sidecar.call(
        "add_task",
        json!({ "tasks": ["Orders API"], "updateMode": "clearAllTasks", "replace": true }),
    );
    assert_mentions(&added["warnings"], &["Ignored", "updateMode", "replace"]);
    let again = sidecar
        .call("create", json!({ "feature_name": "Plan", "tasks": ["New"], "overwrite": true }));
    assert_ne!(again["workflow_id"], id);

    let after = sidecar.call("get_detail", json!({ "workflow_id": id }))["tasks"].take();
    assert_eq!(json!(after.as_array().unwrap()[..3]), before);
    assert_eq!(after[3]["id"], json!("task-4"));
}

pub fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let content = |path: PathBuf| match path.is_dir() {
        true => files_in(&path),
        false => BTreeMap::from([(path.clone(), fs::read(path).unwrap())]),
    };
    paths.flat_map(content).collect()
}

#[test]
fn working_a_plan_writes_nothing_in_a_checkout_a_worktree_or_a_bare_repository() {
    let scratch = Scratch::new();
    scratch.write("code/main/a.rs", "fn a() {}");
    for arguments in [
        "init",
        "add a.rs",
        "commit -m Start",
        "worktree add ../linked",
        "clone --bare . ../bare.git",
        "-C ../bare.git worktree add ../of-bare",
    ] {
        git(&scratch.shell_in("code/main"), arguments);
    }
    let before = files_in(&scratch.folder("code"));
    for place in ["main", "linked", "of-bare"] {
        let mut sidecar = scratch.in_project(&format!("code/{place}"));
        every_write(&mut sidecar, place);
        let summary = sidecar.call("get_file_summary", json!({ "file_path": "a.rs" }));
        assert_eq!(summary["methods"], json!(["a()"]));
        sidecar.close();
    }
    assert!(files_in(&scratch.folder("code")) == before);
}
