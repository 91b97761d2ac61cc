//! Saved context against a project's files, through a store and the person's editor.

use std::fs;

use workflow_core::context::DocumentKind;
use workflow_core::views::CatalogueEntry;

use crate::support::*;

const USERS: &str = "CREATE TABLE users (id int, mail text);";
const RENAME: &str = "ALTER TABLE users RENAME COLUMN mail TO email;";

struct Project {
    agent: Client,
    scratch: Scratch,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let (scratch, agent) =
            with_plan(json!([{ "name": "One", "type": "billing", "files": ["web/a.ts"] }]));
        let project = Self { agent, scratch };
        project.write(files);
        project
    }

    fn write(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, text)| _ = self.scratch.write(&format!("shop/{path}"), text));
    }

    fn table(&self, name: &str) -> Value {
        json!(self.agent.context().db_schemas[name])
    }

    /// The columns of `users` with their notes, after its mark if it has one.
    fn users(&self) -> String {
        let table = self.table("users");
        let columns = table["columns"].as_array().unwrap().iter().map(|column| {
            let note = column["description"].as_str().map(|note| format!("={note}"));
            format!("{}{}", column["name"].as_str().unwrap(), note.unwrap_or_default())
        });
        let mark = table.get("stale").map(|_| "stale:".to_owned());
        mark.into_iter().chain(columns).collect::<Vec<_>>().join(" ")
    }

    fn edit(&mut self, kind: DocumentKind, name: &str, change: impl FnOnce(&mut Value)) {
        let open = views::document(&self.agent, "Plan", kind, name).unwrap().unwrap();
        let mut draft = json!(open.document);
        change(&mut draft);
        ops::save_document(&mut self.agent, "Plan", &from(draft), Some(&open.revision)).unwrap();
    }

    fn note(&mut self, column: usize, note: &str) {
        self.edit(DocumentKind::Table, "users", |draft| {
            let grid = &mut draft["grids"][0];
            grid["headings"] = json!(["name", "type", "description"]);
            for row in grid["rows"].as_array_mut().unwrap() {
                row["cells"].as_array_mut().unwrap().resize(3, json!(""));
            }
            grid["rows"][column]["cells"][2] = json!(note);
        });
    }

    fn entry(&self, name: &str) -> CatalogueEntry {
        views::catalogue(&self.agent, "Plan", "")
            .unwrap()
            .into_iter()
            .find(|it| it.name == name)
            .unwrap()
    }

    /// Its marks, description and last method.
    fn summary(&self, path: &str) -> Value {
        let file = self.agent.file(path);
        json!([file.stale, file.missing, file.summary.description, file.summary.methods.last()])
    }
}

