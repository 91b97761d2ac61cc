//! Which files, tables and standards a briefing chooses.

use serde_json::json;

use crate::outlines::{briefed_files, class};
use crate::support::{keys, with_plan};

#[test]
fn a_briefing_outlines_the_files_that_bear_on_its_task() {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "Planned", "files": ["Planned.java"] },
        { "name": "Listed", "files": ["Listed.java", "ToBeMade.java", "few", "many/*.java"] },
        { "name": "Named", "description": "修改Named.java和b/Twice.java, as in Node.js. Not Twice.java." },
        { "name": "Dependent", "dependencies": [1] },
        { "name": "Class", "description": "Call OrderService for the order." },
    ]));
    let many = (0..7).map(|at| format!("many/M{at}.java"));
    let named = [
        "Planned.java",
        "Listed.java",
        "few/One.java",
        "deep/Named.java",
        "a/Twice.java",
        "b/Twice.java",
        "OrderService.java",
        "Order.java",
    ];
    many.chain(named.map(str::to_owned)).for_each(|path| class(&scratch, &path));
    assert_eq!(briefed_files(&mut sidecar, "Named"), ["b/Twice.java", "deep/Named.java"]);
    for path in ["many/M3.java", "OrderService.java", "Order.java"] {
        sidecar.call("add_file_summary", json!({ "file_path": path }));
    }
    assert_eq!(
        briefed_files(&mut sidecar, "Listed"),
        ["Listed.java", "few/One.java", "many/M3.java"]
    );
    assert_eq!(briefed_files(&mut sidecar, "Dependent"), ["Planned.java"]);
    assert_eq!(briefed_files(&mut sidecar, "Class"), ["OrderService.java"]);
}

#[test]
fn a_tight_briefing_keeps_the_tasks_own_file_and_its_table() {
    let (scratch, mut sidecar) = with_plan(
        json!(["Base", { "name": "Fill orders", "files": ["Z.java"], "dependencies": [1] }]),
    );
    let members: String = (0..40).map(|at| format!("void step{at}(String input) {{}}\n")).collect();
    for path in ["shop/A.java", "shop/Z.java"] {
        scratch.write(path, &format!("class Steps {{ {members} }}"));
    }
    sidecar.call("add_db_schema", json!({ "ddl": "CREATE TABLE orders (id int)" }));
    sidecar.call("complete_task", json!({ "task_id": 1, "created_files": ["A.java"] }));
    let briefing = sidecar.call("get_task_context", json!({ "task_id": 2, "max_tokens": 700 }));
    assert_eq!(
        (keys(&briefing["file_summaries"]), keys(&briefing["db_schemas"])),
        (vec!["Z.java"], vec!["orders"])
    );
    assert_eq!(briefing["more"], json!({ "workflow_get_file_summary": ["A.java"] }));
}

#[test]
fn an_agent_is_not_sent_the_outline_of_what_it_has_just_written() {
    let (scratch, mut sidecar) = with_plan(json!(["Make", { "name": "Use", "dependencies": [1] }]));
    let agent = sidecar.call("claim_task", json!({}))["agent"].take();
    class(&scratch, "Made.java");
    let completion =
        json!({ "task_id": 1, "agent": agent, "created_files": ["Made.java"], "claim_next": true });
    let next = sidecar.call("complete_task", completion)["next"].take();
    assert_eq!(
        (&next["file_summaries"], &next["already_sent"]),
        (&json!(null), &json!(["task-1", "Made.java"]))
    );
}

#[test]
fn a_standard_applies_where_its_glob_could_meet_the_tasks() {
    let (_scratch, mut sidecar) =
        with_plan(json!([{ "name": "Style", "files": ["web/**/*.css"] }]));
    for scope in ["*.css", "web/**", "api/**", "*.rs", "backend"] {
        sidecar.call(
            "add_code_standard",
            json!({ "name": scope, "content": "Rule", "applies_to": scope }),
        );
    }
    assert_eq!(
        keys(&sidecar.call("get_current_task", json!({}))["code_standards"]),
        ["*.css", "web/**"]
    );
}

#[test]
fn a_path_in_prose_may_hold_brackets_signs_and_chinese() {
    let paths = [
        "app/[id]/page.tsx",
        "app/(auth)/page.tsx",
        "routes/$id.tsx",
        "routes/+page.ts",
        "web/用户列表.vue",
        "my-file.ts",
    ];
    let tasks = paths.map(|path| [format!("Edit ({path})."), format!("修改{path}和别的")]).concat();
    let (scratch, mut sidecar) = with_plan(json!(tasks));
    for path in paths.into_iter().chain(["file.ts", "page.ts"]) {
        scratch.write(&format!("shop/{path}"), "");
    }
    for (at, task) in tasks.iter().enumerate() {
        assert_eq!(briefed_files(&mut sidecar, task), [paths[at / 2]], "{task}");
    }
}

#[test]
fn tables_and_standards_are_known_by_what_people_call_them() {
    let tasks = json!(["给订单表加索引", "Add a status to OrderItem", "Coupon API endpoint", { "name": "Tidy", "files": ["py"] }]);
    let (scratch, mut sidecar) = with_plan(tasks);
    scratch.write("shop/py/u.py", "");
    let ddl = "CREATE TABLE orders (id int) COMMENT='订单表'; CREATE TABLE order_items (id int);";
    sidecar.call("add_db_schema", json!({ "ddl": ddl }));
    for scope in ["backend", ".py", "*.java"] {
        sidecar.call(
            "add_code_standard",
            json!({ "name": scope, "content": "Rule", "applies_to": scope }),
        );
    }
    for (task, field, expected) in [
        (1, "db_schemas", "orders"),
        (2, "db_schemas", "order_items"),
        (3, "code_standards", "backend"),
        (4, "code_standards", ".py"),
    ] {
        assert_eq!(
            keys(&sidecar.call("get_task_context", json!({ "task_id": task }))[field]),
            [expected]
        );
    }
}
