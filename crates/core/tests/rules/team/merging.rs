//! What becomes of changes that two people made apart.

use workflow_core::model::{ConflictKind, NotFound, Refusal};
use workflow_core::sharing::{self, ConflictView, Settlement};
use workflow_core::{db, transfer};

use super::{ANN, BO, Team};
use crate::support::*;

fn two_tasks() -> Team {
    Team::with_tasks(json!([{ "name": "Form", "acceptance": ["a", "b"] }, "Check"]))
}

#[track_caller]
fn only(conflicts: &[ConflictView], kind: ConflictKind, person: &str) -> Value {
    let [conflict] = conflicts else { panic!("{conflicts:?}") };
    assert_eq!((conflict.kind, conflict.person.as_str()), (kind, person));
    conflict.differences.iter().map(|it| json!([it.field, it.kept, it.lost])).collect()
}

fn take(team: &mut Team, conflict: &ConflictView) -> i64 {
    let settled =
        sharing::settle_conflict(&mut team.copies[ANN], "Plan", &conflict.id, Settlement::Take)
            .unwrap();
    assert_eq!(team.ann_then_bo(), []);
    settled.position.unwrap()
}

fn complete(store: &mut Client, notes: &str) {
    store.complete("1", json!({ "notes": notes }));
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
        sharing::settle_conflict(&mut team.copies[BO], "Plan", &conflicts[0].id, Settlement::Keep);
    assert_eq!(cause_of(again), NotFound::SettledAlready { id: conflicts[0].id.clone() }.into());
    ops::undo(&mut team.copies[ANN], position).unwrap();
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
        sharing::settle_conflict(&mut team.copies[ANN], "Plan", &conflicts[0].id, Settlement::Take);
    refused!(refused, Refusal::Cycle { .. });
    ops::remove_dependency(&mut team.copies[ANN], "Plan", id(2), id(1)).unwrap();
    take(&mut team, &conflicts[0]);
    assert_eq!(team.tasks(BO)[0]["dependencies"], json!(["task-2"]));
}

#[test]
fn a_deleted_task_stays_deleted_whoever_pushes_first() {
    for (deleter, editor, name) in [(ANN, BO, "Bo"), (BO, ANN, "Ann")] {
        let mut team = two_tasks();
        team.copies[deleter].delete("1").unwrap();
        team.edit(editor, "1", json!({ "description": "Two fields" }));
        let child = team.add(editor, json!({ "name": "Child", "parent": "1" }));
        let conflicts = team.ann_then_bo();
        assert_eq!(
            only(&conflicts, ConflictKind::Deleted, name),
            json!([["description", "", "Two fields"]])
        );
        assert_eq!((conflicts[0].task_id, conflicts[0].name.as_str()), (Some(id(1)), "Form"));
        let child = views::task_panel(&team.copies[ANN], "Plan", &child).unwrap();
        assert!(child.part_of.is_none());

        take(&mut team, &conflicts[0]);
        let revived = views::task_panel(&team.copies[BO], "Plan", "Form").unwrap();
        assert_eq!(
            (revived.task.id == id(1), revived.task.description.as_str()),
            (false, "Two fields")
        );
    }
}

#[test]
fn a_task_finished_twice_keeps_both_accounts() {
    let mut team = two_tasks();
    complete(&mut team.copies[ANN], "By Ann");
    complete(&mut team.copies[BO], "By Bo");
    let conflicts = team.ann_then_bo();
    assert_eq!(
        only(&conflicts, ConflictKind::FinishedTwice, "Bo"),
        json!([["notes", "By Ann", "By Bo"]])
    );
    take(&mut team, &conflicts[0]);
    assert_eq!(team.copies[BO].record("1").output.notes, "By Ann\n\nBy Bo");
}

