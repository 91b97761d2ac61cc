//! Schemas from SQL, one migration after another.

use workflow_core::model::{Framework, Invalid};
use workflow_outline::SkipReason;

use crate::support::*;

#[test]
fn migrations_build_on_the_tables_that_are_saved() {
    let (_scratch, mut sidecar) = with_plan(json!(["List users"]));
    let first = "CREATE TABLE users (id BIGINT PRIMARY KEY, mail TEXT); CREATE TABLE old (id INT);";
    assert_eq!(sidecar.send(ops::save_ddl, first).unwrap().tables, ["users", "old"]);
    let second = "ALTER TABLE USERS ADD COLUMN age INT;\nALTER TABLE users RENAME COLUMN mail TO email;\nDROP TABLE old;";
    assert_eq!(sidecar.send(ops::save_ddl, second).unwrap().dropped, ["old"]);
    let saved = sidecar.read(crate::long_views::whole_context).db_schemas;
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

/// The warnings or the error of each script, saved in turn.
fn answers<const N: usize>(scripts: [&str; N]) -> [Result<Vec<Warning>>; N] {
    let mut plan = Fixture::with_plan(json!(["One"]));
    scripts.map(|script| Ok(ops::save_ddl(&mut plan, &agent(), PLAN, script)?.warnings))
}

#[test]
fn a_saved_table_outlives_a_broken_script_and_its_index_is_found() {
    let [_, broken, dropped] = answers([
        "CREATE TABLE Users (mail text); CREATE INDEX ix_mail ON users (mail)",
        "DROP TABLE IF EXISTS users; CREATE TABLE users (id int primary key name text);",
        "DROP INDEX ix_mail",
    ]);
    let broken = broken.unwrap_err();
    let [Remark::Warning(Warning::StatementSkipped { skipped }), ..] = broken.remarks() else {
        panic!("{broken:?}")
    };
    assert_eq!((skipped.line, skipped.statement.as_str()), (1, "CREATE TABLE users"));
    assert_eq!(dropped, Ok(vec![]));
}

#[test]
fn a_framework_s_schema_is_told_where_its_sql_is() {
    let [rails, prisma] = answers([
        "create_table \"users\", force: :cascade do |t|\n  t.string \"name\"\nend",
        "model User {\n  id Int @id\n}",
    ]);
    assert_eq!(cause_of(rails), Invalid::NotSql { framework: Framework::Rails }.into());
    assert_eq!(cause_of(prisma), Invalid::NotSql { framework: Framework::Prisma }.into());
}

#[test]
fn harmless_statements_share_a_warning_with_one_total_and_their_lines() {
    let settings: String = ('a'..='j').map(|name| format!("SET {name} = 1;\n")).collect();
    let [answer] = answers([&format!("CREATE TABLE t (a int);\n{settings}SET a = 2")]);
    let warnings = answer.unwrap();
    let [warning @ Warning::HarmlessSkipped { skipped }] = &warnings[..] else {
        panic!("{warnings:?}")
    };
    assert_eq!(skipped.iter().map(|it| it.line).collect::<Vec<_>>(), Vec::from_iter(2..=12));
    // Only the sentence counts the repeats and cuts the list short.
    let expected = "Skipped 11 that shape no table, or take a migration back: \
        'SET a' ×2 (from line 2), 'SET b' (line 3), 'SET c' (line 4), 'SET d' (line 5), \
        'SET e' (line 6), 'SET f' (line 7), 'SET g' (line 8), 'SET h' (line 9), and others.";
    assert_eq!(warning.to_string(), expected);
}
