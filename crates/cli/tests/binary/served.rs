//! The count of tokens served.

use serde_json::json;

use crate::support::{tokens, with_plan};

#[test]
fn replies_are_counted_under_their_workflow_by_every_sidecar() {
    let (scratch, mut first) = with_plan(json!(["Read the ledger"]));
    let plan = json!({ "workflow_id": "Plan" });
    first.call("create", json!({ "feature_name": "Other" }));
    let mut second = scratch.in_project("shop");
    let sent: usize =
        (0..20).map(|_| tokens(&second.call("get_detail", plan.clone()).to_string())).sum();
    second.refused("get_task_output", json!({ "workflow_id": "Plan", "task_id": 9 }), "not_found");
    second.close();

    let served = first.call("report", plan)["served"].take();
    assert_eq!(served["calls"], 21, "{served}");
    let counted = served["tokens"].as_u64().unwrap() as usize;
    assert!((sent..2 * sent).contains(&counted), "{counted} for {sent}");
}
