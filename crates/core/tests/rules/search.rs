//! What a search finds, and in which order.

use std::fs;

use crate::support::*;

fn snippets(sidecar: &Client, query: &str) -> Vec<String> {
    each!(sidecar.search(query), snippet())
}

#[test]
fn chinese_words_code_and_stray_signs_find_what_they_mean() {
    let (_scratch, sidecar) = with_plan(json!([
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
    ]));
    for (queries, expected) in [
        (&["用户", "接口", "口", "用户登录", "登录 用户"][..], &["实现用户登录接口"][..]),
        (&["C++", "ｃ＋＋"], &["Port to C++"]),
        (&["c#"], &["Port to C#"]),
        (&["user-id"], &["Check the user-id", "Rename userId"]),
        (&["userid"], &["Rename userId"]),
        (&["\"a user\""], &["Id of a user"]),
        (&["\"cafe", "menu\" '", "(menu*) ^"], &["Café menu"]),
        (&["it's", "caching"], &["It's cached"]),
        (&["NOT", "title:", "\"", "-- %_\\ \u{0} 😀"], &[]),
    ] {
        for query in queries {
            assert_eq!(snippets(&sidecar, query), expected, "{query}");
        }
    }
    let search = |query: &str| views::search(&sidecar, &sidecar.caller, None, query, 10);
    assert_eq!(refused!(search(" "), Invalid::Empty { .. }).argument(), "query");
    refused!(search(&"a".repeat(501)), TooLarge::OverLimit { limit: 500, .. });
}

#[test]
fn the_best_come_first_and_a_search_says_what_it_is_short_of() {
    let long = format!("{} a token {}", "Much else. ".repeat(40), "And more. ".repeat(40));
    let other = json!({ "name": "Other", "description": long });
    let (_scratch, sidecar) = with_plan(json!([other, "Tokenizer", "Token refresh", "Logout"]));
    let found = sidecar.search("token");
    assert_eq!(each!(found, reference), ["task-3", "task-1", "task-2"]);
    let snippet = found[1].snippet();
    assert!(snippet.len() < 180 && snippet.contains("a token"), "{snippet}");
    assert!(snippet.starts_with("Other: …") && snippet.ends_with('…'), "{snippet}");

    for (query, limit, is_partial) in [("token", 1, false), ("how does a refresh work?", 10, true)]
    {
        let found = views::search(&sidecar, &sidecar.caller, None, query, limit).unwrap();
        assert_eq!(each!(found.hits, reference), ["task-3"]);
        assert_eq!((found.is_partial, found.has_more), (is_partial, !is_partial));
    }
}

#[test]
fn a_search_covers_the_projects_workflows_and_no_others() {
    let (scratch, mut shop) = with_plan(json!(["Okapi first"]));
    for name in ["Second", "Archived"] {
        shop.create(name, json!([format!("Okapi {name}")]));
    }
    shop.archive("Archived");
    let (mut blog, mut desktop) = (scratch.sidecar_in(Some("blog")), scratch.sidecar_in(None));
    blog.create("Blog", json!(["Okapi elsewhere"]));
    assert_eq!(snippets(&shop, "okapi"), ["Okapi Second", "Okapi first"]);
    assert_eq!(snippets(&blog, "okapi"), ["Okapi elsewhere"]);
    assert_eq!(desktop.search("okapi").len(), 3);
    assert_eq!(snippets(desktop.naming("Plan"), "okapi"), ["Okapi first", "Okapi Second"]);
}

#[test]
fn an_index_that_is_damaged_or_cannot_be_written_costs_no_result() {
    let (scratch, sidecar) = with_plan(json!(["Walrus"]));
    sidecar.search("walrus");
    let index = sidecar.store.folder().join("workflow.db.search");
    drop(sidecar);
    assert!(index.is_file());
    fs::write(&index, "not a database, and longer than the header of one ".repeat(9)).unwrap();
    assert_eq!(snippets(&scratch.sidecar(), "walrus"), ["Walrus"]);
    fs::remove_file(&index).unwrap();
    fs::create_dir(&index).unwrap();
    assert_eq!(snippets(&scratch.sidecar(), "walrus"), ["Walrus"]);
}

#[test]
fn an_id_finds_its_task_or_workflow_before_what_mentions_it() {
    let (scratch, mut sidecar) = with_plan(json!(["After task-2", "Form", "Fix the 404"]));
    assert_eq!(snippets(&sidecar, "task-2"), ["Form", "After task-2"]);
    assert_eq!(snippets(&sidecar, " #3"), ["Fix the 404"]);
    assert_eq!(snippets(&sidecar, "3"), [""; 0]);

    let newer = sidecar.create("Newer", json!(["X"])).value.workflow_id;
    assert_eq!(snippets(&sidecar, &newer), ["Newer"]);
    assert_eq!(snippets(&sidecar, "#1"), ["X", "After task-2"]);
    assert_eq!(snippets(scratch.sidecar().naming("Plan"), "#1"), ["After task-2", "X"]);
    sidecar.archive(&newer);
    assert_eq!(snippets(&sidecar, "#1"), ["After task-2"]);
}

#[test]
fn a_projects_context_is_found_under_the_workflow_that_the_call_means() {
    let (scratch, mut sidecar) = with_plan(json!(["One"]));
    let worked_on = sidecar.current().workflow_id;
    sidecar.standard("Tabs", "Indent with otters", &[]);
    sidecar.claim();
    scratch.sidecar().create("Backlog", json!(["Two"]));
    let hit = sidecar.search("otters").remove(0);
    assert_eq!((hit.workflow_id, hit.project_wide), (worked_on, true));
}
