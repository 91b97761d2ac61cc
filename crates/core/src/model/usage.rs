//! What replies have cost agents.

use serde::Serialize;

/// The replies of one tool about one workflow.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Served {
    pub tool: String,
    pub calls: u32,
    /// By the estimate, which leans high.
    pub tokens: usize,
}
