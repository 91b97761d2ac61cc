//! The merge queue.

use serde_json::json;

use super::*;
use crate::support::{assert_mentions, pluck};

#[test]
fn a_plan_lands_checked_on_one_branch_and_the_persons_checkout_is_untouched() {
    let scratch = Scratch::new();
    let tasks = json!(["A", "B", { "name": "C", "dependencies": [1, 2] }]);
    let project = Project::new(&scratch, tasks);
    project.add_check("ls > by-product", &[]);
    project.write("list.txt", "mine\n");
    let outcome = project.run(&format!("[ $n != 3 ] || cat 1.txt 2.txt > seen; {WRITE}"), &[]);

    assert_eq!(
        (&outcome["exit"], &outcome["branch"]),
        (&json!(0), &json!(project.branch)),
        "{outcome}"
    );
    assert_eq!((&outcome["waiting"], &outcome["failed"]), (&json!([]), &json!([])));
    assert_eq!(outcome["completed"].as_array().unwrap().len(), 3);
    assert_eq!(project.files_on_branch(), "1.txt 2.txt 3.txt list.txt seen");
    assert_eq!((project.on_branch("seen"), project.landed().len()), ("1\n2\n".to_owned(), 3));
    assert_eq!(
        (project.sh("git status -sb"), project.worktrees()),
        ("## main\n M list.txt\n".to_owned(), 0)
    );
    assert_mentions(project.read("prompt-3-1"), &["Wrote 1.", "Wrote 2.", "`ls > by-product`"]);
    for task in [1, 2] {
        let output = project.output(task);
        assert_eq!(
            (&output["trust"], &output["notes"]),
            (&json!("checked"), &json!(format!("Wrote {task}.")))
        );
        assert_eq!(pluck(&output["evidence"]["changes"], "path"), json!([format!("{task}.txt")]));
        assert_eq!(output["evidence"]["commit"], task_in(&outcome, task)["commit"]);
        assert_eq!(output["evidence"]["branch"], json!(project.branch));
    }
}

/// Both start from the same commit, and the second hands in once the first has landed.
fn race(first: &str, second: &str, again: &str) -> String {
    format!(
        r#"touch "$HOME/at-$n"; await at-1; await at-2
        case $n-$turn in
        1-*) {first};;
        2-1) {second}; until git log --all --format=%s | grep -q ^task-1; do sleep 0.02; done; sleep 0.2;;
        *) {again};;
        esac"#
    )
}

#[test]
fn a_conflict_goes_back_to_its_agent_until_the_markers_are_gone() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    let settle = "[ $turn = 2 ] || { grep -v '^[<=>]' list.txt > kept; mv kept list.txt; }";
    let outcome = project.run(&race("echo one >> list.txt", "echo two >> list.txt", settle), &[]);

    assert_eq!(
        (&outcome["exit"], &task_in(&outcome, 2)["tries"]),
        (&json!(0), &json!(2)),
        "{outcome}"
    );
    assert_eq!(task_in(&outcome, 2)["setback"]["paths"], json!(["list.txt"]));
    assert_eq!(
        (project.on_branch("list.txt"), project.landed()),
        ("start\ntwo\none\n".to_owned(), vec![1, 2])
    );
    assert_eq!(project.changed_lines("2", &[]), ["+two"]);
    assert_mentions(project.read("prompt-2-2"), &["CONFLICT (content)", "list.txt", "task-1: A"]);
}

#[test]
fn two_branches_that_pass_alone_and_fail_together_never_both_land() {
    let scratch = Scratch::new();
    let project =
        Project::new(&scratch, json!(["A", "B", "C", { "name": "D", "dependencies": [2] }]));
    project.add_check("! ls 1.txt 2.txt", &[]);
    let script = format!("[ $n -lt 3 ] || {{ {WRITE}; exit; }}\n{}", race(WRITE, WRITE, "true"));
    let outcome = project.run(&script, &["--agents", "2"]);

    assert_eq!(
        (&outcome["failed"], &outcome["waiting"]),
        (&json!(["task-2"]), &json!(["task-4"])),
        "{outcome}"
    );
    assert_eq!(
        (&outcome["exit"], project.files_on_branch()),
        (&json!(1), "1.txt 3.txt list.txt".to_owned())
    );
    assert_eq!(project.statuses(), json!(["completed", "blocked", "completed", "pending"]));
    assert_eq!((project.read("turns-2").len(), project.worktrees()), (4, 1));
    assert_mentions(project.read("prompt-2-2"), &["$ ! ls 1.txt 2.txt\n1.txt\n2.txt"]);

    project.shell().run(&["answer", "Plan", "2", "Call it two.txt."]);
    let outcome =
        project.run(&format!("if [ $n = 2 ]; then mv 2.txt two.txt; else {WRITE}; fi"), &[]);
    assert_eq!((&outcome["exit"], project.worktrees()), (&json!(0), 0), "{outcome}");
    assert_eq!(project.files_on_branch(), "1.txt 3.txt 4.txt list.txt two.txt");
    assert_mentions(project.read("prompt-2-5"), &["Call it two.txt."]);
}

