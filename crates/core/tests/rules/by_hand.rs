//! What the person does in the window.

use workflow_core::model::{Cause, Counted, GroupId, Invalid, Refusal, TaskId, TooLarge, Wanted};
use workflow_core::ops::{Described, TaskChange, WorkflowEdit};
use workflow_core::views::Column;

use crate::support::*;

fn column(store: &Store, column: Column) -> Vec<TaskId> {
    let cards = views::board(store, "Plan").unwrap().cards;
    cards.iter().filter(|card| card.column == column).map(|card| card.id).collect()
}

fn change(field: &str, value: Value) -> TaskChange {
    from(json!({ field: value }))
}

fn group(number: u32) -> GroupId {
    GroupId::parse(&number.to_string()).unwrap()
}

fn changed_meanwhile(subject: &str) -> Cause {
    Refusal::ChangedMeanwhile { subject: subject.into() }.into()
}

/// A task of each kind: 1 ready, 2 waiting, 3 held, 4 asking, 5 in review, 6 done.
fn with_every_column() -> Fixture {
    let mut fixture = Fixture::with_plan(json!([
        "Ready", { "name": "Waiting", "dependencies": ["Ready"] }, "Held",
        "Asking", { "name": "Review", "status": "review" }, { "name": "Done", "status": "completed" },
    ]));
    let question = from(json!({ "status": "blocked", "note": "Which?" }));
    fixture.claim_with(json!({ "task_id": "Held" }));
    ops::update_progress(&mut fixture, &agent(), PLAN, "Asking", &question).unwrap();
    fixture
}

#[test]
fn a_drop_lands_where_it_was_aimed_or_is_refused_as_foretold() {
    let columns = ["waiting", "ready", "in_progress", "you", "done"];
    let expected = [
        ["nothing_to_wait_for", "", "", "", ""],
        ["", "waits", "waits", "", ""],
        ["nothing_to_wait_for", "", "", "", ""],
        ["nothing_to_wait_for", "", "needs_answer", "", ""],
        ["nothing_to_wait_for", "", "needs_comment", "", ""],
        ["nothing_to_wait_for", "", "", "finished", ""],
    ];
    let mut plan = with_every_column();
    for (task, row) in (1..).zip(expected) {
        for (to, refusal) in columns.into_iter().zip(row) {
            let card_move = from(json!({ "tasks": [id(task)], "column": to }));
            let foretold = ops::check_card_move(&plan, "Plan", &card_move).err();
            let kind =
                foretold.as_ref().map_or(json!(""), |error| json!(error.cause())["kind"].take());
            assert_eq!(kind, refusal, "task-{task} to {to}");
            match ops::move_cards(&mut plan, "Plan", &card_move) {
                Err(error) => assert_eq!(Some(error), foretold),
                Ok(outcome) => {
                    assert!(
                        column(&plan, from(json!(to))).contains(&id(task)),
                        "task-{task} to {to}"
                    );
                    outcome.position.map(|position| ops::undo(&mut plan, position).unwrap());
                }
            }
        }
    }
}

#[test]
fn cards_move_together_or_not_at_all() {
    let mut plan = with_every_column();
    let to = |column: &str| from(json!({ "tasks": ids([1, 2]), "column": column }));
    let waits = Refusal::Waits { task: id(2), blockers: ids([1]) }.into();
    assert_eq!(cause_of(ops::move_cards(&mut plan, "Plan", &to("in_progress"))), waits);
    assert_eq!(column(&plan, Column::Ready), ids([1]));
    // Finished together, neither is out of order.
    assert_eq!(ops::move_cards(&mut plan, "Plan", &to("done")).unwrap().warnings, []);
    assert_eq!(column(&plan, Column::Done), ids([1, 2, 6]));
}

