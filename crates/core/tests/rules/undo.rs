use workflow_core::context::DocumentKind;
use workflow_core::model::{Direction, GroupId, Refusal, Setting};
use workflow_core::ops::WorkflowEdit;

use crate::support::*;

fn everything(store: &Client) -> Value {
    let detail = store.detail();
    let panels = detail.tasks.iter().map(|task| {
        let mut panel = json!(views::task_panel(store, "Plan", &task.id.to_string()).unwrap());
        panel["notes"].as_array_mut().unwrap().retain(|note| note["kind"] != "left");
        panel
    });
    let context = store.context();
    json!([
        detail,
        panels.collect::<Value>(),
        context.file_summaries,
        context.db_schemas,
        context.code_standards,
        views::setting(store, &Setting::LEASE_MINUTES).unwrap()
    ])
}

fn at<T>(outcome: Result<impl Into<Done<T>>>) -> i64 {
    outcome.unwrap().into().position.unwrap()
}

#[test]
fn every_kind_of_change_is_told_undone_and_redone() {
    let Fixture { client: mut store, folder, .. } = Fixture::with_plan(json!([
        { "name": "A", "group": "G" }, { "name": "B", "dependencies": ["A"], "needs_review": true },
    ]));
    let link = WorkflowEdit { project: Some(project_in(folder.path())), ..Default::default() };
    let (a, me, group) = (&agent(), &Caller::person(None), GroupId::parse("2").unwrap());
    type Step<'a> = &'a dyn Fn(&mut Client) -> i64;
    let steps: &[(&str, &str, Step)] = &[
        ("added", "C", &|s| {
            at(s.try_add(json!([{ "name": "C", "dependencies": ["B"] }, { "name": "D", "dependencies": ["C"] }])))
        }),
        ("edited", "A", &|s| {
            at(s.try_edit("A", json!({ "task": { "priority": "high", "files": ["x"] } })))
        }),
        ("linked", "D", &|s| at(ops::add_dependency(s, "Plan", id(4), id(1)))),
        ("unlinked", "D", &|s| at(ops::remove_dependency(s, "Plan", id(4), id(1)))),
        ("claimed", "A", &|s| at(s.try_claim(json!({})))),
        ("noted", "A", &|s| at(s.try_update("A", json!({ "note": "Half" })))),
        (
            "asked",
            "A",
            &|s| at(s.try_update("A", json!({ "note": "Which?", "status": "blocked" }))),
        ),
        ("answered", "A", &|s| at(ops::answer_question(s, me, PLAN, "A", "This"))),
        ("completed", "A", &|s| {
            at(s.try_complete("A", json!({ "notes": "Done", "claim_next": true })))
        }),
        ("submitted", "B", &|s| at(s.try_complete("B", json!({ "notes": "Look" })))),
        ("sent_back", "B", &|s| at(crate::support::send_back(s, me, PLAN, "B", "More"))),
        ("submitted", "B", &|s| at(s.try_complete("B", json!({ "notes": "Again" })))),
        ("approved", "B", &|s| at(ops::approve_task(s, me, PLAN, "B", ""))),
        ("edited_output", "B", &|s| at(s.try_complete("B", json!({ "summary": "Short" })))),
        ("removed_output", "B", &|s| {
            at(ops::delete_document(s, "Plan", DocumentKind::Output, "task-2"))
        }),
        ("created_group", "H", &|s| at(s.group(json!({ "name": "H", "task_ids": ["C"] })))),
        ("edited_group", "I", &|s| at(ops::edit_group(s, "Plan", group, Some("I"), None, None))),
        ("reordered_groups", "I", &|s| at(ops::move_group(s, "Plan", group, GroupId::parse("1")))),
        ("dissolved_group", "I", &|s| at(ops::dissolve_group(s, "Plan", group))),
        ("reordered", "D", &|s| {
            at(ops::move_cards(s, "Plan", &from(json!({ "tasks": ids([4]), "below": id(3) }))))
        }),
        ("deleted", "C", &|s| at(ops::delete_task(s, a, PLAN, "C"))),
        ("deleted", "B", &|s| at(ops::delete_tasks(s, "Plan", &ids([1, 2])))),
        ("saved_context", "f", &|s| at(s.try_summarise("f", json!({ "description": "One" })))),
        ("saved_context", "f", &|s| at(s.try_summarise("f", json!({ "description": "Two" })))),
        ("saved_context", "t", &|s| {
            at(s.try_save_schema("t", json!({ "columns": [{ "name": "", "default": null }] })))
        }),
        ("saved_context", "s", &|s| at(s.try_save_standard("s", json!({ "content": "Rule" })))),
        ("removed_context", "t", &|s| at(s.edit_workflow(json!({ "remove": ["t"] })))),
        ("linked_project", "shop", &|s| at(ops::edit_workflow(s, a, PLAN, &link))),
        ("edited_workflow", "Plan", &|s| at(s.edit_workflow(json!({ "description": "Why" })))),
        ("changed_setting", "lease_minutes", &|s| {
            at(ops::change_setting(s, &Setting::LEASE_MINUTES, "5"))
        }),
        ("changed_setting", "lease_minutes", &|s| {
            at(ops::change_setting(s, &Setting::LEASE_MINUTES, "6"))
        }),
        ("archived_workflow", "Plan", &|s| at(ops::archive_workflow(s, a, "Plan"))),
        ("restored_workflow", "Plan", &|s| at(s.edit_workflow(json!({ "unarchive": true })))),
    ];
    for (kind, subject, step) in steps {
        let before = everything(&store);
        let position = step(&mut store);
        let (after, summary) =
            (everything(&store), views::entry_summary(&store, position).unwrap().unwrap());
        assert_eq!(json!([summary.kind, summary.subject.name]), json!([kind, subject]));
        assert_ne!(before, after, "{kind}");
        for _twice in 0..2 {
            ops::undo(&mut store, position).unwrap();
            assert_eq!(everything(&store), before, "undoing {kind}");
            ops::redo(&mut store, position).unwrap();
            assert_eq!(everything(&store), after, "redoing {kind}");
        }
    }
    // Names are found for what has since been deleted too.
    let activity = views::activity(&store, "Plan", None, 1000).unwrap();
    assert!(activity.iter().all(|entry| !entry.summary.subject.name.is_empty()));
}

