//! Work that is sent back, reopened or interrupted, while other tasks use the same checkout.

use super::*;
use crate::support::assert_mentions;

#[test]
fn a_second_round_leaves_out_the_task_that_came_between_and_shows_what_changed_since() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("lib.txt", "start\n")]);
    let mut agent = tree.claimed(json!([{ "name": "Reviewed", "needs_review": true }, "Between"]));
    tree.sh("echo 'token = random(8)' >> lib.txt");
    let handle =
        agent.call("complete_task", json!({ "task_id": 1, "claim_next": true }))["next"]["agent"]
            .take();
    tree.sh("echo between >> lib.txt; echo other > other.txt");
    tree.shell().run(&["send-back", "1", "Use 32 bytes."]);
    tree.commit("Both");
    let next =
        agent.call("complete_task", json!({ "task_id": 2, "agent": handle, "claim_next": true }));
    assert_eq!(
        (&next["next"]["task"]["id"], &next["next"]["missing_code"]),
        (&json!("task-1"), &Value::Null)
    );
    assert_eq!(tree.changed_lines("2", &[]), ["+between", "+other"]);

    tree.write("lib.txt", "start\ntoken = random(32)\nbetween\n");
    assert_eq!(paths(&complete(&mut agent, 1)), json!(["lib.txt"]));
    assert_eq!(tree.changed_lines("1", &[]), ["+token = random(32)"]);
    assert_eq!(
        tree.changed_lines("1", &["--since"]),
        ["-token = random(8)", "+token = random(32)"]
    );
    tree.shell().run(&["approve", "1"]);
    assert_eq!(output(&mut agent, 1)["trust"], "approved");
}

#[test]
fn a_reopened_task_loses_its_mark_and_is_not_given_what_the_person_did_meanwhile() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("lib.txt", "start\n")]);
    tree.add_check("true", &[]);
    let mut first = tree.claimed(json!(["Work"]));
    tree.write("own.txt", "first try\n");
    complete(&mut first, 1);
    assert_mentions(
        &first.call("complete_task", json!({ "task_id": 1, "created_files": ["late.txt"] }))["warnings"],
        &["late.txt"],
    );
    assert_eq!(output(&mut first, 1)["created_files"], json!(["own.txt"]));
    first.close();
    tree.write("persons.txt", "mine\n");
    tree.commit("Unrelated");
    let shell = tree.shell();
    assert_eq!(shell.json(&["reopen", "Plan", "1", "Try again."])["task_status"], "pending");
    assert_eq!(shell.json(&["show", "Plan", "1"])["output"]["trust"], "reported");
    shell.refused(&["reopen", "Plan", "1"], 1);
    shell.run(&["undo"]);
    assert_eq!(shell.json(&["show", "Plan", "1"])["output"]["trust"], "checked");
    shell.run(&["redo"]);

    let mut second = tree.sidecar();
    assert_eq!(second.call("claim_task", json!({}))["answers"][0]["answer"], "Try again.");
    tree.write("own.txt", "second try\n");
    assert_eq!(paths(&complete(&mut second, 1)), json!(["own.txt"]));
    assert_eq!(second.tasks()[0]["status"], "review");
    assert_eq!(tree.changed_lines("1", &[]), ["+second try"]);
}

#[test]
fn a_task_keeps_its_work_across_a_question_and_a_crash() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("lib.txt", "start\n")]);
    let mut agent = tree.planned(json!(["Asks", "Meanwhile"]));
    let handle = agent.call("claim_task", json!({}))["agent"].take();
    tree.write("before.txt", "a\n");
    agent.call("update_progress", json!({ "task_id": 1, "status": "blocked", "note": "Which?" }));
    agent.call("claim_task", json!({ "agent": handle }));
    tree.write("meanwhile.txt", "b\n");
    assert_eq!(paths(&complete(&mut agent, 2)), json!(["meanwhile.txt"]));
    agent.call("update_progress", json!({ "task_id": 1, "answer": "That one." }));
    tree.write("after.txt", "c\n");
    drop(agent);

    let mut next = tree.sidecar();
    next.call("claim_task", json!({}));
    tree.write("last.txt", "d\n");
    assert_eq!(paths(&complete(&mut next, 1)), json!(["after.txt", "before.txt", "last.txt"]));
}

