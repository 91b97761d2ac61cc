//! `tools/list`: its snapshot, the rules that clients impose, and the reference made from it.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Scratch, tokens};

fn tools() -> Vec<Value> {
    Scratch::new().without_project().tools()
}

fn lean_tools() -> Vec<Value> {
    crate::lean::start(&Scratch::new()).tools()
}

fn assert_generated(file: &str, fresh: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&file, fresh).unwrap();
    }
    let is_current = std::fs::read_to_string(&file).unwrap() == fresh;
    assert!(
        is_current,
        "{} is stale: run `npm run generate` and review the change",
        file.display()
    );
}

#[test]
fn the_snapshot_is_up_to_date() {
    assert_generated("tests/binary/snapshots/tools.json", &format!("{:#}\n", json!(tools())));
}

#[test]
fn the_tool_reference_is_up_to_date() {
    let tools = tools();
    let mut page = "# Tool reference\n\nGenerated from `tools/list` by `npm run generate`. \
                    [Working with the tools](protocol.md) has the replies and the rules that all tools share.\n".to_owned();
    for tool in &tools {
        let effect = if tool["annotations"]["readOnlyHint"] == true { "Reads" } else { "Writes" };
        let (name, about) = (tool["name"].as_str().unwrap(), tool["description"].as_str().unwrap());
        page += &format!("\n## {name}\n\n{about} ({effect}.)\n\n{}", table(&tool["inputSchema"]));
    }
    let task = &tools[0]["inputSchema"]["properties"]["tasks"]["items"];
    page += &format!("\n## Task\n\n{}", table(task));
    assert_generated("../../docs/tools.md", &page);
}

fn table(schema: &Value) -> String {
    let mut table = "| Argument | Type | Notes |\n|---|---|---|\n".to_owned();
    for (name, property) in schema["properties"].as_object().unwrap() {
        let is_required =
            schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        let notes: Vec<_> = is_required
            .then_some("Required")
            .into_iter()
            .chain(property["description"].as_str())
            .collect();
        table += &format!("| `{name}` | {} | {} |\n", type_name(property), notes.join(". "));
    }
    table
}

fn type_name(schema: &Value) -> String {
    let quoted = |words: Vec<&str>| format!("`{}`", words.join("`, `"));
    match (
        schema["type"].as_str().unwrap(),
        schema["enum"].as_array(),
        schema["properties"].as_object(),
    ) {
        (_, Some(words), _) => quoted(words.iter().filter_map(Value::as_str).collect()),
        (_, _, Some(fields)) if fields.contains_key("dependencies") => "[task](#task)".to_owned(),
        (_, _, Some(fields)) => {
            format!("object with {}", quoted(fields.keys().map(String::as_str).collect()))
        }
        ("array", ..) => format!("list of {}", type_name(&schema["items"])),
        (plain, ..) => plain.to_owned(),
    }
}

/// What some client refuses in `schema`. Only keywords that all of them take are allowed,
/// which rules out `$ref`, `anyOf`, `default` and `format`.
fn faults(schema: &Value) -> Vec<String> {
    let Some(keywords) = schema.as_object() else { return vec![format!("{schema} is no object")] };
    let allowed = ["type", "description", "enum", "items", "properties", "required"];
    let mut found: Vec<String> =
        keywords.keys().filter(|key| !allowed.contains(&key.as_str())).cloned().collect();
    match (schema["type"].as_str(), schema["properties"].as_object()) {
        (Some("string" | "integer" | "boolean"), None) => {}
        (Some("array"), None) => found.extend(faults(&schema["items"])),
        (Some("object"), Some(properties)) if !properties.is_empty() => {
            found.extend(properties.values().flat_map(faults));
            let required = schema["required"].as_array().into_iter().flatten();
            found.extend(
                required
                    .filter(|name| !properties.contains_key(name.as_str().unwrap()))
                    .map(Value::to_string),
            );
        }
        _ => found.push(format!("{schema} needs one type, and properties if it is an object")),
    }
    found
}

#[test]
fn every_schema_is_one_that_all_clients_accept() {
    for tool in [tools(), lean_tools()].concat() {
        let name = tool["name"].as_str().unwrap();
        assert_eq!(faults(&tool["inputSchema"]), Vec::<String>::new(), "{name}");
        assert_eq!(tool["inputSchema"]["type"], "object");
        assert!(tool.get("outputSchema").is_none(), "{name}");
        assert!(name.chars().all(|c| c.is_ascii_lowercase() || c == '_'), "{name}");
        assert!(
            format!("mcp__workflow-manager__{name}").len() <= 60,
            "{name} is too long for Cursor"
        );
        assert!((20..2048).contains(&tool["description"].as_str().unwrap().len()), "{name}");

        let hints = &tool["annotations"];
        let is_read = ["_get_", "_list", "_show_", "_search", "_report"]
            .iter()
            .any(|verb| name.contains(verb));
        assert_eq!(
            (hints["readOnlyHint"] == true, &hints["openWorldHint"]),
            (is_read, &json!(false)),
            "{name}"
        );
    }
}

#[test]
fn the_schema_rules_catch_what_clients_refuse() {
    for bad in [
        json!(true),
        json!({ "anyOf": [] }),
        json!({ "$ref": "#/x" }),
        json!({ "type": ["string", "null"] }),
        json!({ "type": "string", "default": "" }),
        json!({ "type": "integer", "format": "uint32" }),
        json!({ "type": "array" }),
        json!({ "type": "object" }),
    ] {
        assert!(
            !faults(&json!({ "type": "object", "properties": { "x": bad } })).is_empty(),
            "{bad}"
        );
    }
}

#[test]
fn the_list_and_the_instructions_keep_to_their_token_budgets() {
    for (tools, budget) in [(tools(), 3_400), (lean_tools(), 1_600)] {
        let listed = tokens(&json!(tools).to_string());
        assert!(listed <= budget, "{listed}");
    }
    for (name, budget) in [("workflow_review_plan", 85), ("workflow_report", 60)] {
        let entry = tools().into_iter().find(|tool| tool["name"] == name).unwrap().to_string();
        assert!(tokens(&entry) <= budget, "{} tokens: {entry}", tokens(&entry));
    }
    let scratch = Scratch::new();
    let server =
        crate::support::Sidecar::spawn(&mut scratch.command()).initialize("2025-11-25", json!({}));
    assert!(tokens(server["instructions"].as_str().unwrap()) <= 150);
}