#[test]
fn the_person_takes_a_task_over_and_its_agent_is_told() {
    let mut plan = with_every_column();
    let handle = views::task_panel(&plan, "Plan", "Held").unwrap().claim.unwrap().handle;
    let set = |store: &mut Client, status| {
        store.change_by_hand(&ids([3]), json!({ "status": status })).unwrap()
    };
    set(&mut plan, Status::Blocked);
    set(&mut plan, Status::InProgress);
    assert_eq!(views::task_panel(&plan, "Plan", "Held").unwrap().claim.unwrap().handle, handle);

    assert_eq!(
        set(&mut plan, Status::InProgress).warnings,
        [Warning::AgentAtWork { task: id(3), holder: named(&handle) }]
    );
    assert_eq!(views::task_panel(&plan, "Plan", "Held").unwrap().claim.unwrap().client, None);
    let late = plan.try_complete("Held", json!({ "agent": handle }));
    let lost = Refusal::LostTo { task: id(3), holder: AgentName::User, is_finished: false };
    assert_eq!(cause_of(late), lost.into());
}

#[test]
fn a_card_goes_to_any_place_among_its_equals() {
    let tasks = json!([{ "name": "1" }, { "name": "2", "order": 7 }, { "name": "3", "order": 7 }, { "name": "4" }, { "name": "5", "order": -1 }]);
    let mut plan = Fixture::with_plan(tasks);
    let start = column(&plan, Column::Ready);
    for (task, to) in start.iter().flat_map(|task| (0..5).map(move |to| (task, to))) {
        let mut order = start.clone();
        order.retain(|other| other != task);
        let (above, below) = (order.get(usize::wrapping_sub(to, 1)), order.get(to));
        let card_move = from(json!({ "tasks": [task], "above": above, "below": below }));
        let outcome = ops::move_cards(&mut plan, "Plan", &card_move).unwrap();
        order.insert(to, *task);
        assert_eq!(column(&plan, Column::Ready), order);
        assert_eq!(views::board(&plan, "Plan").unwrap().next, Some(order[0]));
        outcome.position.map(|position| ops::undo(&mut plan, position).unwrap());
    }

    plan.change_by_hand(&ids([1]), json!({ "priority": "high" })).unwrap();
    let on_top = from(json!({ "tasks": ids([4]), "below": id(1) }));
    assert_eq!(cause_of(ops::move_cards(&mut plan, "Plan", &on_top)), Refusal::Outranked.into());
}

#[test]
fn every_field_is_set_and_emptied_even_on_a_finished_task() {
    let tasks = json!([{ "name": "A", "status": "completed" }, { "name": "B", "group": "G" }]);
    let mut plan = Fixture::with_plan(tasks);
    let first = |store: &Client| json!(store.detail().tasks[0]);
    let bare = first(&plan);
    for (field, typed, shown_as, shown, blank) in [
        ("description", json!("Why"), "description", json!("Why"), json!("")),
        ("type", json!(" docs "), "type", json!("docs"), json!(" ")),
        ("key", json!("a"), "key", json!("a"), json!("")),
        ("estimate_text", json!("1 小时 30 分钟"), "estimated_minutes", json!(90), json!("")),
        ("order_text", json!("-2"), "order", json!(-2), json!("")),
        ("files", json!(["a\\b", ""]), "files", json!(["a/b"]), json!([])),
        ("acceptance", json!(["Works"]), "acceptance", json!(["Works"]), json!([])),
        ("needs_review", json!(true), "needs_review", json!(true), json!(false)),
        ("parent", json!("task-2"), "parent", json!("task-2"), json!("")),
        ("group", json!("group-1"), "group", json!("group-1"), json!("")),
    ] {
        let outcome = plan.change_by_hand(&ids([1]), json!({ field: typed })).unwrap();
        assert_eq!((&first(&plan)[shown_as], outcome.warnings), (&shown, vec![]));
        plan.change_by_hand(&ids([1]), json!({ field: blank })).unwrap();
    }
    assert_eq!(first(&plan), bare);

    for (field, typed, cause) in [
        ("name", " ", Cause::from(Invalid::Empty { wanted: Wanted::Name })),
        (
            "name",
            &"x".repeat(501),
            TooLarge::OverLimit { counted: Counted::NameCharacters, count: 501, limit: 500 }.into(),
        ),
        ("estimate_text", "soon", Invalid::NotAnEstimate { written: "soon".into() }.into()),
        ("order_text", "1.5", Invalid::NotAWholeNumber { written: "1.5".into() }.into()),
        ("key", "task-9", Invalid::ReservedName { name: "task-9".into() }.into()),
        (
            "parent",
            "task-1",
            Refusal::Cycle { tasks: ids([1]), path: vec!["task-1".into()] }.into(),
        ),
    ] {
        assert_eq!(cause_of(plan.change_by_hand(&ids([1]), json!({ field: typed }))), cause);
    }
}