#[test]
fn in_a_shared_checkout_a_file_goes_to_the_one_task_that_names_it_and_failures_do_not_count() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("both.txt", ""), ("tests/old.txt", "x\n")]);
    tree.add_check("test ! -f broken", &[]);
    let listing = |name: &str, files: Value| json!({ "name": name, "files": files });
    let mut one = tree.claimed(json!([
        listing("One", json!(["one/", "both.txt"])),
        listing("Two", json!(["two.*", "both.txt"]))
    ]));
    let mut two = tree.sidecar();
    two.call("claim_task", json!({}));
    tree.sh("mkdir one; for f in one/a.txt two.txt both.txt said.txt broken; do echo x > $f; done; rm tests/old.txt");
    for _ in 0..4 {
        assert_mentions(
            one.refused("complete_task", json!({ "task_id": 1 }), "check_failed"),
            &["other agents"],
        );
    }
    tree.sh("rm broken");
    one.call("complete_task", json!({ "task_id": 1, "created_files": ["said.txt"] }));
    let found = evidence(&mut one, 1);
    assert_eq!(
        (paths(&found), &found["unattributed"]),
        (json!(["one/a.txt", "said.txt"]), &json!(["both.txt", "tests/old.txt"]))
    );
    assert_eq!(
        (&found["changed_tests"], tree.changed_lines("1", &["--unattributed"])),
        (&json!(true), vec!["+x".to_owned(), "-x".to_owned()])
    );

    tree.write("alone.txt", "x\n");
    let found = complete(&mut two, 2);
    assert_eq!(
        (paths(&found), &found["unattributed"]),
        (json!(["alone.txt", "two.txt"]), &json!(["both.txt", "tests/old.txt"]))
    );
}

#[test]
fn erasing_a_workflow_erases_its_patches_of_every_round() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[]);
    let mut agent = tree.claimed(json!([{ "name": "Secret", "needs_review": true }]));
    tree.write("a.txt", "first\n");
    complete(&mut agent, 1);
    tree.shell().run(&["send-back", "1", "Again."]);
    agent.call("complete_task", json!({ "task_id": 1, "notes": "Reworked." }));
    let kept = |name: &str| {
        fs::read_dir(scratch.home.join(".workflow-manager/evidence").join(name)).unwrap().count()
    };
    assert_eq!([kept("hand-ins"), kept("tasks")], [2, 1]);
    agent.close();
    tree.shell().run(&["archive", "Plan"]);
    tree.shell().run(&["purge", "Plan", "--yes"]);
    assert_eq!([kept("hand-ins"), kept("tasks")], [0, 0]);
}

#[test]
fn agents_that_race_in_one_checkout_each_get_their_own_file() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[]);
    let tasks = (1..=24)
        .map(|n| json!({ "name": format!("Part {n}"), "files": [format!("task-{n}.txt")] }));
    let mut reader = tree.planned(tasks.collect());
    let work = || {
        let mut agent = tree.sidecar();
        let mut claim = agent.call("claim_task", json!({}));
        while let Some(task) = claim["task"]["id"].as_str() {
            tree.write(&format!("{task}.txt"), task);
            claim =
                agent.call("complete_task", json!({ "task_id": task, "claim_next": true }))["next"]
                    .take();
        }
    };
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(work))));
    for task in 1..=24 {
        let found = evidence(&mut reader, task);
        assert_eq!(
            (paths(&found), &found["unattributed"]),
            (json!([format!("task-{task}.txt")]), &Value::Null)
        );
    }
}
