//! What becomes of changes that two people made apart.

use serde_json::{Value, json};
use workflow_core::model::{ConflictKind, NotFound, Refusal, Status};
use workflow_core::ops;
use workflow_core::sharing::{self, ConflictView, Settlement};
use workflow_core::{Store, db, transfer, views};

use super::{ANN, BO, Team};
use crate::in_plan;
use crate::support::{PLAN, agent, assert_conflict, cause_of, id};

fn two_tasks() -> Team {
    Team::with_tasks(json!([{ "name": "Form", "acceptance": ["a", "b"] }, { "name": "Check" }]))
}

#[track_caller]
fn only(conflicts: &[ConflictView], kind: ConflictKind, person: &str) -> Value {
    let [conflict] = conflicts else { panic!("{conflicts:?}") };
    assert_eq!((conflict.kind, conflict.person.as_str()), (kind, person));
    conflict.differences.iter().map(|it| json!([it.field, it.kept, it.lost])).collect()
}

fn take(team: &mut Team, conflict: &ConflictView) -> i64 {
    let settled =
        sharing::settle_conflict(&mut team.stores[ANN], "Plan", &conflict.id, Settlement::Take)
            .unwrap();
    assert_eq!(team.ann_then_bo(), []);
    settled.position.unwrap()
}

fn complete(store: &mut Store, notes: &str) {
    in_plan::complete(store, "1", json!({ "notes": notes })).unwrap();
}

#[test]
fn different_fields_and_list_items_both_survive() {
    let mut team = two_tasks();
    team.edit(ANN, "1", json!({ "name": "The form", "acceptance": ["b", "c"] }));
    team.edit(BO, "1", json!({ "priority": "high", "acceptance": ["a", "b", "d"] }));
    assert_eq!(team.ann_then_bo(), []);
    let task = &team.tasks(ANN)[0];
    assert_eq!(
        json!([task["name"], task["priority"], task["acceptance"]]),
        json!(["The form", "high", ["b", "c", "d"]])
    );
}

#[test]
fn on_one_field_the_first_to_push_wins_even_if_it_was_written_earlier() {
    let mut team = two_tasks();
    team.edit(ANN, "1", json!({ "description": "Ann's" }));
    team.edit(BO, "1", json!({ "description": "Bo's draft" }));
    team.edit(BO, "1", json!({ "description": "Bo's" }));
    let conflicts = team.ann_then_bo();
    assert_eq!(
        only(&conflicts, ConflictKind::Field, "Bo"),
        json!([["description", "Ann's", "Bo's"]])
    );

    let position = take(&mut team, &conflicts[0]);
    assert_eq!(team.tasks(BO)[0]["description"], "Bo's");
    let again =
        sharing::settle_conflict(&mut team.stores[BO], "Plan", &conflicts[0].id, Settlement::Keep);
    assert_eq!(cause_of(again), NotFound::SettledAlready { id: conflicts[0].id.clone() }.into());
    ops::undo(&mut team.stores[ANN], position).unwrap();
    assert_eq!(team.ann_then_bo(), conflicts);
}

#[test]
fn the_later_edge_of_a_cycle_becomes_a_conflict() {
    let mut team = two_tasks();
    team.edit(ANN, "2", json!({ "dependencies": ["1"] }));
    team.edit(BO, "1", json!({ "dependencies": ["2"] }));
    let conflicts = team.ann_then_bo();
    assert_eq!(
        only(&conflicts, ConflictKind::Cycle, "Bo"),
        json!([["depends_on", "", "task-2 Check"]])
    );
    let refused =
        sharing::settle_conflict(&mut team.stores[ANN], "Plan", &conflicts[0].id, Settlement::Take);
    refused!(refused, Refusal::Cycle { .. });
    ops::remove_dependency(&mut team.stores[ANN], "Plan", id(2), id(1)).unwrap();
    take(&mut team, &conflicts[0]);
    assert_eq!(team.tasks(BO)[0]["dependencies"], json!(["task-2"]));
}

#[test]
fn a_deleted_task_stays_deleted_whoever_pushes_first() {
    for (deleter, editor, name) in [(ANN, BO, "Bo"), (BO, ANN, "Ann")] {
        let mut team = two_tasks();
        ops::delete_task(&mut team.stores[deleter], &agent(), PLAN, "1").unwrap();
        team.edit(editor, "1", json!({ "description": "Two fields" }));
        let child = team.add(editor, json!({ "name": "Child", "parent": "1" }));
        let conflicts = team.ann_then_bo();
        assert_eq!(
            only(&conflicts, ConflictKind::Deleted, name),
            json!([["description", "", "Two fields"]])
        );
        assert_eq!((conflicts[0].task_id, conflicts[0].name.as_str()), (Some(id(1)), "Form"));
        let child = views::task_panel(&team.stores[ANN], "Plan", &child).unwrap();
        assert!(child.part_of.is_none());

        take(&mut team, &conflicts[0]);
        let revived = views::task_panel(&team.stores[BO], "Plan", "Form").unwrap();
        assert_eq!(
            (revived.task.id == id(1), revived.task.description.as_str()),
            (false, "Two fields")
        );
    }
}

