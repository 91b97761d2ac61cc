//! `workflow_review_plan`.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, pluck, tokens, with_plan};

fn review(tasks: Value) -> Value {
    with_plan(tasks).1.call("review_plan", json!({}))
}

fn number(id: &Value) -> u32 {
    id.as_str().unwrap().trim_start_matches("task-").parse().unwrap()
}

/// Each task that should wait, with what it should wait for.
fn links(review: &Value) -> Vec<(u32, u32)> {
    let suggested = review["suggested_dependencies"].as_array().unwrap();
    suggested.iter().map(|link| (number(&link["task_id"]), number(&link["depends_on"]))).collect()
}

fn problems(review: &Value) -> Vec<(&str, Vec<u32>)> {
    let numbers = |ids: &Value| ids.as_array().unwrap().iter().map(number).collect();
    let problems = review["problems"].as_array().unwrap().iter();
    problems.map(|found| (found["kind"].as_str().unwrap(), numbers(&found["task_ids"]))).collect()
}

fn shop() -> Value {
    json!([
        "Write tests",
        "Build the order page",
        "Implement the orders API",
        "Create the orders table",
        "Build the coupon form",
        "Implement the coupon API",
        "Create the coupons table",
        "Set up the project",
    ])
}

const SHOP_LINKS: [(u32, u32); 7] = [(1, 8), (2, 3), (3, 4), (4, 8), (5, 6), (6, 7), (7, 8)];

#[test]
fn layers_are_ordered_within_each_subject_and_nothing_is_written() {
    let (scratch, mut sidecar) = with_plan(shop());
    let before = scratch.dump();
    let review = sidecar.call("review_plan", json!({ "agents": "2", "apply": "false" }));
    assert_eq!(links(&review), SHOP_LINKS);
    assert_eq!(
        review["suggested_dependencies"][2]["reason"],
        "Same subject: database, then backend."
    );
    assert_eq!(
        review["suggested_groups"],
        json!([
            { "name": "Order", "task_ids": ["task-2", "task-3", "task-4"] },
            { "name": "Coupon", "task_ids": ["task-5", "task-6", "task-7"] },
        ])
    );
    assert_eq!(
        (&review["problems"], &review["suggested_granularity"]),
        (&json!([]), &json!("medium"))
    );
    assert_eq!(review["estimated_minutes"]["task-4"], 45);
    assert_eq!(review["forecast"]["agents"], 2);
    assert!(tokens(&review.to_string()) < 450, "{review}");
    assert_eq!(scratch.dump(), before);
}

#[test]
fn a_chinese_plan_gets_the_same() {
    let review = review(json!([
        "编写单元测试",
        "实现订单列表页面",
        "开发订单接口",
        "创建订单表",
        "实现优惠券表单",
        "开发优惠券接口",
        "创建优惠券表",
        "搭建项目脚手架",
    ]));
    assert_eq!(links(&review), SHOP_LINKS);
    assert_eq!(pluck(&review["suggested_groups"], "name"), json!(["订单", "优惠券"]));
}

#[test]
fn only_what_stands_between_brackets_is_a_remark() {
    for table in ["a) Orders table", "Orders table (as for (old) coupons)", "订单表（旧）"] {
        let tasks = json!([table, "Orders API", "Coupons table", "Coupons API"]);
        assert_eq!(links(&review(tasks)), [(2, 1), (4, 3)], "{table}");
    }
}

#[test]
fn duplicates_are_found_behind_a_namesake_that_is_other_work() {
    for (field, other, same) in [("type", "backend", "frontend"), ("files", "a.rs", "b.rs")] {
        let tasks = [other, same, same].map(|value| json!({ "name": "Login", field: value }));
        let review = review(json!(tasks));
        assert_eq!(problems(&review).first(), Some(&("duplicate", vec![2, 3])), "{field}");
    }
}

#[test]
fn nothing_is_suggested_that_is_implied_or_circular_or_holds_up_begun_work() {
    for (table, api, extra) in [
        (json!({}), json!({ "dependencies": [3] }), json!({ "dependencies": [1] })),
        (json!({ "dependencies": [3] }), json!({}), json!({ "dependencies": [2] })),
        (json!({ "parent": "Orders API" }), json!({}), json!({})),
        (json!({}), json!({ "status": "in_progress" }), json!({})),
        (json!({}), json!({}), json!({ "parent": "Orders API", "status": "in_progress" })),
        (json!({ "status": "completed" }), json!({}), json!({})),
    ] {
        let mut tasks = json!([table, api, extra, { "name": "Coupons table" }]);
        for (at, name) in ["Orders table", "Orders API", "Paperwork"].into_iter().enumerate() {
            tasks[at]["name"] = name.into();
        }
        assert_eq!(links(&review(tasks.clone())), [], "{tasks}");
    }
    assert_eq!(links(&review(json!(["Orders table", "Orders API", "Coupons table"]))), [(2, 1)]);
}

