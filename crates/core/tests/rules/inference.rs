//! Which dependencies a review suggests. In `2<1`, the second task waits for the first.

use workflow_core::review::{self, PlanProblem, Review};

use crate::support::*;

fn plan(tasks: &Value) -> Fixture {
    let task = |task: &Value| if task.is_string() { json!({ "name": task }) } else { task.clone() };
    Fixture::with_plan(tasks.as_array().unwrap().iter().map(task).collect())
}

fn review(tasks: &Value) -> Review {
    review::review_plan(&plan(tasks).store, &agent(), PLAN, None).unwrap()
}

/// The links are those that `apply` adds.
fn assert_links<const N: usize>(cases: [(Value, &str); N]) {
    let mut wrong = Vec::new();
    for (tasks, expected) in cases {
        let applied =
            review::apply_review(&mut plan(&tasks).store, &agent(), PLAN, None).unwrap().value;
        let links = applied.dependencies.into_iter();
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
                fixture.try_create(new.clone()).unwrap();
                let review = review::review_plan(&fixture, &agent(), Some(name), None).unwrap();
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
fn unrelated_backlog_items_get_no_link() {
    let english = json!([
        "Set up Sentry",
        { "name": "Fix the crash at checkout", "priority": "critical" },
        "Add an index to the sessions table",
        "Dark mode for the settings page",
        "Rate limit the search API",
        "Write tests",
        "Update the docs",
        "Upgrade the database",
        "Requirements for single sign-on",
        "Export invoices as CSV",
        "Invoice reminder service",
        { "name": "Slow avatar upload", "description": "Seen in dark mode for the settings page." },
        "Code review",
        "Release 2.4",
    ]);
    let chinese = json!([
        "搭建 Sentry 监控",
        { "name": "修复结算时的崩溃", "priority": "critical" },
        "给会话表加索引",
        "设置页面支持深色模式",
        "搜索接口限流",
        "编写单元测试",
        "更新文档",
        "升级数据库",
        "单点登录需求分析",
        "导出发票",
        "发票提醒服务",
        { "name": "头像上传太慢", "description": "设置页面支持深色模式以来就有。" },
        "代码评审",
        "部署上线",
    ]);
    let kinds = ["setup", "bug", "database", "frontend", "backend", "test", "docs"];
    for backlog in [english, chinese] {
        let mut items = backlog.as_array().unwrap().clone();
        let with_types = items
            .iter()
            .zip(kinds.iter().cycle())
            .map(|(item, kind)| typed(item.as_str().or(item["name"].as_str()).unwrap(), kind));
        let with_types = with_types.collect();
        items.remove(1);
        assert_links([(backlog, ""), (with_types, ""), (items.into(), "")]);
    }
}

#[test]
fn one_subjects_table_api_and_tests_are_put_in_order() {
    let plans = [
        ["Write tests for the coupon API", "Add the coupon endpoints", "Create the coupons table"],
        ["Coupon integration tests", "REST API for coupons (CRUD)", "Coupons migration"],
        ["Write tests", "Implement the API", "Create the coupons table"],
        ["Write tests", "Implement the API", "Design the database schema"],
        ["编写优惠券接口测试", "实现优惠券接口", "创建优惠券表"],
        ["停车场单元测试", "停车场增删改查接口", "设计停车场数据表"],
        ["编写单元测试", "开发订单接口", "创建订单表"],
    ];
    assert_links(plans.map(|names| (json!(names), "1<2 2<3")));
    let among_others = json!(["Fix the crash", "Tax tests", "Tax API", "Tax table", "Set up CI"]);
    assert_links([(among_others, "2<3 3<4")]);
}

#[test]
fn a_backend_is_built_from_the_table_up() {
    let java = ["设计用户表", "创建User实体类", "UserMapper接口", "UserService", "UserController"];
    let coupons = ["table", "repository", "service", "API endpoint", "page", "tests"];
    assert_links([
        (json!(coupons.map(|layer| format!("Coupon {layer}"))), "2<1 3<2 4<3 5<4 6<5"),
        (json!(java), "2<1 3<2 4<3 5<4"),
        (json!(java.map(|name| typed(name, "backend"))), "2<1 3<2 4<3 5<4"),
        (json!(["OrderController", "OrderService", "OrderDAO", "UserService"]), "1<2 2<3"),
        (json!(["创建订单表", "取消订单接口", "订单详情页"]), "2<1 3<2"),
    ]);
}

#[test]
fn tests_wait_for_the_layer_that_they_name() {
    let orders =
        ["Create order endpoint", "Cancel order endpoint", "Order page", "Order API tests"];
    assert_links([
        (json!(orders), "3<1 3<2 4<1 4<2"),
        (json!(["订单接口", "订单列表页", "订单接口测试"]), "2<1 3<1"),
        (json!(["Coupon service", "Coupon API", "Coupon service tests"]), "2<1 3<1"),
    ]);
}

#[test]
fn a_part_of_a_subject_or_a_type_alone_links_nothing() {
    assert_links([
        (json!(["User avatar API", "User list page", "User login tests"]), ""),
        (json!([typed("Accounts", "database"), typed("Welcome", "frontend")]), ""),
    ]);
}

#[test]
fn a_new_project_is_set_up_first() {
    let after = |first: &str| json!([first, "Parse feeds", "Send digests", "Research mail hosts"]);
    let set_ups = [
        "Set up the project",
        "Project Setup & Dependencies",
        "Initialize repository structure with Vite",
        "Initialize Next.js 15 project",
        "Set up the database schema and the project structure",
        "搭建项目脚手架",
        "项目初始化与配置",
        "Set up the development environment",
        "Core Infrastructure Setup",
        "Workspace scaffolding and build tooling",
        "搭建开发环境",
        "基础架构搭建",
        "初始化基础设施",
    ];
    assert_links(set_ups.map(|name| (after(name), "2<1 3<1")));
    let chores = [
        "Set up the Sentry project",
        "Set up the project board",
        "Set up CI for the project",
        "Create project",
        "初始化项目成员",
        "Set up Sentry",
        "Set up Sentry and environment variables",
        "Set up the staging environment",
        "Set up environment variables",
        "Set up test infrastructure",
        "搭建测试环境",
        "初始化环境变量",
        "初始化表结构",
        "搭建日志框架",
    ];
    assert_links(chores.map(|name| (after(name), "")));
}

#[test]
fn of_several_set_ups_only_the_one_of_the_whole_project_comes_first() {
    assert_links([
        (json!(["Set up the environment", "Set up the project", "Parse feeds"]), "1<2 3<2"),
        (json!(["Set up the Vue project", "Set up the Flask project", "Parse feeds"]), ""),
    ]);
}

#[test]
fn a_set_up_that_is_added_after_other_work_holds_up_nothing() {
    for (earlier, links) in [("Parse feeds", 0), ("Research mail hosts", 1)] {
        let mut fixture = plan(&json!([earlier]));
        fixture.wait(1_000);
        fixture.add_named("Set up the project");
        fixture.add_named("Send digests");
        let review = review::review_plan(&fixture, &agent(), PLAN, None).unwrap();
        assert_eq!(review.suggested_dependencies.len(), links, "{earlier}");
    }
}

#[test]
fn a_fix_or_a_rework_waits_for_no_set_up_and_shows_that_an_environment_is_not_the_first_step() {
    let with = |last: &str| json!(["Set up the environment", "Parse feeds", last]);
    let changes = [
        "Fix the crash",
        "Refactor the mailer",
        "Revert to plain digests",
        "Remove the old cache",
        "重构邮件模块",
        "移除旧缓存",
    ];
    assert_links(changes.map(|name| (with(name), "")));
    assert_links(changes.map(|name| (json!(["Set up the project", "Parse feeds", name]), "2<1")));
    let new_work = ["Optimize performance", "Search and replace", "Delete an account", "删除账号"];
    assert_links(new_work.map(|name| (with(name), "2<1 3<1")));
}

#[test]
fn a_task_waits_for_what_its_description_says_it_depends_on() {
    let saying =
        |text: &str| json!(["Rate limiter", "价格计算", { "name": "Mailer", "description": text }]);
    let statements = [
        ("Send in batches. Depends on the `RateLimiter`.", "3<1"),
        ("- **Blocked by:** task-1, task-2", "3<1 3<2"),
        ("This task depends on rate limiter and 价格计算", "3<1 3<2"),
        ("After task-2, as task-1 does.", "3<2"),
        ("发送邮件，依赖于价格计算。", "3<2"),
        ("需要task-1和task-2完成。", "3<1 3<2"),
        ("Like the rate limiter. See task-2.", ""),
        ("It no longer depends on task-1.", ""),
        ("The rate limiter depends on task-2.", ""),
        ("Needed by task-1. 不依赖价格计算。", ""),
        ("After the rate limiter refuses, try again.", ""),
        ("Depends on Task 1 of the old tracker. Needs task-3.", ""),
    ];
    assert_links(statements.map(|(text, links)| (saying(text), links)));
}

#[test]
fn a_backlog_gets_only_what_it_states_but_its_subtasks_are_a_plan() {
    let with_others = |count: usize| -> Value {
        let first = [
            json!("Tax table"),
            json!("Tax API"),
            json!({ "name": "Receipts", "description": "Depends on the tax API." }),
            json!({ "name": "Gift table", "parent": "Receipts" }),
            json!({ "name": "Gift API", "parent": "Receipts" }),
        ];
        first.into_iter().chain((0..count).map(|n| json!(format!("Chore{n}")))).collect()
    };
    assert_links([(with_others(47), "2<1 3<2 5<4"), (with_others(48), "3<2 5<4")]);
}

#[test]
fn nothing_in_a_backlog_waits_for_its_set_up() {
    for (set_up, chore) in [("Set up the project", "Chore"), ("搭建开发环境", "杂务")] {
        let links_among = |count: usize| {
            let chores = (1..count).map(|n| format!("{chore}{n}"));
            review(&chores.chain([set_up.to_owned()]).collect()).suggested_dependencies.len()
        };
        assert_eq!([links_among(50), links_among(51)], [49, 0], "{set_up}");
    }
}

#[test]
fn tasks_that_both_have_links_are_joined_only_by_what_the_plan_states() {
    let plan = |page: &str| {
        json!([
            "Agree on the contract",
            { "name": "Coupon API", "dependencies": ["1"] },
            { "name": "Coupon page", "dependencies": ["1"], "description": page },
            "Coupon API tests",
        ])
    };
    assert_links([(plan(""), "4<2"), (plan("Depends on the coupon API."), "3<2 4<2")]);
}

#[test]
fn no_task_is_made_to_wait_for_deferred_work() {
    let plan = |table: Value, other: Value| {
        let api = json!({ "name": "Tax API", "description": "Depends on task-1." });
        let mut tasks = json!([table, api, other]);
        tasks[0]["name"] = "Tax table".into();
        tasks[2]["name"] = "Paperwork".into();
        tasks
    };
    let deferred = json!({ "status": "deferred" });
    assert_links([
        (plan(json!({}), deferred.clone()), "2<1"),
        (plan(deferred.clone(), json!({})), ""),
        (plan(json!({ "dependencies": ["Paperwork"] }), deferred.clone()), ""),
        (plan(json!({ "parent": "Paperwork" }), deferred), ""),
        (plan(json!({}), json!({ "parent": "Tax table", "status": "deferred" })), ""),
    ]);
}

#[test]
fn open_work_that_waits_for_a_deferred_task_is_a_problem() {
    let tasks = json!([
        { "name": "Taxes", "status": "deferred" },
        { "name": "Receipts", "dependencies": ["Taxes"] },
        { "name": "Refunds", "dependencies": ["Receipts"] },
        { "name": "Gifts", "dependencies": ["Taxes"], "status": "deferred" },
        { "name": "Stamps", "dependencies": ["Taxes"], "status": "cancelled" },
        { "name": "Vouchers", "parent": "Refunds", "status": "deferred" },
    ]);
    let waits = |task, other| PlanProblem::WaitsForDeferred { task: id(task), other: id(other) };
    assert_eq!(review(&tasks).problems, [waits(2, 1), waits(3, 6)]);
}

#[test]
fn ordinary_steps_are_not_vague() {
    let steps =
        json!(["需求分析", "Code review", "代码评审", "System design", "接口设计", "Release"]);
    assert_eq!(review(&steps).problems, []);
    assert_eq!(review(&json!(["Investigate stuff"])).problems.len(), 1);
}
