//! Which tools are listed.

/// Any tool can be called, whichever set is listed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolSet {
    #[default]
    Standard,
    /// The working loop alone, with its commonest arguments. Replies name no other tool.
    Lean,
}

const LEAN: &[&str] = &[
    "workflow_create",
    "workflow_list_minimal",
    "workflow_get_detail",
    "workflow_get_current_task",
    "workflow_add_task",
    "workflow_edit_task",
    "workflow_claim_task",
    "workflow_complete_task",
    "workflow_update_progress",
    "workflow_get_task_output",
    "workflow_search",
];

impl ToolSet {
    pub(crate) fn lists(self, tool: &str) -> bool {
        self == Self::Standard || LEAN.contains(&tool)
    }

    pub(crate) fn choose<T>(self, standard: T, lean: T) -> T {
        match self {
            Self::Standard => standard,
            Self::Lean => lean,
        }
    }
}
