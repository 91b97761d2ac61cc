//! What an agent does, in the same words whichever protocol it speaks.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use workflow_base::Timestamp;

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// The id by which the conversation can be resumed.
    Opened(String),
    /// It could not resume the conversation that was asked for, and has ended.
    Forgot,
    Said(String),
    Acts(Act),
    Output {
        text: String,
        failed: bool,
    },
    /// It waits until it is told.
    Asks {
        id: String,
        act: Act,
        paths: Vec<PathBuf>,
    },
    /// Since the last such event.
    Spent(Usage),
    /// The share of its context that is in use.
    Filled(f64),
    /// It is at work, with nothing to show.
    Alive,
    TurnEnded(TurnEnd),
}

#[derive(Debug, Clone, PartialEq)]
pub enum TurnEnd {
    Done,
    /// A plain command's way of handing in, with the end of its output.
    HandedIn(String),
    /// A usage limit, and when it ends if the agent says.
    Limited(Option<Timestamp>),
    /// It has spent what it was given.
    OutOfBudget,
    SignedOut,
    CannotStart(String),
    Failed(String),
    /// The program is gone, with its last words.
    Exited(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Act {
    pub kind: ActKind,
    /// A path, a command or an address. Of any other tool, its name and all its input.
    pub subject: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum ActKind {
    Read,
    Search,
    Edit,
    Command,
    Fetch,
    /// A call of one of the tools that it was given. The subject is its name.
    Report,
    Other,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Usage {
    /// Each is `None` unless the agent reports it.
    pub tokens: Option<u64>,
    pub cost_usd: Option<f64>,
}

impl Usage {
    /// Each that is known, after a `separator`.
    pub fn figures(self, separator: &str) -> String {
        let figures = [
            self.tokens.map(|it| format!("{it} tokens")),
            self.cost_usd.map(|it| format!("${it:.2}")),
        ];
        figures.into_iter().flatten().map(|it| format!("{separator}{it}")).collect()
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        fn sum<T: std::ops::Add<Output = T>>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.into_iter().chain(b).reduce(|a, b| a + b)
        }
        Self { tokens: sum(self.tokens, more.tokens), cost_usd: sum(self.cost_usd, more.cost_usd) }
    }
}
