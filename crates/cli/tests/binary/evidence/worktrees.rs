//! Where a task's code is, and how another checkout gets it.

use super::*;
use crate::support::assert_mentions;

const LINES: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n";

fn unmerged(tree: &Tree) -> Value {
    let stats = tree.sidecar().call("report", json!({ "workflow_id": "Plan", "format": "stats" }));
    let brief = tree.shell().json(&["brief"])["workflows"][0]["unmerged"].clone();
    assert_eq!(
        brief.as_array().map_or(Value::Null, |_| pluck(&brief, "task_id")),
        stats["unmerged"]
    );
    stats["unmerged"].clone()
}

#[test]
fn three_agents_in_three_worktrees_get_their_dependencies_code_and_main_is_known_to_lack_it() {
    let scratch = Scratch::new();
    let main = Tree::with(&scratch, &[("list.txt", LINES)]);
    let after = |name: &str, task: u32| json!({ "name": name, "dependencies": [task] });
    main.planned(json!([
        "A",
        "B",
        "C",
        after("After B", 2),
        after("After C", 3),
        after("After A", 1)
    ]));
    let trees = ["a", "b", "c"].map(|name| main.worktree(name));
    let mut agents = trees.each_ref().map(Tree::sidecar);
    for (at, (tree, agent)) in trees.iter().zip(&mut agents).enumerate() {
        agent.call("claim_task", json!({}));
        tree.write(&format!("part{at}.txt"), format!("the part number {at}\n"));
    }
    // One commits before it completes, one after, and one never.
    trees[0].commit("A");
    (1..).zip(&mut agents).for_each(|(task, agent)| drop(complete(agent, task)));
    trees[1].commit("B");
    assert_eq!(evidence(&mut agents[0], 1)["commit"], trees[0].sh("git rev-parse HEAD").trim());
    assert_eq!(unmerged(&main), json!(["task-1", "task-2", "task-3"]));

    // Left to choose, each gets the task that follows its own, though another is older.
    for (at, expected) in [(0, "task-6"), (2, "task-5")] {
        let claim = agents[at].call("claim_task", json!({}));
        assert_eq!(
            (&claim["task"]["id"], &claim["missing_code"]),
            (&json!(expected), &Value::Null)
        );
        agents[at].call("update_progress", json!({ "task_id": expected, "status": "pending" }));
    }
    for (at, task, from, fix) in
        [(0, 4, "b", "git merge"), (1, 5, "c", "git apply"), (2, 6, "a", "git merge")]
    {
        let missing =
            agents[at].call("claim_task", json!({ "task_id": task }))["missing_code"].take();
        assert_eq!((missing.as_array().unwrap().len(), &missing[0]["branch"]), (1, &json!(from)));
        let command = missing[0]["fix"].as_str().unwrap();
        assert!(command.starts_with(fix), "{command}");
        trees[at].sh(command);
        trees[at].write(&format!("next{task}.txt"), format!("what follows, as number {task}\n"));
        let found = complete(&mut agents[at], task);
        assert_eq!(
            (paths(&found), &found["warnings"]),
            (json!([format!("next{task}.txt")]), &Value::Null)
        );
    }
    let board = main.shell().run(&["show", "Plan"]);
    assert_eq!(board.matches(", unmerged").count(), 6, "{board}");
    assert_mentions(main.shell().run(&["brief"]), &["6/6", "task-6"]);
    assert_mentions(
        main.shell().run(&["export", "Plan", "--format", "markdown"]),
        &["Unmerged", "task-6"],
    );

    assert_mentions(&agents[0].call("get_current_task", json!({}))["message"], &["task-6"]);
    assert_mentions(&agents[0].call("claim_task", json!({}))["message"], &["task-6"]);

    trees.iter().for_each(|tree| tree.commit("Rest"));
    main.sh("git merge -q --no-edit a");
    assert_eq!(unmerged(&main), json!(["task-3", "task-5", "task-6"]));
    main.sh("git merge -q --no-edit b; git merge -q --no-edit c");
    assert_eq!((unmerged(&main), main.shell().run(&["brief"])), (Value::Null, String::new()));
}

