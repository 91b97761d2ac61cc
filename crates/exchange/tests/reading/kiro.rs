use serde_json::json;
use workflow_core::model::FindingKind::*;

use crate::support::{Desk, column, imported, imported_ordered, links, names_after, task};

const LOGIN: &str = "\
# Implementation Plan: Login

## Tasks

- [-] 1. Store
  - [x] 1.1 Table
    - Add an index



    - _Requirements: 2.1, 3_
  - [ ]* 1.2 Fuzz
- [ ] 2. Pages
- [ ] 2.1 Form
- Two fields
- [ ] 2.2 Reset
- [~] 3. Check
";

#[test]
fn numbers_nest_tasks_and_bullets_describe_them() {
    let (plan, findings) = imported(LOGIN);
    assert_eq!(findings, [UnknownStatus]);
    assert_eq!(plan["source"]["format"], "kiro");
    assert_eq!((&plan["feature_name"], &plan["groups"]), (&json!("Login"), &json!(null)));
    assert_eq!(links(&plan, "parent"), ["Form>Pages", "Fuzz>Store", "Reset>Pages", "Table>Store"]);
    assert_eq!(task(&plan, "Table")["description"], "- Add an index\n\n- _Requirements: 2.1, 3_");
    assert_eq!(task(&plan, "Form")["description"], "- Two fields");
    assert_eq!(task(&plan, "Store")["status"], "in_progress");
    assert_eq!(task(&plan, "Check")["status"], "pending");
    assert_eq!(links(&plan, "dependencies"), [""; 0]);
}

#[test]
fn tasks_are_in_sequence_and_an_optional_one_holds_up_nothing() {
    let (plan, _) = imported(LOGIN);
    assert_eq!(task(&plan, "Fuzz")["priority"], "low");
    assert_eq!(
        links(&plan, "inferred_dependencies"),
        ["Check>Pages", "Fuzz>Table", "Pages>Table", "Reset>Form"]
    );
    assert_eq!(links(&imported_ordered(LOGIN, Some(false)).0, "inferred_dependencies"), [""; 0]);
}

#[test]
fn numbers_and_stars_are_spelled_in_several_ways() {
    let text =
        "- [ ] **Task 1: A**\n- [ ] * 1.1 B\n- [ ]\\* 1.2 C\n- [ ] 1.3* D\n- [ ] **1.4** E\n";
    let (plan, _) = imported(text);
    assert_eq!(links(&plan, "parent"), ["B>A", "C>A", "D>A", "E>A"]);
    assert_eq!(column(&plan, "priority"), json!([null, "low", "low", "low", null]));
}

fn with_waves(waves: &str) -> String {
    format!("{LOGIN}\n## Task Dependency Graph\n\n```json\n{{ \"waves\": {waves} }}\n```\n")
}

#[test]
fn waves_replace_the_sequence_and_a_checkpoint_waits_for_all_above_it() {
    let waves = r#"[{ "id": 0, "tasks": ["2.1", 2.2] }, { "id": 1, "tasks": ["1.1", "9.9"] }]"#;
    let (plan, findings) = imported(with_waves(waves));
    assert_eq!(findings, [UnknownStatus, Dangling]);
    assert_eq!(
        links(&plan, "inferred_dependencies"),
        ["Check>Pages", "Check>Table", "Fuzz>Table", "Table>Form", "Table>Reset"]
    );
}

#[test]
fn broken_waves_are_listed_and_leave_the_sequence() {
    let (plan, findings) = imported(with_waves("[{"));
    assert_eq!(findings, [UnknownStatus, Unreadable]);
    let inferred = |plan| links(plan, "inferred_dependencies");
    assert_eq!(inferred(&plan), inferred(&imported(LOGIN).0));
}

#[test]
fn a_translated_requirements_line_tells_the_format() {
    let (plan, _) = imported("# 实施计划\n\n- [ ] 1. 建表\n  - _需求：1.1_\n- [ ] 2. 登录\n");
    assert_eq!(links(&plan, "inferred_dependencies"), ["登录>建表"]);
}

#[test]
fn numbers_alone_make_a_checklist_unless_it_is_in_kiros_folder() {
    let text = "- [ ] 1. Pack\n  - [ ] 1.1 Books\n- [ ] 2. Cancel internet\n";
    let (plan, _) = imported(text);
    assert_eq!(plan["source"]["format"], "checklist");
    assert_eq!(links(&plan, "parent"), ["Books>Pack"]);
    assert_eq!(links(&plan, "inferred_dependencies"), [""; 0]);
    let mut desk = Desk::new();
    desk.write(".kiro/specs/move/tasks.md", text);
    let report = desk.import(".kiro/specs/move/tasks.md").unwrap();
    assert_eq!(desk.result(&report).0["source"]["format"], "kiro");
}

#[test]
fn a_repeated_number_keeps_both_tasks_with_their_own_subtasks() {
    let (plan, findings) = imported("- [ ] 1. A\n- [ ] 1.1 B\n- [ ] 1. C\n- [ ] 1.1 D\n");
    assert_eq!(findings, [RepeatedId, RepeatedId]);
    assert_eq!(links(&plan, "parent"), ["B>A", "D>C"]);
}

#[test]
fn its_relatives_state_dependencies_and_put_parents_in_headings() {
    let text = "## 1. Base\n- [ ] 1.1 (P) A\n  - _Boundary: Store_\n- [ ] 1.2 (P) B\n\
                ## 2. Rest\n- [ ] 2.1 C\n  - _Depends: 1.1_\n- [ ] 2.2 D\n  - _Depends: 1_\n";
    let (plan, findings) = imported(text);
    assert_eq!(findings, []);
    assert_eq!(column(&plan, "group"), json!(["1. Base", "1. Base", "2. Rest", "2. Rest"]));
    assert_eq!(links(&plan, "dependencies"), ["C>A", "D>A", "D>B"]);
    assert_eq!(links(&plan, "inferred_dependencies"), ["C>B", "D>C"]);
    assert_eq!(task(&plan, "A")["description"], "- _Boundary: Store_");
}

#[test]
fn importing_again_follows_renumbered_tasks() {
    let names = names_after(&[
        "- [ ] 1. A\n  - [ ] 1.1 Test\n- [ ] 2. B\n  - [ ] 2.1 Test\n",
        "- [x] 1. A\n  - [x] 1.1 Test\n- [-] 2. B\n  - [ ] 2.1 Test\n",
        "- [x] 1. A\n  - [x] 1.1 Test\n- [ ] 2. New\n- [-] 3. B\n  - [ ] 3.1 Test\n",
    ]);
    let mut names = names.as_array().unwrap().clone();
    names.sort_by_key(ToString::to_string);
    assert_eq!(names, ["A", "B", "New", "Test", "Test"]);
}

#[test]
fn each_spec_of_a_project_is_a_workflow_named_after_its_folder() {
    let mut desk = Desk::new();
    let text = "# Implementation Plan\n\n- [ ] 1. Build\n- [ ] 2. Test\n";
    desk.write("shop/.kiro/specs/cart/tasks.md", text);
    desk.write("shop/.kiro/specs/search/tasks.md", text);
    for is_new in [true, false] {
        let report = desk.import("shop").unwrap();
        let told = report.workflows.iter().map(|plan| (&*plan.feature_name, plan.is_new));
        assert_eq!(told.collect::<Vec<_>>(), [("cart", is_new), ("search", is_new)]);
    }
}
