//! The tools' schemas may only grow. Nothing regenerates `snapshots/baseline.json`.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar};

fn schemas(mut sidecar: Sidecar) -> Value {
    let schema =
        |tool: &Value| (tool["name"].as_str().unwrap().into(), tool["inputSchema"].clone());
    Value::Object(sidecar.tools().iter().map(schema).collect())
}

/// What a call that fitted `then` could trip on `now`.
fn losses(path: &str, then: &Value, now: &Value) -> Vec<String> {
    if now.is_null() {
        return vec![format!("{path} is gone")];
    }
    let list = |schema: &Value, key: &str| schema[key].as_array().cloned().unwrap_or_default();
    let is_within = |few: Vec<Value>, many: Vec<Value>| few.iter().all(|one| many.contains(one));
    let narrows = |key: &str| match key {
        "description" | "properties" | "items" => false,
        "required" => !is_within(list(now, key), list(then, key)),
        "enum" => then[key].is_null() || !is_within(list(then, key), list(now, key)),
        _ => then[key] != now[key],
    };
    let narrowed = now.as_object().unwrap().keys().filter(|key| narrows(key));
    let mut found: Vec<_> = narrowed.map(|key| format!("{path} has a narrower {key}")).collect();
    for (name, property) in then["properties"].as_object().into_iter().flatten() {
        found.extend(losses(&format!("{path}.{name}"), property, &now["properties"][name]));
    }
    if let Some(items) = then.get("items") {
        found.extend(losses(&format!("{path}[]"), items, &now["items"]));
    }
    found
}

#[test]
fn every_released_tool_and_argument_is_still_offered() {
    let baseline: Value = serde_json::from_str(include_str!("snapshots/baseline.json")).unwrap();
    let scratch = Scratch::new();
    let (standard, lean) =
        (schemas(scratch.without_project()), schemas(crate::lean::start(&scratch)));
    for (set, now) in [("standard", standard), ("lean", lean)] {
        let tools = baseline[set].as_object().unwrap().iter();
        let lost: Vec<_> = tools.flat_map(|(name, then)| losses(name, then, &now[name])).collect();
        assert_eq!(lost, [""; 0], "{set}");
    }
}

#[test]
fn each_way_of_narrowing_a_schema_is_noticed() {
    let with =
        |item: Value| json!({ "properties": { "list": { "type": "array", "items": item } } });
    let then = with(json!({ "type": "string", "enum": ["a", "b"] }));
    for (now, count) in [
        (with(json!({ "type": "string", "enum": ["a", "b", "c"], "description": "New" })), 0),
        (with(json!({ "type": "string" })), 0),
        (with(json!({ "type": "string", "enum": ["a"] })), 1),
        (with(json!({ "type": "integer", "maximum": 3 })), 2),
        (json!({ "properties": then["properties"], "required": ["list"] }), 1),
        (json!({ "properties": {} }), 1),
    ] {
        assert_eq!(losses("tool", &then, &now).len(), count, "{now}");
    }
}
