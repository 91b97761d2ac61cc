//! Schemas from SQL, one migration after another.

use serde_json::{Value, json};

use crate::support::{Sidecar, assert_mentions, keys, pluck, with_plan};

fn schemas(sidecar: &mut Sidecar) -> Value {
    sidecar.call("get_context", json!({}))["db_schemas"].take()
}

#[test]
fn migrations_build_on_the_tables_that_are_saved() {
    let (_scratch, mut sidecar) = with_plan(json!(["List users"]));
    let first = "CREATE TABLE users (id BIGINT PRIMARY KEY, mail TEXT); CREATE TABLE old (id INT);";
    assert_eq!(
        sidecar.call("add_db_schema", json!({ "ddl": first })),
        json!({ "status": "success", "tables": ["users", "old"] })
    );
    let second = "ALTER TABLE USERS ADD COLUMN age INT;\nALTER TABLE users RENAME COLUMN mail TO email;\nDROP TABLE old;";
    assert_eq!(sidecar.call("add_db_schema", json!({ "ddl": second }))["dropped"], json!(["old"]));
    let saved = schemas(&mut sidecar);
    assert_eq!(keys(&saved), ["users"]);
    assert_eq!(pluck(&saved["users"]["columns"], "name"), json!(["id", "email", "age"]));
    assert_eq!(sidecar.call("claim_task", json!({}))["db_schemas"], saved);
}

#[test]
fn statements_that_are_passed_over_are_reported() {
    let (_scratch, mut sidecar) = with_plan(json!([]));
    let ddl = "CREATE TABLE a (id INT);\nINSERT INTO a VALUES (1);\nINSERT INTO a VALUES (2);\n\
               ALTER TABLE nowhere ADD b INT;\nCREATE TABLE 1 2 3;";
    let saved = sidecar.call("add_db_schema", json!({ "ddl": ddl }));
    assert_eq!(saved["tables"], json!(["a"]));
    assert_mentions(&saved["warnings"][0], &["line 4", "nowhere", "not known"]);
    assert_mentions(&saved["warnings"][1], &["line 5", "could not be parsed"]);
    assert_mentions(&saved["warnings"][2], &["INSERT INTO a", "×2"]);
}

#[test]
fn a_call_that_gives_no_table_says_why_and_changes_nothing() {
    let (scratch, mut sidecar) = with_plan(json!([]));
    let before = scratch.dump();
    for (arguments, code, parts) in [
        (json!({ "ddl": "SELECT 1;" }), "invalid_argument", &["ddl", "CREATE TABLE", "SELECT"][..]),
        (json!({ "ddl": "ALTER TABLE a ADD b INT" }), "invalid_argument", &["line 1", "not known"]),
        (json!({ "ddl": "-- x\n".repeat(60_000) }), "too_large", &["ddl", "without its data"]),
        (
            json!({ "ddl": "CREATE TABLE a (b INT)", "schema": { "columns": ["c"] } }),
            "invalid_argument",
            &["one of the two"],
        ),
        (json!({}), "invalid_argument", &["table_name", "ddl"]),
        (json!({ "table_name": "a" }), "invalid_argument", &["schema", "columns"]),
    ] {
        assert_mentions(sidecar.refused("add_db_schema", arguments, code), parts);
    }
    assert_eq!(scratch.dump(), before);
}
