use serde_json::{Value, json};
use workflow_core::model::FindingKind::*;
use workflow_core::model::{NoPlan, TooLarge};

use crate::support::{Desk, column, found_instead, imported, links, refusal};

const ROWS: [[&str; 5]; 3] = [
    ["编号", "任务名称", "状态", "前置任务", "预估工时"],
    ["1", "设计数据库表结构", "已完成", "无", "2"],
    ["2", "实现订单查询接口", "进行中", "1", "0.5"],
];

fn table(separator: &str, line_end: &str) -> String {
    ROWS.iter().map(|row| row.join(separator) + line_end).collect()
}

fn fields(plan: &Value) -> Value {
    ["name", "status", "dependencies", "estimated_minutes"].map(|name| column(plan, name)).into()
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    let utf16 = format!("\u{feff}{}", table("\t", "\r\n"));
    let clean = table(",", "\n");
    let saved: [Vec<u8>; 8] = [
        format!("\u{feff}{}", table(",", "\r\n")).into(),
        format!("sep=;\n{}", table(";", "\n").replace("0.5", "0,5")).into(),
        format!("订单计划,,,,\n,,,,\n{}", table(" , ", "\n,,,,\n\n")).into(),
        table("\t", "\r").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::GBK.encode(&clean).0.into(),
        clean.clone().into(),
    ];
    let names = ROWS.map(|row| row[1]);
    let wanted = json!([names[1..], ["completed", "in_progress"], [null, ["task-1"]], [120, 30]]);
    for bytes in saved {
        let (plan, findings) = imported(&bytes);
        assert_eq!((fields(&plan), findings), (wanted.clone(), vec![]), "{bytes:?}");
    }
}

#[test]
fn references_are_names_ids_or_rows() {
    let (plan, _) =
        imported("Title,Depends on,Parent\n\"A, then\",,\nB,\"A, then\",\nC,1; B,D\nD,,\n");
    assert_eq!(links(&plan, "dependencies"), ["B>A, then", "C>A, then", "C>B"]);
    assert_eq!(links(&plan, "parent"), ["C>D"]);
    let (plan, _) = imported("ISSUE KEY,SUMMARY,BLOCKED BY\nS-7,A,\nS-8,B,\nS-9,C,s-7 S-8\n");
    assert_eq!(links(&plan, "dependencies"), ["C>A", "C>B"]);
}

#[test]
fn no_cell_and_no_row_is_dropped_in_silence() {
    let (plan, findings) = imported(
        "Name,Status,Owner,Estimate\nA,Simmering,ops,soon\nB,deleted,,\n,done,,\nC,,,,extra\nTotal,,,9\n",
    );
    assert_eq!(findings, [UnknownStatus, UnknownValue, Deleted, Nameless, UnknownValue, NotWork]);
    let descriptions = [
        "Status in the source: Simmering\n\nEstimate: soon\n\nOwner: ops",
        "Beyond the last column: extra",
    ];
    assert_eq!(column(&plan, "description"), json!(descriptions));
}

#[test]
fn day_and_month_are_told_apart_by_another_row_or_not_at_all() {
    let (plan, findings) = imported("Task,Created\nA,01/02/2026\nB,25/02/2026\nC,46023\n");
    let days = ["02-01", "02-25", "01-01"].map(|day| format!("2026-{day}T00:00:00.000Z"));
    assert_eq!((column(&plan, "created_at"), findings), (json!(days), vec![]));
    let (plan, findings) = imported("Task,Created\nA,01/02/2026\n");
    assert_eq!(plan["tasks"][0]["description"], "Created: 01/02/2026");
    assert_eq!(findings, [UnknownValue]);
}

#[test]
fn a_cell_may_hold_a_checklist_but_a_quote_must_close() {
    let (plan, _) = imported("Name,Acceptance\nA,\"- [ ] Fast\n- [x] Safe\"\n");
    assert_eq!(column(&plan, "acceptance"), json!([["Fast", "Safe"]]));
    assert!(
        refusal("Name,Status\nA,done\n\"B,done\nC,done\n").to_string().contains("quote on line 3")
    );
}

/// The estimates that a column gives. Each that is missing has a finding.
#[track_caller]
fn estimates(header: &str, cells: &[&str]) -> Value {
    let rows: String = cells.iter().map(|cell| format!("A\t{cell}\n")).collect();
    let (plan, findings) = imported(format!("Name\t{header}\n{rows}"));
    let minutes = column(&plan, "estimated_minutes");
    let missing = minutes.as_array().unwrap().iter().filter(|minutes| minutes.is_null());
    assert_eq!(findings, vec![UnknownValue; missing.count()]);
    minutes
}

