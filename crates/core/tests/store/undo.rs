use serde_json::{Value, json};
use workflow_base::Home;
use workflow_core::context::DocumentKind;
use workflow_core::history::Direction;
use workflow_core::plan::{GroupId, TaskChange, WorkflowEdit};
use workflow_core::project::ProjectFolder;
use workflow_core::settings::Setting;
use workflow_core::{Caller, Cause, Code, Outcome, Result, Store};

use crate::support::{Fixture, PLAN, agent, cause_of, from, id, ids, setting};

fn everything(store: &Store) -> Value {
    let detail = store.detail(&agent(), PLAN, None, None).unwrap();
    let panels = detail.tasks.iter().map(|task| {
        let mut panel = json!(store.task_panel("Plan", &task.id.to_string()).unwrap());
        panel["notes"].as_array_mut().unwrap().retain(|note| note["kind"] != "left");
        panel
    });
    let context = store.context(&agent(), PLAN).unwrap();
    json!([
        detail,
        panels.collect::<Value>(),
        context.file_summaries,
        context.db_schemas,
        context.code_standards,
        store.setting(&Setting::LEASE_MINUTES).unwrap()
    ])
}

fn at<T>(outcome: Result<Outcome<T>>) -> i64 {
    outcome.unwrap().position.unwrap()
}

#[test]
fn every_kind_of_change_is_told_undone_and_redone() {
    let Fixture { mut store, folder, .. } = Fixture::with_plan(json!([
        { "name": "A", "group": "G" }, { "name": "B", "dependencies": ["A"], "needs_review": true },
    ]));
    let project = tempfile::tempdir().unwrap();
    let project =
        ProjectFolder::named(project.path().to_str().unwrap(), &Home::new(folder.path())).unwrap();
    let project_name = project.root().file_name().unwrap().to_str().unwrap().to_owned();
    let mut link = from::<WorkflowEdit>(json!({}));
    link.project = Some(project);
    let (a, me, group) = (&agent(), &Caller::person(None), GroupId::parse("2").unwrap());
    type Step<'a> = &'a dyn Fn(&mut Store) -> i64;
    let steps: &[(&str, &str, Step)] = &[
        ("added", "C", &|s| {
            at(s.add_tasks(a, PLAN, &from(json!({ "tasks": [{ "name": "C", "dependencies": ["B"] }, { "name": "D", "dependencies": ["C"] }] }))))
        }),
        ("edited", "A", &|s| {
            at(s.edit_task(a, PLAN, "A", &setting(json!({ "priority": "high", "files": ["x"] }))))
        }),
        ("linked", "D", &|s| at(s.add_dependency("Plan", id(4), id(1)))),
        ("unlinked", "D", &|s| at(s.remove_dependency("Plan", id(4), id(1)))),
        ("claimed", "A", &|s| at(s.claim_task(a, PLAN, &from(json!({}))))),
        ("noted", "A", &|s| at(s.update_progress(a, PLAN, "A", &from(json!({ "note": "Half" }))))),
        ("asked", "A", &|s| {
            at(s.update_progress(
                a,
                PLAN,
                "A",
                &from(json!({ "note": "Which?", "status": "blocked" })),
            ))
        }),
        ("answered", "A", &|s| at(s.answer(me, PLAN, "A", "This"))),
        ("completed", "A", &|s| {
            at(s.complete_task(a, PLAN, "A", &from(json!({ "notes": "Done", "claim_next": true }))))
        }),
        ("submitted", "B", &|s| {
            at(s.complete_task(a, PLAN, "B", &from(json!({ "notes": "Look" }))))
        }),
        ("sent_back", "B", &|s| at(s.send_back(me, PLAN, "B", "More"))),
        ("submitted", "B", &|s| {
            at(s.complete_task(a, PLAN, "B", &from(json!({ "notes": "Again" }))))
        }),
        ("approved", "B", &|s| at(s.approve(me, PLAN, "B", ""))),
        ("edited_output", "B", &|s| {
            at(s.complete_task(a, PLAN, "B", &from(json!({ "summary": "Short" }))))
        }),
        ("removed_output", "B", &|s| at(s.delete_document("Plan", DocumentKind::Output, "task-2"))),
        ("created_group", "H", &|s| {
            at(s.group_tasks(a, PLAN, &from(json!({ "name": "H", "task_ids": ["C"] }))))
        }),
        ("edited_group", "I", &|s| at(s.edit_group("Plan", group, Some("I"), None, None))),
        ("reordered_groups", "I", &|s| at(s.move_group("Plan", group, GroupId::parse("1")))),
        ("dissolved_group", "I", &|s| at(s.dissolve_group("Plan", group))),
        ("reordered", "D", &|s| {
            at(s.move_cards("Plan", &from(json!({ "tasks": ids([4]), "below": id(3) }))))
        }),
        ("deleted", "C", &|s| at(s.delete_task(a, PLAN, "C"))),
        ("deleted", "B", &|s| at(s.delete_tasks("Plan", &ids([1, 2])))),
        ("saved_context", "f", &|s| {
            at(s.save_file_summary(a, PLAN, "f", &from(json!({ "description": "One" }))))
        }),
        ("saved_context", "f", &|s| {
            at(s.save_file_summary(a, PLAN, "f", &from(json!({ "description": "Two" }))))
        }),
        ("saved_context", "t", &|s| {
            at(s.save_schema(
                a,
                PLAN,
                "t",
                &from(json!({ "columns": [{ "name": "", "default": null }] })),
            ))
        }),
        ("saved_context", "s", &|s| {
            at(s.save_standard(a, PLAN, "s", &from(json!({ "content": "Rule" }))))
        }),
        ("removed_context", "t", &|s| {
            at(s.edit_workflow(a, PLAN, &from(json!({ "remove": ["t"] }))))
        }),
        ("linked_project", &project_name, &|s| at(s.edit_workflow(a, PLAN, &link))),
        ("edited_workflow", "Plan", &|s| {
            at(s.edit_workflow(a, PLAN, &from(json!({ "description": "Why" }))))
        }),
        ("changed_setting", "lease_minutes", &|s| {
            at(s.change_setting(&Setting::LEASE_MINUTES, "5"))
        }),
        ("changed_setting", "lease_minutes", &|s| {
            at(s.change_setting(&Setting::LEASE_MINUTES, "6"))
        }),
        ("archived_workflow", "Plan", &|s| at(s.archive_workflow(a, "Plan"))),
        ("restored_workflow", "Plan", &|s| {
            at(s.edit_workflow(a, PLAN, &from(json!({ "unarchive": true }))))
        }),
    ];
    for (deed, subject, step) in steps {
        let before = everything(&store);
        let position = step(&mut store);
        let (after, story) = (everything(&store), store.story(position).unwrap().unwrap());
        assert_eq!(json!([story.deed, story.subject.name]), json!([deed, subject]));
        assert_ne!(before, after, "{deed}");
        for _twice in 0..2 {
            store.undo(position).unwrap();
            assert_eq!(everything(&store), before, "undoing {deed}");
            store.redo(position).unwrap();
            assert_eq!(everything(&store), after, "redoing {deed}");
        }
    }
    // Names are found for what has since been deleted too.
    let activity = store.activity("Plan", None, 1000).unwrap();
    assert!(activity.iter().all(|entry| !entry.story.subject.name.is_empty()));
}

