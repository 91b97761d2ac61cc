//! What a shared workflow's log must keep to. A commit that does not is refused whole.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum LogRule {
    #[error("a log is of one workflow")]
    OneWorkflow,
    #[error("a log starts with its workflow")]
    WorkflowFirst,
    #[error("a workflow's UUID is not nil")]
    WorkflowUuid,
    #[error("each commit has the next number")]
    NextCommit,
    #[error("there are 18,277 letters")]
    Letters,
    #[error("a commit names its person")]
    CommitPerson,
    #[error("an agent's id has a handle and a tag")]
    AgentId,
    #[error("a holder or an author names its person")]
    AgentPerson,
    #[error("a record has only the fields of its format")]
    KnownFields,
    #[error("only a record that is there can be changed")]
    RecordExists,
    #[error("a time lies in the years 0 to 9999")]
    TimeRange,
    #[error("a number lies between 1 and two billion")]
    NumberRange,
    #[error("a name has no space around it")]
    TrimmedName,
    #[error("an id never changes")]
    FixedId,
    #[error("each task has its own id")]
    UniqueTask,
    #[error("each group has its own id and name")]
    UniqueGroup,
    #[error("a key is no id")]
    KeyIsNoId,
    #[error("a task has a finishing time exactly when it is finished")]
    FinishingTime,
    #[error("a task's group is one of this workflow")]
    OwnGroup,
    #[error("a link leads to a task of this workflow")]
    OwnTask,
    #[error("no task waits for itself")]
    NoCycle,
    #[error("a note is written once, under a number of its own")]
    UniqueNote,
    #[error("a note's number leaves room to count on")]
    NoteNumber,
    #[error("shared context is written, and lies in the project")]
    PortableContext,
    #[error("nothing is left hanging on a record that is removed")]
    NothingDangles,
    #[error("a task that is removed leaves no subtask")]
    NoOrphans,
}
