//! What a worktree gets, and when it goes.

use serde_json::json;

use super::*;
use crate::support::assert_mentions;

fn set_up(project: &Project, command: &str) {
    assert_eq!(project.spawn(&["run", "--setup", command]).outcome()["exit"], 0);
}

#[test]
fn a_worktree_is_set_up_once_and_again_when_the_build_files_change() {
    let scratch = Scratch::new();
    let files = [
        (".gitignore", "deps\n.env\nother\n"),
        (".worktreeinclude", ".env\ndraft\n"),
        ("package.json", "1\n"),
    ];
    let project = Project::of(Tree::with(&scratch, &files), json!(["A", "B", "C"]));
    [".env", "other", "draft"].iter().for_each(|name| project.write(name, "secret\n"));
    set_up(&project, "cp package.json deps; echo >> ~/set-ups");
    project.add_check("cmp package.json deps", &[]);
    let script = format!("note $(ls -A); [ $n != 2 ] || echo 2 > package.json; {WRITE}");
    let outcome = project.run(&script, &["--agents", "1"]);

    assert_eq!((&outcome["exit"], project.read("set-ups").len()), (&json!(0), 2), "{outcome}");
    assert_eq!(project.notes()[0], ".env .git .gitignore .worktreeinclude deps package.json");
}

#[test]
fn an_included_secret_never_lands_even_if_it_is_no_longer_ignored() {
    let scratch = Scratch::new();
    let project = Project::of(
        Tree::with(&scratch, &[(".gitignore", ".env\n"), (".worktreeinclude", ".env\n")]),
        json!(["A"]),
    );
    project.write(".env", "secret\n");
    assert_eq!(project.run("git add -f .env; rm .gitignore", &[])["exit"], 0);
    assert_eq!(project.files_on_branch(), ".worktreeinclude");
}

#[test]
fn a_set_up_that_fails_or_litters_stops_the_run_before_any_agent() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    set_up(&project, "echo no registry; false");
    let outcome = project.run(WRITE, &[]);
    assert_eq!(
        (&outcome["problem"]["kind"], &outcome["problem"]["output"]),
        (&json!("set_up_failed"), &json!("no registry"))
    );
    set_up(&project, "mkdir deps; touch deps/a");
    assert_eq!(project.run(WRITE, &[])["problem"]["paths"], json!(["deps/"]));
    assert_eq!((project.statuses(), project.worktrees()), (json!(["pending"]), 0));
    set_up(&project, "");
    assert_eq!(project.run(WRITE, &[])["exit"], 0);
}

#[test]
fn the_work_of_a_cancelled_task_is_kept_and_shown() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A", "B"]));
    let running = project.start("[ $n = 2 ] || echo half > half; touch ~/at-$n; sleep 600", &[]);
    ["at-1", "at-2"].iter().for_each(|name| project.await_file(name));
    for task in [1, 2] {
        project.sidecar().call(
            "edit_task",
            json!({ "workflow_id": "Plan", "task_id": task, "task": { "status": "cancelled" } }),
        );
    }
    let outcome = running.outcome();
    let kept = task_in(&outcome, 1);
    assert_eq!(
        (&kept["stage"], project.worktrees(), project.landed()),
        (&json!("dropped"), 1, vec![]),
        "{outcome}"
    );
    assert_eq!(
        fs::read_to_string(format!("{}/half", kept["worktree"].as_str().unwrap())).unwrap(),
        "half\n"
    );
}

#[test]
fn a_task_whose_worktree_was_deleted_is_done_again_and_not_landed_empty() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!([{ "name": "A", "needs_review": true }]));
    fs::remove_dir_all(task_in(&project.run(WRITE, &[]), 1)["worktree"].as_str().unwrap()).unwrap();
    project.shell().run(&["approve", "Plan", "1"]);
    assert_eq!(
        (task_in(&project.run(WRITE, &[]), 1)["stage"].take(), project.read("turns-1").len()),
        (json!("review"), 2)
    );
}

#[test]
fn a_project_inside_a_repository_is_worked_in_its_own_folder() {
    let scratch = Scratch::new();
    let top = Tree::with(&scratch, &[("apps/web shop/a.txt", "a\n")]);
    let inner = top.root.join("apps/web shop");
    let project = ["--project", inner.to_str().unwrap()];
    let plan = top.shell().json(&[&["create", "Plan", "A"], &project[..]].concat());
    let project_at = Project {
        branch: format!("workflow/{}", plan["workflow_id"].as_str().unwrap()),
        tree: top,
    };
    let id = plan["workflow_id"].as_str().unwrap();
    let run = [&["run", id, "--yes", "--command", "cp a.txt b.txt"], &project[..]].concat();
    assert_eq!(project_at.spawn(&run).outcome()["exit"], 0);
    assert_eq!(project_at.files_on_branch(), "apps/web shop/a.txt apps/web shop/b.txt");
}

#[test]
fn a_plans_text_reaches_no_shell_and_no_terminal() {
    let scratch = Scratch::new();
    let name = "--amend $(touch ~/owned) `touch ~/owned`; touch ~/owned '\" \u{202e}";
    let project =
        Project::new(&scratch, json!([{ "name": name, "description": name, "files": [name] }]));
    assert_eq!(project.run(&format!("{WRITE}; printf '\\033]0;x\\007'"), &[])["exit"], 0);
    assert!(!scratch.home.join("owned").exists());
    assert_mentions(
        project.sh(&format!("git log -1 --format=%s {}", project.branch)),
        &["--amend $(touch ~/owned)"],
    );
    for shown in [&["--status"][..], &["--transcript", "1"]] {
        let printed = project.command(&[&["run", "Plan"], shown].concat()).output().unwrap().stdout;
        assert!(
            !printed.is_empty()
                && !String::from_utf8(printed).unwrap().contains(['\u{1b}', '\u{202e}'])
        );
    }
}
