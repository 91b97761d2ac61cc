//! A briefing as an agent is sent it. The window shows the person the very same.

use serde_json::{Map, Value, json};
use workflow_core::context::Briefing;

/// Claiming a task that one holds sends its briefing again.
const AGAIN: &str = "workflow_claim_task with a higher max_tokens";

/// `choose` picks between a tool and what to say to an agent that lacks it.
pub fn reply(
    briefing: &Briefing,
    choose: impl Fn(&'static str, &'static str) -> &'static str,
) -> Value {
    let left_out = &briefing.left_out;
    let mut more = Map::new();
    for (tool, names) in [
        ("workflow_get_task_output", &left_out.task_outputs),
        (choose("workflow_get_file_summary", AGAIN), &left_out.file_summaries),
        (choose("workflow_get_context", AGAIN), &left_out.standards_and_schemas),
        ("workflow_get_detail", &left_out.plan),
    ] {
        if !names.is_empty()
            && let Value::Array(listed) = more.entry(tool).or_insert(json!([]))
        {
            listed.extend(names.iter().map(|name| json!(name)));
        }
    }
    let mut reply = json!(briefing);
    if !more.is_empty() {
        reply["more"] = more.into();
    }
    reply
}
