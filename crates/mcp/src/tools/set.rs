//! Which tools are listed.

/// Any tool can be called, whichever set is listed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ToolSet {
    #[default]
    Standard,
    /// The working loop alone, with its commonest arguments. Replies name no other tool.
    Lean,
}

impl ToolSet {
    pub(crate) fn choose<T>(self, standard: T, lean: T) -> T {
        match self {
            Self::Standard => standard,
            Self::Lean => lean,
        }
    }
}