#[test]
fn a_table_follows_its_files_with_its_notes_or_is_stale() {
    type Files = &'static [(&'static str, &'static str)];
    const FIRST: Files = &[("db/V1__users.sql", USERS)];
    const WIDER: &str = "CREATE TABLE users (id int, mail text, age int);";
    const REBUILD: &str = "CREATE TABLE new_users (id int, mail text, age int);
        INSERT INTO new_users SELECT * FROM users; DROP TABLE users;
        ALTER TABLE new_users RENAME TO users;";
    const APPENDED: &str =
        "CREATE TABLE users (id int, mail text); ALTER TABLE users RENAME mail TO email;";
    let cases: [(Files, Files, &str); 16] = [
        (FIRST, &[("db/V2__x.sql", RENAME)], "id email=Mine"),
        (&[], &[("db/V2__x.sql", RENAME)], "id email=Mine"),
        (&[], &[("db/1.sql", USERS), ("db/2.sql", RENAME)], "id email=Mine"),
        (&[("db/schema.sql", USERS)], &[("db/migrations/1.sql", RENAME)], "id email=Mine"),
        (
            FIRST,
            &[
                ("db/V9__x.sql", RENAME),
                ("db/V10__x.sql", "ALTER TABLE users RENAME email TO a, ADD mail int"),
            ],
            "id a=Mine mail",
        ),
        (
            FIRST,
            &[
                ("db/V2__x.up.sql", RENAME),
                ("db/V2__x.down.sql", "ALTER TABLE users RENAME email TO mail"),
            ],
            "id email=Mine",
        ),
        (FIRST, &[("db/V1__users.sql", WIDER)], "id mail=Mine age"),
        (FIRST, &[("db/V1__users.sql", APPENDED)], "id email=Mine"),
        (FIRST, &[("db/V2__x.sql", REBUILD)], "id mail=Mine age"),
        (FIRST, &[("db/V2__x.sql", "CREATE TABLE copy AS SELECT * FROM users")], "id mail=Mine"),
        (&[], &[("db/schema.SQL", WIDER)], "stale: id mail=Mine"),
        (FIRST, &[("db/V2__x.sql", "DROP TABLE users")], "stale: id mail=Mine"),
        (FIRST, &[("db/V2__x.sql", "ALTER TABLE users RENAME TO people")], "stale: id mail=Mine"),
        (FIRST, &[("db/V1__users.sql", "")], "stale: id mail=Mine"),
        (
            FIRST,
            &[("tests/seed.sql", "DROP TABLE IF EXISTS users; CREATE TABLE users (id int)")],
            "stale: id mail=Mine",
        ),
        (
            &[],
            &[("db/migrate/2_x.rb", "rename_column :users, :mail, :email")],
            "stale: id mail=Mine",
        ),
    ];
    for (before, after, expected) in cases {
        let mut project = Project::with(before);
        project.agent.ddl(USERS);
        project.note(1, "Mine");
        assert_eq!(project.users(), "id mail=Mine");
        project.write(after);
        assert_eq!(project.users(), expected, "{after:?}");
        assert_eq!(project.entry("users").stale, expected.starts_with("stale"));
    }
}

#[test]
fn types_indexes_and_references_follow_too() {
    let ddl = "CREATE TABLE users (id int, mail text);
               CREATE TABLE posts (author int REFERENCES users(id)); CREATE INDEX ix ON posts (author);";
    let change = "ALTER TABLE users RENAME id TO uid; ALTER TABLE users RENAME TO people;
                  ALTER TABLE posts ALTER author TYPE bigint; DROP INDEX ix;";
    let expected = json!({
        "columns": [{ "name": "author", "type": "bigint" }],
        "relations": [{ "name": "author", "references": "people(uid)" }],
    });
    let mut project = Project::with(&[("1.sql", ddl)]);
    project.agent.ddl(ddl);
    project.write(&[("2.sql", change)]);
    assert_eq!(project.table("posts"), expected);

    let mut project = Project::with(&[]);
    project.agent.ddl(ddl);
    change.split_inclusive(';').for_each(|statement| project.agent.ddl(statement));
    assert_eq!(project.table("posts"), expected);
}

#[test]
fn ddl_may_be_sent_before_or_after_its_file_and_an_old_one_brings_nothing_back() {
    let mut project = Project::with(&[("1.sql", USERS)]);
    project.agent.ddl(USERS);
    project.write(&[("2.sql", RENAME)]);
    for ddl in [RENAME, USERS] {
        project.agent.ddl(ddl);
        assert_eq!(project.users(), "id email");
    }
    let planned = "ALTER TABLE users RENAME email TO address";
    project.agent.ddl(planned);
    assert_eq!(project.users(), "id address");
    project.write(&[("3.sql", planned), ("4.sql", "ALTER TABLE users ADD age int")]);
    assert_eq!(project.users(), "id address age");
}

#[test]
fn a_written_schema_is_stale_once_a_file_contradicts_it_and_a_note_does_not_clear_that() {
    let mut project = Project::with(&[]);
    let written = json!({ "columns": [{ "name": "id", "type": "INTEGER" }, { "name": "mail" }] });
    project.agent.save_schema("users", written.clone());
    project.write(&[("1.sql", "CREATE TABLE users (id int primary key, mail text)")]);
    assert_eq!(project.table("users"), written);
    project.write(&[("2.sql", "ALTER TABLE users ALTER id TYPE uuid")]);
    assert_eq!(project.users(), "stale: id mail");
    project.write(&[("3.sql", "ALTER TABLE users SCRAMBLE id")]);
    project.note(1, "Mine");
    project.agent.ddl("CREATE INDEX ix ON users (mail)");
    assert_eq!(project.users(), "stale: id mail=Mine");
    project.edit(DocumentKind::Table, "users", |it| {
        it["grids"][0]["rows"][0]["cells"][1] = json!("uuid")
    });
    assert_eq!(project.users(), "id mail=Mine");
}

