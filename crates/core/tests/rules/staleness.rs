//! Nothing stale passes for fresh, by any route to an agent.

use std::fs;

use workflow_core::transfer;

use crate::support::*;

const USERS: &str = "CREATE TABLE users (id int, mail text);";
const RENAME: &str = "ALTER TABLE users RENAME COLUMN mail TO email;";
const UNREADABLE: &str = "ALTER TABLE users SCRAMBLE mail;";

/// With the summary of `Pay.java` and the table `users`, both true of the files.
fn described() -> (Scratch, Client) {
    let (scratch, mut sidecar) = with_plan(json!([touching("Bill users", &["Pay.java"])]));
    scratch.write("shop/Pay.java", "class Pay {\n  void charge() {}\n}\n");
    scratch.write("shop/db/1_users.sql", USERS);
    sidecar.summarise("Pay.java", json!({ "description": "Pays", "methods": ["charge: once"] }));
    sidecar.ddl(USERS);
    (scratch, sidecar)
}

fn change_files(scratch: &Scratch, migration: &str) {
    scratch.write("shop/Pay.java", "class Pay {\n  void refund() {}\n}\n");
    scratch.write("shop/db/2_change.sql", migration);
}

/// The summary's mark and last method, then the table's mark and last column.
fn briefed(sidecar: &Client) -> Value {
    let briefing = sidecar.briefing(1);
    let (file, table) = (&briefing.file_summaries["Pay.java"], &briefing.db_schemas["users"]);
    json!([file.stale, file.summary.methods.last(), table.contains_key("stale"), columns(table)[1]])
}

#[test]
fn a_summary_says_when_its_file_has_changed_or_gone() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let [file, outside] = ["shop/a.rs", "elsewhere/b.rs"].map(|name| scratch.write(name, "one"));
    for path in ["a.rs", "../elsewhere/b.rs", outside.to_str().unwrap()] {
        sidecar.summarise(path, json!({}));
    }
    fs::write(&outside, "never read").unwrap();
    let flags = || {
        let (summary, names) = (sidecar.file("a.rs"), sidecar.read(views::context_references));
        json!([summary.stale, summary.missing, json!(names)["stale_files"]])
    };
    fs::write(&file, "one").unwrap();
    assert_eq!(flags(), json!([false, false, null]));
    fs::write(&file, "three").unwrap();
    assert_eq!(flags(), json!([true, false, ["a.rs"]]));
    fs::remove_file(&file).unwrap();
    assert_eq!(flags(), json!([false, true, ["a.rs"]]));
}

#[test]
fn a_summary_written_ahead_of_its_file_goes_stale_when_the_file_appears() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    warned!(sidecar.summarise("a.rs", json!({})), FileNotFound { .. });
    assert!(!sidecar.file("a.rs").missing);
    scratch.write("shop/a.rs", "");
    assert!(sidecar.file("a.rs").stale);
}

#[test]
fn every_read_of_a_schema_follows_a_migration_that_nobody_reported_or_says_stale() {
    let (scratch, mut sidecar) = described();
    for (migration, column, is_stale) in [(RENAME, "email", false), (UNREADABLE, "mail", true)] {
        change_files(&scratch, migration);
        let claim = sidecar.claim_with(json!({ "task_id": 1, "takeover": true }));
        let (context, briefing) =
            (sidecar.read(crate::long_views::whole_context), sidecar.briefing(1));
        for tables in [&context.db_schemas, &briefing.db_schemas, &claim.brief().db_schemas] {
            assert_eq!(columns(&tables["users"]), ["id", column]);
            assert_eq!(tables["users"].get("stale"), is_stale.then_some(&json!(true)));
        }
        let hit =
            sidecar.search("users").into_iter().find(|it| json!(it.kind) == "schema").unwrap();
        assert_eq!((hit.stale, hit.snippet().contains("email")), (is_stale, !is_stale));
        let names = json!(sidecar.read(views::context_references));
        assert_eq!(names["stale_schemas"], json!(is_stale.then_some(["users"])));
    }
}

#[test]
fn undoing_a_newer_account_brings_back_the_stale_one_as_stale() {
    let (scratch, mut sidecar) = described();
    change_files(&scratch, UNREADABLE);
    sidecar.summarise("Pay.java", json!({ "methods": ["refund"] }));
    sidecar.ddl("CREATE TABLE users (id int, liam text)");
    assert_eq!(briefed(&sidecar), json!([false, "refund", false, "liam"]));
    (0..2).for_each(|_| scratch.person().undo());
    assert_eq!(briefed(&sidecar), json!([true, "void refund()", true, "mail"]));
}

#[test]
fn what_a_workflow_brings_to_its_project_is_not_taken_on_trust() {
    let scratch = Scratch::new();
    let mut desktop = scratch.sidecar_in(None);
    desktop.create("Plan", json!([touching("Bill users", &["Pay.java"])]));
    desktop.naming("Plan").summarise("Pay.java", json!({ "methods": ["charge"] }));
    desktop.ddl(USERS);
    change_files(&scratch, RENAME);
    scratch.link("Plan", "shop");
    assert_eq!(briefed(&scratch.sidecar()), json!([true, "void refund()", false, "email"]));
}

/// Earlier formats hold a table's schema alone, and a summary with its stamp.
#[test]
fn context_as_earlier_releases_stored_it_is_held_against_the_files_too() {
    let (scratch, sidecar) = described();
    let strip = "UPDATE context_items
                 SET body = json_remove(body, '$.table.\"$origin\"', '$.file.fingerprint')
                 WHERE body LIKE '%$origin%' OR body LIKE '%fingerprint%'";
    assert_eq!(scratch.connect().execute(strip, []).unwrap(), 2);
    assert_eq!(briefed(&sidecar), json!([false, "charge: once", false, "mail"]));
    change_files(&scratch, RENAME);
    assert_eq!(briefed(&sidecar), json!([true, "void refund()", false, "email"]));
    change_files(&scratch, UNREADABLE);
    assert_eq!(briefed(&sidecar), json!([true, "void refund()", true, "mail"]));
}

#[test]
fn an_export_is_held_against_the_files_where_it_is_imported() {
    let ((scratch, sidecar), other) = (described(), Scratch::new());
    other.write("shop/Pay.java", &fs::read_to_string(scratch.home.join("shop/Pay.java")).unwrap());
    other.write("shop/db/1_users.sql", USERS);
    change_files(&scratch, UNREADABLE);
    let plans = vec![from(json!(sidecar.read(transfer::export)))];
    let (import, mut theirs) = (transfer::Import { plans, ..Default::default() }, other.person());
    transfer::import(&mut theirs.store, &theirs.caller, import, &mut |_| {}).unwrap();
    assert_eq!(briefed(&theirs), json!([false, "charge: once", false, "mail"]));
    change_files(&other, UNREADABLE);
    assert_eq!(briefed(&theirs), json!([true, "void refund()", true, "mail"]));
}
