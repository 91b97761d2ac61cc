//! `backup`, `restore` and `check`.

use std::fs;

use serde_json::json;

use crate::support::{Scratch, assert_mentions, pluck, with_plan};

#[test]
fn a_restore_reaches_a_running_sidecar_and_can_be_taken_back() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let shell = scratch.shell_in("shop");
    shell.run(&["backup", "-o", "plans.db"]);
    sidecar.call("add_task", json!({ "task": "B" }));
    let before = shell.json(&["restore", "plans.db"])["backup"].take();
    assert_eq!(pluck(&sidecar.tasks(), "name"), json!(["A"]));
    assert_mentions(shell.refused(&["restore", "gone.db"], 1), &["backup --list"]);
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
        let file = scratch.store();
        damage.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();

        for command in [&["list"][..], &["search", "A"], &["history"], &["check"], &["backup"]] {
            let refusal = shell.refused(command, 1);
            assert_mentions(refusal, &[&format!("workflow-manager restore {name}")]);
        }
        let mut sidecar = scratch.in_project("shop");
        let refusal = sidecar.refused("list", json!({}), "storage");
        assert_mentions(refusal, &["workflow-manager restore"]);
        assert_eq!(shell.run(&["restore", name]).contains("damaged-"), damage.is_some());
        assert_eq!(shell.json(&["check"])["health"], "sound");
        assert_eq!(sidecar.workflow_names(), json!(["Plan"]));
    }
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
    assert_mentions(shell.refused(&["backup", "-o", "link.db"], 1), &["link.db"]);
}