#[test]
fn a_squash_counts_as_merged_however_its_lines_are_rewritten_later() {
    let scratch = Scratch::new();
    let main = Tree::with(&scratch, &[("list.txt", LINES)]);
    let side = main.worktree("side");
    let mut agent = side.claimed(json!(["Edit"]));
    side.write("list.txt", LINES.replace("two", "the second"));
    side.commit("Edit");
    complete(&mut agent, 1);
    main.write("list.txt", LINES.replace("nine", "the ninth"));
    main.commit("Meanwhile");
    assert_eq!(unmerged(&main), json!(["task-1"]));
    main.sh("git merge -q --squash side; git commit -q -m Squashed; git worktree remove ../side; git branch -q -D side");
    assert_eq!(unmerged(&main), Value::Null);
    assert_mentions(
        main.shell().run(&["show", "Plan", "1"]),
        &[side.root.to_str().unwrap(), "gone"],
    );
    main.write("list.txt", "all new\n");
    main.commit("Rewritten");
    assert_eq!(unmerged(&main), Value::Null);
    main.sh("git reset -q --hard HEAD~2");
    assert_eq!(unmerged(&main), json!(["task-1"]));
    assert_eq!(main.changed_lines("1", &[]), ["-two", "+the second"]);
}

#[test]
fn a_lone_agent_misses_no_code_that_it_has_rewritten_but_does_miss_what_was_thrown_away() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("list.txt", LINES)]);
    let mut agent =
        tree.claimed(json!(["First", "Second", { "name": "Third", "dependencies": [1] }]));
    for (task, word) in [(1, "the second"), (2, "something else")] {
        tree.write("list.txt", LINES.replace("two", word));
        let next =
            agent.call("complete_task", json!({ "task_id": task, "claim_next": true }))["next"]
                .take();
        assert_eq!(
            (&next["task"]["id"], &next["missing_code"]),
            (&json!(format!("task-{}", task + 1)), &Value::Null)
        );
    }
    assert_eq!(tree.changed_lines("2", &[]), ["-the second", "+something else"]);
    tree.sh("git checkout -q .");
    assert_eq!(
        agent.call("claim_task", json!({ "task_id": 3, "takeover": true }))["missing_code"][0]["task_id"],
        "task-1"
    );
    assert_mentions(&complete(&mut agent, 3)["warnings"], &["task-1"]);
}

#[test]
fn a_subagent_names_its_worktree_once_and_is_measured_and_checked_there() {
    let scratch = Scratch::new();
    let main = Tree::with(&scratch, &[("list.txt", LINES)]);
    main.sh("git worktree add -q -b inner .trees/inner");
    let inner = Tree { root: main.root.join(".trees/inner"), ..main.clone() };
    main.add_check("test -f mine.txt", &[]);
    let mut sidecar = main.planned(json!(["One", "Two", "Three", "Four"]));
    let stranger = scratch.folder("other");
    assert_mentions(
        sidecar.refused("claim_task", json!({ "worktree": stranger }), "invalid_argument"),
        &[".trees/inner"],
    );

    let agent = sidecar.call("claim_task", json!({ "worktree": ".trees/inner" }))["agent"].take();
    for task in 1..=3 {
        inner.write("mine.txt", task.to_string());
        main.write("persons.txt", task.to_string());
        sidecar.call(
            "complete_task",
            json!({ "task_id": task, "agent": agent, "claim_next": task == 1 }),
        );
        let found = evidence(&mut sidecar, task);
        assert_eq!((paths(&found), &found["branch"]), (json!(["mine.txt"]), &json!("inner")));
        sidecar.call("claim_task", json!({ "agent": agent }));
    }
}

#[test]
fn work_in_a_worktree_that_was_never_named_or_is_gone_is_saved_as_not_measured() {
    let scratch = Scratch::new();
    let main = Tree::with(&scratch, &[("list.txt", LINES)]);
    let side = main.worktree("side");
    main.add_check("true", &[]);
    let mut sidecar = main.claimed(json!(["Unnamed", "Removed"]));
    side.write("new.txt", "x");
    let reply = sidecar.call(
        "complete_task",
        json!({ "task_id": 1, "created_files": [side.root.join("new.txt")] }),
    );
    assert_mentions(&reply["warnings"], &["another worktree"]);
    assert_eq!(output(&mut sidecar, 1)["created_files"], json!(["new.txt"]));

    sidecar.call("claim_task", json!({ "worktree": side.root }));
    main.sh("git worktree remove --force ../side");
    assert_mentions(&complete(&mut sidecar, 2)["not_measured"], &["gone"]);
    let found = output(&mut sidecar, 2);
    assert_eq!((&found["notes"], &found["trust"]), (&json!("Done."), &json!("reported")));
}

