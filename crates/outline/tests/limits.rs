//! Large scripts. Each would take minutes, or all memory, if its cost grew faster than its length.

use serde_json::json;
use workflow_outline::{
    Ddl, DdlLimit, Schema, Script, Scripts, SkipReason, TableMatch, outline, read_ddl,
};

/// With each number in place of `#`.
fn repeated(text: &str, count: usize) -> String {
    (0..count).map(|n| text.replace('#', &n.to_string())).collect()
}

fn table(columns: usize) -> String {
    format!("CREATE TABLE t ({});\n", repeated("c# int,", columns).trim_end_matches(','))
}

fn rows(schema: &Schema, heading: &str) -> usize {
    schema.get(heading).map_or(0, |rows| rows.as_array().unwrap().len())
}

fn read_whole(script: &str, saved: &[(String, Schema)]) -> Ddl {
    let ddl = read_ddl(script, saved);
    assert_eq!(ddl.skipped, []);
    ddl
}

fn reasons(ddl: &Ddl) -> Vec<SkipReason> {
    ddl.skipped.iter().map(|skipped| skipped.reason).collect()
}

fn scripts(folder: &str, texts: impl IntoIterator<Item = String>) -> Scripts {
    let script = |(n, text)| Script { path: format!("{folder}/{n}.sql"), text };
    Scripts::read(texts.into_iter().enumerate().map(script).collect())
}

#[test]
fn a_script_that_passes_a_limit_on_all_of_it_changes_nothing() {
    let saved = read_ddl("CREATE TABLE old (a int)", &[]).tables;
    let long = "b".repeat(1000);
    let cases = [
        (table(1000) + &repeated("CREATE TABLE u# (LIKE t);\n", 3000), DdlLimit::Size),
        // A table whose remaking is skipped stays.
        (
            table(1000)
                + &repeated("CREATE TABLE u# (LIKE t); DROP TABLE u#; CREATE TABEL u#;", 900),
            DdlLimit::Size,
        ),
        ("a;".repeat(50_000), DdlLimit::Size),
        (repeated("CREATE TABLE u# (a int);\n", 5001), DdlLimit::Tables),
        (table(4000) + &repeated("CREATE TABLE u (LIKE t);\n", 8000), DdlLimit::Work),
        (table(4000) + &repeated("ALTER TABLE t DROP CONSTRAINT x#;\n", 5000), DdlLimit::Work),
        (
            format!(
                "CREATE TABLE t (a int, CHECK ({}1)); ALTER TABLE t RENAME a TO {long}",
                "a+".repeat(100_000)
            ),
            DdlLimit::Work,
        ),
        (repeated("CREATE TABLE t $a#$\n", 10_000), DdlLimit::Work),
        ("${a}".repeat(60_000) + "${", DdlLimit::Work),
    ];
    for (script, limit) in cases {
        let ddl = read_ddl(&format!("DROP TABLE old;\n{script}"), &saved);
        assert_eq!(reasons(&ddl), [SkipReason::OverLimit(limit)], "{}", &script[..40]);
        assert!(ddl.tables.is_empty() && ddl.dropped.is_empty() && !ddl.skipped[0].is_harmless);
    }
}

#[test]
fn a_statement_that_passes_a_limit_is_skipped_alone() {
    let cases = [
        (table(4097), DdlLimit::Columns),
        (format!("CREATE TABLE {} (a int);", "t".repeat(1001)), DdlLimit::Name),
        (
            format!("CREATE TABLE t (a text DEFAULT '{}');", "x".repeat(600_000)),
            DdlLimit::Statement,
        ),
    ];
    for (statement, limit) in cases {
        let script = statement + "CREATE TABLE u (a int)";
        let ddl = read_ddl(&script, &[]);
        assert_eq!((reasons(&ddl), ddl.tables.len()), (vec![SkipReason::OverLimit(limit)], 1));
        let description = outline("a.sql", script.as_bytes()).description;
        let gap = format!("Partial outline: unread statement at line 1, as {}.", limit.text());
        assert!(description.ends_with(&gap), "{description}");
    }
}

#[test]
fn an_outline_says_where_a_limit_stopped_it() {
    let script = table(1000) + &repeated("CREATE TABLE u# (LIKE t);\n", 3000);
    let outline = outline("a.sql", script.as_bytes());
    let gap = format!("Partial outline: stopped at line 146, as {}.", DdlLimit::Size.text());
    assert!(outline.description.contains(&gap), "{}", outline.description);
    assert_eq!(outline.fields[..2], ["t:", "c0 int"]);
}