#[test]
fn of_eight_that_hand_in_at_once_and_fail_in_any_pair_one_lands() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B", "C", "D", "E", "F", "G", "H"]));
    project.add_check("[ $(ls ?.txt | wc -l) = 1 ]", &[]);
    let script =
        format!("touch \"$HOME/at-$n\"; for m in 1 2 3 4 5 6 7 8; do await at-$m; done; {WRITE}");
    let outcome = project.run(&script, &["--agents", "8"]);
    assert_eq!((project.landed().len(), outcome["failed"].as_array().unwrap().len()), (1, 7));
}

#[test]
fn work_for_review_lands_only_once_it_is_approved() {
    let scratch = Scratch::new();
    let tasks =
        json!([{ "name": "A", "needs_review": true }, { "name": "B", "dependencies": [1] }, "C"]);
    let project = Project::new(&scratch, tasks);
    project.add_check("true", &[]);
    let running = project
        .start("[ $n != 2 ] || cp 1.txt seen; [ $n != 3 ] || await go; echo $turn >> $n.txt", &[]);
    project.await_stage(1, "review");
    assert_eq!(
        (project.changed_lines("1", &[]), project.landed()),
        (vec!["+1".to_owned()], vec![])
    );

    project.signal("go");
    project.await_stage(3, "landed");
    project.shell().run(&["send-back", "Plan", "1", "Add a line."]);
    project.await_file("prompt-1-2");
    project.await_stage(1, "review");
    assert_mentions(project.read("prompt-1-2"), &["Add a line."]);
    assert_eq!(project.changed_lines("1", &["--since"]), ["+2"]);
    assert_eq!(project.landed(), [3]);

    assert_eq!(project.shell().json(&["approve", "Plan", "1"])["task_status"], "in_progress");
    assert_eq!((&running.outcome()["exit"], project.landed()), (&json!(0), vec![3, 1, 2]));
    assert_eq!(
        (project.on_branch("seen"), project.read("turns-1").len()),
        ("1\n2\n".to_owned(), 2)
    );
    assert_eq!(project.output(1)["trust"], "approved");
    assert_eq!(project.changed_lines("1", &[]), ["+1", "+2"]);
}

#[test]
fn approved_work_that_no_longer_fits_is_reworked_and_reviewed_again() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!([{ "name": "A", "needs_review": true }, "B"]));
    let script =
        "grep -v '^[<=>]' list.txt > kept; mv kept list.txt; [ $turn != 1 ] || echo $n >> list.txt";
    assert_eq!(project.run(script, &["--agents", "1"])["waiting"], json!(["task-1"]));
    project.shell().run(&["approve", "Plan", "1"]);
    assert_eq!(task_in(&project.run(script, &[]), 1)["stage"], "review");
    assert_eq!(project.landed(), [2]);

    project.shell().run(&["approve", "Plan", "1"]);
    assert_eq!(project.run(script, &[])["exit"], 0);
    assert_eq!(project.on_branch("list.txt"), "start\n1\n2\n");
}

#[test]
fn nothing_lands_while_the_branch_is_checked_out() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let running = project.start(&format!("await go; {WRITE}"), &[]);
    project.await_stage(1, "working");
    project.sh(&format!("git switch -q {}", project.branch));
    project.signal("go");
    eventually("the problem", || project.status()["problem"]["kind"] == "branch_checked_out");
    assert_eq!((project.landed(), project.sh("git status -s")), (vec![], String::new()));
    project.sh("git switch -q main");
    assert_eq!((&running.outcome()["exit"], project.landed()), (&json!(0), vec![1]));
}

#[test]
fn an_agents_own_commits_and_branches_land_as_one_commit() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    let script = "[ $n = 2 ] || { git switch -qc own; echo a > a; git add a; git commit -qm Own; echo b > b; }";
    let outcome = project.run(script, &["--agents", "1"]);
    assert_eq!((&outcome["exit"], &task_in(&outcome, 2)["commit"]), (&json!(0), &json!(null)));
    assert_eq!(
        project.sh(&format!("git log --format=%s {}", project.branch)),
        "task-1: A\nStart\n"
    );
    assert_eq!(project.changed_lines("1", &[]), ["+a", "+b"]);
}

