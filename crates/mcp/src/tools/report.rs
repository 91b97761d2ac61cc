//! The tool that says how a workflow's work has gone.

use serde_json::json;
use workflow_exchange::report::{self, Format};

use super::{Reach, Run, Tool, WORKFLOW};
use crate::arguments::{field, word};
use crate::paging::PAGE_TOKENS;

/// The rest of a page is for warnings.
const REPORT_TOKENS: usize = PAGE_TOKENS - 500;

pub(super) const TOOLS: &[Tool] = &[Tool {
    name: "workflow_report",
    about: "Get progress, times and blockers.",
    fields: &[WORKFLOW, field("format", word!(Format))],
    example: "{}",
    is_lean: false,
    run: Run::Read(Reach::PlanAndCounts, |store, call| {
        let found = workflow_core::report::report(store, &call.caller, call.workflow())?;
        Ok(match call.arguments.get("format")? {
            Format::Markdown => json!({ "report": report::markdown(&found, REPORT_TOKENS) }),
            _ => report::stats(&found, REPORT_TOKENS),
        })
    }),
}];
