//! What the review of a plan finds.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use workflow_core::model::{Granularity, Invalid, TaskId, Wanted};
use workflow_core::review::{self, GroupBasis, PlanProblem, Review};
use workflow_core::views::ChangeKind;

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

fn named(names: &[&str]) -> Fixture {
    Fixture::with_plan(names.iter().map(|name| json!({ "name": name })).collect())
}

fn detail(store: &Client) -> Value {
    json!(store.detail())
}

#[test]
fn an_applied_review_is_one_entry_that_is_told_undone_and_redone() {
    let names = ["Order table", "Order API", "Order page", "Tax table", "Tax API", "Tax page"];
    let mut plan = named(&names);
    let (before, start) = (detail(&plan), views::history_position(&plan).unwrap());
    let position = review::apply_review(&mut plan, &agent(), PLAN, None).unwrap().position.unwrap();
    let after = detail(&plan);
    assert_eq!((position, after["groups"].as_array().unwrap().len()), (start + 1, 2));
    let summary = views::entry_summary(&plan, position).unwrap().unwrap();
    assert_eq!(
        (summary.kind, summary.subject.name.as_str(), summary.count),
        (ChangeKind::AppliedReview, "Plan", 1)
    );

    ops::undo(&mut plan, position).unwrap();
    assert_eq!(detail(&plan), before);
    ops::redo(&mut plan, position).unwrap();
    assert_eq!(detail(&plan), after);
    assert_eq!(review::apply_review(&mut plan, &agent(), PLAN, None).unwrap().position, None);
}

#[test]
fn the_persons_choice_is_accepted_whole_or_not_at_all() {
    let mut plan = named(&["A", "B", "C"]);
    let before = detail(&plan);
    let link =
        |task: u32, depends_on: u32| json!({ "task": id(task), "depends_on": id(depends_on) });
    let mut accept = |links: Value, name: &str| {
        let groups = json!([{ "name": name, "tasks": ids([1, 3]) }]);
        review::accept_suggestions(
            &mut plan,
            "Plan",
            &from(json!({ "dependencies": links, "groups": groups })),
        )
    };
    let circular = accept(json!([link(2, 1), link(1, 2)]), "Ends");
    refused!(circular, Refusal::Cycle { .. });
    assert_eq!(
        cause_of(accept(json!([link(2, 1)]), " ")),
        Invalid::Empty { wanted: Wanted::Name }.into()
    );
    let position = accept(json!([link(2, 1), link(3, 2)]), "Ends").unwrap().position.unwrap();

    assert_eq!(views::diagram(&plan, "Plan").unwrap().critical_path, ids([1, 2, 3]));
    assert_eq!(views::board(&plan, "Plan").unwrap().lanes[0].progress.total, 2);
    ops::undo(&mut plan, position).unwrap();
    assert_eq!(detail(&plan), before);
}

#[test]
fn tasks_with_no_subject_in_common_are_grouped_by_kind_or_by_their_links() {
    let pages = ["Login", "Search", "Basket", "Profile", "Help", "Terms"]
        .map(|name| json!({ "name": name, "type": "UI" }));
    let rest = [
        json!({ "name": "Weigh" }),
        json!({ "name": "Label", "dependencies": ["Weigh"] }),
        json!({ "name": "Ship", "dependencies": ["Label"] }),
        json!({ "name": "Footer", "type": "UI", "group": "frontend: profile, help, terms" }),
    ];
    let fixture = Fixture::with_plan(pages.into_iter().chain(rest).collect());
    let groups = review::review_plan(&fixture, &agent(), PLAN, None).unwrap().suggested_groups;
    let groups: Vec<_> =
        groups.iter().map(|g| (g.name.as_str(), g.tasks.clone(), g.basis)).collect();
    let expected = [
        ("Frontend: login, search, basket", ids([1, 2, 3]), GroupBasis::Kind),
        ("Frontend", ids([4, 5, 6]), GroupBasis::Kind),
        ("Ship", ids([7, 8, 9]), GroupBasis::Dependencies),
    ];
    assert_eq!(groups, expected);
}

