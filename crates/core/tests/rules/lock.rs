//! Files are read while no write lock is held, and what changes meanwhile is not lost.

use std::sync::{Arc, Mutex};
use std::time::Duration;
#[cfg(unix)]
use std::{fs::File, time::SystemTime};

use workflow_core::caller::Cancellation;
use workflow_core::rules::ClaimRequest;

use crate::support::*;

#[test]
fn a_claim_is_committed_and_the_lock_free_while_its_briefing_is_read() {
    let (scratch, mut sidecar) = with_plan(json!([touching("A", &["src/a.ts"])]));
    scratch.classes(&["src/a.ts"]);
    let (other, seen) = (Mutex::new(scratch.connect()), Arc::new(Mutex::new(Vec::new())));
    other.lock().unwrap().busy_timeout(Duration::ZERO).unwrap();
    let noted = seen.clone();
    // It is asked under the lock, and again at the end of the briefing's read.
    let cancellation = Cancellation::when(move || {
        let other = other.lock().unwrap();
        let is_free = other.execute_batch("BEGIN IMMEDIATE; ROLLBACK").is_ok();
        let status: String =
            other.query_row("SELECT status FROM tasks", [], |it| it.get(0)).unwrap();
        noted.lock().unwrap().push((is_free, status));
        false
    });
    let request = ClaimRequest { cancellation, ..ClaimRequest::default() };
    let claim = ops::claim_task(&mut sidecar.store, &sidecar.caller, PLAN, &request).unwrap();
    assert_eq!(keys(&claim.value.briefing.unwrap().file_summaries), ["src/a.ts"]);
    assert_eq!(*seen.lock().unwrap(), [(false, "pending".into()), (true, "in_progress".into())]);
}

#[test]
fn a_write_that_would_have_to_wait_changes_nothing_if_it_may_not() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    let (before, other, caller) = (scratch.dump(), scratch.connect(), sidecar.caller.clone());
    let claim = |store: &mut Store| ops::claim_task(store, &caller, PLAN, &ClaimRequest::default());
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(sidecar.if_unlocked(claim).is_none());
    other.execute_batch("ROLLBACK").unwrap();
    assert_eq!(scratch.dump(), before);
    assert!(sidecar.if_unlocked(claim).unwrap().unwrap().value.briefing.is_some());
}

#[test]
fn the_next_claim_keeps_clear_of_busy_files_among_the_tasks_that_a_completion_frees() {
    let (scratch, mut sidecar) = with_plan(json!([
        touching("Held", &["src/api/**"]),
        "First",
        { "name": "Busy", "dependencies": [2], "files": ["users.ts"] },
        { "name": "Free", "dependencies": [2], "files": ["page.ts"] },
    ]));
    scratch.classes(&["src/api/users.ts", "src/web/page.ts"]);
    sidecar.start();
    let (agent, entries) = (sidecar.start(), history(&sidecar).len());
    let next = sidecar.go_on("First", json!({ "agent": agent, "notes": "Done." }));
    assert_eq!(next.name(), "Free");
    assert_eq!(history(&sidecar).len(), entries + 1);
    assert_eq!(sidecar.record("First").output.notes, "Done.");
}

#[test]
fn agents_that_alter_one_table_at_once_lose_no_column() {
    let (scratch, mut sidecar) = with_plan(json!(["A"]));
    sidecar.ddl("CREATE TABLE t (id int);");
    std::thread::scope(|scope| {
        for agent in 0..4 {
            let mut own = scratch.sidecar();
            scope.spawn(move || {
                (0..15).for_each(|n| own.ddl(&format!("ALTER TABLE t ADD c{agent}_{n} int;")))
            });
        }
    });
    assert_eq!(columns(&sidecar.context().db_schemas["t"]).len(), 61);
}

/// Reading it would take an hour. Other systems would give it its full size on disk.
#[cfg(target_os = "linux")]
#[test]
fn a_huge_file_is_known_by_its_size_and_time() {
    let (scratch, mut sidecar) = with_plan(json!([{ "name": "Load dump.sql" }, after("B", &[1])]));
    let dump = File::options().write(true).open(scratch.write("shop/dump.sql", "")).unwrap();
    dump.set_len(1 << 40).unwrap();
    assert_eq!(keys(&sidecar.claim().brief().file_summaries), ["dump.sql"]);
    sidecar.summarise("dump.sql", json!({ "description": "Last night's data" }));
    sidecar.go_on(1, json!({ "modified_files": ["dump.sql"] }));
    assert!(!sidecar.file("dump.sql").stale);
    dump.set_modified(SystemTime::now() + Duration::from_secs(5)).unwrap();
    assert!(sidecar.file("dump.sql").stale);
}

/// Windows does not open a folder as a file.
#[cfg(unix)]
#[test]
fn a_folder_that_was_listed_before_shows_what_has_changed_since() {
    let (scratch, sidecar) = with_plan(json!([touching("A", &["src/*.ts"])]));
    scratch.classes(&["src/a.ts", "src/b.ts"]);
    scratch.write("shop/src/.gitignore", "b.ts\n");
    let age = |seconds, nanoseconds| {
        let time = SystemTime::UNIX_EPOCH + Duration::new(seconds, nanoseconds);
        File::open(scratch.folder("shop/src")).unwrap().set_modified(time).unwrap();
    };
    age(1_000_000, 123_456_700);
    assert_eq!(sidecar.briefed_files("A"), ["src/a.ts"]);
    scratch.write("shop/src/.gitignore", "a.ts\n");
    assert_eq!(sidecar.briefed_files("A"), ["src/b.ts"]);
    scratch.classes(&["src/c.ts"]);
    assert_eq!(sidecar.briefed_files("A"), ["src/b.ts", "src/c.ts"]);

    // As on a drive with FAT, which leaves a folder's time as it is.
    age(1_000_000, 0);
    assert_eq!(sidecar.briefed_files("A").len(), 2);
    scratch.classes(&["src/d.ts"]);
    age(1_000_000, 0);
    assert_eq!(sidecar.briefed_files("A").len(), 3);
}