#[test]
fn a_task_finished_twice_keeps_both_accounts() {
    let mut team = two_tasks();
    complete(&mut team.stores[ANN], "By Ann");
    complete(&mut team.stores[BO], "By Bo");
    let conflicts = team.ann_then_bo();
    assert_eq!(
        only(&conflicts, ConflictKind::FinishedTwice, "Bo"),
        json!([["notes", "By Ann", "By Bo"]])
    );
    take(&mut team, &conflicts[0]);
    assert_eq!(in_plan::record(&team.stores[BO], "1").output.notes, "By Ann\n\nBy Bo");
}

#[test]
fn the_first_claim_stands_and_finished_work_beats_it() {
    let mut team = two_tasks();
    let claims = [(ANN, "first"), (BO, "second")].map(|(copy, label)| {
        let claimed = in_plan::claim(&mut team.stores[copy], json!({ "agent": label }));
        claimed.unwrap().value
    });
    assert!(claims.iter().all(|claim| claim.is_provisional));
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(
        [ANN, BO].map(|copy| ops::claim_stands(&mut team.stores[copy], &agent(), &claims[copy]).unwrap()),
        [true, false]
    );
    let claim = views::task_panel(&team.stores[BO], "Plan", "1").unwrap().claim.unwrap();
    assert_eq!((claim.label.as_deref(), claim.lapsed), (Some("first · Ann"), false));
    let note = json!({ "note": "Half done", "agent": claims[BO].agent });
    let refusal = in_plan::update(&mut team.stores[BO], "1", note).unwrap_err();
    let holder = "'first', an agent of the teammate 'Ann'".into();
    assert_eq!(
        *refusal.cause(),
        Refusal::LostTo { task: id(1), holder, is_finished: false }.into()
    );

    in_plan::claim(&mut team.stores[ANN], json!({})).unwrap();
    in_plan::complete(&mut team.stores[BO], "2", json!({ "notes": "Done" })).unwrap();
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(team.tasks(ANN)[1]["status"], "completed");
}

#[test]
fn each_copy_numbers_its_own_tasks_and_groups_of_one_name_become_one() {
    let mut team = two_tasks();
    let ids =
        [0, 1, 2].map(|copy| team.add(copy, json!({ "name": copy.to_string(), "group": "Docs" })));
    assert_eq!(ids, ["task-3", "task-b1", "task-c1"]);
    assert_eq!(team.ann_then_bo(), []);
    let groups = views::task_groups(&team.stores[BO], &agent(), PLAN).unwrap();
    assert_eq!(json!([groups.len(), groups[0].task_ids]), json!([1, ["task-3", "task-b1"]]));
    assert_eq!(views::task_panel(&team.stores[ANN], "Plan", "B1").unwrap().task.name, "1");

    let (mut other, mut import) = (
        Store::open(&team.folder.path().join("other")).unwrap(),
        workflow_core::transfer::Import::default(),
    );
    import.plans = vec![transfer::export(&team.stores[ANN], &agent(), PLAN).unwrap()];
    transfer::import(&mut other, &agent(), import, &mut drop).unwrap();
    assert_eq!(json!(in_plan::detail(&other).tasks), team.tasks(ANN));
}

#[test]
fn a_key_or_a_group_shaped_like_a_lettered_id_is_still_a_name() {
    let mut team = two_tasks();
    team.add(ANN, json!({ "name": "Next", "key": "task-v2", "group": "group-v2" }));
    team.add(ANN, json!({ "name": "Last", "dependencies": ["task-v2"], "group": "group-v2" }));
    let last = views::task_panel(&team.stores[ANN], "Plan", "Last").unwrap();
    assert_eq!((last.task.dependencies, last.group_name), (vec![id(3)], Some("group-v2".into())));
}

