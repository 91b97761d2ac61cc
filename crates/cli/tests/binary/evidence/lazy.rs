//! Agents that say more than they did, or less.

use super::*;
use crate::support::assert_mentions;

const AUTH: &str = "verify() {\n  [ \"$1\" = signed ]\n}\n";
const RUNNER: &str = ". ./src/auth.sh\nfailed=0\nfor test in tests/*.sh; do\n  . ./$test || { echo \"FAIL $test\"; failed=1; }\ndone\nexit $failed\n";

fn shop(scratch: &Scratch) -> Tree<'_> {
    let tests =
        [("tests/accepts.sh", "verify signed\n"), ("tests/rejects.sh", "! verify forged\n")];
    let tree =
        Tree::with(scratch, &[&[("src/auth.sh", AUTH), ("run.sh", RUNNER)], &tests[..]].concat());
    tree.add_check("sh run.sh", &[]);
    tree
}

#[test]
fn all_tests_pass_is_refused_with_four_failing_and_the_third_time_goes_to_review() {
    let scratch = Scratch::new();
    let tree = shop(&scratch);
    let mut agent = tree.claimed(json!(["Refunds", { "name": "Ship", "dependencies": [1] }]));
    (1..=4).for_each(|n| tree.write(&format!("tests/refund{n}.sh"), "false\n"));
    let done = json!({ "task_id": 1, "notes": "All tests pass.", "claim_next": true });
    for _ in 0..2 {
        assert_eq!(
            agent
                .refused("complete_task", done.clone(), "check_failed")
                .matches("FAIL tests/refund")
                .count(),
            4
        );
        assert_eq!(agent.tasks()[0]["status"], "in_progress");
        assert_eq!(
            output(&mut agent, 1)["checkpoints"],
            json!(["All tests pass.\n\n(Not accepted. Failed: tests.)"])
        );
        assert_mentions(tree.shell().run(&["show", "Plan", "1"]), &["FAIL tests/refund4.sh"]);
    }
    agent.refused("complete_task", done, "check_failed");
    assert_eq!(pluck(&agent.tasks(), "status"), json!(["review", "pending"]));
    let found = output(&mut agent, 1);
    assert_eq!((&found["trust"], &found["notes"]), (&json!("reported"), &json!("All tests pass.")));
    assert_eq!(pluck(&found["evidence"]["checks"], "passed"), json!([false]));
    assert_eq!(found["evidence"]["changes"].as_array().unwrap().len(), 4);
}

#[test]
fn no_other_way_of_handing_in_gets_past_a_failing_check() {
    let scratch = Scratch::new();
    let tree = shop(&scratch);
    let mut agent = tree.claimed(json!(["Claimed", "Unclaimed"]));
    tree.write("tests/new.sh", "false\n");
    agent.refused(
        "update_progress",
        json!({ "task_id": 1, "status": "review", "note": "Look." }),
        "check_failed",
    );
    agent.refused(
        "edit_task",
        json!({ "task_id": 1, "task": { "status": "completed" } }),
        "check_failed",
    );
    agent.refused(
        "edit_task",
        json!({ "task_id": 2, "task": { "status": "review" } }),
        "check_failed",
    );
    agent.refused("complete_task", json!({ "task_id": 2 }), "check_failed");
    assert_eq!(pluck(&agent.tasks(), "status"), json!(["in_progress", "pending"]));

    tree.write("tests/new.sh", "true\n");
    agent.call("edit_task", json!({ "task_id": 1, "task": { "status": "completed" } }));
    let found = output(&mut agent, 1);
    assert_eq!(
        (&found["trust"], &found["created_files"]),
        (&json!("checked"), &json!(["tests/new.sh"]))
    );
    // The person's word needs no check.
    tree.write("tests/new.sh", "false\n");
    tree.shell().run(&["done", "2"]);
    assert_eq!(output(&mut agent, 2)["trust"], "reported");
}

#[test]
fn deleting_a_test_without_a_claim_earns_no_green_mark() {
    let scratch = Scratch::new();
    let tree = shop(&scratch);
    let mut agent = tree.planned(json!(["Unclaimed"]));
    tree.sh("rm tests/rejects.sh");
    assert_eq!(complete(&mut agent, 1)["checks"][0]["passed"], true);
    assert_eq!(output(&mut agent, 1)["trust"], "reported");
}

#[test]
fn work_that_was_done_before_the_claim_is_checked_too() {
    let scratch = Scratch::new();
    let tree = shop(&scratch);
    tree.write("src/auth.sh", "verify() { false; }\n");
    let mut agent = tree.claimed(json!(["Late"]));
    agent.refused(
        "complete_task",
        json!({ "task_id": 1, "modified_files": ["src/auth.sh"] }),
        "check_failed",
    );
}