#[test]
fn a_subject_too_large_for_one_group_is_cut_and_named_by_layer() {
    let groups = |names: &[&str]| -> Vec<_> {
        let review = review::review_plan(&named(names).store, &agent(), PLAN, None).unwrap();
        review.suggested_groups.into_iter().map(|group| (group.name, group.tasks)).collect()
    };
    let english = ["page", "table", "tests", "repository", "API", "service"]
        .map(|layer| format!("Coupon {layer}"));
    assert_eq!(
        groups(&english.each_ref().map(String::as_str)),
        [
            ("Coupon: API, frontend, tests".into(), ids([1, 3, 5])),
            ("Coupon: data, services".into(), ids([2, 4, 6])),
        ]
    );
    let chinese = [
        "订单表",
        "订单实体",
        "订单DAO层",
        "创建订单接口",
        "取消订单接口",
        "查询订单接口",
        "导出订单接口",
    ];
    assert_eq!(
        groups(&chinese),
        [("订单：数据层".into(), ids([1, 2, 3])), ("订单：接口".into(), ids([4, 5, 6, 7]))]
    );
}

const SUBJECTS: [&str; 5] = ["order", "coupon", "用户", "order coupon", ""];
const KINDS: [&str; 8] = ["table", "API", "page", "tests", "文档", "setup", "export", "deployment"];

/// A subject, a kind, a task to name, a link to try, and a die for the rest.
type Drawn = (usize, usize, usize, usize, u8);

/// Links go any way, against the layers too. Those that the store refuses are left out.
fn random_plan(drawn: &[Drawn]) -> Fixture {
    let name = |at: usize| {
        let (subject, kind, ..) = drawn[at % drawn.len()];
        format!("{} {}", SUBJECTS[subject], KINDS[kind])
    };
    let task = |(at, &(_, _, named, _, die)): (usize, &Drawn)| {
        json!({
            "key": format!("k{at}"),
            "name": name(at),
            "description": format!("Depends on {}. Needs task-{}.", name(named), named / 2),
            "files": [format!("src/{}.ts", die % 5)],
            "parent": (at > 0 && die % 4 == 0).then(|| format!("k{}", named % at)),
            "priority": if die % 3 == 0 { "high" } else { "medium" },
            "status": if die % 7 == 1 { "in_progress" } else { "pending" },
        })
    };
    let mut fixture = Fixture::with_plan(drawn.iter().enumerate().map(task).collect());
    for (at, &(.., other, _)) in drawn.iter().enumerate().filter(|(_, task)| task.3 < drawn.len()) {
        let _ = ops::add_dependency(&mut fixture, "Plan", id(at as u32 + 1), id(other as u32 + 1));
    }
    fixture
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn what_is_applied_makes_no_cycle_and_holds_up_no_started_task(
        drawn in prop::collection::vec((0..5usize, 0..8usize, 0..24usize, 0..24usize, any::<u8>()), 2..14)
    ) {
        let mut plan = random_plan(&drawn);
        let foreseen = review::review_plan(&plan, &agent(), PLAN, Some(2)).unwrap().minutes_if_applied;
        let applied = review::apply_review(&mut plan, &agent(), PLAN, Some(2)).unwrap().value;
        prop_assert!(foreseen.is_none_or(|minutes| minutes == applied.after.forecast.minutes));
        let alone = views::forecasts(&plan, &agent(), PLAN, [Some(1)]).unwrap().remove(0);
        // Tasks in a cycle would never become ready, and one agent would stop short of the work.
        prop_assert_eq!(alone.minutes, alone.work_minutes);
        let cards = views::board(&plan, "Plan").unwrap().cards;
        let card = |task| cards.iter().find(|card| card.id == task).unwrap();
        for started in cards.iter().filter(|card| card.status != Status::Pending) {
            for holder in std::iter::successors(Some(started), |task| task.parent.map(card)) {
                prop_assert!(applied.dependencies.iter().all(|link| link.task != holder.id));
            }
        }
        prop_assert!(applied.groups.iter().all(|group| (3..=5).contains(&group.tasks.len())));
    }
}
