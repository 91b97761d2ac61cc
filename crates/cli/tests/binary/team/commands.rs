//! `share`, `sync` and their kin, as a person uses them.

use serde_json::json;

use super::{Host, sync_in_turn, team};
use crate::support::assert_mentions;

#[test]
fn a_workflow_is_shared_after_saying_what_to_whom_and_a_teammate_finds_it() {
    let host = Host::new();
    let (ann, bo) = (host.person("Ann"), host.person("Bo"));
    ann.run(&["create", "Plan", "Form", "Check"]);
    ann.run(&["done", "Plan", "1", "--notes", "One page."]);
    let told = ann.run(&["share", "Plan", "--dry-run"]);
    assert_mentions(told, &["shop.git", "2 tasks", "1 output", "Ann <Ann@example.com>"]);
    assert_eq!(host.refs(), "");
    assert_mentions(bo.sync(), &["Nothing is shared here"]);

    let shared = ann.attempt(&["share", "Plan", "--yes"]);
    assert_mentions(String::from_utf8_lossy(&shared.stderr), &["Everyone who can read"]);
    assert_mentions(String::from_utf8_lossy(&shared.stdout), &[&host.refs()]);
    assert!(host.refs().starts_with("refs/workflow-manager/"));
    assert_mentions(bo.sync(), &["'Plan': joined"]);
    assert_mentions(bo.run(&["show", "Plan", "1"]), &["One page."]);

    assert_mentions(bo.run(&["add", "Plan", "Ship"]), &["task-b1"]);
    assert_mentions(bo.run(&["assign", "Plan", "b1", "ann"]), &["task-b1 is assigned to Ann"]);
    assert_mentions(bo.run(&["show"]), &["ready, for Ann", "Sharing: pending, 2 changes to send"]);
    assert_mentions(bo.sync(), &["synced, 2 changes sent"]);
    assert_mentions(ann.sync(), &["synced, 2 changes received"]);
    assert_eq!(ann.json(&["history"])["history"][0]["who"], "Bo");
    assert_eq!(ann.tasks(), bo.tasks());
}

#[test]
fn a_conflict_is_shown_with_both_sides_and_settled_for_all() {
    let (host, [ann, bo]) = team(["Ann", "Bo"], json!(["Form"]));
    host.while_away(|| {
        for (person, text) in [(&ann, "Hers"), (&bo, "His\n\u{1b}[2Jtoo")] {
            person.sidecar().call("edit_task", json!({ "task_id": 1, "description": text }));
        }
        assert_mentions(bo.refused(&["sync"]), &["cannot be reached", "Changes are kept"]);
    });
    assert_eq!(json!([bo.status()["state"], bo.status()["pending"]]), json!(["failed", 1]));
    ann.sync();
    assert_mentions(bo.sync(), &["synced", "1 conflict"]);
    let shown = bo.run(&["conflicts"]);
    assert_mentions(&shown, &["task-1 'Form'", "kept: Hers", "lost: His", "The edit by Bo"]);
    assert!(!shown.contains('\u{1b}'));
    bo.run(&["settle", &shown[..8], "take"]);
    sync_in_turn([&bo, &ann]);
    assert_eq!(ann.tasks()[0]["description"], "His\n\u{1b}[2Jtoo");
    assert_mentions(ann.refused(&["settle", &shown[..8], "keep"]), &["may have settled it"]);
}

#[test]
fn a_copy_that_is_stopped_or_erased_is_left_alone_until_asked_for() {
    let (_host, [ann, bo]) = team(["Ann", "Bo"], json!(["Form"]));
    bo.run(&["unshare", "Plan"]);
    bo.run(&["add", "Plan", "His"]);
    ann.run(&["add", "Plan", "Hers"]);
    ann.sync();
    assert_mentions(bo.sync(), &["not shared here"]);
    assert_eq!(bo.names(), json!(["Form", "His"]));
    bo.run(&["share", "Plan", "--yes"]);
    assert_eq!(bo.names(), json!(["Form", "Hers", "His"]));

    bo.run(&["archive", "Plan"]);
    bo.run(&["purge", "Plan", "--yes"]);
    assert_mentions(bo.sync(), &["Erased here", "--rejoin"]);
    assert_mentions(bo.run(&["sync", "--rejoin"]), &["joined"]);
    assert_eq!(bo.names(), json!(["Form", "Hers", "His"]));
}

