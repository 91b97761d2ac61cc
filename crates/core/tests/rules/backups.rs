//! Which backup is the way back, and what may be restored or written over.

use std::fs;
use std::path::PathBuf;

use workflow_core::Home;
use workflow_core::db::{self, Replaced};
use workflow_core::model::Setting;

use crate::support::*;

/// After the store is damaged, and the recommended backup restored.
fn tasks_after_advice(scratch: &Scratch) -> Vec<String> {
    scratch.write("data/workflow.db", "Not a database, and long enough to be read as one.");
    let data = scratch.folder("data");
    db::restore_backup(&data, &db::recommended_backup(&data).unwrap().name).unwrap();
    each!(scratch.person().tasks(), name)
}

fn back_up(scratch: &Scratch) -> PathBuf {
    db::backup_file(&scratch.folder("data"), &db::back_up(&scratch.store()).unwrap())
}

#[test]
fn a_backup_is_dated_by_what_it_holds_and_the_newest_sound_one_is_recommended() {
    let (scratch, _) = with_plan(json!(["A"]));
    let first = back_up(&scratch);
    scratch.person().add(json!("B"));
    back_up(&scratch);
    let listed = || json!(db::backups(&scratch.folder("data")));
    let (before, old) = (listed(), fs::read(&first).unwrap());
    fs::write(&first, &old).unwrap();
    assert_eq!(listed(), before);

    let odd = if cfg!(windows) { "zz from the laptop #1.db" } else { "zz from the laptop #1?.db" };
    fs::write(first.with_file_name(odd), &old).unwrap();
    assert_eq!(listed()[0], before[0]);
    fs::write(first.with_file_name("cut.db"), &old[..old.len() / 2]).unwrap();
    fs::write(first.with_file_name("workflow-2199-01-01-120000000-manual.db"), &old).unwrap();
    assert_eq!(tasks_after_advice(&scratch), ["A", "B"]);
}

#[test]
fn what_a_restore_gave_up_is_never_recommended() {
    let (scratch, _) = with_plan(json!(["A"]));
    scratch.person().add(json!("B"));
    let good = scratch.write("shop/good.db", "");
    db::back_up_into(&scratch.store(), &good).unwrap();
    scratch.person().add(json!("Mistake"));
    back_up(&scratch);
    db::restore_file(&scratch.folder("data"), &good).unwrap();
    assert_eq!([(); 2].map(|()| tasks_after_advice(&scratch)), [["A", "B"]; 2]);
}

#[test]
fn damage_that_only_a_check_sees_is_gone_after_a_restore() {
    const FREE_PAGE_COUNT: usize = 39;
    let (scratch, _) = with_plan(json!(["A"]));
    let (data, backup) = (scratch.folder("data"), back_up(&scratch));
    let mut bytes = fs::read(data.join(Store::FILE_NAME)).unwrap();
    bytes[FREE_PAGE_COUNT] += 1;
    fs::write(data.join(Store::FILE_NAME), bytes).unwrap();
    assert_eq!(each!(scratch.person().tasks(), name), ["A"]);
    refused!(db::check_store(&data), Storage::StoreDamaged { .. });
    assert!(matches!(db::restore_file(&data, &backup), Ok(Replaced::SetAside(_))));
    assert_eq!(db::check_store(&data), Ok(true));
}

#[test]
fn another_store_is_restored_with_what_is_only_in_its_log() {
    let [(other, mut open), (scratch, person)] =
        ["Apples", "Plums"].map(|it| with_plan(json!([it])));
    open.add(json!("Pears"));
    assert_eq!(person.search("plums").len(), 1);
    db::restore_file(&scratch.folder("data"), &other.home.join("data/workflow.db")).unwrap();
    let anywhere = scratch.sidecar_in(None);
    assert_eq!(each!(anywhere.tasks(), name), ["Apples", "Pears"]);
    assert_eq!(each!(anywhere.search("pears"), reference), ["task-2"]);
    assert!(anywhere.search("plums").is_empty());
}

#[test]
fn a_wrong_file_costs_the_store_nothing() {
    let (scratch, _sidecar) = with_plan(json!(["A"]));
    let (home, data, before) = (Home::new(&scratch.home), scratch.folder("data"), scratch.dump());
    let write = |name| db::write_file(&home, &data, &data.join(name), "");
    for part in ["workflow.db", "workflow.db-wal", "../data/workflow.db"] {
        refused!(write(part), Invalid::WouldOverwriteStore { .. });
    }
    refused!(write("no/b.db"), Storage::NoFolderToSaveIn { .. });
    let restore = |file: PathBuf| db::restore_file(&data, &file);
    refused!(restore(scratch.write("shop/notes.txt", "Dear diary")), Storage::BadBackup { .. });
    refused!(restore(data.join("../data/workflow.db")), Invalid::RestoreFromStore { .. });
    assert_eq!(scratch.dump(), before);
}