#[test]
fn a_task_that_changes_nothing_is_not_credited_with_what_landed_meanwhile() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    project.add_check("true", &[]);
    assert_eq!(project.run(&race(WRITE, "true", "false"), &[])["exit"], 0);
    assert_eq!((project.landed(), project.changed_lines("2", &[])), (vec![1], vec![]));
    assert_eq!([1, 2].map(|task| project.output(task)["trust"] == "checked"), [true, false]);
}

#[test]
fn a_command_that_fails_is_tried_again_with_its_output_and_cannot_complete_its_own_task() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let outcome = project.run("echo half > half; \"$SIDECAR\" done 1", &[]);
    assert_eq!((&outcome["failed"], project.landed()), (&json!(["task-1"]), vec![]));
    assert_eq!(task_in(&outcome, 1)["setback"]["kind"], "agent_failed");
    assert_eq!(project.read("prompt-1-4").matches("can only read the plan").count(), 1);
}

#[test]
fn checks_that_fail_without_the_work_go_to_the_person_at_once() {
    let scratch = Scratch::new();
    let project = Project::of(Tree::with(&scratch, &[(".gitignore", "deps\n")]), json!(["A"]));
    project.add_check("ls deps fix", &[]);
    let outcome = project.run(WRITE, &[]);
    assert_eq!(
        (&task_in(&outcome, 1)["setback"]["was_failing"], project.read("turns-1").len()),
        (&json!(true), 1)
    );

    project.shell().run(&["run", "--setup", "echo > deps"]);
    project.write("fix", "\n");
    project.commit("Fix");
    project.shell().run(&["answer", "Plan", "1", "Try again."]);
    assert_eq!(project.run("true", &[])["exit"], 0);
    assert_eq!(
        (project.files_on_branch(), project.changed_lines("1", &[])),
        (".gitignore 1.txt fix".to_owned(), vec!["+1".to_owned()])
    );
}

#[test]
fn a_landed_task_that_is_reopened_or_undone_is_worked_again() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    let running = project.start(
        "if [ $n = 1 ]; then await prompt-2-1; else await go; fi; echo $turn >> $n.txt",
        &[],
    );
    project.await_stage(2, "working");
    project.await_stage(1, "landed");
    let history = project.shell().json(&["history", "Plan", "--limit", "1"]);
    project.shell().run(&["undo", &history["history"][0]["position"].to_string()]);
    project.await_file("prompt-1-2");
    project.await_stage(1, "landed");
    project.shell().run(&["reopen", "Plan", "1", "Add a line."]);
    project.await_stage(1, "review");
    assert_mentions(project.read("prompt-1-3"), &["Add a line."]);
    project.shell().run(&["approve", "Plan", "1"]);
    project.signal("go");
    assert_eq!(
        (&running.outcome()["exit"], project.on_branch("1.txt")),
        (&json!(0), "1\n2\n3\n".to_owned())
    );
}

#[test]
fn an_approval_is_of_the_files_that_were_shown() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!([{ "name": "A", "needs_review": true }]));
    let worktree = task_in(&project.run(WRITE, &[]), 1)["worktree"].take();
    fs::write(format!("{}/1.txt", worktree.as_str().unwrap()), "edited\n").unwrap();
    project.shell().run(&["approve", "Plan", "1"]);
    assert_eq!(task_in(&project.status(), 1)["stage"], "interrupted");
    assert_eq!(task_in(&project.run(WRITE, &[]), 1)["stage"], "review");
    assert_eq!(
        (project.landed(), project.changed_lines("1", &[])),
        (vec![], vec!["+edited".to_owned()])
    );
}

#[test]
fn completing_a_runs_task_by_hand_warns_that_its_work_does_not_land() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    project.run("touch half; false", &[]);
    assert_mentions(&project.shell().json(&["done", "Plan", "1"])["warnings"], &["will not land"]);
    assert_eq!(task_in(&project.status(), 1)["stage"], "dropped");
}

#[test]
fn a_command_that_is_not_there_stops_the_run_and_costs_no_task_its_tries() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    let outcome = project.spawn(&["run", "--yes", "--command", "nope.sh"]).outcome();
    assert_eq!(
        (&outcome["problem"]["why"]["kind"], &outcome["failed"]),
        (&json!("cannot_start"), &json!([]))
    );
    assert_eq!(project.run(&format!("{WRITE}; echo noise >&2"), &[])["exit"], 0);
    assert_eq!(project.output(1)["notes"], "Wrote 1.");
}
