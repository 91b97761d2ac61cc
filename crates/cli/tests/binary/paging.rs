//! Long reads come in pages that add up to the whole. `support::body` holds each to 8,000 tokens.

use serde_json::{Value, json};

use crate::support::{Sidecar, pluck, with_plan};

fn pages(sidecar: &mut Sidecar, tool: &str, arguments: Value) -> Vec<Value> {
    let pages = sidecar.pages(tool, arguments);
    assert!(pages.len() > 1, "{tool} fitted on one page");
    pages
}

fn text_at(pages: &[Value], pointer: &str) -> String {
    pages.iter().filter_map(|page| page.pointer(pointer)?.as_str()).collect()
}

fn items_at(pages: &[Value], pointer: &str) -> Value {
    pages.iter().filter_map(|page| page.pointer(pointer)?.as_array()).flatten().cloned().collect()
}

/// Seeded noise from a range of characters: the worst case for a tokenizer.
fn noise(characters: std::ops::RangeInclusive<char>, length: usize) -> String {
    let alphabet: Vec<char> = characters.collect();
    let mut state = 1_u64;
    let mut draw = || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        alphabet[(state >> 33) as usize % alphabet.len()]
    };
    (0..length).map(|at| if at % 40 == 39 { '\n' } else { draw() }).collect()
}

#[test]
fn a_long_plan_comes_whole_and_every_page_has_every_field() {
    let names: Vec<String> = (1..=1500).map(|n| format!("Step {n} 步骤")).collect();
    let tasks: Value = names.iter().map(|name| json!({ "name": name, "group": "All" })).collect();
    let (_scratch, mut sidecar) = with_plan(tasks);

    let detail = pages(&mut sidecar, "get_detail", json!({}));
    assert_eq!(pluck(&items_at(&detail, "/tasks"), "name"), json!(names));
    assert_eq!(items_at(&detail, "/groups/0/task_ids").as_array().unwrap().len(), 1500);
    for page in &detail {
        assert_eq!((&page["feature_name"], &page["task_count"]), (&json!("Plan"), &json!(1500)));
        assert!(
            page["description"].is_string()
                && page["tasks"].is_array()
                && page["groups"].is_array()
        );
    }
    assert_eq!(
        text_at(&pages(&mut sidecar, "show_dependency_graph", json!({})), "/graph").lines().count(),
        1500
    );
}

#[test]
fn a_cursor_survives_a_change_before_it() {
    let (_scratch, mut sidecar) = with_plan(json!(vec!["Step"; 600]));
    let first = sidecar.call("get_detail", json!({}));
    sidecar.call("delete_task", json!({ "task_id": 1 }));
    let second = sidecar.call("get_detail", json!({ "cursor": first["next_cursor"] }));
    assert_eq!(
        second["tasks"][0]["id"],
        format!("task-{}", first["tasks"].as_array().unwrap().len() + 1)
    );
}

#[test]
fn a_long_text_of_any_kind_continues_on_the_next_page() {
    let texts = [
        "The handler checks the session, then writes \"ok\".\n".repeat(1500),
        "处理器先检查会话，再写入结果。".repeat(1500),
        noise('!'..='~', 20_000),
        noise('a'..='z', 24_000),
        noise('0'..='9', 24_000),
        noise('A'..='Z', 24_000),
        "atgca gtcag tacga catga ".repeat(1500),
        "mtumiaji anaweza kubadilisha nenosiri lake wakati wowote ".repeat(700),
        noise('a'..='z', 30_000).replace(['b', 'd', 'f', 'g', 'h', 'k'], " "),
        noise('a'..='z', 30_000)
            .replace(['b', 'd', 'f', 'g', 'h', 'k'], "u")
            .replace(['l', 'm', 'n'], " "),
        noise('\u{1}'..='\u{1f}', 6_000),
        noise('\u{100}'..='\u{7ff}', 9_000),
        noise('一'..='龥', 6_000),
        noise('😀'..='🧿', 4_000),
    ];
    let (_scratch, mut sidecar) = with_plan(json!(vec!["A"; texts.len() + 1]));
    for (id, text) in (1..).zip(texts) {
        sidecar.call("complete_task", json!({ "task_id": id, "notes": text }));
        assert!(
            text_at(&pages(&mut sidecar, "get_task_output", json!({ "task_id": id })), "/notes")
                == text
        );
    }
}