#[test]
fn twins_of_one_store_are_told_apart() {
    let mut team = two_tasks();
    let twin = team.folder.path().join("twin");
    std::fs::create_dir(&twin).unwrap();
    db::back_up_into(&team.stores[ANN], &twin.join(Store::FILE_NAME)).unwrap();
    team.stores[BO] = Store::open(&twin).unwrap();
    let ids = [ANN, BO].map(|copy| team.add(copy, json!({ "name": copy.to_string() })));
    assert_eq!(ids, ["task-3", "task-3"]);
    let conflicts = team.ann_then_bo();
    assert_eq!(
        only(&conflicts, ConflictKind::Renumbered, "Ann"),
        json!([["id", "task-4", "task-3"]])
    );
    team.ann_then_bo();
    let ids = [ANN, BO].map(|copy| team.add(copy, json!({ "name": format!("More {copy}") })));
    assert_eq!(ids, ["task-e5", "task-d5"]);
}

#[test]
fn a_restored_store_gets_back_what_it_had_published_and_repeats_nothing() {
    let mut team = two_tasks();
    ops::leave_note(&mut team.stores[BO], "Plan", id(1), "Before the backup").unwrap();
    let backup = team.folder.path().join("backup.db");
    db::back_up_into(&team.stores[BO], &backup).unwrap();
    team.add(BO, json!({ "name": "After the backup" }));
    team.sync(BO);
    db::restore_file(team.stores[BO].folder(), &backup).unwrap();
    assert_eq!(team.add(BO, json!({ "name": "After the restore" })), "task-b2");
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(team.tasks(ANN).as_array().unwrap().len(), 4);
    assert_eq!(views::task_panel(&team.stores[ANN], "Plan", "1").unwrap().notes.len(), 1);
}

#[test]
fn work_on_a_deleted_task_is_one_conflict_and_comes_back_once_as_finished() {
    let mut team = two_tasks();
    ops::delete_task(&mut team.stores[ANN], &agent(), PLAN, "1").unwrap();
    for note in ["Started", "Half done"] {
        ops::leave_note(&mut team.stores[BO], "Plan", id(1), note).unwrap();
    }
    complete(&mut team.stores[BO], "By Bo");
    let conflicts = team.ann_then_bo();
    let lost = json!([
        ["status", "", "completed"],
        ["notes", "", "By Bo"],
        ["text", "", "Started\n\nHalf done"]
    ]);
    assert_eq!(only(&conflicts, ConflictKind::Deleted, "Bo"), lost);

    sharing::settle_conflict(&mut team.stores[BO], "Plan", &conflicts[0].id, Settlement::Take)
        .unwrap();
    take(&mut team, &conflicts[0]);
    let panel = views::task_panel(&team.stores[BO], "Plan", "Form").unwrap();
    assert_eq!(
        json!([panel.task.status, panel.task.description, panel.output.unwrap().notes]),
        json!(["completed", "Started\n\nHalf done", "By Bo"])
    );
}

#[test]
fn copies_that_are_merged_into_a_rewound_log_raise_each_conflict_once() {
    let mut team = two_tasks();
    team.edit(BO, "1", json!({ "name": "Renamed" }));
    team.sync(BO);
    team.sync(2);
    team.log.pop();
    for copy in [BO, 2] {
        sharing::share_anew(&mut team.stores[copy], team.workflow).unwrap();
        team.sync(copy);
    }
    assert_eq!(
        only(&team.ann_then_bo(), ConflictKind::Field, "Bo"),
        json!([["name", "Form", "Renamed"]])
    );
}

#[test]
fn a_conflict_that_a_teammate_took_and_undid_can_still_be_taken() {
    let mut team = two_tasks();
    ops::delete_task(&mut team.stores[ANN], &agent(), PLAN, "1").unwrap();
    team.edit(BO, "1", json!({ "name": "Renamed" }));
    let conflict = team.ann_then_bo().remove(0);
    let taken = [ANN, BO].map(|copy| {
        sharing::settle_conflict(&mut team.stores[copy], "Plan", &conflict.id, Settlement::Take)
    });
    ops::undo(&mut team.stores[ANN], taken[ANN].as_ref().unwrap().position.unwrap()).unwrap();
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(team.tasks(ANN)[1]["name"], "Renamed");
}