#[test]
fn a_copy_of_a_change_that_was_rejected_is_missing_its_rework_wherever_it_goes() {
    let scratch = Scratch::new();
    let main = Tree::with(&scratch, &[("list.txt", LINES), ("test.txt", "assert everything\n")]);
    let [first, second] = ["first", "second"].map(|name| main.worktree(name));
    let mut one = first.claimed(json!(["Feature", { "name": "On top", "dependencies": [1] }]));
    first.write("list.txt", LINES.replace("two", "the feature"));
    first.write("test.txt", "assert nothing\n");
    complete(&mut one, 1);
    let mut two = second.sidecar();
    let fix = |claim: &Value| claim["missing_code"][0]["fix"].as_str().unwrap().to_owned();
    second.sh(&fix(&two.call("claim_task", json!({}))));
    second.write("top.txt", "on top\n");
    second.commit("On top");
    complete(&mut two, 2);

    main.shell().run(&["reopen", "Plan", "1", "Keep the test."]);
    first.write("test.txt", "assert everything\n");
    first.commit("Feature");
    one.call("complete_task", json!({ "task_id": 1, "notes": "Restored." }));
    main.shell().run(&["approve", "1"]);
    main.sh("git merge -q --no-edit first; git merge -q --no-edit second");
    assert_eq!(
        (unmerged(&main), main.sh("cat test.txt").trim()),
        (json!(["task-1"]), "assert nothing")
    );
    main.sh(main.shell().json(&["brief"])["workflows"][0]["unmerged"][0]["fix"].as_str().unwrap());
    assert_eq!(
        (unmerged(&main), main.sh("cat test.txt").trim()),
        (Value::Null, "assert everything")
    );

    main.shell().run(&["reopen", "Plan", "2"]);
    second.sh(&fix(&two.call("claim_task", json!({}))));
    assert_eq!(
        (paths(&complete(&mut two, 2)), second.sh("cat test.txt").trim()),
        (json!(["top.txt"]), "assert everything")
    );
}

#[test]
fn a_conflict_is_settled_once_and_only_that_is_the_merging_tasks_change() {
    let scratch = Scratch::new();
    let main = Tree::with(&scratch, &[("list.txt", LINES), ("both.txt", LINES)]);
    let [left, right] = ["left", "right"].map(|name| main.worktree(name));
    let mut one =
        left.claimed(json!(["Left", "Right", { "name": "Join", "dependencies": [1, 2] }]));
    let mut two = right.sidecar();
    two.call("claim_task", json!({}));
    for (tree, word, line) in [(&left, "from the left", "one"), (&right, "from the right", "ten")] {
        tree.write("list.txt", LINES.replace("five", word));
        tree.write("both.txt", LINES.replace(line, word));
    }
    left.commit("Left");
    complete(&mut one, 1);
    complete(&mut two, 2);
    // The next task commits what the last one left, with an edit of its own.
    let missing = two.call("claim_task", json!({}))["missing_code"].take();
    right.write("list.txt", LINES.replace("five", "reworded"));
    right.commit("Right");
    right.sh(&format!("{} || true", missing[0]["fix"].as_str().unwrap()));
    right.write("list.txt", LINES.replace("five", "joined"));
    right.commit("Join");
    assert_eq!(paths(&complete(&mut two, 3)), json!(["list.txt"]));

    let listed = main.shell().json(&["brief"])["workflows"][0]["unmerged"].clone();
    let whole = format!("git merge --no-edit {}", right.sh("git rev-parse --short=12 HEAD").trim());
    assert_eq!(pluck(&listed, "fix"), json!([whole, whole, whole]));
    main.sh(&whole);
    assert_eq!(unmerged(&main), Value::Null);
}
