//! DDL through a store: what is kept between calls, and what the caller is told.

use serde_json::json;
use workflow_core::model::{Framework, Invalid, Remark, Warning};
use workflow_core::{Result, ops};

use crate::support::{Fixture, PLAN, agent, cause_of};

/// The warnings or the error of each script, saved in turn.
fn answers<const N: usize>(scripts: [&str; N]) -> [Result<Vec<Warning>>; N] {
    let Fixture { mut store, folder: _folder, .. } = Fixture::with_plan(json!([{ "name": "One" }]));
    scripts.map(|script| Ok(ops::save_ddl(&mut store, &agent(), PLAN, script)?.warnings))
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
