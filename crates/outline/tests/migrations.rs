//! Statements that change tables, in a script or saved earlier.

use serde_json::{Value, json};
use workflow_outline::{Ddl, SkipReason, read_ddl};

fn over(saved: &Value, script: &str) -> Ddl {
    let table =
        |(name, schema): (&String, &Value)| (name.clone(), schema.as_object().unwrap().clone());
    read_ddl(script, &saved.as_object().unwrap().iter().map(table).collect::<Vec<_>>())
}

fn tables(ddl: &Ddl) -> Value {
    ddl.tables.iter().cloned().collect()
}

fn problems(ddl: &Ddl) -> Vec<SkipReason> {
    ddl.skipped
        .iter()
        .filter(|skipped| !skipped.is_harmless)
        .map(|skipped| skipped.reason)
        .collect()
}

/// The result is the same whether the steps come in one script or one at a time.
fn migrated(steps: &[&str]) -> Value {
    let mut saved = json!({});
    for step in steps {
        let ddl = over(&saved, step);
        assert_eq!(problems(&ddl), [], "{step}");
        let all = saved.as_object_mut().unwrap();
        all.retain(|name, _| !ddl.dropped.contains(name));
        all.extend(ddl.tables.into_iter().map(|(name, schema)| (name, schema.into())));
    }
    assert_eq!(tables(&over(&json!({}), &steps.join(";\n"))), saved);
    saved
}

#[test]
fn mysql_alterations() {
    let result = migrated(&[
        "CREATE TABLE t (id INT PRIMARY KEY, a INT COMMENT 'kept', b INT, c INT,
           KEY ab (a, b), KEY only_c (c), CONSTRAINT fk FOREIGN KEY (c) REFERENCES u (id))",
        "ALTER TABLE `t` ADD `first` DATE FIRST, ADD COLUMN (x INT, y INT), ALGORITHM=INPLACE",
        "ALTER TABLE `t` MODIFY id BIGINT NOT NULL, CHANGE a 名称 VARCHAR(9) AFTER y",
        "ALTER TABLE `t` DROP FOREIGN KEY fk, DROP COLUMN `b`, DROP x, COMMENT = '表'",
        "DROP INDEX only_c ON `t`",
        "ALTER TABLE `t` RENAME INDEX ab TO by_name, ALTER y SET DEFAULT 1",
        "RENAME TABLE t TO things",
    ]);
    let expected = json!({"things": {
        "columns": [
            {"name": "first", "type": "date"},
            {"name": "id", "type": "bigint primary key"},
            {"name": "c", "type": "int"},
            {"name": "y", "type": "int default 1"},
            {"name": "名称", "type": "varchar(9)", "description": "kept"},
        ],
        "indexes": [{"name": "by_name", "columns": ["名称"]}],
        "description": "表",
    }});
    assert_eq!(result, expected);
}

#[test]
fn postgres_alterations() {
    let result = migrated(&[
        "create table t (id int primary key, a text not null default 'x' unique,
           b int references u, c int check (c > 0), d int)",
        "create index t_by_d on t (d); create index concurrently t_ad on public.t (a, d)",
        "alter table t alter a drop not null, alter column a drop default, alter d set not null",
        "alter table t alter column b type bigint using b::bigint",
        "alter table t drop constraint t_a_key, drop constraint t_b_fkey, drop constraint t_c_check",
        "alter table t drop constraint t_pkey, add column if not exists id int",
        "drop index t_by_d",
        "alter table t rename d to e; alter index t_ad rename to t_ae",
        "COMMENT ON COLUMN T.E IS $$It's e$$",
    ]);
    let expected = json!({"t": {
        "columns": [
            {"name": "id", "type": "int not null"},
            {"name": "a", "type": "text"},
            {"name": "b", "type": "bigint"},
            {"name": "c", "type": "int"},
            {"name": "e", "type": "int not null", "description": "It's e"},
        ],
        "indexes": [{"name": "t_ae", "columns": ["a", "e"]}],
    }});
    assert_eq!(result, expected);
}

#[test]
fn only_tables_that_end_up_gone_are_dropped() {
    let table = json!({"columns": ["id"]});
    let saved = json!({"remade": table, "rebuilt": table, "gone": table, "old": table});
    let ddl = over(
        &saved,
        "DROP TABLE IF EXISTS remade; CREATE TABLE remade (a int REFERENCES old (id));
         CREATE TABLE next (b int); DROP TABLE rebuilt; ALTER TABLE next RENAME TO rebuilt;
         DROP TABLE gone CASCADE; ALTER TABLE old RENAME TO new; DROP TABLE IF EXISTS never",
    );
    let names: Vec<_> = ddl.tables.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["remade", "rebuilt", "new"]);
    assert_eq!(ddl.dropped, ["gone", "old"]);
    assert_eq!(tables(&ddl)["remade"]["relations"][0]["references"], "new(id)");
    assert_eq!(problems(&ddl), []);
}

