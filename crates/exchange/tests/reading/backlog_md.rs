use serde_json::{Value, json};
use workflow_core::model::FindingKind::{self, *};

use crate::support::{Desk, column, imported, links, task};

fn put(desk: &Desk, folder: &str, id: &str, title: &str, fields: &str) {
    let text = format!("---\nid: {id}\ntitle: {title}\n{fields}\n---\n\n## Description\n");
    desk.write(&format!("shop/{folder}/{id} - {title}.md"), text);
}

#[track_caller]
fn read(desk: &mut Desk, path: &str) -> (Value, Vec<FindingKind>) {
    let report = desk.import(path).unwrap();
    desk.result(&report)
}

const NEWER: &str = "\
---
id: TASK-7
title: >-
  Refunds: cards
  and cash
status: Done
assignee:
  - '@ann'
created_date: '2026-03-01 09:30'
updated_date: '2026-03-02 10:00'
due_date: 2026-04-01
labels: [money, api]
priority: high
type: bug
ordinal: 2000
modified_files:
  - src/refund.rs
onStatusChange: touch hook-ran
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Money goes back.

## Notes

Within a week.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [x] #1 Cards work
- [ ] #2 Cash works
<!-- AC:END -->

## Definition of Done
<!-- DOD:BEGIN -->
- [x] #1 Reviewed
<!-- DOD:END -->

## Implementation Notes

<!-- SECTION:NOTES:BEGIN -->
- [x] Rounded down
<!-- SECTION:NOTES:END -->

## Comments

<!-- COMMENTS:BEGIN -->
author: bo
created: 2026-03-01 12:00
---
Mind the fees.
---
<!-- COMMENTS:END -->

## Final Summary

<!-- SECTION:FINAL_SUMMARY:BEGIN -->
Refunds work.
<!-- SECTION:FINAL_SUMMARY:END -->
";

#[test]
fn each_field_and_section_finds_its_place() {
    let (plan, findings) = imported(NEWER);
    assert_eq!(findings, []);
    assert_eq!(column(&plan, "id"), json!(["task-7"]));
    let task = task(&plan, "Refunds: cards and cash");
    assert_eq!([&task["status"], &task["priority"], &task["type"]], ["completed", "high", "bug"]);
    assert_eq!(task["order"], 2000);
    assert_eq!(task["acceptance"], json!(["Cards work", "Cash works", "Reviewed"]));
    assert_eq!(
        task["description"],
        "Money goes back.\n\n## Notes\n\nWithin a week.\n\nCriteria left unticked: 2\n\n\
         Assignee: @ann\n\nDue date: 2026-04-01\n\nLabels: money, api"
    );
    assert_eq!(task["output"]["summary"], "Refunds work.");
    assert_eq!(task["output"]["notes"], "- [x] Rounded down");
    assert_eq!(task["output"]["modified_files"], json!(["src/refund.rs"]));
    assert_eq!(task["notes"][0]["text"], "Mind the fees.");
    assert_eq!(task["notes"][0]["author"], "bo");
    assert!(task["notes"][0]["at"].as_str().unwrap().starts_with("2026-03-01T12:00"));
    assert!(task["finished_at"].as_str().unwrap().starts_with("2026-03-02T10:00"));
}

#[test]
fn an_older_file_has_headings_alone_and_need_not_be_yaml() {
    let text = "---\nid: task-1\ntitle: CLI: fix issue #12\nstatus: In Progress\nassignee: @ann\n\
                reporter: [@bo, @cy]\n---\n## Description\nIt hangs.\n\
                ## Acceptance Criteria (Optional)\n- [x] It ends\n  in time\n- It says so\n\
                ## Implementation Plan\n- [ ] Look\n## Implementation Notes\nA lock.\n";
    let (plan, findings) = imported(text);
    assert_eq!(findings, []);
    let task = task(&plan, "CLI: fix issue #12");
    assert_eq!(task["acceptance"], json!(["It ends in time", "It says so"]));
    assert_eq!(
        task["description"],
        "It hangs.\n\nImplementation plan: - [ ] Look\n\nNotes: A lock.\n\n\
         Criteria met already: 1\n\nAssignee: @ann\n\nReporter: @bo, @cy"
    );
}

#[test]
fn dates_come_in_several_layouts_and_date_a_task_that_was_never_updated() {
    for date in ["2025-06-03", "'2025-06-03 00:00'", "03-06-25", "03/06/25", "03.06.25"] {
        let text = format!("---\nid: task-1\ntitle: A\nstatus: Done\ncreated_date: {date}\n---\n");
        let (plan, findings) = imported(text);
        assert_eq!(findings, [], "{date}");
        assert!(plan["tasks"][0]["created_at"].as_str().unwrap().starts_with("2025-06-03"));
        assert_eq!(column(&plan, "finished_at"), column(&plan, "created_at"));
    }
}

