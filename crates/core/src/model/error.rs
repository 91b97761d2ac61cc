use std::path::Path;
use std::{fmt, io};

use serde::Serialize;

use super::finding::Finding;
use super::ids::TaskId;
use super::no_plan::NoPlan;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of failure this is. Front ends branch on this, never on the message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidArgument,
    NotFound,
    Ambiguous,
    Cycle,
    Conflict,
    TooLarge,
    Storage,
}

/// A failure that changed nothing. It reads as "argument: cause. Fix."
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    code: Code,
    argument: String,
    reason: String,
    cause: Option<Box<Cause>>,
}

impl Error {
    pub fn new(code: Code, reason: impl Into<String>) -> Self {
        Self { code, argument: String::new(), reason: reason.into(), cause: None }
    }

    pub fn invalid(reason: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, reason)
    }

    pub fn code(&self) -> Code {
        self.code
    }

    /// Set for the failures that a person can meet.
    pub fn cause(&self) -> Option<&Cause> {
        self.cause.as_deref()
    }

    pub fn because(mut self, cause: Cause) -> Self {
        self.cause = Some(Box::new(cause));
        self
    }

    /// The argument at fault, such as `tasks[2].name`; empty if none is.
    pub fn argument(&self) -> &str {
        &self.argument
    }

    /// Names the argument at fault, from the inside out: `.at("name").at("tasks[2]")`.
    /// A storage failure is no argument's fault and stays as it is.
    pub fn at(mut self, argument: impl fmt::Display) -> Self {
        if self.code != Code::Storage {
            let joins_directly = self.argument.is_empty() || self.argument.starts_with('[');
            let dot = if joins_directly { "" } else { "." };
            self.argument = format!("{argument}{dot}{}", self.argument);
        }
        self
    }

    /// Adds a sentence to the message.
    pub fn followed_by(mut self, sentence: impl fmt::Display) -> Self {
        self.reason = format!("{} {sentence}", self.reason);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.argument.is_empty() {
            write!(f, "{}: ", self.argument)?;
        }
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Error {}

/// [`Error::at`] for results.
pub(crate) trait At {
    fn at(self, argument: impl fmt::Display) -> Self;
}

impl<T> At for Result<T> {
    fn at(self, argument: impl fmt::Display) -> Self {
        self.map_err(|error| error.at(argument))
    }
}

/// Why something was refused, for the failures that a person can meet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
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

pub(crate) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let path = path.display();
        let fix = "Check its permissions and the free space, or choose another data folder.";
        let cause = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Cause::DiskFull,
            _ => Cause::CannotWrite,
        };
        Error::new(Code::Storage, format!("Cannot write {path}: {error}. {fix}")).because(cause)
    }
}
