//! A briefing as an agent is sent it. The window shows the person the very same.

use serde::Serialize;
use serde_json::Map;
use workflow_base::object;
use workflow_core::context::Briefing;

use crate::ToolSet;

/// Claiming a task that one holds sends its briefing again.
const AGAIN: &str = "workflow_claim_task with a higher max_tokens";
const WHOLE: &str = "workflow_get_task_context with a higher max_tokens";

/// `more` names what was left out, under the tool that reads it.
pub fn reply(briefing: &Briefing, tools: ToolSet) -> impl Serialize {
    let left_out = &briefing.left_out;
    let mut readers = [
        ("workflow_get_task_output", &left_out.task_outputs),
        (tools.choose("workflow_get_file_summary", AGAIN), &left_out.file_summaries),
        (tools.choose("workflow_get_context", AGAIN), &left_out.standards_and_schemas),
        ("workflow_get_detail", &left_out.plan),
    ];
    if tools == ToolSet::Worker {
        readers[1..].iter_mut().for_each(|(tool, _)| *tool = WHOLE);
    }
    let more = readers.chunk_by(|a, b| a.0 == b.0).filter_map(|of_tool| {
        let names: Vec<_> = of_tool.iter().flat_map(|(_, names)| *names).cloned().collect();
        (!names.is_empty()).then(|| (of_tool[0].0.to_owned(), names.into()))
    });
    object! { ..briefing, more?: Map::from_iter(more) }
}

/// As the agent reads it.
pub fn text(briefing: &Briefing) -> String {
    text_for(briefing, ToolSet::Standard)
}

pub fn text_for(briefing: &Briefing, tools: ToolSet) -> String {
    serde_json::to_string(&reply(briefing, tools)).unwrap_or_default()
}
