//! `--tools lean`.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, pluck};

pub fn start(scratch: &Scratch) -> Sidecar {
    Sidecar::start(scratch.command().args(["--tools", "lean"]))
}

#[test]
fn it_lists_the_working_loop_and_nothing_it_says_names_another_tool() {
    let scratch = Scratch::new();
    let mut sidecar = Sidecar::spawn(scratch.command().args(["--tools", "lean"]));
    let mut said = vec![sidecar.initialize("2025-11-25", json!({}))];
    let listed = sidecar.request("tools/list", json!({}))["result"]["tools"].take();
    let names: Vec<String> = serde_json::from_value(pluck(&listed, "name")).unwrap();
    assert_eq!(
        names.join(" ").replace("workflow_", ""),
        "create list_minimal get_detail get_current_task claim_task update_progress complete_task \
         add_task edit_task get_task_output search"
    );
    said.push(listed);
    for name in ["generate_tasks", "resume_work"] {
        let arguments = json!({ "feature_name": "X" });
        said.push(sidecar.request("prompts/get", json!({ "name": name, "arguments": arguments })));
    }

    let tasks = json!([{ "name": "Query users", "files": ["a.rs"] }, { "name": "Huge", "description": "word ".repeat(40_000) }]);
    said.push(sidecar.call(
        "create",
        json!({ "feature_name": "Plan", "description": "Long. ".repeat(900), "tasks": tasks }),
    ));
    let mut call = |tool, mut arguments: Value| {
        arguments["workflow_id"] = "Plan".into();
        sidecar.attempt(tool, arguments)
    };
    // Tools that are not listed still answer.
    let long = "Name things well. ".repeat(900);
    call("add_code_standard", json!({ "name": "Style", "content": long }));
    call("add_file_summary", json!({ "file_path": "a.rs", "description": long }));
    let claim = call("claim_task", json!({}));
    let expected = json!(["a.rs", "Style"]);
    assert_eq!(claim["more"]["workflow_claim_task with a higher max_tokens"], expected);
    said.extend([
        claim,
        call("claim_task", json!({})),
        call("claim_task", json!({})),
        call("update_progress", json!({ "task_id": 1, "status": "blocked", "note": "Why?" })),
        call("get_current_task", json!({})),
        call("add_task", json!({ "tasks": vec!["More"; 3_000] })),
        call("complete_task", json!({ "task_id": 2, "claim_next": true })),
    ]);

    let every_tool = scratch.without_project().tools();
    let text = json!(said).to_string();
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_lowercase() && c != '_').collect();
    for tool in every_tool.iter().filter_map(|tool| tool["name"].as_str()) {
        assert!(names.iter().any(|name| name == tool) || !words.contains(&tool), "{tool}");
    }
}