#[test]
fn the_first_claim_stands_and_finished_work_beats_it() {
    let mut team = two_tasks();
    let claims = [(ANN, "first"), (BO, "second")].map(|(copy, label)| {
        let claimed = team.copies[copy].try_claim(json!({ "agent": label }));
        claimed.unwrap().value
    });
    assert!(claims.iter().all(|claim| claim.is_provisional));
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(
        [ANN, BO].map(|copy| ops::claim_stands(
            &mut team.copies[copy],
            &agent(),
            &claims[copy]
        )
        .unwrap()),
        [true, false]
    );
    let claim = views::task_panel(&team.copies[BO], "Plan", "1").unwrap().claim.unwrap();
    assert_eq!((claim.label.as_deref(), claim.lapsed), (Some("first · Ann"), false));
    let note = json!({ "note": "Half done", "agent": claims[BO].agent });
    let refusal = team.copies[BO].try_update("1", note).unwrap_err();
    let holder = AgentName::Teammate { person: "Ann".into(), agent: Some("first".into()) };
    assert_eq!(
        *refusal.cause(),
        Refusal::LostTo { task: id(1), holder, is_finished: false }.into()
    );

    team.copies[ANN].claim();
    team.copies[BO].complete("2", json!({ "notes": "Done" }));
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
    let groups = team.copies[BO].read(crate::long_views::task_groups);
    assert_eq!(json!([groups.len(), groups[0].task_ids]), json!([1, ["task-3", "task-b1"]]));
    assert_eq!(views::task_panel(&team.copies[ANN], "Plan", "B1").unwrap().task.name, "1");

    let (mut other, mut import) = (
        Client::in_plan(Store::open(&team.folder.path().join("other")).unwrap()),
        workflow_core::transfer::Import::default(),
    );
    import.plans = vec![transfer::export(&team.copies[ANN], &agent(), PLAN).unwrap()];
    transfer::import(&mut other, &agent(), import, &mut drop).unwrap();
    assert_eq!(json!(other.detail().tasks), team.tasks(ANN));
}

#[test]
fn a_key_or_a_group_shaped_like_a_lettered_id_is_still_a_name() {
    let mut team = two_tasks();
    team.add(ANN, json!({ "name": "Next", "key": "task-v2", "group": "group-v2" }));
    team.add(ANN, json!({ "name": "Last", "dependencies": ["task-v2"], "group": "group-v2" }));
    let last = views::task_panel(&team.copies[ANN], "Plan", "Last").unwrap();
    assert_eq!((last.task.dependencies, last.group_name), (vec![id(3)], Some("group-v2".into())));
}

#[test]
fn twins_of_one_store_are_told_apart() {
    let mut team = two_tasks();
    let twin = team.folder.path().join("twin");
    std::fs::create_dir(&twin).unwrap();
    db::back_up_into(&team.copies[ANN], &twin.join(Store::FILE_NAME)).unwrap();
    team.copies[BO] = Client::in_plan(Store::open(&twin).unwrap());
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
    ops::leave_note(&mut team.copies[BO], "Plan", id(1), "Before the backup").unwrap();
    let backup = team.folder.path().join("backup.db");
    db::back_up_into(&team.copies[BO], &backup).unwrap();
    team.add(BO, json!({ "name": "After the backup" }));
    team.sync(BO);
    db::restore_file(team.copies[BO].folder(), &backup).unwrap();
    assert_eq!(team.add(BO, json!({ "name": "After the restore" })), "task-b2");
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(team.tasks(ANN).as_array().unwrap().len(), 4);
    assert_eq!(views::task_panel(&team.copies[ANN], "Plan", "1").unwrap().notes.len(), 1);
}

