//! Who reads a reply, which decides the tools and options that it may name.

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Agent(ToolSet),
    /// At the command line, or through a script.
    Person,
}

/// Any tool can be called, whichever set is listed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ToolSet {
    #[default]
    Standard,
    /// The working loop alone, with its commonest arguments. Replies name no other tool.
    Lean,
    /// For an agent of a run, which can call no others.
    Worker,
}

impl ToolSet {
    pub fn choose<T>(self, standard: T, lean: T) -> T {
        match self {
            Self::Standard => standard,
            Self::Lean | Self::Worker => lean,
        }
    }
}
