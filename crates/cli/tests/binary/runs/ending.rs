//! Stopping a run, and merging it.

use serde_json::json;

use super::*;
use crate::support::assert_mentions;

fn is_alive(project: &Project, process: &str) -> bool {
    project
        .sh(&format!("ps -o stat= -p {process} || true"))
        .trim()
        .chars()
        .next()
        .is_some_and(|it| it != 'Z')
}

#[test]
fn a_stop_ends_every_process_and_keeps_the_work_for_the_next_run() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let script = "trap '' TERM INT HUP; echo $turn >> work; [ $turn = 2 ] || { sleep 600 & note $$; note $!; touch ~/at; wait; }";
    let running = project.start(script, &[]);
    project.await_file("at");
    assert_eq!(project.spawn(&["run", "--yes"]).outcome()["code"], "conflict");
    assert_eq!(project.shell().json(&["run", "--stop"])["phase"], "stopped");
    assert!(project.notes().iter().all(|process| !is_alive(&project, process)));
    assert_eq!((&running.outcome()["exit"], project.worktrees()), (&json!(1), 1));

    assert_eq!(project.spawn(&["run", "--yes"]).outcome()["exit"], 0);
    assert_eq!(project.on_branch("work"), "1\n2\n");
}

#[test]
fn stopping_one_agent_puts_its_task_on_hold_while_the_rest_go_on() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    let running = project.start(
        &format!("[ $n$turn != 11 ] || {{ note $$; touch ~/at; sleep 600; }}; {WRITE}"),
        &["--agents", "1"],
    );
    project.await_file("at");
    project.shell().run(&["run", "--stop", "task-1"]);
    project.await_stage(2, "landed");
    assert_eq!(
        (project.statuses(), is_alive(&project, &project.notes()[0])),
        (json!(["blocked", "completed"]), false)
    );
    project.shell().run(&["answer", "Plan", "1", "Go on."]);
    assert_eq!((&running.outcome()["exit"], project.landed()), (&json!(0), vec![2, 1]));
}

#[test]
fn a_merge_never_overwrites_uncommitted_or_ignored_work() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    project.run(&format!("echo run >> list.txt; {WRITE}"), &[]);
    let merge = || project.spawn(&["merge"]).outcome();
    for (path, prepare) in [
        ("list.txt", "true"),
        ("1.txt", "true"),
        ("1.txt", "echo 1.txt > .git/info/exclude; git commit -q --allow-empty -m Moved"),
    ] {
        project.sh(prepare);
        project.write(path, "mine\n");
        assert_eq!(
            (&merge()["code"], project.sh(&format!("cat {path}"))),
            (&json!("conflict"), "mine\n".to_owned())
        );
        project.sh("git checkout -q .; rm -f 1.txt");
    }
    project.write("unrelated", "mine\n");
    let merged = merge();
    assert_eq!(
        (&merged["into"], &merged["is_checked"]),
        (&json!("main"), &json!(false)),
        "{merged}"
    );
    assert_eq!(
        project.sh("cat list.txt 1.txt unrelated; git branch"),
        "start\nrun\n1\nmine\n* main\n"
    );
    assert_eq!((&project.status()["phase"], &merge()["exit"]), (&json!("merged"), &json!(1)));
    assert_eq!(project.shell().json(&["brief"])["workflows"], json!([]));
}

#[test]
fn a_merge_that_conflicts_changes_nothing() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    project.run("echo run >> list.txt", &[]);
    project.write("list.txt", "start\nmine\n");
    project.commit("Mine");
    assert_mentions(&project.spawn(&["merge"]).outcome()["message"], &["list.txt"]);
    assert_eq!(project.sh("git status -s; git log -1 --format=%s"), "Mine\n");
}

#[test]
fn after_a_merge_the_next_run_starts_from_the_persons_commit() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    project.run(WRITE, &[]);
    assert_eq!(project.spawn(&["merge"]).outcome()["is_checked"], true);
    project.write("later", "\n");
    project.commit("Later");
    project.shell().run(&["add", "Plan", "B", "--depends-on", "1"]);
    assert_eq!(project.run(WRITE, &[])["completed"], json!(["task-2"]));
    assert_eq!(project.files_on_branch(), "1.txt 2.txt later list.txt");
}

#[test]
fn a_pull_request_pushes_through_the_persons_hook_and_carries_the_report() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["Add the form"]));
    project.run(WRITE, &[]);
    project.sh("git init -q --bare ../remote; git remote add origin ../remote");
    project.install("hook", "note pushing");
    project.sh("mkdir -p .git/hooks; cp ~/bin/hook .git/hooks/pre-push");
    project.install(
        "gh",
        "for word; do note \"$word\"; done; cp \"$word\" ~/body; echo https://example.com/pull/1",
    );

    assert_eq!(project.spawn(&["merge", "--pr"]).outcome()["url"], "https://example.com/pull/1");
    let head = format!("--head={}", project.branch);
    assert_eq!(
        project.notes()[..6],
        ["pushing", "pr", "create", &head, "--title=Plan", "--base=main"]
    );
    assert_mentions(project.read("body"), &["Add the form", "Wrote 1.", &project.branch]);
    assert!(!project.read("body").contains("Unmerged"));
    assert_eq!(project.sh(&format!("git -C ../remote show {}:1.txt", project.branch)), "1\n");
}

#[test]
fn erasing_a_workflow_takes_its_transcripts_along() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["Zanzibar"]));
    project.run(WRITE, &[]);
    let found = || project.sh("grep -rl Zanzibar ~/.workflow-manager/runs || true").lines().count();
    assert_eq!(found(), 2);
    project.shell().run(&["archive", "Plan"]);
    project.shell().run(&["purge", "Plan", "--yes"]);
    assert_eq!(found(), 0);
}

#[test]
fn a_branch_that_was_squashed_in_has_nothing_to_merge_and_starts_again() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    project.run(WRITE, &[]);
    project.sh(&format!("git merge -q --squash {}; git commit -qm Squashed", project.branch));
    assert_eq!(project.spawn(&["merge", "Plan"]).outcome()["exit"], 1);
    project.shell().run(&["add", "Plan", "C", "--depends-on", "1"]);
    project.run(WRITE, &[]);
    assert_eq!(
        (project.landed(), project.files_on_branch()),
        (vec![3], "1.txt 2.txt 3.txt list.txt".to_owned())
    );
}

#[test]
fn a_damaged_record_is_named_and_left_as_it_is() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!([{ "name": "A", "needs_review": true }]));
    project.run(WRITE, &[]);
    project.sh("echo '{' > $(ls ~/.workflow-manager/runs/*/*/records/state.json)");
    assert_mentions(&project.run(WRITE, &[])["message"], &["state.json", "worktrees"]);
    assert_eq!(project.worktrees(), 1);
}

#[test]
fn of_many_unmerged_tasks_those_that_were_picked_and_rewritten_count_as_merged() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, (1..=12).map(|n| json!(format!("T{n}"))).collect());
    let outcome = project.run(WRITE, &["--agents", "1"]);
    for task in [3, 7] {
        project.sh(&format!(
            "git cherry-pick -x {}",
            task_in(&outcome, task)["commit"].as_str().unwrap()
        ));
        project.write(&format!("{task}.txt"), "rewritten\n");
        project.commit("Rewrite");
    }
    let unmerged = crate::support::pluck(
        &project.shell().json(&["brief"])["workflows"][0]["unmerged"],
        "task_id",
    );
    let rest = (1..=12).filter(|n| ![3, 7].contains(n)).map(|n| format!("task-{n}"));
    assert_eq!(unmerged, json!(Vec::from_iter(rest)));
}
