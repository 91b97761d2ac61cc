//! Scripts as tools write them and as people paste them. Each file in `dumps/` was written by the
//! database's own dump tool, and lies beside the tables that it must give.

use serde_json::{Value, json};
use workflow_outline::{Ddl, SkipReason, read_ddl};

const DUMPS: [(&str, &str); 3] = [
    (include_str!("dumps/mysql.sql"), include_str!("dumps/mysql.expected")),
    (include_str!("dumps/postgres.sql"), include_str!("dumps/postgres.expected")),
    (include_str!("dumps/sqlite.sql"), include_str!("dumps/sqlite.expected")),
];

fn read(script: &str) -> Ddl {
    read_ddl(script, &[])
}

fn tables(script: &str) -> Value {
    read(script).tables.into_iter().collect()
}

#[test]
fn dumps_give_their_tables_and_none_of_their_data() {
    for (dump, expected) in DUMPS {
        let ddl = read(dump);
        let lines: Vec<_> =
            ddl.tables.iter().map(|(name, t)| format!("{name} {}", json!(t))).collect();
        assert_eq!(lines, expected.lines().collect::<Vec<_>>());
        assert!(ddl.skipped.iter().all(|skipped| skipped.is_harmless), "{ddl:?}");
        assert!(ddl.skipped.len() > 4 && !format!("{ddl:?}").contains("hunter2"), "{ddl:?}");
    }
}

#[test]
fn the_way_a_script_was_saved_or_pasted_makes_no_difference() {
    for (dump, _) in DUMPS {
        let dump = dump.replace("\r\n", "\n");
        let forms = [
            format!("\u{feff}{}", dump.replace('\n', "\r\n")),
            format!("Here's the schema:\n\n```sql\n{dump}```\nThat's all."),
        ];
        for form in forms {
            assert_eq!(tables(&form), tables(&dump));
        }
    }
}

#[test]
fn comments_at_the_ends_of_lines_describe() {
    let script = "create table 订单 ( -- 所有订单
        -- Not about a column.
        编号 int, -- 主键; it's unique
        a int, b int, # only b
        c int /* sea */,
        d int comment 'said' -- passed over
    );
    alter table 订单 add e int; -- added";
    let expected = json!({"订单": {"description": "所有订单", "columns": [
        {"name": "编号", "type": "int", "description": "主键; it's unique"},
        {"name": "a", "type": "int"},
        {"name": "b", "type": "int", "description": "only b"},
        {"name": "c", "type": "int", "description": "sea"},
        {"name": "d", "type": "int", "description": "said"},
        {"name": "e", "type": "int", "description": "added"},
    ]}});
    assert_eq!(tables(script), expected);
}

#[test]
fn full_width_punctuation_counts_outside_strings() {
    assert_eq!(
        tables("create table t（a int，b text default '，'）；"),
        tables("create table t(a int, b text default '，')")
    );
    assert_eq!(tables("create table t（a int）")["t"]["columns"][0]["name"], "a");
}

#[test]
fn one_bad_statement_loses_no_other() {
    let broken = [
        "CREATE TABLE b (id int;",
        "CREATE TABLE b (id int, name text",
        "CREATE TABLE b (id int name text);",
        "CREATE TABLE b (id int not null\n name varchar(9));",
        "CREATE TABLE b (name text DEFAULT 'open);",
        "CREATE TABLE \"b (id int);",
        "CREATE TABLE b (id int /* open);",
        "CREATE TABEL b (id int);",
        "INSERT INTO a VALUES ('open);",
        "and now the last table",
    ];
    for statement in broken {
        let last = "CREATE TABLE c (name text DEFAULT 'x')";
        let ddl = read(&format!("CREATE TABLE a (id int);\n{statement}\n{last}"));
        let names: Vec<_> = ddl.tables.iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["a", "c"], "{statement}");
        let skipped: Vec<_> = ddl.skipped.iter().map(|s| (s.line, s.reason)).collect();
        assert_eq!(skipped, [(2, SkipReason::Unparsed)], "{statement}");
    }
}

