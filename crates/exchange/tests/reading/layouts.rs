//! Tables whose meaning lies in their layout, and other tools' exports.

use serde_json::json;
use workflow_core::model::FindingKind::*;

use crate::support::{column, imported, links, task};

#[test]
fn a_header_that_says_task_beats_a_bare_name() {
    for text in [
        "Task,Name,Status\nWrite,Ann,done\n",
        "Name,Task\nAnn,Write\n",
        "Title,Name\nWrite,Ann\n",
        "Task Name,Name\nWrite,Ann\n",
        "名称,任务\nAnn,Write\n",
    ] {
        let (plan, findings) = imported(text);
        assert_eq!((column(&plan, "name"), findings), (json!(["Write"]), vec![ReadAsNames]));
        assert!(plan["tasks"][0]["description"].as_str().unwrap().ends_with(": Ann"), "{text}");
    }
    for [one, two] in [["1", "2"], ["T-7", "T-8"], ["Task 1", "Task 2"]] {
        let (plan, findings) = imported(format!("Task,Name,Depends on\n{one},A,\n{two},B,{one}\n"));
        assert_eq!((links(&plan, "dependencies"), findings), (vec!["B>A".to_owned()], vec![]));
    }
    assert_eq!(column(&imported("Task,Name\n,A\n").0, "name"), json!(["A"]));
}

#[test]
fn a_column_of_subtasks_nests_its_rows() {
    for header in ["Task,Subtask,Status,Depends on", "任务,子任务,状态,前置任务"] {
        let (plan, findings) = imported(format!(
            "{header}\nLogin,Form,done,\n,API,todo,1\nPay,Card,done,\nPay,Cash,done,\nShip,,doing,2\n,Pack,,\n"
        ));
        assert_eq!(findings, []);
        let parents = ["API>Login", "Card>Pay", "Cash>Pay", "Form>Login", "Pack>Ship"];
        assert_eq!(links(&plan, "parent"), parents);
        assert_eq!(links(&plan, "dependencies"), ["API>Form", "Ship>API"]);
        let statuses = ["Login", "Pay", "Ship"].map(|name| &task(&plan, name)["status"]);
        assert_eq!(statuses, ["pending", "completed", "in_progress"]);
    }
    let (plan, _) = imported("ID,Task,Subtask,Depends on\n1,A,B,\n,,C,\n2,D,,1\n");
    assert_eq!(links(&plan, "dependencies"), ["D>A"]);
    assert_eq!(links(&imported("Task,Subtask\nA,v1\n,v2\n").0, "parent"), ["v1>A", "v2>A"]);
    assert_eq!(column(&imported("Task,Subtask\nA,no\nB,yes\n").0, "name"), json!(["A", "B"]));
}

#[test]
fn a_nameless_row_keeps_its_text() {
    let (plan, findings) = imported("Task,Status,Notes\nA,todo,first\n,,second\n,done,Bob\n");
    assert_eq!(findings, [Continued, Nameless]);
    assert_eq!(column(&plan, "description"), json!(["Notes:\n\nfirst\nsecond"]));
    assert_eq!(plan["description"], "With no name, on line 4: done Bob");
}

#[test]
fn only_merged_groups_are_filled_down() {
    let (plan, findings) = imported("模块,任务\n用户,A\n,B\n订单,C\n,D\n");
    assert_eq!(column(&plan, "group"), json!(["用户", "用户", "订单", "订单"]));
    assert_eq!(findings, [FilledDown]);
    for text in [
        "Group,Task\nWeb,A\n,B\nWeb,C\n",
        "Task,Group\nA,Web\nB,\n",
        "Group,Task\n,A\n,B\nWeb,C\n,D\n",
        "Group,Name,Inferred dependencies\nWeb,A,\n,B,\n",
    ] {
        let (plan, findings) = imported(text);
        assert_eq!((&task(&plan, "B")["group"], findings), (&json!(null), vec![]), "{text}");
    }
}

#[test]
fn links_are_read_in_both_directions_and_from_repeated_columns() {
    let (inward, outward) = ("Inward issue link (Blocks)", "Outward issue link (Blocks)");
    let (plan, findings) = imported(format!(
        "Summary,Issue key,{inward},{inward},{outward},Inward issue link (Relates)\n\
         A,S-1,,,S-3,S-2\nB,S-2,,,S-4,\nC,S-3,S-1,S-2,,\nD,S-4,,,,\n"
    ));
    assert_eq!(links(&plan, "dependencies"), ["C>A", "C>B", "D>B"]);
    assert_eq!(findings, []);
    let (plan, findings) = imported("ID,Title,Blocks\n1,A,\"2, 9\"\n2,B,\n");
    assert_eq!(links(&plan, "dependencies"), ["B>A"]);
    assert_eq!(
        (&plan["tasks"][0]["description"], findings),
        (&json!("Blocks: 9"), vec![UnknownValue])
    );
}

