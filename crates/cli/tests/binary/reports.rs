//! `workflow_report`.

use serde_json::{Value, json};

use crate::support::{assert_mentions, tokens, with_plan};

#[test]
fn the_stats_are_lean_and_in_minutes() {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "Table", "type": "database", "estimated_minutes": 20 },
        { "name": "Notes", "type": "docs", "estimated_minutes": 90 },
        { "name": "API" },
        { "name": "Page", "dependencies": [3] },
    ]));
    let agent = sidecar.call("claim_task", json!({ "task_id": 1, "agent": "ann" }))["agent"].take();
    sidecar.call("complete_task", json!({ "task_id": 1 }));
    sidecar.call("complete_task", json!({ "task_id": 2 }));
    sidecar.call("update_progress", json!({ "task_id": 3, "status": "blocked", "note": "REST?" }));
    let half_an_hour = "UPDATE tasks SET started_at = finished_at - 1800000,
                        claimed_at = finished_at - 1800000 WHERE number = 1";
    scratch.connect().execute(half_an_hour, []).unwrap();

    let stats = sidecar.call("report", json!({}));
    assert_eq!((&stats["progress"], &stats["throughput"]["per_hour"]), (&json!("2/4"), &json!(2)));
    let estimates = json!({ "tasks": 1, "estimated": 20, "actual": 30 });
    assert_eq!(
        stats["by_type"],
        json!([
            { "type": "database", "completed": 1, "minutes": 30, "median": 30, "estimates": estimates },
            { "type": "docs", "completed": 1, "unmeasured": 1 },
        ])
    );
    assert_eq!(stats["time"]["estimates"], estimates);
    assert_eq!(stats["by_agent"][0]["agent"], format!("ann ({})", agent.as_str().unwrap()));
    assert_mentions(&stats["holdups"], &["task-3", "blocked", "REST?"]);
    let expected = json!([{ "id": "task-3", "name": "API", "status": "blocked", "waiting": 1 }]);
    assert_eq!(stats["bottlenecks"], expected);
    assert!(stats["forecast"]["minutes"].as_u64() > Some(0));
    assert!(tokens(&stats.to_string()) <= 350, "{stats}");

    let written = sidecar.call("report", json!({ "format": "MD" }));
    let parts = ["# Plan", "2 of 4 tasks", "1 completed with no measured"];
    assert_mentions(&written["report"], &parts);
    let refusal = sidecar.refused("report", json!({ "format": "pdf" }), "invalid_argument");
    assert_mentions(refusal, &["format", "stats, markdown"]);
}

#[test]
fn tokens_served_are_totalled_with_the_costliest_tool_first() {
    let (scratch, sidecar) = with_plan(json!(["Only task"]));
    sidecar.close();
    scratch.connect().execute("DELETE FROM served", []).unwrap();
    let sql =
        "INSERT INTO served (workflow, tool, calls, tokens) SELECT uuid, ?1, 2, ?2 FROM workflows";
    for row in [("workflow_claim_task", 300), ("workflow_get_detail", 900)] {
        scratch.connect().execute(sql, row).unwrap();
    }
    let stats = scratch.without_project().call("report", json!({}));
    assert_eq!(
        stats["served"].to_string(),
        r#"{"calls":4,"tokens":1200,"costliest":{"workflow_get_detail":900,"workflow_claim_task":300}}"#
    );
}

#[test]
fn a_large_plan_with_long_names_fits_one_reply() {
    let task =
        |at: usize| json!({ "name": format!("{at}{}", "龘".repeat(490)), "status": "blocked" });
    let (_scratch, mut sidecar) = with_plan((0..300).map(task).collect());
    let stats = sidecar.call("report", json!({}));
    let written = sidecar.call("report", json!({ "format": "markdown" }));
    assert!(stats.get("next_cursor").is_none() && written.get("next_cursor").is_none());
    assert_eq!(stats["holdups_count"], 300);
    assert_mentions(&written["report"], &["of 300."]);
}

/// The stats and the Markdown when the first of three untyped tasks took `seconds`.
fn reports_after(seconds: i64, minutes: Option<u32>) -> (Value, String) {
    let (scratch, mut sidecar) = with_plan(json!([
        { "name": "A", "estimated_minutes": minutes },
        { "name": "B", "estimated_minutes": minutes },
        { "name": "C", "dependencies": [2] },
    ]));
    sidecar.call("claim_task", json!({ "task_id": 1 }));
    sidecar.call("complete_task", json!({ "task_id": 1 }));
    let took = "UPDATE tasks SET started_at = finished_at - ?1, claimed_at = finished_at - ?1
                WHERE number = 1";
    scratch.connect().execute(took, [seconds * 1000]).unwrap();
    let written = sidecar.call("report", json!({ "format": "markdown" }));
    (sidecar.call("report", json!({})), written["report"].as_str().unwrap().to_owned())
}

#[test]
fn the_forecast_says_what_it_rests_on() {
    for (seconds, minutes, basis) in [
        (0, None, "a guess: no estimates and no measured times"),
        (0, Some(60), "not yet corrected by measured times"),
        (600, None, "rescaled by 1 measured task"),
        (600, Some(60), "rescaled by 1 measured task: given estimates count for 80%"),
    ] {
        let (stats, written) = reports_after(seconds, minutes);
        assert!(written.contains(&format!("for 1 agent, {basis}\n")), "{written}");
        assert_eq!(stats["forecast"]["guess"] == true, basis.contains("guess"));
    }
}

#[test]
fn seconds_of_work_give_a_time_but_no_rate() {
    let (stats, written) = reports_after(12, None);
    let expected = json!({ "last_day": 1, "last_week": 1, "active_minutes": 0.2 });
    assert_eq!(stats["throughput"], expected);
    assert!(written.contains("12 s for 1 task") && !written.contains("an hour"), "{written}");
}

#[test]
fn totals_are_not_repeated_and_a_task_has_one_status() {
    let (stats, written) = reports_after(600, None);
    assert!(stats.get("by_type").is_none() && !written.contains("by type"), "{stats}{written}");
    assert_mentions(written, &["task-2 B (pending)", "task-2 B | pending"]);
}
