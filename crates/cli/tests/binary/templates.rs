//! `workflow_create` from a template.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, pluck, tokens};

const BUILT_IN: [&str; 5] = ["feature", "crud", "bugfix", "refactor", "release"];

fn created(sidecar: &mut Sidecar, arguments: Value) -> Value {
    let workflow = sidecar.call("create", arguments)["workflow_id"].take();
    sidecar.call("get_detail", json!({ "workflow_id": workflow }))
}

fn is_chinese(text: &Value) -> bool {
    text.as_str().unwrap().contains(|c| matches!(c, '\u{4e00}'..='\u{9fff}'))
}

/// A plan's tasks without their words.
fn shape(plan: &Value) -> Value {
    let mut tasks = plan["tasks"].clone();
    for task in tasks.as_array_mut().unwrap() {
        task["acceptance"] = task["acceptance"].as_array().unwrap().len().into();
        (task["name"], task["description"]) = (Value::Null, Value::Null);
    }
    tasks
}

#[test]
fn every_built_in_template_makes_the_same_whole_plan_in_both_languages() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    for template in BUILT_IN {
        let plans = [("en", false), ("zh", true)].map(|(language, in_chinese)| {
            let arguments =
                json!({ "feature_name": "Gift cards", "template": template, "language": language });
            let plan = created(&mut sidecar, arguments);
            assert!(!plan.to_string().contains("{{") && plan.get("next_cursor").is_none());
            assert_mentions(&plan["tasks"], &["Gift cards"]);
            for task in plan["tasks"].as_array().unwrap() {
                let texts = [&task["name"], &task["description"], &task["acceptance"][0]];
                assert_eq!(texts.map(is_chinese), [in_chinese; 3], "{task}");
                assert!(task["type"].is_string() && task["group"].is_string(), "{task}");
            }
            plan
        });
        assert_eq!(shape(&plans[0]), shape(&plans[1]), "{template}");
        let ready = pluck(&plans[0]["tasks"], "dependencies");
        assert_eq!(ready.as_array().unwrap().iter().filter(|d| **d == json!([])).count(), 1);
    }
}

#[test]
fn a_release_stops_for_the_person_before_anything_is_published() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    sidecar.call("create", json!({ "feature_name": "2.4.0", "template": "release" }));
    let (mut claim, mut done) = (sidecar.call("claim_task", json!({})), Vec::new());
    while !claim["task"].is_null() {
        done.push(claim["task"]["key"].clone());
        let step = json!({ "task_id": claim["task"]["id"], "claim_next": true });
        claim = sidecar.call("complete_task", step)["next"].take();
    }
    assert_eq!(json!(done), json!(["scope", "notes", "bump", "build", "rehearse", "approve"]));
}

#[test]
fn names_are_forgiving_and_the_language_follows_the_caller() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    for (template, feature, first) in [
        ("bug fix", "Crash", "Reproduce: Crash"),
        ("Bug-Fix", "The 登录 button does nothing on iOS", "Reproduce: The 登录"),
        ("BUG_FIX", "OAuth token 过期", "复现问题：OAuth"),
        ("缺陷修复", "NPE", "复现问题：NPE"),
        ("bugfix", "ログイン失敗", "Reproduce: "),
        ("CRUD module", "Order", "Define the Order model"),
    ] {
        let plan = created(&mut sidecar, json!({ "feature_name": feature, "template": template }));
        assert_mentions(&plan["tasks"][0]["name"], &[first]);
    }
}

#[test]
fn variables_come_in_any_shape_and_their_values_stay_text() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    let value = r#"a="b\" {{fields}} $1"#;
    for variables in [
        json!({ "entity": value }),
        json!({ "Entity": value, "fields": null }).to_string().into(),
        json!([format!("entity={value}")]),
        json!(format!("entity = {value}")),
        json!([{ "name": "entity", "value": value }]),
    ] {
        let arguments = json!({ "feature_name": "X", "template": "crud", "variables": variables });
        let plan = created(&mut sidecar, arguments);
        assert_eq!(plan["tasks"][1]["name"], format!("Create the {value} table"));
    }
    let arguments = json!({ "feature_name": "X", "template": "crud", "variables": ["entiy=A"] });
    assert_mentions(&sidecar.call("create", arguments)["warnings"], &["'entiy'", "'entity'"]);
}

