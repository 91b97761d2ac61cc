//! Statements that change tables, in a script or saved earlier.

use serde_json::{Value, json};
use workflow_core::context::{Ddl, SkipReason};
use workflow_outline::read_ddl;

fn over(saved: &Value, script: &str) -> Ddl {
    read_ddl(script, &|name| saved.get(name)?.as_object().cloned())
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