#[test]
fn the_down_half_undoes_nothing() {
    let marks = [
        ("-- migrate:up", "-- migrate:down transaction:false"),
        ("-- +goose Up", "-- +goose Down"),
        ("-- +migrate Up", "-- +migrate Down notransaction"),
        ("# --- !Ups", "# --- !Downs"),
    ];
    for (up, down) in marks {
        let file =
            |table| format!("{up}\nCREATE TABLE {table} (a int);\n{down}\nDROP TABLE {table};\n");
        let ddl = over(&json!({}), &(file("a") + &file("b")));
        assert_eq!(ddl.tables.len(), 2, "{down}");
        let skipped: Vec<_> = ddl.skipped.iter().map(|s| (s.line, s.reason)).collect();
        assert_eq!(skipped, [(4, SkipReason::Rollback), (8, SkipReason::Rollback)]);
    }
}

#[test]
fn a_saved_schema_keeps_its_shape_and_its_extras() {
    let script = "ALTER TABLE t ADD c int, RENAME COLUMN a TO z, ALTER b SET NOT NULL";
    let cases = [
        (json!(["a - the owner", "b text"]), json!(["z - the owner", "b text not null", "c int"])),
        (json!({"a": "int", "b": "text"}), json!({"z": "int", "b": "text not null", "c": "int"})),
        (
            json!({"a": {"pii": true}, "b": {"type": "text"}}),
            json!({"z": {"pii": true}, "b": {"type": "text not null"}, "c": {"type": "int"}}),
        ),
        (
            json!([{"name": "a", "nullable": true}, {"name": "b", "type": "text", "pii": true}]),
            json!([
                {"name": "z", "nullable": true},
                {"name": "b", "type": "text not null", "pii": true},
                {"name": "c", "type": "int"},
            ]),
        ),
    ];
    for (before, after) in cases {
        let schema = |columns| json!({"t": {"columns": columns, "indexes": "none", "owner": 7}});
        assert_eq!(tables(&over(&schema(before), script)), schema(after));
    }
}

#[test]
fn a_change_that_would_lose_or_contradict_something_is_skipped() {
    let schemas = [
        json!({"columns": "a, b"}),
        json!({"a": "int"}),
        json!({"columns": [{"column": "a"}]}),
        json!({"columns": [{"name": "a", "nullable": true}]}),
        json!({"columns": ["a int, the owner's age"]}),
    ];
    for schema in schemas {
        let ddl = over(&json!({"t": schema}), "ALTER TABLE t MODIFY a bigint NOT NULL");
        assert_eq!((problems(&ddl), ddl.tables), (vec![SkipReason::UnfamiliarSchema], vec![]));
    }
}

#[test]
fn a_statement_takes_effect_whole_or_not_at_all() {
    let saved = json!({"t": {"columns": ["a"]}, "u": {"columns": ["b"]}});
    let cases = [
        ("ALTER TABLE t ADD b int, DROP COLUMN nothing", SkipReason::UnknownPart),
        ("ALTER TABLE t ADD a int", SkipReason::AlreadyExists),
        ("ALTER TABLE t ADD b int, FROBNICATE", SkipReason::Unparsed),
        ("ALTER TABLE nothing ADD b int", SkipReason::UnknownTable),
        ("RENAME TABLE t TO v, nothing TO w", SkipReason::UnknownTable),
        ("CREATE TABLE v AS SELECT * FROM t", SkipReason::ColumnsFromQuery),
    ];
    for (script, reason) in cases {
        let ddl = over(&saved, script);
        assert_eq!(problems(&ddl), [reason], "{script}");
        assert!(ddl.tables.is_empty() && ddl.dropped.is_empty(), "{script}");
    }
}

