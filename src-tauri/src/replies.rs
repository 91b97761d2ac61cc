//! What commands answer with.

use serde::{Deserialize, Serialize};
use specta::Type;
use workflow_core::model::{Cause, Caveat};
use workflow_core::views::{self, ChangeSummary};
use workflow_core::{Code, Error, Outcome, Store};

#[derive(Debug, Serialize, Type)]
pub(crate) struct Failure {
    code: Code,
    message: String,
    argument: String,
    cause: Option<Cause>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            code: error.code(),
            message: error.to_string(),
            argument: error.argument().to_owned(),
            cause: error.cause().cloned(),
        }
    }
}

pub(crate) type Reply<T> = Result<T, Failure>;

/// A committed change.
#[derive(Serialize, Type)]
pub(crate) struct Saved {
    /// The id or name of what was made.
    pub made: Option<String>,
    pub caveats: Vec<Caveat>,
    /// Its place in the history, and what it did. Null if nothing changed.
    pub position: Option<i64>,
    pub summary: Option<ChangeSummary>,
}

impl Saved {
    pub(crate) fn of(store: &Store, outcome: Outcome<Option<String>>) -> Self {
        let Outcome { value: made, caveats, position, .. } = outcome;
        // The change stands even if it cannot be told.
        let summary = position.and_then(|position| views::entry_summary(store, position).ok()?);
        Self { made, caveats, position, summary }
    }
}

/// A store is named by its data folder.
#[derive(Serialize, Deserialize, Type)]
pub(crate) struct WorkflowRef {
    pub store: String,
    pub id: String,
}
