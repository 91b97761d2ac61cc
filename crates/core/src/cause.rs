//! Failures and warnings as data. Their messages are written for models, in English; from these
//! a front end words its own for a person, in any language.

use serde::Serialize;

use crate::plan::TaskId;
use crate::transfer::{Finding, NoPlan};

/// Why something was refused, for the failures that a person can meet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    Empty,
    OverLimit {
        count: usize,
        limit: usize,
    },
    NotAnEstimate,
    NotAWholeNumber,
    OutOfRange {
        low: u32,
        high: u32,
    },
    NameTaken {
        name: String,
    },
    /// It would be read as an id.
    ReservedName {
        name: String,
    },
    NotAFolder,
    FolderTooWide,
    NoStoreInFolder,
    NoTasksInList,
    EmptySchema,
    NoTables,
    NoProject,
    OutsideProject {
        path: String,
    },
    NoSourceFiles,
    Archived,
    NotArchived,
    /// A task moves only among the workflows of one project.
    OtherProject,
    /// Each task waits for the next, and the last for the first.
    Cycle {
        tasks: Vec<TaskId>,
    },
    /// One task is above the other, which already fixes their order.
    Related,
    /// What was edited is no longer what the editor started from.
    ChangedMeanwhile,
    /// The task no longer waits for this answer or review.
    MovedOn {
        task: TaskId,
    },
    Waits {
        task: TaskId,
        blockers: Vec<TaskId>,
    },
    NothingToWaitFor {
        task: TaskId,
    },
    NeedsAnswer {
        task: TaskId,
    },
    NeedsComment {
        task: TaskId,
    },
    Finished {
        task: TaskId,
    },
    /// Order counts only among tasks of one priority.
    Outranked,
    /// A later change stands in the way of an undo or a redo.
    Overtaken {
        subject: String,
    },
    AlreadyThatWay,
    Irreversible,
    StoreMissing,
    StoreDamaged,
    StoreTooNew,
    StoreForeign,
    CannotWrite,
    StoreLocked,
    DiskFull,
    /// Its file system cannot keep a write-ahead log.
    UnsuitableDisk,
    BadBackup,
    NoSuchTemplate {
        name: String,
    },
    /// `problem` is in English, and names the line or the field.
    BrokenTemplate {
        file: String,
        problem: String,
    },
    MissingVariables {
        names: Vec<String>,
    },
    NotAVariableName {
        name: String,
    },
    /// It was to become a variable, and is not in the workflow.
    WordNotFound {
        word: String,
    },
    NoTasksToSave,
    NoSuchFile {
        file: String,
    },
    /// `problem` is in English, and follows the file's name.
    UnreadableFile {
        file: String,
        problem: String,
    },
    /// It is in no format that is known, or is a folder with none of their files.
    NoPlanFound {
        file: String,
        found: NoPlan,
    },
    /// It was read, and every record was passed over, if it had any.
    NoTasksInPlan {
        file: String,
        passed_over: Vec<Finding>,
    },
    ExportTooNew,
    NotShared,
    /// The copy has joined a shared workflow, and cannot add to it before its first push.
    NoLetterYet,
    /// The conflict is no longer there.
    SettledAlready,
    /// A conflict's losing side no longer fits the plan.
    NothingToTake,
    /// The workflow's project is no git repository, or it has no project.
    NoRepository,
    NoSuchRemote {
        name: String,
        known: Vec<String>,
    },
    NoGit,
    /// An address that would be stored holds what may be a password or a token.
    CredentialsInAddress,
    /// What stands in the way of an undo or a redo is a teammate's, and cannot be undone here.
    OvertakenByTeammate {
        subject: String,
    },
}

/// What a person should know about a change that was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Caveat {
    AgentAtWork,
    OutOfOrder,
    SubtasksWentAlong,
    LinksCut,
    SubtasksKept,
    StartedDependents,
    ParentFinished,
    DependencyDropped,
    ContextStays,
    ContextReplaced,
    FileNotFound,
}