#[test]
fn the_widest_table_can_be_changed_column_by_column() {
    let steps = [
        ("ALTER TABLE t ADD d# int REFERENCES u (id);", 4095, [4096, 0, 4095]),
        ("COMMENT ON COLUMN t.d# IS 'Noted';", 4095, [4096, 0, 4095]),
        ("CREATE INDEX i# ON t (d#);", 4095, [4096, 4095, 4095]),
    ];
    let mut saved = read_whole(&table(1), &[]).tables;
    for (statement, count, expected) in steps {
        saved = read_whole(&repeated(statement, count), &saved).tables;
        assert_eq!(["columns", "indexes", "relations"].map(|it| rows(&saved[0].1, it)), expected);
    }
    let changes =
        "ALTER TABLE t MODIFY c# text; ALTER TABLE t RENAME c# TO d#; ALTER TABLE t DROP d#;";
    let ddl = read_whole(&(table(4096) + &repeated(changes, 4095)), &[]);
    assert_eq!(json!(ddl.tables[0].1), json!({"columns": [{"name": "c4095", "type": "int"}]}));
}

#[test]
fn a_statement_that_fails_half_way_is_taken_back() {
    let start = table(4000) + "CREATE INDEX i ON t (c1, c2); ALTER TABLE t ADD CHECK (c2 > 0);";
    let failing =
        "ALTER TABLE t ADD d int FIRST, DROP c1, RENAME c2 TO e, COMMENT 'x', DROP nothing;";
    let ddl = read_ddl(&(start.clone() + &failing.repeat(2000)), &[]);
    assert_eq!(reasons(&ddl), [SkipReason::UnknownPart; 2000]);
    assert!(ddl.tables == read_whole(&start, &[]).tables);
}

#[test]
fn thousands_of_tables_can_be_copied_or_renamed() {
    let copies = read_whole(&(table(30) + &repeated("CREATE TABLE u# (LIKE t);", 4000)), &[]);
    assert_eq!((copies.tables.len(), rows(&copies.tables[4000].1, "columns")), (4001, 30));

    let made = repeated("CREATE TABLE t# (a int REFERENCES p# (a), KEY i# (a));", 2500)
        + &repeated("CREATE TABLE p# (a int);", 2500);
    let changes = repeated("ALTER TABLE p# RENAME TO q#; ALTER TABLE q# RENAME a TO b;", 2500);
    let saved = read_whole(&made, &[]).tables;
    let whole = made + &changes + &repeated("DROP INDEX i#;", 2500);
    for (ddl, indexes) in [(read_whole(&changes, &saved), 1), (read_whole(&whole, &[]), 0)] {
        let (_, last) = ddl.tables.iter().find(|(name, _)| name == "t2499").unwrap();
        assert_eq!((ddl.tables.len(), rows(last, "indexes")), (5000, indexes));
        assert_eq!(last["relations"][0]["references"], "q2499(b)");
    }
}

#[test]
fn each_of_thousands_of_tables_is_traced_through_its_own_steps() {
    let made = repeated("CREATE TABLE t# (a int REFERENCES p# (a), KEY i# (a));", 3000);
    let change = "ALTER TABLE p# RENAME TO q#; ALTER TABLE q# RENAME a TO b;
        ALTER INDEX i# RENAME TO j#; DROP INDEX j#;";
    let changes = (0..3000).map(|n| change.replace('#', &n.to_string()));
    let scripts = scripts("many", [made.clone()].into_iter().chain(changes));
    for (n, (name, saved)) in read_whole(&made, &[]).tables.iter().enumerate() {
        let trace = scripts.trace(name, saved);
        let expected = json!({
            "columns": [{"name": "a", "type": "int"}],
            "relations": [{"name": "a", "references": format!("q{n}(b)")}],
        });
        assert_eq!((trace.saved_is, json!(trace.latest)), (TableMatch::Earlier, expected));
    }
}

#[test]
fn a_long_unread_text_is_not_copied_for_each_table_that_it_names() {
    let saved = read_whole(&table(1), &[]).tables.remove(0).1;
    let account = |filler: &str| {
        let text = format!("FROBNICATE t {}", filler.repeat(100_000));
        let trace = scripts("unread", [text]).trace("t", &saved);
        assert!(trace.is_contradicted && trace.latest.is_none());
        trace.account.unwrap()
    };
    assert!(account("x ").len() < 100 && account("x ") != account("y "));
}

#[test]
fn a_table_that_takes_too_many_steps_to_trace_is_in_doubt_alone() {
    let made = table(4000) + "CREATE TABLE u (a int);";
    let drops = repeated("ALTER TABLE t DROP CONSTRAINT IF EXISTS x#;", 5000);
    let scripts = scripts("slow", [made.clone(), drops]);
    let saved = read_whole(&made, &[]).tables;
    let traces = saved.iter().map(|(name, schema)| scripts.trace(name, schema));
    let traces: Vec<_> = traces.map(|it| (it.is_contradicted, it.latest.is_some())).collect();
    assert_eq!(traces, [(true, false), (false, true)]);
}
