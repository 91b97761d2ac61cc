use std::fs;

use workflow_core::db::{self, Occasion};
use workflow_core::model::{Action, Setting, Storage};

use crate::support::*;

fn names(store: &Client) -> String {
    store.detail().tasks.into_iter().map(|t| t.name).collect()
}

fn newest(fixture: &Fixture, occasion: Occasion) -> String {
    db::backups(fixture.folder.path()).into_iter().find(|b| b.occasion == occasion).unwrap().name
}

#[test]
fn a_restore_reaches_open_connections_reissues_no_id_and_can_be_reversed() {
    let mut fixture =
        Fixture::with_plan(json!([{ "name": "A", "group": "G" }, { "name": "B", "parent": "A" }]));
    let backup = db::back_up(&fixture).unwrap();
    fixture.add_named("C");
    let handle = fixture.claim().value.agent;
    let position = views::history_position(&fixture).unwrap();

    db::restore_backup(fixture.folder.path(), &backup).unwrap();
    assert_eq!(names(&fixture), "AB");
    let marks = views::marks_after(&fixture, position, 10).unwrap();
    assert_eq!(marks.iter().map(|mark| mark.action).collect::<Vec<_>>(), [Action::RestoreBackup]);
    assert_eq!(fixture.add_named("D"), "task-4");
    let next = fixture.claim().value;
    assert_eq!((handle.ends_with("-1"), next.agent.ends_with("-2")), (true, true));
    assert_eq!(next.briefing.unwrap().task.name, "B");

    db::restore_backup(fixture.folder.path(), &newest(&fixture, Occasion::BeforeRestore)).unwrap();
    assert_eq!((names(&fixture).as_str(), fixture.add_named("E").as_str()), ("ABC", "task-5"));
}

#[test]
fn a_damaged_or_missing_store_is_restored_and_what_was_there_is_kept() {
    for damage in [Some("not a database"), Some(""), None] {
        let mut fixture = Fixture::with_plan(json!(["A"]));
        let backup = db::back_up(&fixture).unwrap();
        fixture.add_named("B");
        db::back_up(&fixture).unwrap();
        let Fixture { client: store, folder, .. } = fixture;
        drop(store);
        let file = folder.path().join(Store::FILE_NAME);
        damage.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        assert!(Store::open(folder.path()).is_err());

        db::restore_backup(folder.path(), &backup).unwrap();
        let mut store = Client::in_plan(Store::open(folder.path()).unwrap());
        let added = store.try_add(json!("C"));
        assert_eq!(
            (names(&store).as_str(), json!(added.unwrap().value.task_ids)),
            ("AC", json!(["task-1003"]))
        );
        let mut files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let aside = files.find(|path| {
            path.to_string_lossy().contains("damaged-")
                && path.extension().is_some_and(|e| e == "db")
        });
        assert_eq!(aside.map(|path| fs::read_to_string(path).unwrap()).as_deref(), damage);
    }
}

#[test]
fn a_bad_backup_changes_nothing() {
    let fixture = Fixture::with_plan(json!(["A"]));
    let (folder, backups) = (fixture.folder.path(), fixture.folder.path().join("backups"));
    let whole = fs::read(backups.join(db::back_up(&fixture).unwrap())).unwrap();
    rusqlite::Connection::open(backups.join("foreign.db"))
        .unwrap()
        .execute_batch("CREATE TABLE t (x)")
        .unwrap();
    for (name, bytes) in
        [("empty.db", &[][..]), ("text.db", b"Dear diary"), ("cut.db", &whole[..whole.len() / 2])]
    {
        fs::write(backups.join(name), bytes).unwrap();
    }
    for name in ["empty.db", "text.db", "cut.db", "foreign.db"] {
        assert_eq!(
            cause_of(db::restore_backup(folder, name)),
            Storage::BadBackup { name: name.into() }.into()
        );
    }
    assert_eq!(db::restore_backup(folder, "../workflow.db").unwrap_err().code(), Code::NotFound);
    assert_eq!((names(&fixture).as_str(), views::history_position(&fixture).unwrap()), ("A", 1));
    assert!(fs::read_dir(backups).unwrap().all(|entry| entry.unwrap().path().is_file()));
}

#[test]
fn a_backup_of_an_earlier_format_is_upgraded_as_it_is_restored() {
    let fixture = Fixture::with_plan(json!([]));
    db::back_up(&fixture).unwrap();
    let old = rusqlite::Connection::open(fixture.folder.path().join("backups/old.db")).unwrap();
    old.execute_batch(include_str!("../../../cli/tests/binary/stores/format-1.sql")).unwrap();
    db::restore_backup(fixture.folder.path(), "old.db").unwrap();
    assert_eq!(views::board(&fixture, "Shop").unwrap().cards.len(), 8);
}

#[test]
fn the_setting_decides_how_many_automatic_backups_stay() {
    let mut fixture = Fixture::with_plan(json!([]));
    ops::change_setting(&mut fixture, &Setting::BACKUPS_KEPT, "2").unwrap();
    db::back_up(&fixture).unwrap();
    for day in 2..6 {
        fixture.wait(DAY);
        fixture.add_named(&format!("Day {day}"));
    }
    fixture.reopen();
    let kept: Vec<_> = db::backups(fixture.folder.path()).iter().map(|b| b.occasion).collect();
    assert_eq!(kept, [Occasion::Daily, Occasion::Daily, Occasion::Manual]);
}

#[test]
fn a_restore_costs_no_backup() {
    let mut fixture = Fixture::with_plan(json!([]));
    ops::change_setting(&mut fixture, &Setting::BACKUPS_KEPT, "1").unwrap();
    let early = db::back_up(&fixture).unwrap();
    ops::change_setting(&mut fixture, &Setting::BACKUPS_KEPT, "3").unwrap();
    for day in 2..6 {
        fixture.wait(DAY);
        fixture.add_named(&format!("Day {day}"));
    }
    fixture.reopen();
    db::restore_backup(fixture.folder.path(), &early).unwrap();
    fixture.wait(DAY);
    fixture.add_named("Later");
    fixture.reopen();
    let kept: Vec<_> = db::backups(fixture.folder.path()).iter().map(|b| b.occasion).collect();
    assert_eq!((kept.len(), kept.contains(&Occasion::BeforeRestore)), (6, true), "{kept:?}");
}