#[test]
fn an_undo_is_refused_only_by_a_change_that_builds_on_it() {
    let Fixture { mut store, folder: _folder, .. } = Fixture::with_plan(json!([{ "name": "A" }]));
    let edit =
        |store: &mut Store, fields| at(store.edit_task(&agent(), PLAN, "1", &setting(fields)));
    let overtaken = |subject: &str| Cause::Overtaken { subject: subject.into() };
    let renamed = edit(&mut store, json!({ "name": "B" }));
    let raised = edit(&mut store, json!({ "priority": "high" }));
    let renamed_again = edit(&mut store, json!({ "name": "C" }));
    assert_eq!(cause_of(store.undo(renamed)), overtaken("task-1"));
    store.undo(raised).unwrap();
    assert_eq!(cause_of(store.undo(raised)), Cause::AlreadyThatWay);
    assert_eq!(cause_of(store.redo(renamed)), Cause::AlreadyThatWay);
    store.undo(renamed_again).unwrap();
    store.undo(renamed).unwrap();

    let added = at(store.add_tasks(&agent(), PLAN, &from(json!({ "task": { "name": "D" } }))));
    let linked = at(store.add_dependency("Plan", id(1), id(2)));
    assert_eq!(cause_of(store.undo(added)), overtaken("task-1"));
    store.undo(linked).unwrap();
    at(store.add_dependency("Plan", id(2), id(1)));
    assert!(matches!(cause_of(store.redo(linked)), Cause::Cycle { .. }));

    let listed = store.activity("Plan", None, 3).unwrap();
    let told: Vec<_> = listed.iter().map(|entry| (entry.reverses, entry.offers)).collect();
    assert_eq!(
        told,
        [
            (None, Some(Direction::Undo)),
            (Some(Direction::Undo), None),
            (None, Some(Direction::Redo))
        ]
    );
    assert_eq!(store.activity("Plan", Some(listed[2].position), 1).unwrap()[0].position, added);
}