#[test]
fn pasting_a_table_again_keeps_the_notes_and_renews_the_comments() {
    let ddl = |version: u8| {
        format!(
            "CREATE TABLE users (id int COMMENT 'v{version}', mail text COMMENT 'v{version}', age int)"
        )
    };
    let mut project = Project::with(&[]);
    project.agent.ddl(&ddl(1));
    project.note(1, "Mine");
    project.note(2, "Years");
    project.agent.ddl(&format!("DROP TABLE IF EXISTS users; {}", ddl(2)));
    assert_eq!(project.users(), "id=v2 mail=Mine age=Years");

    project.write(&[("schema.sql", &ddl(2))]);
    project.agent.ddl(&ddl(2));
    project.write(&[("schema.sql", &ddl(3))]);
    assert_eq!(project.users(), "id=v3 mail=Mine age=Years");
}

#[test]
fn an_edit_clears_stale_only_if_no_old_list_is_left() {
    let mut project = Project::with(&[("a.py", "def old(): pass"), ("b.py", "def old(): pass")]);
    project.agent.summarise("a.py", json!({ "methods": ["old: mine"] }));
    project.agent.summarise("b.py", json!({}));
    project.write(&[("a.py", "def newer(): pass"), ("b.py", "def newer(): pass")]);
    for path in ["a.py", "b.py"] {
        project.edit(DocumentKind::File, path, |draft| draft["description"] = json!("Mine"));
    }
    assert_eq!(project.summary("a.py"), json!([true, false, "Mine", "newer()"]));
    assert_eq!(project.summary("b.py"), json!([false, false, "Mine", "newer()"]));
    project.edit(DocumentKind::File, "a.py", |draft| draft["methods"] = json!(["newer: mine"]));
    assert_eq!(project.summary("a.py"), json!([false, false, "Mine", "newer: mine"]));

    fs::remove_file(project.scratch.home.join("shop/a.py")).unwrap();
    project.edit(DocumentKind::File, "a.py", |draft| draft["description"] = json!("Gone"));
    assert_eq!(project.summary("a.py"), json!([false, true, "Gone", "newer: mine"]));
}

#[test]
fn a_refresh_does_not_vouch_for_lists_that_it_cannot_renew() {
    let mut project = Project::with(&[("a.kt", "fun old() {}")]);
    project.agent.summarise("a.kt", json!({ "description": "Mine", "methods": ["old"] }));
    project.write(&[("a.kt", "fun newer() {}")]);
    assert!(!project.entry("a.kt").can_refresh);
    assert_eq!(ops::refresh_summaries(&mut project.agent, "Plan", None).unwrap().value, 0);
    assert_eq!(project.summary("a.kt"), json!([true, false, "Mine", "old"]));
}

#[test]
fn a_standards_scopes_are_read_as_lists_and_idle_ones_are_shown() {
    let mut project = Project::with(&[("docs/a.md", "")]);
    let cases: [(&str, bool, &[&str], bool); 7] = [
        ("frontend, billing", true, &[], false),
        ("*.css，*.{ts,tsx}", true, &[], false),
        ("web", true, &[], false),
        ("backend; docs; new/**", false, &[], false),
        ("python, Billing", true, &["python"], false),
        ("python", false, &["python"], true),
        ("Node.js and golang", false, &["Node.js", "golang"], true),
    ];
    for (line, is_briefed, idle, applies_to_nothing) in cases {
        let draft =
            json!({ "kind": "standard", "name": line, "content": "Rule", "applies_to": [line] });
        ops::save_document(&mut project.agent, "Plan", &from(draft), None).unwrap();
        let briefing = project.agent.briefing_within(1, 1_500);
        assert_eq!(briefing.code_standards.contains_key(line), is_briefed, "{line}");
        let entry = project.entry(line);
        assert_eq!(entry.idle_scopes, idle);
        assert_eq!(entry.applies_to_nothing, applies_to_nothing, "{line}");
    }
}
