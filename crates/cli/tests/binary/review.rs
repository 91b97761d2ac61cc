//! `workflow_review_plan`.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_mentions, tokens, with_plan};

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
    assert_eq!(review["problems"], json!([]));
    assert_eq!(review["suggested_granularity"], json!("medium"));
    assert_eq!(review["estimated_minutes"]["task-4"], 45);
    assert_eq!(review["forecast"]["agents"], 2);
    assert!(tokens(&review.to_string()) < 450, "{review}");
    assert_eq!(scratch.dump(), before);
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
    assert_eq!(review["forecast"]["minutes"], json!(90));
    assert_eq!(review["forecast"].get("guess"), None);
}

#[test]
fn an_empty_plan_has_every_field() {
    let review = review(json!([]));
    for list in ["problems", "suggested_dependencies", "suggested_groups"] {
        assert_eq!(review[list], json!([]));
    }
    assert_eq!(review["forecast"]["minutes"], 0);
}

#[test]
fn a_large_plan_is_paged_and_says_what_is_capped() {
    let task = |n: usize| {
        let description = (n % 2 == 1).then(|| format!("Depends on task-{n}."));
        json!({ "name": format!("Part{n}"), "description": description })
    };
    let (_scratch, mut sidecar) = with_plan((0..1_200).map(task).collect());
    let pages = sidecar.pages("review_plan", json!({}));
    assert_mentions(&pages[0]["capped"], &["suggested_dependencies", "first 50 of 1200"]);
    let expected: Vec<_> = (1..=500).map(|n| (2 * n, 2 * n - 1)).collect();
    assert_eq!(Vec::from_iter(pages.iter().flat_map(links)), expected);

    for count in [500, 100] {
        let applied = sidecar.call("review_plan", json!({ "apply": true }));
        assert_eq!(applied["applied"]["dependencies"], count);
    }
}

#[test]
fn its_entry_in_the_tool_list_is_short() {
    let mut tools = Scratch::new().without_project().tools().into_iter();
    let entry = tools.find(|tool| tool["name"] == "workflow_review_plan").unwrap().to_string();
    assert!(tokens(&entry) <= 85, "{} tokens: {entry}", tokens(&entry));
}

#[test]
fn a_problem_has_its_kind_its_tasks_and_a_sentence() {
    let task = |name, file| json!({ "name": name, "files": [file] });
    let long = json!({ "name": "Billing", "estimated_minutes": "2 days" });
    let found =
        review(json!([task("Taxes", "cart/total.ts"), task("Shipping", "cart/*.ts"), long]));
    let (oversized, clash) = (&found["problems"][0], &found["problems"][1]);
    assert_eq!([&oversized["kind"], &clash["kind"]], ["oversized", "same_files"]);
    assert_eq!(clash["task_ids"], json!(["task-1", "task-2"]));
    assert_mentions(&clash["message"], &["cart/total.ts"]);
}
