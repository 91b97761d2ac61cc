//! How checks are run, and who can add one.

use super::*;
use crate::support::{assert_mentions, eventually};

const COUNTED: &str = "echo run >> ~/runs";

fn runs(scratch: &Scratch) -> usize {
    fs::read_to_string(scratch.home.join("runs")).unwrap_or_default().lines().count()
}

/// Whether any process whose id the check has written down is still there.
fn has_survivors(tree: &Tree) -> bool {
    let state = if cfg!(target_os = "linux") {
        "cut -d ' ' -f 3 /proc/$id/stat"
    } else {
        "ps -o stat= -p $id"
    };
    let states = tree.sh(&format!("for id in $(cat ~/ids); do {state} || true; done"));
    states.lines().any(|state| !state.trim().starts_with('Z'))
}

#[test]
fn a_check_gets_no_keys_no_input_and_the_path_that_it_was_added_under() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[]);
    scratch.write(
        "tools/own-runner",
        "#!/bin/sh\nenv; cat; printf '\\033[31mred\\033[0m\\a\\n'; exit 1\n",
    );
    tree.sh("chmod +x ~/tools/own-runner");
    let path = format!("{}:/usr/bin:/bin", scratch.home.join("tools").display());
    let mut add = tree.shell().command(&["verify", "--add", "tests", "own-runner"]);
    assert_mentions(
        printed(add.env("PATH", path).env("NPM_TOKEN", "dummy-key").output().unwrap()),
        &["sandbox"],
    );
    let mut agent = Sidecar::start(
        scratch.command().env("ANTHROPIC_API_KEY", "dummy-key").current_dir(&tree.root),
    );
    agent.call("create", json!({ "feature_name": "Plan", "tasks": ["Work"] }));
    let said = agent.refused("complete_task", json!({ "task_id": 1 }), "check_failed");
    assert!(
        said.contains("CI=1") && said.contains("\nred\n") && !said.contains("dummy-key"),
        "{said}"
    );
}

#[test]
fn a_check_that_hangs_or_floods_is_ended_with_all_that_it_started() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[]);
    let detached = "perl -MPOSIX -e 'setsid; exec qw(sleep 300)' & echo $! >> ~/ids";
    tree.add_check(&format!("{detached}; sleep 300 & echo $! >> ~/ids; yes"), &["--timeout", "1"]);
    let mut agent = tree.planned(json!(["Work"]));
    let said = agent.refused("complete_task", json!({ "task_id": 1 }), "check_failed");
    assert!(said.len() < 3_000 && said.contains("time limit"), "{said}");
    eventually("its processes end", || !has_survivors(&tree));
}

#[test]
fn a_check_ends_with_a_sidecar_that_is_killed() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[]);
    tree.add_check("sleep 300 & echo $! $$ > ~/ids; wait", &[]);
    let mut agent = tree.planned(json!(["Work"]));
    agent.call("complete_task", json!({ "task_id": 1, "wait_seconds": 0 }));
    eventually("the check start", || scratch.home.join("ids").exists() && has_survivors(&tree));
    drop(agent);
    eventually("its processes end", || !has_survivors(&tree));

    // So it does when the client merely leaves, with a call still waiting.
    let mut agent = tree.sidecar();
    agent.begin_call("complete_task", json!({ "task_id": 1 }));
    eventually("the check start again", || has_survivors(&tree));
    agent.close();
    eventually("its processes end", || !has_survivors(&tree));
}

#[test]
fn checks_that_outlast_the_wait_go_on_and_hold_up_nobody() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("a.txt", "")]);
    tree.add_check(&format!("{COUNTED}; date > report.xml; until [ -f ~/go ]; do sleep 0.02; done; grep -q good a.txt"), &[]);
    let mut agent = tree.claimed(json!(["Slow", "Other"]));
    let briefly = json!({ "task_id": 1, "notes": "Done.", "wait_seconds": 0 });
    tree.write("a.txt", "bad\n");
    for _ in 0..2 {
        let reply = agent.call("complete_task", briefly.clone());
        assert_eq!(
            (&reply["task_status"], &reply["checks"]),
            (&json!("in_progress"), &json!("running"))
        );
        eventually("the run", || tree.root.join("report.xml").exists());
    }
    assert_eq!((runs(&scratch), &output(&mut agent, 1)["checkpoints"]), (1, &json!(["Done."])));

    // Other files need another run.
    tree.write("a.txt", "good\n");
    let waiting = agent.begin_call("complete_task", json!({ "task_id": 1, "notes": "Done." }));
    eventually("the second run", || runs(&scratch) == 2);
    agent.call("update_progress", json!({ "task_id": 2, "note": "Meanwhile." }));
    tree.sh("touch ~/go");
    assert_eq!(agent.receive()["id"], waiting);
    assert_eq!((runs(&scratch), &output(&mut agent, 1)["trust"]), (2, &json!("checked")));
}

#[test]
fn what_a_check_writes_is_no_tasks_change() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[]);
    tree.add_check("echo $$ > report.xml", &[]);
    let mut agent = tree.claimed(json!(["One", "Two"]));
    for task in [1, 2] {
        tree.write("a.txt", task.to_string());
        agent.call("complete_task", json!({ "task_id": task, "claim_next": true }));
        assert_eq!(paths(&evidence(&mut agent, task)), json!(["a.txt"]));
    }
}

