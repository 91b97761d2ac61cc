//! What the review of a plan finds.

use workflow_core::model::{Granularity, TaskId};
use workflow_core::review::{self, PlanProblem, Review};

use crate::support::*;

fn reviewed(tasks: Value) -> Review {
    let (_scratch, sidecar) = with_plan(tasks);
    sidecar.read(|store, by, plan| review::review_plan(store, by, plan, None))
}

/// Each task that should wait, with what it should wait for.
fn links(appraisal: &Review) -> Vec<Vec<TaskId>> {
    appraisal.suggested_dependencies.iter().map(|it| vec![it.task, it.depends_on]).collect()
}

#[test]
fn the_layers_of_a_chinese_plan_are_ordered_within_each_subject() {
    let plan = reviewed(json!([
        "编写单元测试",
        "实现订单列表页面",
        "开发订单接口",
        "创建订单表",
        "实现优惠券表单",
        "开发优惠券接口",
        "创建优惠券表",
        "搭建项目脚手架",
    ]));
    assert_eq!(links(&plan), [[1, 8], [2, 3], [3, 4], [4, 8], [5, 6], [6, 7], [7, 8]].map(ids));
    assert_eq!(each!(plan.suggested_groups, name), ["订单", "优惠券"]);
}

#[test]
fn only_what_stands_between_brackets_is_a_remark() {
    for table in ["a) Orders table", "Orders table (as for (old) coupons)", "订单表（旧）"] {
        let plan = reviewed(json!([table, "Orders API", "Coupons table", "Coupons API"]));
        assert_eq!(links(&plan), [[2, 1], [4, 3]].map(ids), "{table}");
    }
}

#[test]
fn duplicates_are_found_behind_a_namesake_that_is_other_work() {
    let types =
        ["backend", "frontend", "frontend"].map(|it| json!({ "name": "Login", "type": it }));
    for tasks in [types, ["a.rs", "b.rs", "b.rs"].map(|file| touching("Login", &[file]))] {
        let first = reviewed(json!(tasks)).problems.remove(0);
        assert_eq!(first, PlanProblem::Duplicate { task: id(3), of: id(2) }, "{tasks:?}");
    }
}

#[test]
fn nothing_is_suggested_that_is_implied_or_circular_or_holds_up_begun_work() {
    for mut tasks in [
        json!([{}, { "dependencies": [3] }, { "dependencies": [1] }, {}]),
        json!([{ "dependencies": [3] }, {}, { "dependencies": [2] }, {}]),
        json!([{ "parent": "Orders API" }, {}, {}, {}]),
        json!([{}, { "status": "in_progress" }, {}, {}]),
        json!([{}, {}, { "parent": "Orders API", "status": "in_progress" }, {}]),
        json!([{ "status": "completed" }, {}, {}, {}]),
    ] {
        for (at, name) in
            ["Orders table", "Orders API", "Paperwork", "Coupons table"].iter().enumerate()
        {
            tasks[at]["name"] = json!(name);
        }
        assert!(links(&reviewed(tasks.clone())).is_empty(), "{tasks}");
    }
    let plain = reviewed(json!(["Orders table", "Orders API", "Coupons table"]));
    assert_eq!(links(&plain), [ids([2, 1])]);
}

#[test]
fn duplicates_and_oversized_vague_and_clashing_tasks_are_flagged() {
    let many: Vec<String> = (0..11).map(|n| format!("lib/part{n}.ts")).collect();
    let plan = reviewed(json!([
        "Add password reset", "Implement the password resets", "Remove password reset",
        { "name": "Billing", "estimated_minutes": 960 }, { "name": "Translations", "files": many },
        "Fix stuff", "优化一下代码", { "name": "Cleanup", "description": "Drop the unused avatar uploader." },
        touching("Taxes", &["src/cart/total.ts"]), touching("Shipping", &["src/cart/*.ts"]),
        { "name": "Gifts", "files": ["src/cart/gift.ts"], "dependencies": ["Shipping"] },
        "实现导出报表", "导出报表",
    ]));
    let (found, problems) = (json!(plan.problems), plan.problems);
    let kinds =
        ["duplicate", "duplicate", "oversized", "too_broad", "same_files", "vague", "vague"];
    assert_eq!(Vec::from_iter(found.as_array().unwrap().iter().map(|it| &it["kind"])), kinds);
    let tasks = [ids([1, 2]), ids([12, 13]), ids([4]), ids([5]), ids([9, 10]), ids([6]), ids([7])];
    assert_eq!(each!(problems, tasks()), tasks);
    assert_eq!(found[4]["file"], "src/cart/total.ts");
}

#[test]
fn the_granularity_follows_the_estimates_or_else_the_number_of_tasks() {
    use Granularity::{Coarse, Fine};
    let fits = [(4, None), (20, None), (4, Some(15)), (20, Some(180))].map(|(count, minutes)| {
        let task = |n| json!({ "name": format!("Step {n}"), "estimated_minutes": minutes });
        reviewed((0..count).map(task).collect()).suggested_granularity
    });
    assert_eq!(fits, [Coarse, Fine, Fine, Coarse]);
}

#[test]
fn applying_orders_the_layers_within_each_subject_and_forecasts_the_new_plan() {
    let (_scratch, mut sidecar) = with_plan(json!([
        "Write tests",
        "Build the order page",
        "Implement the orders API",
        "Create the orders table",
        "Build the coupon form",
        "Implement the coupon API",
        "Create the coupons table",
        "Set up the project",
    ]));
    let plan = sidecar.read(|store, by, plan| review::review_plan(store, by, plan, Some(8)));
    assert_eq!(links(&plan), [[1, 8], [2, 3], [3, 4], [4, 8], [5, 6], [6, 7], [7, 8]].map(ids));
    assert_eq!(each!(plan.suggested_groups, name), ["Order", "Coupon"]);
    assert_eq!(each!(plan.suggested_groups, tasks), [[2, 3, 4], [5, 6, 7]].map(ids));
    assert_eq!(plan.problems, []);
    let applied = review::apply_review(&mut sidecar.store, &sidecar.caller, None, Some(8));
    let after = applied.unwrap().value.after;
    assert!(after.suggested_dependencies.is_empty() && after.suggested_groups.is_empty());
    assert_eq!((after.forecast.minutes, sidecar.next_id()), (225, id(8)));
}

#[test]
fn a_forecast_from_an_estimate_is_no_guess() {
    let plan = reviewed(json!([{ "name": "Taxes", "estimated_minutes": 30 }, "Gifts"]));
    assert_eq!((plan.forecast.minutes, plan.forecast.is_guess), (90, false));
}