#[test]
fn a_point_or_a_comma_is_told_by_another_row_or_not_at_all() {
    let plain = ["1.200,00", "1\u{a0}200", "1.2E+03", "１２００", "20 h"];
    assert_eq!(estimates("Minutes", &plain), json!([1200, 1200, 1200, 1200, 1200]));
    assert_eq!(estimates("Minutes", &["1.200", "7,5"]), json!([1200, 8]));
    assert_eq!(estimates("Hours", &["1,500", "0,250"]), json!([90, 15]));
    assert_eq!(estimates("Hours", &["1,500", "2", "1-2", "1:30"]), json!([null, 120, 120, 90]));
    let (plan, _) = imported("Name,Order,Minutes\nA,\"1,200\",\"1,200\"\n");
    assert_eq!([&plan["tasks"][0]["order"], &plan["tasks"][0]["estimated_minutes"]], [1200, 1200]);
}

#[test]
fn a_number_of_no_known_unit_is_not_taken_for_minutes() {
    assert_eq!(estimates("Effort", &["3", "8", "2h"]), json!([null, null, 120]));
    assert_eq!(estimates("Estimate (seconds)", &["3600"]), json!([null]));
    assert_eq!(estimates("Estimate", &["30", "45"]), json!([30, 45]));
    assert_eq!(estimates("Estimate [h]", &["3"]), json!([180]));
}

#[test]
fn dates_may_have_a_weekday_and_a_chinese_clock() {
    for date in [
        "2025/6/2 下午3:05",
        "2025年6月2日 15时05分",
        "2025年6月2日星期一 15：05",
        "\"Monday, June 2, 2025 3:05\u{202f}PM\"",
    ] {
        let (plan, _) = imported(format!("任务,创建时间\n建表,{date}\n"));
        assert_eq!(plan["tasks"][0]["created_at"], "2025-06-02T15:05:00.000Z", "{date}");
    }
}

#[test]
fn an_id_may_be_full_width_or_have_a_point() {
    let (plan, findings) = imported("ＩＤ,Name,Depends on\n1,A,\n2,B,1.0\n3,C,１，２\n");
    assert_eq!(links(&plan, "dependencies"), ["B>A", "C>A", "C>B"]);
    assert_eq!(findings, []);
}

#[test]
fn a_heading_over_some_columns_is_no_title() {
    let (plan, _) = imported(",Progress,\nName,Status,Done\nA,,\n");
    assert_eq!([&plan["feature_name"], &plan["description"]], ["plan", "Progress"]);
    assert_eq!(imported("Shop,,\nName,Status,Done\nA,,\n").0["feature_name"], "Shop");
}

#[test]
fn a_planned_date_completes_nothing_and_a_past_one_says_that_it_did() {
    for text in [
        "任务,开始时间,完成时间\nA,2020-01-01,2020-01-05\nB,2090-01-01,2090-01-05\n",
        "Task,Completion date\nA,2020-01-05\nB,01/02/2090\n",
        "Task,Completion date (planned)\nA,2020-01-05\nB,2020-01-06\n",
    ] {
        let (plan, findings) = imported(text);
        assert_eq!(column(&plan, "status"), json!(["pending", "pending"]), "{text}");
        assert!(plan["tasks"][0]["description"].as_str().unwrap().ends_with("2020-01-05"));
        assert_eq!(findings, [PlannedDates]);
    }
    let (plan, findings) = imported("Task,Completion date\nA,2020-01-05\nB,\n");
    assert_eq!(column(&plan, "status"), json!(["completed", "pending"]));
    assert_eq!(findings, [CompletedByDate]);
    for text in [
        "Task,Status,Finished\nA,done,2090-01-05\n",
        r#"{ "tasks": [{ "title": "A", "status": "done", "completedAt": "2090-01-05" }] }"#,
    ] {
        assert!(imported(text).0["tasks"][0]["finished_at"].as_str().unwrap() < "2090");
    }
}

#[test]
fn a_start_date_is_the_start_of_work_that_has_begun() {
    let (plan, findings) = imported(
        "任务,状态,开始时间,工期\nA,暂停,2020-01-01,半天\nB,待验收,2090-01-01,1天半\nC,0%,2020-01-01,\n\
         D,40%,2020-01-01,\nE,100.0％,2020-01-01,\n",
    );
    let statuses = json!(["blocked", "review", "pending", "in_progress", "completed"]);
    assert_eq!((column(&plan, "status"), findings), (statuses, vec![]));
    let day = "2020-01-01T00:00:00.000Z";
    assert_eq!(column(&plan, "started_at"), json!([day, null, null, day, day]));
    assert_eq!(column(&plan, "estimated_minutes"), json!([240, 720, null, null, null]));
    let texts = ["开始时间: 2090-01-01", "开始时间: 2020-01-01", "Status in the source: 40%"];
    assert_eq!(column(&plan, "description"), json!([null, texts[0], texts[1], texts[2], null]));
    let (plan, _) = imported("Name,% Complete\nA,0\nB,50\nC,100\n");
    assert_eq!(column(&plan, "status"), json!(["pending", "in_progress", "completed"]));
}

