//! The order of a plan's tasks, and what adding, editing and deleting does to it.

use workflow_core::model::{GroupId, GroupStatus, Priority, TaskFilter};
use workflow_core::views::Offer;

use crate::support::*;

fn listed(sidecar: &Client, filter: Option<TaskFilter>, group: Option<&str>) -> Vec<String> {
    each!(sidecar.read(|store, by, plan| views::detail(store, by, plan, filter, group)).tasks, name)
}

#[test]
fn the_next_task_goes_by_inherited_priority_then_order_then_age() {
    let (_scratch, mut sidecar) = with_plan(json!([
        "Oldest", "Newer", { "name": "Ordered", "order": 5 }, { "name": "Lifted", "priority": "low" },
        { "name": "Urgent", "priority": "critical", "dependencies": ["Lifted"] },
    ]));
    let highest =
        |is_inherited| Notice::HighestPriority { priority: Priority::Critical, is_inherited };
    for (name, expected) in [
        ("Lifted", highest(true)),
        ("Urgent", highest(false)),
        ("Ordered", Notice::LowestOrder(Priority::Medium)),
        ("Oldest", Notice::Oldest(Priority::Medium)),
        ("Newer", Notice::OnlyReady),
    ] {
        let Offer::Next { task, reason } = sidecar.current().offer else { panic!("no {name}") };
        assert_eq!((task.task.name.as_str(), reason), (name, expected));
        sidecar.complete(name, json!({}));
    }
    let more = sidecar.try_add(json!("More"));
    refused!(more, NotFound::ActiveWorkflow { choices, .. } if choices.to_string().contains("'Plan' (5/5"));
    let end = sidecar.current();
    assert_eq!(end.progress.to_string(), "5/5");
    assert!(matches!(end.offer, Offer::Nothing { why } if why == [Notice::AllFinished]));
}

#[test]
fn a_subtask_inherits_and_its_parent_comes_last() {
    let api =
        json!({ "name": "API", "group": "Backend", "dependencies": [1], "subtasks": ["Read"] });
    let (_scratch, mut sidecar) = with_plan(json!(["Schema", api]));
    let added = sidecar.add(json!({ "name": "Write", "parent": "API", "dependencies": ["API"], "priority": "critical" }));
    assert_eq!(added.warnings, [Warning::DependencyDropped { task: id(4), depends_on: id(2) }]);
    let backend = GroupId::parse("1");
    assert_eq!(each!(sidecar.tasks(), group), [None, backend, backend, backend]);

    for task in ids([1, 4, 3]) {
        assert_eq!(sidecar.next_id(), task);
        sidecar.complete(task, notes("Done."));
    }
    let last = sidecar.next().unwrap();
    assert_eq!((last.task.id, each!(last.dependency_outputs, id)), (id(2), ids([3, 4, 1])));
}

#[test]
fn a_dependency_on_a_group_stands_for_the_tasks_now_in_it() {
    let (_scratch, mut sidecar) = with_plan(json!([
        { "name": "Ship", "dependencies": ["Build"] },
        { "name": "A", "group": "Build" }, { "name": "B", "group": "build" },
    ]));
    sidecar.add(json!({ "name": "Later", "group": "group-1" }));
    assert_eq!(sidecar.tasks()[0].dependencies, ids([2, 3]));
    assert_eq!(listed(&sidecar, None, Some("Build")), ["A", "B", "Later"]);

    let other = sidecar.call(json!({ "name": "Other", "task_ids": [2, 3] }), ops::group_tasks);
    let other = other.unwrap().value;
    sidecar.edit_workflow(json!({ "remove": ["Build"] })).unwrap();
    assert_eq!(each!(sidecar.tasks(), group), [None, Some(other), Some(other), None]);
    let again = sidecar.call(json!({ "name": "Build" }), ops::group_tasks).unwrap();
    assert_eq!([other, again.value].map(|it| it.to_string()), ["group-2", "group-3"]);
    assert_eq!(
        each!(sidecar.read(crate::long_views::task_groups), status),
        [GroupStatus::Pending; 2]
    );
    assert_eq!(
        [2, 3].map(|it| sidecar.complete(it, json!({})).value.unblocked),
        [ids([]), ids([1])]
    );
}

#[test]
fn a_task_that_joins_an_awaited_group_is_said_not_to_be_awaited() {
    let member = |name: &str| json!({ "name": name, "group": "Logic" });
    let docs = json!({ "name": "Docs", "dependencies": ["Logic"] });
    let (_scratch, mut sidecar) =
        with_plan(json!([member("A"), member("B"), docs, after("Part", &[1])]));
    let mut add = |task| {
        let added = sidecar.add(task);
        sidecar.delete(added.task_ids[0]).unwrap();
        added.warnings
    };
    let grew = Warning::GroupGrew { group: "Logic".into(), waiting: ids([3]), joined: ids([5]) };
    assert_eq!(add(member("C")), [grew]);
    assert_eq!(add(json!({ "name": "D", "parent": "A" })), []);
    assert_eq!(add(json!({ "name": "E", "group": "Logic", "dependencies": ["Docs"] })), []);
}

#[test]
fn adding_an_open_task_again_in_other_words_says_so() {
    let done = json!({ "name": "Done", "status": "completed" });
    let (_scratch, mut sidecar) = with_plan(json!(["A", done, { "name": "Test", "parent": "A" }]));
    let same = Warning::SameTaskName { pairs: vec![("task-1 'A'".into(), id(4))] };
    assert_eq!(sidecar.add(json!({ "name": "A", "key": "a" })).warnings, [same]);
    assert_eq!(
        sidecar.add(json!(["Done", "Test", { "name": "A", "group": "Later" }])).warnings,
        []
    );
}