fn backups(fixture: &mut Fixture) -> Vec<String> {
    fixture.reopen();
    let entries = fs::read_dir(fixture.folder.path().join("backups")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

#[test]
fn the_first_write_of_a_day_takes_a_backup_that_opens_as_a_store() {
    let mut fixture = Fixture::with_plan(json!(["First"]));
    fixture.reopen();
    fixture.add_named("Later that day");
    fixture.wait(DAY);
    fixture.detail();
    assert_eq!(backups(&mut fixture), ["workflow-2030-01-01.db"]);

    let restored = tempfile::tempdir().unwrap();
    fs::copy(
        fixture.folder.path().join("backups/workflow-2030-01-01.db"),
        restored.path().join("workflow.db"),
    )
    .unwrap();
    let tasks = Client::in_plan(Store::open(restored.path()).unwrap()).detail().tasks;
    assert_eq!(tasks.iter().map(|task| &task.name).collect::<Vec<_>>(), ["First"]);
}

#[test]
fn the_last_ten_are_kept_beside_any_copy_that_a_person_made() {
    let mut fixture = Fixture::with_plan(json!([]));
    fixture.reopen();
    fs::write(fixture.folder.path().join("backups/workflow-2020-keep.db"), "").unwrap();
    fs::write(fixture.folder.path().join("backups/.partial"), "left by a killed process").unwrap();
    for day in 2..=13 {
        fixture.wait(DAY);
        fixture.add_named(&format!("Day {day}"));
    }
    let kept = (4..=13).map(|day| format!("workflow-2030-01-{day:02}.db"));
    assert_eq!(
        backups(&mut fixture),
        ["workflow-2020-keep.db".to_owned()].into_iter().chain(kept).collect::<Vec<_>>()
    );
}

#[test]
fn a_clock_that_was_wrong_costs_no_backup() {
    let mut fixture = Fixture::with_plan(json!([]));
    ops::change_setting(&mut fixture, &Setting::BACKUPS_KEPT, "2").unwrap();
    for (step, days) in [365, 1, -365, 1, 1].into_iter().enumerate() {
        fixture.sleep(days * DAY);
        fixture.add_named(&format!("Step {step}"));
    }
    let days = ["2030-01-03", "2030-01-04", "2031-01-01", "2031-01-02"];
    assert_eq!(backups(&mut fixture), days.map(|day| format!("workflow-{day}.db")));
}

#[test]
fn a_copy_of_a_damaged_store_pushes_out_no_sound_one() {
    let mut fixture = Fixture::with_plan(json!(["A"]));
    ops::change_setting(&mut fixture, &Setting::BACKUPS_KEPT, "1").unwrap();
    fixture.reopen();
    // The index now claims an order that its entries are not in.
    let damage = "PRAGMA writable_schema = ON; UPDATE sqlite_schema
                  SET sql = replace(sql, ', name)', ', type)') WHERE name = 'tasks_by_name'";
    let file = fixture.folder.path().join(Store::FILE_NAME);
    rusqlite::Connection::open(file).unwrap().execute_batch(damage).unwrap();
    fixture.reopen();
    fixture.wait(DAY);
    fixture.add_named("B");
    assert_eq!(backups(&mut fixture), ["workflow-2030-01-01.db", "workflow-2030-01-02.db"]);
}

#[test]
fn a_backup_that_fails_does_not_fail_the_write() {
    let mut fixture = Fixture::with_plan(json!([]));
    fixture.reopen();
    let backups = fixture.folder.path().join("backups");
    fs::remove_dir_all(&backups).unwrap();
    fs::write(&backups, "a file in the way").unwrap();
    assert_eq!(fixture.add_named("Still saved"), "task-1");
}

#[cfg(unix)]
#[test]
fn the_store_and_its_backups_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let mut fixture = Fixture::with_plan(json!([]));
    fixture.reopen();
    for file in ["workflow.db", "workflow.db-wal", "backups/workflow-2030-01-01.db"] {
        assert_eq!(
            fs::metadata(fixture.folder.path().join(file)).unwrap().permissions().mode() & 0o077,
            0,
            "{file}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_rescue_is_made_once_and_named_by_every_failure_that_follows() {
    let Fixture { client: store, folder, .. } = Fixture::with_plan(json!(["A"]));
    std::fs::remove_file(folder.path().join(Store::FILE_NAME)).unwrap();
    let first = store.data_version().unwrap_err();
    let is_rescue =
        |remark: &Remark| matches!(remark, Remark::Rescued(name) if name.contains("-rescued-"));
    assert!(first.remarks().iter().any(is_rescue), "{first:?}");
    assert_eq!(store.data_version(), Err(first));
}
