//! What a teammate gets of a task's evidence.

use super::*;
use crate::support::assert_mentions;

#[test]
fn a_teammate_gets_counts_and_verdicts_and_neither_patch_nor_output_nor_command() {
    let (own, other) = (Scratch::new(), Scratch::new());
    let tree = Tree::with(&own, &[("a.txt", "a\n")]);
    let remote = own.home.join("remote.git").display().to_string();
    tree.sh(&format!(
        "git init -q --bare {remote}; git remote add origin {remote}; git push -q origin main"
    ));
    tree.add_check("echo printed-by-the-check", &[]);
    let mut agent = tree.planned(json!(["Work", { "name": "Next", "dependencies": [1] }]));
    tree.shell().run(&["share", "Plan", "--yes"]);
    agent.call("claim_task", json!({}));
    tree.write("a.txt", "a-line-of-the-patch\n");
    tree.commit("Work");
    let found = complete(&mut agent, 1);
    tree.shell().run(&["sync"]);
    let sent = tree
        .sh(&format!("git -C {remote} cat-file --batch-all-objects --batch | tr -cd '[:print:]'"));
    assert_mentions(&sent, &["evidence"]);
    assert!(
        ["printed-by-the-check", "a-line-of-the-patch", own.home.to_str().unwrap()]
            .iter()
            .all(|it| !sent.contains(it))
    );

    let clone = Tree::empty(&other);
    clone.sh(&format!(
        "git config user.name Teammate; git remote add origin {remote}; git pull -q origin main"
    ));
    clone.shell().run(&["sync"]);
    let mut theirs = clone.sidecar();
    assert_eq!(
        (evidence(&mut theirs, 1), &output(&mut theirs, 1)["trust"]),
        (found, &json!("checked"))
    );
    assert_eq!(clone.shell().json(&["verify", "--list"])["checks"], json!([]));
    assert_mentions(&theirs.call("claim_task", json!({}))["missing_code"], &["task-1", "pushed"]);
    assert_mentions(clone.shell().run(&["brief"]), &["Unmerged"]);
    tree.sh("git commit -q --amend -m Squashed; git push -q origin main");
    clone.sh("git pull -q origin main");
    assert!(!clone.shell().run(&["brief"]).contains("Unmerged"));
}
