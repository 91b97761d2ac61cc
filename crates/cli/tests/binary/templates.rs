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
    let arguments =
        json!({ "feature_name": "X", "template": "crud", "variables": { "entity": 7 } });
    assert_eq!(created(&mut sidecar, arguments)["tasks"][1]["name"], "Create the 7 table");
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
