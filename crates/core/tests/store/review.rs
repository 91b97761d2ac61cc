use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use workflow_core::model::{Invalid, Status, Wanted};
use workflow_core::review::{self, GroupBasis};
use workflow_core::views::{self, ChangeKind};
use workflow_core::{Store, ops};

use crate::in_plan;
use crate::support::{Fixture, PLAN, agent, cause_of, from, id, ids};

fn named(names: &[&str]) -> Fixture {
    Fixture::with_plan(names.iter().map(|name| json!({ "name": name })).collect())
}

fn detail(store: &Store) -> Value {
    json!(in_plan::detail(store))
}

#[test]
fn an_applied_review_is_one_entry_that_is_told_undone_and_redone() {
    let names = ["Order table", "Order API", "Order page", "Tax table", "Tax API", "Tax page"];
    let Fixture { mut store, folder: _folder, .. } = named(&names);
    let (before, start) = (detail(&store), views::history_position(&store).unwrap());
    let position =
        review::apply_review(&mut store, &agent(), PLAN, None).unwrap().position.unwrap();
    let after = detail(&store);
    assert_eq!((position, after["groups"].as_array().unwrap().len()), (start + 1, 2));
    let summary = views::entry_summary(&store, position).unwrap().unwrap();
    assert_eq!(
        (summary.kind, summary.subject.name.as_str(), summary.count),
        (ChangeKind::AppliedReview, "Plan", 1)
    );

    ops::undo(&mut store, position).unwrap();
    assert_eq!(detail(&store), before);
    ops::redo(&mut store, position).unwrap();
    assert_eq!(detail(&store), after);
    assert_eq!(review::apply_review(&mut store, &agent(), PLAN, None).unwrap().position, None);
}

#[test]
fn the_persons_choice_is_accepted_whole_or_not_at_all() {
    let Fixture { mut store, folder: _folder, .. } = named(&["A", "B", "C"]);
    let before = detail(&store);
    let link =
        |task: u32, depends_on: u32| json!({ "task": id(task), "depends_on": id(depends_on) });
    let mut accept = |links: Value, name: &str| {
        let groups = json!([{ "name": name, "tasks": ids([1, 3]) }]);
        review::accept_suggestions(
            &mut store,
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

    assert_eq!(views::diagram(&store, "Plan").unwrap().critical_path, ids([1, 2, 3]));
    assert_eq!(views::board(&store, "Plan").unwrap().lanes[0].progress.total, 2);
    ops::undo(&mut store, position).unwrap();
    assert_eq!(detail(&store), before);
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
    let groups =
        review::review_plan(&fixture.store, &agent(), PLAN, None).unwrap().suggested_groups;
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
        let _ = ops::add_dependency(
            &mut fixture.store,
            "Plan",
            id(at as u32 + 1),
            id(other as u32 + 1),
        );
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
        let Fixture { mut store, folder: _folder, .. } = random_plan(&drawn);
        let foreseen = review::review_plan(&store, &agent(), PLAN, Some(2)).unwrap().minutes_if_applied;
        let applied = review::apply_review(&mut store, &agent(), PLAN, Some(2)).unwrap().value;
        prop_assert!(foreseen.is_none_or(|minutes| minutes == applied.after.forecast.minutes));
        let alone = views::forecast(&store, &agent(), PLAN, Some(1)).unwrap();
        // Tasks in a cycle would never become ready, and one agent would stop short of the work.
        prop_assert_eq!(alone.minutes, alone.work_minutes);
        let cards = views::board(&store, "Plan").unwrap().cards;
        let card = |task| cards.iter().find(|card| card.id == task).unwrap();
        for started in cards.iter().filter(|card| card.status != Status::Pending) {
            for holder in std::iter::successors(Some(started), |task| task.parent.map(card)) {
                prop_assert!(applied.dependencies.iter().all(|link| link.task != holder.id));
            }
        }
        prop_assert!(applied.groups.iter().all(|group| (3..=5).contains(&group.tasks.len())));
    }
}
