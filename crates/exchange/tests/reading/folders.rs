use serde_json::json;
use workflow_core::model::FindingKind::*;
use workflow_exchange::import::go_server_files_to_offer;

use crate::support::{Desk, column};

#[test]
fn a_projects_folder_gives_each_tools_plan_and_lists_a_broken_one() {
    let mut desk = Desk::new();
    desk.write("shop/.taskmaster/tasks/tasks.json", r#"{ "tasks": [{ "id": 1, "title": "A" }] }"#);
    desk.write("shop/.beads/issues.jsonl", r#"{ "id": "b-1", "title": "B" }"#);
    desk.write("shop/.shrimp/tasks.json", "{ \"tasks\": [");
    let report = desk.import("shop").unwrap();
    let told = report.workflows.iter().map(|plan| (plan.format.name(), &*plan.feature_name));
    assert_eq!(told.collect::<Vec<_>>(), [("Task Master", "shop"), ("beads", "shop (beads)")]);
    assert_eq!(report.findings.iter().map(|f| f.kind).collect::<Vec<_>>(), [Unreadable]);
}

#[test]
fn a_folder_with_no_plan_says_what_to_do() {
    let mut desk = Desk::new();
    desk.write("shop/.beads/config.yaml", "");
    desk.write("site/package.json", "{}");
    assert!(desk.import("shop").unwrap_err().to_string().contains("Run `bd export"));
    assert!(desk.import("site").unwrap_err().to_string().contains("Name the file itself"));
    assert!(desk.import("none").unwrap_err().to_string().contains("was not found"));
}

#[test]
fn the_go_servers_folder_gives_each_workflows_latest_state_with_its_context() {
    let state = |day: u8, name| {
        let updated = format!("2025-05-0{day}T00:00:00Z");
        json!({ "id": "w1", "feature_name": "Orders", "updated_at": updated, "tasks": [{ "id": "task-1", "name": name, "status": "completed" }] })
            .to_string()
    };
    let mut desk = Desk::new();
    desk.write("data/workflows/w1.json", state(2, "Now"));
    desk.write("data/old.json", state(1, "Then"));
    desk.write("data/backups/w1.json", state(3, "Backed up"));
    desk.write(
        "data/contexts/w1.json",
        r#"{ "task_outputs": { "task-1": { "summary": "Built" } } }"#,
    );
    desk.write("data/config.json", r#"{ "port": 1 }"#);
    let offered = |desk: &Desk| go_server_files_to_offer(&desk.path("data"), Some(&desk.store));
    assert_eq!(offered(&desk).unwrap().len(), 2);

    assert_eq!(desk.import("data").unwrap().findings[0].kind, OlderCopy);
    let plan = desk.workflow("Orders");
    assert_eq!(column(&plan, "name"), json!(["Now"]));
    assert_eq!(plan["tasks"][0]["output"]["summary"], "Built");
    assert_eq!(offered(&desk).unwrap().len(), 0);
}
