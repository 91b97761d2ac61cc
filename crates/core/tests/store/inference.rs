//! Which dependencies a review suggests. In `2<1`, the second task waits for the first.

use serde_json::{Value, json};
use workflow_core::review::Review;

use crate::support::{Fixture, PLAN, agent, from};

fn review(tasks: &Value) -> Review {
    let task = |task: &Value| if task.is_string() { json!({ "name": task }) } else { task.clone() };
    let fixture = Fixture::with_plan(tasks.as_array().unwrap().iter().map(task).collect());
    fixture.store.review_plan(&agent(), PLAN, None).unwrap()
}

fn assert_links<const N: usize>(cases: [(Value, &str); N]) {
    let mut wrong = Vec::new();
    for (tasks, expected) in cases {
        let links = review(&tasks).suggested_dependencies.into_iter();
        let links =
            links.map(|link| format!("{}<{}", link.task, link.depends_on).replace("task-", ""));
        let links = links.collect::<Vec<_>>().join(" ");
        if links != expected {
            wrong.push(format!("{tasks}\n  gets {links}\n  and not {expected}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn typed(name: &str, kind: &str) -> Value {
    json!({ "name": name, "type": kind })
}

#[test]
fn an_untouched_built_in_template_needs_nothing() {
    for template in ["feature", "crud", "bugfix", "refactor", "release"] {
        for language in ["en", "zh"] {
            let mut fixture = Fixture::with_plan(json!([]));
            for name in
                ["Coupons", "用户管理", "2.4.0", "Order list page", "订单接口", "Data access"]
            {
                let new =
                    json!({ "feature_name": name, "template": template, "language": language });
                fixture.store.create_workflow(&agent(), &from(new.clone())).unwrap();
                let review = fixture.store.review_plan(&agent(), Some(name), None).unwrap();
                assert_eq!(
                    (review.suggested_dependencies, review.problems),
                    (vec![], vec![]),
                    "{new}"
                );
            }
        }
    }
}

#[test]
fn tasks_that_both_have_links_are_joined_only_by_what_the_plan_states() {
    let plan = |page: &str| {
        json!([
            "Agree on the contract",
            { "name": "Coupon API", "dependencies": ["1"] },
            { "name": "Coupon page", "dependencies": ["1"], "description": page },
            "Coupon API docs",
        ])
    };
    assert_links([(plan(""), "4<2"), (plan("Calls the coupon API."), "3<2 4<2")]);
}

#[test]
fn closing_work_waits_for_the_rest() {
    let login =
        |joint: Value| json!(["创建用户表", "用户登录接口", "登录页面", joint, "编写单元测试"]);
    assert_links([
        (json!(["Coupon service", "End-to-end test of checkout"]), "2<1"),
        (json!(["Coupon service", "End to end test of checkout", "Coupon tests"]), "2<1 3<1"),
        (json!(["Coupon service", "Unit tests", "Integration tests", "E2E tests"]), "2<1 3<1 4<1"),
        (json!(["创建订单表", "订单接口", "发布"]), "2<1 3<2"),
        (json!(["Coupon service", "Release"]), "2<1"),
        (json!(["Coupon service", "Release notes for 2.4", "Release 2.4"]), "2<1 3<2"),
        (login(json!("前后端联调")), "2<1 3<2 4<3 5<3"),
        (login(typed("前后端联调", "test")), "2<1 3<2 4<3 5<3"),
        (json!(["Coupon service", typed("Code review", "review"), "Release"]), "2<1 3<2"),
        (json!(["订单接口", typed("代码评审", "评审")]), "2<1"),
        (json!(["订单接口", "代码评审"]), "2<1"),
        (json!(["Coupon API", "Review the coupon API", "Coupon page"]), "2<1 3<1"),
        (json!(["Coupon service", "Product reviews", "Release the lock"]), ""),
    ]);
}

#[test]
fn requirements_come_first_and_other_research_does_not() {
    assert_links([
        (json!(["需求分析", "创建订单表", "订单接口"]), "2<1 3<2"),
        (json!([typed("需求分析", "设计"), "订单接口"]), "2<1"),
        (json!(["Requirements analysis", "Coupon service"]), "2<1"),
        (json!(["Investigate slow builds", "Coupon service"]), ""),
    ]);
}

#[test]
fn a_backend_is_built_from_the_table_up() {
    let java = ["设计用户表", "创建User实体类", "UserMapper接口", "UserService", "UserController"];
    let coupons = json!([
        "Create coupons table",
        "Coupon repository",
        "Coupon service",
        "Coupon API endpoint",
        "Coupon page",
        "Coupon tests",
    ]);
    assert_links([
        (coupons, "2<1 3<2 4<3 5<4 6<5"),
        (json!(java), "2<1 3<2 4<3 5<4"),
        (json!(java.map(|name| typed(name, "backend"))), "2<1 3<2 4<3 5<4"),
        (json!(["OrderController", "OrderService", "OrderDAO", "UserService"]), "1<2 2<3"),
    ]);
}

#[test]
fn siblings_are_linked_alike() {
    let orders = json!([
        "创建订单表",
        "订单实体类",
        "订单DAO层",
        "订单Service层",
        "创建订单接口",
        "取消订单接口",
        "订单列表接口",
        "订单详情接口",
        "订单发货接口",
        "订单列表页",
        "订单详情页",
        "订单接口测试",
        "编写接口文档",
        "部署上线",
    ]);
    let expected = "2<1 3<2 4<3 5<4 6<4 7<4 8<4 9<4 10<7 11<8 12<5 12<6 12<7 12<8 12<9 \
                    13<5 13<6 13<7 13<8 13<9 14<10 14<11 14<12 14<13";
    assert_links([
        (orders, expected),
        (json!(["创建订单表", "取消订单接口", "订单详情页"]), "2<1 3<2"),
    ]);
}

#[test]
fn a_task_waits_for_the_route_that_it_calls() {
    let calling = |name: &str, text: &str| json!({ "name": name, "description": text });
    let input = calling("Coupon input on cart page", "Calls POST /cart/coupon");
    let receipt = calling("Receipt", "Reads `GET /orders/{orderId}`.");
    assert_links([
        (json!(["Add POST /cart/coupon endpoint", input]), "2<1"),
        (json!(["GET /orders/:id", "DELETE /orders/:id", "GET /orders", receipt]), "4<1"),
    ]);
}

#[test]
fn tests_and_docs_wait_for_the_layer_that_they_name() {
    let orders = json!([
        "Create orders table",
        "Create order endpoint",
        "Cancel order endpoint",
        "Order list page",
        "Order detail page",
        "Order API tests",
    ]);
    let users = json!(["创建用户表", "用户登录接口", "登录页面", "用户列表页面", "编写接口文档"]);
    let table = json!({ "name": "Coupon table component", "files": ["web/admin.tsx"] });
    assert_links([
        (orders, "2<1 3<1 4<2 4<3 5<2 5<3 6<2 6<3"),
        (json!(["订单接口", "订单列表页", "订单接口测试"]), "2<1 3<1"),
        (users, "2<1 3<2 4<1 5<2"),
        (json!(["Coupon service", table, "Unit tests for coupon validation"]), "2<1 3<1"),
        (json!(["Coupon service", "Coupon API", "Coupon service tests"]), "2<1 3<1"),
    ]);
}

#[test]
fn ordinary_steps_are_not_vague() {
    let steps =
        json!(["需求分析", "Code review", "代码评审", "System design", "接口设计", "Release"]);
    assert_eq!(review(&steps).problems, []);
    assert_eq!(review(&json!(["Investigate stuff"])).problems.len(), 1);
}

#[test]
fn linked_closing_work_still_picks_up_a_loose_end() {
    let after_api = |name: &str| json!({ "name": name, "dependencies": ["1"] });
    let plan = json!(["Invoice API", after_api("Invoice page"), after_api("Invoice guide")]);
    assert_links([(plan, "3<2")]);
}