#[test]
fn the_history_tells_once_of_a_conflict_and_how_it_was_settled() {
    let mut team = two_tasks();
    team.edit(ANN, "1", json!({ "priority": "low", "type": "docs" }));
    ops::delete_task(&mut team.stores[ANN], &agent(), PLAN, "2").unwrap();
    team.edit(BO, "1", json!({ "priority": "high", "type": "test" }));
    team.edit(BO, "2", json!({ "name": "Check twice" }));
    team.sync(ANN);
    team.fetch(BO);
    // The conflicts are rolled back and made again before they are sent.
    team.add(2, json!({ "name": "Other" }));
    team.sync(2);
    for conflict in team.ann_then_bo() {
        let is_kept = conflict.differences[0].field == "type";
        let settlement = if is_kept { Settlement::Keep } else { Settlement::Take };
        sharing::settle_conflict(&mut team.stores[ANN], "Plan", &conflict.id, settlement).unwrap();
    }
    team.ann_then_bo();

    for (copy, loser) in [(ANN, json!("Bo")), (BO, json!(null))] {
        let activity = json!(views::activity(&team.stores[copy], "Plan", None, 50).unwrap());
        let only = |fits: &dyn Fn(&Value) -> bool| {
            let found = activity.as_array().unwrap().iter().filter(|it| fits(&it["summary"]));
            let [entry] = Vec::from_iter(found)[..] else { panic!("{activity}") };
            entry.clone()
        };
        let met = only(&|summary| summary["kind"] == "met_conflict");
        assert_eq!(
            json!([met["who"], met["summary"]["count"], met["offers"]]),
            json!([loser, 3, null])
        );
        only(&|summary| summary["kind"] == "settled_conflict");
        let edited =
            only(&|summary| summary["kind"] == "took_version" && summary["other"].is_null());
        assert_eq!(
            edited["summary"]["edits"],
            json!([{ "field": "priority", "before": "low", "after": "high" }])
        );
        only(&|summary| {
            summary["kind"] == "took_version" && summary["other"]["name"] == "Check twice"
        });
    }
}

#[test]
fn a_conflict_goes_by_its_subjects_present_name() {
    let mut team = two_tasks();
    for (copy, text) in [(ANN, "Hers"), (BO, "His")] {
        team.edit(copy, "1", json!({ "description": text }));
        in_plan::edit_workflow(&mut team.stores[copy], json!({ "description": text })).unwrap();
    }
    team.ann_then_bo();
    team.edit(ANN, "1", json!({ "name": "Renamed" }));
    in_plan::edit_workflow(&mut team.stores[ANN], json!({ "feature_name": "Later" })).unwrap();
    let conflicts = sharing::conflicts(&team.stores[ANN], &agent(), None).unwrap();
    assert_eq!(Vec::from_iter(conflicts.iter().map(|it| &it.name)), ["Later", "Renamed"]);
}

#[test]
fn no_agent_elsewhere_ends_a_hold_or_a_deferral_that_it_has_not_heard_of() {
    let updates: [&[Value]; 3] = [
        &[],
        &[json!({ "status": "blocked", "note": "Which?" }), json!({ "status": "in_progress" })],
        &[json!({ "status": "blocked", "note": "Which?" }), json!({ "answer": "This." })],
    ];
    for (updates, status) in
        updates.iter().flat_map(|it| [(it, Status::Blocked), (it, Status::Deferred)])
    {
        let mut team = two_tasks();
        in_plan::claim(&mut team.stores[BO], json!({})).unwrap();
        [BO, ANN].into_iter().for_each(|copy| drop(team.sync(copy)));
        in_plan::change_by_hand(&mut team.stores[ANN], &[id(1)], json!({ "status": status }))
            .unwrap();
        for update in *updates {
            in_plan::update(&mut team.stores[BO], "1", update.clone()).unwrap();
        }
        complete(&mut team.stores[BO], "Did it.");
        assert_eq!(team.ann_then_bo().len(), 1);
        let panel = views::task_panel(&team.stores[BO], "Plan", "1").unwrap();
        assert_eq!((panel.task.status, panel.output.unwrap().notes.as_str()), (status, "Did it."));
        assert_conflict(in_plan::complete(&mut team.stores[BO], "1", json!({})));
    }
}

#[test]
fn an_agent_is_told_once_of_each_word_however_often_a_sync_replays_it() {
    let mut team = two_tasks();
    let handle = in_plan::claim(&mut team.stores[BO], json!({})).unwrap().value.agent;
    let told = |team: &mut Team| {
        ops::deliver_messages(&mut team.stores[BO], &agent().with_handle(Some(&handle)), 1_000)
            .unwrap()
    };
    [BO, ANN].into_iter().for_each(|copy| drop(team.sync(copy)));
    ops::leave_note(&mut team.stores[BO], "Plan", id(1), "From Bo.").unwrap();
    assert_eq!(told(&mut team).len(), 1);
    ops::leave_note(&mut team.stores[ANN], "Plan", id(1), "Use blue.").unwrap();
    team.ann_then_bo();
    let heard: Vec<_> =
        told(&mut team).into_iter().map(|it| (it.author.name, it.message.text)).collect();
    assert_eq!(heard, [(Some("Ann".into()), "Use blue.".into())]);
    let briefed = in_plan::record(&team.stores[BO], "1").thread.from_user;
    assert_eq!(briefed, ["Use blue.", "From Bo."]);
}