#[test]
fn parents_come_from_levels_and_from_numbers() {
    for text in [
        "ID,Title,Parent issue\nE-1,A,\nE-2,B,E-1\nE-3,C,E-2\nE-4,D,E-1\nE-5,E,\n",
        "Task Name,Outline Level\nA,1\nB,2\nC,3\nD,2\nE,1\n",
        "序号,任务\n1,A\n1.1,B\n1.1.1,C\n1.2,D\n2,E\n",
        "WBS;Name\n1;A\n1,1;B\n1.1.1;C\n１．２;D\n2;E\n",
        "ID,WBS,Name\n1,1.0,A\n2,1.1,B\n3,1.1.1,C\n4,1.2,D\n5,2.0,E\n",
    ] {
        let (plan, findings) = imported(text);
        assert_eq!(links(&plan, "parent"), ["B>A", "C>B", "D>A"], "{text}");
        assert_eq!(findings, []);
    }
    assert_eq!(links(&imported("ID,Name\n1,A\n1.5,B\n2,C\n").0, "parent"), [""; 0]);
}

#[test]
fn todoists_sections_and_comments_are_no_tasks() {
    let (plan, _) =
        imported("TYPE,CONTENT,INDENT\nsection,Prep,\ntask,A,1\ntask,B,2\nnote,Ask first,\n");
    assert_eq!(links(&plan, "parent"), ["B>A"]);
    assert_eq!(column(&plan, "group"), json!(["Prep", "Prep"]));
    assert_eq!(task(&plan, "B")["description"], "Comment: Ask first");
}

#[test]
fn trellos_lists_are_groups_and_may_be_statuses() {
    let (plan, findings) = imported(
        "Card ID,Card Name,Card Description,List Name,Archived\n\
         a,A,Text,Done,false\nb,B,,Ideas,false\nc,C,,Doing,true\n",
    );
    assert_eq!(column(&plan, "status"), json!(["completed", "pending"]));
    assert_eq!(column(&plan, "group"), json!(["Done", "Ideas"]));
    assert_eq!((column(&plan, "description"), findings), (json!(["Text", null]), vec![Deleted]));
}

#[test]
fn the_first_column_with_a_value_gives_the_status() {
    let (plan, _) = imported("Task,Status,% Complete,Done\nA,,100%,\nB,Open,40%,yes\nC,,,yes\n");
    assert_eq!(column(&plan, "status"), json!(["completed", "pending", "completed"]));
    assert_eq!(task(&plan, "B")["description"], "Done: yes\n\n% Complete: 40%");
}

#[test]
fn other_tools_words_are_known() {
    let (plan, findings) = imported(
        "Task,Status,Priority,Duration\nA,not done,No priority,1 wk\nB,Incomplete,,2 days?\n\
         C,Working on it,,\nD,Duplicate,,\nE,Ready,,\n",
    );
    let statuses = json!(["pending", "pending", "in_progress", "cancelled", "pending"]);
    assert_eq!((column(&plan, "status"), findings), (statuses, vec![]));
    assert_eq!(column(&plan, "estimated_minutes"), json!([2400, 960, null, null, null]));
}

#[test]
fn a_cell_that_swallowed_rows_is_listed() {
    for rows in ["A,todo,\"Urgent\nB,done,ok\nC,todo,buy 5\"\n", "\"A,todo,x\nNails 5\",done,y\n"] {
        for separator in [",", "\t"] {
            let text = format!("Task,Status,Notes\n{rows}").replace(',', separator);
            assert_eq!(imported(&text).1, [HoldsRows], "{text}");
        }
    }
    assert_eq!(imported("Task,Notes\nA,\"One, two\nThree, four\"\n").1, []);
}

const PHASES: &str = "\
# Plan
Intro.
## Phase 1
| Task | Status |
|---|---|
| **A** | done |
| ~~B~~ | todo |
## Phase 2
| Owner | Task | Depends on |
|---|---|---|
| Ann | C<br>\\| more | A |
";

#[test]
fn markdown_tables_may_differ_and_their_headings_are_groups() {
    let (plan, findings) = imported(PHASES);
    assert_eq!(findings, []);
    assert_eq!([&plan["feature_name"], &plan["description"]], ["Plan", "Intro."]);
    assert_eq!(column(&plan, "name"), json!(["A", "B", "C | more"]));
    assert_eq!(column(&plan, "status"), json!(["completed", "cancelled", "pending"]));
    assert_eq!(column(&plan, "group"), json!(["Phase 1", "Phase 1", "Phase 2"]));
    assert_eq!(links(&plan, "dependencies"), ["C | more>A"]);
}

#[test]
fn a_table_that_may_list_tasks_and_is_not_read_is_listed() {
    let (plan, findings) = imported(format!("{PHASES}\n- [ ] Tag\n"));
    assert_eq!((column(&plan, "name"), findings), (json!(["Tag"]), vec![UnreadTable; 2]));
    let (plan, findings) =
        imported(format!("{PHASES}\n| Name | Status |\n|---|---|\n| db | up |\n"));
    assert_eq!(findings, [UnreadTable]);
    assert!(plan["description"].as_str().unwrap().ends_with("| db | up |"));
}
