//! `workflow-manager export`, and importing what it wrote.

use std::fs;

use serde_json::{Value, json};

use crate::shell::Shell;
use crate::support::{Scratch, assert_mentions, pluck, with_plan};

const FORMATS: [(&str, &str, &str); 6] = [
    ("json", "json", "{\n  \"format\": \"workflow-manager\",\n  \"version\": 2,"),
    ("markdown", "md", "# Plan\n"),
    ("html", "html", "<!doctype html>"),
    ("csv", "csv", "\u{feff}\"ID\",\"Name\","),
    ("mermaid", "mmd", "flowchart LR\n"),
    ("dot", "dot", "digraph \"Plan\" {"),
];

/// A workflow in the middle of its work, with names that a spreadsheet would run or convert.
fn worked_on() -> Scratch {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "=SUM(A1:A9)", "key": "sum", "group": "后端", "type": "api", "priority": "high",
          "estimated_minutes": 90, "files": ["src/a.rs", "src/{b,c}.rs"] },
        { "name": "实现登录, \"快\"", "description": "- one\n- two", "dependencies": ["1"],
          "acceptance": ["+1 from review", "Works offline"], "needs_review": true,
          "subtasks": [{ "name": "007", "key": "bond" }, { "name": "'=quoted", "dependencies": ["bond"] }] },
        { "name": "@home 🚀", "dependencies": ["1", "2"], "order": 7 },
    ]));
    sidecar.call("claim_task", json!({ "task_id": "1", "agent": "builder" }));
    scratch.write("shop/src/a.rs", "");
    sidecar.call(
        "complete_task",
        json!({ "workflow_id": "Plan", "task_id": "1", "summary": "-2 queries", "notes": "备注",
                "decisions": ["Use bcrypt", "=no cache"], "created_files": ["src/a.rs"] }),
    );
    sidecar.call(
        "update_progress",
        json!({ "workflow_id": "Plan", "task_id": "bond", "status": "blocked", "note": "Which port?" }),
    );
    scratch
}

fn workflows(shell: &Shell, arguments: &[&str]) -> Value {
    shell.json(&[&["export"], arguments].concat())["workflows"].take()
}

#[test]
fn a_file_gets_the_format_of_its_extension_and_a_pipe_the_one_named() {
    let scratch = worked_on();
    let shell = scratch.shell_in("shop");
    for (format, extension, start) in FORMATS {
        let name = format!("plan.{extension}");
        let file = shell.folder.join(&name);
        let printed = shell.json(&["export", "Plan", "-o", &name]);
        assert_eq!(printed, json!({ "status": "success", "file": file, "format": format }));
        let (written, piped) =
            (fs::read_to_string(file).unwrap(), shell.run(&["export", "--format", format]));
        assert!(written.starts_with(start) && piped.starts_with(start), "{written}\n{piped}");
        // A report holds the time at which it was made.
        if !["markdown", "html"].contains(&format) {
            assert_eq!(written, piped);
        }
    }
    assert_mentions(shell.run(&["export", "-f", "dot", "-o", "plan.csv"]), &["Exported to"]);
    let dot = fs::read_to_string(shell.folder.join("plan.csv")).unwrap();
    assert_eq!(shell.run(&["export", "-f", "dot", "-o", "-"]), dot);
    assert_eq!(shell.json(&["export", "-f", "dot"]), json!({ "format": "dot", "text": dot }));
}

#[test]
fn json_comes_back_from_another_store_byte_for_byte() {
    let scratch = worked_on();
    let shell = scratch.shell_in("shop");
    scratch.run(&["demo", "--data-dir", "~/.workflow-manager"]);
    scratch.shell_in("blog").run(&["create", "Old", "A"]);
    scratch.shell_in("blog").run(&["archive", "Old"]);
    let names = pluck(&workflows(&shell, &["--all"]), "feature_name");
    assert_eq!(names, json!(["Plan", "Sample: checkout", "Old"]));

    for (which, other_store) in [("Plan", "~/one"), ("--all", "~/all")] {
        let first = shell.run(&["export", which, "-f", "json"]);
        shell.pipe(&first, &["import", "-", "--data-dir", other_store]);
        assert_eq!(shell.run(&["export", which, "-f", "json", "--data-dir", other_store]), first);
    }
}

#[test]
fn csv_comes_back_with_its_tasks_links_and_results() {
    let scratch = worked_on();
    let shell = scratch.shell_in("shop");
    shell.run(&["export", "-o", "Again.csv"]);
    assert_eq!(shell.json(&["import", "Again.csv"])["warnings"], json!([]));

    let [mut before, after] =
        ["Plan", "Again"].map(|name| workflows(&shell, &[name])[0]["tasks"].take());
    // A spreadsheet has no column for it.
    before[0]["output"].as_object_mut().unwrap().shift_remove("evidence").unwrap();
    let fields = "id key name status type priority order estimated_minutes files acceptance \
                  needs_review group parent dependencies output";
    for field in fields.split(' ') {
        assert!(before.as_array().unwrap().iter().any(|task| !task[field].is_null()), "{field}");
        assert_eq!(pluck(&after, field), pluck(&before, field), "{field}");
    }
    assert_eq!(after[1]["description"], "- one\n- two");
    assert_eq!(after[0]["description"], "Agent: builder");
    let second = |tasks: &Value| tasks[0]["finished_at"].as_str().unwrap()[..19].to_owned();
    assert_eq!(second(&after), second(&before));
}

#[test]
fn a_report_is_in_the_locales_language_unless_another_is_named() {
    let scratch = worked_on();
    let in_chinese_locale = |more: &[&str]| {
        let mut command = scratch.shell_in("shop").command(&["export", "-f", "md"]);
        let output = command.args(more).env("LANG", "zh_CN.UTF-8").output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert_mentions(in_chinese_locale(&[]), &["## 关键决策"]);
    assert_mentions(in_chinese_locale(&["--language", "en"]), &["## Decisions"]);
    let html = scratch.shell_in("shop").run(&["export", "-f", "html", "--language", "zh"]);
    assert_mentions(html, &["<html lang=\"zh-Hans\">", "涉及的文件"]);
}

#[test]
fn a_refusal_names_the_fix_and_writes_nothing() {
    let scratch = worked_on();
    let (shell, store) = (scratch.shell_in("shop"), scratch.store());
    for (arguments, code, words) in [
        (&[][..], 2, "Add --format with one of: json, markdown"),
        (&["-o", "plan.pdf"], 2, "plan.pdf names no format. Add --format"),
        (&["-f", "pdf"], 2, "Use one of: json, markdown"),
        (&["-f", "md", "--language", "fr"], 2, "Use en or zh"),
        (&["--all", "-o", "all.csv"], 2, "name one workflow in place of --all"),
        (&["--all", "Plan"], 2, "cannot be used with"),
        (&["Missing", "-o", "plan.md"], 1, "Missing"),
        (&["-o", "nowhere/plan.md"], 1, "its folder does not exist"),
        (&["--all", "-o", store.to_str().unwrap()], 1, "is part of a store"),
        (&["--all", "--data-dir", "~/none"], 1, "There is no store"),
    ] {
        assert_mentions(shell.refused(&[&["export"], arguments].concat(), code), &[words]);
    }
    assert_eq!(fs::read_dir(&shell.folder).unwrap().count(), 1, "only src");
    assert_mentions(shell.run(&["check"]), &["is sound"]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let scratch = worked_on();
    for (format, ..) in FORMATS {
        let (_, closed) = std::io::pipe().unwrap();
        let mut export = scratch.shell_in("shop").command(&["export", "-f", format]);
        let output = export.stdout(closed).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