#[test]
fn a_status_is_set_along_with_other_fields_and_a_finished_task_is_reopened_first() {
    let mut fixture = Fixture::with_plan(json!(["A"]));
    let mut change = |given| fixture.change_by_hand(&ids([1]), given);
    change(json!({ "status": "completed", "name": "B" })).unwrap();
    refused!(change(json!({ "status": "blocked", "name": "C" })), Refusal::NeedsReopening { .. });
    let task = fixture.detail().tasks.remove(0);
    assert_eq!((task.name.as_str(), task.status), ("B", Status::Completed));
}

#[test]
fn an_edit_never_overwrites_what_its_editor_has_not_seen() {
    let mut plan = Fixture::with_plan(json!(["A"]));
    plan.edit("A", json!({ "task": { "description": "Theirs" } }));
    let mut save = |field, base| {
        ops::change_tasks(
            &mut plan,
            "Plan",
            &ids([1]),
            &change(field, json!("Mine")),
            Some(&change(field, json!(base))),
        )
    };
    assert_eq!(cause_of(save("description", "")), changed_meanwhile("task-1"));
    save("name", "A").unwrap();
    save("description", "Theirs").unwrap();
}

#[test]
fn a_link_is_refused_with_its_cycle_and_the_graph_knows_who_waits() {
    let mut plan = Fixture::with_plan(json!([
        "1", { "name": "2", "dependencies": ["1"] }, { "name": "3", "parent": "2" },
        { "name": "4", "dependencies": ["2"] }, "5",
    ]));
    let Cause::Refusal(Refusal::Cycle { tasks, .. }) =
        cause_of(ops::add_dependency(&mut plan, "Plan", id(1), id(4)))
    else {
        panic!()
    };
    assert_eq!(tasks, ids([1, 4, 2]));
    assert_eq!(
        cause_of(ops::add_dependency(&mut plan, "Plan", id(3), id(2))),
        Invalid::Related { task: id(3), depends_on: id(2) }.into()
    );
    assert_eq!(ops::add_dependency(&mut plan, "Plan", id(2), id(1)).unwrap().position, None);

    ops::add_dependency(&mut plan, "Plan", id(5), id(1)).unwrap();
    let around = |task, depth| views::neighbourhood(&plan, "Plan", id(task), depth).unwrap();
    assert_eq!(around(3, None), ids([1, 2, 3, 4]));
    assert_eq!(around(1, Some(1)), ids([1, 2, 3, 5]));
    assert_eq!(around(5, None), ids([1, 5]));
    let diagram = views::diagram(&plan, "Plan").unwrap();
    assert_eq!(diagram.critical_path, ids([1, 3, 2, 4]));
    let plain: Vec<_> =
        diagram.links.iter().filter(|link| !link.is_critical).map(|link| link.to).collect();
    assert_eq!((diagram.links.len(), plain), (5, ids([2, 5])));

    ops::remove_dependency(&mut plan, "Plan", id(5), id(1)).unwrap();
    assert_eq!(column(&plan, Column::Ready), ids([1, 5]));
}

#[test]
fn groups_keep_the_persons_order_for_agents_too() {
    let tasks = json!([{ "name": "1", "group": "A" }, { "name": "2", "group": "B" }, { "name": "3", "group": "C" }]);
    let mut plan = Fixture::with_plan(tasks);
    let names = |store: &Store| -> String {
        crate::long_views::task_groups(store, &agent(), PLAN)
            .unwrap()
            .into_iter()
            .map(|g| g.name)
            .collect()
    };
    ops::move_group(&mut plan, "Plan", group(3), Some(group(1))).unwrap();
    ops::move_group(&mut plan, "Plan", group(1), None).unwrap();
    ops::create_group(&mut plan, "Plan", "D", "").unwrap();
    ops::edit_group(&mut plan, "Plan", group(2), Some("b"), None, None).unwrap();
    assert_eq!(names(&plan), "CbAD");

    assert_eq!(
        cause_of(ops::create_group(&mut plan, "Plan", "a", "")),
        Refusal::NameTaken { name: "A".into() }.into()
    );
    assert_eq!(
        cause_of(ops::edit_group(&mut plan, "Plan", group(1), Some("group-7"), None, None)),
        Invalid::ReservedName { name: "group-7".into() }.into()
    );
    let dissolved = ops::dissolve_group(&mut plan, "Plan", group(2)).unwrap();
    assert_eq!((names(&plan).as_str(), column(&plan, Column::Ready).len()), ("CAD", 3));
    ops::undo(&mut plan, dissolved.position.unwrap()).unwrap();
    assert_eq!(names(&plan), "CbAD");
}