#[test]
fn an_undo_is_refused_only_by_a_change_that_builds_on_it() {
    let mut plan = Fixture::with_plan(json!(["A"]));
    let edit = |store: &mut Client, fields| at(store.try_edit("1", json!({ "task": fields })));
    let overtaken = |subject: &str| Refusal::Overtaken { subject: subject.into() }.into();
    let renamed = edit(&mut plan, json!({ "name": "B" }));
    let raised = edit(&mut plan, json!({ "priority": "high" }));
    let renamed_again = edit(&mut plan, json!({ "name": "C" }));
    assert_eq!(cause_of(ops::undo(&mut plan, renamed)), overtaken("task-1"));
    ops::undo(&mut plan, raised).unwrap();
    assert_eq!(cause_of(ops::undo(&mut plan, raised)), Refusal::AlreadyThatWay.into());
    assert_eq!(cause_of(ops::redo(&mut plan, renamed)), Refusal::AlreadyThatWay.into());
    ops::undo(&mut plan, renamed_again).unwrap();
    ops::undo(&mut plan, renamed).unwrap();

    let added = at(plan.try_add(json!("D")));
    let linked = at(ops::add_dependency(&mut plan, "Plan", id(1), id(2)));
    assert_eq!(cause_of(ops::undo(&mut plan, added)), overtaken("task-1"));
    ops::undo(&mut plan, linked).unwrap();
    at(ops::add_dependency(&mut plan, "Plan", id(2), id(1)));
    refused!(ops::redo(&mut plan, linked), Refusal::Cycle { .. });

    let listed = views::activity(&plan, "Plan", None, 3).unwrap();
    let told: Vec<_> = listed.iter().map(|entry| (entry.reverses, entry.offers)).collect();
    assert_eq!(
        told,
        [
            (None, Some(Direction::Undo)),
            (Some(Direction::Undo), None),
            (None, Some(Direction::Redo))
        ]
    );
    assert_eq!(
        views::activity(&plan, "Plan", Some(listed[2].position), 1).unwrap()[0].position,
        added
    );
}

