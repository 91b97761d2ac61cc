//! Nothing is published that the person has not agreed to.

use serde_json::{Value, json};

use super::{Host, Person, before_sharing, sync_in_turn, team};
use crate::support::assert_mentions;

fn save(person: &Person, through: &str, name: &str, content: &str) {
    let standard = json!({ "workflow_id": through, "name": name, "content": content });
    let mut sidecar = person.sidecar();
    sidecar.call("add_code_standard", standard);
    sidecar.close();
}

fn published(host: &Host) -> String {
    Value::from(host.entries()).to_string()
}

#[test]
fn a_script_shares_only_with_yes() {
    let (host, ann) = before_sharing("Form");
    assert_mentions(ann.refused(&["share", "Plan"]), &["Everyone who can read", "--yes"]);
    let refusal: Value = serde_json::from_str(&ann.refused(&["share", "Plan", "--json"])).unwrap();
    assert_eq!(refusal["code"], "conflict");
    ann.sync();
    assert_eq!((host.refs(), ann.status()), (String::new(), Value::Null));
    assert_eq!(ann.json(&["share", "Plan", "--yes"])["ref"], host.refs());
}

/// `script` gives it a terminal.
#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_the_answer_decides() {
    let (host, ann) = before_sharing("Form");
    for (answer, is_shared) in [("", false), ("no", false), ("y", true)] {
        let typed = r#"echo "$1" | script -qec "'$0' share Plan" /dev/null"#;
        let output = ann.program("sh", &["-c", typed, crate::support::BINARY, answer]).output();
        let output = output.unwrap();
        assert_mentions(String::from_utf8_lossy(&output.stdout), &["Share it?"]);
        assert_eq!([output.status.success(), !host.refs().is_empty()], [is_shared; 2]);
    }
}

#[test]
fn context_goes_out_when_it_is_saved_through_the_workflow_or_listed_and_agreed_to() {
    let (host, [ann]) = team(["Ann"], json!(["Form"]));
    let bo = host.person("Bo");
    bo.run(&["create", "Own", "One"]);
    for name in ["Pay", "Tests"] {
        save(&bo, "Own", name, &format!("Hush {name}"));
    }
    bo.sync();
    bo.run(&["add", "Plan", "His"]);
    save(&bo, "Plan", "Tabs", "For all");
    save(&bo, "Own", "Later", "Hush later");
    bo.sidecar().call("edit", json!({ "workflow_id": "Own", "remove": ["Tabs"] }));
    sync_in_turn([&bo, &ann]);
    assert!(!published(&host).contains("Hush"));
    assert_mentions(ann.sidecar().call("get_context", json!({})), &["For all"]);

    let listed = bo.json(&["share", "Plan", "--dry-run"]);
    assert_eq!(listed["kept_back"], json!(["Later", "Pay", "Tests"]));
    assert_mentions(bo.refused(&["share", "Plan"]), &["Later", "Pay", "Tests"]);
    assert_mentions(bo.refused(&["share", "Plan", "--yes", "--without", "pya"]), &["'pya'"]);
    bo.run(&["share", "Plan", "--yes"]);
    assert!(!published(&host).contains("Hush"));
    bo.run(&["share", "Plan", "--yes", "--with", "Tests"]);
    let log = published(&host);
    assert_eq!((log.matches("Hush").count(), log.contains("Hush Tests")), (1, true));
}

#[test]
fn what_was_declined_stays_back_when_a_workflow_is_shared_again() {
    let (host, ann) = before_sharing("Form");
    for (name, content) in [("Pay", "Hush"), ("Tabs", "For all")] {
        save(&ann, "Plan", name, content);
    }
    let none = ann.json(&["share", "Plan", "--dry-run", "--no-context"]);
    assert_eq!(none["kept_back"], json!(["Pay", "Tabs"]));
    ann.run(&["share", "Plan", "--yes", "--without", "Pay"]);
    ann.run(&["unshare", "Plan"]);
    ann.run(&["share", "Plan", "--yes"]);
    let log = published(&host);
    assert_eq!((log.contains("Hush"), log.contains("For all")), (false, true));
}

#[test]
fn a_path_outside_the_project_is_neither_published_nor_exported() {
    let host = Host::new();
    let ann = host.person("Ann");
    let plan = ann.scratch.write("hush/plan.md", "- [ ] Form\n");
    let files = json!([ann.clone.join("form.rs"), ann.scratch.write("hush/a.md", ""), "../hush/b"]);
    ann.run(&["import", plan.to_str().unwrap(), "--name", "Plan"]);
    let mut sidecar = ann.sidecar();
    sidecar.call("edit_task", json!({ "task_id": 1, "files": files }));
    sidecar.call("add_file_summary", json!({ "file_path": files[1], "description": "Notes" }));
    ann.run(&["share", "Plan", "--yes"]);
    sidecar.call("complete_task", json!({ "task_id": 1, "created_files": files }));
    sidecar.close();
    ann.sync();

    let exports =
        ["json", "csv", "markdown", "html"].map(|it| ann.run(&["export", "--format", it]));
    for text in exports.into_iter().chain([published(&host)]) {
        assert!(text.contains("form.rs") && !text.contains("hush"), "{text}");
    }
    assert_eq!(ann.run(&["export", "--all"]).matches("hush").count(), 1, "its source");
    assert_eq!(ann.tasks()[0]["files"].as_array().unwrap().len(), 3);
}
