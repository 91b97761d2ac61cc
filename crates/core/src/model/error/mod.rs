//! Failures as data. Each cause has its English sentence beside it, which names none of our
//! tools and commands: a front end adds those, or words the cause itself.

mod invalid;
mod log_rule;
mod lookup;
mod refusal;
mod size;
mod storage;

use std::fmt;

use serde::Serialize;
use workflow_base::wording::list;

pub use self::{invalid::*, log_rule::*, lookup::*, refusal::*, size::*, storage::*};
use super::{TaskId, Warning};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of failure this is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidArgument,
    NotFound,
    Ambiguous,
    Cycle,
    Conflict,
    CheckFailed,
    TooLarge,
    Storage,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(untagged)]
pub enum Cause {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    NotFound(#[from] NotFound),
    #[error(transparent)]
    Ambiguous(#[from] Ambiguous),
    #[error(transparent)]
    Refusal(#[from] Refusal),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error(transparent)]
    Storage(#[from] Storage),
    /// A front end's own, in its own words.
    #[error("{1}")]
    #[serde(skip)]
    Other(Code, String),
}

/// What else the caller should know of a failure.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Remark {
    #[error("Your notes were kept as a checkpoint.")]
    NotesKept,
    #[error("Your notes were not saved.")]
    NotesNotSaved,
    #[error("Nothing was saved.")]
    NothingSaved,
    #[error("Or did you mean {}, which you hold?", list(.0))]
    OtherClaims(Vec<TaskId>),
    #[error("To make a new group, give it a name.")]
    NameNewGroup,
    #[error("A new task is named by its key.")]
    NewTaskByKey,
    #[error("A position from 1 to {0} also serves.")]
    Positions(usize),
    #[error("Or replace it.")]
    OrReplace,
    #[error("Remove {0} by hand.")]
    RemoveByHand(String),
    #[error("What it held is in the backup {0}.")]
    Rescued(String),
    #[error("Store: {0}")]
    Store(String),
    #[error(transparent)]
    Warning(#[from] Warning),
    /// A front end's own.
    #[error("{0}")]
    Other(String),
}

impl From<String> for Remark {
    fn from(sentence: String) -> Self {
        Self::Other(sentence)
    }
}

/// A failure that changed nothing. It reads as "argument: cause. Fix."
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    cause: Box<Cause>,
    argument: String,
    remarks: Vec<Remark>,
}

impl<C: Into<Cause>> From<C> for Error {
    fn from(cause: C) -> Self {
        Self { cause: Box::new(cause.into()), argument: String::new(), remarks: Vec::new() }
    }
}

impl Error {
    /// For front ends. The core's own failures have a [`Cause`] each.
    pub fn new(code: Code, sentence: impl Into<String>) -> Self {
        Cause::Other(code, sentence.into()).into()
    }

    /// For front ends, like [`Error::new`].
    pub fn invalid(sentence: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, sentence)
    }

    pub fn code(&self) -> Code {
        match self.cause() {
            Cause::Invalid(Invalid::BrokenTemplate { code, .. }) | Cause::Other(code, _) => *code,
            Cause::Invalid(_) => Code::InvalidArgument,
            Cause::NotFound(_) => Code::NotFound,
            Cause::Ambiguous(_) => Code::Ambiguous,
            Cause::Refusal(Refusal::Cycle { .. }) => Code::Cycle,
            Cause::Refusal(Refusal::CheckFailed { .. }) => Code::CheckFailed,
            Cause::Refusal(_) => Code::Conflict,
            Cause::TooLarge(_) => Code::TooLarge,
            Cause::Storage(_) => Code::Storage,
        }
    }

    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// The argument at fault, such as `tasks[2].name`; empty if none is.
    pub fn argument(&self) -> &str {
        &self.argument
    }

    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// Names the argument at fault, from the inside out: `.at("name").at("tasks[2]")`.
    /// A storage failure is no argument's fault and stays as it is.
    pub fn at(mut self, argument: impl fmt::Display) -> Self {
        if self.code() != Code::Storage {
            let joins_directly = self.argument.is_empty() || self.argument.starts_with('[');
            let dot = if joins_directly { "" } else { "." };
            self.argument = format!("{argument}{dot}{}", self.argument);
        }
        self
    }

    pub fn followed_by(mut self, remark: impl Into<Remark>) -> Self {
        self.remarks.push(remark.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.argument.is_empty() {
            write!(f, "{}: ", self.argument)?;
        }
        self.cause.fmt(f)?;
        self.remarks.iter().try_for_each(|remark| write!(f, " {remark}"))
    }
}

impl std::error::Error for Error {}

/// Within another's cause, it goes to the window as its sentence.
impl Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// [`Error::at`] for results.
pub(crate) trait At<T> {
    fn at(self, argument: impl fmt::Display) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, argument: impl fmt::Display) -> Result<T> {
        self.map_err(|error| error.into().at(argument))
    }
}
