//! What is left of an erased workflow, and of the others.

use proptest::prelude::*;
use workflow_core::model::Action;
use workflow_core::{db, transfer};

use crate::round_trip::import_of;
use crate::support::*;

const SECRET: &str = "zyzzyva";

fn erase(store: &mut Store, workflow: &str) {
    ops::archive_workflow(store, &agent(), workflow).unwrap();
    ops::erase_workflow(store, &Caller::person(None), workflow).unwrap();
}

/// Each step writes to one of two workflows, so that their rows share pages, grow and go.
#[test]
fn no_byte_is_left_whatever_was_edited_or_deleted_before() {
    let steps = prop::collection::vec((any::<bool>(), 0..5, 1..12u32, 1..900usize), 20..90);
    let check = |steps: Vec<(bool, i32, u32, usize)>| {
        let mut store = Fixture::with_plan(json!([]));
        store.create(SECRET, json!([]));
        for (is_secret, step, task, length) in steps {
            let name = if is_secret { SECRET } else { "Plan" };
            let (store, text) = (store.naming(name), format!("{name} ").repeat(length));
            let added = json!({ "name": format!("{name} {length}"), "description": text });
            // Some name a task that is not there.
            let _ = match step {
                0 | 1 => store.try_add(added).map(drop),
                2 => store.try_edit(task, json!({ "task": { "description": text } })).map(drop),
                3 => store.delete(task).map(drop),
                _ => store.try_complete(task, notes(&text)).map(drop),
            };
        }
        let kept = |store: &Store| {
            json!([
                views::board(store, "Plan").unwrap().cards,
                views::activity(store, "Plan", None, 99).unwrap()
            ])
        };
        let before = kept(&store);
        erase(&mut store, SECRET);
        prop_assert_eq!(kept(&store), before);
        prop_assert!(db::check_store(store.folder.path()).unwrap());
        prop_assert!(!store.leaves_on_disk(SECRET));
        Ok(())
    };
    seeded_runner(12).run(&steps, check).unwrap();
}

#[test]
fn a_table_that_is_added_later_is_erased_too() {
    let mut fixture = Fixture::with_plan(json!(["A"]));
    fixture.create("Other", json!(["B"]));
    let file = rusqlite::Connection::open(fixture.folder.path().join(Store::FILE_NAME)).unwrap();
    file.execute_batch(
        "CREATE TABLE patches (task BLOB REFERENCES tasks (uuid), text TEXT);
         CREATE TABLE runs (workflow BLOB, text TEXT);
         INSERT INTO patches SELECT uuid, name FROM tasks;
         INSERT INTO runs SELECT uuid, name FROM workflows;",
    )
    .unwrap();
    erase(&mut fixture, "Plan");
    let sql =
        "SELECT (SELECT group_concat(text) FROM patches), (SELECT group_concat(text) FROM runs),
                      (SELECT count(*) FROM pragma_foreign_key_check)";
    let left: (String, String, u32) = file.query_row(sql, [], |row| row.try_into()).unwrap();
    assert_eq!(left, ("B".into(), "Other".into(), 0));
}

#[test]
fn a_workflow_that_comes_back_gives_out_no_id_twice() {
    let mut fixture = Fixture::with_plan(json!(["A"]));
    fixture.reopen();
    let (backup, export) =
        (db::back_up(&fixture).unwrap(), transfer::export_all(&fixture).unwrap());
    assert_eq!(fixture.add_named("B"), "task-2");
    erase(&mut fixture, "Plan");
    transfer::import(&mut fixture, &agent(), import_of(export), &mut |_| {}).unwrap();
    assert_eq!(fixture.add_named("C"), "task-3");
    erase(&mut fixture, "Plan");
    db::restore_backup(fixture.folder.path(), &backup).unwrap();
    assert_eq!(fixture.add_named("D"), "task-4");
}

#[test]
fn an_agent_keeps_its_label_where_it_also_worked_and_gets_it_back_with_a_restore() {
    let mut fixture = Fixture::with_plan(json!(["A", "B"]));
    let store = &mut fixture;
    store.create("Other", json!(["C"]));
    let both = store.claim_with(json!({ "workflow_id": "Other", "agent": "Both" })).value.agent;
    store.claim_as(&both);
    store.claim_as("Only");
    let backup = db::back_up(store).unwrap();
    let last_doer =
        |store: &Store, at| views::activity(store, at, None, 1).unwrap().remove(0).who.unwrap();

    erase(store, "Plan");
    assert_eq!(last_doer(store, "Other"), "Both");
    db::restore_backup(fixture.folder.path(), &backup).unwrap();
    assert_eq!(last_doer(&fixture, "Plan"), "Only");
}

#[test]
fn the_backups_that_hold_it_are_named_before_and_after() {
    let mut fixture = Fixture::with_plan(json!([]));
    fixture.reopen();
    let (store, person) = (&mut fixture, &Caller::person(None));
    ops::create_workflow(store, &agent(), &from(json!({ "feature_name": "Later" }))).unwrap();
    let holding = [db::backup_file(store.folder(), &db::back_up(store).unwrap())];
    let left_by_a_kill = db::backup_file(store.folder(), ".partial");
    ops::archive_workflow(store, person, "Later").unwrap();

    assert_eq!(ops::erasure(store, person, "Later").unwrap().backups, holding);
    std::fs::copy(&holding[0], &left_by_a_kill).unwrap();
    let erased = ops::erase_workflow(store, person, "Later").unwrap();
    assert_eq!((&erased.value[..], left_by_a_kill.exists()), (&holding[..], false));
    let last = history(store).pop().unwrap();
    assert_eq!(Some(last.position), erased.position);
    assert_eq!((last.action, last.changes.len()), (Action::PurgeWorkflow, 0));
}

#[test]
fn a_moved_task_and_its_history_outlast_the_workflow_that_it_left_or_joined() {
    for (from, to, left) in [("Plan", SECRET, "B"), (SECRET, "Plan", "ABC")] {
        let mut plan = Fixture::with_plan(json!(["A", "B"]));
        plan.create(SECRET, json!(["C"]));
        plan.edit(1, json!({ "workflow_id": from, "move_to": to }));
        let told = |plan: &Store| each!(views::activity(plan, "Plan", None, 99).unwrap(), position);
        let before = told(&plan);
        erase(&mut plan, SECRET);
        assert_eq!((each!(plan.tasks(), name).concat(), told(&plan)), (left.into(), before));
        assert!(!plan.leaves_on_disk(SECRET));
    }
}
