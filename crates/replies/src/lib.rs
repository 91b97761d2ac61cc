//! What models and scripts read, built once for MCP, `--json` and the window.

pub mod advice;
mod audience;
pub mod brief;
pub mod briefing;
pub mod claims;
pub mod context;
pub mod current;
mod envelope;
pub mod evidence;
pub mod importing;
pub mod review;
pub mod search;
pub mod tasks;
pub mod workflows;

pub use audience::{Audience, ToolSet};
pub use envelope::{Envelope, ReplyStatus};

/// The tool that claims, as its replies are counted.
pub const CLAIM_TOOL: &str = "workflow_claim_task";

pub fn sentences(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// The sentences that apply, as one text.
fn those_that_apply(sentences: &[(bool, &str)]) -> String {
    let applying = sentences.iter().filter(|(applies, _)| *applies);
    applying.map(|(_, text)| *text).collect::<Vec<_>>().join(" ")
}