#[test]
fn drafts_the_archive_and_broken_files_are_listed_and_left_out() {
    let mut desk = Desk::new();
    put(&desk, "backlog/tasks", "task-2", "Live", "dependencies: [task-1, task-3]");
    put(&desk, "backlog/completed", "task-1", "Old", "status: Done");
    put(&desk, "backlog/drafts", "task-3", "Idea", "status: To Do");
    put(&desk, "backlog/archive/tasks", "task-1", "Gone", "status: To Do");
    desk.write("shop/backlog/tasks/README.md", "- [ ] No task");
    desk.write("shop/backlog/tasks/task-9 - Broken.md", "No front matter");
    for path in ["shop", "shop/backlog", "shop/backlog/tasks"] {
        let (plan, findings) = read(&mut desk, path);
        assert_eq!(plan["feature_name"], "shop");
        assert_eq!(column(&plan, "name"), json!(["Old", "Live"]));
        assert_eq!(links(&plan, "dependencies"), ["Live>Old"]);
        assert_eq!(findings[..3], [Unreadable, Draft, Deleted]);
    }
}

#[test]
fn ids_match_in_any_case_and_padding_and_dots_make_subtasks() {
    let mut desk = Desk::new();
    put(&desk, ".backlog/tasks", "SHOP-004", "A", "");
    put(&desk, ".backlog/tasks", "SHOP-004.01", "B", "");
    put(&desk, ".backlog/tasks", "SHOP-004.10", "C", "dependencies:\n- shop-4.1");
    put(&desk, ".backlog/tasks", "SHOP-005", "D", "parent_task_id: 4\ndependencies: [4.10]");
    let (plan, findings) = read(&mut desk, "shop");
    assert_eq!(findings, []);
    assert_eq!(links(&plan, "parent"), ["B>A", "C>A", "D>A"]);
    assert_eq!(links(&plan, "dependencies"), ["C>B", "D>C"]);
}

#[test]
fn a_title_in_brackets_is_no_list() {
    let (plan, _) = imported("---\nid: task-1\ntitle: [UI] Fix [x]\ndependencies: []\n---\n");
    assert_eq!(column(&plan, "name"), json!(["[UI] Fix [x]"]));
}

#[test]
fn a_files_name_stands_in_for_its_id_and_title() {
    let mut desk = Desk::new();
    desk.write("task-4 - Fix-login.md", "---\ntitle:\ndependencies: []\n---\n- [ ] It works\n");
    let (plan, _) = read(&mut desk, "task-4 - Fix-login.md");
    assert_eq!(task(&plan, "Fix login")["id"], "task-4");
}

#[test]
fn a_repeated_id_keeps_both_tasks() {
    let mut desk = Desk::new();
    put(&desk, "backlog/tasks", "task-1", "A", "");
    put(&desk, "backlog/completed", "task-1", "B", "");
    let (plan, findings) = read(&mut desk, "shop");
    assert_eq!(findings, [RepeatedId]);
    assert_eq!(column(&plan, "status"), json!(["pending", "completed"]));
}

#[test]
fn the_configuration_gives_the_folder_the_name_and_the_statuses() {
    let mut desk = Desk::new();
    let config = "project_name: \"Till\"\nbacklog_directory: plans/board\n\
                  statuses: [\"Neu\", \"Läuft\", \"Fertig\"]\n";
    desk.write("shop/backlog.config.yml", config);
    for (number, status) in (1..).zip(["Neu", "Läuft", "Fertig", "Won't Do", "Odd"]) {
        let fields = format!("status: {status}\nmilestone: m-1");
        put(&desk, "plans/board/tasks", &format!("task-{number}"), status, &fields);
    }
    put(&desk, "plans/board/milestones", "m-1", "Launch", "");
    let (plan, findings) = read(&mut desk, "shop");
    assert_eq!(findings, [UnknownStatus]);
    assert_eq!([&plan["feature_name"], &plan["tasks"][0]["group"]], ["Till", "Launch"]);
    assert_eq!(
        column(&plan, "status"),
        json!(["pending", "in_progress", "completed", "cancelled", "pending"])
    );
}

#[test]
fn importing_again_knows_moved_and_renamed_tasks_from_one_with_a_reused_id() {
    let mut desk = Desk::new();
    let (march, april) = ("created_date: 2026-03-01", "created_date: 2026-04-01");
    for (id, title) in [("task-1", "A"), ("task-2", "B"), ("task-3", "C")] {
        put(&desk, "backlog/tasks", id, title, march);
    }
    read(&mut desk, "shop");
    std::fs::remove_dir_all(desk.path("shop/backlog")).unwrap();
    put(&desk, "backlog/completed", "task-1", "A", march);
    put(&desk, "backlog/tasks", "task-2", "Renamed", march);
    put(&desk, "backlog/archive/tasks", "task-3", "C", march);
    put(&desk, "backlog/tasks", "task-3", "New", april);
    for _ in 0..2 {
        assert_eq!(column(&read(&mut desk, "shop").0, "name"), json!(["A", "B", "C", "New"]));
    }
}

#[test]
fn a_backlog_with_nothing_to_do_says_why() {
    let mut desk = Desk::new();
    desk.write("shop/backlog/config.yml", "project_name: Till\n");
    assert!(desk.import("shop").unwrap_err().to_string().contains("has an empty list"));
    put(&desk, "backlog/drafts", "draft-1", "Idea", "");
    assert!(desk.import("shop").unwrap_err().to_string().contains("since it is a draft"));
}

#[test]
fn a_checklist_with_front_matter_is_no_task_file() {
    let (plan, _) = imported("---\ntitle: Trip\nstatus: draft\n---\n- [ ] Pack\n");
    assert_eq!([&plan["feature_name"], &plan["tasks"][0]["name"]], ["Trip", "Pack"]);
}
