use std::fs;

use serde_json::json;
use workflow_core::model::Setting;
use workflow_core::{Store, ops};

use crate::in_plan;
use crate::support::{DAY, Fixture};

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
    let mut fixture = Fixture::with_plan(json!([{ "name": "First" }]));
    fixture.reopen();
    fixture.add("Later that day");
    fixture.wait(DAY);
    in_plan::detail(&fixture.store);
    assert_eq!(backups(&mut fixture), ["workflow-2030-01-01.db"]);

    let restored = tempfile::tempdir().unwrap();
    fs::copy(
        fixture.folder.path().join("backups/workflow-2030-01-01.db"),
        restored.path().join("workflow.db"),
    )
    .unwrap();
    let tasks = in_plan::detail(&Store::open(restored.path()).unwrap()).tasks;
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
        fixture.add(&format!("Day {day}"));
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
    ops::change_setting(&mut fixture.store, &Setting::BACKUPS_KEPT, "2").unwrap();
    for (step, days) in [365, 1, -365, 1, 1].into_iter().enumerate() {
        fixture.sleep(days * DAY);
        fixture.add(&format!("Step {step}"));
    }
    let days = ["2030-01-03", "2030-01-04", "2031-01-01", "2031-01-02"];
    assert_eq!(backups(&mut fixture), days.map(|day| format!("workflow-{day}.db")));
}

#[test]
fn a_copy_of_a_damaged_store_pushes_out_no_sound_one() {
    let mut fixture = Fixture::with_plan(json!([{ "name": "A" }]));
    ops::change_setting(&mut fixture.store, &Setting::BACKUPS_KEPT, "1").unwrap();
    fixture.reopen();
    // The index now claims an order that its entries are not in.
    let damage = "PRAGMA writable_schema = ON; UPDATE sqlite_schema
                  SET sql = replace(sql, ', name)', ', type)') WHERE name = 'tasks_by_name'";
    let file = fixture.folder.path().join(Store::FILE_NAME);
    rusqlite::Connection::open(file).unwrap().execute_batch(damage).unwrap();
    fixture.reopen();
    fixture.wait(DAY);
    fixture.add("B");
    assert_eq!(backups(&mut fixture), ["workflow-2030-01-01.db", "workflow-2030-01-02.db"]);
}

#[test]
fn a_backup_that_fails_does_not_fail_the_write() {
    let mut fixture = Fixture::with_plan(json!([]));
    fixture.reopen();
    let backups = fixture.folder.path().join("backups");
    fs::remove_dir_all(&backups).unwrap();
    fs::write(&backups, "a file in the way").unwrap();
    assert_eq!(fixture.add("Still saved"), "task-1");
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
    use workflow_core::model::Remark;

    let Fixture { store, folder, .. } = Fixture::with_plan(json!([{ "name": "A" }]));
    std::fs::remove_file(folder.path().join(Store::FILE_NAME)).unwrap();
    let first = store.data_version().unwrap_err();
    let is_rescue =
        |remark: &Remark| matches!(remark, Remark::Rescued(name) if name.contains("-rescued-"));
    assert!(first.remarks().iter().any(is_rescue), "{first:?}");
    assert_eq!(store.data_version(), Err(first));
}