#[test]
fn a_copy_has_the_plan_and_none_of_the_work() {
    let mut plan = Fixture::with_plan(json!([
        { "name": "A", "group": "G", "priority": "high" }, { "name": "B", "dependencies": ["A"] },
        { "name": "C", "parent": "B", "needs_review": true },
    ]));
    plan.save_standard("Rule", json!({ "content": "Do" }));
    let fresh = plan.detail();
    plan.complete("A", json!({ "notes": "Done", "claim_next": true }));

    let copy = ops::duplicate_workflow(&mut plan, "Plan", "Again").unwrap().value;
    let copied = views::detail(&plan, &agent(), Some(&copy), None, None).unwrap();
    assert_eq!(json!([copied.tasks, copied.groups]), json!([fresh.tasks, fresh.groups]));
    let context = crate::long_views::whole_context(&plan, &agent(), Some(&copy)).unwrap();
    assert_eq!((context.task_outputs.len(), context.code_standards.len()), (0, 1));
    assert_eq!(views::board(&plan, &copy).unwrap().next, Some(id(1)));
}

#[test]
fn a_purge_leaves_no_word_of_an_archived_workflow_and_touches_no_other() {
    let mut fixture = with_every_column();
    let (store, person) = (&mut fixture, &Caller::person(None));
    let secret = json!({ "feature_name": "Zyzzyva", "tasks": [{ "name": "Zyzzyva", "group": "Zyzzyva" }, { "name": "B", "dependencies": ["1"] }] });
    let other = Some("Zyzzyva");
    ops::create_workflow(store, &agent(), &from(secret)).unwrap();
    ops::leave_note(store, "Zyzzyva", id(1), "Zyzzyva").unwrap();
    ops::complete_task(store, &agent(), other, "1", &from(json!({ "notes": "Zyzzyva" }))).unwrap();
    ops::save_standard(store, &agent(), other, "S", &from(json!({ "content": "Zyzzyva" })))
        .unwrap();
    let workflow = label(store, "Zyzzyva");
    assert_eq!(
        cause_of(ops::erase_workflow(store, person, "Zyzzyva")),
        Refusal::NotArchived { workflow }.into()
    );

    let (board, archived) = (
        json!(views::board(store, "Plan").unwrap()),
        ops::archive_workflow(store, person, "Zyzzyva").unwrap(),
    );
    let purged = ops::erase_workflow(store, person, "Zyzzyva").unwrap().position;
    assert!(purged > archived.position);
    assert_eq!(cause_of(ops::undo(store, purged.unwrap())), Invalid::Irreversible.into());
    assert_eq!(json!(views::board(store, "Plan").unwrap()), board);
    assert!(!fixture.leaves_on_disk("Zyzzyva"));
}

#[test]
fn what_needs_the_person_comes_with_its_words() {
    let mut plan = with_every_column();
    plan.complete("Review", json!({ "notes": "Built." }));
    ops::leave_note(&mut plan, "Plan", id(4), "Thinking").unwrap();
    let needs = |store: &Store| -> Value {
        views::needs(store).unwrap().iter().map(|n| json!([n.task_id, n.status, n.text])).collect()
    };
    assert_eq!(
        needs(&plan),
        json!([["task-4", "blocked", "Which?"], ["task-5", "review", "Built."]])
    );
    plan.archive("Plan");
    assert_eq!(needs(&plan), json!([]));
}