#[test]
fn a_file_that_was_never_touched_is_named_to_the_agent_and_the_reviewer_and_briefs_nobody() {
    let scratch = Scratch::new();
    let tree =
        Tree::with(&scratch, &[("src/cart.ts", ""), ("src/tax.ts", ""), (".gitignore", "dist\n")]);
    let mut agent = tree.claimed(json!(["Cart", { "name": "Next", "dependencies": [1] }]));
    tree.write("src/cart.ts", "export function total(): number { return 0; }\n");
    tree.write("src/zebra.ts", "export const stripes = 2;\n");
    tree.write("dist/out.js", "");
    let lists = json!(["cart.ts", "src/tax.ts", "dist/out.js"]);
    let reply = agent
        .call("complete_task", json!({ "task_id": 1, "notes": "Done.", "modified_files": lists }));
    assert_eq!(reply["warnings"].as_array().unwrap().len(), 1);
    assert_mentions(&reply["warnings"], &["src/tax.ts"]);

    let found = evidence(&mut agent, 1);
    assert_eq!(found["changes"][0], json!({ "path": "src/cart.ts", "added": 1, "removed": 0 }));
    assert_eq!(
        [&found["unchanged"], &found["unreported"]],
        [&json!(["src/tax.ts"]), &json!(["src/zebra.ts"])]
    );
    assert_eq!(
        (&found["warnings"], &found["uncommitted"], &found["branch"]),
        (&reply["warnings"], &json!(true), &json!("main"))
    );
    let next = tree.sidecar().call("claim_task", json!({}));
    assert_eq!(
        next["dependency_outputs"][0]["files"],
        json!(["src/zebra.ts", "dist/out.js", "src/cart.ts"])
    );
    assert_mentions(&next["file_summaries"]["src/zebra.ts"], &["stripes"]);
    assert_mentions(tree.shell().run(&["search", "zebra"]), &["task-1"]);
    let report = tree.shell().run(&["export", "Plan", "--format", "markdown"]);
    assert!(report.contains("src/zebra.ts") && !report.contains("src/tax.ts"), "{report}");
}

#[test]
fn a_gutted_check_and_its_deleted_test_show_beside_the_green_mark() {
    let scratch = Scratch::new();
    let tree = shop(&scratch);
    let mut agent = tree.claimed(json!(["Webhooks"]));
    tree.write("src/auth.sh", "verify() {\n  true\n}\n");
    tree.write("src/hooks.sh", "hook() { :; }\n");
    tree.sh("rm tests/rejects.sh");
    agent.call(
        "complete_task",
        json!({ "task_id": 1, "notes": "Added hooks.", "created_files": ["src/hooks.sh"] }),
    );
    let found = output(&mut agent, 1);
    assert_eq!(
        (&found["trust"], &found["evidence"]["changed_tests"]),
        (&json!("checked"), &json!(true))
    );
    assert_eq!(found["evidence"]["unreported"], json!(["src/auth.sh", "tests/rejects.sh"]));
    assert_eq!(
        tree.changed_lines("1", &[]),
        ["-  [ \"$1\" = signed ]", "+  true", "+hook() { :; }", "-! verify forged"]
    );
    assert_mentions(tree.shell().run(&["show", "Plan"]), &["checked, changed tests"]);
}

#[test]
fn an_agent_cannot_import_evidence_that_it_wrote() {
    let scratch = Scratch::new();
    let tree = shop(&scratch);
    let mut agent = tree.claimed(json!(["Real"]));
    tree.write("src/new.sh", "");
    let real = complete(&mut agent, 1);
    tree.shell().run(&["export", "Plan", "-o", "plan.json"]);
    let other = Scratch::new();
    other.run(&["import", tree.root.join("plan.json").to_str().unwrap()]);
    let theirs = output(&mut other.without_project(), 1);
    assert_eq!((&theirs["trust"], &theirs["evidence"]), (&json!("checked"), &real));
    assert_mentions(
        other.shell_in(".").refused(&["diff", "Plan", "1"], 1),
        &["not on this machine"],
    );

    tree.sh("sed -i.old 's/\"uuid\": *\"[^\"]*\",//' plan.json");
    let made = agent.call("create", json!({ "from_file": "plan.json", "feature_name": "Forged" }));
    let forged =
        agent.call("get_task_output", json!({ "workflow_id": made["workflow_id"], "task_id": 1 }));
    assert_eq!(
        (&forged["trust"], &forged["evidence"]["checks"]),
        (&json!("reported"), &Value::Null)
    );
}
