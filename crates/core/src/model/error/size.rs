//! Input that is past a limit.

use serde::Serialize;
use workflow_outline::DdlLimit;

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TooLarge {
    #[error("{count} {} is over the limit of {limit}. {}", counted.words().0, counted.words().1)]
    OverLimit { counted: Counted, count: usize, limit: usize },
    #[error("is over a limit: {}. Send only the tables that the work needs, or send it in parts.", limit.text())]
    DdlOverLimit { limit: DdlLimit },
    #[error("its ranges of tasks stand for more than {limit} dependencies. {}", Counted::DependenciesInCall.words().1)]
    RangesOverLimit { limit: usize },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Counted {
    MessageBytes,
    Nesting,
    NameCharacters,
    QueryCharacters,
    FieldNameCharacters,
    TextBytes,
    DdlBytes,
    ImportBytes,
    TemplateBytes,
    CommitBytes,
    TasksInCall,
    TasksInWorkflow,
    TasksInSharedWorkflow,
    TasksInTemplate,
    Dependencies,
    DependenciesInCall,
    DependenciesHandedOn,
    PickedFiles,
}

impl Counted {
    /// What is counted, and the fix.
    #[rustfmt::skip]
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::MessageBytes => ("bytes in one message", "A message holds 8 MiB: split the call."),
            Self::Nesting => ("levels of nesting", "Flatten it."),
            Self::NameCharacters => ("characters", "Shorten it; details belong in the description."),
            Self::QueryCharacters => ("characters", "Search for a few of its words."),
            Self::FieldNameCharacters => ("characters in the names that lead to one value", "Shorten them."),
            Self::TextBytes => ("bytes", "A text field holds 256 KiB: put the rest in a file and name the file."),
            Self::DdlBytes => ("bytes", "A text field holds 256 KiB: dump the schema without its data, or send it in parts."),
            Self::ImportBytes => ("bytes in one import", "An import holds 256 MiB: split it."),
            Self::TemplateBytes => ("bytes in one template", "Shorten it."),
            Self::CommitBytes => ("bytes in one commit", "Stop sharing this workflow, and share a smaller copy of it."),
            Self::TasksInCall => ("tasks in one call", "Send the rest in further calls."),
            Self::TasksInWorkflow => ("tasks in one workflow", "Put the rest in a new workflow."),
            Self::TasksInSharedWorkflow => ("tasks in one shared workflow", "Delete some."),
            Self::TasksInTemplate => ("tasks in one template", "Split the plan."),
            Self::Dependencies => ("dependencies on one task", "Gather them under a parent task and depend on that."),
            Self::DependenciesInCall => ("dependencies made by one change", "Where many tasks wait for many, keep one task between them: it waits for the earlier ones, and the later ones wait for it."),
            Self::DependenciesHandedOn => ("dependencies that other tasks would take over from it", "Keep it. Or clear its dependencies first, if what waits for it need not wait for them."),
            Self::PickedFiles => ("files", "Pick a smaller folder."),
        }
    }
}
