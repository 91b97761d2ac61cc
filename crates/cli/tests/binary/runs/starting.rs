//! What is said and refused before anything starts.

use serde_json::json;

use super::*;
use crate::support::assert_mentions;

/// What it says to one who has not agreed yet.
fn asked(project: &Project, arguments: &[&str], variables: &[(&str, &str)]) -> String {
    let output = project
        .command(&[&["run"], arguments].concat())
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert_eq!((output.status.success(), project.sh("git branch")), (false, "* main\n".to_owned()));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_agent_that_cannot_work_is_named_with_its_fix() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let refusal = |arguments: &[&str]| asked(&project, &[arguments, &["--yes"]].concat(), &[]);
    assert_mentions(refusal(&["--agent", "clod"]), &["claude, codex, gemini"]);
    project.install("codex", "");
    assert_mentions(refusal(&["--agent", "codex"]), &["adapter", "@agentclientprotocol/codex-acp"]);
    project.install("claude", r#"echo '{"loggedIn":false}'; exit 1"#);
    assert_mentions(refusal(&[]), &["Claude Code is signed out", "claude auth login"]);
    assert_mentions(refusal(&["--acp", "echo needs Node 22 >&2; exit 3"]), &["needs Node 22", "3"]);
    project.install("gemini", "");
    project.write(".gemini/settings.json", "{}");
    assert_mentions(refusal(&["--agent", "gemini"]), &["hooks", ".gemini/settings.json"]);
    for (option, value) in [
        ("--agents", "0"),
        ("--agents", "17"),
        ("--budget", "0"),
        ("--budget", "NaN"),
        ("--budget", "lots"),
    ] {
        let refused =
            project.spawn(&["run", "--yes", "--command", "true", option, value]).outcome();
        assert_eq!(refused["code"], "invalid_argument", "{option} {value}");
    }
}

#[test]
fn the_account_names_a_billed_key_missing_checks_an_import_and_uncommitted_work() {
    let scratch = Scratch::new();
    let tree = Tree::with(&scratch, &[("Cargo.toml", "[package]\n")]);
    tree.write("plan.md", "# Plan\n\n- [ ] One\n- [ ] Two\n");
    tree.shell().run(&["import", "plan.md"]);
    let project = Project { tree, branch: String::new() };
    // Where its installer puts it, which a desktop app's PATH lacks.
    project.install("own", r#"echo '{"loggedIn":true}'"#);
    project.sh("mkdir -p ~/.local/bin; mv ~/bin/own ~/.local/bin/claude");
    let said = asked(&project, &[], &[("ANTHROPIC_API_KEY", "dummy")]);
    let facts = [
        "2 tasks",
        "ANTHROPIC_API_KEY",
        "no checks",
        "cargo test",
        "imported",
        "1 uncommitted change",
        "--yes",
    ];
    assert_mentions(&said, &facts);
    assert!(!said.contains("dummy") && !asked(&project, &[], &[]).contains("API"));
}

#[test]
fn a_project_with_no_commit_is_refused() {
    let scratch = Scratch::new();
    let project = Project::of(Tree::empty(&scratch), json!(["A"]));
    assert_mentions(&project.run(WRITE, &[])["message"], &["no git repository with a commit"]);
}

#[test]
fn a_worker_is_listed_a_few_tools_and_can_call_no_other() {
    let scratch = Scratch::new();
    let project = Project::new(&scratch, json!(["A"]));
    let mut command = project.shell().command(&[]);
    let mut worker = crate::support::Sidecar::start(command.env("WORKFLOW_WORKER", "Plan fox-1"));
    let tools = json!(worker.tools());
    assert_eq!(tools.as_array().unwrap().len(), 5);
    assert!(crate::support::tokens(&tools.to_string()) <= 700);
    worker.begin_call("claim_task", json!({}));
    assert!(worker.receive().get("error").is_some());
    worker.refused("complete_task", json!({ "notes": "Done.", "task_id": 1 }), "conflict");
    worker.refused(
        "update_progress",
        json!({ "note": "No.", "status": "cancelled" }),
        "invalid_argument",
    );
    assert_eq!(project.statuses(), json!(["pending"]));
}