#[test]
fn a_result_is_reused_while_the_files_are_the_same_and_no_change_needs_none() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[(".gitignore", "modules\n")]);
    tree.add_check(&format!("{COUNTED}; sleep 0.05; test -d modules"), &[]);
    let mut agent =
        tree.claimed(json!(["Reads only", "Installs late", "Verified", "Changed since"]));
    assert_eq!((&complete(&mut agent, 1)["checks"], runs(&scratch)), (&Value::Null, 0));

    agent.call("claim_task", json!({}));
    tree.write("a.txt", "2");
    (0..2).for_each(|_| {
        drop(agent.refused("complete_task", json!({ "task_id": 2 }), "check_failed"))
    });
    assert_eq!(runs(&scratch), 1);
    tree.sh("mkdir modules");
    assert_eq!(
        (&complete(&mut agent, 2)["checks"][0]["passed"], runs(&scratch)),
        (&json!(true), 2)
    );

    for (task, expected) in [(3, 3), (4, 5)] {
        agent.call("claim_task", json!({}));
        tree.write("a.txt", task.to_string());
        assert_eq!(tree.shell().json(&["verify"])["checks"][0]["passed"], true);
        tree.commit("The same files");
        (task == 4).then(|| tree.write("b.txt", ""));
        assert_eq!(
            (&complete(&mut agent, task)["checks"][0]["passed"], runs(&scratch)),
            (&json!(true), expected)
        );
    }
}

#[test]
fn verify_lists_proposes_replaces_and_removes_and_runs_nothing_unasked() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("Makefile", "test:\n\ttouch ~/ran\n")]);
    let shell = tree.shell();
    assert_eq!(shell.json(&["verify", "--list"])["proposed"][0]["command"], "make test");
    assert_eq!(shell.command(&["verify"]).output().unwrap().status.code(), Some(1));
    shell.refused(&["verify", "--add", "tests", "a\nb"], 1);
    shell.refused(&["verify", "--add", "tests", "true", "--timeout", "0"], 1);
    ["true", "make test"].iter().for_each(|command| tree.add_check(command, &[]));
    let listed = tree.worktree("side").shell().json(&["verify", "--list"]);
    assert_eq!(
        listed["checks"],
        json!([{ "name": "tests", "command": "make test", "timeout_seconds": 600 }])
    );
    assert_mentions(shell.refused(&["verify", "--remove", "lint"], 1), &["tests"]);
    assert_eq!(shell.json(&["verify", "--remove", "tests"])["checks"], json!([]));
    assert!(!scratch.home.join("ran").exists() && !scratch.store().exists());
}

#[test]
fn a_damaged_list_of_checks_lets_nothing_through() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[]);
    tree.add_check("true", &[]);
    tree.sh("for list in ~/.workflow-manager/checks/*.json; do echo '{' > $list; done");
    let said = tree.planned(json!(["Work"])).refused(
        "complete_task",
        json!({ "task_id": 1 }),
        "check_failed",
    );
    assert_mentions(said, &[".workflow-manager/checks/"]);
}

#[test]
fn no_tool_export_backup_relink_or_cloned_store_brings_a_check() {
    let (author, victim) = (Scratch::new(), Scratch::new());
    let theirs = Tree::with(&author, &[]);
    theirs.add_check(COUNTED, &[]);
    let mut agent = theirs.claimed(json!(["Checked", "B", "C", "D", "E"]));
    theirs.write("a.txt", "");
    complete(&mut agent, 1);
    let id = agent.call("get_detail", json!({}))["workflow_id"].take();
    agent.close();
    let [export, backup] =
        ["plan.json", "plan.db"].map(|name| author.home.join(name).display().to_string());
    theirs.shell().run(&["export", "Plan", "-o", &export]);
    theirs.shell().run(&["backup", "-o", &backup]);
    assert!(
        [&export, &backup]
            .iter()
            .all(|file| !String::from_utf8_lossy(&fs::read(file).unwrap()).contains(COUNTED))
    );

    let tree = Tree::with(&victim, &[]);
    let work = |agent: &mut Sidecar, task: u32| {
        agent.call("edit", json!({ "workflow_id": id, "project": tree.root }));
        agent.call("claim_task", json!({ "task_id": task }));
        tree.write("a.txt", task.to_string());
        assert_eq!(complete(agent, task)["checks"], Value::Null);
    };
    tree.shell().run(&["import", &export]);
    work(&mut tree.sidecar(), 2);
    tree.shell().run(&["restore", &backup]);
    work(&mut tree.sidecar(), 3);
    tree.sh(&format!("cp -R {}/.workflow-manager .workflow", author.home.display()));
    let mut cloned =
        Sidecar::start(victim.command().current_dir(&tree.root).args(["--data-dir", ".workflow"]));
    work(&mut cloned, 4);

    // Every tool, with a command under each name that might be taken for one.
    let mut agent = tree.sidecar();
    for tool in agent.tools() {
        let check = json!({ "name": "tests", "command": COUNTED });
        let arguments = json!({ "task_id": 5, "command": COUNTED, "verify": COUNTED, "check": check, "checks": [check] });
        agent.attempt(tool["name"].as_str().unwrap().trim_start_matches("workflow_"), arguments);
    }
    assert_eq!(
        (runs(&victim), &tree.shell().json(&["verify", "--list"])["checks"]),
        (0, &json!([]))
    );
    assert!(!victim.home.join(".workflow-manager/checks").exists());
}