#[test]
fn work_that_is_handed_in_again_waits_from_then_and_shows_its_last_comment() {
    let mut fixture = Fixture::with_plan(json!([{ "name": "Page", "needs_review": true }]));
    let (mut earlier_comment, mut starts) = (None, Vec::new());
    for comment in ["Too wide", "Too narrow", "Too tall"] {
        let completion = json!({ "notes": format!("Try {}", starts.len()) });
        fixture.complete("Page", completion);
        fixture.wait(1000 * (1 + starts.len() as i64));
        let store = &mut fixture.client;
        store.change_by_hand(&ids([1]), json!({ "type": comment })).unwrap();
        let shown = views::needs(store).unwrap().remove(0).sent_back.map(|note| note.text);
        assert_eq!(shown.as_deref(), earlier_comment.replace(comment));
        starts.push(views::waiting_since(store, "Plan").unwrap()[0].1.0);
        crate::support::send_back(store, &Caller::person(None), PLAN, "Page", comment).unwrap();
        assert_eq!(views::waiting_since(store, "Plan").unwrap(), []);
        fixture.wait(60_000);
    }
    assert_eq!([starts[1] - starts[0], starts[2] - starts[1]], [61_000, 62_000]);
}

#[test]
fn deleting_many_hands_dependencies_only_to_what_stays() {
    let phase = |n: u32| json!({ "name": n.to_string(), "dependencies": [(n - 1).to_string()], "subtasks": vec![json!({ "name": "Step" }); 10] });
    let tasks: Value =
        [json!({ "name": "First" })].into_iter().chain((2..=21).map(phase)).collect();
    let mut plan = Fixture::with_plan(tasks);
    let doomed: Vec<_> = (2..=221).filter(|number| *number != 21).map(id).collect();
    let position = ops::delete_tasks(&mut plan, "Plan", &doomed).unwrap().position.unwrap();
    assert_eq!(views::task_panel(&plan, "Plan", "21").unwrap().task.dependencies, ids([1]));
    let deletion = history(&plan).pop().unwrap();
    assert_eq!(deletion.position, position);
    assert!(deletion.changes.len() < 2 * doomed.len());
}

#[test]
fn a_description_is_not_saved_over_one_that_changed_meanwhile() {
    let mut plan = Fixture::with_plan(json!([{ "name": "A", "group": "G" }]));
    plan.edit_workflow(json!({ "description": "Theirs" })).unwrap();
    plan.group(json!({ "name": "G", "description": "Theirs" })).unwrap();
    let base = |name: &str| Described { name: name.into(), description: String::new() };
    let mut edit: WorkflowEdit = from(json!({ "description": "Mine" }));
    edit.base = Some(base("Plan"));
    assert_eq!(
        cause_of(ops::edit_workflow(&mut plan, &agent(), PLAN, &edit)),
        changed_meanwhile("'Plan'")
    );
    let refused =
        ops::edit_group(&mut plan, "Plan", group(1), None, Some("Mine"), Some(&base("G")));
    assert_eq!(cause_of(refused), changed_meanwhile("'G'"));
    ops::edit_group(&mut plan, "Plan", group(1), Some("H"), None, Some(&base("G"))).unwrap();
}

#[test]
fn a_hold_is_released_without_words_but_a_question_is_not() {
    let mut plan = with_every_column();
    plan.change_by_hand(&ids([1, 3]), json!({ "status": "blocked" })).unwrap();
    let mut release = |task| ops::lift_hold(&mut plan, &Caller::person(None), PLAN, task);
    assert_eq!(release("Ready").unwrap().value.status, Status::Pending);
    assert_eq!(release("Held").unwrap().value.status, Status::InProgress);
    assert_eq!(cause_of(release("Asking")), Refusal::NeedsAnswer { task: id(4) }.into());
}

#[test]
fn an_agent_can_tell_the_persons_note_from_a_checkpoint() {
    let mut plan = Fixture::with_plan(json!(["A"]));
    plan.update("A", json!({ "note": "Half way." }));
    ops::leave_note(&mut plan, "Plan", id(1), "Mind the cache.").unwrap();
    let record = views::task_record(&plan, &Caller::person(None), Some("Plan"), "1").unwrap();
    assert_eq!(record.thread.checkpoints, ["Half way.", "Mind the cache."]);
    assert_eq!(record.thread.from_user, ["Mind the cache."]);
}
