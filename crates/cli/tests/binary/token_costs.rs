//! What the calls cost in o200k tokens, on the benchmark's plan and at the extremes.

use serde_json::{Value, json};

use crate::support::{Scratch, Sidecar, assert_mentions, last_checkpoint, tokens, with_plan};

fn read(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn plan() -> Vec<Value> {
    read(include_str!("../../../../scripts/bench/plan.json"))["tasks"].as_array().unwrap().clone()
}

/// Works through the plan. Returns the arguments and the reply of each call.
fn work_plan(sidecar: &mut Sidecar, mut between: impl FnMut(&mut Sidecar)) -> Vec<(Value, Value)> {
    let plan = plan();
    let task = |task: &Value| {
        let dependencies = task["depends_on"].as_array().unwrap().iter().map(Value::to_string);
        json!({ "name": task["title"], "description": task["description"], "group": task["group"], "dependencies": dependencies.collect::<Value>() })
    };
    let mut calls = Vec::new();
    let mut call = |tool, arguments: Value| {
        let reply = sidecar.call(tool, arguments.clone());
        calls.push((arguments, reply.clone()));
        between(sidecar);
        reply
    };
    call(
        "create",
        json!({ "feature_name": "Stock keeping", "tasks": plan.iter().map(task).collect::<Value>() }),
    );
    let mut claim = call("claim_task", json!({}));
    while let Some(task) = plan.iter().find(|task| task["title"] == claim["task"]["name"]) {
        let completion = json!({ "task_id": claim["task"]["id"], "agent": claim["agent"], "notes": task["note"], "claim_next": true });
        claim = call("complete_task", completion)["next"].take();
    }
    assert_eq!(claim["progress"], "15/15");
    calls
}

#[test]
fn fifteen_tasks_are_planned_and_finished_in_17_calls_and_3500_tokens() {
    let scratch = Scratch::new();
    let calls = work_plan(&mut scratch.in_project("app"), |_| {});
    let cost: usize =
        calls.iter().map(|(a, b)| tokens(&a.to_string()) + tokens(&b.to_string())).sum();
    assert_eq!(calls.len(), 17);
    assert!(cost <= 3_500, "{cost}");
}

#[test]
fn the_go_servers_headline_calls_stay_small_all_the_way() {
    let context = read(include_str!("../../../../scripts/bench/sections/context.json"));
    let summaries = context["summaries"].as_array().unwrap();
    let scratch = Scratch::new();
    let mut sidecar = scratch.in_project("app");
    sidecar.call("create", json!({ "feature_name": "Earlier" }));
    for summary in summaries {
        scratch.write(&format!("app/{}", summary["file_path"].as_str().unwrap()), "");
        sidecar.call("add_file_summary", summary.clone());
    }
    sidecar.call("add_db_schema", context["table"].clone());
    sidecar.call("delete", json!({ "workflow_id": "Earlier" }));

    work_plan(&mut sidecar, |sidecar| {
        let mut within = |tool, arguments, limit| {
            let reply = sidecar.call(tool, arguments).to_string();
            assert!(tokens(&reply) <= limit, "{reply}");
        };
        within("get_current_task_minimal", json!({}), 150);
        within("get_context_references", json!({}), 150);
        for summary in summaries {
            within("get_file_summary", json!({ "file_path": summary["file_path"] }), 120);
        }
    });
}

#[test]
fn a_claim_keeps_to_its_budget_in_any_language_and_keeps_the_newest_checkpoints() {
    for sentence in [
        "Wrote the handler, its tests and the migration. ",
        "已完成订单查询接口，并补充了单元测试。",
        "fn total(&self) -> u64 { self.items.iter().map(|i| i.cents).sum() } ",
    ] {
        let mut tasks = vec![json!({ "name": "Step" }); 20];
        tasks.push(json!({ "name": "Last", "dependencies": (1..=20).collect::<Vec<_>>() }));
        let (_scratch, mut sidecar) = with_plan(json!(tasks));
        for step in 1..=20 {
            let note = format!("{step}: {}", sentence.repeat(3));
            sidecar.call("complete_task", json!({ "task_id": step, "notes": note }));
            sidecar.call("update_progress", json!({ "task_id": "Last", "note": note }));
            let given = json!({ "name": format!("Rule {step}"), "content": note });
            sidecar.call("add_code_standard", given);
        }
        let agent = sidecar.call("claim_task", json!({}))["agent"].take();
        for budget in [400, 800, 1_500] {
            let claim = sidecar.call("claim_task", json!({ "agent": agent, "max_tokens": budget }));
            let cost = tokens(&claim.to_string());
            assert!(cost <= budget && cost > budget / 2, "{cost} of {budget}");
            assert!(last_checkpoint(&claim).starts_with("20: "));
            if budget == 400 {
                assert_eq!(claim["more"]["workflow_get_task_output"][0], "task-21");
            }
        }
        let all = sidecar.call("get_task_output", json!({ "task_id": "Last" }));
        assert_eq!(all["checkpoints"].as_array().unwrap().len(), 20);
    }
}

#[test]
fn a_huge_task_is_cut_to_the_cap_on_replies_and_says_where_the_rest_is() {
    let huge =
        json!({ "name": "Huge", "description": "长句。".repeat(25_000), "dependencies": [1] });
    let mut tasks = vec![json!("First"), huge];
    tasks.extend(vec![json!({ "name": "Freed", "dependencies": [1] }); 3_000]);
    let (_scratch, mut sidecar) = with_plan(json!(tasks));
    let mut done = sidecar.call("complete_task", json!({ "task_id": 1, "claim_next": true }));
    assert_eq!(done["unblocked_count"], 3_001);
    let again = sidecar
        .call("claim_task", json!({ "agent": done["next"]["agent"], "max_tokens": 1_000_000 }));
    for claim in [done["next"].take(), again] {
        assert!(
            claim["agent"].is_string()
                && claim["task"]["description"].as_str().unwrap().len() > 5_000
        );
        assert_mentions(&claim["more"]["workflow_get_task_context"], &["the rest of task-2"]);
    }
}
