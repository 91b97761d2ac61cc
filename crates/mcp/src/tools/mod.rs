//! The tools. Each declares its arguments, calls the core once and picks the reply.

mod briefings;
mod claims;
mod context;
mod importing;
mod report;
mod review;
mod search;
mod tasks;
mod worker;
mod workflows;

use workflow_replies::ToolSet;

use crate::tool::Tool;

pub(crate) fn callable(tools: ToolSet) -> Vec<&'static Tool> {
    if tools == ToolSet::Worker { worker::TOOLS.iter().collect() } else { all().collect() }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Tool> {
    [
        workflows::TOOLS,
        briefings::TOOLS,
        claims::TOOLS,
        tasks::TOOLS,
        context::TOOLS,
        search::TOOLS,
        review::TOOLS,
        report::TOOLS,
    ]
    .into_iter()
    .flatten()
}
