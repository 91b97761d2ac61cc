//! Nothing stale passes for fresh, when it comes by an import or from a teammate.

use serde_json::{Value, json};

use crate::moving::{clone, remote};
use crate::support::{Scratch, Sidecar};

const OLD: &str = "class Pay {\n  void charge() {}\n}\n";
const NEW: &str = "class Pay {\n  void refund() {}\n}\n";
const USERS: &str = "CREATE TABLE users (id int, mail text);";
const RENAME: &str = "ALTER TABLE users RENAME COLUMN mail TO email;";
const UNREADABLE: &str = "ALTER TABLE users SCRAMBLE mail;";

/// Saves the summary of `Pay.java` and the table `users`, both true of the files.
fn describe(scratch: &Scratch, sidecar: &mut Sidecar) {
    scratch.write("shop/Pay.java", OLD);
    scratch.write("shop/db/1_users.sql", USERS);
    let written =
        json!({ "file_path": "Pay.java", "description": "Pays", "methods": ["charge: once"] });
    sidecar.call("add_file_summary", written);
    sidecar.call("add_db_schema", json!({ "ddl": USERS }));
}

fn change_files(scratch: &Scratch, migration: &str) {
    scratch.write("shop/Pay.java", NEW);
    scratch.write("shop/db/2_change.sql", migration);
}

/// The summary's mark and last method, then the table's mark and last column.
fn briefed(sidecar: &mut Sidecar) -> Value {
    let briefing = sidecar.call("get_task_context", json!({ "task_id": 1 }));
    let (file, table) = (&briefing["file_summaries"]["Pay.java"], &briefing["db_schemas"]["users"]);
    let method = file["methods"].as_array().and_then(|methods| methods.last());
    json!([file["stale"], method, table["stale"], table["columns"][1]["name"]])
}

fn fresh() -> Value {
    json!([null, "charge: once", null, "mail"])
}

fn stale() -> Value {
    json!([true, "void refund()", true, "mail"])
}

fn tasks() -> Value {
    json!([{ "name": "Bill users", "files": ["Pay.java"] }])
}

#[test]
fn what_another_tool_wrote_of_a_file_is_not_taken_on_trust() {
    let scratch = Scratch::new();
    scratch.write("shop/db/1_users.sql", USERS);
    change_files(&scratch, RENAME);
    let workflow = json!({
        "feature_name": "Plan",
        "tasks": [{ "id": "task-1", "name": "Bill users in Pay.java" }],
        "file_summaries": { "Pay.java": { "methods": ["charge"] }, "Gone.java": { "methods": ["x"] } },
        "db_schemas": { "users": { "columns": [{ "name": "id" }, { "name": "mail" }] } },
    });
    scratch.shell_in("shop").pipe(workflow.to_string(), &["import", "-"]);
    let mut sidecar = scratch.in_project("shop");
    assert_eq!(briefed(&mut sidecar), stale());
    let reply = sidecar.call("get_file_summary", json!({ "file_path": "Gone.java" }));
    assert_eq!(reply["missing"], true);
}

#[test]
fn what_is_stale_is_stale_for_a_teammate_with_the_same_files() {
    let [ann, bo] = [Scratch::new(), Scratch::new()];
    let origin = remote(&ann, "shop");
    let [hers, his] = [&ann, &bo].map(|person| clone(person, &origin, "shop"));
    let mut sidecar = ann.in_project("shop");
    sidecar.call("create", json!({ "feature_name": "Plan", "tasks": tasks() }));
    describe(&ann, &mut sidecar);
    sidecar.close();
    bo.write("shop/db/1_users.sql", USERS);
    [&ann, &bo].into_iter().for_each(|person| change_files(person, UNREADABLE));
    hers.run(&["share", "Plan", "--yes"]);
    his.run(&["sync"]);
    let mut sidecar = bo.in_project("shop");
    assert_eq!(briefed(&mut sidecar), stale());

    // The version that Ann described, in a checkout with other line ends.
    bo.write("shop/Pay.java", &OLD.replace('\n', "\r\n"));
    bo.write("shop/db/2_change.sql", "");
    assert_eq!(briefed(&mut sidecar), fresh());
}