#[test]
fn the_callers_tasks_follow_the_templates_and_a_retry_adds_nothing() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    let tasks = json!([
        { "name": "Backport", "dependencies": ["verify"] },
        { "name": "Tell support", "dependencies": [1], "group": "Repair" },
    ]);
    let call = json!({ "feature_name": "Crash", "description": "Since 2.3.", "template": "bugfix", "tasks": tasks });
    let (first, retry) = (sidecar.call("create", call.clone()), sidecar.call("create", call));
    assert_eq!((&first["task_count"], &first["task_ids"]), (&json!(8), &retry["task_ids"]));
    assert_eq!(sidecar.workflow_names(), json!(["Crash"]));
    let plan = sidecar.call("get_detail", json!({}));
    assert_eq!(plan["tasks"][6]["dependencies"], json!(["task-6"]));
    assert_eq!(plan["tasks"][7]["dependencies"], json!(["task-7"]));
    assert_eq!(plan["tasks"][7]["group"], plan["tasks"][5]["group"]);
    assert_mentions(&plan["description"], &["Since 2.3.", "at its cause"]);
}

#[test]
fn a_refusal_names_the_cause_and_the_fix_and_makes_nothing() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    let save = |name: &str, text: &str| {
        scratch.write(&format!(".workflow-manager/templates/{name}.json"), text)
    };
    save(
        "deploy",
        r#"{"variables":[{"name":"host","label":"Server"}],"tasks":[{"name":"{{host}}"}]}"#,
    );
    save("typo", "{\"tasks\": [\n{\"name\": \"A\", \"dependancies\": []}]}");
    save(
        "loop",
        r#"{"tasks":[{"name":"A","dependencies":["B"]},{"name":"B","dependencies":["A"]}]}"#,
    );
    let swollen = json!({ "variables": [{ "name": "x" }], "tasks": [{ "name": "A", "description": "{{x}}".repeat(50_000) }] });
    save("swollen", &swollen.to_string());

    let invalid = "invalid_argument";
    for (mut arguments, code, parts) in [
        (json!({ "template": "deplyo" }), "not_found", ["bugfix, refactor", "Saved: 'deploy'"]),
        (json!({ "template": "../workflow.db" }), "not_found", ["template: no", "Built in"]),
        (json!({ "template": "deploy" }), invalid, ["variables: ", "'host' ('Server')"]),
        (json!({ "template": "deploy", "variables": ["hots=a"] }), invalid, ["needs", "'hots'"]),
        (json!({ "template": "crud", "variables": ["Order"] }), invalid, ["[0]", "name=value"]),
        (json!({ "variables": ["a=b"] }), invalid, ["variables: ", "Pass template"]),
        (json!({ "template": "crud", "language": "fr" }), invalid, ["language", "en or zh"]),
        (json!({ "template": "typo" }), invalid, ["typo.json", "line 2"]),
        (
            json!({ "template": "loop" }),
            "cycle",
            ["template.tasks[1].dependencies[0]", "loop.json"],
        ),
        (
            json!({ "template": "swollen", "variables": { "x": "y".repeat(200_000) } }),
            "too_large",
            ["variables: ", "limit"],
        ),
        (
            json!({ "template": "crud", "tasks": [{ "name": "A", "dependencies": ["tabel"] }] }),
            "not_found",
            ["tasks[0].dependencies[0]", "'tabel'"],
        ),
    ] {
        arguments["feature_name"] = "X".into();
        assert_mentions(sidecar.refused("create", arguments, code), &parts);
    }
    assert_eq!(sidecar.workflow_names(), json!([]));
    let arguments =
        json!({ "feature_name": "X", "template": "deploy", "variables": { "host": 7 } });
    assert_eq!(created(&mut sidecar, arguments)["tasks"][0]["name"], "7");
}

#[test]
fn the_listing_names_the_built_in_templates_within_40_tokens() {
    let scratch = Scratch::new();
    let mut tool =
        scratch.without_project().request("tools/list", json!({}))["result"]["tools"][0].take();
    let whole = tokens(&tool.to_string());
    let properties = tool["inputSchema"]["properties"].as_object_mut().unwrap();
    assert_mentions(properties.shift_remove("template").unwrap(), &BUILT_IN);
    properties.shift_remove("variables").unwrap();
    let cost = whole - tokens(&tool.to_string());
    assert!(cost <= 40, "{cost}");
}
