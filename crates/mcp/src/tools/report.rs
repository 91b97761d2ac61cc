//! The tool that says how a workflow's work has gone.

use workflow_base::object;
use workflow_exchange::report::{self, Format};

use crate::arguments::{field, word};
use crate::paging::PAGE_TOKENS;
use crate::tool::{Extent, Run, Tool, WORKFLOW};

/// The rest of a page is for warnings.
const REPORT_TOKENS: usize = PAGE_TOKENS - 500;

pub(super) const TOOLS: &[Tool] = &[Tool {
    name: "workflow_report",
    about: "Get progress, times and blockers.",
    fields: &[WORKFLOW, field("format", word!(Format))],
    example: "{}",
    is_lean: false,
    run: Run::Read(Extent::PlanAndCounts, |store, call| {
        let found = workflow_core::report::report(store, &call.caller, call.workflow())?;
        match call.arguments.get("format")? {
            Format::Markdown => {
                call.page(object! { report: report::markdown(&found, REPORT_TOKENS) })
            }
            Format::Stats => call.page(report::stats(&found, REPORT_TOKENS)),
        }
    }),
}];
