//! What models and scripts read, built once for MCP, `--json` and the window.

pub mod advice;

/// The tool that claims, as its replies are counted.
pub const CLAIM_TOOL: &str = "workflow_claim_task";
