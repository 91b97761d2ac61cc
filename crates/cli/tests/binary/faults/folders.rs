//! Data folders that refuse writes, and who may read what is in them.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use serde_json::json;
use workflow_core::{Store, db, views};

use crate::support::{BINARY, Scratch, Sidecar, assert_mentions, eventually, pluck, with_plan};

const NOBODY: u32 = 65_534;

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Permissions do not bind root, so root's sidecar runs as another user.
fn unprivileged(scratch: &Scratch) -> impl Fn() -> Sidecar {
    let is_root = scratch.home.metadata().unwrap().uid() == 0;
    let copy = scratch.home.join("sidecar");
    if is_root {
        // By another process, since a file that any child of ours has open cannot be run.
        assert!(scratch.program("/bin/cp").arg(BINARY).arg(&copy).status().unwrap().success());
        set_mode(&copy, 0o755);
        chown(&scratch.home, Some(NOBODY), None).unwrap();
    }
    move || match is_root {
        true => Sidecar::start(scratch.program(&copy).uid(NOBODY)),
        false => scratch.without_project(),
    }
}

#[test]
fn a_read_only_folder_is_an_error_until_it_is_writable_again() {
    let scratch = Scratch::new();
    let (start, folder) = (unprivileged(&scratch), scratch.home.join(".workflow-manager"));
    let plan = json!({ "feature_name": "Plan", "tasks": ["A"] });
    let mut sidecar = start();
    set_mode(&scratch.home, 0o500);
    assert_mentions(sidecar.refused("create", plan.clone(), "storage"), &["permissions"]);
    set_mode(&scratch.home, 0o700);
    sidecar.call("create", plan);
    sidecar.close();

    set_mode(&folder, 0o500);
    let mut sidecar = start();
    for (tool, arguments) in [("list", json!({})), ("add_task", json!({ "task": "B" }))] {
        assert_mentions(sidecar.refused(tool, arguments, "storage"), &["permissions"]);
    }
    set_mode(&folder, 0o700);
    sidecar.call("add_task", json!({ "workflow_id": "Plan", "task": "C" }));
    assert_eq!(pluck(&sidecar.tasks(), "name"), json!(["A", "C"]));
}

#[test]
fn a_commit_that_the_disk_cuts_short_leaves_nothing_behind() {
    let (scratch, sidecar) = with_plan(json!(["A"]));
    sidecar.close();
    let before = scratch.dump();
    let mut limited = scratch.program("/bin/sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1000; exec \"$0\"", BINARY]);
    let mut sidecar = Sidecar::start(limited.current_dir(scratch.folder("shop")));

    let task = |n: u32| json!({ "name": n.to_string(), "description": "x".repeat(200_000) });
    let tasks = json!({ "tasks": (0..10).map(task).collect::<Vec<_>>() });
    assert_mentions(sidecar.refused("add_task", tasks, "storage"), &["disk"]);
    assert_eq!(pluck(&sidecar.tasks(), "name"), json!(["A"]));
    assert_eq!(scratch.dump(), before);
    assert_eq!(sidecar.call("add_task", json!({ "task": "B" }))["task_id"], "task-2");
}

#[test]
fn a_store_may_be_a_link_and_its_folder_need_not_be_unicode() {
    let (scratch, sidecar) = with_plan(json!(["A"]));
    sidecar.close();
    let target = scratch.folder("elsewhere").join("plans.db");
    fs::rename(scratch.store(), &target).unwrap();
    symlink(&target, scratch.store()).unwrap();
    let (mut sidecar, shell) = (scratch.in_project("shop"), scratch.shell_in("shop"));
    sidecar.call("add_task", json!({ "task": "B" }));
    assert_eq!(shell.tasks("Plan"), "AB");

    // macOS allows no such name.
    let name: &[u8] = if cfg!(target_os = "linux") { b"caf\xe9" } else { b"cafe" };
    let folder = scratch.home.join(OsStr::from_bytes(name));
    for _ in 0..2 {
        db::restore_file(&folder, &scratch.store()).unwrap();
    }
    assert_eq!(views::board(&Store::open(&folder).unwrap(), "Plan").unwrap().cards.len(), 2);
}

fn everything_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let with_contents = |path: PathBuf| {
        let contents = if path.is_dir() { everything_in(&path) } else { Vec::new() };
        contents.into_iter().chain([path])
    };
    paths.flat_map(with_contents).collect()
}

#[test]
fn all_that_a_store_makes_is_private_even_in_a_folder_that_is_not() {
    let scratch = Scratch::new();
    let folder = scratch.folder("open");
    set_mode(&folder, 0o777);
    let command = |arguments: &[&str]| {
        let mut command = scratch.program("/bin/sh");
        command
            .args(["-c", "umask 0; exec \"$0\" --data-dir ~/open \"$@\"", BINARY])
            .args(arguments);
        command
    };
    let mut sidecar = Sidecar::start(&mut command(&[]));
    sidecar.call("create", json!({ "feature_name": "Plan", "tasks": ["A"] }));
    sidecar.call("claim_task", json!({ "workflow_id": "Plan" }));
    sidecar.call("search", json!({ "query": "A" }));
    for arguments in [&["backup", "-o", "open/mine.db"][..], &["restore", "open/mine.db"]] {
        assert!(command(arguments).output().unwrap().status.success());
    }
    eventually("the day's backup", || db::backups(&folder).len() >= 2);
    let mut made = everything_in(&folder);
    made.retain(|path| !path.ends_with(".gitignore"));
    assert!(made.len() > 10, "{made:?}");
    made.retain(|path| path.metadata().is_ok_and(|found| found.mode() & 0o077 != 0));
    assert!(made.is_empty(), "{made:?}");
}