#[test]
fn a_text_inside_a_record_continues_too() {
    let long = "A sentence that goes on. ".repeat(2000);
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "Long", "description": long }, "Done"]));
    for tool in ["get_current_task", "get_current_task_minimal"] {
        let pages = pages(&mut sidecar, tool, json!({}));
        assert!(text_at(&pages, "/task/description") == long);
        assert!(pages.iter().all(
            |page| page["task"]["id"] == "task-1" && page["task"]["dependencies"] == json!([])
        ));
    }

    let records = (0..1500).map(|n| json!({ "name": format!("column_{n}"), "type": "TEXT" }));
    let columns: Value = records.chain((0..14_000).map(|n| json!(n % 1000))).collect();
    sidecar.call("complete_task", json!({ "task_id": 2, "notes": long }));
    sidecar
        .call("add_db_schema", json!({ "table_name": "wide", "schema": { "columns": columns } }));
    sidecar.call("add_code_standard", json!({ "name": "name", "content": long }));
    let context = pages(&mut sidecar, "get_context", json!({}));
    assert!(text_at(&context, "/task_outputs/task-2/notes") == long);
    assert!(text_at(&context, "/code_standards/name/content") == long);
    assert_eq!(items_at(&context, "/db_schemas/wide/columns"), columns);
}

#[test]
fn a_write_shortens_a_long_list_and_gives_its_count() {
    let mut tasks = vec![json!({ "name": "Leaf", "dependencies": [1] }); 3000];
    tasks.insert(0, json!("Root"));
    let reply = with_plan(json!(tasks)).1.call("complete_task", json!({ "task_id": 1 }));
    assert_eq!(reply["unblocked"][0], json!("task-2"));
    assert_eq!(reply["unblocked_count"], json!(3000));
}

#[test]
fn no_write_between_two_pages_makes_a_reader_skip_or_repeat_a_task() {
    let (_scratch, mut sidecar) = with_plan(json!(vec!["Step"; 1500]));
    let (mut arguments, mut seen) = (json!({}), Vec::<Value>::new());
    for round in 1.. {
        let page = sidecar.call("get_detail", arguments);
        seen.extend(page["tasks"].as_array().unwrap().iter().map(|task| task["id"].clone()));
        let Some(cursor) = page.get("next_cursor") else {
            assert!(round > 3);
            break;
        };
        arguments = json!({ "cursor": cursor });
        // One that is unread moves to the front, and the very one that would come next goes.
        sidecar.call("edit_task", json!({ "task_id": 1501 - round, "task": { "order": -round } }));
        let last: u32 = seen.last().unwrap().as_str().unwrap()[5..].parse().unwrap();
        sidecar.call("delete_task", json!({ "task_id": last + 1 }));
        sidecar.call("add_task", json!({ "task": { "name": format!("New {round}"), "order": 1 } }));
    }
    let numbers: Vec<u32> =
        seen.iter().map(|id| id.as_str().unwrap()[5..].parse().unwrap()).collect();
    assert!(numbers.is_sorted_by(|a, b| a < b), "one came twice");
    let kept = sidecar.pages("get_detail", json!({}));
    let kept = pluck(&items_at(&kept, "/tasks"), "id");
    let is_old = |id: &&Value| id.as_str().unwrap()[5..].parse::<u32>().unwrap() <= 1500;
    assert!(kept.as_array().unwrap().iter().filter(is_old).all(|id| seen.contains(id)));
}

#[test]
fn a_graph_is_of_one_moment_on_all_its_pages() {
    let (_scratch, mut sidecar) = with_plan(json!(vec!["A step of the plan"; 1500]));
    let whole = text_at(&pages(&mut sidecar, "show_dependency_graph", json!({})), "/graph");
    let mut read = vec![sidecar.call("show_dependency_graph", json!({}))];
    while let Some(cursor) = read.last().unwrap().get("next_cursor").cloned() {
        sidecar.call("complete_task", json!({ "task_id": read.len() }));
        read.push(sidecar.call("show_dependency_graph", json!({ "cursor": cursor })));
    }
    assert!(text_at(&read, "/graph") == whole);
}

#[test]
fn a_cursor_can_be_repeated_and_outlives_its_server() {
    let (scratch, mut sidecar) = with_plan(json!(vec!["Step"; 1000]));
    let all = pages(&mut sidecar, "get_detail", json!({}));
    let cursor = json!({ "cursor": sidecar.call("get_detail", json!({}))["next_cursor"] });
    for _ in 0..2 {
        assert_eq!(sidecar.call("get_detail", cursor.clone())["tasks"], all[1]["tasks"]);
    }
    let mut next = Sidecar::start(scratch.command().current_dir(scratch.folder("shop")));
    assert_eq!(next.call("get_detail", cursor)["tasks"], all[1]["tasks"]);
}
