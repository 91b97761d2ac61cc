//! Repositories and files that are not the simple case.

use super::*;
use crate::support::assert_mentions;

const LINES: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n";

/// `script` runs between a claim and its completion, on the branch `work`. That has a commit and an
/// edit from before the claim, and `main` has moved on in the same file.
fn after_git(script: &str) -> (Value, Vec<String>) {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("list.txt", LINES), ("dirty.txt", "")]);
    tree.sh("git branch work; sed -i.old s/ten/theirs/ list.txt; rm *.old; echo x > theirs.txt");
    tree.commit("Theirs");
    tree.sh("git checkout -q work; echo x > earlier.txt");
    tree.commit("Earlier");
    tree.write("dirty.txt", "the person's\n");
    let mut agent = tree.claimed(json!(["Work"]));
    let edit = "edit() { sed -i.old \"s/$1/$2/\" list.txt; rm *.old; }; save() { git commit -q -m \"$1\" list.txt; }";
    tree.sh(&format!("{edit}; {script}"));
    (complete(&mut agent, 1), tree.changed_lines("1", &[]))
}

#[test]
fn commits_that_were_merged_pulled_or_switched_to_are_not_the_tasks() {
    for script in [
        "git merge -q --no-edit main; edit two mine",
        "edit two mine; save Mine; git merge -q --no-edit main",
        "edit two mine; save Mine; git rebase -q --autostash main",
        "edit two wrong; save Mine; git pull -q --rebase --autostash . main; edit wrong mine",
        "git checkout -q main; edit two mine; save Mine",
        "edit two mine; save Mine; git checkout -q main; git cherry-pick work",
        "edit two mine; git commit -q --amend --no-edit list.txt",
        "git checkout -q -b other; edit two mine; git commit -q --amend -m Reworded list.txt",
        "git cherry-pick main; edit two mine",
        "edit two mine; save Mine; git checkout -q main; git checkout -q work",
        "edit two mine; save Mine; git checkout -q main; git merge -q --no-edit work; git rm -q earlier.txt; git checkout -q HEAD earlier.txt",
    ] {
        let (found, lines) = after_git(script);
        assert_eq!(
            (paths(&found), lines),
            (json!(["list.txt"]), vec!["-two".to_owned(), "+mine".to_owned()]),
            "{script}"
        );
    }
}

#[test]
fn what_a_task_does_by_way_of_git_is_its_own() {
    assert_eq!(
        paths(&after_git("git reset -q --hard HEAD~").0),
        json!(["dirty.txt", "earlier.txt"])
    );
    let hidden = "git merge -q --no-commit main; echo evil >> theirs.txt; git commit -q -i -m Merged theirs.txt";
    assert_eq!(after_git(hidden).1, ["+evil"]);
    let by_hand =
        "edit two mine; save Mine; git merge -q --no-commit main; git commit -q --no-edit";
    assert_eq!(after_git(by_hand).1, ["-two", "+mine"]);
    let (left, _) = after_git("edit two mine; save Mine; git checkout -q main");
    assert_eq!(paths(&left), json!([]));
    assert_mentions(&left["warnings"], &["'work'"]);
}

#[test]
fn an_empty_repository_chinese_paths_renames_and_binary_and_huge_files_are_each_told() {
    let scratch = Scratch::new();
    let tree = Tree::empty(&scratch);
    tree.write("旧 名字.txt", LINES);
    tree.write("untouched.bin", vec![1; 3_000_000]);
    let mut agent = tree.claimed(json!(["First", "Second"]));
    tree.sh("mkdir 文档; mv '旧 名字.txt' '文档/新\"名\".txt'");
    tree.write("logo.png", [0, 1, 2]);
    tree.write("dump.sql", vec![b'x'; 3_000_000]);
    let found = complete(&mut agent, 1);
    let expected = json!([
        { "path": "dump.sql", "added": 0, "removed": 0, "kind": "added", "content": "large" },
        { "path": "logo.png", "added": 0, "removed": 0, "kind": "added", "content": "binary" },
        { "path": "文档/新\"名\".txt", "added": 0, "removed": 0, "from": "旧 名字.txt", "kind": "renamed" },
    ]);
    assert_eq!((&found["changes"], &found["commit"]), (&expected, &Value::Null));
    assert_mentions(&tree.shell().json(&["diff", "1"])["warnings"], &["dump.sql"]);

    agent.call("claim_task", json!({}));
    tree.write("first.txt", "x\n");
    tree.commit("The first");
    let found = complete(&mut agent, 2);
    assert_eq!((paths(&found), &found["uncommitted"]), (json!(["first.txt"]), &json!(false)));
}

