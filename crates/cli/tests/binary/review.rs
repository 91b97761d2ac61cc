//! `workflow_review_plan`.

use serde_json::{Value, json};

use crate::support::{assert_mentions, tokens, with_plan};

fn review(tasks: Value) -> Value {
    with_plan(tasks).1.call("review_plan", json!({}))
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

#[test]
fn a_review_and_what_it_applied_are_told_in_few_tokens() {
    let (scratch, mut sidecar) = with_plan(shop());
    let before = scratch.dump();
    let review = sidecar.call("review_plan", json!({ "agents": "8", "apply": "false" }));
    assert_eq!(scratch.dump(), before);
    let link = json!({ "task_id": "task-3", "depends_on": "task-4", "reason": "Same subject: database, then backend." });
    assert_eq!(review["suggested_dependencies"][2], link);
    let group = json!({ "name": "Order", "task_ids": ["task-2", "task-3", "task-4"] });
    assert_eq!(review["suggested_groups"][0], group);
    assert_eq!(review["suggested_granularity"], "medium");
    assert_eq!(review["estimated_minutes"]["task-4"], 45);
    let told =
        ["agents", "minutes", "minutes_if_applied", "guess"].map(|it| &review["forecast"][it]);
    assert_eq!(json!(told), json!([8, 75, 225, true]));
    assert!(tokens(&review.to_string()) < 450, "{review}");

    let applied = sidecar.call("review_plan", json!({ "apply": true, "agents": 8 }));
    let (added, forecast) = (&applied["applied"], &applied["forecast"]);
    assert_eq!([&added["dependencies"], &added["groups"], &forecast["useful_agents"]], [7, 2, 3]);
    assert_eq!(added["now_waits_for"]["task-2"], json!(["task-3"]));
    assert!(forecast.get("minutes_if_applied").is_none());
    assert!(tokens(&applied.to_string()) < 220, "{applied}");
    let again = sidecar.call("review_plan", json!({ "apply": true }));
    assert_eq!(again["applied"], json!({ "dependencies": 0, "groups": 0 }));
    let refusal = sidecar.refused("review_plan", json!({ "agents": 5_000 }), "invalid_argument");
    assert_mentions(refusal, &["agents"]);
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
    let links = pages.iter().flat_map(|page| page["suggested_dependencies"].as_array().unwrap());
    let expected = (1..=500).map(|n| format!(r#""task-{}" "task-{}""#, 2 * n, 2 * n - 1));
    assert!(links.map(|it| format!("{} {}", it["task_id"], it["depends_on"])).eq(expected));

    for count in [500, 100] {
        let applied = sidecar.call("review_plan", json!({ "apply": true }));
        assert_eq!(applied["applied"]["dependencies"], count);
    }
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
    assert_eq!(found["forecast"].get("guess"), None);
}
