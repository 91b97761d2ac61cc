//! Search, as agents use it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, pluck, with_plan};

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
    sidecar.call(
        "complete_task",
        json!({ "task_id": 1, "notes": "Fed a badger. We decided on a dingo." }),
    );
    sidecar
        .call("add_file_summary", json!({ "file_path": "src/zoo.rs", "methods": ["feed_emu()"] }));
    sidecar.call(
        "add_db_schema",
        json!({ "table_name": "cages", "schema": { "columns": { "ferret": "int" } } }),
    );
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
fn chinese_words_code_and_stray_signs_find_what_they_mean() {
    let names = [
        "实现用户登录接口",
        "户外用品",
        "Port to C++",
        "Port to C",
        "Port to C#",
        "Check the user-id",
        "Id of a user",
        "Rename userId",
        "Café menu",
        "It's cached",
    ];
    let (_scratch, mut sidecar) = with_plan(json!(names));
    for (query, expected) in [
        ("用户", &["实现用户登录接口"][..]),
        ("接口", &["实现用户登录接口"]),
        ("口", &["实现用户登录接口"]),
        ("用户登录", &["实现用户登录接口"]),
        ("登录 用户", &["实现用户登录接口"]),
        ("C++", &["Port to C++"]),
        ("ｃ＋＋", &["Port to C++"]),
        ("c#", &["Port to C#"]),
        ("user-id", &["Check the user-id", "Rename userId"]),
        ("userid", &["Rename userId"]),
        ("\"a user\"", &["Id of a user"]),
        ("\"cafe", &["Café menu"]),
        ("menu\" '", &["Café menu"]),
        ("it's", &["It's cached"]),
        ("caching", &["It's cached"]),
        ("(menu*) ^", &["Café menu"]),
        ("NOT", &[]),
        ("title:", &[]),
        ("\"", &[]),
        ("-- %_\\ \u{0} 😀", &[]),
    ] {
        assert_eq!(snippets(&mut sidecar, query), json!(expected), "{query}");
    }
    assert_mentions(
        sidecar.refused("search", json!({ "query": " " }), "invalid_argument"),
        &["query"],
    );
    sidecar.refused("search", json!({ "query": "a".repeat(501) }), "too_large");
}

#[test]
fn the_best_come_first_and_a_reply_says_what_it_is_short_of() {
    let long = format!("{} a token {}", "Much else. ".repeat(40), "And more. ".repeat(40));
    let (_scratch, mut sidecar) = with_plan(
        json!([{ "name": "Other", "description": long }, "Tokenizer", "Token refresh", "Logout"]),
    );
    let found = search(&mut sidecar, "token");
    assert_eq!(pluck(&found, "ref"), json!(["task-3", "task-1", "task-2"]));
    let snippet = found[1]["snippet"].as_str().unwrap();
    assert!(
        snippet.len() < 180 && snippet.starts_with("Other: …") && snippet.ends_with('…'),
        "{snippet}"
    );
    assert_mentions(snippet, &["a token"]);

    let few = sidecar.call("search", json!({ "query": "token", "limit": 1 }));
    assert_eq!(pluck(&few["results"], "ref"), json!(["task-3"]));
    assert_mentions(&few["message"], &["More"]);
    let loose = sidecar.call("search", json!({ "query": "how does a refresh work?" }));
    assert_eq!(pluck(&loose["results"], "ref"), json!(["task-3"]));
    assert_mentions(&loose["message"], &["some"]);
}

#[test]
fn a_search_covers_the_projects_workflows_and_no_others() {
    let (scratch, mut shop) = with_plan(json!(["Okapi first"]));
    for name in ["Second", "Archived"] {
        shop.call("create", json!({ "feature_name": name, "tasks": [format!("Okapi {name}")] }));
    }
    shop.call("delete", json!({ "workflow_id": "Archived" }));
    let mut blog = scratch.in_project("blog");
    blog.call("create", json!({ "feature_name": "Blog", "tasks": ["Okapi elsewhere"] }));
    assert_eq!(snippets(&mut shop, "okapi"), json!(["Okapi Second", "Okapi first"]));
    assert_eq!(snippets(&mut blog, "okapi"), json!(["Okapi elsewhere"]));

    let mut desktop = scratch.without_project();
    assert_eq!(search(&mut desktop, "okapi").as_array().unwrap().len(), 3);
    let named = desktop.call("search", json!({ "query": "okapi", "workflow_id": "Plan" }));
    assert_eq!(pluck(&named["results"], "snippet"), json!(["Okapi first", "Okapi Second"]));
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
fn an_index_that_is_damaged_or_cannot_be_written_costs_no_result() {
    let (scratch, mut sidecar) = with_plan(json!(["Walrus"]));
    search(&mut sidecar, "walrus");
    sidecar.close();
    let index = scratch.store().with_extension("db.search");
    fs::write(&index, "not a database, and longer than the header of one ".repeat(9)).unwrap();
    let mut sidecar = scratch.in_project("shop");
    assert_eq!(snippets(&mut sidecar, "walrus"), json!(["Walrus"]));
    sidecar.close();
    fs::remove_file(&index).unwrap();
    fs::create_dir(&index).unwrap();
    assert_eq!(snippets(&mut scratch.in_project("shop"), "walrus"), json!(["Walrus"]));
}

#[test]
fn an_id_finds_its_task_or_workflow_before_what_mentions_it() {
    let (_scratch, mut sidecar) = with_plan(json!(["After task-2", "Form", "Fix the 404"]));
    assert_eq!(snippets(&mut sidecar, "task-2"), json!(["Form", "After task-2"]));
    assert_eq!(snippets(&mut sidecar, " #3"), json!(["Fix the 404"]));
    assert_eq!(snippets(&mut sidecar, "3"), json!([]));

    let id =
        sidecar.call("create", json!({ "feature_name": "Newer", "tasks": ["X"] }))["workflow_id"]
            .take();
    assert_eq!(snippets(&mut sidecar, id.as_str().unwrap()), json!(["Newer"]));
    assert_eq!(snippets(&mut sidecar, "#1"), json!(["X", "After task-2"]));
    let named = sidecar.call("search", json!({ "query": "#1", "workflow_id": "Plan" }));
    assert_eq!(pluck(&named["results"], "snippet"), json!(["After task-2", "X"]));
    sidecar.call("delete", json!({ "workflow_id": id }));
    assert_eq!(snippets(&mut sidecar, "#1"), json!(["After task-2"]));
}

#[test]
fn a_projects_context_is_found_under_the_workflow_that_the_call_means() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    let worked_on = sidecar.call("create", json!({ "feature_name": "Feature", "tasks": ["One"] }));
    sidecar.call("add_code_standard", json!({ "name": "Tabs", "content": "Indent with otters" }));
    sidecar.call("claim_task", json!({}));
    let mut other = scratch.in_project("shop");
    other.call("create", json!({ "feature_name": "Backlog", "tasks": ["Two"] }));
    let found = sidecar.call("search", json!({ "query": "otters" }));
    assert_eq!(found["results"][0]["workflow_id"], worked_on["workflow_id"]);
    assert_eq!(found["results"][0]["project_wide"], true);
}
