//! The context editor.

use workflow_core::context::{DocumentKind, OpenDocument};
use workflow_core::model::{Invalid, Refusal, Wanted};

use crate::support::*;

fn open(store: &Store, kind: DocumentKind, name: &str) -> OpenDocument {
    views::document(store, "Plan", kind, name).unwrap().unwrap()
}

/// What an agent reads after the person has edited a schema's grids.
fn edited(schema: Value, edit: impl FnOnce(&mut Value)) -> Value {
    let mut plan = Fixture::with_plan(json!([]));
    plan.save_schema("t", schema);
    let OpenDocument { document, revision, .. } = open(&plan, DocumentKind::Table, "t");
    let mut draft = json!(document);
    edit(&mut draft["grids"]);
    ops::save_document(&mut plan, "Plan", &from(draft), Some(&revision)).unwrap();
    json!(plan.context().db_schemas["t"])
}

#[test]
fn a_schema_of_any_shape_survives_an_edit_elsewhere() {
    for columns in [
        json!(["id INT", "name TEXT"]),
        json!([{ "name": "id", "null": false, "size": 8, "default": null, "fk": { "to": "a" }, "tags": ["a,b"] }, "bare", 3, []]),
        json!({ "id": "int", "user": { "name": "u", "type": "text" } }),
        json!("id, name"),
        json!([]),
        json!(null),
    ] {
        let schema = json!({ "comment": "Kept", "columns": columns });
        let mut expected = schema.clone();
        expected["indexes"] = json!([{ "name": "by_id", "columns": "id" }]);
        let row = json!({ "origin": null, "cells": ["by_id", "id"] });
        assert_eq!(edited(schema, |grids| grids[1]["rows"] = json!([row])), expected);
    }
}

#[test]
fn an_edited_cell_keeps_its_kind_and_leaves_its_row_alone() {
    let columns =
        json!([{ "name": "1", "null": false, "in": ["a"], "default": null }, { "name": "gone" }]);
    let after = edited(json!({ "columns": columns }), |grids| {
        let rows = &mut grids[0]["rows"];
        (rows[0]["cells"][0], rows[0]["cells"][2]) = (json!("2"), json!("a, b"));
        rows[1] = json!({ "origin": null, "cells": ["new", "true", "", ""] });
    });
    let first = json!({ "name": "2", "null": false, "in": ["a", "b"], "default": null });
    assert_eq!(after["columns"], json!([first, { "name": "new", "null": true }]));

    let texts = edited(json!({ "columns": ["id", "x"], "comment": "a" }), |grids| {
        (grids[0]["rows"][1]["cells"][1], grids[3]["rows"][0]["cells"][0]) =
            (json!("int"), json!("b"));
    });
    assert_eq!(texts, json!({ "columns": ["id", { "name": "x", "type": "int" }], "comment": "b" }));
}

#[test]
fn a_document_is_renamed_but_never_over_another_or_over_an_unseen_change() {
    let mut plan = Fixture::with_plan(json!([]));
    let rule = |name: &str, content: &str| {
        from(json!({ "kind": "standard", "name": name, "content": content, "applies_to": [""] }))
    };
    ops::save_document(&mut plan, "Plan", &rule("A", "One"), None).unwrap();
    ops::save_document(&mut plan, "Plan", &rule("B", "Two"), None).unwrap();
    let base = open(&plan, DocumentKind::Standard, "A").revision;
    let taken = Refusal::NameTaken { name: "B".into() }.into();
    assert_eq!(cause_of(ops::save_document(&mut plan, "Plan", &rule("B", "Mine"), None)), taken);
    assert_eq!(
        cause_of(ops::save_document(&mut plan, "Plan", &rule("B", "Mine"), Some(&base))),
        taken
    );
    assert_eq!(
        cause_of(ops::save_document(&mut plan, "Plan", &rule("A", " "), Some(&base))),
        Invalid::Empty { wanted: Wanted::Rule }.into()
    );

    plan.save_standard("A", json!({ "content": "Theirs" }));
    assert_eq!(
        cause_of(ops::save_document(&mut plan, "Plan", &rule("C", "Mine"), Some(&base))),
        Refusal::ChangedMeanwhile { subject: "'C'".into() }.into()
    );
    let base = open(&plan, DocumentKind::Standard, "A").revision;
    ops::save_document(&mut plan, "Plan", &rule("C", "Mine"), Some(&base)).unwrap();
    let standards = plan.context().code_standards;
    assert_eq!(json!(standards), json!({ "B": { "content": "Two" }, "C": { "content": "Mine" } }));
}

#[test]
fn the_catalogue_is_searched_by_its_texts_and_costs_what_a_draft_does() {
    let mut plan = Fixture::with_plan(json!(["Login"]));
    plan.complete("1", json!({ "notes": "决定用 JWT" }));
    plan.summarise("src/a.rs", json!({ "description": "Signs a jwt" }));
    let found = |search| -> Vec<String> {
        views::catalogue(&plan, "Plan", search)
            .unwrap()
            .into_iter()
            .map(|entry| entry.name)
            .collect()
    };
    assert_eq!(found("JWT"), ["src/a.rs", "task-1"]);
    assert_eq!(found("login 决定"), ["task-1"]);
    assert_eq!(found("description"), [""; 0]);

    for entry in views::catalogue(&plan, "Plan", "").unwrap() {
        let OpenDocument { document, revision, .. } = open(&plan, entry.kind, &entry.name);
        assert_eq!(
            views::document_tokens(&plan, "Plan", &document, Some(&revision)).unwrap(),
            entry.tokens
        );
    }
}

#[test]
fn an_edited_section_keeps_its_shape() {
    let schema = json!({ "columns": { "id": "uuid", "user": { "name": "u" } }, "indexes": [null, "a", {}], "key": { "name": "pk", "on": ["id"] } });
    let after = edited(schema, |grids| {
        grids[0]["rows"][0]["cells"][1] = json!("int");
        grids[1]["rows"][1]["cells"][0] = json!("b");
        grids[3]["rows"][0]["cells"][1] = json!("pk2");
    });
    assert_eq!(
        after,
        json!({ "columns": { "id": "int", "user": { "name": "u" } }, "indexes": [null, "b", {}], "key": { "name": "pk2", "on": ["id"] } })
    );
}
