//! `workflow_create` from a template.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, tokens};

const BUILT_IN: [&str; 5] = ["feature", "crud", "bugfix", "refactor", "release"];

fn created(sidecar: &mut Sidecar, arguments: Value) -> Value {
    let workflow = sidecar.call("create", arguments)["workflow_id"].take();
    sidecar.call("get_detail", json!({ "workflow_id": workflow }))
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

#[test]
fn a_whole_template_fits_one_page_in_the_language_that_is_asked_for() {
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("shop");
    for (template, language) in BUILT_IN.into_iter().flat_map(|it| [(it, "en"), (it, "zh")]) {
        let given = json!({ "title": "X", "template": template, "language": language });
        let plan = created(&mut sidecar, given);
        assert!(plan.get("next_cursor").is_none());
        assert_eq!(plan["tasks"][0]["name"].as_str().unwrap().is_ascii(), language == "en");
    }
}