#[test]
fn a_word_from_the_middle_of_a_name_suggests_that_task_first() {
    let (_scratch, mut sidecar) = with_plan(json!(["Admin page", "Write coupons migration"]));
    let added = sidecar.try_add(json!({ "name": "Usage limit", "dependencies": ["migration"] }));
    refused!(added, NotFound::Task { nearest, .. } if nearest[0].starts_with("task-2"));
}

#[test]
fn deleting_a_task_keeps_the_order_and_retires_its_id() {
    let tasks = json!(["A", after("C", &[4]), { "name": "Part", "parent": "B" }, after("B", &[1])]);
    let (_scratch, mut sidecar) = with_plan(tasks);
    assert_eq!(sidecar.delete("B").unwrap().rewired, ids([2]));
    assert_eq!(each!(sidecar.tasks(), dependencies), [ids([]), ids([1, 3]), ids([1])]);
    assert_eq!(sidecar.add(json!("D")).task_ids, ids([5]));
}

#[test]
fn a_completion_is_accepted_out_of_order_and_can_be_added_to() {
    let (scratch, mut sidecar) = with_plan(json!(["A", after("B", &[1])]));
    let real = scratch.write("shop/src/real.ts", "");
    let first =
        sidecar.complete(2, json!({ "notes": "One.", "created_files": [real, "src/absent.ts"] }));
    let absent = Warning::CreatedFilesAbsent { paths: vec!["src/absent.ts".into()] };
    assert_eq!(first.warnings, [Warning::OutOfOrder { task: id(2), unfinished: ids([1]) }, absent]);

    sidecar.complete(2, json!({ "notes": "Important: two.", "summary": "Both", "decisions": ["Mine"], "modified_files": ["a.ts"] }));
    let expected = json!({
        "task_id": "task-2", "summary": "Both", "key_decisions": ["Mine"], "notes": "One.\n\nImportant: two.",
        "created_files": ["src/real.ts", "src/absent.ts"], "modified_files": ["a.ts"],
    });
    let mut record = json!(sidecar.record(2));
    let [trust, evidence] = ["trust", "evidence"]
        .map(|name| record.as_object_mut().unwrap().shift_remove(name).unwrap());
    assert_eq!(
        (record, trust, &evidence["warnings"]),
        (expected, json!("reported"), &json!(first.warnings))
    );
}

#[test]
fn a_cancelled_task_frees_those_that_wait_and_leaves_the_count() {
    let (_scratch, mut sidecar) = with_plan(json!(["A", after("B", &[1])]));
    assert_eq!(sidecar.edit(1, json!({ "task": { "status": "cancelled" } })).unblocked, ids([2]));
    assert_eq!(sidecar.complete(2, json!({})).progress.to_string(), "1/1");
}

#[test]
fn the_subtasks_of_a_blocked_parent_wait_with_it() {
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "Parent", "status": "blocked", "subtasks": ["Part"] }]));
    assert!(sidecar.next().is_none());
    let cancelled = sidecar.edit(1, json!({ "task": { "status": "cancelled" } }));
    warned!(cancelled, SubtasksWentAlong { subtasks, .. } if *subtasks == ids([2]));
    assert_eq!(each!(sidecar.tasks(), status), [Status::Cancelled; 2]);
    let late = sidecar.naming("Plan").add(json!({ "name": "Late", "parent": 1 }));
    warned!(late, ParentFinished { parent, status: Status::Cancelled, .. } if *parent == id(1));
}

#[test]
fn a_status_or_a_parent_changes_no_id_and_no_other_field() {
    let whole = json!({
        "name": "Whole", "key": "w", "type": "api", "priority": "low", "order": 3, "estimated_minutes": 5,
        "description": "D", "files": ["a.rs"], "acceptance": ["Fast"], "group": "G", "parent": 1, "dependencies": [3],
    });
    let (_scratch, mut sidecar) =
        with_plan(json!(["Top", whole, { "name": "Sibling", "parent": 1 }]));
    let mut expected = sidecar.tasks();
    for (task, status) in
        [("2", Status::Blocked), ("2", Status::Cancelled), ("#2", Status::Pending)]
    {
        sidecar.update(task, json!({ "status": status, "note": status }));
        expected[1].status = status;
        assert_eq!(json!(sidecar.tasks()), json!(expected));
    }
    sidecar.edit(sidecar.next_id(), json!({ "clear": ["parent"] }));
    expected[2].parent = None;
    assert_eq!(json!(sidecar.tasks()), json!(expected));
    for task in expected {
        assert_eq!(sidecar.briefing(task.id).task.id, task.id);
    }
}

#[test]
fn a_task_that_an_agent_deleted_is_brought_back_whole() {
    let tasks = json!([{ "name": "Table", "group": "Back" }, "API", after("Page", &[2])]);
    let (scratch, mut sidecar) = with_plan(tasks);
    sidecar.update(2, json!({ "note": "Half" }));
    let before = json!(sidecar.tasks());
    sidecar.delete(2).unwrap();
    scratch.person().undo();
    assert_eq!(json!(sidecar.tasks()), before);
    assert_eq!(sidecar.record(2).thread.checkpoints, ["Half"]);
}
