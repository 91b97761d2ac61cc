//! Which task starts when.

use serde_json::json;

use super::*;
use crate::support::assert_mentions;

#[test]
fn priority_comes_first_and_then_the_longest_chain() {
    let scratch = Scratch::new();
    let task = |name: &str, minutes: u32, after: &[u32]| json!({ "name": name, "estimated_minutes": minutes, "dependencies": after });
    let urgent = json!({ "name": "E", "priority": "high", "estimated_minutes": 1 });
    let tasks = json!([
        task("A", 20, &[]),
        task("B", 15, &[]),
        task("C", 30, &[2]),
        task("D", 35, &[]),
        urgent
    ]);
    let project = Project::new(&scratch, tasks);
    project.run(WRITE, &["--agents", "1"]);
    assert_eq!(project.landed(), [5, 2, 4, 3, 1]);
}

#[test]
fn tasks_that_list_the_same_file_take_turns_while_others_go_on() {
    let scratch = Scratch::new();
    let tasks =
        json!([{ "name": "A", "files": ["list.txt"] }, { "name": "B", "files": ["*.txt"] }, "C"]);
    let project = Project::new(&scratch, tasks);
    let running = project.start("[ $n != 1 ] || await go; [ $n = 3 ] || echo $n >> list.txt", &[]);
    project.await_stage(3, "landed");
    assert_eq!(project.statuses(), json!(["in_progress", "pending", "completed"]));
    project.signal("go");
    assert_eq!(
        (&running.outcome()["exit"], project.on_branch("list.txt")),
        (&json!(0), "start\n1\n2\n".to_owned())
    );
}

#[test]
fn no_more_agents_work_than_were_asked_for_and_their_worktrees_are_reused() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B", "C", "D", "E", "F"]));
    project.run(&format!("note \"$PWD\"; {WRITE}"), &["--agents", "2"]);
    let folders = std::collections::BTreeSet::from_iter(project.notes());
    assert_eq!((folders.len(), project.landed().len()), (2, 6));
}

#[test]
fn tasks_that_an_agent_or_the_person_adds_join_the_run() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let script = format!(
        "[ $n != 1 ] || {{ await go; \"$SIDECAR\" add $WORKFLOW_ID C --depends-on 1; }}; {WRITE}"
    );
    let running = project.start(&script, &[]);
    project.await_stage(1, "working");
    project.shell().run(&["add", "Plan", "B"]);
    project.await_stage(2, "landed");
    project.signal("go");
    assert_eq!((&running.outcome()["exit"], project.landed()), (&json!(0), vec![2, 1, 3]));
}

#[test]
fn uncommitted_work_holds_up_its_dependents_until_it_is_committed() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", { "name": "B", "dependencies": [1] }, "C"]));
    let mut sidecar = project.sidecar();
    sidecar.call("claim_task", json!({ "task_id": 1 }));
    project.write("1.txt", "by hand\n");
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "Done." }));

    let script = format!("[ $n != 2 ] || cp 1.txt seen; {WRITE}");
    let outcome = project.run(&script, &[]);
    let held = json!([{ "task_id": "task-2", "name": "B", "lacks": ["task-1"], "branch": "main", "commands": [] }]);
    assert_eq!(
        (&outcome["held"], &outcome["waiting"], project.landed()),
        (&held, &json!(["task-2"]), vec![3])
    );

    let running = project.start(&script, &[]);
    eventually("it held", || {
        project.status()["phase"] == "running" && project.status()["held"] == held
    });
    project.commit("By hand");
    assert_eq!(
        (&running.outcome()["exit"], project.on_branch("seen")),
        (&json!(0), "by hand\n".to_owned())
    );
}

#[test]
fn a_dependency_on_another_branch_comes_with_the_command_that_brings_it_in() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", { "name": "B", "dependencies": [1] }]));
    let other = project.worktree("other");
    let mut sidecar = other.sidecar();
    sidecar.call("claim_task", json!({ "task_id": 1 }));
    other.write("1.txt", "elsewhere\n");
    other.commit("A");
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "Done." }));

    let outcome = project.run(WRITE, &[]);
    project.sh(outcome["held"][0]["commands"][0].as_str().unwrap());
    assert_eq!(project.run("cp 1.txt seen", &[])["exit"], 0);
    assert_eq!(project.on_branch("seen"), "elsewhere\n");
}

#[test]
fn a_task_that_another_agent_holds_is_left_to_it() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", { "name": "B", "dependencies": [1] }, "C"]));
    let mut sidecar = project.sidecar();
    sidecar.call("claim_task", json!({ "task_id": 1 }));
    let running = project.start(WRITE, &[]);
    project.await_stage(3, "landed");
    sidecar.call("complete_task", json!({ "task_id": 1, "notes": "It needs no change." }));
    assert_eq!((&running.outcome()["exit"], project.landed()), (&json!(0), vec![3, 2]));
    assert_mentions(project.read("prompt-2-1"), &["It needs no change."]);
}

#[test]
fn a_parent_follows_its_subtasks_and_a_deferred_task_is_not_waited_for() {
    let scratch = Scratch::new();
    let tasks = json!(["A", { "name": "B", "parent": 1 }, { "name": "C", "status": "deferred" }]);
    let project = Project::new(&scratch, tasks);
    let outcome = project.start(WRITE, &[]).outcome();
    assert_eq!((&outcome["phase"], project.landed()), (&json!("finished"), vec![2, 1]));
}

#[test]
fn a_teammates_code_holds_up_its_dependent_until_it_is_pulled() {
    let (scratch, other) = (Scratch::new(), Scratch::new());
    let project = Project::new(&scratch, json!(["A", { "name": "B", "dependencies": [1] }, "C"]));
    let remote = scratch.home.join("remote.git").display().to_string();
    project.sh(&format!(
        "git init -q --bare {remote}; git remote add origin {remote}; git push -q origin main"
    ));
    project.shell().run(&["share", "Plan", "--yes"]);
    let clone = Tree::empty(&other);
    clone.sh(&format!(
        "git config user.name Teammate; git remote add origin {remote}; git pull -q origin main"
    ));
    clone.shell().run(&["sync"]);
    let mut theirs = clone.sidecar();
    theirs.call("claim_task", json!({ "task_id": 1 }));
    clone.write("1.txt", "theirs\n");
    clone.commit("A");
    theirs.call("complete_task", json!({ "task_id": 1, "notes": "Done." }));
    clone.shell().run(&["sync"]);

    let script = format!("[ $n != 2 ] || cp 1.txt seen; {WRITE}");
    let outcome = project.run(&script, &[]);
    assert_eq!(project.landed(), [3], "{outcome}");
    assert_eq!(project.run(&script, &[])["held"][0]["lacks"], json!(["task-1"]));
    clone.sh("git push -q origin main");
    project.sh("git pull -q origin main");
    assert_eq!(
        (&project.run(&script, &[])["exit"], project.on_branch("seen")),
        (&json!(0), "theirs\n".to_owned())
    );
    clone.shell().run(&["sync"]);
    assert_eq!(clone.shell().json(&["list"])["workflows"][0]["status"], "completed");
}