#[test]
fn a_table_whose_remaking_is_skipped_stays_as_it_was() {
    let saved = json!({"u": {"columns": ["id"]}});
    let scripts = [
        "DROP TABLE IF EXISTS u; CREATE TABLE u (id int primary key name text);",
        "DROP TABLE u; CREATE TABLE IF NOT EXISTS public.\"U\"(a text DEFAULT 'open);",
        "DROP TABLE u; CREATE TABEL u (id int)",
        "DROP TABLE u CREATE TABLE u (id int)",
        "DROP TABLE u; CREATE TABLE u AS SELECT 1",
        "DROP TABLE u; CREATE TABLE u (LIKE nothing)",
        "ALTER TABLE u DROP id; DROP TABLE u; CREATE TABLE u (a int, a int); ALTER TABLE u ADD b int",
        "CREATE TABLE next (a int b int); DROP TABLE u; ALTER TABLE next RENAME TO u",
        "ALTER TABLE u RENAME TO old; CREATE TABLE u (a int b int); DROP TABLE old",
    ];
    for script in scripts {
        let ddl = over(&saved, script);
        assert!(ddl.dropped.is_empty() && ddl.tables.is_empty(), "{script}: {ddl:?}");
        assert_ne!(problems(&ddl), [], "{script}");
    }
    let unsaved = "CREATE TABLE v (a int); DROP TABLE v; CREATE TABLE v (a int b int)";
    assert_eq!(tables(&over(&saved, unsaved))["v"]["columns"][0]["name"], "a");

    for script in [
        "DROP TABLE u; CREATE TABLE v (a int REFERENCES u, b int c int)",
        "DROP TABLE u; CREATE VIEW u AS SELECT 1",
        "DROP TABLE u; CREATE TABLE u (a int b int); DROP TABLE u",
    ] {
        assert_eq!(over(&saved, script).dropped, ["u"], "{script}");
    }
}

#[test]
fn an_index_is_found_by_its_name_alone() {
    let result = migrated(&[
        "CREATE TABLE audit.u (mail text); CREATE TABLE u (mail text)",
        "CREATE INDEX ix_mail ON audit.u (mail); CREATE UNIQUE INDEX ix_mail ON u (mail)",
        "DROP INDEX IF EXISTS never, ix_mail",
        "ALTER INDEX audit.ix_mail RENAME TO by_mail",
    ]);
    assert_eq!(result["u"], json!({"columns": [{"name": "mail", "type": "text"}]}));
    assert_eq!(result["audit.u"]["indexes"], json!([{"name": "by_mail", "columns": ["mail"]}]));
}

#[test]
fn table_statements_in_a_do_block_are_applied() {
    let guarded = "DO $x$ DECLARE n int; BEGIN
        IF NOT EXISTS (SELECT 1 FROM information_schema.columns WHERE column_name = 'then') THEN
            ALTER TABLE u ADD z int; -- Zed
            RAISE NOTICE 'ran alter table';
        END IF;
        CREATE INDEX by_z ON u (z);
    END $x$";
    let result = migrated(&[
        "CREATE TABLE u (id int)",
        "DO $$ BEGIN ALTER TABLE u ADD COLUMN y int; END $$",
        "DO $$ BEGIN\n ALTER TABLE u ADD y int;\nEXCEPTION\n WHEN duplicate_column THEN null;\nEND $$",
        "DO $$ BEGIN CREATE TYPE mood AS ENUM ('a'); EXCEPTION WHEN others THEN null; END $$",
        guarded,
        guarded,
    ]);
    let expected = json!({
        "columns": [
            {"name": "id", "type": "int"},
            {"name": "y", "type": "int"},
            {"name": "z", "type": "int", "description": "Zed"},
        ],
        "indexes": [{"name": "by_z", "columns": ["z"]}],
    });
    assert_eq!(result["u"], expected);
}

#[test]
fn a_change_that_only_running_would_show_is_a_problem_with_its_line() {
    let scripts = [
        "DO $$ BEGIN\nIF random() > 0.5 THEN ALTER TABLE u ADD y int; END IF; END $$",
        "DO $$ BEGIN IF to_regclass('v') IS NULL THEN NULL; ELSE\nALTER TABLE u DROP id; END IF; END $$",
        "DO $$ BEGIN IF to_regclass('v') IS NULL THEN\nDROP TABLE u; END IF; END $$",
        "DO $$ BEGIN FOR t IN SELECT 1 LOOP\nEXECUTE format('ALTER TABLE %I ADD y int', t); END LOOP; END $$",
        "DO $$ BEGIN NULL; EXCEPTION WHEN others THEN\nDROP TABLE u; END $$",
        "DO $$ BEGIN\nALTER TABLE nothing ADD y int; EXCEPTION WHEN others THEN null; END $$",
        "\nDO 'BEGIN ALTER TABLE u ADD y int; END'",
        "\nSET @s = IF(@n = 0, 'ALTER TABLE u ADD y int', 'SELECT 1'); PREPARE p FROM @s",
        "CREATE PROCEDURE up() BEGIN ALTER TABLE u ADD y int; END;\nCALL up()",
    ];
    for script in scripts {
        let ddl = over(&json!({"u": {"columns": ["id"]}}), script);
        let lines: Vec<_> = ddl.skipped.iter().filter(|s| !s.is_harmless).map(|s| s.line).collect();
        assert_eq!(lines, [2], "{script}");
        assert!(ddl.tables.is_empty() && ddl.dropped.is_empty(), "{script}");
    }
}