#[test]
fn work_on_a_deleted_task_is_one_conflict_and_comes_back_once_as_finished() {
    let mut team = two_tasks();
    team.copies[ANN].delete("1").unwrap();
    for note in ["Started", "Half done"] {
        ops::leave_note(&mut team.copies[BO], "Plan", id(1), note).unwrap();
    }
    complete(&mut team.copies[BO], "By Bo");
    let conflicts = team.ann_then_bo();
    let lost = json!([
        ["status", "", "completed"],
        ["notes", "", "By Bo"],
        ["text", "", "Started\n\nHalf done"]
    ]);
    assert_eq!(only(&conflicts, ConflictKind::Deleted, "Bo"), lost);

    sharing::settle_conflict(&mut team.copies[BO], "Plan", &conflicts[0].id, Settlement::Take)
        .unwrap();
    take(&mut team, &conflicts[0]);
    let panel = views::task_panel(&team.copies[BO], "Plan", "Form").unwrap();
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
        sharing::share_anew(&mut team.copies[copy], team.workflow).unwrap();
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
    team.copies[ANN].delete("1").unwrap();
    team.edit(BO, "1", json!({ "name": "Renamed" }));
    let conflict = team.ann_then_bo().remove(0);
    let taken = [ANN, BO].map(|copy| {
        sharing::settle_conflict(&mut team.copies[copy], "Plan", &conflict.id, Settlement::Take)
    });
    ops::undo(&mut team.copies[ANN], taken[ANN].as_ref().unwrap().position.unwrap()).unwrap();
    assert_eq!(team.ann_then_bo(), []);
    assert_eq!(team.tasks(ANN)[1]["name"], "Renamed");
}

#[test]
fn the_history_tells_once_of_a_conflict_and_how_it_was_settled() {
    let mut team = two_tasks();
    team.edit(ANN, "1", json!({ "priority": "low", "type": "docs" }));
    team.copies[ANN].delete("2").unwrap();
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
        sharing::settle_conflict(&mut team.copies[ANN], "Plan", &conflict.id, settlement).unwrap();
    }
    team.ann_then_bo();

    for (copy, loser) in [(ANN, json!("Bo")), (BO, json!(null))] {
        let activity = json!(views::activity(&team.copies[copy], "Plan", None, 50).unwrap());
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
        team.copies[copy].edit_workflow(json!({ "description": text })).unwrap();
    }
    team.ann_then_bo();
    team.edit(ANN, "1", json!({ "name": "Renamed" }));
    team.copies[ANN].edit_workflow(json!({ "feature_name": "Later" })).unwrap();
    let conflicts = sharing::conflicts(&team.copies[ANN], &agent(), None).unwrap();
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
        team.copies[BO].claim();
        [BO, ANN].into_iter().for_each(|copy| drop(team.sync(copy)));
        team.copies[ANN].change_by_hand(&[id(1)], json!({ "status": status })).unwrap();
        for update in *updates {
            team.copies[BO].update("1", update.clone());
        }
        complete(&mut team.copies[BO], "Did it.");
        assert_eq!(team.ann_then_bo().len(), 1);
        let panel = views::task_panel(&team.copies[BO], "Plan", "1").unwrap();
        assert_eq!((panel.task.status, panel.output.unwrap().notes.as_str()), (status, "Did it."));
        assert_conflict(team.copies[BO].try_complete("1", json!({})));
    }
}

#[test]
fn an_agent_is_told_once_of_each_word_however_often_a_sync_replays_it() {
    let mut team = two_tasks();
    let handle = team.copies[BO].claim().value.agent;
    let told = |team: &mut Team| {
        ops::deliver_messages(&mut team.copies[BO], &agent().with_handle(Some(&handle)), 1_000)
            .unwrap()
    };
    [BO, ANN].into_iter().for_each(|copy| drop(team.sync(copy)));
    ops::leave_note(&mut team.copies[BO], "Plan", id(1), "From Bo.").unwrap();
    assert_eq!(told(&mut team).len(), 1);
    ops::leave_note(&mut team.copies[ANN], "Plan", id(1), "Use blue.").unwrap();
    team.ann_then_bo();
    let heard: Vec<_> =
        told(&mut team).into_iter().map(|it| (it.author.name, it.message.text)).collect();
    assert_eq!(heard, [(Some("Ann".into()), "Use blue.".into())]);
    let briefed = team.copies[BO].record("1").thread.from_user;
    assert_eq!(briefed, ["Use blue.", "From Bo."]);
}
