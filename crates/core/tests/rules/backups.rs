//! Which backup is the way back, and what may be restored or written over.

use std::fs;
use std::path::PathBuf;

use workflow_core::db::{self, Replaced};
use workflow_core::{Home, Store};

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
    refused!(write("no/b.db"), Storage::CannotSave { detail, .. } if detail.contains("folder"));
    let restore = |file: PathBuf| db::restore_file(&data, &file);
    refused!(restore(scratch.write("shop/notes.txt", "Dear diary")), Storage::BadBackup { .. });
    refused!(restore(data.join("../data/workflow.db")), Invalid::RestoreFromStore { .. });
    assert_eq!(scratch.dump(), before);
}