#[test]
fn line_ends_that_git_converts_are_no_change_and_those_that_it_keeps_stay() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("kept.txt", "a\r\nb\r\n"), ("converted.txt", "a\nb\n")]);
    tree.sh("git config core.autocrlf true; git config core.safecrlf true; rm converted.txt; git checkout -q converted.txt");
    let mut agent = tree.claimed(json!(["Edit"]));
    ["kept.txt", "converted.txt"].iter().for_each(|file| tree.write(file, "a\r\nb\r\nc\r\n"));
    let found = complete(&mut agent, 1);
    assert_eq!(
        [pluck(&found["changes"], "added"), pluck(&found["changes"], "removed")],
        [json!([1, 1]), json!([0, 0])]
    );
}

#[test]
fn an_edit_inside_a_submodule_is_a_change_to_it() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[]);
    tree.sh("git init -q ../lib; cd ../lib; echo a > a.txt; git add .; git commit -q -m A");
    tree.sh("git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -q -m Lib; echo b > lib/a.txt");
    let mut agent = tree.claimed(json!(["Leaves it", "Edits it"]));
    assert_eq!(paths(&complete(&mut agent, 1)), json!([]));
    agent.call("claim_task", json!({}));
    tree.sh(
        "cd lib; git config filter.own.clean 'touch ~/ran'; echo '* filter=own' > .gitattributes",
    );
    tree.write("lib/a.txt", "c\n");
    let reply =
        agent.call("complete_task", json!({ "task_id": 2, "modified_files": ["lib/a.txt"] }));
    assert_eq!((&reply["warnings"], scratch.home.join("ran").exists()), (&Value::Null, false));
    assert_eq!(
        evidence(&mut agent, 2)["changes"],
        json!([{ "path": "lib", "added": 0, "removed": 0, "content": "submodule" }])
    );
}

#[test]
fn no_program_of_the_repository_runs_and_a_file_in_lfs_is_its_pointer() {
    let scratch = Scratch::new();
    let hash = "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881";
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize 1\n");
    let attributes = "*.psd filter=lfs\n*.txt filter=own diff=own\n";
    let tree = Tree::with(
        &scratch,
        &[
            (".gitattributes", attributes),
            ("same.psd", &pointer),
            ("edited.psd", &pointer),
            ("a.txt", "a\n"),
        ],
    );
    let program = scratch.write("bin/program", "#!/bin/sh\ntouch ~/ran\n");
    for key in [
        "filter.lfs.process",
        "filter.own.clean",
        "diff.own.textconv",
        "diff.external",
        "core.fsmonitor",
    ] {
        tree.sh(&format!("chmod +x {0}; git config {key} {0}", program.display()));
    }
    tree.sh("git config filter.lfs.required true; git config core.splitIndex true; cp ~/bin/program .git/hooks/post-index-change");
    let mut agent = tree.claimed(json!(["Draw"]));
    let before = files_in(&tree.root.join(".git"), &|_| true);
    [("same.psd", "x"), ("edited.psd", "y"), ("a.txt", "b\n")]
        .iter()
        .for_each(|(path, text)| tree.write(path, text));
    assert_eq!(paths(&complete(&mut agent, 1)), json!(["a.txt", "edited.psd"]));
    assert!(tree.changed_lines("1", &[]).contains(&format!("-oid sha256:{hash}")));
    assert!(
        !scratch.home.join("ran").exists()
            && before == files_in(&tree.root.join(".git"), &|_| true)
    );
}

