//! `backup`, `restore` and `check`.

use std::fs;

use serde_json::json;

use crate::shell::Shell;
use crate::support::{Scratch, assert_mentions, pluck, with_plan};

#[test]
fn a_restore_reaches_a_running_sidecar_and_can_be_taken_back() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let shell = scratch.shell_in("shop");
    shell.run(&["backup", "-o", "plans.db"]);
    sidecar.call("add_task", json!({ "task": "B" }));
    let before = shell.json(&["restore", "plans.db"])["backup"].take();
    assert_eq!(pluck(&sidecar.tasks(), "name"), json!(["A"]));
    assert_eq!(sidecar.call("add_task", json!({ "task": "C" }))["task_id"], "task-3");
    shell.run(&["restore", before.as_str().unwrap()]);
    assert_eq!(shell.tasks("Plan"), "AB");
}

#[test]
fn a_damaged_or_lost_store_is_an_error_that_names_the_way_back() {
    for damage in [Some("Not a database, and long enough to be read as one."), Some(""), None] {
        let scratch = Scratch::new();
        let shell = scratch.shell_in("shop");
        shell.run(&["create", "Plan", "A"]);
        shell.run(&["backup"]);
        let name = shell.json(&["backup", "--list"])["backups"][0]["name"].take();
        let name = name.as_str().unwrap();
        damage
            .map_or_else(
                || fs::remove_file(scratch.store()),
                |text| fs::write(scratch.store(), text),
            )
            .unwrap();

        for command in [&["list"][..], &["search", "A"], &["history"], &["check"], &["backup"]] {
            let refusal = shell.refused(command, 1);
            assert_mentions(refusal, &[&format!("workflow-manager restore {name}")]);
        }
        let mut sidecar = scratch.in_project("shop");
        let refusal = sidecar.refused("list", json!({}), "storage");
        assert_mentions(refusal, &["workflow-manager restore"]);
        shell.run(&["restore", name]);
        assert_eq!(shell.json(&["check"])["health"], "sound");
        assert_eq!(sidecar.workflow_names(), json!(["Plan"]));
    }
}

/// The tasks that the store has after it is damaged, and the advice is followed.
fn tasks_after_advice(shell: &Shell) -> String {
    fs::write(shell.scratch.store(), "Not a database, and long enough to be read as one.").unwrap();
    let advice = shell.refused(&["list"], 1);
    let name = advice.lines().find_map(|line| line.strip_prefix("  workflow-manager restore "));
    shell.run(&["restore", name.unwrap_or_else(|| panic!("{advice}"))]);
    shell.tasks("Plan")
}

#[test]
fn a_backup_is_dated_by_what_it_holds_and_the_newest_sound_one_is_recommended() {
    let scratch = Scratch::new();
    let (shell, backups) = (scratch.shell_in("shop"), scratch.folder(".workflow-manager/backups"));
    shell.run(&["create", "Plan", "A"]);
    let first = shell.json(&["backup"])["file"].take();
    shell.run(&["add", "Plan", "B"]);
    shell.run(&["backup"]);
    let listed = || shell.json(&["backup", "--list"])["backups"].take();
    let (before, old) = (listed(), fs::read(first.as_str().unwrap()).unwrap());
    fs::write(first.as_str().unwrap(), &old).unwrap();
    assert_eq!(listed(), before);

    let odd_name =
        if cfg!(windows) { "zz from the laptop #1.db" } else { "zz from the laptop #1?.db" };
    fs::write(backups.join(odd_name), &old).unwrap();
    assert_eq!(listed()[0], before[0]);
    fs::write(backups.join("cut.db"), &old[..old.len() / 2]).unwrap();
    fs::write(backups.join("workflow-2199-01-01-120000000-manual.db"), &old).unwrap();
    assert_eq!(tasks_after_advice(&shell), "AB");
}