#[test]
fn an_undone_id_is_never_given_out_again() {
    let mut fixture = Fixture::with_plan(json!(["A"]));
    assert_eq!(fixture.add_named("B"), "task-2");
    ops::undo(&mut fixture, 2).unwrap();
    // Nor is the same call taken for a retry of what is gone.
    assert_eq!(fixture.add_named("B"), "task-3");

    ops::undo(&mut fixture, 1).unwrap();
    assert_eq!(json!(views::board(&fixture, "Plan").unwrap().workflow.status), "archived");
    let archived = Refusal::Archived { workflow: label(&fixture, "Plan") };
    assert_eq!(cause_of(ops::undo(&mut fixture, 4)), archived.into());
    ops::redo(&mut fixture, 1).unwrap();
    assert_eq!(fixture.add_named("C"), "task-4");
}

#[test]
fn an_agent_whose_claim_is_undone_cannot_finish_over_the_next() {
    let mut plan = Fixture::with_plan(json!(["A"]));
    let first = plan.claim();
    ops::undo(&mut plan, first.position.unwrap()).unwrap();
    plan.change_by_hand(&ids([1]), json!({ "status": "in_progress" })).unwrap();
    let late = plan.try_complete("A", json!({ "agent": first.value.agent }));
    assert_eq!(late.unwrap_err().code(), Code::Conflict);
}

#[test]
fn a_field_that_has_come_back_to_its_value_does_not_let_an_old_undo_through() {
    let Fixture { client: mut store, folder, .. } = Fixture::with_plan(json!(["A"]));
    let me = &Caller::person(None);
    let ask = |store: &mut Client, note| {
        at(store.try_update("A", json!({ "note": note, "status": "blocked" })))
    };
    store.claim();
    let asked = ask(&mut store, "One?");
    let answered = at(ops::answer_question(&mut store, me, PLAN, "A", "Yes"));
    ask(&mut store, "Two?");
    refused!(ops::undo(&mut store, asked), Refusal::Overtaken { .. });
    ops::answer_question(&mut store, me, PLAN, "A", "No").unwrap();
    refused!(ops::undo(&mut store, answered), Refusal::Overtaken { .. });

    let taken = store.claim_with(json!({ "task_id": "A", "takeover": true }));
    store.complete("A", json!({ "agent": taken.value.agent }));
    refused!(ops::undo(&mut store, taken.position.unwrap()), Refusal::Overtaken { .. });

    store.save_standard("s", json!({ "content": "Rule" }));
    let removed = at(ops::delete_document(&mut store, "Plan", DocumentKind::Standard, "s"));
    let link = WorkflowEdit { project: Some(project_in(folder.path())), ..Default::default() };
    ops::edit_workflow(&mut store, me, PLAN, &link).unwrap();
    refused!(ops::undo(&mut store, removed), Refusal::Overtaken { .. });
}

#[test]
fn an_edit_deep_in_a_long_text_is_told_from_where_it_differs() {
    let mut plan = Fixture::with_plan(json!(["A"]));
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
        let [_, edited] = [before, after]
            .map(|text| at(plan.try_edit("1", json!({ "task": { "description": text } }))));
        let edit = views::entry_summary(&plan, edited).unwrap().unwrap().edits.remove(0);
        assert_eq!([edit.before, edit.after], told);
    }
}