#[test]
fn an_undone_id_is_never_given_out_again() {
    let mut fixture = Fixture::with_plan(json!([{ "name": "A" }]));
    assert_eq!(fixture.add("B"), "task-2");
    fixture.store.undo(2).unwrap();
    // Nor is the same call taken for a retry of what is gone.
    assert_eq!(fixture.add("B"), "task-3");

    fixture.store.undo(1).unwrap();
    assert_eq!(json!(fixture.store.board("Plan").unwrap().workflow.status), "archived");
    assert_eq!(cause_of(fixture.store.undo(4)), Cause::Archived);
    fixture.store.redo(1).unwrap();
    assert_eq!(fixture.add("C"), "task-4");
}

#[test]
fn an_agent_whose_claim_is_undone_cannot_finish_over_the_next() {
    let Fixture { mut store, folder: _folder, .. } = Fixture::with_plan(json!([{ "name": "A" }]));
    let first = store.claim_task(&agent(), PLAN, &from(json!({}))).unwrap();
    store.undo(first.position.unwrap()).unwrap();
    store
        .change_tasks("Plan", &ids([1]), &TaskChange::Status(from(json!("in_progress"))), None)
        .unwrap();
    let late =
        store.complete_task(&agent(), PLAN, "A", &from(json!({ "agent": first.value.agent })));
    assert_eq!(late.unwrap_err().code(), Code::Conflict);
}

#[test]
fn a_field_that_has_come_back_to_its_value_does_not_let_an_old_undo_through() {
    let Fixture { mut store, folder, .. } = Fixture::with_plan(json!([{ "name": "A" }]));
    let (a, me) = (&agent(), &Caller::person(None));
    let ask = |store: &mut Store, note| {
        at(store.update_progress(a, PLAN, "A", &from(json!({ "note": note, "status": "blocked" }))))
    };
    store.claim_task(a, PLAN, &from(json!({}))).unwrap();
    let asked = ask(&mut store, "One?");
    let answered = at(store.answer(me, PLAN, "A", "Yes"));
    ask(&mut store, "Two?");
    assert!(matches!(cause_of(store.undo(asked)), Cause::Overtaken { .. }));
    store.answer(me, PLAN, "A", "No").unwrap();
    assert!(matches!(cause_of(store.undo(answered)), Cause::Overtaken { .. }));

    let taken =
        store.claim_task(a, PLAN, &from(json!({ "task_id": "A", "takeover": true }))).unwrap();
    store.complete_task(a, PLAN, "A", &from(json!({ "agent": taken.value.agent }))).unwrap();
    assert!(matches!(cause_of(store.undo(taken.position.unwrap())), Cause::Overtaken { .. }));

    store.save_standard(a, PLAN, "s", &from(json!({ "content": "Rule" }))).unwrap();
    let removed = at(store.delete_document("Plan", DocumentKind::Standard, "s"));
    let project = tempfile::tempdir().unwrap();
    let mut link: WorkflowEdit = from(json!({}));
    link.project =
        ProjectFolder::named(project.path().to_str().unwrap(), &Home::new(folder.path())).ok();
    store.edit_workflow(me, PLAN, &link).unwrap();
    assert!(matches!(cause_of(store.undo(removed)), Cause::Overtaken { .. }));
}

#[test]
fn an_edit_deep_in_a_long_text_is_told_from_where_it_differs() {
    let Fixture { mut store, folder: _folder, .. } = Fixture::with_plan(json!([{ "name": "A" }]));
    let (english, chinese) = ("Charge the card first. ".repeat(30), "先扣卡再扣礼品卡".repeat(10));
    for (before, after, told) in [
        ("Retry once".to_owned(), "Retry twice".to_owned(), ["Retry once", "Retry twice"]),
        (english.clone() + "Once", english + "Twice", ["…card first. Once", "…card first. Twice"]),
        (
            chinese.clone() + "一",
            chinese + "二",
            ["…先扣卡再扣礼品卡先扣卡再扣礼品卡一", "…先扣卡再扣礼品卡先扣卡再扣礼品卡二"],
        ),
    ] {
        let [_, edited] = [before, after].map(|text| {
            at(store.edit_task(&agent(), PLAN, "1", &setting(json!({ "description": text }))))
        });
        let edit = store.story(edited).unwrap().unwrap().edits.remove(0);
        assert_eq!([edit.before, edit.after], told);
    }
}