#[test]
fn an_imported_copy_is_merged_in_and_gets_a_letter() {
    let (host, [ann]) = team(["Ann"], json!(["Form"]));
    let bo = host.person("Bo");
    let file = bo.scratch.home.join("plan.json");
    ann.run(&["export", "Plan", "-o", file.to_str().unwrap()]);
    bo.run(&["import", file.to_str().unwrap()]);
    ann.run(&["done", "Plan", "1"]);
    ann.sync();
    assert_mentions(bo.sync(), &["not shared here"]);
    bo.run(&["share", "Plan", "--yes"]);
    assert_mentions(bo.run(&["add", "Plan", "His"]), &["task-b"]);
    assert_eq!(json!([bo.tasks()[0]["status"], bo.status()["conflicts"]]), json!(["completed", 0]));
}

#[test]
fn another_remote_serves_and_a_wrong_one_is_refused_before_anything_is_shared() {
    let (host, other) = (Host::new(), Host::new());
    let (ann, bo) = (host.person("Ann"), host.person("Bo"));
    ann.run(&["create", "Plan", "Form"]);
    assert_mentions(ann.refused(&["share", "Plan", "--remote", "orign"]), &["'orign'", "origin"]);
    assert_mentions(
        ann.refused(&["share", "Plan", "--remote=--upload-pack=/bin/x"]),
        &["no remote"],
    );
    assert_mentions(ann.refused(&["assign", "Plan", "1", "Bo"]), &["not shared"]);
    assert_eq!(ann.status(), json!(null));

    ann.run(&["share", "Plan", "--yes"]);
    let address = other.remote.to_str().unwrap();
    let cy = host.person("Cy");
    sync_in_turn([&cy, &ann]);
    let told = ann.run(&["share", "Plan", "--remote", address, "--dry-run"]);
    assert_mentions(told, &["everything that went to the old remote"]);
    let moved = ann.run(&["share", "Plan", "--remote", address, "--yes"]);
    assert_mentions(moved, &["sync --remote", "stay on the old remote"]);
    assert_mentions(cy.run(&["sync", "--remote", address]), &["To move"]);
    assert_eq!(other.tip(), host.tip());
    bo.run(&["sync", "--remote", address]);
    bo.run(&["add", "Plan", "His"]);
    sync_in_turn([&bo, &ann]);
    assert_eq!(ann.names(), json!(["Form", "His"]));
    assert_ne!(other.tip(), host.tip());

    let plain = ann.scratch.folder("plain");
    ann.run(&["create", "Loose", "Form", "--project", plain.to_str().unwrap()]);
    let refusal = ann.refused(&["share", "Loose", "--project", plain.to_str().unwrap()]);
    assert_mentions(refusal, &["no repository"]);
}

#[test]
fn an_address_with_credentials_is_neither_stored_nor_repeated() {
    let ann = Host::new().person("Ann");
    ann.run(&["create", "Plan", "Form"]);
    for command in [&["share", "Plan", "--yes"][..], &["sync"]] {
        let refusal =
            ann.refused(&[command, &["--remote", "file://ann:s3cret@/shop.git"]].concat());
        assert!(!refusal.contains("s3cret"), "{refusal}");
        assert_mentions(refusal, &["Leave that part out", "git remote add"]);
    }
    assert_eq!(ann.status(), json!(null));
}

#[test]
fn a_sync_in_one_project_brings_nothing_new_into_another() {
    let (_host, [ann, bo]) = team(["Ann", "Bo"], json!(["Form"]));
    let other = Host::new();
    ann.run(&["create", "Second", "Form"]);
    ann.run(&["share", "Second", "--yes"]);
    ann.run(&["add", "Plan", "Hers"]);
    ann.sync();
    let blog = bo.scratch.folder("blog");
    let blog = blog.to_str().unwrap();
    bo.git(&["clone", "--quiet", other.remote.to_str().unwrap(), blog]);
    let told = bo.run(&["sync", "--rejoin", "--project", blog]);
    assert!(!told.contains("Second"), "{told}");
    assert_eq!(bo.names(), json!(["Form", "Hers"]));
    assert_mentions(bo.sync(), &["'Second': joined"]);
}

#[test]
fn a_share_that_cannot_be_published_yet_says_how_to_call_it_off() {
    let ann = Host::new().person("Ann");
    ann.run(&["create", "Plan", "Form"]);
    // The host is gone by now.
    assert_mentions(ann.refused(&["share", "Plan", "--yes"]), &["not published yet", "unshare"]);
}