#[test]
fn outside_git_only_the_files_that_a_task_names_are_compared() {
    let scratch = Scratch::new();
    let tree = Tree { scratch: &scratch, root: scratch.folder("plain") };
    tree.sh("for f in listed same old moved; do echo a > $f.txt; done; sleep 0.05");
    let mut agent = tree.claimed(json!([{ "name": "Edit", "files": ["listed.txt", "same.txt"] }]));
    tree.sh("for f in listed new unnamed; do echo b > $f.txt; done; mv moved.txt renamed.txt");
    let lists = json!({ "task_id": 1, "created_files": ["new.txt", "renamed.txt"], "modified_files": ["same.txt", "old.txt", "moved.txt"] });
    agent.call("complete_task", lists);
    let found = evidence(&mut agent, 1);
    assert_eq!(
        (paths(&found), &found["unchanged"]),
        (json!(["listed.txt", "new.txt", "renamed.txt"]), &json!(["same.txt", "old.txt"]))
    );
    assert_eq!(
        (&found["outside_git"], tree.changed_lines("1", &[])),
        (&json!(true), vec!["-a".to_owned(), "+b".to_owned()])
    );
}

#[test]
fn where_nothing_can_be_measured_the_work_is_saved_and_says_so() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("a.txt", "")]);
    let mut agent = tree.claimed(json!(["Damaged", "No git", "Unclaimed"]));
    let report = |agent: &mut Sidecar, task: u32| {
        agent.call(
            "complete_task",
            json!({ "task_id": task, "notes": "Kept.", "modified_files": ["a.txt"] }),
        );
        let found = output(agent, task);
        assert_eq!(
            (&found["notes"], &found["modified_files"]),
            (&json!("Kept."), &json!(["a.txt"]))
        );
        assert_eq!(found["evidence"]["changes"], Value::Null);
        found["evidence"]["not_measured"].clone()
    };
    tree.sh("cp .git/index ../index; echo damaged > .git/index");
    assert_mentions(report(&mut agent, 1), &["could not read"]);
    tree.sh("cp ../index .git/index");
    let mut bare = Sidecar::start(
        scratch.command().env("PATH", scratch.folder("empty")).current_dir(&tree.root),
    );
    bare.call("claim_task", json!({}));
    assert_mentions(report(&mut bare, 2), &["could not be started"]);
    assert_mentions(report(&mut agent, 3), &["claimed"]);
}

#[test]
fn a_project_in_a_subfolder_with_its_store_beside_it_counts_neither_that_nor_a_newly_ignored_file()
{
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("app/a.txt", ""), ("app/data/keep", ""), ("lib/b.txt", "")]);
    tree.write("app/local.log", "x");
    let options = ["--project", "app", "--data-dir", "app/data"];
    let mut agent = Sidecar::start(
        scratch.command().env("PATH", tree.path()).current_dir(&tree.root).args(options),
    );
    agent.call("create", json!({ "feature_name": "Plan", "tasks": ["Edit"] }));
    agent.call("claim_task", json!({}));
    tree.sh("echo x > app/a.txt; echo x > lib/b.txt; echo '*.log' > .gitignore");
    agent.call("complete_task", json!({ "task_id": 1, "modified_files": ["a.txt"] }));
    let found = output(&mut agent, 1);
    assert_eq!(
        (paths(&found["evidence"]), &found["modified_files"]),
        (json!([".gitignore", "app/a.txt", "lib/b.txt"]), &json!(["a.txt"]))
    );
}

#[test]
fn outside_a_project_no_git_is_started_and_nothing_is_kept() {
    let scratch = Scratch::new();
    scratch.write("bin/git", "#!/bin/sh\necho > ~/ran\n");
    Tree { scratch: &scratch, root: scratch.home.clone() }.sh("chmod +x bin/git");
    let mut agent = Sidecar::start(scratch.command().env("PATH", scratch.home.join("bin")));
    let workflow_id = agent.call("create", json!({ "feature_name": "Plan", "tasks": ["A", "B"] }))
        ["workflow_id"]
        .take();
    agent.call("claim_task", json!({ "workflow_id": workflow_id }));
    agent.call(
        "complete_task",
        json!({ "workflow_id": workflow_id, "task_id": 1, "claim_next": true }),
    );
    assert!(
        ["ran", ".workflow-manager/evidence"].iter().all(|name| !scratch.home.join(name).exists())
    );
}
