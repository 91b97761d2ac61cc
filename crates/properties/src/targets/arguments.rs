//! The input is what a client writes to the sidecar. Every tool reads each call's arguments.

use std::io::BufReader;
use std::sync::LazyLock;

use serde_json::{Map, Value, json};
use workflow_core::rules::NewWorkflow;
use workflow_core::{ops, transfer};
use workflow_mcp::inspection::{self, Line, ToolReader};

use crate::soundness::{LONGEST_REFUSAL, assert_is_refusal, assert_sound};
use crate::stores::{EMPTY, agent};
use crate::{Target, is_one_in, literals};

pub const ARGUMENTS: Target = Target {
    name: "arguments",
    check,
    seeds,
    sources: &[
        "mcp/src/arguments",
        "mcp/src/tool",
        "mcp/src/tools",
        "core/src/model/vocabulary.rs",
    ],
};

const PROSE: &str = "words that must not be lost";

static TOOLS: LazyLock<Vec<(ToolReader, Value)>> =
    LazyLock::new(|| inspection::tools().map(|tool| (tool, tool.schema())).collect());

fn seeds() -> Vec<Vec<u8>> {
    let tests = ["forgiving", "bad_input", "planning", "context", "templates", "protocol"]
        .map(|name| format!("cli/tests/binary/{name}.rs"));
    let values = literals::in_sources(&tests.each_ref().map(String::as_str)).values;
    let message = |value: Value| match value {
        message if message.get("jsonrpc").is_some() => message,
        tasks @ Value::Array(_) => call(json!({ "feature_name": "Plan", "tasks": tasks })),
        arguments => call(arguments),
    };
    values.into_iter().map(|value| message(value).to_string().into_bytes()).collect()
}

fn call(arguments: Value) -> Value {
    let params = json!({ "name": "any", "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params })
}

fn check(input: &[u8]) {
    let lines = inspection::lines(input);
    let in_pieces = inspection::lines(BufReader::with_capacity(1 + input.len() % 7, input));
    assert_eq!(in_pieces, lines, "how the bytes arrive makes a difference");

    let next = json!({ "jsonrpc": "2.0", "id": "next", "method": "ping" }).to_string();
    let followed = inspection::lines(&[input, b"\n", next.as_bytes()].concat()[..]);
    assert_eq!(followed, [lines.clone(), inspection::lines(next.as_bytes())].concat());

    if let (Ok(sent), [line]) = (serde_json::from_slice::<Value>(input), &lines[..]) {
        assert_is_answered(&sent, line);
    }
    for line in &lines {
        let Line::Passed(message) = line else { continue };
        let Some(given) = message["params"]["arguments"].as_object() else { continue };
        for (tool, schema) in TOOLS.iter() {
            let read = check_reading(*tool, schema, given);
            if let Some(read) = read.filter(|_| tool.name() == "workflow_create") {
                let new = serde_json::from_value(read.into()).unwrap();
                is_one_in(4, input).then(|| check_creating(&new));
            }
        }
    }
}

/// A client waits for the answer to each request, under the id that it gave.
fn assert_is_answered(sent: &Value, line: &Line) {
    let has_id = sent["id"].as_str().is_some_and(|id| id.len() < 600) || sent["id"].is_i64();
    if has_id && sent["method"].is_string() {
        let (Line::Passed(message) | Line::Refused(Some(message))) = line else {
            panic!("{sent} gets no answer")
        };
        assert_eq!(message["id"], sent["id"], "{sent} became {message}");
        let is_passed = matches!(line, Line::Passed(_));
        assert!(!is_passed || message["method"] == sent["method"], "{sent} became {message}");
    }
    if let Line::Refused(Some(answer)) = line {
        let said = json!([answer["error"], answer["result"]]).to_string();
        assert!(said.chars().count() <= LONGEST_REFUSAL, "too long: {said}");
    }
}

fn check_reading(
    tool: ToolReader,
    schema: &Value,
    given: &Map<String, Value>,
) -> Option<Map<String, Value>> {
    let read = tool.read(given.clone()).inspect_err(assert_is_refusal).ok()?;
    assert_fits(&read.clone().into(), schema);

    let mut with_prose = given.clone();
    with_prose.insert("an_aside".into(), PROSE.into());
    if let Ok(kept) = tool.read(with_prose) {
        assert!(Value::from(kept).to_string().contains(PROSE), "{} lost text", tool.name());
    }

    // What it has tidied stays as it is, also where a client sends each value as a string.
    if !Value::from(read.clone()).to_string().contains("\"remarks\"") {
        let tidy = tool.read(read.clone()).unwrap_or_else(|e| panic!("{}: {e}", tool.name()));
        let as_text = |(name, value): (&String, &Value)| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            (name.clone(), text.into())
        };
        assert_eq!(tool.read(tidy.clone()).as_ref(), Ok(&tidy), "{}", tool.name());
        assert_eq!(tool.read(tidy.iter().map(as_text).collect()), Ok(tidy), "{}", tool.name());
    }
    Some(read)
}

/// Pairs are listed as strings and read into an object, and a table's schema is kept as given.
fn assert_fits(value: &Value, schema: &Value) {
    match (schema["type"].as_str(), value) {
        (None, _) | (Some("boolean"), Value::Bool(_)) | (Some("array"), Value::Object(_)) => {}
        // A tool may list fewer words than it reads.
        (Some("string"), Value::String(_)) => {}
        (Some("integer"), Value::Number(number)) => assert!(number.is_i64(), "{number}"),
        (Some("array"), Value::Array(items)) => {
            items.iter().for_each(|item| assert_fits(item, &schema["items"]));
        }
        (Some("object"), Value::Object(_)) if schema["properties"].get("columns").is_some() => {}
        (Some("object"), Value::Object(fields)) => {
            fields.iter().for_each(|(name, field)| assert_fits(field, &schema["properties"][name]));
        }
        _ => panic!("{value} does not fit {schema}"),
    }
}

fn check_creating(new: &NewWorkflow) {
    let mut store = EMPTY.open();
    match ops::create_workflow(&mut store, &agent(), new) {
        Ok(created) => assert_sound(&store, &created.value.workflow_id),
        Err(error) => {
            assert_is_refusal(&error);
            assert!(!transfer::has_workflows(&store,).unwrap());
        }
    }
}