#[test]
fn duplicates_and_oversized_vague_and_clashing_tasks_are_flagged() {
    let many: Vec<String> = (0..11).map(|n| format!("lib/part{n}.ts")).collect();
    let review = review(json!([
        "Add password reset",
        "Implement the password resets",
        "Remove password reset",
        { "name": "Billing", "estimated_minutes": "2 days" },
        { "name": "Translations", "files": many },
        "Fix stuff",
        "优化一下代码",
        { "name": "Cleanup", "description": "Drop the unused avatar uploader." },
        { "name": "Taxes", "files": ["src/cart/total.ts"] },
        { "name": "Shipping", "files": ["src/cart/*.ts"] },
        { "name": "Gifts", "files": ["src/cart/gift.ts"], "dependencies": ["Shipping"] },
        "实现导出报表",
        "导出报表",
    ]));
    let expected = [
        ("duplicate", vec![1, 2]),
        ("duplicate", vec![12, 13]),
        ("oversized", vec![4]),
        ("too_broad", vec![5]),
        ("same_files", vec![9, 10]),
        ("vague", vec![6]),
        ("vague", vec![7]),
    ];
    assert_eq!(problems(&review), expected);
    assert_mentions(&review["problems"][4]["message"], &["src/cart/total.ts"]);
}

#[test]
fn the_granularity_follows_the_estimates_or_else_the_number_of_tasks() {
    let fitting = |count: usize, minutes: Option<u32>| {
        let task = |n| json!({ "name": format!("Step {n}"), "estimated_minutes": minutes });
        review((0..count).map(task).collect())["suggested_granularity"].take()
    };
    let fits = [fitting(4, None), fitting(20, None), fitting(4, Some(15)), fitting(20, Some(180))];
    assert_eq!(fits, ["coarse", "fine", "fine", "coarse"]);
}

#[test]
fn applying_adds_the_suggestions_once_and_forecasts_the_new_plan() {
    let (_scratch, mut sidecar) = with_plan(shop());
    let before = sidecar.call("review_plan", json!({ "agents": 8 }))["forecast"].take();
    assert_eq!((&before["minutes"], &before["minutes_if_applied"]), (&json!(75), &json!(225)));
    assert_eq!(before["guess"], true);

    let applied = sidecar.call("review_plan", json!({ "apply": true, "agents": 8 }));
    let added = &applied["applied"];
    assert_eq!((&added["dependencies"], &added["groups"]), (&json!(7), &json!(2)));
    assert_eq!(added["now_waits_for"]["task-2"], json!(["task-3"]));
    assert_eq!((links(&applied), &applied["suggested_groups"]), (vec![], &json!([])));
    assert!(tokens(&applied.to_string()) < 220, "{applied}");
    let forecast = &applied["forecast"];
    assert!(forecast.get("minutes_if_applied").is_none());
    assert_eq!((&forecast["minutes"], &forecast["useful_agents"]), (&json!(225), &json!(3)));
    assert_eq!(sidecar.next_id(), "task-8");

    let again = sidecar.call("review_plan", json!({ "apply": true }));
    assert_eq!(again["applied"], json!({ "dependencies": 0, "groups": 0 }));
    let refusal = sidecar.refused("review_plan", json!({ "agents": 5_000 }), "invalid_argument");
    assert_mentions(refusal, &["agents", "1 to 1000"]);
}

#[test]
fn a_forecast_from_an_estimate_is_no_guess() {
    let review = review(json!([{ "name": "Taxes", "estimated_minutes": 30 }, "Gifts"]));
    assert_eq!(
        (&review["forecast"]["minutes"], review["forecast"].get("guess")),
        (&json!(90), None)
    );
}

#[test]
fn an_empty_plan_has_every_field() {
    let review = review(json!([]));
    for list in ["problems", "suggested_dependencies", "suggested_groups"] {
        assert_eq!(review[list], json!([]));
    }
    assert_eq!(review["forecast"]["minutes"], 0);
}

fn all_links(sidecar: &mut Sidecar, first_page: Value) -> Vec<(u32, u32)> {
    let (mut page, mut all) = (first_page, Vec::new());
    loop {
        all.extend(links(&page));
        let Some(cursor) = page.get("next_cursor") else { return all };
        page = sidecar.call("review_plan", json!({ "cursor": cursor }));
    }
}

#[test]
fn a_large_plan_is_paged_and_says_what_is_capped() {
    let task = |n: usize| {
        let description = (n % 2 == 1).then(|| format!("Depends on task-{n}."));
        json!({ "name": format!("Part{n}"), "description": description })
    };
    let (_scratch, mut sidecar) = with_plan((0..1_200).map(task).collect());
    let first = sidecar.call("review_plan", json!({}));
    assert_mentions(&first["capped"], &["suggested_dependencies", "first 50 of 1200"]);
    let expected: Vec<_> = (1..=500).map(|n| (2 * n, 2 * n - 1)).collect();
    assert_eq!(all_links(&mut sidecar, first), expected);

    for count in [500, 100] {
        let applied = sidecar.call("review_plan", json!({ "apply": true }));
        assert_eq!(applied["applied"]["dependencies"], count);
    }
}

#[test]
fn its_entry_in_the_tool_list_is_short() {
    let reply = Scratch::new().without_project().request("tools/list", json!({}));
    let mut tools = reply["result"]["tools"].as_array().unwrap().iter();
    let entry = tools.find(|tool| tool["name"] == "workflow_review_plan").unwrap().to_string();
    assert!(tokens(&entry) <= 85, "{} tokens: {entry}", tokens(&entry));
}