#[test]
fn skipped_statements_are_named_without_their_values() {
    let ddl = read(
        "SET password='a';\nCREATE USER bob PASSWORD 'a';\nINSERT INTO \"t\" VALUES(1);
         SELECT 1234;\nSELECT \"a\";\n\\restrict key\nDROP TABLE IF EXISTS t",
    );
    let named: Vec<_> = ddl.skipped.iter().map(|s| format!("{} {}", s.line, s.statement)).collect();
    let expected = [
        "1 SET password",
        "2 CREATE USER bob PASSWORD",
        "3 INSERT INTO t VALUES",
        "4 SELECT",
        "5 SELECT",
        "6 \\restrict",
        "7 DROP TABLE t",
    ];
    assert_eq!(named, expected);
}

#[test]
fn keywords_can_name_columns() {
    let script = "CREATE TABLE t (key varchar(9) NOT NULL, index int, comment text, Date date,
        first geometry(Point, 4326), INDEX (Date));
        CREATE VIRTUAL TABLE words USING fts5(body, tokenize = 'trigram');
        CREATE TABLE copy (LIKE t INCLUDING ALL)";
    let tables = tables(script);
    let expected = json!({
        "columns": [
            {"name": "key", "type": "varchar(9) not null"},
            {"name": "index", "type": "int"},
            {"name": "comment", "type": "text"},
            {"name": "Date", "type": "date"},
            {"name": "first", "type": "geometry(point, 4326)"},
        ],
        "indexes": [{"columns": ["Date"]}],
    });
    assert_eq!((&tables["t"], &tables["copy"]), (&expected, &expected));
    assert_eq!(tables["words"], json!({"using": "fts5", "columns": [{"name": "body"}]}));
}

#[test]
fn a_dump_that_lacks_a_character_or_its_end_keeps_the_tables_before_that() {
    for (dump, _) in DUMPS {
        let script = format!("CREATE TABLE first (a int);\n{dump}");
        for (at, _) in script.match_indices(|c| "'\"`()$;*.".contains(c)).skip(3) {
            for damaged in [&script[..at], &format!("{}{}", &script[..at], &script[at + 1..])] {
                assert_eq!(read(damaged).tables[0].0, "first");
            }
        }
    }
}

#[test]
fn a_comment_above_a_column_describes_it() {
    let script = "CREATE TABLE t (
        -- 主键
        id int, twin int,
        -- old_name varchar(9) NOT NULL, -- Gone
        a int,
        -- About the next, which is gone
        -- legacy mood,
        -- The buyer, if there is one,
        -- or else the shop
        b int,
        -- ==========
        -- Money
        -- ==========
        c int,
        ---- 地址 ----
        d int,
        -- Audit columns
        e int,

        -- Shipping
        f int,
        g int,

        /** birth date */
        h date,
        -- size int
        i int,
        -- Far above

        j int,
        -- Of the key
        PRIMARY KEY (id)
    )";
    let tables = tables(script);
    let columns = tables["t"]["columns"].as_array().unwrap().iter();
    let described: Vec<_> =
        columns.filter_map(|c| c["name"].as_str().zip(c["description"].as_str())).collect();
    let buyer = "The buyer, if there is one, or else the shop";
    assert_eq!(described, [("id", "主键"), ("b", buyer), ("h", "birth date")]);
}

#[test]
fn placeholders_can_stand_in_names() {
    for option in ["TABLESPACE ${space}", "ENGINE=InnoDB"] {
        let tables = tables(
            &format!(
                "CREATE TABLE ${{schema}}.fw (id int) {option};
             CREATE TABLE ${{prefix}}log (id int REFERENCES ${{flyway:defaultSchema}}.fw (id));
             ALTER TABLE `${{schema}}`.fw ADD b int"
            )
            .replace('`', if option.contains('=') { "`" } else { "\"" }),
        );
        assert_eq!(tables["fw"]["columns"][1]["name"], "b", "{option}");
        assert_eq!(tables["${prefix}log"]["relations"][0]["references"], "fw(id)");
    }
}
