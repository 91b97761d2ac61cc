//! When a later call has to name a workflow.

use serde_json::json;
use workflow_core::Caller;

use crate::support::{Fixture, from};

#[test]
fn a_second_active_workflow_makes_rivals_of_both() {
    let Fixture { mut store, folder: _folder, .. } = Fixture::with_plan(json!([{ "name": "A" }]));
    let caller = Caller::agent("tests", None);
    assert!(!store.has_several_active(&caller).unwrap());
    let new = from(json!({ "feature_name": "Other", "tasks": [{ "name": "B" }] }));
    let created = store.create_workflow(&caller, &new).unwrap().value;
    assert!(created.has_rivals && created.must_be_named);
    assert!(store.has_several_active(&caller).unwrap());
}
