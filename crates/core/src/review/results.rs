//! What a review finds, as data, and each result's sentence for a model.

use std::fmt;

use serde::Serialize;
use workflow_base::wording::quote;

use super::MOST_RESULTS;
use super::profile::MOST_TASKS_READ;
use crate::model::{TaskId, WorkKind};

/// `task` should wait for `depends_on`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct SuggestedDependency {
    pub task: TaskId,
    pub depends_on: TaskId,
    pub reason: Reason,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reason {
    /// The description of the task that waits says that it does.
    Named,
    /// `first` is the kind of the task that is waited for, and `then` that of the task that waits.
    SharedSubject { first: WorkKind, then: WorkKind },
    /// What it waits for sets up the whole project.
    SetUp,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct SuggestedGroup {
    /// In the plan's language, and not yet the name of a group.
    pub name: String,
    pub tasks: Vec<TaskId>,
    pub basis: GroupBasis,
}

/// What the tasks of a suggested group have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum GroupBasis {
    Subject,
    Kind,
    Dependencies,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PlanProblem {
    Duplicate {
        task: TaskId,
        of: TaskId,
    },
    /// `usual_minutes` is the most for the plan's granularity.
    Oversized {
        task: TaskId,
        minutes: u32,
        usual_minutes: u32,
    },
    /// Oversized by what it has to touch and to meet.
    TooBroad {
        task: TaskId,
        files: u32,
        criteria: u32,
    },
    Vague {
        task: TaskId,
    },
    /// Neither waits for the other.
    SameFiles {
        task: TaskId,
        other: TaskId,
        file: String,
    },
    /// `task` is open, and `other` is deferred.
    WaitsForDeferred {
        task: TaskId,
        other: TaskId,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TaskEstimate {
    pub task: TaskId,
    /// For the whole task, even if it is under way.
    pub minutes: u32,
}

/// A part of a review that stopped at its limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Capped {
    /// Only the first unfinished tasks were read. The forecast and the estimates cover all.
    Tasks,
    Problems,
    SuggestedDependencies,
    SuggestedGroups,
}

impl PlanProblem {
    pub fn tasks(&self) -> Vec<TaskId> {
        match *self {
            Self::Duplicate { task, of: other } | Self::SameFiles { task, other, .. } => {
                vec![task.min(other), task.max(other)]
            }
            Self::WaitsForDeferred { task, other } => vec![task, other],
            Self::Oversized { task, .. } | Self::TooBroad { task, .. } | Self::Vague { task } => {
                vec![task]
            }
        }
    }
}

fn work(kind: WorkKind) -> &'static str {
    match kind {
        WorkKind::Research => "research",
        WorkKind::Setup => "set-up",
        WorkKind::Database => "database",
        WorkKind::Backend => "backend",
        WorkKind::Frontend => "frontend",
        WorkKind::Test => "tests",
        WorkKind::Docs => "docs",
        WorkKind::Release => "release",
        WorkKind::Fix => "fix",
        WorkKind::Refactor => "refactoring",
        WorkKind::Other => "implementation",
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named => f.write_str("Its description says so."),
            Self::SharedSubject { first, then } if first == then => {
                write!(f, "Same subject: the lower {} layer first.", work(*first))
            }
            Self::SharedSubject { first, then } => {
                write!(f, "Same subject: {}, then {}.", work(*first), work(*then))
            }
            Self::SetUp => f.write_str("The project is set up first."),
        }
    }
}

impl fmt::Display for PlanProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Duplicate { .. } => {
                f.write_str("These look like one task. Delete or rename one.")
            }
            Self::Oversized { minutes, usual_minutes, .. } => {
                write!(f, "{minutes} minutes, where up to {usual_minutes} is usual. Split it.")
            }
            Self::TooBroad { files, criteria, .. } => {
                write!(f, "{files} files and {criteria} acceptance criteria. Split it.")
            }
            Self::Vague { .. } => f.write_str("It does not say what to do. Add a description."),
            Self::WaitsForDeferred { task, other } => write!(
                f,
                "{task} waits for {other}, which is deferred. Set {other} to pending, defer {task} \
                 too, or remove the link."
            ),
            Self::SameFiles { file, .. } => {
                write!(f, "Both touch {} and may run at once. Make one wait.", quote(file))
            }
        }
    }
}

impl fmt::Display for Capped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = match self {
            Self::Tasks => {
                return write!(f, "Only the first {MOST_TASKS_READ} unfinished tasks were read.");
            }
            Self::Problems => "problems",
            Self::SuggestedDependencies => "suggested_dependencies",
            Self::SuggestedGroups => "suggested_groups",
        };
        write!(f, "{list} may lack some: it stops at {MOST_RESULTS}, or sooner in a dense plan.")
    }
}