#[test]
fn what_a_restore_gave_up_is_never_recommended() {
    let scratch = Scratch::new();
    let shell = scratch.shell_in("shop");
    shell.run(&["create", "Plan", "A"]);
    shell.run(&["add", "Plan", "B"]);
    shell.run(&["backup", "-o", "good.db"]);
    shell.run(&["add", "Plan", "Mistake"]);
    shell.run(&["backup"]);
    shell.run(&["restore", "good.db"]);
    assert_eq!(tasks_after_advice(&shell), "AB");
    assert_eq!(tasks_after_advice(&shell), "AB");
}

#[test]
fn damage_that_only_check_sees_is_gone_after_a_restore() {
    let scratch = Scratch::new();
    let shell = scratch.shell_in("shop");
    shell.run(&["create", "Plan", "A"]);
    shell.run(&["backup", "-o", "plans.db"]);
    let mut bytes = fs::read(scratch.store()).unwrap();
    const FREE_PAGE_COUNT: usize = 39;
    bytes[FREE_PAGE_COUNT] += 1;
    fs::write(scratch.store(), bytes).unwrap();
    assert_eq!(shell.tasks("Plan"), "A");
    shell.refused(&["check"], 1);
    assert_mentions(shell.run(&["restore", "plans.db"]), &["damaged-"]);
    assert_eq!(shell.json(&["check"])["health"], "sound");
}

#[test]
fn another_store_is_restored_with_what_is_only_in_its_log() {
    let (other, mut sidecar) = with_plan(json!(["Apples"]));
    sidecar.call("add_task", json!({ "task": "Pears" }));
    let scratch = Scratch::new();
    let shell = scratch.shell_in(".");
    shell.run(&["create", "Old", "Plums"]);
    assert_mentions(shell.run(&["search", "plums"]), &["task-1"]);
    shell.run(&["restore", other.store().to_str().unwrap()]);
    assert_eq!(shell.tasks("Plan"), "ApplesPears");
    assert_eq!(pluck(&shell.json(&["search", "pears"])["results"], "ref"), json!(["task-2"]));
    assert_eq!(shell.json(&["search", "plums"])["results"], json!([]));
}

#[test]
fn a_wrong_file_costs_the_store_nothing() {
    let (scratch, _sidecar) = with_plan(json!(["A"]));
    let (shell, before) = (scratch.shell_in("shop"), scratch.dump());
    for part in ["workflow.db", "workflow.db-wal", "backups/../workflow.db"] {
        let file = format!("../.workflow-manager/{part}");
        assert_mentions(shell.refused(&["backup", "-o", &file], 1), &["part of a store"]);
    }
    scratch.write("shop/notes.txt", "Dear diary");
    assert_mentions(shell.refused(&["restore", "notes.txt"], 1), &["not a store"]);
    assert_mentions(shell.refused(&["restore", "gone.db"], 1), &["backup --list"]);
    let refusal = shell.refused(&["restore", "../.workflow-manager/workflow.db"], 1);
    assert_mentions(refusal, &["itself"]);
    assert_mentions(shell.refused(&["backup", "-o", "no/b.db"], 1), &["folder does not exist"]);
    assert_eq!(scratch.dump(), before);
}

#[cfg(unix)]
#[test]
fn backups_and_what_is_restored_from_them_are_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (scratch, _sidecar) = with_plan(json!(["A"]));
    let (shell, file) = (scratch.shell_in("shop"), scratch.write("shop/plans.db", "An older one"));
    let mode = |file: &std::path::Path| fs::metadata(file).unwrap().permissions().mode() & 0o777;
    shell.run(&["backup", "-o", "plans.db"]);
    assert_eq!((mode(&file), fs::read_dir(&shell.folder).unwrap().count()), (0o600, 1));

    fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
    shell.run(&["restore", "plans.db", "--data-dir", "~/new"]);
    assert_eq!(mode(&scratch.home.join("new/workflow.db")), 0o600);

    symlink(scratch.store(), shell.folder.join("link.db")).unwrap();
    assert_mentions(shell.refused(&["backup", "-o", "link.db"], 1), &["part of a store"]);
}