#[test]
fn jira_names_a_parent_by_its_other_id() {
    let (plan, findings) = imported(
        "Issue key,Issue id,Summary,Created,Parent\nS-1,10001,A,12/Mar/26 9:15 AM,\n\
         S-2,10002,B,02/Mar/26 1:05 PM,10001\n",
    );
    assert_eq!((links(&plan, "parent"), findings), (vec!["B>A".to_owned()], vec![]));
    let times = json!(["2026-03-12T09:15:00.000Z", "2026-03-02T13:05:00.000Z"]);
    assert_eq!(column(&plan, "created_at"), times);
}

#[test]
fn a_dependency_may_have_a_lag_or_be_a_range() {
    let (plan, findings) = imported(
        "ID,Name,Predecessors\n1,A,\n2,B,1FS+2d\n3,C,\"1SS,2FS-1 day\"\n4,D,1-3\n5,E,3-9\n",
    );
    assert_eq!(links(&plan, "dependencies"), ["B>A", "C>A", "C>B", "D>A", "D>B", "D>C"]);
    assert_eq!(findings, [OtherLink, Dangling]);
    assert_eq!(plan["tasks"][1]["description"], "Predecessors: 1FS+2d");
    assert_eq!(plan["tasks"][4]["description"], "Dependency in the source: '3-9'");
    let (plan, findings) = imported("ID,Name,Depends on\n1,A,\n1-2,B,\n2,C,1-2\n3,D,1-3\n");
    assert_eq!((links(&plan, "dependencies"), findings), (vec!["C>B".to_owned()], vec![Dangling]));
}

#[test]
fn ranges_that_multiply_are_refused_in_a_table_and_in_a_sentence() {
    let rows = |awaited: &str| -> String {
        let row = |n| format!("{n},Step {n},{}\n", if n > 200 { awaited } else { "" });
        "ID,Name,Depends on\n".to_owned() + &(1..=400).map(row).collect::<String>()
    };
    let boxes = |said: &str| -> String {
        let items: String = (1..=400).map(|n| format!("- [ ] T{n:03} Step {n}\n")).collect();
        format!("{items}\n## Dependencies\n\n- {said}\n")
    };
    let mut desk = Desk::new();
    for (name, wide, narrow) in [
        ("plan.csv", rows("1-200"), rows("1-10")),
        (
            "tasks.md",
            boxes("T201-T400 depend on T001-T200"),
            boxes("T201-T400 depend on T001-T010"),
        ),
    ] {
        desk.write(name, wide);
        let refused = TooLarge::RangesOverLimit { limit: 24_000 }.into();
        assert_eq!(*desk.import(name).unwrap_err().cause(), refused);
        desk.write(name, narrow);
        let report = desk.import_ordered(name, Some(false)).unwrap();
        assert_eq!(links(&desk.result(&report).0, "dependencies").len(), 2_000);
    }
}

#[test]
fn rows_with_no_header_ask_for_one() {
    for text in ["Buy milk,done\n", "Buy milk,done\nCook,todo\n", "A;done\nB;todo\nC;doing\n"] {
        assert_eq!(found_instead(text), NoPlan::NoHeader, "{text}");
    }
    assert_eq!(column(&imported("Todo,Owner\nA,me\n").0, "name"), json!(["A"]));
}

#[test]
fn a_markdown_table_is_read_only_if_it_lists_work() {
    let options = "| Name | Type | Default |\n|---|---|---|\n| port | int | 80 |\n";
    for text in [
        format!("# Tool\n\n{options}"),
        "| Operation | Tasks | Time |\n|---|---|---|\n| list | 15 | 2 ms |\n".to_owned(),
        "# Tool\n\nIt has an id, name, status\n\nAnd more.\n".to_owned(),
        "Fields:\n- `id`, `title`, `status`\n- `[x]` marks what is done.\n".to_owned(),
    ] {
        assert!(refusal(&text).to_string().contains("No tasks were found"), "{text}");
    }
    let tasks = |name| format!("| Task | Owner |\n|---|---|\n| {name} | me |\n");
    let text =
        format!("# Shop\n\n{}\n{options}\n## Later\n\n{}\nThanks.\n", tasks("A"), tasks("B"));
    let (plan, findings) = imported(text);
    assert_eq!((column(&plan, "name"), findings), (json!(["A", "B"]), vec![]));
}
