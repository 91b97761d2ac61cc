//! What commands answer with.

use serde::{Deserialize, Serialize};
use specta::Type;
use workflow_core::model::{Cause, Warning};
use workflow_core::views::{self, ChangeSummary};
use workflow_core::{Code, Error, Outcome, Store};
use workflow_runner::Problem;

#[derive(Debug, Serialize, Type)]
pub(crate) struct Failure {
    code: Code,
    message: String,
    argument: String,
    cause: Option<Cause>,
    run_problem: Option<Box<Problem>>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            code: error.code(),
            message: workflow_replies::advice::error(&error),
            argument: error.argument().to_owned(),
            cause: Some(error.cause().clone()).filter(|cause| !matches!(cause, Cause::Other(..))),
            run_problem: None,
        }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self { run_problem: Some(Box::new(problem.clone())), ..Error::from(problem).into() }
    }
}

pub(crate) type Reply<T> = Result<T, Failure>;

/// A committed change.
#[derive(Serialize, Type)]
pub(crate) struct Saved {
    /// The id or name of what was made.
    pub made: Option<String>,
    pub warnings: Vec<Warning>,
    /// Its place in the history, and what it did. Null if nothing changed.
    pub position: Option<i64>,
    pub summary: Option<ChangeSummary>,
}

impl Saved {
    pub(crate) fn of(store: &Store, outcome: Outcome<Option<String>>) -> Self {
        let Outcome { value: made, warnings, position, .. } = outcome;
        // The change stands even if it cannot be told.
        let summary = position.and_then(|position| views::entry_summary(store, position).ok()?);
        Self { made, warnings, position, summary }
    }
}

/// A store is named by its data folder.
#[derive(Clone, Serialize, Deserialize, Type)]
pub(crate) struct WorkflowRef {
    pub store: String,
    pub id: String,
}
