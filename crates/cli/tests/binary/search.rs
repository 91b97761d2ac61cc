//! Search, as agents use it.

use serde_json::{Value, json};

use crate::support::{Sidecar, assert_mentions, pluck, with_plan};

fn search(sidecar: &mut Sidecar, query: &str) -> Value {
    sidecar.call("search", json!({ "query": query }))["results"].take()
}

fn snippets(sidecar: &mut Sidecar, query: &str) -> Value {
    pluck(&search(sidecar, query), "snippet")
}

#[test]
fn each_kind_is_found_with_the_way_to_fetch_it() {
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "Tame", "description": "The aardvark" }, "Feed"]));
    let id = sidecar.call("get_detail", json!({}))["workflow_id"].take();
    sidecar.call("update_progress", json!({ "task_id": 2, "note": "Half the capybara" }));
    let given = json!({ "task_id": 1, "notes": "Fed a badger. We decided on a dingo." });
    sidecar.call("complete_task", given);
    sidecar
        .call("add_file_summary", json!({ "file_path": "src/zoo.rs", "methods": ["feed_emu()"] }));
    let given = json!({ "table_name": "cages", "schema": { "columns": { "ferret": "int" } } });
    sidecar.call("add_db_schema", given);
    sidecar.call("add_code_standard", json!({ "name": "Manners", "content": "Greet the gecko" }));
    for (query, kind, reference, snippet) in [
        ("aardvark", "task", "task-1", "Tame: The aardvark"),
        ("badger", "note", "task-1", "Tame: Fed a badger. We decided on a dingo."),
        ("capybara", "note", "task-2", "Feed: Half the capybara"),
        ("dingo", "decision", "task-1", "Tame: We decided on a dingo."),
        ("emu", "file_summary", "src/zoo.rs", "feed_emu()"),
        ("ferret", "schema", "cages", "ferret · int"),
        ("gecko", "standard", "Manners", "Greet the gecko"),
    ] {
        let mut expected =
            json!([{ "kind": kind, "workflow_id": id, "ref": reference, "snippet": snippet }]);
        if ["file_summary", "schema", "standard"].contains(&kind) {
            expected[0]["project_wide"] = true.into();
        }
        assert_eq!(search(&mut sidecar, query), expected);
    }
}

#[test]
fn a_search_sees_every_earlier_write_and_never_waits_for_the_lock() {
    let (scratch, mut sidecar) = with_plan(json!(["Walrus", "Walrus too"]));
    assert_eq!(snippets(&mut sidecar, "walrus"), json!(["Walrus", "Walrus too"]));
    let mut other = scratch.in_project("shop");
    other.call("edit_task", json!({ "task_id": 1, "name": "Narwhal" }));
    other.call("delete_task", json!({ "task_id": 2 }));
    let lock = scratch.connect();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(snippets(&mut sidecar, "walrus"), json!([]));
    assert_eq!(snippets(&mut other, "narwhal"), json!(["Narwhal"]));
}

#[test]
fn a_reply_says_what_it_is_short_of() {
    let (_scratch, mut sidecar) = with_plan(json!(["Token refresh", "Tokenizer"]));
    for (given, remark) in [
        (json!({ "query": "token", "limit": 1, "workflow_id": "Plan" }), "raise limit"),
        (json!({ "query": "how does a refresh work?" }), "some"),
    ] {
        let reply = sidecar.call("search", given);
        assert_eq!(pluck(&reply["results"], "ref"), json!(["task-1"]));
        assert_mentions(&reply["message"], &[remark]);
    }
}
