//! Schemas from SQL, one migration after another.

use workflow_outline::SkipReason;

use crate::support::*;

#[test]
fn migrations_build_on_the_tables_that_are_saved() {
    let (_scratch, mut sidecar) = with_plan(json!(["List users"]));
    let first = "CREATE TABLE users (id BIGINT PRIMARY KEY, mail TEXT); CREATE TABLE old (id INT);";
    assert_eq!(sidecar.send(ops::save_ddl, first).unwrap().tables, ["users", "old"]);
    let second = "ALTER TABLE USERS ADD COLUMN age INT;\nALTER TABLE users RENAME COLUMN mail TO email;\nDROP TABLE old;";
    assert_eq!(sidecar.send(ops::save_ddl, second).unwrap().dropped, ["old"]);
    let saved = sidecar.read(views::whole_context).db_schemas;
    assert_eq!(keys(&saved), vec!["users"]);
    assert_eq!(columns(&saved["users"]), vec!["id", "email", "age"]);
    assert_eq!(sidecar.claim().brief().db_schemas, saved);
}

#[test]
fn statements_that_are_passed_over_are_reported() {
    use Warning::{HarmlessSkipped as Harmless, StatementSkipped as One};
    let (_scratch, mut sidecar) = with_plan(json!([]));
    let ddl = "CREATE TABLE a (id INT);\nINSERT INTO a VALUES (1);\nINSERT INTO a VALUES (2);\n\
               ALTER TABLE nowhere ADD b INT;\nCREATE TABLE 1 2 3;";
    let saved = sidecar.send(ops::save_ddl, ddl).unwrap();
    assert_eq!(saved.tables, ["a"]);
    let [One { skipped: alter }, One { skipped: create }, Harmless { skipped }] =
        &saved.warnings[..]
    else {
        panic!("{:?}", saved.warnings)
    };
    assert_eq!((alter.line, alter.reason), (4, SkipReason::UnknownTable));
    assert!(alter.statement.contains("nowhere"));
    assert_eq!((create.line, create.reason), (5, SkipReason::Unparsed));
    assert_eq!(each!(skipped, statement.starts_with("INSERT INTO a")), [true; 2]);
}
